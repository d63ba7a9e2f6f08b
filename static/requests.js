import { duration, pause, showProblem } from "./dom.js";

const OFFLINE = { reason: "The server cannot be reached.", seconds: 3 };

/** A refusal that waiting will not mend. Its message is for the user. */
export class Refused extends Error {}

/**
 * Posts a form's data, or anything else as JSON, and resolves to the response.
 * While the server is busy or away it shows the wait and tries again, until `signal` aborts.
 */
export async function post(url, data, signal, show = showProblem) {
  const body = data instanceof FormData ? new URLSearchParams(data) : JSON.stringify(data);
  for (let waited = false; ; waited = true) {
    const response = await fetch(url, { method: "POST", body, signal }).catch(() => null);
    signal?.throwIfAborted();
    if (response?.ok) {
      if (waited) show(null);
      return response;
    }
    const reason = (await response?.json().catch(() => null))?.error;
    const seconds = Number(response?.headers.get("Retry-After"));
    if (reason && !seconds) throw new Refused(reason);
    const wait = reason ? { reason, seconds } : OFFLINE;
    for (let left = wait.seconds; left > 0; left -= 1) {
      signal?.throwIfAborted();
      // The count is shown in steps, as a screen reader reads out every change.
      if (left === wait.seconds || left % 5 === 0) show(`${wait.reason} Trying again in ${duration(left)}.`);
      await pause(1000);
    }
  }
}

/** Makes `action` a task of which only the latest call counts: it gets a signal that the next call aborts. */
export function latest(action, show = showProblem) {
  let current = new AbortController();
  async function run(...values) {
    current.abort();
    const { signal } = (current = new AbortController());
    try {
      await action(signal, ...values);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refused)) throw error;
      show(error.message);
    }
  }
  return Object.assign(run, { cancel: () => current.abort() });
}

/** Resolves after `ms`, unless a later call has come by then. */
export async function settled(ms, signal) {
  if (ms) await pause(ms);
  signal.throwIfAborted();
}
