import { watchAvailability } from "./availability.js";
import { hideCard } from "./card.js";
import { byId, showProblem } from "./dom.js";
import { Heatmap } from "./heatmap.js";
import { presenter } from "./presenter.js";
import { latest, post, settled } from "./requests.js";

const TYPING_MS = 250;
const form = byId("compare");
const fields = form.elements;
const result = byId("result");

function enliven() {
  for (const root of result.querySelectorAll(".heatmap")) new Heatmap(root);
}

const compare = latest(
  async (signal, delay) => {
    result.dataset.state = "running";
    await settled(delay, signal);
    const markup = await (await post("/compare?part", new FormData(form), signal)).text();
    hideCard();
    showProblem(null);
    byId("comparison").innerHTML = markup; // From the server's template, which escapes the texts.
    enliven();
    result.dataset.state = "done";
  },
  (message) => {
    showProblem(message);
    byId("comparison").replaceChildren();
    result.dataset.state = "failed";
  },
);

form.addEventListener("input", () => compare(TYPING_MS));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.submitter?.name === "predictors") {
    fields.text2.value = fields.text1.value;
    fields.language2.value = fields.language1.value;
    fields.readers2.value = fields.readers1.value;
    [fields.predictor1.selectedIndex, fields.predictor2.selectedIndex] = [0, 1];
  }
  compare(0);
});

// A lesson: its question, the prediction, the takeaway, and on to the next. Otherwise: plain, then coloured.
const isLesson = Boolean(byId("takeaway"));
let slide = 0;
function showSlide(wanted) {
  const last = isLesson ? 2 : 1;
  const beyond = document.querySelector(wanted < 0 ? "a[rel=prev]" : wanted > last ? "a[rel=next]" : "none");
  if (beyond) return location.assign(`${beyond.href}#present`);
  slide = Math.max(0, Math.min(wanted, last));
  byId("answer").open = true;
  document.body.classList.toggle("uncoloured", slide === 0);
  document.body.classList.toggle("undecided", slide < 2);
}
presenter({ move: (step) => showSlide(slide + step), enter: () => showSlide(0), leave: () => showSlide(isLesson ? 2 : 1) });

enliven();
if (result.dataset.state !== "done") compare(0);
watchAvailability();
