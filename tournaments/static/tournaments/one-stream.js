// One stream for all of a browser's tabs, which have only six connections between them.
// The tab used last listens, and passes each frame on. `storage` events carry them: old Safari has no BroadcastChannel.
import { randomText } from "../games/api.js";
import { follow } from "../games/stream.js";

const BEAT_MS = 5000;
// After this long, the listening tab is taken to have crashed or been frozen.
const SILENCE_MS = 15_000;

/** A browser may deny it, and then each tab listens for itself. */
function hasStorage() {
  try {
    return Boolean(localStorage);
  } catch {
    return false;
  }
}

/** `name` keeps apart the tabs of different accounts. `onFrame` also gets whether this is the tab that listens. */
export function followTogether(name, url, onFrame) {
  if (!hasStorage()) {
    const own = (frame) => onFrame(frame, true);
    follow(url, { onFrame: own, onState: (state) => state === "refused" && own({ event: "refused" }), counted: false });
    return;
  }
  const [me, listenerKey, frameKey] = [randomText(), `listener:${name}`, `frame:${name}`];
  const isMine = () => localStorage.getItem(listenerKey)?.startsWith(me);
  const beat = () => localStorage.setItem(listenerKey, `${me} ${Date.now()}`);
  let [stop, heardAt] = [null, performance.now()];

  function pass(frame) {
    localStorage.setItem(frameKey, JSON.stringify(frame));
    localStorage.removeItem(frameKey);
    onFrame(frame, true);
  }

  function giveWay() {
    stop?.();
    stop = null;
  }

  function listen() {
    giveWay();
    beat();
    const onState = (state) => state === "refused" && pass({ event: "refused" });
    stop = follow(url, { onFrame: pass, onState, counted: false });
  }

  addEventListener("storage", ({ key, newValue }) => {
    if (key === frameKey && newValue) onFrame(JSON.parse(newValue), false);
    if (key !== listenerKey) return;
    heardAt = performance.now();
    // Several tabs may step in at once. The last to write wins, and the others give way.
    if (!localStorage.getItem(listenerKey)) listen();
    else if (!isMine()) giveWay();
    else if (!stop) listen();
  });
  setInterval(() => {
    if (stop) beat();
    else if (performance.now() - heardAt > SILENCE_MS) listen();
  }, BEAT_MS);
  addEventListener("focus", () => stop || listen());
  // Afresh even if it listens already, since a phone that slept has a dead connection and a clock to set right.
  document.addEventListener("visibilitychange", () => document.hidden || listen());
  addEventListener("pageshow", ({ persisted }) => persisted && listen());
  addEventListener("pagehide", () => {
    giveWay();
    if (isMine()) localStorage.removeItem(listenerKey);
  });
  listen();
}
