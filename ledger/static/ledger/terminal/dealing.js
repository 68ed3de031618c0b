// What the dealer does in a round. None of it waits for an answer: it joins the queue, and Pitbook places it.

/** @import { Terminal } from "./terminal.js" */

import { runOf, TO_CHANGE_A_SPIN } from "./courier.js";

export class Dealing {
  /** @type {Cursor | null} What the next card or decision replaces, or where it goes. */
  cursor = null;

  /** @param {Terminal} terminal */
  constructor(terminal) {
    this.terminal = terminal;
    this.queue = terminal.queue;
    this.store = terminal.store;
  }

  get shoe() {
    return this.store.get("shoe", "");
  }

  /** When the round that is about to be entered was played, if that was during an outage. */
  get lateTime() {
    return this.store.get("late", "");
  }

  /** As the dealer knows it, which may be some rounds ahead of Pitbook. */
  get isInPlay() {
    if (this.queue.fault?.isChangingBets) return false;
    const last = this.queue.jobs.findLast((job) => ["deal", "book", "drop"].includes(job.kind));
    return last ? last.kind === "deal" : this.terminal.isOpen;
  }

  /** The round on the felt. There is none while the dealer is keying one that Pitbook has yet to open. */
  get round() {
    const next = this.queue.jobs.findIndex((job) => job.kind === "deal");
    return next === 0 || (next > 0 && !this.queue.fault) ? null : this.terminal.round;
  }

  get canCorrect() {
    const isLeft = !this.queue.fault && this.queue.jobs.some((job) => job.kind === "book" || job.kind === "drop");
    return this.terminal.isByHand && this.round?.state === "open" && !isLeft;
  }

  /** The cards at the head of the queue, whose places Pitbook has already said. */
  get cardsOnTheirWay() {
    const isPlain = (/** @type {Job} */ job) => job.kind === "key" && Object.keys(job.key).join() === "card";
    return this.queue.fault
      ? []
      : runOf(this.queue.jobs, isPlain).map((job) => (job.kind === "key" && job.key.card) || "");
  }

  /** @returns {Record<string, string>} The net of each seat that did not get its due. */
  get reallyPaid() {
    const kept = this.store.get("paid", { id: "", nets: {} });
    return kept.id === this.round?.id ? kept.nets : {};
  }

  /**
   * @param {number} seat
   * @param {string} [net]
   */
  notePaid(seat, net) {
    this.store.set("paid", { id: this.round?.id, nets: { ...this.reallyPaid, [seat]: net } });
    this.terminal.draw();
  }

  /** @param {Cursor | null} cursor */
  point(cursor) {
    this.cursor = cursor;
    this.terminal.draw();
  }

  closeBets() {
    const [job, waiting] = [this.#dealJob(), this.queue.jobs[0]];
    this.terminal.bets.remember();
    this.store.set("late", "");
    if (this.queue.fault?.isChangingBets && waiting?.kind === "deal") {
      this.queue.splice(waiting, 1, { ...job, playedAt: job.playedAt ?? waiting.playedAt });
    } else this.queue.add(job);
  }

  /** @param {string} card */
  card(card) {
    if (!this.isInPlay && !this.cursor && !this.queue.fault?.isChangingBets) this.#beginUnbidden();
    this.#key({ card });
  }

  /**
   * @param {string} decision
   * @param {{seat?: number, all?: boolean, place?: number}} whose
   */
  decide(decision, whose = {}) {
    if (whose.seat) this.queue.addToMend({ kind: "key", key: { decision, ...whose } });
    else this.#key({ decision, ...whose });
  }

  /** @param {string} outcome Another replaces it, for as long as it can be changed. */
  outcome(outcome) {
    const { queue } = this;
    const last = queue.jobs.at(-1);
    if (this.cursor || this.isInPlay) this.#key({ outcome, seat: 0, place: 1 });
    else if (last?.kind === "spin" && Date.now() - last.at < TO_CHANGE_A_SPIN && !queue.isOut(last)) {
      queue.splice(last, 1, { kind: "spin", outcome, at: Date.now() });
    } else queue.add({ kind: "spin", outcome, at: Date.now() });
  }

  /** @param {string} text Half a card. It stops the queue, or every later card would be one place out. */
  unread(text) {
    if (this.cursor) this.terminal.say(`“${text.toUpperCase()}” is not a whole card.`);
    else this.queue.add({ kind: "unread", text });
  }

  undo() {
    const { queue } = this;
    const last = queue.jobs.at(-1);
    if (this.cursor) this.point(null);
    else if (last && !queue.isOut(last) && !["undo", "note"].includes(last.kind)) queue.splice(last, 1);
    else if (this.isInPlay) queue.add({ kind: "undo" });
  }

  book() {
    const paid = Object.entries(this.reallyPaid).map(([seat, result]) => ({ seat: Number(seat), result }));
    this.cursor = null;
    this.queue.add({ kind: "book", body: { results: paid } });
  }

  /** Pitbook has been asked afresh how things stand. */
  followTheTable() {
    const [waiting] = this.queue.jobs;
    const { isOpen } = this.terminal;
    if (!isOpen && this.cursor && !("job" in this.cursor)) this.cursor = null;
    if (isOpen && waiting?.kind === "deal" && this.queue.fault?.code === "outside_limits") {
      this.queue.splice(waiting, 1); // a pit boss's leave has opened it
    } else if (!isOpen && this.queue.fault && waiting?.kind !== "deal" && waiting?.kind !== "spin") {
      this.queue.splice(waiting, runOf(this.queue.jobs, (job) => job.kind !== "deal" && job.kind !== "note").length);
    }
  }

  /** @param {Key} key */
  #key(key) {
    const { cursor, queue } = this;
    this.cursor = null;
    if (!cursor) return queue.add({ kind: "key", key });
    if ("job" in cursor) return this.#mend(cursor, key);
    if (!key[cursor.what]) {
      this.cursor = cursor;
      return this.terminal.say(`Give the ${cursor.what} that belongs there, or cancel.`);
    }
    const { seat, place, empty } = cursor;
    if (empty > 1) this.cursor = { ...cursor, place: place + 1, empty: empty - 1 };
    queue.addToMend({ kind: "key", key: { [cursor.what]: key[cursor.what], seat, ...(empty ? {} : { place }) } });
  }

  /**
   * @param {{job: Job, isBefore?: boolean}} cursor
   * @param {Key} key
   */
  #mend({ job, isBefore }, key) {
    if (!this.queue.jobs.includes(job) || this.queue.isOut(job)) {
      this.terminal.say("That has been sent by now. Change it on the table.");
      this.terminal.draw();
    } else if (job.kind === "spin") this.queue.splice(job, 1, { ...job, outcome: key.outcome ?? job.outcome });
    else this.queue.splice(job, isBefore ? 0 : 1, { kind: "key", key });
  }

  // With nothing at stake, a card can begin the round. Bets are closed only on the dealer's word.
  #beginUnbidden() {
    const job = this.#dealJob();
    if (job.hands.length || !this.terminal.seen?.game?.takes_bare_results) this.queue.add({ ...job, isUnbidden: true });
    else this.closeBets();
  }

  /** @returns {DealJob} */
  #dealJob() {
    const { seen, bets, isByHand } = this.terminal;
    const hands = seen?.game ? bets.hands(seen.game, seen.table) : [];
    const shoe = isByHand && seen?.game?.has_shoe ? this.shoe : "";
    return { kind: "deal", hands, shoe, at: Date.now(), playedAt: this.lateTime || undefined };
  }
}
