import { watchAvailability } from "./availability.js";
import { hideCard, showCard } from "./card.js";
import { byId, count, LANGUAGES, say, showProblem } from "./dom.js";
import { Heatmap } from "./heatmap.js";
import { showNumbers } from "./numbers.js";
import { presenter } from "./presenter.js";
import { startReplay, stopReplay } from "./replay.js";
import { latest, post, Refused, settled } from "./requests.js";
import { follow } from "./stream.js";
import { offerTakeaways } from "./takeaway.js";

const TYPING_MS = 140;
const WHOLE_CHARACTERS = 3000;
const DRAFT = "draft";

const form = byId("paste");
const fields = form.elements;
const result = byId("result");
const heatmap = new Heatmap(byId("heatmap"));
let current = null;

const chosen = () => ({ text: fields.text.value, language: fields.language.value, readers: fields.readers.value, predictor: fields.predictor.value });

function setState(state, progress = "") {
  result.dataset.state = state;
  byId("actions").disabled = state !== "done";
  say(byId("progress"), progress);
  for (const link of form.querySelectorAll("[data-example]")) link.ariaCurrent = link.dataset.example === heatmap.text;
  if (state !== "running") showNumbers(state === "done" ? heatmap.words : []);
}

function showPlain(text) {
  hideCard();
  heatmap.show(text);
}

function refuse(message) {
  showPlain(fields.text.value.slice(0, WHOLE_CHARACTERS));
  byId("summary").replaceChildren();
  say(byId("about"), "");
  setState("failed");
  showProblem(message);
}

/** Until `text`'s first colours arrive, whatever is shown stays, so that typing does not flicker. */
async function stream(url, text, signal, first) {
  let begun = false;
  function onUpdate(update) {
    if (update.error) return refuse(update.error);
    for (const chunk of update.chunks) {
      if (!begun && (heatmap.text !== text || heatmap.words.length)) showPlain(text);
      begun = true;
      heatmap.setLanguage(update.language, update.detected);
      heatmap.readers = update.readers;
      heatmap.add(chunk.words);
      result.dataset.model = update.model;
    }
    if (begun) say(byId("about"), update.about ?? byId("about").textContent);
    if (update.last) {
      byId("summary").innerHTML = update.summary; // From the server's template, which escapes the words.
      setState(update.state);
    } else if (update.waiting || text.length > WHOLE_CHARACTERS) {
      const done = begun ? ` ${count(heatmap.words.length)} of ${count(update.total_words)} words` : "";
      setState("running", update.waiting ?? `Scoring…${done}`);
    } else {
      setState("running");
    }
  }
  await follow(url, onUpdate, { signal, first });
}

const score = latest(async (signal, { typed = false, url } = {}) => {
  const asked = chosen();
  stopReplay();
  showProblem(null);
  byId("link").hidden = true;
  setState("running");
  if (!typed) showPlain(asked.text);
  if (url) return stream(url, asked.text, signal);

  if (byId("shared")) history.replaceState(null, "", "/");
  byId("shared")?.remove();
  await settled(typed ? TYPING_MS + asked.text.length / 200 : 0, signal);
  const length = asked.text.length > form.dataset.limit ? Array.from(asked.text).length : 0;
  if (length > form.dataset.limit) {
    const limit = `the limit is ${count(form.dataset.limit)} characters`;
    throw new Refused(`This text has ${count(length)} characters: ${limit}. Shorten it, or upload it as a file.`);
  }
  if (!asked.text.trim()) {
    refuse(null);
    return setState("empty", "The text is empty. Type something, or choose an example.");
  }
  const whole = typed && asked.text.length < WHOLE_CHARACTERS;
  const answer = await (await post("/pastes", { ...asked, whole, replaces: current }, signal)).json();
  current = answer.url;
  await stream(answer.url, asked.text, signal, answer.update);
}, refuse);

form.addEventListener("input", ({ target, inputType }) => {
  const atOnce = target !== fields.text || ["insertFromPaste", "insertFromDrop"].includes(inputType);
  score({ typed: !atOnce });
});
form.addEventListener("click", (event) => {
  if (!event.target.dataset.example) return;
  event.preventDefault();
  fields.text.value = event.target.dataset.example;
  fields.language.value = "";
  score();
});
byId("summary").addEventListener("click", ({ target }) => {
  const number = target.closest("[data-word]")?.dataset.word;
  if (number && result.dataset.state === "done") heatmap.focus(number);
});
byId("start").addEventListener("click", () => startReplay(heatmap));

offerTakeaways(form, heatmap, () => {
  const codes = new Set([heatmap.root.lang, ...heatmap.words.map((word) => word.language ?? heatmap.root.lang)]);
  const readers = heatmap.readers === "native" ? "" : ` · ${heatmap.readers} readers`;
  return `Dwellmap · ${[...codes].map((code) => LANGUAGES[code].name).join(", ")}${readers} · ${result.dataset.model}`;
});

// The plain text, its colours, its three slowest words one by one, and the replay.
let slide = 0;
function showSlide(wanted) {
  const slowest = [...byId("summary").querySelectorAll("[data-word]")].slice(0, 3);
  slide = Math.max(0, Math.min(wanted, slowest.length + 2));
  document.body.classList.toggle("uncoloured", slide === 0);
  stopReplay();
  showCard(heatmap.spans[slowest[slide - 2]?.dataset.word], true);
  if (slide === slowest.length + 2) startReplay(heatmap);
}
presenter({ move: (step) => showSlide(slide + step), enter: () => showSlide(0), leave: () => showSlide(1) });

// A reload, or a visit to another page, keeps the text. The address bar never holds it.
try {
  const draft = JSON.parse(sessionStorage.getItem(DRAFT));
  const changed = draft && JSON.stringify(draft) !== JSON.stringify(chosen());
  if (changed && location.pathname === "/" && !location.search) {
    for (const [name, value] of Object.entries(draft)) fields[name].value = value;
    result.dataset.state = "idle";
  }
} catch {
  // Storage is switched off.
}
addEventListener("pagehide", () => {
  try {
    if (!byId("shared")) sessionStorage.setItem(DRAFT, JSON.stringify(chosen()));
  } catch {
    // Storage is switched off, or full.
  }
});

if (result.dataset.state === "done") setState("done");
else score({ url: byId("shared")?.dataset.url });
watchAvailability();
