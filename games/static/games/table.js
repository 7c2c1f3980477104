// Draws a table from the API's view of a game. It needs cards.css and table.css.
import { fill, gettext, ngettext, ordinal, pgettext } from "../core/words.js";
import { cardName, drawBack, drawCard, drawChip } from "./cards.js";
import { tokenCount } from "./counts.js";
import { filledWith, html, onResize } from "./dom.js";

// Where each seat sits, clockwise from the bottom.
const PLACES = {
  2: ["bottom", "top"],
  3: ["bottom", "top-left", "top-right"],
  4: ["bottom", "left", "top", "right"],
  5: ["bottom", "left", "top-left", "top-right", "right"],
  6: ["bottom", "left", "top-left", "top", "top-right", "right"],
};
const NARROW_PX = 544;
const STATUSES = {
  waiting: pgettext("game", "Waiting"),
  scoring: pgettext("game", "Scoring"),
  paused: pgettext("game", "Paused"),
  finished: gettext("Game over"),
  aborted: pgettext("game", "Aborted"),
};

/**
 * Fills `root` with the table. Every option may be left out.
 *   bottom     the seat nearest the reader: by default their own, or the first
 *   lastTrick  show the trick just won, while no new one has begun
 *   handCard   (picture, card, seat, index) => element, to make a card that can be seen in a hand into a button
 *   bots       the seats to mark as bots
 *   drawn      {seat, drawn} of a Swap, to mark the card that it drew
 */
export function drawTable(root, view, options = {}) {
  const { bottom = view.you?.seat ?? 0, lastTrick = false, handCard = same, bots = [], drawn } = options;
  const size = view.seats.length;
  const placeOf = (seat) => PLACES[size][(seat - bottom + size) % size];
  const won = lastTrick && !view.trick.length ? view.last_trick : null;
  const felt = html(
    "div",
    { class: "felt", "data-seats": size },
    view.seats.map((seat) => drawSeat(view, seat, placeOf(seat.seat), bots.includes(seat.seat), drawHand(view, seat, handCard, drawn))),
    drawTrick(view, won, placeOf),
    drawPile(view),
    drawProgress(view),
  );
  if (!root.classList.contains("card-table")) {
    root.classList.add("card-table");
    measure(root);
    onResize(root, () => measure(root));
  }
  root.replaceChildren(felt);
}

/** A view that calls its players as pages do, where the API gives usernames. */
export const withNames = (view, names) => ({ ...view, seats: view.seats.map((seat) => ({ ...seat, player: names[seat.seat] })) });

/** In place of container queries, which the oldest browsers lack. */
function measure(root) {
  root.style.setProperty("--unit", `${root.clientWidth / 100}px`);
  root.classList.toggle("narrow", root.clientWidth <= NARROW_PX);
}

const same = (picture) => picture;
const badge = (text, kind = "", short = null) => html("span", { class: `badge ${kind}`, "data-short": short, title: short && text }, html("span", {}, text));

function drawSeat(view, seat, place, isBot, hand) {
  const toPlay = view.turn === seat.seat && view.trick.length < view.seats.length;
  const team = view.rules.teams && "ABC"[seat.seat % (view.seats.length / 2)];
  return html(
    "div",
    { class: `seat${toPlay ? " to-play" : ""}`, "data-place": place, "data-seat": seat.seat, role: "group", "aria-label": seat.player },
    html(
      "div",
      { class: "plate" },
      html("bdi", { class: "player", title: seat.player }, seat.player),
      html("span", { class: "score" }, seat.score, html("small", {}, " ", gettext("pts"))),
      html("span", { class: "tokens" }, tokenCount(seat.tokens)),
      html("span", { class: "tricks" }, fill(ngettext("{count} trick", "{count} tricks", seat.tricks), { count: seat.tricks })),
    ),
    html(
      "div",
      { class: "badges" },
      isBot && badge(gettext("Bot"), "bot"),
      seat.place && !view.void && badge(fill(gettext("{nth} place"), { nth: ordinal(seat.place) }), seat.place === 1 ? "bright" : ""),
      toPlay && badge(pgettext("seat", "To play"), "bright turn"),
      view.status === "waiting" && badge(seat.ready ? pgettext("seat", "Ready") : pgettext("seat", "Not ready")),
      view.dealer === seat.seat && badge(gettext("Dealer"), "", pgettext("short for Dealer", "D")),
      team && badge(fill(gettext("Team {letter}"), { letter: team })),
      seat.doubling && badge(pgettext("move", "Double Down"), "alarm", "×2"),
      seat.forfeited && badge(pgettext("seat", "Forfeited"), "alarm", pgettext("short for Forfeited", "Out")),
    ),
    hand,
  );
}

function drawHand(view, { seat, cards }, handCard, swap) {
  const known = view.hands?.[seat] ?? (view.you?.seat === seat ? view.you.hand : null);
  // With two decks a hand may hold the card twice, and only one of them is new.
  const drawn = known && swap?.seat === seat ? known.indexOf(swap.drawn) : -1;
  const pictures = known?.map((card, index) => handCard(drawCard(card), card, seat, index)) ?? Array.from({ length: cards }, drawBack);
  const hidden = fill(ngettext("{count} hidden card", "{count} hidden cards", cards), { count: cards });
  const label = known ? { role: "group", "aria-label": gettext("Hand") } : { role: "img", "aria-label": hidden };
  return html("div", { class: "hand", ...label }, pictures.map((picture, index) => html("div", {}, picture, index === drawn && html("span", { class: "drawn" }, pgettext("card", "New")))));
}

function drawTrick(view, won, placeOf) {
  const plays = (won?.cards ?? view.trick).map((played, order) => {
    const wins = won?.winner === played.seat;
    const lie = played.card && played.claim && played.card !== played.claim;
    const said = played.claim ?? played.as;
    const saying = played.as ? gettext("as {card}") : lie ? gettext("bluffs {card}") : gettext("claims {card}");
    const caption = wins ? gettext("{name} wins") : order === 0 ? gettext("{name} led") : "{name}";
    return html(
      "figure",
      { class: `play${wins ? " wins" : ""}`, "data-place": placeOf(played.seat) },
      drawCard(played.card),
      said && html("span", { class: `claim${lie ? " lie" : ""}`, title: cardName(said) }, filledWith(saying, { card: drawChip(said) })),
      html("figcaption", {}, filledWith(caption, { name: html("bdi", {}, view.seats[played.seat].player) })),
    );
  });
  return html("div", { class: "trick", role: "group", "aria-label": won ? gettext("The trick just won") : gettext("The trick") }, plays);
}

function drawPile(view) {
  if (!view.pile_size) return null;
  const top = view.draw_pile?.[0];
  const words = html("span", {}, html("b", {}, gettext("Draw pile")), " ", fill(ngettext("{count} card", "{count} cards", view.pile_size), { count: view.pile_size }));
  return html("div", { class: "pile" }, drawCard(top), words);
}

function drawProgress(view) {
  const { target_score: target, max_rounds: most } = view.rules;
  const numbered = most >= view.round ? gettext("Round {round} of {most}") : gettext("Round {round}");
  const round = view.round ? fill(numbered, { round: view.round, most }) : gettext("Before the deal");
  const status = view.void ? pgettext("game", "Set aside") : STATUSES[view.status];
  return html("div", { class: "progress" }, html("b", {}, round), status ?? fill(gettext("Playing to {target}"), { target }));
}
