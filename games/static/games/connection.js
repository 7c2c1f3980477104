// Keeps a page in step with one game, and gets its moves there once each. It follows a finished game too, for rulings.
import { ApiError, backoff, get, isPassing, post, randomText, sleep } from "./api.js";
import { follow } from "./stream.js";

/**
 *   onScene   each answer of `scene/`, in order
 *   onState   "live", "lost" or "refused"
 *   onReceipt each accepted move's receipt, and the move
 *   onError   a refusal to show the game
 * Returns `send`, which resolves once the page has been shown the move, or rejects with its refusal.
 */
export function connect(game, { onScene, onState, onReceipt, onError }) {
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
        if (!(error instanceof ApiError && isPassing(error))) throw error;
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

  function report(error) {
    if (error instanceof ApiError) onError(error);
    else Promise.reject(error); // Unhandled, for the page's script watch. The next read still runs.
  }

  /** One read at a time, and one more for however many events came meanwhile. */
  function refresh() {
    if (!queued) reading = reading.then(read).catch(report);
    queued = true;
    return reading;
  }

  async function send(move, action = "moves") {
    const headers = { "Idempotency-Key": randomText() };
    try {
      const { receipt } = await persistently(() => post(`${route}${action}/`, move, headers));
      if (receipt) onReceipt(receipt, move);
    } finally {
      await refresh();
    }
  }

  refresh().then(() =>
    follow(`/api/v1/${route}stream/?stay=true&after=${seq}`, {
      onFrame: ({ data }) => data.seq > seq && refresh(),
      // Reading after each failure too keeps the game going where streams cannot get through.
      onState(state) {
        streamState = state;
        onState(state);
        refresh();
      },
    }),
  );
  // A device that slept has a clock to set right.
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  return send;
}
