// Playing cards.

import { h } from "../dom.js";
import { SUITS } from "../wording.js";

export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

/** @param {string | null | undefined} name */
export function card(name) {
  if (!name) return h("span.card.face-down", { role: "img", "aria-label": "Face-down card" });
  const suit = name.slice(-1);
  const face = [h("b", {}, name.slice(0, -1)), h("i", {}, SUITS[suit])];
  return h(`span.card.suit-${suit}`, { role: "img", "aria-label": name }, face);
}
