// Video poker: the credit box, the draw and the playoff.

/** @import { Terminal } from "../terminal.js" */

import { button, h } from "../dom.js";
import { note } from "../errands.js";
import { pence, plain } from "../wording.js";
import { card } from "./cards.js";
import { paytable } from "./header.js";

const NOTES = [500, 2000, 10000];

/**
 * @param {Terminal} terminal
 * @param {Seen} seen
 * @returns {Child}
 */
export function machineScreen(terminal, { table }) {
  const machine = new Machine(terminal, table);
  const { hand } = machine;
  /** @type {(id: string, label: string, amount: string | number) => Drawing} */
  const gauge = (id, label, amount) =>
    h("div.gauge", {}, h("span", {}, label), h("strong", { id }, terminal.wording.money(amount)));
  return [
    h(
      "main.felt.machine",
      {},
      paytable(terminal, table),
      h("div.screen", {}, hand?.playoff.length ? machine.playoff(hand) : machine.draw()),
      h("div.says", { id: "says" }, hand && machine.says(hand)),
      h("div.gauges", {}, gauge("bet", "Bet", machine.stake), gauge("credit", "Credit", table.credit ?? 0)),
    ),
    h("footer", {}, machine.playKeys(), machine.moneyKeys()),
  ];
}

class Machine {
  /**
   * @param {Terminal} terminal
   * @param {Table} table
   */
  constructor(terminal, table) {
    this.terminal = terminal;
    this.round = terminal.round;
    this.hand = this.round?.hands[0];
    this.coin = pence(Number(table.rules.coin));
    this.mostCoins = Number(table.rules.max_coins);
    /** `isFresh` says that One has been pressed since the last deal. */
    this.bet = terminal.store.get("coins", { coins: 0, isFresh: false });
    this.stake = Math.min(this.bet.coins, this.mostCoins) * this.coin;
    const holds = terminal.store.get("holds", { id: "", cards: /** @type {string[]} */ ([]) });
    this.held = holds.id === this.round?.id ? holds.cards : [];
    this.isBetweenHands = !terminal.isOpen || this.can("collect");
  }

  /** @param {string} choice */
  can(choice) {
    return Boolean(this.hand?.choices.includes(choice));
  }

  /**
   * @param {string} action
   * @param {object} [more]
   */
  act(action, more) {
    this.terminal.queue.add({ kind: "actions", body: { seat: 1, action, ...more } });
  }

  /** @param {number} coins */
  deal(coins) {
    this.terminal.store.set("coins", { coins, isFresh: false });
    const hands = [{ seat: 1, bets: { bet: plain(coins * this.coin) } }];
    this.terminal.queue.add({ kind: "deal", hands, shoe: "", at: Date.now() });
  }

  /** @param {Hand} hand */
  says(hand) {
    const { wording } = this.terminal;
    if (hand.void) return h("strong", {}, "Void. The stake goes back.");
    const name = wording.words(hand.hand ?? "");
    if (hand.offer) {
      const banked = pence(hand.banked ?? 0) ? `, with ${wording.money(hand.banked ?? 0)} banked` : "";
      return h("strong", {}, `${name}: ${wording.money(hand.offer)} on offer${banked}`);
    }
    const reasons = hand.wagers.map((wager) => h("p", {}, wording.sentence(wager.reason)));
    return hand.net && [h("strong", {}, `${name} ${wording.money(hand.net, { signed: true })}`), reasons];
  }

  draw() {
    const { hand, held, terminal } = this;
    const drawn = [...(this.round?.house_cards ?? [])];
    return Array.from({ length: 5 }, (_, at) => {
      const dealt = hand?.cards[at] ?? "";
      const isHeld = (this.can("hold") ? held : (hand?.kept ?? [])).includes(dealt);
      const toggle = () => {
        terminal.store.set("holds", {
          id: this.round?.id,
          cards: isHeld ? held.filter((each) => each !== dealt) : [...held, dealt],
        });
        terminal.draw();
      };
      const face = card(!hand?.decisions.length || isHeld ? dealt : drawn.shift());
      return button(
        `card-${at + 1}`,
        [face, h("span", {}, isHeld ? "Held" : this.can("hold") && h("small", {}, "Hold"))],
        toggle,
        {
          kind: "slot",
          "data-key": String(at + 1),
          "aria-pressed": String(isHeld),
          disabled: !this.can("hold"),
        },
      );
    });
  }

  /** @param {Hand} hand */
  playoff(hand) {
    const turn = hand.playoff.at(-1);
    const picks = [1, 2, 3, 4].map((position) => {
      const face = [
        card(position === turn?.position ? turn.picked : null),
        h("span", {}, this.can("pick") && `Pick ${position}`),
      ];
      const properties = { kind: "slot", "data-key": String(position), disabled: !this.can("pick") };
      return button(`pick-${position}`, face, () => this.act("pick", { position }), properties);
    });
    return [h("div.slot", {}, card(turn?.shown), h("span", {}, "To beat")), picks];
  }

  playKeys() {
    const { bet, mostCoins, terminal } = this;
    const disabled = !this.isBetweenHands;
    const one = () => {
      terminal.store.set("coins", { coins: bet.isFresh ? (bet.coins % mostCoins) + 1 : 1, isFresh: true });
      if (this.can("collect")) this.act("collect");
      terminal.draw();
    };
    /** @type {(action: string, label: string, key: string) => Drawing} */
    const choice = (action, label, key) =>
      button(action, label, () => this.act(action), { key, disabled: !this.can(action) });
    const again = () => this.deal(this.stake / this.coin);
    return h(
      "div.keys",
      {},
      button("one", "One", one, { key: "o", disabled, "data-repeats": true }),
      button("max", "Max", () => this.deal(mostCoins), { key: "m", disabled }),
      this.can("hold")
        ? button("draw", "Draw", () => this.act("hold", { cards: this.held }), { key: "d", kind: "main" })
        : button("deal", "Deal", again, { key: "d", kind: "main", disabled: disabled || !this.stake }),
      choice("double", "Double", "u"),
      choice("half", "Half Double", "h"),
      choice("collect", "Collect", "c"),
      button("repeat", "", again, { "data-key": "0", hidden: true, disabled: disabled || !this.stake }),
    );
  }

  moneyKeys() {
    const { terminal } = this;
    const notes = NOTES.map((value) => {
      const putIn = () => note(terminal, "credit", { amount: plain(value) }, "Credit");
      return button(`credit-${value / 100}`, `+${terminal.wording.money(value)}`, putIn, { "data-repeats": true });
    });
    const cashOut = () => {
      terminal.store.set("coins", null);
      note(terminal, "cash-out", {}, "Cash out");
    };
    return h(
      "div.keys",
      {},
      notes,
      button("cash-out", "Cash out", cashOut, { key: "x", disabled: !this.isBetweenHands }),
    );
  }
}
