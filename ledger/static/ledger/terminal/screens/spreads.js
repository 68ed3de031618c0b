// A seat's cards, or the house's, each of which can be tapped to change it.

/** @import { Terminal } from "../terminal.js" */

import { button, h } from "../dom.js";
import { card } from "./cards.js";

/**
 * @param {Terminal} terminal
 * @param {number} seat 0 for the house.
 * @param {Spread[]} all
 */
export function spreads(terminal, seat, all) {
  const { dealing } = terminal;
  const { cursor, canCorrect, cardsOnTheirWay } = dealing;
  const mayShow = dealing.round?.hands.find((hand) => hand.seat === seat)?.choices.includes("show");
  const empty = all.flatMap((spread) => spread.slots).filter((slot) => !slot.card);

  /** @param {Slot} slot */
  const drawn = ({ place, card: name, turn }) => {
    const gathered =
      cursor &&
      "seat" in cursor &&
      cursor.seat === seat &&
      place < cursor.place &&
      cursor.keys?.at(place - cursor.place)?.card;
    const onItsWay = name ? undefined : gathered || (turn === null ? undefined : cardsOnTheirWay[turn]);
    const isPointedAt =
      cursor && "seat" in cursor && cursor.what === "card" && cursor.seat === seat && cursor.place === place;
    const isNext = canCorrect && (cursor ? isPointedAt : turn === cardsOnTheirWay.length);
    /** @type {Cursor} */
    const here =
      name || onItsWay
        ? { what: "card", seat, place, empty: 0 }
        : { what: "card", seat, place: empty[0]?.place ?? place, empty: empty.length };
    return button(`slot-${seat}-${place}`, card(name ?? onItsWay), () => dealing.point(isPointedAt ? null : here), {
      kind: `slot.${isNext ? "is-next" : ""}.${onItsWay ? "is-on-its-way" : ""}`,
      disabled: !canCorrect || !(name || onItsWay || mayShow),
      "data-changeable": Boolean(name),
    });
  };

  // After a split, the hands that are still to be played have one card each.
  const isSplit = all.length > 1 && dealing.round?.felt?.deciding === seat;
  const inPlay = isSplit && all.findLast((spread) => spread.slots.length > 1)?.slots;
  return all.map(({ label, note, slots }) =>
    h(
      `div.spread.of-${slots.length}.${slots === inPlay ? "is-in-play" : ""}`,
      {},
      label && h("h3", {}, label),
      h("div.slots", {}, slots.map(drawn)),
      note && h("b.total", {}, terminal.wording.words(note)),
    ),
  );
}
