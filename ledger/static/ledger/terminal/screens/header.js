// The table's name and limits, and the way to each errand.

/** @import { Terminal } from "../terminal.js" */

import { offer } from "../dialog.js";
import { button, h } from "../dom.js";
import { askForFill, callMisdeal, changeDealer, enterLateRound, noteMoney, startShoe } from "../errands.js";

/**
 * @param {Terminal} terminal
 * @param {Seen} seen
 */
export function header(terminal, { table, game }) {
  const { dealing, round } = terminal;
  const keysRounds = terminal.isByHand && game && (table.kept_as !== "counted" || game.takes_bare_results);
  const hasShoe = keysRounds && game.has_shoe;
  const more = () =>
    offer(table.code, null, [
      ["chips-out", "Chips out", () => noteMoney(terminal, "chips-out")],
      ["fill", "Ask for a fill", () => askForFill(terminal)],
      keysRounds && !dealing.isInPlay && ["late-round", "Enter a round from an outage", () => enterLateRound(terminal)],
      [
        "pays",
        "Limits and pays",
        () => offer("Limits and pays", [h("p", {}, limits(terminal, table)), paytable(terminal, table)]),
      ],
    ]);
  const facts = [
    limits(terminal, table),
    game && `${table.paytable} v${table.version}`,
    hasShoe && (dealing.shoe ? `Shoe ${dealing.shoe}` : "No shoe named"),
  ];
  const drop = () => terminal.queue.addToMend({ kind: "drop" });
  return h(
    "header",
    {},
    h("h1", {}, table.code),
    table.state === "closed" && h("strong.closed", {}, "Closed"),
    h("p", {}, facts.filter(Boolean).join(" · ")),
    terminal.isOpen &&
      (round?.felt?.can_be_dropped
        ? button("drop-round", round.hands.length && !round.late ? "Reopen the bets" : "Drop the round", drop)
        : button("misdeal", "Misdeal", () => callMisdeal(terminal))),
    !terminal.isMachine && [
      hasShoe && button("new-shoe", "New shoe", () => startShoe(terminal)),
      button("buy-in", "Buy-in", () => noteMoney(terminal, "buy-in")),
      button("dealer", `Dealer: ${table.dealer ?? "none"}`, () => changeDealer(terminal)),
      button("more", "More", more, { key: "m" }),
    ],
  );
}

/**
 * @param {Terminal} terminal
 * @param {Table} table
 */
function limits({ wording }, table) {
  const ranges = Object.entries(table.limits).map(([wager, { minimum, maximum }]) => ({
    wager: wording.words(wager),
    range: `${wording.money(minimum)}–${wording.money(maximum)}`,
  }));
  const isOneForAll = new Set(ranges.map((each) => each.range)).size === 1;
  return isOneForAll ? ranges[0]?.range : ranges.map(({ wager, range }) => `${wager} ${range}`).join(", ");
}

/**
 * @param {Terminal} terminal
 * @param {Table} table
 */
export function paytable({ wording }, table) {
  const sections = Object.entries(table.pays).map(([name, lines]) => {
    const rows = Object.entries(lines).map(([line, pay]) =>
      h("tr", {}, h("th", {}, wording.words(line)), h("td", {}, wording.sentence(pay))),
    );
    return h("table", {}, h("caption", {}, wording.words(name)), rows);
  });
  return h("div.paytable", {}, sections);
}
