import { byId, dataIn, plural, say } from "./dom.js";
import { placeOf } from "./heatmap.js";
import { post, Refused } from "./requests.js";
import { followRoom, guesses, url } from "./room.js";

let { round, picks } = dataIn(byId("own"));
let allowed = 0;
let open = false;
let sending = Promise.resolve();

function showPicks() {
  guesses.spans.forEach((span, number) => {
    Object.assign(span, { role: "button", ariaPressed: picks.includes(number), ariaDisabled: !open });
    if (!span.hasAttribute("tabindex")) span.tabIndex = -1;
  });
  if (open) say(byId("count"), `You have tapped ${picks.length} of ${allowed}`);
}

/** One request at a time, so that the server ends with the latest taps. */
function send() {
  sending = sending
    .then(() => post(`${url}/picks`, { round, picks }))
    .catch((error) => {
      // The reveal came first, and the screen already says so.
      if (!(error instanceof Refused)) throw error;
    });
}

/** One tap too many takes back the earliest. */
function toggle(span) {
  const number = placeOf(span)?.number;
  if (!open || placeOf(span)?.heatmap !== guesses) return;
  picks = picks.includes(number) ? picks.filter((n) => n !== number) : [...picks, number].slice(-allowed);
  showPicks();
  send();
}

guesses.root.addEventListener("click", ({ target }) => toggle(target));
guesses.root.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  toggle(event.target);
});

followRoom((state) => {
  if (state.round > round) [round, picks] = [state.round, []];
  allowed = state.allowed;
  open = state.state === "guessing";
  const task = allowed > 1 ? `Tap up to ${plural(allowed, "word")}` : "Tap the word";
  say(byId("task"), open ? `${task} you expect to be slowest` : "Your class and the model");
  showPicks();
});
