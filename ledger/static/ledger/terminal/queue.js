// All that the dealer has done and Pitbook has yet to take, in order.
//
// A job is written down before it is sent, and forgotten only once it is answered. One that is refused stops the
// queue, with all that is behind it, until the dealer says what it should have been.

/** @import { Store } from "./store.js" */

/**
 * @typedef {object} Courier
 * @property {(jobs: Job[]) => Sending | Fault | number} plan The request for the first few jobs, why the first
 *   cannot go, or how long it should wait.
 * @property {(sending: Sending, jobs: Job[]) => Promise<{done: Job[], fault?: Fault}>} deliver
 */

export class Queue {
  #isRunning = false;
  #timer = 0;

  /**
   * @param {Store} store
   * @param {Courier} courier
   * @param {() => void} onChange
   */
  constructor(store, courier, onChange) {
    this.store = store;
    this.courier = courier;
    this.onChange = onChange;
    /** @type {{jobs: Job[], sending?: Sending, fault?: Fault}} */
    const kept = store.get("queue", { jobs: [] });
    this.jobs = kept.jobs;
    this.sending = kept.sending;
    this.fault = kept.fault;
  }

  get isBusy() {
    return this.jobs.length > 0 && !this.fault;
  }

  /** @param {Job} job It may already have arrived, so it can no longer be changed here. */
  isOut(job) {
    return this.jobs.indexOf(job) < (this.sending?.count ?? 0);
  }

  /** @param {Job[]} jobs */
  add(...jobs) {
    this.jobs.push(...jobs);
    this.#go();
  }

  /** @param {Job[]} jobs They go before a job that is stuck, which is then tried again. */
  addToMend(...jobs) {
    if (this.fault) this.splice(this.jobs[0], 0, ...jobs);
    else this.add(...jobs);
  }

  /** @param {Job[]} jobs */
  drop(jobs) {
    if (this.jobs[0] && jobs.includes(this.jobs[0])) this.fault = undefined;
    this.jobs = this.jobs.filter((job) => !jobs.includes(job) || this.isOut(job));
    this.#go();
  }

  /** @param {Job} from Those of its round from it on, without any buy-in or the like that came between. */
  restOfTheRound(from) {
    const later = this.jobs.slice(this.jobs.indexOf(from) + 1).filter((job) => job.kind !== "note");
    return [from, ...runOf(later, (job) => !beginsARound(job))];
  }

  /**
   * @param {Job | undefined} from
   * @param {number} count
   * @param {Job[]} others
   */
  splice(from, count, ...others) {
    const at = from ? this.jobs.indexOf(from) : -1;
    if (!from || at < 0 || this.isOut(from)) return;
    this.jobs.splice(at, count, ...others);
    if (at === 0) this.fault = undefined;
    this.#go();
  }

  /** @param {Partial<Fault>} more */
  amendFault(more) {
    this.fault &&= { ...this.fault, ...more };
    this.#changed();
  }

  resume() {
    this.#go();
  }

  async #go() {
    this.#changed();
    if (this.#isRunning) return;
    this.#isRunning = true;
    try {
      while (this.isBusy && this.#prepare()) await this.#send(/** @type {Sending} */ (this.sending));
    } finally {
      this.#isRunning = false;
    }
  }

  #prepare() {
    const planned = this.sending ?? this.courier.plan(this.jobs);
    clearTimeout(this.#timer);
    if (typeof planned === "number") this.#timer = setTimeout(() => this.#go(), planned);
    else if ("code" in planned) this.fault = planned;
    else this.sending = planned;
    this.#changed();
    return Boolean(this.sending);
  }

  /** @param {Sending} sending */
  async #send(sending) {
    const { done, fault } = await this.courier.deliver(sending, this.jobs);
    this.jobs = this.jobs.filter((job) => !done.includes(job));
    this.sending = undefined;
    this.fault = fault;
    // The dealer may already have taken back the very key that was refused.
    if (fault && this.jobs[1]?.kind === "undo") {
      this.jobs.splice(0, 2);
      this.fault = undefined;
    }
    this.#changed();
  }

  #changed() {
    this.store.set("queue", { jobs: this.jobs, sending: this.sending, fault: this.fault });
    this.onChange();
  }
}

/**
 * @param {Job} job
 * @returns {job is DealJob | (Job & {kind: "spin"})}
 */
export const beginsARound = (job) => job.kind === "deal" || job.kind === "spin";

/**
 * @param {Job[]} jobs
 * @param {(job: Job) => boolean} isAlike
 */
export function runOf(jobs, isAlike) {
  const end = jobs.findIndex((job) => !isAlike(job));
  return end < 0 ? jobs : jobs.slice(0, end);
}
