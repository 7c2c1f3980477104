// What the replay says beside the table: one frame's facts and reasons, the scores, and the list of events.
import { fill, gettext, number, pgettext } from "../core/words.js";
import { drawChip, withChips } from "./cards.js";
import { clockTime, html } from "./dom.js";

const ACTORS = { player: gettext("A player"), clock: gettext("The clock"), server: gettext("The server"), referee: gettext("A referee") };
export const ACTION_NAMES = { swap: pgettext("move", "Swap"), challenge: pgettext("move", "Challenge"), double_down: pgettext("move", "Double Down") };
const CLOCK_TIME = { dateStyle: "medium", timeStyle: "medium" };

export const headline = (entry, names) => withChips(entry.text.split("\n")[0], names);
export const roundName = (round) => fill(gettext("Round {round}"), { round });
export const signed = (points) => (points > 0 ? `+${points}` : `${points}`.replace("-", "−"));
const rule = (text) => html("p", { class: "rule" }, html("b", {}, gettext("Rule:")), " ", text);
const part = (title, ...children) => html("section", {}, html("h3", {}, title), ...children);
const term = (name, ...value) => [html("dt", {}, name), html("dd", {}, ...value)];

function duration(ms) {
  if (ms < 59_950) return fill(gettext("{seconds} s"), { seconds: number(ms / 1000, 1) });
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return fill(gettext("{minutes} min {seconds} s"), { minutes, seconds: seconds % 60 });
  return fill(gettext("{hours} h {minutes} min"), { hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

export function drawFacts(frame, names) {
  const { trick_reason: trick, score_reasons: sheets, legal_moves: moves, state } = frame;
  const player = frame.actor === "player" && names[frame.data.seat ?? frame.data.seats?.[0]];
  return [
    html(
      "dl",
      {},
      term(gettext("Who acted"), html("span", { class: `actor ${frame.actor}` }, ACTORS[frame.actor]), player && [" ", html("bdi", {}, player)]),
      term(gettext("When"), html("time", { datetime: frame.at }, clockTime(new Date(frame.at), CLOCK_TIME))),
      frame.took_ms !== null && term(gettext("Took"), duration(frame.took_ms)),
    ),
    frame.ruling && part(gettext("The referee's reason"), html("blockquote", {}, frame.ruling)),
    moves && part(gettext("Moves that were legal"), drawMoves(moves, names)),
    trick && part(gettext("Why it was won"), html("p", {}, withChips(trick.why, names)), rule(trick.rule)),
    ...(sheets ?? []).map((sheet) => drawSheet(sheet, names)),
    state.draw_pile?.length && !sheets && part(gettext("Draw pile, from the top"), html("p", { class: "pile-order" }, chips(state.draw_pile))),
  ].filter(Boolean);
}

const chips = (cards) => cards.flatMap((card) => [drawChip(card), " "]);

function drawMoves(moves, names) {
  const of = (type) => moves.filter((move) => move.type === type);
  const rows = [
    [pgettext("move", "Play"), chips(of("play").map((move) => move.card))],
    [ACTION_NAMES.swap, chips(of("swap").map((move) => move.card))],
    [ACTION_NAMES.challenge, of("challenge").flatMap((move, i) => [i > 0 && ", ", html("bdi", {}, names[move.target])])],
    [ACTION_NAMES.double_down, of("double_down").map(() => gettext("Yes"))],
  ];
  return html("dl", {}, rows.flatMap(([name, value]) => (value.length ? term(name, value) : [])));
}

function drawSheet({ seat, total, lines }, names) {
  const items = lines.map((line) =>
    html(
      "li",
      {},
      html("p", { class: "sum" }, html("span", {}, line.label), html("span", {}, signed(line.points))),
      html("p", {}, withChips(line.why, names)),
      rule(line.rule),
    ),
  );
  const title = html("h3", { class: "sum" }, html("bdi", {}, names[seat]), html("span", {}, signed(total)));
  return html("section", { class: "score-sheet" }, title, html("ul", {}, items));
}

/** `link(round, label)` makes the heading of a round's row. */
export function drawScores({ seats, rounds, rules }, link) {
  const row = (title, values) => html("tr", {}, html("th", { scope: "row" }, title), values.map((value) => html("td", {}, value)));
  const ruled = seats.map(({ seat, score }) => rounds.reduce((rest, lines) => rest - lines[seat].total, score));
  const partner = (seat) => seats[(seat + seats.length / 2) % seats.length];
  return [
    html("thead", {}, html("tr", {}, html("td"), seats.map(({ player }) => html("th", { scope: "col" }, html("bdi", {}, player))))),
    html(
      "tbody",
      {},
      rounds.map((lines, i) => row(link(i + 1, roundName(i + 1)), lines.map((line) => signed(line.total)))),
      ruled.some(Boolean) && row(gettext("Rulings"), ruled.map(signed)),
    ),
    html(
      "tfoot",
      {},
      row(gettext("Total"), seats.map(({ score }) => score)),
      rules.teams && row(gettext("Team"), seats.map(({ seat, score }) => score + partner(seat).score)),
    ),
  ];
}

export function drawEvents(entries, names, link) {
  const deals = [...new Set(entries.map((entry) => entry.deal))];
  return deals.flatMap((deal) => {
    const dealt = entries.filter((entry) => entry.deal === deal);
    const title = dealt.some((entry) => entry.type === "round_voided") ? gettext("Round {round}, voided") : gettext("Round {round}");
    const items = dealt.map((entry) =>
      html(
        "li",
        { class: `${entry.type} by-${entry.actor}` },
        link(entry.seq, html("span", { class: "seq" }, entry.seq), html("span", {}, headline(entry, names))),
      ),
    );
    return [html("h3", {}, deal ? fill(title, dealt[0]) : gettext("Before the deal")), html("ol", {}, items)];
  });
}
