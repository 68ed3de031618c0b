// Talking to Pitbook so that no bet is ever lost or made twice.
//
// A POST is written down, with its Idempotency-Key, before it is sent. It is sent again, unchanged, until
// Pitbook answers, even after a reload. Only then is it forgotten.

export class Problem extends Error {
  constructor({ code, detail, status }) {
    super(detail);
    Object.assign(this, { code, status });
  }
}

export class Api {
  constructor(store, onConnection) {
    this.store = store;
    this.onConnection = onConnection;
  }

  get(path) {
    return this.#untilAnswered(path, { method: "GET" });
  }

  // A request that holds a password is never written down.
  post(path, body = {}, { secret = false } = {}) {
    const key = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0"));
    const request = { path, body: JSON.stringify(body), key: key.join("") };
    if (!secret) this.store.set("unanswered", request);
    return this.#send(request);
  }

  // Finishes what an earlier load of the page had begun.
  resume() {
    const request = this.store.get("unanswered");
    return request ? this.#send(request) : null;
  }

  async #send({ path, body, key }) {
    const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
    try {
      const answer = await this.#untilAnswered(path, { method: "POST", body, headers });
      if (answer.hands) this.store.set("round", answer.id);
      return answer;
    } finally {
      this.store.set("unanswered", null);
    }
  }

  async #untilAnswered(path, request) {
    const headers = { ...request.headers, Authorization: `Bearer ${this.store.get("token")}` };
    for (let wait = 250; ; wait = Math.min(2 * wait, 3000)) {
      let response, answer;
      try {
        response = await fetch(`/api/v1/${path}`, { ...request, headers, signal: AbortSignal.timeout(8000) });
        answer = await response.json();
      } catch {
        answer = null; // it may or may not have arrived, and the key makes that not matter
      }
      const isAnswered = answer !== null && response.status < 500 && response.status !== 429;
      this.onConnection(isAnswered);
      if (isAnswered && response.ok) return answer;
      if (isAnswered) throw new Problem(answer);
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }
}

// What this browser remembers of one table.
export class Store {
  constructor(table) {
    this.prefix = `pitbook/${table}/`;
  }

  get(name) {
    return JSON.parse(localStorage.getItem(this.prefix + name));
  }

  set(name, value) {
    localStorage.setItem(this.prefix + name, JSON.stringify(value));
  }
}
