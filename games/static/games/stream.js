// Follows a stream of server-sent events. EventSource would hide the heartbeats, and with them a dead connection.
import { languageHeader } from "../core/words.js";
import { backoff, isPassing, randomText } from "./api.js";

const SILENCE_MS = 25_000;
// A browser has six connections to a site for all its tabs. So only the streams used last stay open,
// and the others look in now and then.
const OPEN_STREAMS = 3;
const GLANCE_MS = 500;
const BETWEEN_GLANCES_MS = 4000;

function readFrame(text) {
  const fields = Object.fromEntries([...text.matchAll(/^(id|event|data): ?(.*)$/gm)].map((line) => line.slice(1)));
  return fields.data && { event: fields.event ?? "message", id: fields.id, data: JSON.parse(fields.data) };
}

/** Returns a function that sends a message to the site's other tabs. Before Safari 15.4, only storage reaches them. */
function betweenTabs(onMessage) {
  if (window.BroadcastChannel) {
    const channel = new BroadcastChannel("streams");
    channel.onmessage = ({ data }) => onMessage(data);
    return (data) => channel.postMessage(data);
  }
  addEventListener("storage", ({ key, newValue }) => key === "streams" && newValue && onMessage(JSON.parse(newValue)));
  return (data) => localStorage.setItem("streams", JSON.stringify({ ...data, once: randomText() }));
}

/** Returns a function that says whether enough other streams have been used since this one. */
function shareConnections(onChange) {
  const [me, newer] = [randomText(), new Set()];
  const tell = betweenTabs((data) => {
    newer[data.open ? "add" : "delete"](data.id);
    onChange();
  });
  const claim = () => {
    if (document.hidden) return;
    newer.clear();
    tell({ id: me, open: true });
    onChange();
  };
  for (const type of ["focus", "pageshow", "visibilitychange"]) addEventListener(type, claim);
  addEventListener("pagehide", () => tell({ id: me, open: false }));
  tell({ id: me, open: true });
  return () => newer.size >= OPEN_STREAMS;
}

/**
 * Follows `url` until the stream ends or the returned function is called. It resumes by itself.
 *   onFrame  ({event, id, data}) for each frame, with `data` parsed. An unnamed frame's `event` is "message".
 *   onState  "live" on each connection, so catch up then; "lost"; and at last "ended" or "refused"
 *   counted  false for a stream that all tabs share, which never has to give way
 */
export function follow(url, { onFrame, onState = () => {}, counted = true }) {
  let lastId, connection, timer, wake, hungUpFor;
  let [stopped, failures, glancing] = [false, 0, false];
  const crowded = counted ? shareConnections(() => crowded() === glancing || restart()) : () => false;

  function hangUp(reason) {
    hungUpFor ??= reason;
    connection.abort();
  }

  function restart() {
    hangUp("on purpose");
    wake?.();
  }

  function hangUpIn(ms, reason) {
    clearTimeout(timer);
    timer = setTimeout(() => hangUp(reason), ms);
  }

  async function listen() {
    hangUpIn(SILENCE_MS, "silence");
    const headers = { ...languageHeader, ...(lastId && { "Last-Event-ID": lastId }) };
    const response = await fetch(url, { headers, cache: "no-store", signal: connection.signal });
    if (!response.ok) return isPassing(response) || response.status === 500 ? "lost" : "refused";
    onState("live");
    if (glancing) hangUpIn(GLANCE_MS, "on purpose");
    const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
    for (let chunk, rest = ""; !(chunk = await reader.read()).done; ) {
      failures = 0;
      if (!glancing) hangUpIn(SILENCE_MS, "silence");
      const texts = (rest + decoder.decode(chunk.value, { stream: true })).split("\n\n");
      rest = texts.pop();
      for (const frame of texts.map(readFrame).filter(Boolean)) {
        lastId = frame.id ?? lastId;
        onFrame(frame);
        if (frame.event === "end") return "ended";
      }
    }
    return "lost";
  }

  async function run() {
    while (!stopped) {
      [connection, glancing, hungUpFor] = [new AbortController(), crowded(), null];
      const state = await listen().catch(() => (hungUpFor === "on purpose" ? null : "lost"));
      clearTimeout(timer);
      connection.abort();
      if (state) onState(state);
      stopped ||= state === "ended" || state === "refused";
      const pause = state ? backoff(failures++) : glancing && crowded() ? BETWEEN_GLANCES_MS : 0;
      await new Promise((resolve) => setTimeout((wake = resolve), pause));
    }
  }

  addEventListener("offline", () => hangUp("offline"));
  addEventListener("online", restart);
  run();
  return () => {
    stopped = true;
    restart();
  };
}
