// The replay page. After each step it dispatches `replay:moved` on the document, with the seq and round.
import { fill, gettext, pgettext } from "../core/words.js";
import { ApiError, get, isPassing } from "./api.js";
import { drawEvents, drawFacts, drawScores, headline } from "./commentary.js";
import { html, last } from "./dom.js";
import { drawTable, withNames } from "./table.js";

const FRAMES_A_PAGE = 200;
// Safari refuses a page that changes its address too often, as a dragged slider would.
const ADDRESS_DELAY_MS = 150;
const STOPS = {
  event: () => true,
  trick: (entry) => ["trick_won", "round_dealt"].includes(entry.type),
  round: (entry) => ["round_scored", "round_dealt"].includes(entry.type),
  end: () => false,
};

const byId = (id) => document.getElementById(id);
const root = byId("replay");
const route = `games/${root.dataset.game}/replay/`;
const [slider, seatChoice, playButton, eventList] = ["slider", "seat", "play", "events"].map(byId);

let reel; // one viewpoint's index, and the pages of frames fetched for it; null until the chosen one's has come
let [seq, shownSeq, loads] = [0, 0, 0];
let playTimer, addressTimer;

function address(to) {
  return `?${new URLSearchParams(reel.seat === "all" ? { seq: to } : { seq: to, seat: reel.seat })}`;
}

const link = (to, ...children) => html("a", { href: address(to), "data-seq": to }, ...children);

function tell(error) {
  if (error && !(error instanceof ApiError)) throw error;
  byId("notice").hidden = !error;
  byId("notice-text").textContent = error?.message ?? "";
  byId("notice-login").hidden = error?.code !== "not_authenticated";
  byId("retry").hidden = !error || !isPassing(error) || !byId("viewer").hidden;
}

async function frameAt({ pages, seat }, wanted) {
  const after = wanted - 1 - ((wanted - 1) % FRAMES_A_PAGE);
  if (!pages.has(after)) pages.set(after, get(`${route}frames/`, { seat, after, limit: FRAMES_A_PAGE }));
  try {
    return (await pages.get(after)).results[wanted - 1 - after];
  } catch (error) {
    pages.delete(after);
    throw error;
  }
}

async function go(to) {
  const [from, wanted] = [reel, Math.min(Math.max(to, 1), reel.events.length)];
  slider.value = seq = wanted;
  try {
    const frame = await frameAt(from, wanted);
    if (from === reel && wanted === seq) show(frame);
  } catch (error) {
    if (error instanceof ApiError && (from !== reel || wanted !== seq)) return; // The reader has moved on.
    if (!byId("viewer").hidden) slider.value = seq = shownSeq;
    pause();
    tell(error);
  }
}

function show(frame) {
  const { names, events } = reel;
  const view = withNames(frame.state, names);
  const where = frame.round ? fill(gettext("Round {round}, trick {trick}"), frame) : gettext("Before the deal");
  const position = fill(gettext("{where} · event {seq} of {last}"), { where, seq, last: events.length });
  tell(null);
  shownSeq = seq;
  byId("viewer").hidden = false;
  drawTable(byId("table"), view, { lastTrick: frame.type === "trick_won", drawn: frame.type === "card_swapped" ? frame.data : null });
  byId("headline").replaceChildren(...headline(frame, names));
  byId("position").textContent = position;
  slider.setAttribute("aria-valuetext", position);
  byId("facts").replaceChildren(...drawFacts(frame, names));
  byId("facts").classList.toggle("scored", Boolean(frame.score_reasons));
  const scored = events.filter((entry) => entry.type === "round_scored");
  byId("scores").replaceChildren(...drawScores(view, (round, label) => link(scored[round - 1].seq, label)));
  byId("permalink").href = address(seq);
  markCurrent();
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", address(seq)), ADDRESS_DELAY_MS);
  root.dispatchEvent(new CustomEvent("replay:moved", { bubbles: true, detail: { seq, round: frame.round } }));
}

