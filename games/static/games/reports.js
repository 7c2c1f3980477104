// What the live table says: how things stand, the last trick, a round's score sheet and the places.
import { fill, gettext, listed, ngettext, ordinal, pgettext } from "../core/words.js";
import { cardName, drawCard, withChips } from "./cards.js";
import { signed } from "./commentary.js";
import { namesOf } from "./controls.js";
import { timeInWords } from "./countdown.js";
import { pointCount, tokenCount } from "./counts.js";
import { filledWith, html, last, sentences } from "./dom.js";

const RULINGS = ["dispute_dismissed", "score_adjusted", "seat_ruled_out", "places_set"];

const playersIn = (seats) => listed(seats.map((seat) => seat.player));

export const ownSeat = (game) => game.you && game.seats[game.you.seat];
export const isOver = (game) => ["finished", "aborted"].includes(game.status);
export const mustSit = (game) => game.status === "waiting" && Boolean(game.you) && !ownSeat(game).ready && !ownSeat(game).forfeited;

/** A headline, and a sentence to go with it. */
export function standing(game, story) {
  const me = ownSeat(game);
  const told = (...types) => last(story, (event) => types.includes(event.type))?.text ?? "";
  if (game.void) {
    return [gettext("Game set aside"), sentences(game.set_aside ?? gettext("A referee set this game aside."), gettext("This game counts for nothing."))];
  }
  if (game.set_aside) return [gettext("Game called off"), game.set_aside];
  if (game.status === "aborted" && last(story, ({ type }) => type === "game_aborted")?.data.reason === "resigned") {
    return [gettext("Game called off"), whoWent(game.seats.find((seat) => seat.forfeited), me)];
  }
  if (game.status === "aborted") return [gettext("Game aborted"), told("game_aborted")];
  if (game.status === "finished") {
    const winners = game.seats.filter((seat) => seat.place === 1);
    const headline = me?.place === 1 ? gettext("You won") : fill(ngettext("{names} won", "{names} won", winners.length), { names: playersIn(winners) });
    const forfeit = game.seats.some((seat) => seat.forfeited) ? told("seats_forfeited") : "";
    const end = me?.place > 1 ? fill(gettext("The game is over, and you came {place}."), { place: ordinal(me.place) }) : gettext("The game is over.");
    return [headline, sentences(told(...RULINGS) || forfeit, end)];
  }
  if (game.status === "paused") return [pgettext("game", "Paused"), gettext("A referee paused the game. The clock has stopped.")];
  if (game.status === "waiting") {
    if (mustSit(game)) return [gettext("Your table is ready"), gettext("The cards are dealt once everyone has sat down.")];
    const names = playersIn(game.seats.filter((seat) => !seat.ready && !seat.forfeited));
    return [gettext("Waiting to start"), fill(gettext("Still to sit down: {names}."), { names })];
  }
  const headline = game.status === "scoring" ? gettext("Scoring the round") : whoseTurn(game.seats[game.turn], me);
  if (me?.forfeited) return [headline, gettext("Your seat is forfeited, and the server plays its cards.")];
  return [headline, last(story)?.text.split("\n")[0] ?? ""];
}

const whoseTurn = (seat, me) => (seat === me ? gettext("Your turn") : fill(gettext("{name} to play"), { name: seat.player }));

function whoWent(gone, me) {
  if (gone === me) return gone.ready ? gettext("You left before the deal.") : gettext("You declined the game.");
  return fill(gone.ready ? gettext("{name} left before the deal.") : gettext("{name} declined the game."), { name: gone.player });
}

/** It stands until the player plays a card themselves, as the count of timeouts does. */
export function timeoutWarning({ game, timeouts_left: count }, story) {
  if (!game.you || ownSeat(game).forfeited || isOver(game) || count === game.rules.max_timeouts) return "";
  const played = last(story, ({ type, data }) => type === "card_played" && data.seat === game.you.seat && data.by === "clock");
  return sentences(
    fill(gettext("Your time ran out, and the server played {card} for you."), { card: played?.data.card ?? gettext("a card") }),
    fill(ngettext("One more timeout in a row forfeits your seat.", "{count} more timeouts in a row forfeit your seat.", count), { count }),
  );
}

/** What the player's Swaps, and challenges by or of them, have come to since their last card. */
export function ownNews(game, story) {
  if (!game.you || game.status !== "playing") return [];
  const since = last(story, ({ type, data }) => type === "round_dealt" || (type === "card_played" && data.seat === game.you.seat));
  return story.filter((event) => event.for_you && event.seq > (since?.seq ?? 0));
}

