// All that the dealer has done and Pitbook has yet to take, in order.
//
// A job is written down before it is sent, and forgotten only once it is answered. One that is refused stops the
// queue, with all that is behind it, until the dealer says what it should have been.

/** @import { Store } from "./store.js" */

/**
 * @typedef {object} Courier
 * @property {(jobs: Job[]) => Sending | number} plan The request for the first few jobs, or how long they should wait.
 * @property {(sending: Sending, jobs: Job[]) => Promise<{done: number, fault?: Fault}>} deliver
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

  /** @param {Job} job */
  add(job) {
    this.jobs.push(job);
    this.#go();
  }

  /** @param {Job} job It goes before a job that is stuck, which is then tried again. */
  addToMend(job) {
    if (this.fault) this.splice(this.jobs[0], 0, job);
    else this.add(job);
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
    else this.sending = planned;
    this.#changed();
    return Boolean(this.sending);
  }

  /** @param {Sending} sending */
  async #send(sending) {
    const { done, fault } = await this.courier.deliver(sending, this.jobs);
    this.jobs.splice(0, done);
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
