// The chips on the layout, before "no more bets". They are kept in the browser, so a reload loses none.

import { pence, plain } from "./parts.js";

export class Bets {
  constructor(store) {
    this.store = store;
    this.laid = store.get("bets") ?? {};
  }

  at(seat, spot) {
    return this.laid[seat]?.[spot] ?? 0;
  }

  // A spot with a fixed stake is on or off, whichever chip is in hand.
  change(seat, spot, by, fixed) {
    const amount = fixed ? (by > 0 ? pence(fixed) : 0) : Math.max(0, this.at(seat, spot) + by);
    this.#set({ ...this.laid, [seat]: { ...this.laid[seat], [spot]: amount } });
  }

  clear() {
    this.#set({});
  }

  repeat() {
    this.#set(this.store.get("last") ?? {});
  }

  // They have gone into a round.
  taken(round) {
    const stakes = (hand) => [hand.seat, { stake: pence(hand.stake), side_stake: pence(hand.side_stake) }];
    this.store.set("last", Object.fromEntries(round.hands.map(stakes)));
    this.clear();
  }

  // Chips may have been kept from before a new paytable took the side spot away.
  hands(hasSideSpot) {
    const side = (seat) => (hasSideSpot ? this.at(seat, "side_stake") : 0);
    return Object.keys(this.laid)
      .filter((seat) => this.at(seat, "stake") || side(seat))
      .map((seat) => ({ seat: Number(seat), stake: plain(this.at(seat, "stake")), side_stake: plain(side(seat)) }));
  }

  #set(laid) {
    this.laid = laid;
    this.store.set("bets", laid);
  }
}
