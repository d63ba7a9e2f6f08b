/** The table view. Its rows are made only when it is open, some at a time. */
import { byId, element } from "./dom.js";

const ROWS = 500;
const view = byId("numbers");
const body = view.querySelector("tbody");
const fields = [...view.querySelectorAll("[data-field]")].map((heading) => heading.dataset.field);
let words = [];

function addRows() {
  for (const word of words.slice(body.rows.length, body.rows.length + ROWS)) {
    const name = Object.assign(element("th", word.text), { scope: "row", dir: "auto" });
    body.append(element("tr", name, ...fields.map((field) => element("td.number", `${word[field] ?? ""}`))));
  }
  byId("more").hidden = body.rows.length === words.length;
}

export function showNumbers(scored) {
  words = scored;
  view.hidden = !words.length;
  body.replaceChildren();
  if (view.open) addRows();
}

view.addEventListener("toggle", () => showNumbers(words));
byId("more").addEventListener("click", addRows);
