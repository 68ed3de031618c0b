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

export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Api {
  /** How far Pitbook's clock is ahead of this device's, in milliseconds. */
  ahead = 0;

  /**
   * @param {Store} store
   * @param {(isConnected: boolean) => void} onConnection
   */
  constructor(store, onConnection) {
    this.store = store;
    this.onConnection = onConnection;
  }

  /** @param {string} path */
  get(path) {
    return this.#untilAnswered(path, { method: "GET" });
  }

  /**
   * @param {Post} post
   * @param {AbortSignal} [givenUp]
   */
  post({ path, body, key }, givenUp) {
    const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
    return this.#untilAnswered(path, { method: "POST", body: JSON.stringify(body), headers }, givenUp);
  }

  /**
   * @param {string} path
   * @param {RequestInit} request
   * @param {AbortSignal} [givenUp]
   */
  async #untilAnswered(path, request, givenUp) {
    const headers = { ...request.headers, Authorization: `Bearer ${this.store.get("token", "")}` };
    for (let wait = 250; ; wait = Math.min(2 * wait, 2000)) {
      givenUp?.throwIfAborted();
      const response = await fetch(`/api/v1/${path}`, { ...request, headers, signal: AbortSignal.timeout(8000) }).catch(
        () => null,
      );
      const answer = await response?.json().catch(() => null);
      const isAnswered = Boolean(response && answer && response.status < 500 && response.status !== 429);
      this.onConnection(isAnswered);
      if (response && isAnswered) {
        this.ahead = Date.parse(response.headers.get("Date") ?? "") - Date.now() || 0;
        if (response.ok) return answer;
        throw new Problem(answer);
      }
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }
}
