// What must not be missed. Each stays on the screen, through reloads and later rounds, until it is acknowledged.

/** @import { Terminal } from "./terminal.js" */

import { newKey } from "./api.js";
import { pence, sum } from "./wording.js";

const REMEMBERED = 30;

export class Notices {
  /** @param {Terminal} terminal */
  constructor(terminal) {
    this.store = terminal.store;
    this.wording = terminal.wording;
  }

  /** @returns {Notice[]} */
  get all() {
    return this.store.get("notices", []);
  }

  /** @param {string} text */
  add(text) {
    this.store.set("notices", [...this.all, { id: newKey(), kind: "refused", text }]);
  }

  /** @param {Notice} notice */
  acknowledge(notice) {
    this.store.set("acknowledged", [notice.id, ...this.#acknowledged].slice(0, REMEMBERED));
    this.store.set(
      "notices",
      this.all.filter((each) => each.id !== notice.id),
    );
  }

  /**
   * A correction, a release or a void replaces what was said of a round.
   * @param {Round | null} before
   * @param {Round | null} round
   */
  follow(before, round) {
    const outdated = [round?.id, before?.state === "open" && before.id];
    const others = this.all.filter((each) => !each.round || !outdated.includes(each.round));
    const own = round ? this.#about(round).filter((each) => !this.#acknowledged.includes(each.id)) : [];
    this.store.set("notices", [...others, ...own]);
  }

  /** @returns {string[]} */
  get #acknowledged() {
    return this.store.get("acknowledged", []);
  }

  /**
   * @param {Round} round
   * @returns {Notice[]}
   */
  #about(round) {
    const voided = round.hands.filter((hand) => hand.void).map((hand) => hand.seat);
    /** @type {(kind: Notice["kind"], heading: string, amountOf: (seat: FeltSeat) => number) => Notice[]} */
    const listing = (kind, heading, amountOf) => {
      const seats = (round.felt?.seats ?? []).filter((each) => voided.includes(each.seat) === (kind === "void"));
      const owed = seats.filter(amountOf);
      const sums = owed.map((each) => `seat ${each.seat}, ${this.wording.money(amountOf(each))}`).join("; ");
      // It is told again once it is booked, and whenever its sums change.
      const id = [round.id, round.state, heading, sums].join();
      return owed.length ? [{ id, round: round.id, kind, text: `${heading}: ${sums}.` }] : [];
    };
    return [
      ...listing("held", "DO NOT PAY. Held for approval", (seat) => pence(seat.payment?.held ?? 0)),
      ...listing("cage", "Not from the tray. The cage pays", (seat) => pence(seat.payment?.from_cage ?? 0)),
      ...listing("void", "Void. Give back", toGiveBack),
      ...listing("void", "Void. Take back", (seat) => pence(seat.payment?.from_tray ?? 0)),
    ];
  }
}

/** @param {FeltSeat} seat After a void: all its stakes, or what it lost if it had been settled. */
export function toGiveBack(seat) {
  return seat.payment ? pence(seat.payment.take) : sum(seat.bets_out.map((bet) => pence(bet.stake)));
}
