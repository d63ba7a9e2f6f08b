export const byId = (id) => document.getElementById(id);

/** Data that the server put in the page, in this script element. */
export const dataIn = (script) => (script?.tagName === "SCRIPT" ? JSON.parse(script.textContent) : null);

export const LANGUAGES = dataIn(byId("languages"));

/** Strings become text nodes, never markup. `tag` may name a class, as in "td.number". */
export function element(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name);
  if (classes.length) made.className = classes.join(" ");
  made.append(...children);
  return made;
}

/** A live region repeats itself to screen readers each time it is written. */
export function say(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export function showProblem(message) {
  say(byId("problem"), message ?? "");
  byId("problem").hidden = !message;
}

export function save(blob, name) {
  const link = Object.assign(element("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const count = (number) => Math.round(number).toLocaleString("en");

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export function duration(seconds) {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
