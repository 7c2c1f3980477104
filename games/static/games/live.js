// The live table: what is shown when. A button acts only on what is shown, and any press shows the trick in play at once.
import { fill, gettext, ngettext, pgettext } from "../core/words.js";
import { randomText } from "./api.js";
import { spoken, withChips } from "./cards.js";
import { drawScores } from "./commentary.js";
import { connect } from "./connection.js";
import { button, drawActionHelp, handButton, namesOf, openPicker, turnButtons, turnHint } from "./controls.js";
import { countdown } from "./countdown.js";
import { closeDialog, openDialog } from "./dialog.js";
import { html, last, onResize, sentences } from "./dom.js";
import { keepSeat } from "./leaving.js";
import { drawLastTrick, drawPlaces, drawRoundSheet, isOver, mustSit, ownNews, ownSeat, standing, termsOf, timeoutWarning, trickHeadline } from "./reports.js";
import { watchEvidence } from "./seal.js";
import { drawTable, withNames } from "./table.js";

const TRICK_HOLD_MS = 3000;
const WATCHED_SHEET_MS = 15_000;
const LONGEST_PRESS_MS = 1000;
const LINES_KEPT = 60;
const CONNECTION = { live: pgettext("connection", "Live"), lost: gettext("Reconnecting…"), refused: gettext("Not live: reload") };
const REFUSALS = {
  stale_seq: gettext("The game moved on before your move arrived, so it was not made."),
  not_authenticated: gettext("You have been logged out. Log in again to play."),
};

const byId = (id) => document.getElementById(id);
const [root, picker, resigning] = ["live", "picker", "resigning"].map(byId);
const pageTitle = document.title;

let scene; // the latest answer of `scene/`
let story = [];
let chosen = null; // a position in the hand
let holding = null; // the timer that keeps a finished trick on the felt
let sheet = null; // the round whose score sheet is open, or "places"
let sending = false;
let notice = "";
let pressedUntil = 0;

function say(text) {
  const voice = byId("voice");
  voice.append(html("p", {}, spoken(text, namesOf(scene.game))));
  if (voice.children.length > LINES_KEPT) voice.firstChild.remove();
}

function release() {
  clearTimeout(holding);
  holding = null;
}

const results = (game) => String(game.seats.map(({ place, score }) => [place, score]));

function receive(next) {
  const [before, game] = [scene?.game, withNames(next.game, next.names)];
  const handChanged = String(before?.you?.hand) !== String(game.you?.hand);
  scene = { ...next, game };
  if (game.seq !== before?.seq || handChanged) {
    story = [...story, ...next.story].slice(-LINES_KEPT);
    if (handChanged) chosen = null;
    closeDialog(picker);
    if (isOver(game)) closeDialog(resigning);
    if (before) tellNews(before);
    if (game.status === "finished" && !game.void && (before?.status !== "finished" || results(before) !== results(game))) sheet = "places";
    if (game.void) sheet = null;
    notice = "";
    drawAside();
    draw();
    if (before && last(next.story)?.type === "card_played" && !holding) root.querySelector(".play:last-child")?.classList.add("arrives");
  }
  setClock(game.deadline, next.now);
  onGame(game);
  onLeft(next.left.includes(game.you?.seat));
}

function tellNews(before) {
  const { game, choices, story: news, trick_reason: reason } = scene;
  const trick = game.last_trick && last(news, (event) => event.type === "trick_won");
  // A Swap's own words only repeat its text.
  for (const event of news) say(sentences(event.text, event === trick && reason.why, event.type === "claim_challenged" && event.for_you));
  const warning = timeoutWarning(scene, story);
  if (warning && news.some(({ type, data }) => type === "turn_timed_out" && data.seat === game.you.seat)) say(warning);
  if (choices && (before.turn !== game.turn || trick || before.status !== "playing")) say(gettext("Your turn."));
  const readingSheet = sheet && !holding;
  if (game.rounds.length > before.rounds.length) openRoundSheet(game.rounds.length);
  if (trick && !readingSheet) {
    release();
    holding = setTimeout(() => {
      release();
      draw();
    }, TRICK_HOLD_MS);
  }
  // A player on the clock must see the cards that they are to answer. The last trick's panel remains.
  if (!game.last_trick || (choices && game.deadline && game.trick.length)) release();
}

