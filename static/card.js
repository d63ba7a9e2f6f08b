/** A word's numbers, under the word. Selecting the word keeps them there, and asks for the reasons. */
import { count, element } from "./dom.js";
import { placeOf } from "./heatmap.js";
import { latest, post, settled } from "./requests.js";

const SETTLE_MS = 120;
const card = Object.assign(element("div.card"), { id: "card", role: "tooltip", hidden: true });
const reasons = Object.assign(element("div.reasons"), { ariaLive: "polite" });
document.querySelector("main").append(card);
let shown = null;
let selected = false;

const ALWAYS_SHOWN = ["trt_ms", "trt_sd_ms", "ffd_ms", "fix_prob"];

function time(word, measure) {
  const [mean, low, high, sd] = ["", "_low", "_high", "_sd"].map((part) => word[`${measure}${part}_ms`]);
  const spread = [low && `80% interval ${count(low)}–${count(high)}`, sd && `SD ${count(sd)}`];
  return [element("b", `${count(mean)} ms`), element("small", spread.filter(Boolean).join(" · "))];
}

/** The row of the measure that the text is coloured by, unless the card has it anyway. */
function colouredBy(word) {
  const choice = document.querySelector("#measure :checked");
  const field = choice?.dataset.field;
  if (ALWAYS_SHOWN.includes(field) || (word[field] ?? null) === null) return [];
  const name = choice.parentElement.textContent;
  if (field.endsWith("_ms")) return [[name, ...time(word, field.slice(0, -"_ms".length))]];
  if (field.endsWith("_prob")) return [[name, `${count(100 * word[field])}% of readers`]];
  return [[name, word[field].toFixed(1) + (field === "surprisal" ? " bits" : "")]];
}

const terms = (rows) => element("dl", ...rows.flatMap(([name, ...value]) => [element("dt", name), element("dd", ...value)]));

function bar(ms, longest) {
  const drawn = element(ms < 0 ? "i.less" : "i");
  drawn.style.setProperty("--share", Math.abs(ms) / longest);
  return [element("span.track", drawn), `${Math.round(ms) < 0 ? "−" : "+"}${count(Math.abs(ms))} ms`];
}

const explain = latest(
  async (signal, { heatmap, number }) => {
    reasons.replaceChildren(element("small", "Working out why…"));
    await settled(SETTLE_MS, signal);
    const asked = { text: heatmap.text, language: heatmap.chosenLanguage, readers: heatmap.readers, word: number };
    const why = await (await post("/why", asked, signal, tell)).json();
    const groups = Object.entries(why.groups).sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
    const longest = Math.max(Math.abs(groups[0][1]), 40);
    reasons.replaceChildren(
      element("p", `Why the ${why.predictor} gives it ${count(why.trt_ms)} ms, and this text's average word ${count(why.average_ms)}:`),
      terms(groups.map(([name, ms]) => [name[0].toUpperCase() + name.slice(1), ...bar(ms, longest)])),
    );
    position();
  },
  tell,
);

function tell(message) {
  reasons.replaceChildren(element("small", message ?? ""));
}

function position() {
  if (!shown) return;
  const box = shown.getBoundingClientRect();
  const left = box.left + (box.width - card.offsetWidth) / 2;
  const above = box.bottom + card.offsetHeight + 8 > innerHeight && box.top > card.offsetHeight + 8;
  const room = document.documentElement.clientWidth - card.offsetWidth - 8;
  card.style.left = `${scrollX + Math.max(8, Math.min(left, room))}px`;
  card.style.top = `${scrollY + (above ? box.top - card.offsetHeight - 8 : box.bottom + 8)}px`;
}

export function showCard(span, select) {
  if (span === shown && selected) return;
  hideCard();
  const place = placeOf(span);
  if (!place) return;
  const { word } = place;
  const title = word.text.length > 60 ? `${word.text.slice(0, 60).toWellFormed()}…` : word.text;
  const explained = !place.heatmap.root.closest("[data-no-reasons]");
  tell(explained ? "Select the word to see why." : "");
  card.replaceChildren(
    element("header", element("strong", element("bdi", title)), element("bdi", word.ipa ? `/${word.ipa}/` : "no transcription")),
    terms([
      ...colouredBy(word),
      ["Total time", ...time(word, "trt")],
      ["First fixation", ...time(word, "ffd")],
      ["Skipped by", `${count(100 * (1 - word.fix_prob))}% of readers`],
      ["Frequency", `${word.zipf.toFixed(1)} Zipf`, element("small", "1 is very rare, 7 very common")],
    ]),
    reasons,
  );
  [shown, selected, card.hidden] = [span, select, false];
  card.classList.toggle("selected", select);
  span.setAttribute("aria-describedby", card.id);
  if (select && explained) explain(place);
  position();
}

export function hideCard() {
  explain.cancel();
  shown?.removeAttribute("aria-describedby");
  [shown, selected, card.hidden] = [null, false, true];
}

document.addEventListener("pointerover", ({ target, pointerType }) => {
  if (!selected && pointerType === "mouse") showCard(target, false);
});
document.addEventListener("focusin", ({ target }) => showCard(target, true));
document.addEventListener("click", ({ target }) => {
  if (placeOf(target)) placeOf(target).heatmap.focus(placeOf(target).number);
  if (!target.closest(".card, [data-word], [data-move]")) showCard(target, true);
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && hideCard());
addEventListener("resize", position);
