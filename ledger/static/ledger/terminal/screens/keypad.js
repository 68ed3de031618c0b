// What the dealer keys in during a round: a card with one tap, and the decisions.

/** @import { Terminal } from "../terminal.js" */

import { button, h } from "../dom.js";
import { shortcuts } from "../keyboard.js";
import { SUITS } from "../wording.js";
import { RANKS } from "./cards.js";

/**
 * @param {Terminal} terminal
 * @param {Game} game
 */
export function picker(terminal, game) {
  const { dealing } = terminal;
  const felt = dealing.round?.state === "open" ? dealing.round.felt : null;
  const spreads = felt ? [...felt.house, ...felt.seats.flatMap((seat) => seat.spreads)] : [];
  const used = [...spreads.flatMap((spread) => spread.slots.map((slot) => slot.card)), ...dealing.cardsOnTheirWay];
  const keys = Object.entries(SUITS).flatMap(([suit, sign]) =>
    RANKS.map((rank) => {
      const isUsed = !game.has_shoe && used.includes(rank + suit) && (dealing.canCorrect || Boolean(dealing.cursor));
      const twice = () => terminal.say(`${rank}${sign} is already on the table. If that one is wrong, tap it.`);
      return button(
        `card-${rank}${suit}`,
        rank + sign,
        isUsed && !dealing.cursor ? twice : () => dealing.card(rank + suit),
        {
          kind: `suit-${suit}.${isUsed ? "is-dim" : ""}`,
          tabindex: -1,
          "data-repeats": game.has_shoe,
        },
      );
    }),
  );
  return h("div.picker", { role: "group", "aria-label": "Cards" }, keys);
}

/**
 * @param {Terminal} terminal
 * @param {Game} game
 */
export function outcomes({ dealing }, game) {
  return h(
    "div.keys",
    {},
    game.outcomes.map((each) => button(`outcome-${each}`, each, () => dealing.outcome(each))),
  );
}

/**
 * Each stays in its place. One that does not apply is dim and ignores a finger, but its key still joins the queue:
 * what a key does must not depend on how soon an answer comes.
 * @param {Terminal} terminal
 * @param {Game} game
 */
export function actions(terminal, game) {
  const { dealing, queue, wording, isByHand } = terminal;
  const { round, cursor } = dealing;
  const choices = round?.hands.find((hand) => hand.seat === round.felt?.deciding)?.choices ?? [];
  /** @type {(id: string, label: string, key: string, applies: unknown, act: () => void, kind?: string) => Drawing} */
  const action = (id, label, key, applies, act, kind = "") => {
    const isDim = isByHand ? !(applies || cursor || queue.jobs.length) : !applies || queue.isBusy;
    return button(id, label, (event) => (isDim && event.detail) || act(), {
      key,
      kind: isDim ? "is-dim" : kind,
      "data-repeats": isByHand && game.decisions.includes(id),
    });
  };
  const keys = shortcuts(game.decisions);
  const decide = (/** @type {string} */ name) =>
    action(name, wording.words(name), keys[name] ?? "", choices.includes(name), () => dealing.decide(name));
  const forAll = (/** @type {string} */ name) =>
    action(
      `all-${name}`,
      `All ${name}`,
      `e ${keys[name]}`,
      choices.includes(name),
      () => dealing.decide(name, { all: true }),
      "main",
    );
  return h(
    "div.keys.actions",
    {},
    game.decisions.map(decide),
    game.together.map(forAll),
    game.decisions.length > 0 && action("abandon", "Abandon", "w", choices.length, () => dealing.decide("abandon")),
    isByHand &&
      h(
        "div.keys.rest",
        {},
        undo(terminal),
        button("next-round", "", () => dealing.goOnUnbooked(), { hidden: true, "data-key": "n" }),
        action("book", "Book", "b", round?.ready, () => dealing.book(), round?.ready ? "main" : ""),
      ),
  );
}

/** @param {Terminal} terminal */
export function undo({ dealing }) {
  const properties = { "data-key": "backspace", "data-repeats": true };
  return button("undo", dealing.cursor ? "Cancel" : "Undo", () => dealing.undo(), properties);
}
