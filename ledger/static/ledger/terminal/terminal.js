// The table and its round as Pitbook last gave them, and the parts of the terminal that work on them.

import { Api, newKey, Problem } from "./api.js";
import { Bets } from "./bets.js";
import { Courier } from "./courier.js";
import { Dealing } from "./dealing.js";
import { part } from "./dom.js";
import { askForToken, changeDealer } from "./errands.js";
import { Keyboard } from "./keyboard.js";
import { Notices } from "./notices.js";
import { Queue } from "./queue.js";
import { Store } from "./store.js";
import { Wording } from "./wording.js";

const POLL_EVERY = 3000;

export class Terminal {
  isOffline = false;
  /** Something has been done that may have changed more than the round. */
  isStale = true;
  #isLooking = false;
  #answers = 0;

  /**
   * @param {string} code
   * @param {(terminal: Terminal) => void} onDraw
   */
  constructor(code, onDraw) {
    this.onDraw = onDraw;
    this.path = `tables/${encodeURIComponent(code)}/`;
    this.store = new Store(code);
    /** @type {Seen | null} */
    this.seen = this.store.get("seen", null);
    /** @type {Round | null} */
    this.round = this.store.get("felt", null);
    this.wording = new Wording();
    this.api = new Api(this.store, (isConnected) => this.#connected(isConnected));
    this.courier = new Courier(this);
    this.queue = new Queue(this.store, this.courier, () => this.#queueChanged());
    this.bets = new Bets(this.store);
    this.notices = new Notices(this);
    this.dealing = new Dealing(this);
    this.keyboard = new Keyboard(this);
  }

  get isByHand() {
    return this.seen?.table.dealt_by === "hand";
  }

  get isMachine() {
    return Boolean(this.seen && this.seen.table.credit !== null);
  }

  get isOpen() {
    return this.round?.state === "open";
  }

  async start() {
    if (!this.store.get("token", "")) return askForToken(this);
    this.queue.resume();
    setInterval(() => this.queue.isBusy || this.look(), POLL_EVERY);
    await this.untilLookedAt();
    const table = this.seen?.table;
    const isBetweenRounds = !this.isOpen && !this.queue.jobs.length;
    if (table?.state === "open" && !table.dealer && !this.isMachine && isBetweenRounds) changeDealer(this);
  }

  draw() {
    this.wording.currency = this.seen?.table.currency ?? this.wording.currency;
    this.wording.names = this.seen?.game?.names ?? {};
    this.onDraw(this);
    document.body.setAttribute("aria-busy", String(this.queue.isBusy || this.isStale));
  }

  /** @param {string} message It stays until the dealer next does something. */
  say(message) {
    Object.assign(part("message"), { textContent: message, hidden: !message });
  }

  /**
   * Pitbook has answered a job.
   * @param {Job} job
   * @param {Round | (Table & {amount?: string})} answer
   */
  took(job, answer) {
    this.#answers++;
    if ("hands" in answer) {
      if (answer.id === this.round?.id) this.#tellOfChanges(this.round, answer);
      const { cursor } = this.dealing;
      if (answer.ready && cursor && "job" in cursor && cursor.job.kind === "book") this.dealing.cursor = null;
      this.show(answer);
      this.isStale ||= answer.state !== "open" || job.kind === "deal";
      return;
    }
    if (this.seen) this.#see({ ...this.seen, table: answer });
    if (answer.amount) this.say(`Cashed out ${this.wording.money(answer.amount)}.`);
    else if (job.kind === "note" && !this.isMachine) this.say(`${job.label} is noted.`);
    if (answer.amount || job.kind === "drop") this.show(null);
    this.isStale = true;
  }

  /** @param {Round | null} round */
  show(round) {
    this.notices.follow(this.round, round);
    this.round = round;
    this.store.set("felt", round);
  }

  /**
   * For a request that holds a PIN or a password, and so is never written down. It waits its turn.
   * @param {string} path
   * @param {object} body
   * @param {AbortSignal} givenUp
   */
  async signFor(path, body, givenUp) {
    while (this.queue.isBusy && !givenUp.aborted) await pause();
    try {
      const answer = await this.api.post({ path: `${path}/?felt`, body, key: newKey() }, () => givenUp.aborted);
      if ("hands" in answer) this.show(answer);
      return answer;
    } finally {
      this.#answers++;
      this.isStale = true;
      this.look();
    }
  }

  async untilLookedAt() {
    while (this.isStale) await pause();
  }

  /** @param {Problem} problem */
  lacksItsToken(problem) {
    const lacks = problem.status === 401 || problem.code === "wrong_table";
    if (lacks) askForToken(this, problem.message);
    return lacks;
  }

  // A pit boss may void the round, another table may move the meter, and an abandoned hand is settled.
  async look() {
    if (this.#isLooking) return;
    this.#isLooking = true;
    const before = this.#answers;
    try {
      const [seen, round] = await this.#fetch();
      if (before !== this.#answers || this.queue.sending) return;
      this.isStale = false;
      this.#see(seen);
      const isAnothers = round?.state === "open" && round.id !== this.round?.id && !this.queue.jobs.length;
      if (isAnothers) this.bets.layAgain(round.hands); // another device began it
      this.show(round);
      this.dealing.followTheTable();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.isStale = false;
      if (!this.lacksItsToken(error)) this.say(error.message);
    } finally {
      this.#isLooking = false;
      this.#queueChanged();
    }
  }

  /** @returns {Promise<[Seen, Round | null]>} */
  async #fetch() {
    const { api, path } = this;
    /** @type {Table} */
    const table = await api.get(path);
    let game = this.seen?.game;
    if (game?.paytable !== table.paytable || game.version !== table.version) {
      game = table.paytable ? await api.get(`${path}game/`) : null;
    }
    const id = table.open_round ?? this.round?.id;
    const shoe = game?.has_shoe && this.dealing.shoe ? `?shoe=${encodeURIComponent(this.dealing.shoe)}` : "";
    const [round, pool, waiting, results] = await Promise.all([
      id && api.get(`rounds/${id}/?felt`).catch((error) => (error.status === 404 ? null : Promise.reject(error))),
      table.jackpot && api.get(`jackpots/${table.jackpot}/`),
      table.credit === null && api.get(`${path}approvals/`),
      game?.takes_bare_results && api.get(`${path}results/${shoe}`),
    ]);
    const seen = { table, game, meter: pool?.meter, toSign: waiting?.approvals ?? [], boards: results?.boards ?? [] };
    return [seen, round ?? null];
  }

  /**
   * @param {Round} before
   * @param {Round} after
   */
  #tellOfChanges(before, after) {
    const told = after.undone.slice(before.undone.length).map(({ seat, was, now }) => {
      return `${seat ? `Seat ${seat}` : "House"}: ${was} ${now ? `is now ${now}` : "is taken back"}.`;
    });
    if (told.length) this.say(this.wording.sentence(told.slice(0, 3).join(" ")) + (told.length > 3 ? " …" : ""));
    // A hit that was typed ahead for a hand that has just bust must not go to the next seat.
    const seat = before.felt?.deciding;
    const [had, has] = [before, after].map((round) => round.hands.find((hand) => hand.seat === seat)?.cards.length);
    if (had !== has && after.felt?.deciding && after.felt.deciding !== seat && this.keyboard.typedAhead.length) {
      this.keyboard.forgetTypedAhead();
      this.say(`Seat ${seat}'s hand is over, so the keys that were typed ahead are not used.`);
    }
  }

  /** @param {Seen} seen */
  #see(seen) {
    const stillThere = seen.table.seats.map((each) => each.seat);
    for (const { seat } of this.seen?.table.seats ?? []) if (!stillThere.includes(seat)) this.bets.clearSeat(seat);
    this.seen = seen;
    this.store.set("seen", seen);
  }

  #queueChanged() {
    this.draw();
    if (this.queue.isBusy) return;
    queueMicrotask(() => {
      this.keyboard.catchUp();
      if (this.isStale && !this.queue.isBusy) this.look();
    });
  }

  /** @param {boolean} isConnected */
  #connected(isConnected) {
    if (this.isOffline !== isConnected) return;
    this.isOffline = !isConnected;
    this.draw();
  }
}

const pause = () => new Promise((resolve) => setTimeout(resolve, 50));
