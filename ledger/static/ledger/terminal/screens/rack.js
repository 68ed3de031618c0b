// The chips, and closing the bets.

/** @import { Terminal } from "../terminal.js" */

import { seatsAt } from "../bets.js";
import { button, h } from "../dom.js";
import { pence, sum } from "../wording.js";

const COLOURS = ["white", "red", "green", "black", "purple"];

/**
 * What every place for chips answers to: a click adds one, and a right click takes one off.
 * @param {Terminal} terminal
 * @param {Table} table
 * @param {(chip: number) => void} change It is given the chip in hand, which is negative to take it off.
 */
export function chipping(terminal, table, change) {
  const { bets } = terminal;
  /** @type {(event: Event, sign: number) => void} */
  const move = (event, sign) => {
    event.preventDefault();
    change(sign * chipInHand(terminal, table));
    terminal.draw();
  };
  return {
    "data-repeats": true,
    onclick: (/** @type {Event} */ event) => move(event, bets.isTakingOff ? -1 : 1),
    oncontextmenu: (/** @type {Event} */ event) => move(event, -1),
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      if (["Backspace", "Delete", "-"].includes(event.key)) move(event, -1);
    },
  };
}

/**
 * @param {Terminal} terminal
 * @param {Table} table
 */
export function chipInHand({ bets }, table) {
  return pence(table.chips[bets.chip] ?? table.chips[0] ?? 0);
}

/**
 * @param {Terminal} terminal
 * @param {Table} table
 * @param {Game} game
 */
export function rack(terminal, table, game) {
  const { bets, dealing, wording } = terminal;
  /** @type {(change: () => unknown) => () => void} */
  const then = (change) => () => {
    change();
    terminal.draw();
  };
  const chips = table.chips.map((value, chip) =>
    button(
      `chip-${chip}`,
      wording.money(value),
      then(() => bets.choose({ chip })),
      {
        kind: `chip.${COLOURS[chip % COLOURS.length]}`,
        "data-key": chip < 9 && String(chip + 1),
        "aria-pressed": String(chip === bets.chip),
        "data-repeats": true,
      },
    ),
  );
  const laid = sum(seatsAt(table).map((seat) => bets.total(game, seat)));
  const toggle = () => Object.assign(bets, { isTakingOff: !bets.isTakingOff });
  const deal = () => {
    bets.isTakingOff = false;
    dealing.closeBets();
  };
  return h(
    "div.keys.rack",
    {},
    h("div.keys", { role: "group", "aria-label": "Chips" }, chips),
    h(
      "div.keys.rest",
      {},
      button("take-off", "Take off", then(toggle), { "aria-pressed": String(bets.isTakingOff) }),
      button(
        "repeat",
        "Repeat",
        then(() => bets.repeat()),
        { key: "0" },
      ),
      button(
        "clear",
        "Clear",
        then(() => bets.clear()),
        { key: "x" },
      ),
      button("deal", "No more bets", deal, {
        key: "n",
        kind: "main",
        disabled: !laid && !(game.takes_bare_results && terminal.isByHand),
      }),
      // This is where Book was, so a second tap on that lands on nothing.
      h("p.laid", { id: "laid" }, `${wording.money(laid)} laid`),
    ),
  );
}
