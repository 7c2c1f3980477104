// Keeps a page in step with one game, and gets its moves there once each.
import { backoff, get, isPassing, post, randomText, sleep } from "./api.js";
import { follow } from "./stream.js";

/**
 *   onScene   each answer of `scene/`, in order
 *   onState   "live", "lost", "ended" or "refused"
 *   onError   a refusal to show the game
 * Returns `send`, which resolves once the page has been shown the move, or rejects with its refusal.
 */
export function connect(game, { onScene, onState, onError }) {
  const route = `games/${game}/`;
  let [seq, streamState] = [0, "live"];
  let [reading, queued] = [Promise.resolve(), false];

  async function persistently(request) {
    for (let failures = 0; ; failures++) {
      try {
        const answer = await request();
        onState(streamState);
        return answer;
      } catch (error) {
        if (!isPassing(error)) throw error;
        onState("lost");
        await sleep(backoff(failures));
      }
    }
  }

  async function read() {
    queued = false;
    const scene = await persistently(() => get(`${route}scene/`, { after: seq }));
    seq = scene.game.seq;
    onScene(scene);
  }

  /** One read at a time, and one more for however many events came meanwhile. */
  function refresh() {
    if (!queued) reading = reading.then(read).catch(onError);
    queued = true;
    return reading;
  }

  async function send(move) {
    const headers = { "Idempotency-Key": randomText() };
    try {
      await persistently(() => post(`${route}moves/`, move, headers));
    } finally {
      await refresh();
    }
  }

  refresh().then(() =>
    follow(`/api/v1/${route}stream/?after=${seq}`, {
      onFrame: ({ data }) => data.seq > seq && refresh(),
      // Reading after each failure too keeps the game going where streams cannot get through.
      onState(state) {
        streamState = state;
        onState(state);
        refresh();
      },
    }),
  );
  // A device that slept has a clock to set right, and a finished game may have had a ruling.
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  return send;
}
