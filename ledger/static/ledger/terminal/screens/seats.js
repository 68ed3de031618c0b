// The seats of a game in which each has its own spots and cards.

/** @import { Terminal } from "../terminal.js" */

import { seatsAt } from "../bets.js";
import { button, h } from "../dom.js";
import { offerForSeat } from "../errands.js";
import { pence } from "../wording.js";
import { chipping } from "./rack.js";
import { result, wagerLines } from "./results.js";
import { spreads } from "./spreads.js";

/**
 * @param {Terminal} terminal
 * @param {Table} table
 * @param {Game} game
 */
export function seats(terminal, table, game) {
  const { dealing } = terminal;
  const { round, closedBets } = dealing;
  const drawn = seatsAt(table).map((seat) => {
    const hand = round?.hands.find((each) => each.seat === seat);
    const onFelt = round?.felt?.seats.find((each) => each.seat === seat);
    const isUp = round?.felt?.deciding === seat && !dealing.cursor;
    /** @type {Choice | false} */
    const abandon = dealing.isInPlay &&
      Boolean(onFelt && !onFelt.abandoned && game.decisions.length) && [
        "seat-abandon",
        "Abandon the hand",
        () => dealing.decide("abandon", { seat }),
      ];
    return h(
      `section.seat.${isUp ? "is-up" : ""}.${onFelt && onFelt.spreads.length > 1 ? "is-split" : ""}`,
      { id: `seat-${seat}`, "aria-label": `Seat ${seat}` },
      button(`name-${seat}`, seatName(table, seat), () => offerForSeat(terminal, seat, abandon), { kind: "name" }),
      hand && onFelt && result(terminal, hand, onFelt),
      hand && choices(terminal, hand),
      h(
        "div.in-hand",
        {},
        hand &&
          onFelt && [
            spreads(terminal, seat, onFelt.spreads),
            decisions(terminal, game, onFelt),
            wagerLines(terminal, hand),
          ],
      ),
      dealing.isInPlay || closedBets
        ? betsOut(terminal, onFelt, closedBets?.find((each) => each.seat === seat)?.bets)
        : spots(terminal, table, game, seat),
    );
  });
  return h(`div.seats.of-${drawn.length}`, {}, drawn);
}

/**
 * @param {Table} table
 * @param {number} seat
 */
export function seatName(table, seat) {
  const player = table.seats.find((each) => each.seat === seat)?.player;
  return [h("b", {}, String(seat)), player && ` ${player}`];
}

/**
 * @param {Terminal} terminal
 * @param {Game} game
 * @param {FeltSeat} onFelt
 */
function decisions({ dealing, wording }, game, { seat, decisions: made }) {
  const { cursor, canCorrect } = dealing;
  const taken = made.map((decision, at) => {
    const place = at + 1;
    const other = game.decisions.length === 2 && game.decisions.find((each) => each !== decision);
    const change = () =>
      other ? dealing.decide(other, { seat, place }) : dealing.point({ what: "decision", seat, place, empty: 0 });
    const isPointedAt =
      cursor && "seat" in cursor && cursor.what === "decision" && cursor.seat === seat && cursor.place === place;
    return button(`decided-${seat}-${place}`, wording.words(decision), change, {
      kind: `decided.${isPointedAt ? "is-next" : ""}`,
      disabled: !canCorrect,
      "data-changeable": true,
    });
  });
  return h("div.decisions", {}, taken);
}

/**
 * A seat has its own buttons for a choice of two, which seats may make in any order. They wait for its last to land.
 * @param {Terminal} terminal
 * @param {Hand} hand
 */
function choices({ dealing, wording, queue }, { seat, choices: all }) {
  const options = all.filter((choice) => choice !== "show");
  const isAnswered =
    queue.isBusy && queue.jobs.some((job) => job.kind === "key" && job.key.decision && (job.key.seat ?? seat) === seat);
  const open = options.map((choice) =>
    button(`${choice}-${seat}`, wording.words(choice), () => dealing.decide(choice, { seat }), {
      kind: "main",
      disabled: isAnswered,
    }),
  );
  return options.length === 2 && dealing.isInPlay && h("div.choices", {}, open);
}

/**
 * @param {Terminal} terminal
 * @param {FeltSeat | undefined} onFelt
 * @param {Record<string, string>} closed The seat's bets, until Pitbook has opened the round.
 */
function betsOut({ wording }, onFelt, closed = {}) {
  const laid = onFelt?.bets_out ?? Object.entries(closed).map(([bet, stake]) => ({ bet, stake }));
  return h(
    "div.bets-out",
    {},
    laid.map(({ bet, stake }) => h("span", {}, `${wording.words(bet)} ${wording.money(stake)}`)),
  );
}

/**
 * @param {Terminal} terminal
 * @param {Table} table
 * @param {Game} game
 * @param {number} seat
 */
function spots(terminal, table, game, seat) {
  const { bets, wording } = terminal;
  const drawn = game.spots.flatMap(({ bet, times, fixed, is_main: isMain }) => {
    const amount = bets.at(seat, bet);
    // A spot with a fixed stake is on or off, whichever chip is in hand.
    const { onclick, ...handlers } = chipping(terminal, table, (chip) =>
      bets.set(seat, bet, fixed ? Math.sign(chip) * pence(fixed) : bets.at(seat, bet) + chip),
    );
    const label = [h("small", {}, wording.words(bet)), amount > 0 && h("b", {}, wording.money(amount))];
    return Array.from({ length: times }, (_, copy) =>
      button(`spot-${seat}-${bet}${copy ? `-${copy}` : ""}`, label, onclick, {
        kind: `spot.${isMain ? "is-main" : ""}.${amount ? "has-chips" : ""}`,
        "aria-label": `Seat ${seat} ${wording.words(bet)}, ${wording.money(amount)}`,
        tabindex: copy > 0 && -1,
        ...handlers,
      }),
    );
  });
  return h(`div.spots.of-${drawn.length}`, {}, drawn);
}
