// What this browser remembers of one table. All that is in hand is kept here, so a reload loses none of it.

export class Store {
  /** @param {string} table Its code, in any case. */
  constructor(table) {
    const tokens = Object.keys(localStorage).filter((name) => name.endsWith("/token"));
    const wanted = `pitbook/${table}/token`;
    const known = tokens.includes(wanted) ? wanted : tokens.find((name) => name.toLowerCase() === wanted.toLowerCase());
    this.prefix = (known ?? wanted).slice(0, -"token".length);
  }

  /**
   * @template T
   * @param {string} name
   * @param {T} otherwise
   * @returns {T}
   */
  get(name, otherwise) {
    return JSON.parse(localStorage.getItem(this.prefix + name) ?? "null") ?? otherwise;
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  set(name, value) {
    localStorage.setItem(this.prefix + name, JSON.stringify(value ?? null));
  }

  /**
   * Two pages that shared one queue would each send it.
   * @param {() => void} giveWay Called if another page then opens this table.
   */
  claim(giveWay) {
    this.set("claimed", Math.random());
    addEventListener("storage", (event) => event.key === `${this.prefix}claimed` && giveWay());
  }
}
