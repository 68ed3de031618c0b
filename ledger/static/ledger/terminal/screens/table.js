// A table game, put together from what the API says of it.

/** @import { Terminal } from "../terminal.js" */

import { h } from "../dom.js";
import { boards } from "./boards.js";
import { actions, outcomes, picker, undo } from "./keypad.js";
import { calls, cloth, colours } from "./layout.js";
import { prompt } from "./prompt.js";
import { rack } from "./rack.js";
import { seats } from "./seats.js";
import { spreads } from "./spreads.js";

/**
 * @param {Terminal} terminal
 * @param {Seen} seen
 * @returns {Child}
 */
export function tableScreen(terminal, seen) {
  const { table, game, meter } = seen;
  const title = h("h2", {}, table.title);
  if (!game || (table.kept_as === "counted" && !game.takes_bare_results)) {
    const why = "This table is kept by its count. The terminal takes its buy-ins, fills and changes of dealer.";
    return h("main.felt", {}, h("div.house", {}, title), h("p.nothing", {}, why));
  }
  const house = spreads(terminal, 0, terminal.dealing.round?.felt?.house ?? []);
  const shownMeter = meter && h("p.meter", { id: "meter" }, terminal.wording.money(meter));
  const felt = game.layout
    ? [cloth(terminal, table, game, game.layout), colours(terminal, table, game)]
    : [
        h("div.house", { id: "house" }, title, h("div.spreads", {}, house), h("div", {}, shownMeter)),
        seats(terminal, table, game),
      ];
  return [
    h("main.felt", {}, boards(seen.boards), felt),
    h("footer", {}, prompt(terminal), controls(terminal, table, game)),
  ];
}

/**
 * @param {Terminal} terminal
 * @param {Table} table
 * @param {Game} game
 */
function controls(terminal, table, game) {
  const { dealing, queue } = terminal;
  const isKeying = dealing.isInPlay || Boolean(dealing.cursor);
  const keypad =
    terminal.isByHand && !game.layout && (game.outcomes.length ? outcomes(terminal, game) : picker(terminal, game));
  if (!isKeying && table.kept_as !== "counted")
    return [game.layout && calls(terminal, table, game.layout), rack(terminal, table, game)];
  if (!isKeying) return [keypad, h("div.keys.actions", {}, h("div.keys.rest", {}, undo(terminal), h("p.laid")))];
  // Once all is keyed, the cards make way for what each seat is due.
  const isComplete = dealing.round?.ready && !dealing.cursor && !queue.fault && !game.outcomes.length;
  return [!isComplete && keypad, actions(terminal, game)];
}
