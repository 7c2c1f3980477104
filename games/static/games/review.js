// The review below a finished game's replay: luck and skill for each player, and the costliest moves.
import { fill, gettext, number, pgettext } from "../core/words.js";
import { ApiError, get, isPassing, sleep } from "./api.js";
import { drawChip } from "./cards.js";
import { roundName, signed } from "./commentary.js";
import { filledWith, html, svg } from "./dom.js";

const COSTLIEST = 3;
const [SHORTEST_WAIT_MS, LONGEST_WAIT_MS] = [1000, 10_000];
const [LEFT, RIGHT, TOP, BOTTOM] = [38, 292, 10, 110];

const byId = (id) => document.getElementById(id);
const seatChoice = byId("seat");
const names = [...seatChoice.querySelectorAll("[data-name]")].map((option) => option.dataset.name);
const points = (figure) => signed(Math.round(figure) || 0);
const running = (figures) => figures.reduce((sums, figure) => [...sums, sums[sums.length - 1] + figure], [0]);

let review;
let [shownSeq, listedFor] = [0, null];

function inWords({ type, card, as: name, target }) {
  if (type === "play") return name ? filledWith(gettext("{card} as {other}"), { card: drawChip(card), other: drawChip(name) }) : [drawChip(card)];
  if (type === "swap") return filledWith(gettext("a swap of {card}"), { card: drawChip(card) });
  return type === "challenge" ? filledWith(gettext("a challenge to {name}"), { name: html("bdi", {}, names[target]) }) : [gettext("a Double Down")];
}

const verdict = (message, { move, cost, best }) => filledWith(message, { move: inWords(move), cost: number(cost, 1), best: inWords(best) });

/** The chosen seat's own, since a swap names a card that no other seat saw. */
function openMoves() {
  return review.moves.filter(({ seat }) => ["all", `${seat}`].includes(seatChoice.value));
}

function drawChart(name, luck, skill, reach) {
  const x = (deal) => LEFT + ((RIGHT - LEFT) * deal) / (luck.length - 1);
  const y = (figure) => (TOP + BOTTOM) / 2 - ((BOTTOM - TOP) / 2) * (figure / reach);
  const line = (kind, sums) => svg("polyline", { class: kind, points: sums.map((sum, deal) => `${x(deal)},${y(sum)}`).join(" ") });
  const [luckInAll, skillInAll] = [luck, skill].map((sums) => points(sums[sums.length - 1]));
  const each = (sums) => sums.slice(1).map(points).join(", ");
  const label = fill(gettext("After each deal, luck: {luck}. Skill: {skill}."), { luck: each(luck), skill: each(skill) });
  return html(
    "figure",
    {},
    html(
      "figcaption",
      {},
      html("b", {}, html("bdi", {}, name)),
      html("span", { class: "luck" }, fill(gettext("Luck {points}"), { points: luckInAll })),
      html("span", { class: "skill" }, fill(gettext("Skill {points}"), { points: skillInAll })),
    ),
    svg(
      "svg",
      { viewBox: "0 0 300 130", role: "img", "aria-label": label },
      [reach, 0, -reach].flatMap((mark) => [
        svg("path", { d: `M${LEFT} ${y(mark)}H${RIGHT}` }),
        svg("text", { x: LEFT - 5, y: y(mark) + 4, "text-anchor": "end" }, points(mark)),
      ]),
      svg("text", { x: LEFT, y: 126 }, pgettext("chart", "Start")),
      svg("text", { x: RIGHT, y: 126, "text-anchor": "end" }, roundName(luck.length - 1)),
      line("luck", luck),
      line("skill", skill),
    ),
  );
}

function drawCharts() {
  const sums = (field) => names.map((_, seat) => running(review.deals.map((deal) => deal[field][seat])));
  const [luck, skill] = [sums("par"), sums("above_par")];
  const reach = 50 * Math.ceil(Math.max(1, ...[...luck, ...skill].flat().map(Math.abs)) / 50);
  byId("review-charts").replaceChildren(
    ...(review.deals.length ? names.map((name, seat) => drawChart(name, luck[seat], skill[seat], reach)) : [gettext("No deal was scored.")]),
  );
}

function drawMoves() {
  if (!review) return;
  const moves = openMoves();
  const costliest = moves.filter(({ cost }) => cost > 0).sort((a, b) => b.cost - a.cost).slice(0, COSTLIEST);
  const item = (one) =>
    html(
      "li",
      {},
      html("a", { href: `?seq=${one.seq}`, "data-seq": one.seq }, roundName(one.round)),
      ", ",
      html("bdi", {}, names[one.seat]),
      ": ",
      verdict(gettext("{move} cost {cost} points. Better was {best}."), one),
    );
  // Only for another seat, or following one of its links would take the keyboard's focus away.
  if (listedFor !== seatChoice.value) byId("costliest").replaceChildren(...costliest.map(item));
  listedFor = seatChoice.value;
  byId("no-costs").hidden = costliest.length > 0;
  for (const { seq } of costliest) byId("events").querySelector(`[data-seq="${seq}"]`)?.classList.add("costly");
  const shown = moves.find(({ seq }) => seq === shownSeq);
  byId("move-cost").hidden = !shown;
  if (!shown) return;
  byId("move-cost").replaceChildren(...(shown.cost ? verdict(gettext("This move cost {cost} points. Better was {best}."), shown) : [gettext("No move was better, by what the seat knew.")]));
}

async function load() {
  for (let wait = SHORTEST_WAIT_MS; !review; wait = Math.min(wait * 1.3, LONGEST_WAIT_MS)) {
    try {
      const answer = await get(`games/${byId("replay").dataset.game}/review/`);
      if (answer.moves) review = answer;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      byId("review-status").textContent = error.message;
      if (!isPassing(error)) return;
    }
    if (!review) await sleep(wait);
  }
  byId("review-status").hidden = true;
  byId("review-found").hidden = false;
  drawCharts();
  drawMoves();
}

document.addEventListener("replay:moved", ({ detail }) => {
  shownSeq = detail.seq;
  drawMoves();
});
byId("costliest").addEventListener("click", ({ target }) => target.closest("a") && byId("table").scrollIntoView({ block: "nearest" }));
load();
