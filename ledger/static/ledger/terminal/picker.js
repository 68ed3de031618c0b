// Keying in cards at a hand-dealt table: a rank, then a suit.

import { RANKS, SUITS, button, cards, h } from "./parts.js";

export class Picker {
  rank = null;
  picked = [];
  #goal = null;

  constructor(terminal) {
    this.terminal = terminal;
  }

  // `target` is {seat, count, label}; the house has no seat.
  view(target) {
    const round = this.terminal.round;
    const goal = `${round.id} ${target.seat} ${round.house_cards.length}`;
    if (goal !== this.#goal) [this.#goal, this.rank, this.picked] = [goal, null, []];
    const seen = new Set([...round.house_cards, ...round.hands.flatMap((hand) => hand.cards), ...this.picked]);
    const rankButton = (rank) =>
      button(`rank-${rank}`, rank, () => this.#update({ rank }), {
        "data-key": rank === "10" ? "t 1" : rank.toLowerCase(),
        "aria-pressed": String(rank === this.rank),
        disabled: Object.keys(SUITS).every((suit) => seen.has(rank + suit)),
      });
    const suitButton = ([suit, sign]) =>
      button(`suit-${suit}`, sign, () => this.#pick(this.rank + suit, target), {
        key: suit.toLowerCase(),
        kind: `suit.suit-${suit}`,
        "aria-label": { S: "Spades", H: "Hearts", D: "Diamonds", C: "Clubs" }[suit],
        disabled: !this.rank || seen.has(this.rank + suit),
      });
    const undo = () => this.#update(this.rank ? { rank: null } : { picked: this.picked.slice(0, -1) });
    return h("section.picker", { "aria-label": "Cards" },
      h("div.picked", {}, h("strong", { id: "picking" }, target.label), cards(this.picked, target.count)),
      h("div.keys", {}, RANKS.map(rankButton)),
      h("div.keys", {}, Object.entries(SUITS).map(suitButton), button("undo", "Undo", undo, { "data-key": "backspace" })));
  }

  #update(change) {
    Object.assign(this, change);
    this.terminal.draw();
  }

  #pick(card, target) {
    const picked = [...this.picked, card];
    if (picked.length < target.count) return this.#update({ picked, rank: null });
    this.terminal.act({ action: "show", seat: target.seat, cards: picked }).finally(() => this.#update({ picked: [], rank: null }));
  }
}
