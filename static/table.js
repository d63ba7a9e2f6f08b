import { hideCard } from "./card.js";
import { byId, count, duration, LANGUAGES, pause, say, showProblem } from "./dom.js";
import { Heatmap } from "./heatmap.js";
import { follow } from "./stream.js";

const REFRESH_MS = 2000;
const url = location.pathname;
const requests = new Map();
const heatmap = new Heatmap(byId("heatmap"));
const failing = new Set();
let jobProblem = null;
let [page, pages] = [1, 1];
let refreshedAt = -Infinity;

/**
 * The server's answer, or null once a newer request of the same kind has been made.
 * While the request fails, the page says so and it is tried again.
 */
async function latest(kind, path, read) {
  const request = Symbol(kind);
  requests.set(kind, request);
  for (;;) {
    const response = await fetch(`${url}/${path}`).catch(() => null);
    const answer = response?.ok ? await read(response).catch(() => null) : null;
    if (requests.get(kind) !== request) return null;
    const isGone = response?.status === 404;
    failing[answer === null && !isGone ? "add" : "delete"](kind);
    showProblems(isGone ? "This result has been deleted." : jobProblem);
    if (!failing.has(kind)) return answer;
    await pause(REFRESH_MS);
  }
}

function showProblems(ofJob) {
  jobProblem = ofJob;
  const lost = failing.has("insights") ? "The summary and the downloads" : "The texts";
  showProblem(jobProblem ?? (failing.size ? `${lost} could not be loaded. Trying again…` : null));
}

/** These parts come from the server's templates, which escape what users wrote. */
async function loadPart(id, path) {
  const html = await latest(id, path, (response) => response.text());
  if (html !== null) byId(id).innerHTML = html;
  return html !== null;
}

async function loadTexts(wanted = page) {
  refreshedAt = performance.now();
  page = wanted;
  const query = new URLSearchParams({ order: byId("order").value, find: byId("find").value, page });
  if (!(await loadPart("texts", `texts?${query}`))) return;
  const listed = byId("texts").querySelector("table")?.dataset;
  [page, pages] = [Number(listed?.page ?? 1), Number(listed?.pages ?? 1)];
  byId("browse").hidden = !byId("texts").firstElementChild;
  byId("pages").hidden = pages < 2;
  Object.assign(byId("page"), { value: page, max: pages });
  byId("last").textContent = count(pages);
  // A button that was really disabled would drop the focus.
  byId("previous").ariaDisabled = page === 1;
  byId("next").ariaDisabled = page === pages;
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
  if (update.last) return update.state === "failed" ? "Failed." : "Stopped.";
  if (!update.done_words) return "Reading the file…";
  if (update.done_words >= update.total_words) return "Summing up…";
  const left = update.seconds_left === null ? "" : `, about ${duration(Math.max(update.seconds_left, 1))} left`;
  return `${count(update.done_words)} of ${count(update.total_words)} words${left}`;
}

function onUpdate(update) {
  showProblems(update.error);
  say(byId("state"), describe(update));
  byId("progress").hidden = byId("cancel").hidden = Boolean(update.last);
  byId("again").hidden = !update.last || update.state === "gone";
  if (update.total_words) byId("progress").value = update.done_words / update.total_words;
  // A list that is being worked with stays as it is.
  const idle = !byId("browse").contains(document.activeElement);
  const due = idle && update.done_words && performance.now() - refreshedAt > REFRESH_MS;
  if (update.last || due) loadTexts();
  if (update.last && update.state !== "gone") loadPart("insights", "insights");
}

byId("order").addEventListener("change", () => loadTexts(1));
byId("find").addEventListener("input", () => loadTexts(1));
byId("previous").addEventListener("click", () => loadTexts(Math.max(page - 1, 1)));
byId("next").addEventListener("click", () => loadTexts(Math.min(page + 1, pages)));
byId("page").addEventListener("change", ({ target }) => loadTexts(Math.max(target.valueAsNumber || 1, 1)));
byId("pages").addEventListener("submit", (event) => event.preventDefault());
byId("texts").addEventListener("click", async ({ target }) => {
  if (!target.dataset.text) return;
  await view(target.dataset.text);
  byId("viewer").scrollIntoView({ block: "nearest" });
});
follow(url, onUpdate);
