// Talking to Pitbook. A request is sent again, unchanged, until it is answered: its key makes that safe.

/** @import { Store } from "./store.js" */

export class Problem extends Error {
  /** @param {{code: string, detail: string, status: number}} problem */
  constructor({ code, detail, status }) {
    super(detail);
    this.code = code;
    this.status = status;
  }
}

export class GivenUp extends Error {}

const CLOCK_SLACK = 3000; // an answer gives the time to the second, and following it closely would reorder late rounds
const MOST_FAILURES = 4; // then the dealer is told, or one bad request would stop the table for good

export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Api {
  /**
   * @param {Store} store
   * @param {(isConnected: boolean) => void} onConnection
   */
  constructor(store, onConnection) {
    this.store = store;
    this.onConnection = onConnection;
  }

  /** @param {number} moment By this device's clock, which may be wrong. */
  byPitbooksClock(moment) {
    return new Date(moment + this.store.get("clock", 0)).toISOString();
  }

  /** @param {Response} response */
  #setClock(response) {
    const ahead = Date.parse(response.headers.get("Date") ?? "") - Date.now();
    if (Math.abs(ahead - this.store.get("clock", 0)) > CLOCK_SLACK) this.store.set("clock", ahead);
  }

  /** @param {string} path */
  get(path) {
    return this.#untilAnswered(path, { method: "GET" });
  }

  /**
   * @param {Post} post
   * @param {() => boolean} [hasGivenUp]
   */
  post({ path, body, key }, hasGivenUp) {
    const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
    return this.#untilAnswered(path, { method: "POST", body: JSON.stringify(body), headers }, hasGivenUp);
  }

  /**
   * @param {string} path
   * @param {RequestInit} request
   * @param {() => boolean} [hasGivenUp]
   */
  async #untilAnswered(path, request, hasGivenUp) {
    const headers = { ...request.headers, Authorization: `Bearer ${this.store.get("token", "")}` };
    let failures = 0;
    for (let wait = 250; ; wait = Math.min(2 * wait, 2000)) {
      if (hasGivenUp?.()) throw new GivenUp();
      const response = await fetch(`/api/v1/${path}`, { ...request, headers, signal: AbortSignal.timeout(8000) }).catch(
        () => null,
      );
      const answer = await response?.json().catch(() => null);
      const status = response?.status ?? 0;
      const keepsFailing = status === 500 && ++failures > MOST_FAILURES;
      const isAnswered = Boolean(answer) && (keepsFailing || (status < 500 && status !== 429));
      this.onConnection(isAnswered);
      if (response && isAnswered) {
        this.#setClock(response);
        if (response.ok) return answer;
        throw new Problem(answer);
      }
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }
}
