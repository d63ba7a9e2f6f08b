import { byId } from "./dom.js";

const score = byId("columns")?.querySelector("button.primary");

// The field's name goes into the address, so that it has the focus again on the new page.
byId("file").addEventListener("change", ({ target, currentTarget: form }) => {
  form.action = `#${target.name}`;
  form.requestSubmit();
});
byId("file").elements[location.hash.slice(1)]?.focus?.();
history.replaceState(null, "", location.pathname + location.search);

byId("columns")?.addEventListener("submit", () => setTimeout(() => (score.disabled = true)));
addEventListener("pageshow", () => {
  byId("file").reset(); // After Back, the selects must show what the preview was read with.
  if (score) score.disabled = false;
});