/** A player's sheet stays until they pick up a card. Someone who only watches need not touch the screen. */
function openRoundSheet(round) {
  sheet = round;
  if (ownSeat(scene.game)?.forfeited === false) return;
  setTimeout(() => sheet === round && showSheet(null), WATCHED_SHEET_MS);
}

/** Takes away the finished trick or, if there is none, the score sheet. */
function lift() {
  if (!holding) sheet = null;
  release();
}

function uncover() {
  lift();
  draw();
}

function choose(index) {
  lift();
  [chosen, notice] = [index, ""];
  draw(`card-${index}`);
}

function explain(words) {
  notice = words;
  if (scene) {
    say(words);
    draw();
  } else byId("hint").textContent = words;
}

async function submit(body, action) {
  if (sending) return;
  [sending, notice] = [true, ""];
  draw();
  const refusal = await send(body, action).catch((error) => error);
  sending = false;
  if (refusal) explain(REFUSALS[refusal.code] ?? refusal.message);
  else draw();
}

function showSheet(which) {
  release();
  sheet = which;
  draw(which ? "close-sheet" : undefined);
}

function drawSheet() {
  const { game } = scene;
  const round = sheet === "places" ? game.rounds.length : sheet;
  byId("sheet").hidden = !sheet || Boolean(holding);
  if (!sheet) return;
  byId("sheet-body").replaceChildren(...(sheet === "places" ? drawPlaces(game) : []), ...(round ? drawRoundSheet(scene, round) : []));
}

function drawButtons() {
  const { game } = scene;
  if (mustSit(game)) {
    const sit = button("sit", { class: "button" }, () => submit({ type: "ready", entropy: randomText() }), gettext("Take your seat"));
    const decline = "friendly" in root.dataset && button("decline", { class: "button quiet" }, () => submit({}, "decline"), gettext("Decline"));
    return [html("div", { class: "plays" }, sit, decline)];
  }
  if (scene.may_leave) {
    const leave = () => leaveNow().catch((error) => explain(error.message));
    return [html("div", { class: "plays" }, button("leave", { class: "button quiet" }, leave, gettext("Leave for now")))];
  }
  if (!game.you || !game.round || isOver(game) || ownSeat(game).forfeited) return [];
  return turnButtons(scene, game.you.hand[chosen], {
    // The `seq` that was drawn, not the latest: the server refuses a move that was chosen from an older table.
    move: (body) => submit({ ...body, seq: game.seq }),
    pick: (...question) => openPicker(picker, ...question),
    explain,
    uncover: holding || sheet ? uncover : null,
  });
}

function drawWords() {
  const { game, choices, trick_reason: reason } = scene;
  const names = namesOf(game);
  const [headline, sentence] = standing(game, story);
  const waitsOnMe = Boolean(choices) || mustSit(game);
  const [warning, result] = [timeoutWarning(scene, story), last(ownNews(game, story))?.for_you];
  let hint = (warning || result) && game.status === "playing" ? [] : withChips(sentence, names);
  if (scene.may_leave) hint = [...hint, " ", gettext("You may leave: your seat is kept, and you get time to come back.")];
  if (choices) hint = turnHint(scene, game.you.hand[chosen]);
  if (holding) hint = [html("b", {}, `${trickHeadline(game)}. `), ...withChips(reason.why, names)];
  if (result) hint = [html("b", {}, withChips(result, names)), " ", ...hint];
  if (warning) hint = [html("strong", {}, withChips(warning, names)), " ", ...hint];
  if (notice) hint = [html("strong", {}, withChips(notice, names))];
  if (sending) hint = [gettext("Sending your move…")];
  byId("headline").textContent = headline;
  byId("hint").replaceChildren(...hint);
  byId("hint").classList.toggle("brief", Boolean(holding));
  root.classList.toggle("waits-on-me", waitsOnMe);
  document.title = `${waitsOnMe ? "● " : ""}${headline} · ${pageTitle}`;
}

