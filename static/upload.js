import { byId, showProblem } from "./dom.js";

const form = byId("upload");
const button = form.querySelector("button");

function setBusy(busy) {
  button.disabled = busy;
  button.textContent = busy ? "Uploading…" : "Upload";
}

form.addEventListener("submit", (event) => {
  const [file] = form.elements.file.files;
  if (file.size > form.dataset.limitMb * 1e6) {
    event.preventDefault();
    showProblem(`${file.name} is over the limit of ${form.dataset.limitMb} MB. Split it up.`);
  } else {
    setBusy(true);
  }
});
addEventListener("pageshow", () => setBusy(false));
