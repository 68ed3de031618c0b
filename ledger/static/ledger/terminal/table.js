// A table game: the house, seven seats with their spots, the chips, and what the dealer does next.

import { ask, button, cards, h, money, outcome, paytable, pence, words } from "./parts.js";
import { Picker } from "./picker.js";

const GAMES = {
  three_card_poker: { hand: 3, house: 3, spots: 1, side: "pair_plus" },
  stud: { hand: 5, house: 5, spots: 1, side: "progressive" },
  let_it_ride: { hand: 3, house: 2, spots: 3, side: "bonus" },
};
const CHIP_COLOURS = ["white", "red", "green", "black", "purple"];

export class TableScreen {
  chip = 1; // its place in the rack
  takingOff = false;
  showing = null; // the round and seat whose cards the dealer chose to key in out of the usual order

  constructor(terminal) {
    this.terminal = terminal;
    this.picker = new Picker(terminal);
  }

  view() {
    const { table, round, isOpen, meter } = this.terminal;
    this.game = GAMES[table.game];
    if (!this.game) return [h("main.felt", {}, paytable(table), h("p.prompt", {}, `This page has no screen for ${table.title}. Its rounds come through the API or a hand log.`))];
    this.deciding = isOpen ? round.hands.find((hand) => hand.choices.some((choice) => choice !== "show")) : null;
    this.target = isOpen ? this.#cardsWanted() : null;
    const seats = Array.from({ length: table.seat_count }, (_, n) => this.#seat(n + 1));
    const house = h("div.house", { "aria-label": "House" },
      meter && h("p.meter", { id: "meter" }, money(pence(meter), table.currency)),
      h("h2", {}, table.title),
      round && cards(round.house_cards, this.game.house));
    return [
      h("main.felt", {}, h("div.top", {}, paytable(table), house), h("div.seats", {}, seats)),
      h("footer", {}, this.target ? this.picker.view(this.target) : isOpen ? this.#prompt() : this.#rack()),
    ];
  }

  // The house's cards as they fall due; the seats' once every decision is in, as they are turned at the end.
  #cardsWanted() {
    const { round, table } = this.terminal;
    const unseen = round.hands.filter((hand) => hand.choices.includes("show"));
    const seat = unseen.find((hand) => `${round.id} ${hand.seat}` === this.showing) ?? (round.house_cards_due || this.deciding ? null : unseen[0]);
    if (seat) return { seat: seat.seat, count: this.game.hand, label: `Seat ${seat.seat}` };
    return table.dealt_by === "hand" && round.house_cards_due ? { count: round.house_cards_due, label: "House" } : null;
  }

  #seat(seat) {
    const { table, round, isOpen } = this.terminal;
    const hand = round?.hands.find((each) => each.seat === seat);
    const sitting = table.seats.find((each) => each.seat === seat);
    const isUp = this.target ? this.target.seat === seat : this.deciding?.seat === seat;
    const name = sitting ? sitting.player || "Player" : "Empty";
    return h(`section.seat.${isUp ? "is-up" : ""}`, { id: `seat-${seat}`, "aria-label": `Seat ${seat}` },
      h(`div.hand.of-${this.game.hand}`, {}, hand && cards(hand.cards, this.game.hand)),
      this.#spots(seat, isOpen ? hand : null),
      button(`sit-${seat}`, `${seat} · ${name}`, () => this.#sitOrLeave(seat, sitting), { kind: "name", disabled: isOpen && !!hand }),
      hand && isOpen && h("div.choices", {},
        hand.decisions.length > 0 && h("p", {}, hand.decisions.map(words).join(", ")),
        hand.choices.map((choice) => this.#choice(hand, choice))),
      hand && outcome(hand, table.currency));
  }

  #choice(hand, action) {
    const id = `${action}-${hand.seat}`;
    if (action === "show") return button(id, "Cards", () => this.#update({ showing: `${this.terminal.round.id} ${hand.seat}` }));
    const key = this.deciding === hand ? action[0] : null;
    return button(id, words(action), () => this.terminal.act({ seat: hand.seat, action }), { key, kind: "main" });
  }

  #spots(seat, hand) {
    const { table, isOpen, bets } = this.terminal;
    const spot = (name, label, number = 0) => {
      // Let It Ride's bets come back from the first, as they are pulled.
      const pulled = name === "stake" && hand?.decisions[number] === "pull";
      const amount = isOpen ? (hand && !pulled ? pence(hand[name]) : 0) : bets.at(seat, name);
      const change = (sign) => (event) => {
        event.preventDefault();
        if (this.terminal.isOpen || this.terminal.isBusy) return;
        bets.change(seat, name, sign * pence(table.chips[this.chip] ?? table.chips[0]), name === "side_stake" && table.rules.side_stake);
        this.terminal.clearRound();
      };
      return button(`${name}-${seat}${number ? `-${number}` : ""}`, amount ? money(amount, table.currency) : label, change(this.takingOff ? -1 : 1), {
        kind: `spot.${name}.${amount ? "has-chips" : ""}`,
        "aria-label": `Seat ${seat} ${words(name === "stake" ? table.wagers[0] : this.game.side)}, ${money(amount, table.currency)}`,
        disabled: isOpen,
        tabindex: number ? -1 : null,
        oncontextmenu: change(-1),
        onkeydown: (event) => ["Backspace", "Delete", "-"].includes(event.key) && change(-1)(event),
      });
    };
    const labels = this.game.spots === 3 ? ["1", "2", "3"] : [words(table.wagers[0])];
    const side = table.game === "stud" ? "Jackpot" : words(this.game.side);
    return h(`div.spots.of-${this.game.spots}`, {}, table.wagers.includes(this.game.side) && spot("side_stake", side), h("div", {}, labels.map((label, n) => spot("stake", label, n))));
  }

  #rack() {
    const { table, bets } = this.terminal;
    const hands = bets.hands(table.wagers.includes(this.game.side));
    const chip = (value, n) =>
      button(`chip-${n}`, money(pence(value), table.currency), () => this.#update({ chip: n }), {
        kind: `chip.${CHIP_COLOURS[n % CHIP_COLOURS.length]}`,
        "data-key": n < 9 && String(n + 1),
        "aria-pressed": String(n === this.chip),
      });
    const then = (change) => () => (change(), this.terminal.clearRound());
    return [
      h("div.keys", { role: "group", "aria-label": "Chips" }, table.chips.map(chip)),
      h("div.keys", {},
        button("take-off", "Take off", () => this.#update({ takingOff: !this.takingOff }), { "aria-pressed": String(this.takingOff) }),
        button("repeat", "Repeat", then(() => bets.repeat()), { key: "0" }),
        button("clear", "Clear", then(() => bets.clear()), { key: "x" }),
        button("deal", "No more bets", () => this.terminal.deal(hands), { key: "n", kind: "main", disabled: !hands.length })),
    ];
  }

  #prompt() {
    return h("p.prompt", {}, this.deciding ? `Seat ${this.deciding.seat} to decide` : "");
  }

  async #sitOrLeave(seat, sitting) {
    if (sitting) {
      if (await ask(`Is the player leaving seat ${seat}?`, [], "Leave the seat")) this.terminal.atTable("leave-seat", { seat });
      return;
    }
    const details = await ask(`Seat ${seat}`, [{ label: "Player's reference, if any", name: "player", maxlength: 100 }], "Take the seat");
    if (details) this.terminal.atTable("take-seat", { seat, ...details });
  }

  #update(change) {
    Object.assign(this, change);
    this.terminal.draw();
  }
}
