// The chips on the layout. They stay up from round to round, until the dealer changes them.

/** @import { Store } from "./store.js" */
/** @typedef {Record<string, Record<string, number>>} Laid By seat, and then by bet. */

import { pence, plain, sum } from "./wording.js";

export class Bets {
  /** Its place in the rack. */
  chip = 1;
  isTakingOff = false;
  /** Where seats share a layout, the one whose chips are in hand. */
  seat = 1;
  isWithNeighbours = false;

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    /** @type {Laid} */
    this.laid = store.get("laid", {});
    this.chip = store.get("chip", this.chip);
    this.seat = store.get("seat", this.seat);
  }

  /** @param {{chip?: number, seat?: number}} choice */
  choose(choice) {
    Object.assign(this, choice);
    this.store.set("chip", this.chip);
    this.store.set("seat", this.seat);
  }

  /**
   * @param {number} seat
   * @param {string} bet
   */
  at(seat, bet) {
    return this.laid[seat]?.[bet] ?? 0;
  }

  /**
   * @param {number} seat
   * @param {string} bet
   * @param {number} amount
   */
  set(seat, bet, amount) {
    this.#lay({ ...this.laid, [seat]: { ...this.laid[seat], [bet]: Math.max(0, amount) } });
  }

  clear() {
    this.#lay({});
  }

  /** @param {number} seat Its player has left, so Repeat must not bring them back. */
  clearSeat(seat) {
    this.#lay({ ...this.laid, [seat]: {} });
    this.store.set("last-laid", { ...this.store.get("last-laid", {}), [seat]: {} });
  }

  repeat() {
    this.#lay(this.store.get("last-laid", {}));
  }

  /** @param {{seat: number, bets: Record<string, string>}[]} hands */
  layAgain(hands) {
    const inPence = hands.map(({ seat, bets }) => [
      seat,
      Object.fromEntries(Object.entries(bets).map(([bet, stake]) => [bet, pence(stake)])),
    ]);
    this.#lay(Object.fromEntries(inPence));
  }

  remember() {
    this.store.set("last-laid", this.laid);
  }

  /**
   * A new paytable may have taken away a spot that still has chips on it.
   * @param {Game} game
   * @param {number} seat
   */
  of(game, seat) {
    const offered = new Set([...game.spots, ...(game.layout?.places ?? [])].map((each) => each.bet));
    return Object.entries(this.laid[seat] ?? {}).filter(([bet, amount]) => amount && offered.has(bet));
  }

  /**
   * @param {Game} game
   * @param {number} seat
   */
  total(game, seat) {
    const times = new Map(game.spots.map((spot) => [spot.bet, spot.times]));
    return sum(this.of(game, seat).map(([bet, amount]) => amount * (times.get(bet) ?? 1)));
  }

  /**
   * @param {Game} game
   * @param {Table} table
   * @returns {LaidHand[]}
   */
  hands(game, table) {
    const seats = seatsAt(table).filter((seat) => this.total(game, seat));
    return seats.map((seat) => ({
      seat,
      bets: Object.fromEntries(this.of(game, seat).map(([bet, amount]) => [bet, plain(amount)])),
    }));
  }

  /** @param {Laid} laid */
  #lay(laid) {
    this.laid = laid;
    this.store.set("laid", laid);
  }
}

/** @param {Table} table */
export function seatsAt(table) {
  return table.kept_as === "counted" ? [] : Array.from({ length: table.seat_count }, (_, place) => place + 1);
}
