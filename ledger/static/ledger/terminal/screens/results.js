// What to pay a seat, and why.

/** @import { Terminal } from "../terminal.js" */

import { offer } from "../dialog.js";
import { button, h } from "../dom.js";
import { noteWrongPayout } from "../errands.js";
import { toGiveBack } from "../notices.js";
import { pence } from "../wording.js";

/**
 * @param {Terminal} terminal
 * @param {Hand} hand
 * @param {FeltSeat} seat
 */
export function result(terminal, hand, seat) {
  const { wording, dealing } = terminal;
  const { payment } = seat;
  if (!payment && !hand.void) return null;
  /** @type {(kind: string, label: string, amount?: string | number) => Child} */
  const line = (kind, label, amount = 0) =>
    Number(amount) > 0 && h(`strong.${kind}`, {}, `${label} `, h("span", {}, wording.money(amount)));
  const lines = hand.void
    ? [line("pay", "Give back", toGiveBack(seat)), line("take", "Take back", payment?.from_tray)]
    : [
        line("held", "Do not pay", payment?.held),
        line("cage", "Cage pays", payment?.from_cage),
        line("pay", "Pay", payment?.from_tray),
        line("take", "Take", payment?.take),
      ];
  const really = dealing.reallyPaid[hand.seat] ?? (hand.result === hand.net ? null : hand.result);
  const name = hand.void ? "Void" : terminal.seen?.game?.takes_bare_results ? "" : wording.words(hand.hand ?? "folded");
  const shown = [
    lines.some(Boolean) ? lines : h("strong", {}, "Push"),
    name && h("small", {}, name),
    really && h("small.wrong", {}, `Real net ${wording.money(really, { signed: true })}`),
  ];
  return button(`result-${hand.seat}`, shown, () => explain(terminal, hand, seat), { kind: "result" });
}

/**
 * What each wager came to, and why.
 * @param {Terminal} terminal
 * @param {Hand} hand
 */
export function wagerLines(terminal, hand) {
  const { wording } = terminal;
  const hasRoom = !terminal.seen?.game?.takes_bare_results;
  const told = hand.wagers.map(({ wager, net, reason }) => {
    const sum = h("b", {}, `${wording.words(wager)} `, h("span", {}, wording.money(net, { signed: true })));
    return h("p.quiet.wager", {}, sum, hasRoom && wording.sentence(reason));
  });
  return !hand.void && told;
}

/**
 * @param {Terminal} terminal
 * @param {Hand} hand
 * @param {FeltSeat} seat
 */
function explain(terminal, hand, { payment, bets_out: betsOut }) {
  const { wording, dealing } = terminal;
  const wagers = hand.wagers.map(({ wager, bet_on: on, stake, net, reason }) => {
    const heading = `${wording.words(on ?? wager)}, ${wording.money(stake)}: ${wording.money(net, { signed: true })}`;
    return h("p", {}, h("b", {}, heading), ` ${wording.sentence(reason)}.`);
  });
  const stakes = betsOut.map(({ bet, stake }) => h("p", {}, `${wording.words(bet)}, ${wording.money(stake)}`));
  const canBeWrong = payment && dealing.canCorrect && !pence(payment.held);
  offer(`Seat ${hand.seat}`, wagers.length ? wagers : stakes, [
    canBeWrong && ["wrong-payout", "It was paid something else", () => noteWrongPayout(terminal, hand.seat, payment)],
  ]);
}
