/** Large type, moved on by the keys that clickers send. */
import { byId } from "./dom.js";

const MOVES = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Escape: 0 };
const { classList } = document.body;

/** `move` is called with 1 or -1. `enter` and `leave` set the page up and put it back. */
export function presenter({ move, enter = () => {}, leave = () => {} }) {
  function start() {
    classList.add("presenting");
    document.activeElement.blur();
    scrollTo(0, 0);
    enter();
  }

  function act(step) {
    if (step) return move(step);
    classList.remove("presenting");
    if (document.fullscreenElement) document.exitFullscreen();
    leave();
    byId("present").focus();
  }

  byId("present").addEventListener("click", () => {
    start();
    document.documentElement.requestFullscreen?.().catch(() => {});
  });
  byId("presenting").addEventListener("click", ({ target }) => target.dataset.move && act(+target.dataset.move));
  // In full screen the browser keeps Esc for itself.
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement && classList.contains("presenting")) act(0);
  });
  document.addEventListener("keydown", (event) => {
    if (!classList.contains("presenting") || event.altKey || event.ctrlKey || event.metaKey) return;
    const ownKeys = event.target.matches(event.key === " " ? "textarea, select, button" : "textarea, select");
    if (ownKeys && !["Escape", "PageDown", "PageUp"].includes(event.key)) return;
    const measure = byId("measure")?.elements[event.key - 1];
    if (measure) measure.click();
    else if (event.key in MOVES) act(MOVES[event.key]);
    else return;
    event.preventDefault();
  });
  if (location.hash === "#present") start();
}
