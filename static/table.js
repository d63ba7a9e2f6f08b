import { hideCard } from "./card.js";
import { byId, count, duration, LANGUAGES, say, showProblem } from "./dom.js";
import { Heatmap } from "./heatmap.js";
import { follow } from "./stream.js";

const REFRESH_MS = 2000;
const url = location.pathname;
const requests = new Map();
const heatmap = new Heatmap(byId("heatmap"));
let page = 1;
let refreshedAt = -Infinity;

/** The server's answer, unless it failed or a newer request of the same kind has been made. */
async function latest(kind, path, read) {
  const request = Symbol(kind);
  requests.set(kind, request);
  const answer = await fetch(`${url}/${path}`).then((r) => (r.ok ? read(r) : null)).catch(() => null);
  return requests.get(kind) === request ? answer : null;
}

/** These parts come from the server's templates, which escape what users wrote. */
async function loadPart(id, path) {
  const html = await latest(id, path, (response) => response.text());
  if (html !== null) byId(id).innerHTML = html;
}

async function loadTexts() {
  refreshedAt = performance.now();
  await loadPart("texts", `texts?order=${byId("order").value}&page=${page}`);
  byId("browse").hidden = !byId("texts").querySelector("table");
  const first = byId("texts").querySelector("[data-text]");
  if (first && !requests.has("text")) await view(first.dataset.text);
}

async function view(number) {
  const text = await latest("text", `texts/${number}`, (response) => response.json());
  if (!text) return;
  byId("viewer").hidden = false;
  byId("viewing").textContent = `${text.label || `Text ${number}`} · ${LANGUAGES[text.language].name}`;
  hideCard();
  heatmap.draw(text);
}

function describe(update) {
  if (update.waiting) return update.waiting;
  if (update.state === "done") return `Done, with the ${update.predictor} predictor (${update.model}).`;
  if (update.state === "cancelled") return "Cancelled. The texts that were scored are below.";
  if (update.last) return "Stopped.";
  if (!update.done_words) return "Reading the file…";
  if (update.done_words >= update.total_words) return "Summing up…";
  const left = update.seconds_left === null ? "" : `, about ${duration(Math.max(update.seconds_left, 1))} left`;
  return `${count(update.done_words)} of ${count(update.total_words)} words${left}`;
}

function onUpdate(update) {
  showProblem(update.error);
  say(byId("state"), describe(update));
  byId("progress").hidden = byId("cancel").hidden = Boolean(update.last);
  byId("again").hidden = !update.last || update.state === "gone";
  if (update.total_words) byId("progress").value = update.done_words / update.total_words;
  // A list that is being worked with stays as it is.
  const idle = !byId("texts").contains(document.activeElement);
  const due = idle && update.done_words && performance.now() - refreshedAt > REFRESH_MS;
  if (update.last || due) loadTexts();
  if (update.state === "done") loadPart("insights", "insights");
}

byId("order").addEventListener("change", () => {
  page = 1;
  loadTexts();
});
byId("texts").addEventListener("click", async ({ target }) => {
  if (target.dataset.text) {
    await view(target.dataset.text);
    byId("viewer").scrollIntoView({ block: "nearest" });
  } else if (target.dataset.page) {
    page = target.dataset.page;
    await loadTexts();
  }
});
follow(url, onUpdate);