/** Focus stays on the control that had it or, if that has gone, goes to the hand. With no hand, it waits on the headline. */
function keepingFocus(redraw, wanted) {
  const focused = document.activeElement;
  const key = wanted ?? focused.dataset.key;
  redraw();
  if (!wanted && focused.id !== "headline" && focused.isConnected && focused.getClientRects().length) return;
  const spent = /^(play|claim|card-\d+)$/.test(key) && chosen === null;
  const candidates = [!spent && `[data-key="${key}"]`, ".hand [tabindex='0']", "#headline"].filter(Boolean);
  const next = candidates.map((selector) => root.querySelector(selector)).find((element) => element?.getClientRects().length);
  next.focus({ preventScroll: wanted !== "close-sheet" });
}

function draw(focusOn) {
  // A button replaced while it is pressed would lose its click.
  if (performance.now() < pressedUntil) return void setTimeout(draw, 50, focusOn);
  const { game, bots } = scene;
  const underWay = game.seats.some((seat) => seat.tricks);
  const handCard = (picture, card, seat, index) => (isOver(game) ? picture : handButton(scene, picture, index, { chosen, choose }));
  const drawn = last(ownNews(game, story), ({ type }) => type === "card_swapped")?.data;
  keepingFocus(() => {
    drawTable(byId("table"), holding ? { ...game, trick: [] } : game, { bots, handCard, drawn, lastTrick: holding || underWay });
    drawWords();
    drawSheet();
    byId("buttons").replaceChildren(...drawButtons());
    byId("buttons").setAttribute("aria-busy", sending);
    byId("onward").hidden = !isOver(game) && !ownSeat(game)?.forfeited;
    byId("to-replay").hidden = !isOver(game);
    byId("logged-out")?.toggleAttribute("hidden", Boolean(game.you) || isOver(game));
    byId("resign").hidden = !game.you || isOver(game) || ownSeat(game).forfeited;
  }, focusOn);
  Object.assign(root.dataset, { seq: game.seq, status: game.status });
}

function drawAside() {
  const { game } = scene;
  const roundButton = (round, label) => button(`round-${round}`, { class: "link" }, () => showSheet(round), label);
  keepingFocus(() => byId("scores").replaceChildren(...drawScores(game, roundButton)));
  byId("last-trick").hidden = !game.last_trick;
  if (game.last_trick) byId("last-trick").replaceChildren(...drawLastTrick(scene));
  byId("story").replaceChildren(...[...story].reverse().map(({ text }) => html("li", {}, withChips(text.split("\n")[0], namesOf(game)))));
  byId("terms").textContent = termsOf(game);
  byId("action-help").replaceChildren(...drawActionHelp(scene));
  byId("aside").hidden = false;
}

function showConnection(state) {
  if (byId("connection").dataset.state === state) return;
  byId("connection").dataset.state = state;
  byId("connection").textContent = CONNECTION[state];
}

/** The height that the window leaves the table, under whatever the page shows above it. Under a warning, it is scrolled to. */
function measureRoom() {
  const above = root.contains(byId("proof")) ? root.getBoundingClientRect().top + scrollY : 0;
  root.style.setProperty("--room", `${document.documentElement.clientHeight - above}px`);
}

const setClock = countdown(byId("clock"), (count) => scene.choices && say(fill(ngettext("{count} second left.", "{count} seconds left.", count), { count })));
const { onGame, onReceipt } = watchEvidence(root.dataset.game, root.dataset.host);
const { onLeft, leaveNow } = keepSeat(root.dataset.game, () => scene?.may_leave);
const send = connect(root.dataset.game, { onScene: receive, onState: showConnection, onReceipt, onError: (error) => explain(error.message) });

root.addEventListener("pointerdown", () => (pressedUntil = performance.now() + LONGEST_PRESS_MS));
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (pressedUntil = 0));
byId("close-sheet").addEventListener("click", () => showSheet(null));
byId("resign").addEventListener("click", () => openDialog(resigning));
byId("really-resign").addEventListener("click", () => submit({ type: "resign" }));
for (const answer of root.querySelectorAll(".answers button")) answer.addEventListener("click", () => closeDialog(answer.closest("dialog")));
document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  const dialog = root.querySelector("dialog[open]");
  if (dialog) closeDialog(dialog);
  else if (sheet) showSheet(null);
});
addEventListener("resize", measureRoom);
onResize(document.body, measureRoom);
measureRoom();
