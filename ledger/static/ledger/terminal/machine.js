// Video poker: the credit box, the draw and the playoff.

import { button, card, h, money, outcome, paytable, pence, plain, words } from "./parts.js";

const NOTES = [500, 2000, 10000];

export class MachineScreen {
  coins = 0;
  held = new Set();

  constructor(terminal) {
    this.terminal = terminal;
  }

  view() {
    const { table, round, isOpen } = this.terminal;
    const hand = round?.hands[0];
    const can = (choice) => isOpen && hand.choices.includes(choice);
    const amount = (value) => money(pence(value), table.currency);
    const gauge = (id, label, value) => h("div.gauge", {}, h("span", {}, label), h("strong", { id }, value));
    const bet = this.coins ? plain(this.coins * pence(table.rules.coin)) : (hand?.stake ?? 0);
    return [
      h("main.felt.machine", {},
        paytable(table),
        h("div.screen", {}, hand?.playoff.length ? this.#playoff(hand, can("pick")) : this.#draw(hand, can("hold"))),
        h("div.says", { id: "says" }, hand?.offer ? this.#offer(hand, amount) : hand && outcome(hand, table.currency)),
        h("div.gauges", {}, gauge("bet", "Bet", amount(bet)), gauge("credit", "Credit", amount(table.credit)))),
      h("footer", {}, this.#controls(can)),
    ];
  }

  #offer(hand, amount) {
    const banked = pence(hand.banked) ? `, with ${amount(hand.banked)} banked` : "";
    return h("div.outcome.won", {}, h("strong", {}, `${words(hand.hand)}: ${amount(hand.offer)} on offer${banked}`));
  }

  #draw(hand, canHold) {
    const drawn = [...(this.terminal.round?.house_cards ?? [])];
    return Array.from({ length: 5 }, (_, place) => {
      const dealt = hand?.cards[place];
      const isHeld = canHold ? this.held.has(dealt) : Boolean(hand?.kept.includes(dealt));
      const face = card(!hand?.decisions.length || isHeld ? dealt : drawn.shift());
      const toggle = () => (this.held.delete(dealt) || this.held.add(dealt), this.terminal.draw());
      return button(`card-${place + 1}`, [face, h("span", {}, isHeld ? "Held" : "")], toggle, {
        kind: "slot", "data-key": String(place + 1), "aria-pressed": String(isHeld), disabled: !canHold,
      });
    });
  }

  #playoff(hand, canPick) {
    const { shown, picked, position } = hand.playoff.at(-1);
    const pick = (place) =>
      button(`pick-${place}`, [card(place === position ? picked : null), h("span", {}, canPick ? `Pick ${place}` : "")],
        () => this.terminal.act({ seat: 1, action: "pick", position: place }), { kind: "slot", "data-key": String(place), disabled: !canPick });
    return [h("div.slot", {}, card(shown), h("span", {}, "To beat")), [1, 2, 3, 4].map(pick)];
  }

  #controls(can) {
    const terminal = this.terminal;
    const { rules, currency } = terminal.table;
    const act = (action, more) => () => terminal.act({ seat: 1, action, ...more });
    const betweenHands = !terminal.isOpen || can("collect");
    const deal = (coins) => {
      [this.coins, this.held] = [0, new Set()];
      return terminal.deal([{ seat: 1, stake: plain(coins * pence(rules.coin)) }]);
    };
    const one = async () => {
      if (can("collect")) await terminal.act({ seat: 1, action: "collect" });
      this.coins = (this.coins % rules.max_coins) + 1;
      terminal.draw();
    };
    const note = (value) => button(`credit-${value / 100}`, `+${money(value, currency)}`, () => terminal.atTable("credit", { amount: plain(value) }));
    return [
      h("div.keys", {},
        button("one", "One", one, { key: "o", disabled: !betweenHands }),
        button("max", "Max", () => deal(rules.max_coins), { key: "m", disabled: !betweenHands }),
        can("hold")
          ? button("draw", "Draw", act("hold", { cards: [...this.held] }), { key: "d", kind: "main" })
          : button("deal", "Deal", () => deal(this.coins), { key: "d", kind: "main", disabled: !betweenHands || !this.coins }),
        button("double", "Double", act("double"), { key: "u", disabled: !can("double") }),
        button("half", "Half Double", act("half"), { key: "h", disabled: !can("half") }),
        button("collect", "Collect", act("collect"), { key: "c", disabled: !can("collect") })),
      h("div.keys", {}, NOTES.map(note), button("cash-out", "Cash out", () => terminal.atTable("cash-out"), { key: "x", disabled: !betweenHands })),
    ];
  }
}
