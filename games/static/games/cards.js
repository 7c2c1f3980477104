// Card faces and backs as SVG, on a sheet of 100 by 140. Colours are in cards.css.
import { fill, gettext, pgettext } from "../core/words.js";
import { html, svg } from "./dom.js";

const TONGIST = "2S";
const RANK_NAMES = { J: pgettext("card", "Jack"), Q: pgettext("card", "Queen"), K: pgettext("card", "King"), A: pgettext("card", "Ace") };
// A power card that is not here goes by its code.
const TITLES = { JOKER: pgettext("card", "Joker"), POISON: pgettext("card", "Poison"), REVERSE: pgettext("card", "Reverse"), WARD: pgettext("card", "Ward") };

// Each shape fits a box of 20 by 20 around the origin.
const SUITS = {
  C: {
    name: pgettext("suit", "Clubs"),
    shape: "M0-10a4.7 4.7 0 0 1 3.7 7.6A4.7 4.7 0 1 1 1 3.6Q1.3 8 4 10H-4Q-1.3 8-1 3.6A4.7 4.7 0 1 1-3.7-2.4 4.7 4.7 0 0 1 0-10Z",
  },
  D: { name: pgettext("suit", "Diamonds"), shape: "M0-10.5Q3.5-4.5 8 0 3.5 4.5 0 10.5-3.5 4.5-8 0-3.5-4.5 0-10.5Z" },
  H: { name: pgettext("suit", "Hearts"), shape: "M0 10C-3 5-9.5 1-9.5-4.3-9.5-10.5-1.5-11 0-4.8 1.5-11 9.5-10.5 9.5-4.3 9.5 1 3 5 0 10Z" },
  S: {
    name: pgettext("suit", "Spades"),
    shape: "M0-10.5C3-6 9-2.5 9 2.3 9 7 3 7.8 1 4Q1.3 8 4 10H-4Q-1.3 8-1 4C-3 7.8-9 7-9 2.3-9-2.5-3-6 0-10.5Z",
  },
};

const pairs = (...rows) => rows.flatMap((y) => [[36, y], [64, y]]);
const middle = (...rows) => rows.map((y) => [50, y]);
const PIPS = {
  2: middle(30, 110),
  3: middle(30, 70, 110),
  4: pairs(30, 110),
  5: [...pairs(30, 110), ...middle(70)],
  6: pairs(30, 70, 110),
  7: [...pairs(30, 70, 110), ...middle(50)],
  8: [...pairs(30, 70, 110), ...middle(50, 90)],
  9: [...pairs(28, 56, 84, 112), ...middle(70)],
  10: [...pairs(28, 56, 84, 112), ...middle(42, 98)],
};

const COURTS = {
  J: { hair: "M39 32h22l2 15h-26z", hat: "M37 34q0-12 14-11 13 0 13 8z", trim: "M56 25q4-10 15-9-3 9-15 9z" },
  Q: { hair: "M40 31h20q8 12 5 25h-30q-3-13 5-25z", trim: "M40 33l-3-11 8 5 5-9 5 9 8-5-3 11z" },
  K: {
    hair: "M39 32h22l3 17h-28z",
    beard: "M42 43q4 2 8 1 4 1 8-1 0 10-8 15-8-5-8-15z",
    trim: "M39 33l-2-15 7 7 6-9 6 9 7-7-2 15z",
  },
};

// Emblems fit a box of 40 by 40. A power card that is not here gets the star.
const STAR = "M0-20l5.5 13.5L20-6 9 3.5 12.5 18 0 10-12.5 18-9 3.5-20-6-5.5-6.5z";
const EMBLEMS = {
  JOKER: "M-13 12C-13 0-15-5-21 1c-1-16 12-17 16-7C-6-13-3-18 0-21c3 3 6 8 5 15 4-10 17-9 16 7-6-6-8-1-8 11zM-14 15h28v5h-28zM-21 2a3 3 0 1 0 .1 0zM21 2a3 3 0 1 0 .1 0z",
  POISON: "M-7-20h14v4h-2v9l12 21q2 6-4 6h-26q-6 0-4-6l12-21v-9h-2zM-4 8a3 3 0 1 0 .1 0zM4 2a2 2 0 1 0 .1 0z",
  REVERSE: "M-9-20l11 14h-7v22h-8v-22h-7zM9 20l-11-14h7v-22h8v22h7z",
  WARD: "M0-20q8 5 17 5 1 25-17 35-18-10-17-35 9 0 17-5zM0-13v26q11-8 11-23-6 0-11-3z",
};

const path = (d, paint, more = {}) => d && svg("path", { d, class: paint, ...more });
const sheet = () => svg("rect", { x: 0.5, y: 0.5, width: 99, height: 139, rx: 8, class: "sheet" });
const bothWays = (draw) => [svg("g", {}, draw()), svg("g", { transform: "rotate(180 50 70)" }, draw())];
const titled = (word) => TITLES[word] ?? word[0] + word.slice(1).toLowerCase().replaceAll("_", " ");

function parts(card) {
  const [, rank, suit] = /^(10|[2-9JQKA])([CDHS])$/.exec(card) ?? [];
  return { rank, suit };
}

function pip(suit, x, y, size) {
  const transform = `translate(${x} ${y}) scale(${size}) rotate(${y > 70 ? 180 : 0})`;
  return path(SUITS[suit].shape, null, { transform });
}

