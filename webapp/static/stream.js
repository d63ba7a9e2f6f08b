import { pause } from "./dom.js";

const CONNECT_MS = 2500;
const POLL_MS = 400;
const GONE = { state: "gone", error: "This result has expired or been deleted.", chunks: [], last: true };

/**
 * Calls `onUpdate` with each update of the job at `url`, until the last or until `signal` aborts.
 * Every request names the last chunk in hand, so reconnecting and polling lose and double nothing.
 */
export async function follow(url, onUpdate, signal) {
  let after = 0;
  let ended = false;
  const active = () => !ended && !signal?.aborted;

  function take(update) {
    if (!active()) return;
    const chunks = update.chunks.filter((chunk) => chunk.number > after);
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

  async function poll() {
    try {
      const response = await fetch(`${url}/updates?after=${after}`, { signal });
      return response.status === 404 ? GONE : response.ok ? await response.json() : null;
    } catch {
      return null;
    }
  }

  while (active() && (await listen().catch(() => false))) await pause(ended ? 0 : 100);
  while (active()) {
    const update = await poll();
    take(update ?? { state: "offline", waiting: "The server cannot be reached. Trying again…", chunks: [] });
    if (!update?.chunks.length) await pause(update ? POLL_MS : 4 * POLL_MS);
  }
}
