// What a player presses. Which moves are open, and why not the rest, comes from the server.
import { cardName, drawCard, drawChip, spoken, withChips } from "./cards.js";
import { count, html } from "./dom.js";

const ACTION_NAMES = { swap: "Swap", challenge: "Challenge", double_down: "Double Down" };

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
  const verdict = choice && (choice.refusal ? `cannot be played. ${spoken(choice.refusal, [])}` : "playable");
  const firstPlayable = Math.max(0, hand.findIndex((card) => !choiceFor(scene, card)?.refusal));
  const label = [cardName(hand[index]), verdict].filter(Boolean).join(", ");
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
  const lastCard = scene.game.trick.length === scene.game.seats.length - 1 ? "A trick's last card is played face up." : "";
  if (!choice) {
    const barred = scene.choices.cards.find((each) => each.refusal);
    return withChips(barred ? `${barred.refusal} Choose a card.` : `Choose any card. ${lastCard}`, []);
  }
  if (choice.refusal) return withChips(choice.refusal, []);
  if (choice.names.length) return ["Name the card that your Joker stands for."];
  return [choice.claims.length ? "Play it face up, or face down with a claim." : lastCard || "This card can only be played face up."];
}

/** `move` sends one, `pick` opens the card picker, and `explain` says why a button does nothing. */
export function turnButtons(scene, card, { move, pick, explain }) {
  const { game, choices, actions } = scene;
  const choice = choiceFor(scene, card);
  const playable = choice && !choice.refusal;
  const play = (more) => move({ type: "play", card, ...more });
  const nameJoker = () => pick("Play your Joker as", "It ranks as the card that you name.", choice.names, (as) => play({ as }));
  const claim = () =>
    pick("Claim to be playing", `The others see only your claim, true or not. Your card is ${card}.`, choice.claims, (claim) => play({ claim }));

  function tokenButton(type, fields, whom) {
    const { cost, effect } = actions[type];
    const refusal = choices?.refusals[type] ?? (type === "swap" && !choice ? "Choose the card to swap first." : null);
    const attributes = { class: `token-action ${type}`, title: refusal ?? effect, "aria-disabled": Boolean(!choices || refusal) && "true" };
    const press = choices && (() => (refusal ? explain(refusal) : move({ type, ...fields })));
    const name = html("span", {}, ACTION_NAMES[type], whom && [" ", html("bdi", {}, whom)]);
    return button(`${type}-${fields.target}`, attributes, press, name, " ", html("small", {}, count(cost, "token")));
  }

  const targets = game.you.legal_moves.filter((legal) => legal.type === "challenge").map((legal) => legal.target);
  return [
    html(
      "div",
      { class: "plays" },
      playable && choice.names.length
        ? button("play", { class: "button" }, nameJoker, "Name the Joker…")
        : button("play", { class: "button" }, playable && (() => play()), "Play", playable ? [" ", drawChip(card)] : null),
      button("claim", { class: "button quiet" }, choice?.claims.length ? claim : null, "Face down…"),
    ),
    html(
      "div",
      { class: "token-actions" },
      tokenButton("swap", { card }),
      targets.length ? targets.map((target) => tokenButton("challenge", { target }, game.seats[target].player)) : tokenButton("challenge", {}),
      tokenButton("double_down", {}),
    ),
  ];
}

export function openPicker(dialog, title, words, cards, onPick) {
  const option = (card) => {
    const picked = () => {
      dialog.close();
      onPick(card);
    };
    return button(`pick-${card}`, { class: "held", "aria-label": cardName(card) }, picked, drawCard(card));
  };
  dialog.querySelector("h2").textContent = title;
  dialog.querySelector("p").replaceChildren(...withChips(words, []));
  dialog.querySelector(".options").replaceChildren(...cards.toReversed().map(option));
  dialog.showModal();
}

export const drawActionHelp = ({ actions }) =>
  Object.entries(actions).flatMap(([type, { cost, effect }]) => [
    html("dt", {}, `${ACTION_NAMES[type]}, ${count(cost, "token")}`),
    html("dd", {}, effect),
  ]);
