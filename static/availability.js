import { byId, pause } from "./dom.js";

const COMPILING = "The adapter is being prepared for this machine, which happens once.";
const notice = byId("availability");

function show(message, progress) {
  notice.hidden = !message;
  notice.querySelector("span").textContent = message;
  notice.querySelector("progress").hidden = progress === undefined;
  notice.querySelector("progress").value = progress ?? 0;
}

/** Keep the page informed while the adapter is missing. */
export async function watchAvailability() {
  let wasMissing = false;
  for (;;) {
    const status = await fetch("/status").then((response) => (response.ok ? response.json() : null)).catch(() => null);
    if (status && (!status.adapter || status.adapter.state === "ready")) break;
    if (status?.adapter.obstacle || status?.adapter.state === "compiling") {
      wasMissing = true;
      const meanwhile = !status.forest || status.forest.obstacle ? "" : " Meanwhile the forest predictor answers.";
      show((status.adapter.obstacle || COMPILING) + meanwhile, status.adapter.progress);
    } else if (status && wasMissing) {
      show("The adapter is loading.");
    }
    await pause(status?.adapter.state === "unavailable" ? 5000 : 1000);
  }
  show(wasMissing ? "The adapter is ready, and answers from now on." : "");
}
