import { pause } from "./dom.js";

const CONNECT_MS = 2500;
const GONE = { state: "gone", error: "This has expired or been deleted.", last: true };

/**
 * Calls `onUpdate` with each update of the job or room at `url`, until the last or until `signal` aborts.
 * Every request names the last chunk in hand, so reconnecting and polling lose and double nothing.
 * `first` is an update that came with the job's creation.
 */
export async function follow(url, onUpdate, { signal, first, pollMs = 400 } = {}) {
  let after = 0;
  let ended = false;
  const active = () => !ended && !signal?.aborted;

  function take(update) {
    if (!active()) return;
    const chunks = (update.chunks ?? []).filter((chunk) => chunk.number > after);
    after += chunks.length;
    ended = update.last;
    onUpdate({ ...update, chunks });
  }

  /** Resolves when the socket closes, to whether it delivered anything. */
  function listen() {
    return new Promise((resolve) => {
      const socket = new WebSocket(`${location.origin.replace("http", "ws")}${url}/socket?after=${after}`);
      let heard = false;
      function stop() {
        clearTimeout(patience);
        signal?.removeEventListener("abort", stop);
        socket.onmessage = socket.onclose = null;
        socket.close();
        resolve(heard);
      }
      // Some proxies neither pass a socket on nor refuse it.
      const patience = setTimeout(stop, CONNECT_MS);
      signal?.addEventListener("abort", stop);
      socket.onclose = stop;
      socket.onmessage = (event) => {
        heard = true;
        clearTimeout(patience);
        take(JSON.parse(event.data));
      };
    });
  }

  async function ask() {
    const response = await fetch(`${url}/updates?after=${after}`, { signal }).catch(() => null);
    if (response?.status === 404) return GONE;
    const body = await response?.json().catch(() => null);
    if (response?.ok && body) return body;
    const seconds = Math.min(Number(response?.headers.get("Retry-After")) || 2, 60);
    const waiting = `${body?.error ?? "The server cannot be reached."} Trying again in ${seconds} s.`;
    return { state: "offline", waiting, seconds };
  }

  /** Until the server is back after being away, when a socket is worth another try. */
  async function poll() {
    for (let wasAway = false; active(); ) {
      const update = await ask();
      take(update);
      if (wasAway && !update.seconds) return;
      wasAway = Boolean(update.seconds);
      if (active() && !update.chunks?.length) await pause(1000 * update.seconds || pollMs);
    }
  }

  if (first) take(first);
  while (active()) {
    if (await listen().catch(() => false)) await pause(ended ? 0 : 100);
    else await poll();
  }
}
