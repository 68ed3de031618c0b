// From the queue's jobs to requests, and from their answers back to the table.

/** @import { Terminal } from "./terminal.js" */
/** @typedef {DealJob | (Job & {kind: "spin"})} Opening */

import { GivenUp, newKey, Problem } from "./api.js";
import { beginsARound, runOf } from "./queue.js";

const MOST_KEYS = 100;
const LATE_AFTER = 120_000; // a round that has waited this long for the connection is entered with its own time
export const TO_CHANGE_A_SPIN = 4000;

export class Courier {
  /** @param {Terminal} terminal */
  constructor(terminal) {
    this.terminal = terminal;
  }

  /**
   * @param {Job[]} jobs
   * @returns {Sending | Fault | number}
   */
  plan(jobs) {
    const job = /** @type {Job} */ (jobs[0]);
    const table = this.terminal.path;
    const round = `rounds/${this.terminal.round?.id}/`;
    /** @type {(path: string, body: object, count?: number) => Sending} */
    const sending = (path, body, count = 1) => ({ path: `${path}/?felt`, body, key: newKey(), count });
    switch (job.kind) {
      case "key": {
        const keys = runOf(jobs, (each) => each.kind === "key").slice(0, MOST_KEYS);
        return sending(`${round}keys`, { keys: keys.map((each) => each.kind === "key" && each.key) }, keys.length);
      }
      case "spin": {
        const wait = Math.min(TO_CHANGE_A_SPIN, job.at + TO_CHANGE_A_SPIN - Date.now());
        return wait > 0 ? wait : sending(`${table}rounds`, this.bodyOf(job));
      }
      case "deal":
        if (job.isUnbidden) return { code: "bets_open", detail: "Keys came before “No more bets”. They are kept." };
        return sending(`${table}rounds`, this.bodyOf(job));
      case "book":
        if (job.isUnbidden) return { code: "unbooked", detail: "This round has not been booked." };
        return sending(`${round}book`, job.body);
      case "note":
        return sending(table + job.route, job.body);
      case "unread":
        return { code: "unread", detail: `“${job.text.toUpperCase()}” is not a whole card.` };
      default:
        return sending(round + job.kind, job.body ?? {});
    }
  }

  /** @param {Opening} job */
  bodyOf(job) {
    if (job.kind === "spin") return { outcome: job.outcome, played_at: job.playedAt };
    // A live round takes its players from the seats as they stand. A late one has to name them.
    const hands = job.hands.map(({ player, ...hand }) => (job.playedAt ? { ...hand, player } : hand));
    return { hands, shoe: job.shoe, waits: this.terminal.isByHand, played_at: job.playedAt };
  }

  /**
   * @param {Sending} sending
   * @param {Job[]} jobs
   * @returns {Promise<{done: Job[], fault?: Fault}>}
   */
  async deliver(sending, jobs) {
    const { terminal } = this;
    const job = /** @type {Job} */ (jobs[0]);
    const sent = jobs.slice(0, sending.count);
    try {
      const answer = await (beginsARound(job) && terminal.isByHand
        ? this.#open(sending, job)
        : terminal.api.post(sending));
      terminal.took(job, answer);
      if (!answer.refusal) return { done: sent };
      const { done, fault } = await this.#refused(answer.refusal, sent[answer.taken] ?? job);
      return { done: [...sent.slice(0, answer.taken), ...done], fault };
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (terminal.lacksItsToken(error)) return new Promise(() => {}); // all is kept for after the reload
      return this.#refused({ code: error.code, detail: error.message }, job);
    }
  }

  /**
   * A round that grows late on the way is sent again with its time, under the same key. That is refused if the
   * first did arrive, so only one of the two is ever taken.
   * @param {Sending} sending
   * @param {Opening} job
   */
  async #open(sending, job) {
    const { api, queue } = this.terminal;
    try {
      if (!job.playedAt) return await api.post(sending, () => Date.now() - job.at > LATE_AFTER);
    } catch (error) {
      if (!(error instanceof GivenUp)) throw error;
      job.playedAt = api.byPitbooksClock(job.at);
      queue.resume();
    }
    const firstAnswer = (/** @type {Problem} */ error) =>
      error.code === "idempotency_key_reused" ? api.post(sending) : Promise.reject(error);
    return api.post({ ...sending, body: this.bodyOf(job) }).catch(firstAnswer);
  }

  /**
   * @param {Fault} fault
   * @param {Job} job
   * @returns {Promise<{done: Job[], fault?: Fault}>}
   */
  async #refused({ code, detail: bare }, job) {
    const { terminal } = this;
    const detail = code === "round_open" ? "The last round is still open." : terminal.wording.sentence(bare);
    terminal.isStale = true;
    if (job.kind === "note" && !terminal.isMachine) {
      terminal.notices.add(`${job.label} was refused. ${detail}`);
      return { done: [job] };
    }
    if (["round_over", "not_found"].includes(code)) {
      // It may have been voided, and the dealer must hear of that before the next round takes its place.
      terminal.show(await terminal.api.get(`rounds/${terminal.round?.id}/?felt`).catch(() => null));
      terminal.say("That round has already ended, so what was keyed for it is not used.");
      return { done: terminal.queue.restOfTheRound(job) };
    }
    const canBeMended = terminal.isByHand ? !["undo", "drop"].includes(job.kind) : beginsARound(job);
    if (canBeMended && !terminal.isMachine) return { done: [], fault: { code, detail } };
    // What was typed next counted on this, and where the server deals it could not be taken back.
    terminal.keyboard.forgetTypedAhead();
    terminal.say(detail);
    return { done: [job] };
  }
}
