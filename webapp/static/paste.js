import { watchAvailability } from "./availability.js";
import { byId, count, duration, pageData, showProblem } from "./dom.js";
import { addWords, LANGUAGES, setLanguage, showText } from "./heatmap.js";
import { follow } from "./stream.js";

const form = byId("paste");
const fields = form.elements;
const result = byId("result");
let current = new AbortController();

function begin(text) {
  current.abort();
  current = new AbortController();
  showProblem(null);
  showText(text);
  byId("summary").textContent = "Scoring…";
  byId("about").textContent = "";
  result.dataset.state = "running";
  result.hidden = false;
  return current.signal;
}

function refuse(message) {
  result.hidden = !result.querySelector(".word");
  result.dataset.state = "failed";
  byId("summary").textContent = "Scoring stopped before the end.";
  showProblem(message);
}

function about(update) {
  const language = LANGUAGES[update.language];
  const why = update.stand_in ? ", standing in for the adapter" : "";
  const predictor = `Scored by the ${update.predictor} predictor${why} (${update.model}).`;
  return `${language.name}${update.detected ? " (detected)" : ""}. ${language.note} ${predictor}`;
}

function stream(url, signal) {
  let words = 0;
  let expectedMs = 0;
  byId("delete").action = `${url}/delete`;

  function onUpdate(update) {
    if (update.language) {
      setLanguage(update.language);
      byId("about").textContent = about(update);
    }
    for (const chunk of update.chunks) {
      addWords(chunk.words);
      words += chunk.words.length;
      for (const word of chunk.words) expectedMs += word.expected_ms;
    }
    if (!update.last) {
      const progress = update.total_words ? ` ${count(words)} of ${count(update.total_words)} words` : "";
      byId("summary").textContent = update.waiting ?? `Scoring…${progress}`;
    } else if (update.error) {
      refuse(update.error);
    } else {
      result.dataset.state = update.state;
      const total = `${count(words)} word${words === 1 ? "" : "s"}`;
      byId("summary").textContent = `${total}, about ${duration(expectedMs / 1000)} of reading.`;
    }
  }
  return follow(url, onUpdate, signal);
}

async function submit() {
  const text = fields.text.value;
  const length = Array.from(text).length;
  const tooLong = length > form.dataset.limit;
  const signal = begin(tooLong ? "" : text);
  if (tooLong) {
    const limit = `the limit is ${count(form.dataset.limit)} characters`;
    return refuse(`This text has ${count(length)} characters: ${limit}. Shorten it, or upload it as a file.`);
  }
  const body = JSON.stringify({ text, language: fields.language.value, predictor: fields.predictor.value });
  let answer;
  try {
    answer = await (await fetch("/pastes", { method: "POST", body, signal })).json();
  } catch {
    answer = { error: "The server cannot be reached. Your text is still in the box; try again." };
  }
  if (signal.aborted) return;
  if (answer.error) return refuse(answer.error);
  history.pushState(null, "", answer.url);
  await stream(answer.url, signal);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit();
});
form.addEventListener("change", (event) => {
  if (event.target !== fields.text && result.dataset.state) submit();
});
form.addEventListener("click", (event) => {
  const code = event.target.dataset.example;
  if (!code) return;
  fields.text.value = pageData("examples")[code];
  fields.language.value = "";
  submit();
});
addEventListener("popstate", () => location.reload());

const pasted = pageData("pasted");
if (pasted !== null) {
  fields.text.value = pasted;
  stream(location.pathname, begin(pasted));
}
watchAvailability();
