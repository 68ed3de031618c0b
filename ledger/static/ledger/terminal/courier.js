// From the queue's jobs to requests, and from their answers back to the table.

/** @import { Terminal } from "./terminal.js" */

import { newKey, Problem } from "./api.js";

const MOST_KEYS = 100;
const LATE_AFTER = 120_000; // a round that has waited this long for the connection is entered with its own time
export const TO_CHANGE_A_SPIN = 4000;

/** @param {Job} job */
const beginsARound = (job) => job.kind === "deal" || job.kind === "spin";

export class Courier {
  /** @param {Terminal} terminal */
  constructor(terminal) {
    this.terminal = terminal;
  }

  /**
   * @param {Job[]} jobs
   * @returns {Sending | number}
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
        return wait > 0 ? wait : sending(`${table}rounds`, { outcome: job.outcome, played_at: this.#lateTime(job.at) });
      }
      case "deal":
        return sending(`${table}rounds`, this.bodyOf(job));
      case "note":
        return sending(table + job.route, job.body);
      case "unread":
        return sending("", {});
      default:
        return sending(round + job.kind, job.body ?? {});
    }
  }

  /** @param {DealJob} job */
  bodyOf(job) {
    const isByHand = this.terminal.isByHand;
    const playedAt = job.playedAt ?? (isByHand ? this.#lateTime(job.at) : undefined);
    // A live round takes its players from the seats as they stand. A late one has to name them.
    const hands = job.hands.map(({ player, ...hand }) => (playedAt ? { ...hand, player } : hand));
    return { hands, shoe: job.shoe, waits: isByHand, played_at: playedAt };
  }

  /**
   * @param {Sending} sending
   * @param {Job[]} jobs
   * @returns {Promise<{done: number, fault?: Fault}>}
   */
  async deliver(sending, jobs) {
    const job = /** @type {Job} */ (jobs[0]);
    if (job.kind === "unread") {
      return { done: 0, fault: { code: "unread", detail: `“${job.text.toUpperCase()}” is not a whole card.` } };
    }
    if (job.kind === "deal" && job.isUnbidden) {
      return { done: 0, fault: { code: "bets_open", detail: "A card came before “No more bets”. It is kept." } };
    }
    try {
      const answer = await this.terminal.api.post(sending);
      this.terminal.took(job, answer);
      return answer.refusal ? this.#refused(answer.refusal, jobs, answer.taken) : { done: sending.count };
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (this.terminal.lacksItsToken(error)) return new Promise(() => {}); // all is kept for after the reload
      return this.#refused({ code: error.code, detail: error.message }, jobs, 0);
    }
  }

  /**
   * @param {Fault} fault
   * @param {Job[]} jobs
   * @param {number} taken
   */
  #refused(fault, jobs, taken) {
    const { terminal } = this;
    const job = /** @type {Job} */ (jobs[taken]);
    const detail = terminal.wording.sentence(fault.detail);
    const restOfTheRound = runOf(jobs.slice(taken), (each) => each.kind !== "note" && !beginsARound(each)).length;
    terminal.isStale = true;
    if (job.kind === "note" && !terminal.isMachine) {
      terminal.notices.add(`${job.label} was refused. ${detail}`);
      return { done: 1 };
    }
    if (["round_over", "not_found"].includes(fault.code)) {
      terminal.say("That round has already ended, so what was keyed for it is not used.");
      return { done: taken + Math.max(1, restOfTheRound) };
    }
    const canBeMended = terminal.isByHand ? !["undo", "drop"].includes(job.kind) : beginsARound(job);
    if (canBeMended && !terminal.isMachine) return { done: taken, fault: { ...fault, detail } };
    // What was typed next counted on this, and where the server deals it could not be taken back.
    terminal.keyboard.forgetTypedAhead();
    terminal.say(detail);
    return { done: taken + 1 };
  }

  /** @param {number} at */
  #lateTime(at) {
    return Date.now() - at > LATE_AFTER ? new Date(at + this.terminal.api.ahead).toISOString() : undefined;
  }
}

/**
 * @param {Job[]} jobs
 * @param {(job: Job) => boolean} isAlike
 */
export function runOf(jobs, isAlike) {
  const end = jobs.findIndex((job) => !isAlike(job));
  return end < 0 ? jobs : jobs.slice(0, end);
}