/** Only the current event is a tab stop, so that the list does not trap the keyboard. */
function markCurrent() {
  const followed = eventList.contains(document.activeElement);
  for (const other of eventList.querySelectorAll("a:not([tabindex='-1'])")) {
    other.removeAttribute("aria-current");
    other.tabIndex = -1;
  }
  const current = eventList.querySelector(`[data-seq="${seq}"]`);
  current.setAttribute("aria-current", "step");
  current.tabIndex = 0;
  if (followed) current.focus({ preventScroll: true });
  eventList.scrollTop = current.offsetTop - eventList.clientHeight / 2;
}

function step(unit, direction) {
  pause();
  const stops = reel.events.filter(STOPS[unit]).map((entry) => entry.seq);
  go(direction > 0 ? (stops.find((stop) => stop > seq) ?? Infinity) : (last(stops, (stop) => stop < seq) ?? 1));
}

const playing = () => playButton.dataset.playing === "true";

function setPlaying(on) {
  clearTimeout(playTimer);
  playButton.dataset.playing = on;
  playButton.setAttribute("aria-label", on ? pgettext("recording", "Pause") : pgettext("recording", "Play"));
}

const pause = () => setPlaying(false);

async function playFrom(to) {
  await go(to);
  if (!playing() || !reel) return;
  if (seq === reel.events.length) return pause();
  const toRead = ["trick_won", "round_scored"].includes(reel.events[seq - 1].type) ? 2 : 1;
  clearTimeout(playTimer);
  playTimer = setTimeout(() => playFrom(seq + 1), byId("speed").value * toRead);
}

function togglePlay() {
  setPlaying(!playing());
  if (playing()) playFrom((seq % reel.events.length) + 1);
}

/** Nothing of another viewpoint stays on show, however late this one's answers come, or if they never do. */
async function showChosenSeat() {
  const [seat, load] = [seatChoice.value, ++loads];
  pause();
  tell(null);
  clearTimeout(addressTimer);
  reel = null;
  byId("viewer").hidden = true;
  byId("loading").hidden = false;
  try {
    const index = await get(`${route}index/`, { seat });
    if (load !== loads) return;
    reel = { ...index, seat, pages: new Map() };
    slider.max = reel.events.length;
    eventList.replaceChildren(...drawEvents(reel.events, reel.names, link));
    await (seq ? go(seq) : goToFirst());
  } catch (error) {
    if (load === loads || !(error instanceof ApiError)) tell(error);
  } finally {
    if (load === loads) byId("loading").hidden = true;
  }
}

async function goToFirst() {
  const asked = new URLSearchParams(location.search).get("seq");
  const isOpen = Boolean(reel.events[asked - 1]);
  const firstDeal = reel.events.find((entry) => entry.type === "round_dealt")?.seq ?? 1;
  await go(isOpen ? Number(asked) : asked ? Infinity : firstDeal);
  // The API says why that event cannot be shown.
  if (asked && !isOpen) await get(route, { seq: asked });
}

function onKey(event) {
  const typing = event.target.closest("select, textarea, input:not([type=range]), [contenteditable]");
  if (!reel || typing || event.altKey || event.ctrlKey || event.metaKey) return;
  const unit = event.shiftKey ? "trick" : "event";
  const action = {
    ArrowLeft: () => step(unit, -1),
    ArrowRight: () => step(unit, 1),
    "[": () => step("round", -1),
    "]": () => step("round", 1),
    Home: () => step("end", -1),
    End: () => step("end", 1),
    " ": event.target.closest("button, summary, #events") ? null : togglePlay,
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function onClick(event) {
  const { unit, direction, seq: to } = event.target.closest("[data-unit], a[data-seq]")?.dataset ?? {};
  if (unit) step(unit, Number(direction));
  if (to && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    pause();
    go(Number(to));
  }
}

function start() {
  const seat = new URLSearchParams(location.search).get("seat")?.trim().toLowerCase();
  const named = (option) => [option.value, option.dataset.player?.toLowerCase()].includes(seat);
  seatChoice.value = (seat && [...seatChoice.options].find(named)?.value) || "all";
  showChosenSeat();
}

document.addEventListener("keydown", onKey);
root.addEventListener("click", onClick);
playButton.addEventListener("click", togglePlay);
slider.addEventListener("input", () => {
  pause();
  go(slider.valueAsNumber);
});
seatChoice.addEventListener("change", () => showChosenSeat());
byId("retry").addEventListener("click", () => showChosenSeat());
start();
