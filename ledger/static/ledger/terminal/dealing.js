// What the dealer does in a round. None of it waits for an answer: it joins the queue, and Pitbook places it.

/** @import { Terminal } from "./terminal.js" */

import { TO_CHANGE_A_SPIN } from "./courier.js";
import { beginsARound, runOf } from "./queue.js";

const TO_CHANGE_A_NUMBER = 10_000; // after that, another may be the next spin's

export class Dealing {
  /** @type {Cursor | null} What the next card or decision replaces, or where it goes. */
  cursor = null;
  #numberKeyedAt = 0;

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
    const { jobs, fault } = this.queue;
    const next = jobs.findIndex((job) => job.kind === "deal");
    const isStuckOnIt = fault && (next > 0 || fault.code === "round_open");
    return next < 0 || isStuckOnIt ? this.terminal.round : null;
  }

  /** The bets that are closed, of a round that Pitbook has yet to open. One that it has refused comes first. */
  get closedBets() {
    const { jobs, fault } = this.queue;
    if (this.round || fault?.isChangingBets) return null;
    if (fault && jobs[0]?.kind === "deal") return jobs[0].hands;
    const last = jobs.findLast(beginsARound);
    return this.isInPlay && last?.kind === "deal" ? last.hands : null;
  }

  get canCorrect() {
    const isLeft = !this.queue.fault && this.queue.jobs.some((job) => job.kind === "book" || job.kind === "drop");
    return this.terminal.isByHand && this.round?.state === "open" && !isLeft;
  }

  /** Nothing has been keyed since the bets closed. */
  get isAtItsBets() {
    const last = this.queue.jobs.findLast((job) => job.kind !== "note");
    const { felt, hands = [] } = this.terminal.round ?? {};
    const spreads = felt ? [...felt.house, ...felt.seats.flatMap((seat) => seat.spreads)] : [];
    const hasBegun =
      spreads.some(({ slots }) => slots.some((slot) => slot.card)) || hands.some((hand) => hand.decisions.length);
    return last ? last.kind === "deal" : Boolean(felt?.can_be_dropped) && !hasBegun && !this.terminal.round?.ready;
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
    const kept = this.store.get("paid", { id: "", nets: /** @type {Record<string, string>} */ ({}) });
    const payable = this.round?.hands.filter((hand) => this.round?.id === kept.id && !hand.held) ?? [];
    return Object.fromEntries(
      Object.entries(kept.nets).filter(([seat]) => payable.some((hand) => hand.seat === Number(seat))),
    );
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
    const [job, waiting] = [this.dealJob(), this.queue.jobs[0]];
    this.terminal.bets.remember();
    this.store.set("late", "");
    this.terminal.keyboard.half = "";
    if (this.queue.fault?.isChangingBets && waiting?.kind === "deal") {
      this.queue.splice(waiting, 1, { ...job, playedAt: job.playedAt ?? waiting.playedAt });
    } else this.queue.add(job);
  }

  /** @param {string} card */
  card(card) {
    this.beginUnbidden();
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
    if (this.cursor || this.terminal.seen?.table.kept_as !== "counted") {
      const isAChange = this.cursor || Date.now() - this.#numberKeyedAt < TO_CHANGE_A_NUMBER;
      this.beginUnbidden();
      this.#key(isAChange ? { outcome, seat: 0, place: 1 } : { outcome });
      this.#numberKeyedAt = Date.now();
    } else if (last?.kind === "spin" && Date.now() - last.at < TO_CHANGE_A_SPIN && !queue.isOut(last)) {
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
    else if (this.isInPlay) queue.add({ kind: this.isAtItsBets ? "drop" : "undo" });
    else this.terminal.say("No round is in play. One that is booked can no longer be undone here.");
  }

  book() {
    this.cursor = null;
    this.queue.add(this.bookJob());
  }

  /** “No more bets” has come with a round still in play. */
  goOnUnbooked() {
    if (!this.isAtItsBets) this.queue.add({ ...this.bookJob(), isUnbidden: true }, this.dealJob());
  }

  // With nothing at stake, a card can begin the round. Bets are closed only on the dealer's word.
  beginUnbidden() {
    if (this.isInPlay || this.cursor || this.queue.fault?.isChangingBets) return;
    const job = this.dealJob();
    if (job.hands.length || !this.terminal.seen?.game?.takes_bare_results) this.queue.add({ ...job, isUnbidden: true });
    else this.closeBets();
  }

  /** Every card from the one that is pointed at was keyed one place too late. */
  takeOut() {
    const { cursor } = this;
    this.cursor = null;
    if (cursor && "seat" in cursor)
      this.queue.addToMend({ kind: "key", key: { seat: cursor.seat, place: cursor.place, slides: true } });
  }

  /** Pitbook has been asked afresh how things stand. */
  followTheTable() {
    const { queue } = this;
    const [stuck] = queue.fault ? queue.jobs : [];
    const { isOpen } = this.terminal;
    if (!isOpen && this.cursor && !("job" in this.cursor)) this.cursor = null;
    if (stuck && isOpen && queue.fault?.code === "outside_limits")
      queue.drop([stuck]); // leave has opened it
    else if (stuck && !isOpen && !beginsARound(stuck)) queue.drop(queue.restOfTheRound(stuck)); // it was voided
  }

  /**
   * @param {boolean} [isOnTheFelt] Or else it is for a later round, of which no payment has been recorded.
   * @returns {Job & {kind: "book"}}
   */
  bookJob(isOnTheFelt = !this.queue.jobs.some(beginsARound)) {
    const paid = isOnTheFelt ? Object.entries(this.reallyPaid) : [];
    return { kind: "book", body: { results: paid.map(([seat, result]) => ({ seat: Number(seat), result })) } };
  }

  /** @returns {DealJob} */
  dealJob() {
    const { seen, bets, isByHand } = this.terminal;
    const players = new Map(seen?.table.seats.map(({ seat, player }) => [seat, player]));
    for (const job of this.queue.jobs) {
      if (job.kind === "note" && job.body.seat) players.set(job.body.seat, job.body.player ?? "");
    }
    const hands = seen?.game
      ? bets.hands(seen.game, seen.table).map((hand) => ({ ...hand, player: players.get(hand.seat) }))
      : [];
    const shoe = isByHand && seen?.game?.has_shoe ? this.shoe : "";
    this.#numberKeyedAt = 0;
    return { kind: "deal", hands, shoe, at: Date.now(), playedAt: this.lateTime || undefined };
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
    const { seat, place, empty, slides } = cursor;
    const keys = [
      ...(cursor.keys ?? []),
      { [cursor.what]: key[cursor.what], seat, ...(empty ? {} : { place, slides }) },
    ];
    // A queue that is stuck starts again with the first of them, so they must all go in together.
    const waits = empty > 1 && queue.fault;
    if (empty > 1) this.cursor = { ...cursor, place: place + 1, empty: empty - 1, keys: waits ? keys : [] };
    if (waits) this.terminal.draw();
    else queue.addToMend(...keys.map((key) => ({ kind: /** @type {const} */ ("key"), key })));
  }

  /**
   * @param {{job: Job, isBefore?: boolean}} cursor
   * @param {Key} key
   */
  #mend({ job, isBefore }, key) {
    if (!this.queue.jobs.includes(job) || this.queue.isOut(job)) {
      this.terminal.say("That has been sent by now. Change it on the table.");
      this.terminal.draw();
    } else if (job.kind === "book") {
      this.cursor = { job, isBefore };
      this.queue.splice(job, 0, { kind: "key", key });
    } else if (job.kind === "spin") this.queue.splice(job, 1, { ...job, outcome: key.outcome ?? job.outcome });
    else this.queue.splice(job, isBefore ? 0 : 1, { kind: "key", key });
  }
}