function corner(rank, suit) {
  const squeezed = rank === "10" ? { textLength: 22, lengthAdjust: "spacingAndGlyphs" } : {};
  return [svg("text", { x: 14, y: 25, class: "rank", ...squeezed }, rank), pip(suit, 14, 38, 0.78)];
}

function courtFigure(rank, suit) {
  const { hair, hat, beard, trim } = COURTS[rank];
  return [
    path(hair, "hair"),
    path("M27 70q0-16 16-19h14q16 3 16 19z"),
    path("M41 51l9 13 9-13 4 1.5-13 17.5-13-17.5z", "gilt"),
    svg("ellipse", { cx: 50, cy: 40, rx: 8.5, ry: 11, class: "skin" }),
    path(beard, "hair"),
    path("M45 38h3m4 0h3m-7.5 8q2.5 1.5 5 0", "features"),
    path(hat),
    path(trim, "gilt"),
    svg("g", { class: "inlay" }, pip(suit, 35.5, 64, 0.36), pip(suit, 64.5, 64, 0.36)),
  ];
}

function centre(card, rank, suit) {
  if (card === TONGIST) {
    return [
      svg("rect", { x: 26, y: 14, width: 48, height: 112, rx: 24, class: "gilt" }),
      pip(suit, 50, 40, 1.4),
      pip(suit, 50, 100, 1.4),
      svg("text", { x: 50, y: 74, class: "title", textLength: 44, lengthAdjust: "spacingAndGlyphs" }, "TONGIST"),
    ];
  }
  if (rank in COURTS) {
    const frame = svg("rect", { x: 26, y: 13, width: 48, height: 114, rx: 3, class: "frame" });
    return [frame, ...bothWays(() => courtFigure(rank, suit))];
  }
  return rank === "A" ? [pip(suit, 50, 70, 2.4)] : PIPS[rank].map(([x, y]) => pip(suit, x, y, rank > 6 ? 0.84 : 0.95));
}

function special(card) {
  // The name runs down the edge, which is all that shows of a card in a hand.
  const letters = [...titled(card).toUpperCase()];
  const step = Math.min(17, 122 / letters.length);
  const edge = letters.map((letter, i) => svg("text", { x: 13, y: 21 + i * step, "font-size": step + 1 }, letter));
  return [
    ...edge,
    svg("circle", { cx: 59, cy: 70, r: 33, class: "frame" }),
    path(EMBLEMS[card] ?? STAR, null, { transform: "translate(59 70) scale(1.2)", "fill-rule": "evenodd" }),
  ];
}

function picture(kind, label, children) {
  return svg("svg", { viewBox: "0 0 100 140", class: `card ${kind}`, role: "img", "aria-label": label }, sheet(), children);
}

/** A card as it is spoken, such as "Queen of Hearts". */
export function cardName(card) {
  const { rank, suit } = parts(card);
  if (!rank) return titled(card);
  const name = card === TONGIST ? gettext("{rank} of {suit}, the Tongist Card") : gettext("{rank} of {suit}");
  return fill(name, { rank: RANK_NAMES[rank] ?? rank, suit: SUITS[suit].name });
}

/** The face of a card such as "10H", or a back for null. */
export function drawCard(card) {
  if (!card) return drawBack();
  const { rank, suit } = parts(card);
  const face = rank
    ? picture(`suit-${suit}`, cardName(card), [...bothWays(() => corner(rank, suit)), ...centre(card, rank, suit)])
    : picture("special", cardName(card), special(card));
  face.dataset.card = card;
  return face;
}

export function drawBack() {
  const lattice = [22, 46, 70, 94, 118].flatMap((y) => [26, 50, 74].map((x) => `M${x} ${y - 12}l12 12-12 12-12-12z`));
  return picture("back", gettext("A face-down card"), [
    svg("rect", { x: 6, y: 6, width: 88, height: 128, rx: 4 }),
    path(lattice.join(""), "lattice"),
    svg("circle", { cx: 50, cy: 70, r: 17, class: "gilt" }),
    path("M41 61h18v5h-6v15h-6v-15h-6z"),
  ]);
}

/** A card small enough for a line of text. */
export function drawChip(card) {
  const { rank, suit } = parts(card);
  const sign = rank && svg("svg", { viewBox: "-11 -11 22 22" }, path(SUITS[suit].shape));
  const attributes = { class: `chip ${rank ? `suit-${suit}` : "special"}`, role: "img", "aria-label": cardName(card) };
  return html("span", attributes, rank ?? titled(card), sign);
}

/** A sentence from the API, with its cards as chips. Players' names stay as they are, even "AS" or "Mr-7H". */
export function withChips(text, names) {
  const literal = [...names].sort((a, b) => b.length - a.length).map((name) => name.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  const words = [...literal, "(?:10|[2-9JQKA])[CDHS]", ...Object.keys(EMBLEMS)];
  const pattern = new RegExp(`(^|\\W)(${words.join("|")})(?!\\w)`);
  return text.split(pattern).map((piece, i) => {
    if (i % 3 < 2) return piece;
    return names.includes(piece) ? html("bdi", {}, piece) : drawChip(piece);
  });
}

/** The same sentence for a screen reader, with its cards named in full. */
export const spoken = (text, names) =>
  withChips(text, names).map((piece) => piece.getAttribute?.("aria-label") ?? piece.textContent ?? piece).join("");
