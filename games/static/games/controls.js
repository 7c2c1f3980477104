// What a player presses. Which moves are open, and why not the rest, comes from the server.
import { fill, gettext, pgettext } from "../core/words.js";
import { cardName, drawCard, drawChip, spoken, withChips } from "./cards.js";
import { ACTION_NAMES } from "./commentary.js";
import { tokenCount } from "./counts.js";
import { closeDialog, openDialog } from "./dialog.js";
import { filledWith, html, sentences } from "./dom.js";

const FEW_OPTIONS = 6;

export const namesOf = (game) => game.seats.map((seat) => seat.player);
const choiceFor = (scene, card) => scene.choices?.cards.find((choice) => choice.card === card);

/** `key` finds the button again after a redraw. One with no `onPress` can still be reached and read. */
export function button(key, attributes, onPress, ...children) {
  const element = html("button", { type: "button", "data-key": key, "aria-disabled": !onPress && "true", ...attributes }, ...children);
  // The second click of a double click would land on whatever was drawn there after the first.
  element.addEventListener("click", (event) => event.detail < 2 && onPress?.());
  return element;
}

/** The hand is one tab stop, and the arrow keys move along it. */
export function handButton(scene, picture, index, { chosen, choose }) {
  const { hand } = scene.game.you;
  const choice = choiceFor(scene, hand[index]);
  const verdict = choice && (choice.refusal ? gettext("{card}, cannot be played. {reason}") : gettext("{card}, playable"));
  const firstPlayable = Math.max(0, hand.findIndex((card) => !choiceFor(scene, card)?.refusal));
  const label = fill(verdict ?? "{card}", { card: cardName(hand[index]), reason: spoken(choice?.refusal ?? "", []) });
  const attributes = {
    class: `held ${choice ? (choice.refusal ? "barred" : "playable") : ""}`,
    "aria-label": label,
    "aria-pressed": String(index === chosen),
    title: label,
    tabindex: index === (chosen ?? firstPlayable) ? 0 : -1,
  };
  const element = button(`card-${index}`, attributes, () => choose(index), picture);
  element.addEventListener("keydown", (event) => {
    const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose((to + hand.length) % hand.length);
  });
  return element;
}

export function turnHint(scene, card) {
  const choice = choiceFor(scene, card);
  const lastCard = scene.game.trick.length === scene.game.seats.length - 1 ? gettext("A trick's last card is played face up.") : "";
  if (!choice) {
    const barred = scene.choices.cards.find((each) => each.refusal);
    return withChips(barred ? sentences(barred.refusal, gettext("Choose a card.")) : sentences(gettext("Choose any card."), lastCard), []);
  }
  if (choice.refusal) return withChips(choice.refusal, []);
  if (choice.names.length) return [gettext("Name the card that your Joker stands for.")];
  return [choice.claims.length ? gettext("Play it face up, or face down with a claim.") : lastCard || gettext("This card can only be played face up.")];
}

const cardOptions = (cards, onPick) =>
  [...cards].reverse().map((card) => ({ label: cardName(card), picture: [drawCard(card)], onPick: () => onPick(card) }));

/**
 * `move` sends one, `pick` opens the picker, and `explain` says why a button does nothing.
 * `uncover` is given while something else is shown in the trick's place. Then every button does only that.
 */
export function turnButtons(scene, card, { move, pick, explain, uncover }) {
  const { game, actions } = scene;
  const choices = uncover ? null : scene.choices;
  const choice = choices && choiceFor(scene, card);
  const control = (key, attributes, onPress, ...children) =>
    button(key, { "aria-disabled": !onPress && "true", ...attributes }, uncover ?? onPress, ...children);
  const playable = choice && !choice.refusal;
  const play = (more) => move({ type: "play", card, ...more });
  const nameJoker = () => pick(gettext("Play your Joker as"), gettext("It ranks as the card that you name."), cardOptions(choice.names, (as) => play({ as })));
  const claim = () =>
    pick(gettext("Claim to be playing"), fill(gettext("The others see only your claim, true or not. Your card is {card}."), { card }), cardOptions(choice.claims, (claim) => play({ claim })));

  function tokenButton(type, act, ...more) {
    const { cost, effect } = actions[type];
    const refusal = choices?.refusals[type] ?? (type === "swap" && !choice ? gettext("Choose the card to swap first.") : null);
    const attributes = { class: `token-action ${type}`, title: refusal ?? effect, "aria-disabled": Boolean(!choices || refusal) && "true" };
    const press = choices && (() => (refusal ? explain(refusal) : act()));
    const name = html("span", {}, ACTION_NAMES[type], more);
    return control(type, attributes, press, name, " ", html("small", {}, tokenCount(cost)));
  }

  // One button however many cards lie face down, so that the buttons keep to two rows.
  function challengeButton() {
    const open = choices ? game.you.legal_moves.filter((legal) => legal.type === "challenge") : [];
    const whose = ({ target }) => html("bdi", {}, game.seats[target].player);
    if (open.length < 2) return tokenButton("challenge", () => move(open[0]), ...open.flatMap((legal) => [" ", whose(legal)]));
    const options = open.map((legal) => {
      const { claim: claimed } = game.trick.find(({ seat }) => seat === legal.target);
      const label = fill(gettext("{name}, who claims {card}"), { name: game.seats[legal.target].player, card: cardName(claimed) });
      return { label, picture: [drawCard(claimed), whose(legal)], onPick: () => move(legal) };
    });
    return tokenButton("challenge", () => pick(gettext("Which claim do you challenge?"), actions.challenge.effect, options), "…");
  }

  return [
    html(
      "div",
      { class: "plays" },
      playable && choice.names.length
        ? control("play", { class: "button" }, nameJoker, gettext("Name the Joker…"))
        : control("play", { class: "button" }, playable && (() => play()), playable ? filledWith(gettext("Play {card}"), { card: drawChip(card) }) : pgettext("move", "Play")),
      control("claim", { class: "button quiet" }, choice?.claims.length ? claim : null, gettext("Face down…")),
    ),
    html(
      "div",
      { class: "token-actions" },
      tokenButton("swap", () => move({ type: "swap", card })),
      challengeButton(),
      tokenButton("double_down", () => move({ type: "double_down" })),
    ),
  ];
}

export function openPicker(dialog, title, words, options) {
  const option = ({ label, picture, onPick }, index) => {
    const picked = () => {
      closeDialog(dialog);
      onPick();
    };
    return button(`pick-${index}`, { class: "held", "aria-label": label }, picked, picture);
  };
  dialog.querySelector("h2").textContent = title;
  dialog.querySelector("p").replaceChildren(...withChips(words, []));
  dialog.querySelector(".options").replaceChildren(...options.map(option));
  dialog.classList.toggle("few", options.length < FEW_OPTIONS);
  openDialog(dialog);
}

export const drawActionHelp = ({ actions }) =>
  Object.entries(actions).flatMap(([type, { cost, effect }]) => [
    html("dt", {}, `${ACTION_NAMES[type]}, ${tokenCount(cost)}`),
    html("dd", {}, effect),
  ]);
