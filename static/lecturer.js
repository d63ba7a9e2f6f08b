import { byId, say, showProblem } from "./dom.js";
import { presenter } from "./presenter.js";
import { latest, post } from "./requests.js";
import { followRoom, url } from "./room.js";

let revealed = false;

const steer = latest(async (signal, action, form) => {
  const data = new FormData(form);
  data.set("action", action);
  await post(`${url}/steer`, data, signal);
  showProblem(null);
  if (action === "text") byId("another").open = false;
  if (action === "close") location.assign("/classroom");
});

byId("reveal").addEventListener("click", () => steer(revealed ? "hide" : "reveal"));
byId("close").addEventListener("click", () => steer("close"));
byId("next").addEventListener("submit", (event) => {
  event.preventDefault();
  steer("text", event.target);
});
presenter({ move: (step) => steer(step > 0 ? "reveal" : "hide") });

followRoom((state) => {
  revealed = state.state === "revealed";
  say(byId("reveal"), revealed ? "Hide the model" : "Reveal the model");
  byId("steering").disabled = Boolean(state.last);
});
