// Why the queue has stopped, and each way on.

/** @import { Terminal } from "../terminal.js" */

import { offer } from "../dialog.js";
import { button } from "../dom.js";
import { askForLeave } from "../errands.js";
import { beginsARound } from "../queue.js";
import { labelOf } from "./prompt.js";

/**
 * @param {Terminal} terminal
 * @returns {{text: string, buttons: Child[]} | undefined}
 */
export function remedies(terminal) {
  const { fault, jobs } = terminal.queue;
  const [job] = jobs;
  if (!fault || !job) return;
  if (beginsARound(job)) {
    const text = fault.isChangingBets ? "Change the bets, and close them again." : fault.detail;
    return { text, buttons: forBets(terminal, job, fault) };
  }
  if (job.kind === "book") {
    const lacks = ["unbooked", "not_ready"].includes(fault.code) && !terminal.round?.ready;
    const text = lacks ? "This round still lacks a card or a decision." : fault.detail;
    return { text, buttons: forBooking(terminal, job) };
  }
  return { text: `Stopped at ${labelOf(terminal, job)}. ${fault.detail}`, buttons: forAKey(terminal, job, fault) };
}

/**
 * @param {Terminal} terminal
 * @param {DealJob | (Job & {kind: "spin"})} job
 * @param {Fault} fault
 */
function forBets(terminal, job, fault) {
  const { queue, dealing } = terminal;
  // Its time starts afresh, or a round that had waited here would go in as late, round the limits and the gate.
  const again = () => ({ ...job, at: Date.now(), ...(job.kind === "deal" && { isUnbidden: false }) });
  const retry = () => queue.splice(job, 1, again());
  const rest = queue.restOfTheRound(job);
  const dropping = button("drop-it", "Drop the round", () => drop(terminal, rest), { "data-key": "delete" });
  if (fault.isChangingBets) return [dropping];
  if (fault.code === "round_open") {
    const bookFirst = () => queue.splice(job, 1, dealing.bookJob(true), again());
    return [
      terminal.round?.ready && button("book-first", "Book it, and go on", bookFirst, { key: "g" }),
      button("same-round", "These are its cards", () => queue.drop([job])),
      dropping,
    ];
  }
  // Once the dealer has typed on past this round, N is for the next.
  const isAwaited = fault.code === "bets_open" && dealing.isInPlay && rest.at(-1) === queue.jobs.at(-1);
  return [
    button("try-again", fault.code === "bets_open" ? "No more bets" : "Try again", retry, {
      key: isAwaited ? "n" : "g",
    }),
    job.kind === "deal" && [
      button("change-bets", "Change the bets", () => changeBets(terminal, job), { key: "x" }),
      fault.code === "outside_limits" &&
        button("leave", "Pit boss's leave", () => askForLeave(terminal, job, fault.detail), { key: "l" }),
    ],
    dropping,
  ];
}

/**
 * @param {Terminal} terminal
 * @param {Job & {kind: "book"}} job
 */
function forBooking({ queue, dealing, round }, job) {
  const [next, ...more] = queue.jobs.slice(1).filter((each) => each.kind !== "note");
  const book = () => {
    dealing.cursor = null;
    queue.splice(job, 1, dealing.bookJob(true));
  };
  const complete = () => {
    job.isUnbidden = true; // so that it waits for however many keys that takes
    dealing.point({ job, isBefore: true });
  };
  // Keys that follow both a Book and a No more bets are the next round's, and must not fill this one.
  const wasASlip = !round?.ready && (job.isUnbidden || (next?.kind === "deal" && next.isUnbidden));
  const stay = () => queue.drop([job, ...(next && beginsARound(next) ? [next] : [])]);
  return [
    round?.ready
      ? button("book-first", "Book it, and go on", book, { key: "g" })
      : button("put-before", "Key what it lacks", complete, { key: "+" }),
    (!more.length || (wasASlip && !dealing.cursor)) &&
      button("same-round", more.length ? "The keys after it are this round's" : "Not yet", stay, {
        "data-key": "delete",
      }),
  ];
}

/**
 * @param {Terminal} terminal
 * @param {Job} job
 * @param {Fault} fault
 */
function forAKey(terminal, job, fault) {
  const { queue, dealing, round, seen } = terminal;
  const choices = round?.hands.find((hand) => hand.seat === round.felt?.deciding)?.choices;
  const forAll = (seen?.game?.together ?? [])
    .filter((decision) => fault.code === "decision_due" && choices?.includes(decision))
    .map((decision) =>
      button(`first-all-${decision}`, `All ${decision}`, () =>
        queue.addToMend({ kind: "key", key: { decision, all: true } }),
      ),
    );
  const isPastTheEnd = round?.ready && fault.code === "out_of_turn" && job.kind === "key" && job.key.seat === undefined;
  const bookFirst = () => queue.addToMend(dealing.bookJob(true), dealing.dealJob());
  const outcome = job.kind === "key" && job.key.outcome;
  const rest = queue.restOfTheRound(job).filter((each) => each.kind !== "book");
  const books = queue.restOfTheRound(job).filter((each) => each.kind === "book");
  return [
    forAll,
    isPastTheEnd && button("book-first", "Book, and begin the next with it", bookFirst, { key: "g" }),
    outcome
      ? button(
          "change-it",
          `It replaces ${round?.outcome}`,
          () => queue.splice(job, 1, { kind: "key", key: { outcome, seat: 0, place: 1 } }),
          { key: "x" },
        )
      : [
          button("change-it", "Change it", () => dealing.point({ job }), { key: "x" }),
          !isPastTheEnd &&
            button("put-before", "Key one first", () => dealing.point({ job, isBefore: true }), { key: "+" }),
        ],
    button("drop-it", "Drop it", () => drop(terminal, [job]), { "data-key": "delete" }),
    rest.length > 1 && button("drop-rest", `Drop all ${rest.length}`, () => drop(terminal, rest, books)),
  ];
}

/**
 * @param {Terminal} terminal
 * @param {Job[]} jobs
 * @param {(Job & {kind: "book"})[]} books They were typed after all these, so not for the round as it will now stand.
 */
function drop(terminal, jobs, books = []) {
  const forget = () => {
    terminal.keyboard.forgetTypedAhead();
    terminal.dealing.cursor = null;
    for (const book of books) book.isUnbidden = true;
    terminal.queue.drop(jobs);
  };
  if (jobs.length <= 2) forget();
  else
    offer(`Drop ${jobs.length} keys of this round?`, "Any later rounds are kept.", [
      ["drop-them", "Drop them", forget],
    ]);
}

/**
 * @param {Terminal} terminal
 * @param {DealJob} job The dealer may have laid other bets since, for later rounds.
 */
function changeBets({ bets, queue }, job) {
  bets.layAgain(job.hands);
  queue.amendFault({ isChangingBets: true });
}
