export const byId = (id) => document.getElementById(id);

/** Data that the server put in the page. */
export const pageData = (id) => JSON.parse(byId(id)?.textContent ?? "null");

/** Strings become text nodes, never markup. */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function showProblem(message) {
  byId("problem").textContent = message ?? "";
  byId("problem").hidden = !message;
}

export const count = (number) => Math.round(number).toLocaleString("en");

export function duration(seconds) {
  if (seconds < 90) return `${seconds < 10 ? Math.round(seconds * 10) / 10 : Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
