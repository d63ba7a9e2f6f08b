/** Moves a marker through a heatmap, resting on each word for its predicted total time. */
import { byId, count, say } from "./dom.js";

const SKIPPED_BELOW = 0.5;
const calm = matchMedia("(prefers-reduced-motion: reduce)");
let heatmap = null;
let number = -1;
let timer = null;

function step() {
  heatmap.spans[number]?.classList.remove("gazed");
  do number += 1;
  while (heatmap.words[number]?.fix_prob < SKIPPED_BELOW);
  const word = heatmap.words[number];
  say(byId("pace"), word ? `${word.text.slice(0, 40).toWellFormed()}: ${count(word.trt_ms)} ms` : "The end.");
  heatmap.spans[number]?.classList.add("gazed");
  heatmap.spans[number]?.scrollIntoView({ block: "nearest" });
  if (!word) number = -1;
  return word;
}

function hold() {
  clearTimeout(timer);
  timer = null;
  say(byId("play"), "Play");
  byId("pace").ariaLive = "polite";
}

function play() {
  byId("pace").ariaLive = "off";
  const word = step();
  if (!word) return hold();
  say(byId("play"), "Pause");
  timer = setTimeout(play, word.trt_ms / byId("speed").value);
}

/** With reduced motion, nothing moves until it is asked to. */
export function startReplay(shown) {
  stopReplay();
  heatmap = shown;
  byId("replay").hidden = false;
  heatmap.root.classList.add("replaying");
  byId("play").focus({ preventScroll: true });
  if (calm.matches) step();
  else play();
}

export function stopReplay() {
  hold();
  heatmap?.spans[number]?.classList.remove("gazed");
  heatmap?.root.classList.remove("replaying");
  number = -1;
  byId("replay").hidden = true;
}

byId("play").addEventListener("click", () => (timer ? hold() : play()));
byId("step").addEventListener("click", () => {
  hold();
  step();
});
byId("stop").addEventListener("click", () => {
  stopReplay();
  byId("start").focus();
});
