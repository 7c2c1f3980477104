// Keeps an embed up to date in another site's frame, where it has no cookies and no storage.
import { follow } from "../games/stream.js";

const WITHOUT_STREAM_MS = 15_000;
const BETWEEN_RELOADS_MS = 5000;
const LONGEST_WITHOUT_RELOAD_MS = 60_000;

const { stream } = document.getElementById("heading").dataset;
const address = new URL(location.href);
// A browser that hides where it is says UTC, and the league's zone is then the better guess.
const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
if (/^(?!Etc\/)\w+\//.test(timeZone) && !address.searchParams.has("zone")) address.searchParams.set("zone", timeZone);

if (self.origin === "null") {
  // A sandboxed frame may read the API like any other site, but not its own page, so it loads that anew.
  const reloadIn = (ms) => setTimeout(() => location.replace(address), ms);
  let frames = 0;
  if (stream) follow(stream, { counted: false, onFrame: () => ++frames === 2 && reloadIn(BETWEEN_RELOADS_MS) });
  reloadIn(LONGEST_WITHOUT_RELOAD_MS);
} else {
  history.replaceState(null, "", address);
  import("./live.js").then(({ look }) => {
    if (stream) return;
    look();
    setInterval(() => document.hidden || look(), WITHOUT_STREAM_MS);
  });
}
