import { byId, count, element } from "./dom.js";

const card = byId("card");
let shown = null;

function time(word, measure) {
  const [mean, low, high, sd] = ["", "_low", "_high", "_sd"].map((part) => count(word[`${measure}${part}_ms`]));
  return [
    element("b", `${mean} ms`),
    element("small", `80% interval ${low} to ${high}`),
    element("small", `SD across readers ${sd}`),
  ];
}

/** A word's numbers, under its span. */
export function showCard(span, word) {
  hideCard();
  const rows = [
    ["Total time", time(word, "trt")],
    ["First fixation", time(word, "ffd")],
    ["Fixated by", [`${count(100 * word.fix_prob)}% of readers`]],
    ["Frequency", [`${word.zipf.toFixed(1)} Zipf`]],
  ];
  const title = word.text.length > 60 ? `${word.text.slice(0, 60).toWellFormed()}…` : word.text;
  card.replaceChildren(
    element("strong", element("bdi", title)),
    element("bdi", word.ipa ? `/${word.ipa}/` : "no transcription"),
    element("dl", ...rows.flatMap(([name, value]) => [element("dt", name), element("dd", ...value)])),
  );
  card.hidden = false;
  shown = span;
  span.setAttribute("aria-describedby", card.id);

  const frame = card.offsetParent.getBoundingClientRect();
  const box = span.getBoundingClientRect();
  const left = box.left - frame.left + (box.width - card.offsetWidth) / 2;
  const above = box.bottom + card.offsetHeight + 8 > innerHeight && box.top > card.offsetHeight;
  card.style.left = `${Math.max(0, Math.min(left, frame.width - card.offsetWidth))}px`;
  card.style.top = `${(above ? box.top - card.offsetHeight - 8 : box.bottom + 8) - frame.top}px`;
}

export function hideCard() {
  card.hidden = true;
  shown?.removeAttribute("aria-describedby");
  shown = null;
}
