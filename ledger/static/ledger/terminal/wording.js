// Money and names, as the dealer reads them. Sums are worked in pence.

/** @param {string | number} amount */
export const pence = (amount) => Math.round(Number(amount) * 100);

/** @param {number} pennies */
export const plain = (pennies) => (pennies / 100).toFixed(2);

/** @param {number[]} amounts */
export const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

/** @type {Record<string, string>} */
export const SUITS = { S: "♠", H: "♥", D: "♦", C: "♣" };

export class Wording {
  currency = "GBP";
  /** @type {Record<string, string>} */
  names = {};

  /** @param {string | number} amount As the API writes it, or else in pence. */
  money(amount, { signed = false } = {}) {
    const pennies = typeof amount === "string" ? pence(amount) : amount;
    return new Intl.NumberFormat("en-GB", {
      style: "currency",
      currency: this.currency,
      currencyDisplay: "narrowSymbol",
      minimumFractionDigits: pennies % 100 ? 2 : 0,
      maximumFractionDigits: 2,
      signDisplay: signed ? "exceptZero" : "auto",
    }).format(pennies / 100);
  }

  /** @param {string} name Such as `pair_plus`. */
  words(name) {
    return this.names[name] ?? name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
  }

  /** @param {string} text The rules know no currency, so their sentences give sums bare, and cards as codes. */
  sentence(text) {
    const withSigns = text.replace(/\b(10|[2-9JQKA])([SHDC])\b/g, (_, rank, suit) => rank + SUITS[suit]);
    return withSigns.replace(/(?<=^|\s)\d[\d,]*\.\d\d(?![\d%])/g, (bare) => this.money(bare.replaceAll(",", "")));
  }
}
