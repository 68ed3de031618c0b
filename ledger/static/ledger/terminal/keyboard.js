// Keys, from a dealer or a card reader. Cards and numbers are read here, and any other key presses its button.

/** @import { Terminal } from "./terminal.js" */

const KEYS_IN_USE = "tjqkabewyxnlmg";
const RANKS = "123456789tjqka";
const SUITS = "shdc";
const EVERYONE = "e";
const ONE_BURST = 250; // a reader's keys come closer together than this

export class Keyboard {
  #lastAt = 0;
  #hasJustRead = false;
  #chipBefore = 0;

  /** @param {Terminal} terminal */
  constructor(terminal) {
    this.terminal = terminal;
  }

  /** What has been typed of a card, a number or a decision for everyone. */
  get half() {
    return this.terminal.store.get("half", "");
  }

  set half(text) {
    this.terminal.store.set("half", text);
  }

  /** @returns {string[]} Where the server deals, what a key means depends on an answer that has yet to come. */
  get typedAhead() {
    return this.terminal.store.get("ahead", []);
  }

  /** @param {KeyboardEvent} event */
  hear(event) {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
    const key = event.key.toLowerCase();
    const isQuick = event.timeStamp - this.#lastAt < ONE_BURST;
    const endsACode = this.#hasJustRead && (key === "enter" || key === " " || (key === "tab" && isQuick));
    this.#lastAt = event.timeStamp;
    this.#hasJustRead = endsACode;
    if (!endsACode) this.terminal.say("");
    if (endsACode || (key.length === 1 && this.waitsItsTurn(key)) || this.#press(key, isQuick)) event.preventDefault();
    this.terminal.draw();
  }

  /** @param {string} key Or `#` and the id of a button. */
  waitsItsTurn(key) {
    const { terminal } = this;
    const waits = !terminal.seen || (!terminal.isByHand && terminal.queue.isBusy);
    if (waits) terminal.store.set("ahead", [...this.typedAhead, key]);
    return waits;
  }

  catchUp() {
    const { terminal } = this;
    while (terminal.seen && (terminal.isByHand || !terminal.queue.jobs.length) && this.typedAhead.length) {
      const [key = "", ...rest] = this.typedAhead;
      terminal.store.set("ahead", rest);
      if (key.length > 1) document.getElementById(key.slice(1))?.click();
      else this.#press(key, true);
      terminal.draw();
    }
  }

  forgetTypedAhead() {
    this.terminal.store.set("ahead", []);
  }

  /**
   * @param {string} key
   * @param {boolean} isQuick
   * @returns {boolean} Whether the key meant anything.
   */
  #press(key, isQuick) {
    const { half, terminal } = this;
    if (key.startsWith("arrow") && !shortcut(key)) return moveFocus(["arrowleft", "arrowup"].includes(key) ? -1 : 1);
    if (half && (key === "backspace" || key === "escape")) {
      this.half = "";
      return true;
    }
    if (half === EVERYONE) {
      this.half = "";
      return click(`${EVERYONE} ${key}`) || this.#press(key, isQuick);
    }
    const game = terminal.isByHand && terminal.seen?.game;
    const decides = game && !(half && SUITS.includes(key)) && Object.values(shortcuts(game.decisions));
    if (decides && decides.length > 0 && [EVERYONE, ...decides].includes(key)) terminal.dealing.beginUnbidden();
    if (key === EVERYONE && !half && document.querySelector(`[data-key^="${EVERYONE} "]`)) {
      this.half = EVERYONE;
      return true;
    }
    const isRead =
      game && (game.outcomes.length ? this.#readNumber(key, isQuick, game) : this.#readCard(key, isQuick, game));
    return Boolean(isRead) || click(key);
  }

  /**
   * @param {string} key
   * @param {boolean} isQuick
   * @param {Game} game
   */
  #readCard(key, isQuick, game) {
    const { half } = this;
    const { dealing, bets, seen } = this.terminal;
    const isInPlay = dealing.isInPlay || Boolean(dealing.cursor);
    if (key.length > 1 || (seen?.table.kept_as === "counted" && !game.takes_bare_results)) return false;
    if (half === "1" && key === "0" && (isInPlay || isQuick)) {
      this.half = "10";
      return true;
    }
    this.half = RANKS.includes(key) ? key : "";
    if (half && half !== "1" && SUITS.includes(key)) {
      if (!isInPlay) bets.choose({ chip: this.#chipBefore }); // the digit was a rank after all
      dealing.card((half === "t" ? "10" : half.toUpperCase()) + key.toUpperCase());
      this.#hasJustRead = true;
      return true;
    }
    this.#chipBefore = bets.chip;
    if (!isInPlay) return false;
    if (half === "1" && SUITS.includes(key)) {
      dealing.unread(half + key);
      return true;
    }
    if (half) dealing.unread(half);
    else if (SUITS.includes(key) && !shortcut(key)) dealing.unread(key);
    return RANKS.includes(key);
  }

  /**
   * @param {string} key
   * @param {boolean} isQuick
   * @param {Game} game
   */
  #readNumber(key, isQuick, game) {
    const { half } = this;
    const { dealing, bets, seen } = this.terminal;
    // While bets are open a digit is a chip, until Enter shows that it was the number.
    const isBetting = !(dealing.isInPlay || dealing.cursor || seen?.table.kept_as === "counted");
    if (/^\d$/.test(key)) {
      if (!half) this.#chipBefore = bets.chip;
      this.half = half.slice(isBetting ? -1 : 0) + key;
      return !isBetting || (half !== "" && isQuick);
    }
    this.half = "";
    this.#hasJustRead = half !== "" && (key === "enter" || key === " ");
    if (!half || (isBetting && !this.#hasJustRead)) return false;
    if (isBetting) bets.choose({ chip: this.#chipBefore });
    if (game.outcomes.includes(half)) dealing.outcome(half);
    else this.terminal.say(`There is no number ${half}.`);
    return this.#hasJustRead;
  }
}

/** @param {string} key */
function shortcut(key) {
  return /** @type {HTMLElement | null} */ (document.querySelector(`[data-key="${CSS.escape(key)}"]:enabled`));
}

/** @param {string} key */
function click(key) {
  const target = shortcut(key);
  target?.click();
  return Boolean(target);
}

/** @param {number} step Among the things that can be changed. */
function moveFocus(step) {
  const all = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-changeable]:enabled")]);
  const at = all.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  all.at(at < 0 ? Math.min(0, step) : (at + step) % all.length)?.focus();
  return all.length > 0;
}

/** @param {string[]} names Each gets the first of its letters that is free. */
export function shortcuts(names) {
  /** @type {Record<string, string>} */
  const keys = {};
  for (const name of names)
    keys[name] = [...name].find((letter) => !(KEYS_IN_USE + Object.values(keys)).includes(letter)) ?? "";
  return keys;
}
