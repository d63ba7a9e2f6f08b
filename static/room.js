/** What the lecturer's and the students' screens share: the text, the class's taps and the reveal. */
import { byId, plural, say, showProblem } from "./dom.js";
import { Heatmap, paint } from "./heatmap.js";
import { follow } from "./stream.js";

const POLL_MS = 1500;
const root = byId("room");
const model = new Heatmap(byId("model"));

export const url = root.dataset.url;
export const guesses = new Heatmap(byId("guesses"));

/** Calls `onState` with each state that has been drawn, and whether it brought a new text. */
export function followRoom(onState) {
  let round = 0;

  function onUpdate(state) {
    showProblem(state.last ? "This room has closed." : state.waiting);
    if (state.state === "offline") return;
    root.dataset.state = state.state;
    if (state.last) return onState(state, false);

    const isNew = state.round !== round;
    round = state.round;
    const words = state.spans.map(([start, end], n) => ({ start, end, language: state.languages[n] }));
    if (isNew) for (const heatmap of [guesses, model]) heatmap.draw({ ...state, words });
    const most = Math.max(1, ...(state.taps ?? []));
    guesses.spans.forEach((span, n) => {
      paint(span, (state.taps?.[n] ?? 0) / most);
      if (state.taps?.[n]) Object.assign(span, { title: plural(state.taps[n], "tap") }).dataset.taps = state.taps[n];
      else for (const name of ["title", "data-taps"]) span.removeAttribute(name);
    });
    state.heats?.forEach((heat, n) => paint(model.spans[n], heat));
    byId("prediction").hidden = !state.heats;
    if (state.taps) say(byId("count"), `${state.answered} of ${state.joined} have tapped`);
    say(byId("agreement"), state.agreement ?? "");
    say(byId("about"), state.about ?? "");
    onState(state, isNew);
  }
  follow(url, onUpdate, { pollMs: POLL_MS });
}
