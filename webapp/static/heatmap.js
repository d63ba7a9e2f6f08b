import { hideCard, showCard } from "./card.js";
import { byId, element, pageData } from "./dom.js";
import { drawLegend, heat, SCALES } from "./scales.js";

export const LANGUAGES = pageData("languages");

const root = byId("heatmap");
const measure = byId("measure");
const numbers = new WeakMap();
let characters = [];
let position = 0;
let rest = null;
let spans = [];
let tabStop = null;

/** Show a text, as yet without colour. */
export function showText(text) {
  hideCard();
  // Offsets count code points, which JavaScript's own string indices do not.
  characters = Array.from(text);
  position = 0;
  spans = [];
  tabStop = null;
  rest = document.createTextNode(text);
  root.replaceChildren(rest);
}

export function setLanguage(code) {
  if (root.lang === code) return;
  root.lang = code;
  root.dir = LANGUAGES[code].direction;
}

/** Colour the next words of the text. */
export function addWords(words) {
  const added = document.createDocumentFragment();
  let units = 0;
  for (const word of words) {
    const gap = characters.slice(position, word.start).join("");
    const span = element("span", word.text);
    span.className = "word";
    numbers.set(span, { word, index: spans.push(span) - 1 });
    colour(span);
    added.append(gap, span);
    units += gap.length + word.text.length;
    position = word.end;
  }
  rest.deleteData(0, units);
  rest.before(added);
  if (!tabStop && spans.length) moveTabStop(spans[0]);
}

function colour(span) {
  span.style.setProperty("--heat", heat(SCALES[measure.value], numbers.get(span).word[measure.value]));
}

/** The text is one stop for the Tab key; arrow keys move within it. */
function moveTabStop(span) {
  const previous = tabStop;
  tabStop = span;
  span.tabIndex = 0;
  if (root.contains(document.activeElement)) span.focus();
  if (previous !== span) previous?.removeAttribute("tabindex");
}

function describe(target) {
  if (numbers.has(target)) showCard(target, numbers.get(target).word);
  else hideCard();
}

root.addEventListener("pointerover", (event) => describe(event.target));
root.addEventListener("focusin", (event) => describe(event.target));
root.addEventListener("focusout", hideCard);
root.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && hideCard());
document.addEventListener("click", (event) => describe(event.target));
document.addEventListener("keydown", (event) => event.key === "Escape" && hideCard());

root.addEventListener("keydown", (event) => {
  const index = numbers.get(event.target)?.index;
  const forward = root.dir === "rtl" ? -1 : 1;
  const moves = { ArrowRight: index + forward, ArrowLeft: index - forward, Home: 0, End: spans.length - 1 };
  const next = spans[moves[event.key]];
  if (!next) return;
  event.preventDefault();
  moveTabStop(next);
});

measure.append(...Object.entries(SCALES).map(([key, scale]) => new Option(scale.name, key)));
measure.addEventListener("change", () => {
  drawLegend(byId("legend"), SCALES[measure.value]);
  spans.forEach(colour);
});
drawLegend(byId("legend"), SCALES[measure.value]);