export function trickHeadline({ last_trick: trick, seats, you }) {
  const ownWin = trick.doubled ? gettext("You won {points}, doubled") : gettext("You won {points}");
  const othersWin = trick.doubled ? gettext("{name} won {points}, doubled") : gettext("{name} won {points}");
  return fill(trick.winner === you?.seat ? ownWin : othersWin, { name: seats[trick.winner].player, points: pointCount(trick.points) });
}

export function drawLastTrick({ game, trick_reason: reason }) {
  const { cards, winner } = game.last_trick;
  const play = ({ card, seat }) =>
    html("figure", { class: seat === winner && "wins" }, drawCard(card), html("figcaption", {}, html("bdi", {}, game.seats[seat].player)));
  return [
    html("h2", {}, gettext("Last trick"), " ", html("span", {}, trickHeadline(game))),
    html("div", { class: "taken" }, cards.map(play)),
    html("p", {}, withChips(reason.why, namesOf(game))),
  ];
}

function line(game, seats, lead, sum, detail) {
  const [first, partner] = seats.map((seat) => html("bdi", {}, seat.player));
  const names = partner ? filledWith(gettext("{others} and {last}"), { others: first, last: partner }) : first;
  return html(
    "li",
    { class: seats.includes(ownSeat(game)) && "own" },
    html("p", { class: "sum" }, lead, html("span", { class: "who" }, names), html("span", {}, sum)),
    detail && html("p", { class: "hint" }, detail),
  );
}

export function drawRoundSheet({ game, score_sheets: sheets }, round) {
  const lines = game.rounds[round - 1];
  const causes = ({ seat }) => sheets[round - 1][seat].map(({ label, points }) => `${label}\u00a0${signed(points)}`);
  const seats = [...game.seats].sort((a, b) => lines[b.seat].total - lines[a.seat].total);
  return [
    html("h2", {}, fill(gettext("Round {round} score sheet"), { round })),
    html("ul", {}, seats.map((seat) => line(game, [seat], null, signed(lines[seat.seat].total), causes(seat).join(" · ")))),
  ];
}

export function drawPlaces(game) {
  const sideCount = game.seats.length / (game.rules.teams ? 2 : 1);
  const sides = Array.from({ length: sideCount }, (_, side) => game.seats.filter(({ seat }) => seat % sideCount === side));
  const placed = (seats) => {
    const place = html("span", { class: `place place-${seats[0].place}` }, ordinal(seats[0].place));
    const gone = seats.filter((seat) => seat.forfeited);
    const forfeit = gone.length > 0 && fill(ngettext("{names} forfeited.", "{names} forfeited.", gone.length), { names: playersIn(gone) });
    return line(game, seats, place, fill(gettext("{points} pts"), { points: seats.reduce((sum, seat) => sum + seat.score, 0) }), forfeit);
  };
  return [html("h2", {}, gettext("Final places")), html("ol", { class: "places" }, sides.sort(([a], [b]) => a.place - b.place).map(placed))];
}

function goalOf({ target_score: target, max_rounds: count, teams }) {
  if (!count) return fill(teams ? gettext("Playing to {target}, in teams.") : gettext("Playing to {target}."), { target });
  const goal = teams
    ? ngettext("Playing to {target}, or for {count} round, in teams.", "Playing to {target}, or for {count} rounds, in teams.", count)
    : ngettext("Playing to {target}, or for {count} round.", "Playing to {target}, or for {count} rounds.", count);
  return fill(goal, { target, count });
}

function deckOf({ decks, jokers, power_cards: powerCards }) {
  const extras = [jokers && fill(ngettext("{count} Joker", "{count} Jokers", jokers), { count: jokers }), ...powerCards.map(cardName)].filter(Boolean);
  const deck = extras.length ? ngettext("{count} deck, with {extras}.", "{count} decks, with {extras}.", decks) : ngettext("{count} deck.", "{count} decks.", decks);
  return fill(deck, { count: decks, extras: listed(extras) });
}

function clockOf({ turn_seconds: seconds, max_timeouts: count }) {
  if (!seconds) return gettext("No clock.");
  return sentences(
    fill(gettext("Time for a turn: {time}."), { time: timeInWords(seconds) }),
    fill(ngettext("One timeout forfeits a seat.", "{count} timeouts in a row forfeit a seat.", count), { count }),
  );
}

export const termsOf = ({ rules }) =>
  sentences(goalOf(rules), deckOf(rules), fill(gettext("{tokens} a round."), { tokens: tokenCount(rules.tokens) }), clockOf(rules));
