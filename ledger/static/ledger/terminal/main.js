// The terminal: it holds the table and the round as the API last gave them, and draws one screen from them.

import { Api, Problem, Store } from "./api.js";
import { Bets } from "./bets.js";
import { MachineScreen } from "./machine.js";
import { ask, button, h, money, pence, words } from "./parts.js";
import { TableScreen } from "./table.js";

const POLL_EVERY = 3000;
const SIGN_IN = [
  { label: "Username", name: "username", required: true, autocapitalize: "none" },
  { label: "Password", name: "password", type: "password", required: true },
  { label: "Authenticator code, if you have one", name: "code", inputmode: "numeric" },
];

class Terminal {
  table = null;
  round = null;
  meter = null;
  isBusy = false;
  #changes = 0;
  #isOffline = false;

  constructor(code) {
    this.path = `tables/${encodeURIComponent(code)}/`;
    this.store = new Store(code);
    this.bets = new Bets(this.store);
    this.api = new Api(this.store, (isConnected) => {
      if (this.#isOffline === isConnected) this.say(isConnected ? "" : "No connection. Nothing is lost: trying again…");
      this.#isOffline = !isConnected;
    });
  }

  get isOpen() {
    return this.round?.state === "open";
  }

  async start() {
    if (location.hash) this.store.set("token", location.hash.slice(1));
    history.replaceState(null, "", location.pathname);
    if (!this.store.get("token")) return this.#askForToken();
    await this.#do(() => this.api.resume());
    setInterval(() => this.#poll(), POLL_EVERY);
  }

  deal(hands) {
    return this.#do(() => this.api.post(`${this.path}rounds/`, { hands }));
  }

  act(action) {
    return this.#do(() => this.api.post(`rounds/${this.round.id}/actions/`, action));
  }

  atTable(route, body, options) {
    return this.#do(() => this.api.post(`${this.path}${route}/`, body, options));
  }

  // The last round's results stay on the felt until a new chip goes down.
  clearRound() {
    this.#changes++;
    this.round = null;
    this.store.set("round", null);
    this.draw();
  }

  say(message) {
    Object.assign(document.getElementById("message"), { textContent: message, hidden: !message });
  }

  draw() {
    if (!this.table) return;
    this.screen ??= this.table.credit === null ? new TableScreen(this) : new MachineScreen(this);
    const [root, focused] = [document.getElementById("terminal"), document.activeElement?.id];
    root.replaceChildren(this.#header(), ...this.screen.view());
    if (focused) document.getElementById(focused)?.focus();
  }

  // One thing at a time: a click that comes while a request is out is dropped, and never queued.
  async #do(request) {
    if (this.isBusy) return;
    this.#setBusy(true);
    this.say("");
    try {
      const answer = await Promise.resolve(request()).catch((error) => this.#complain(error));
      if (answer?.amount) this.say(`Cashed out ${money(pence(answer.amount), answer.currency)}.`);
      Object.assign(this, await this.#look());
      if (answer?.hands) this.bets.taken(answer);
    } catch (error) {
      this.#complain(error);
    } finally {
      this.#setBusy(false);
      this.draw();
    }
  }

  async #look() {
    const table = await this.api.get(this.path);
    const id = table.open_round ?? this.store.get("round");
    const forgotten = (error) => (error.status === 404 ? null : Promise.reject(error));
    const [round, pool] = await Promise.all([
      id && this.api.get(`rounds/${id}/`).catch(forgotten),
      table.jackpot && this.api.get(`jackpots/${table.jackpot}/`),
    ]);
    if (table.open_round) this.store.set("round", id);
    return { table, round, meter: pool?.meter ?? null };
  }

  // A pit boss may void the round, another table may move the meter, and an abandoned hand is settled.
  async #poll() {
    if (this.isBusy || this.#isOffline || !this.table) return;
    const before = this.#changes;
    const seen = await this.#look().catch((error) => this.#complain(error));
    const { table, round, meter } = this;
    if (!seen || before !== this.#changes || JSON.stringify(seen) === JSON.stringify({ table, round, meter })) return;
    Object.assign(this, seen);
    this.draw();
  }

  #setBusy(isBusy) {
    this.#changes++;
    this.isBusy = isBusy;
    document.body.setAttribute("aria-busy", isBusy);
  }

  #complain(error) {
    if (!(error instanceof Problem)) throw error;
    this.say(error.message);
    if (error.status === 401 || error.code === "wrong_table") this.#askForToken();
  }

  async #askForToken() {
    if (document.getElementById("dialog").open) return;
    const field = { label: "The token that the admin showed when this terminal was added", name: "token", required: true };
    const given = await ask("Connect this terminal", [field], "Connect");
    if (!given) return this.say("This terminal needs its token. Reload the page to give it.");
    this.store.set("token", given.token.replace(/[^\x21-\x7e]/g, ""));
    location.reload();
  }

  #header() {
    const { table } = this;
    const amount = (value) => money(pence(value), table.currency);
    const limits = Object.entries(table.limits).map(([wager, each]) => `${words(wager)} ${amount(each.minimum)}–${amount(each.maximum)}`);
    const signIn = async () => {
      const details = await ask("Dealer, sign in", SIGN_IN, "Sign in");
      if (details) this.atTable("sign-in", details, { secret: true });
    };
    const misdeal = async () => {
      const id = this.round.id;
      const details = await ask("Misdeal: a pit boss signs", [...SIGN_IN, { label: "Reason", name: "reason", required: true }], "Void the round");
      if (details) this.#do(() => this.api.post(`rounds/${id}/void/`, details, { secret: true }));
    };
    const dealer = table.dealer
      ? button("sign-out", `Sign out ${table.dealer}`, () => this.atTable("sign-out"), { disabled: this.isOpen })
      : button("sign-in", "Dealer, sign in", signIn);
    return h("header", {},
      h("h1", {}, table.code),
      table.state === "closed" && h("strong.closed", {}, "Closed"),
      h("p", {}, [...limits, `${table.paytable} v${table.version}`].join(" · ")),
      this.isOpen && button("misdeal", "Misdeal", misdeal),
      table.credit === null && dealer);
  }
}

const terminal = new Terminal(document.body.dataset.table);

// The second click of a double click would land on whatever the first one's answer put there. Chips are the exception.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && !event.target.closest(".spot, #one, #undo")) event.stopPropagation();
}, { capture: true });

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const key = CSS.escape(event.key.toLowerCase());
  const target = document.querySelector(`:is([aria-keyshortcuts="${key}"], [data-key~="${key}"]):enabled`);
  if (!target || terminal.isBusy) return;
  event.preventDefault();
  target.click();
});

window.addEventListener("hashchange", () => location.reload());
terminal.start();
