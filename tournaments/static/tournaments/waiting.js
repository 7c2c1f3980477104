// Shows that a game waits for the reader: in a banner, in the tab's title and, while they are away, by a notification.
import { fill, gettext } from "../core/words.js";
import { countdown } from "../games/countdown.js";
import { clockTime } from "../games/dom.js";
import { notify, offerNotifications, withdraw } from "./notifications.js";
import { followTogether } from "./one-stream.js";

const banner = document.getElementById("waiting-game");
const [headline, clock, about, button] = ["b", "[role=timer]", "bdi", "a"].map((part) => banner.querySelector(part));
const setClock = countdown(clock, () => {}, (time) => fill(gettext("{time} left"), { time }));
const addressOf = ({ game }) => `/games/${game}/`;
const isToSit = ({ status }) => status === "waiting";
const callOf = (game) => (isToSit(game) ? gettext("Your game is ready") : gettext("Your turn"));
// Others sitting down is no news, but each turn is.
const occasionOf = (game) => (isToSit(game) ? game.game : `${game.game} ${game.seq}`);

let [prefix, known] = ["", null];

function retitle(wanted) {
  const own = document.title.startsWith(prefix) ? document.title.slice(prefix.length) : document.title;
  prefix = wanted;
  if (document.title !== prefix + own) document.title = prefix + own;
}

function show({ games, count, now }) {
  // A table speaks for its own game.
  const elsewhere = games.filter((game) => addressOf(game) !== location.pathname);
  const [first, total] = [elsewhere[0], count - games.length + elsewhere.length];
  banner.hidden = !first;
  retitle(first ? `(${total}) ${callOf(first)} · ` : "");
  setClock(first?.deadline, now);
  const call = first ? callOf(first) : "";
  if (headline.textContent !== call) headline.textContent = call;
  if (!first) return;
  about.textContent = total > 1 ? fill(gettext("{title}, and {count} more"), { title: first.title, count: total - 1 }) : first.title;
  button.textContent = isToSit(first) ? gettext("Take your seat") : gettext("Play");
  button.href = addressOf(first);
}

function tell({ games, now }, listening) {
  const fresh = games.filter((game) => known && !known.has(occasionOf(game)));
  known = new Set(games.map(occasionOf));
  withdraw((tag) => !games.some(({ game }) => game === tag));
  if (!listening || document.hasFocus()) return;
  for (const game of fresh) {
    // By the server's clock, and then shown by the device's.
    const due = new Date(Date.now() + Date.parse(game.deadline) - Date.parse(now));
    const time = game.deadline && clockTime(due, { weekday: "short", hour: "2-digit", minute: "2-digit" });
    const by = time ? "\n" + fill(gettext("By {time}"), { time }) : "";
    notify(callOf(game), { body: game.title + by, tag: game.game, data: addressOf(game) });
  }
}

// The table writes the title too.
new MutationObserver(() => retitle(prefix)).observe(document.querySelector("title"), { childList: true });
offerNotifications(document.getElementById("notifications"));
followTogether(banner.dataset.account, "/api/v1/me/waiting/stream/", ({ data = { games: [], count: 0 } }, listening) => {
  show(data);
  tell(data, listening);
});
