// The line that says what is wanted next, and shows what has been keyed and is not yet on the table.

/** @import { Terminal } from "../terminal.js" */

import { button, h } from "../dom.js";
import { SUITS } from "../wording.js";
import { undo } from "./keypad.js";

/** @param {Terminal} terminal */
export function prompt(terminal) {
  const { dealing, queue, keyboard } = terminal;
  const { cursor } = dealing;
  const placed = slotsOf(dealing.round).filter(
    ({ turn }) => turn !== null && turn < dealing.cardsOnTheirWay.length,
  ).length;
  const waiting = queue.jobs.slice(placed).map((job, at) =>
    button(`waiting-${at}`, labelOf(terminal, job), () => dealing.point({ job }), {
      kind: `waiting.${cursor && "job" in cursor && cursor.job === job ? "is-next" : ""}.${queue.fault && !at ? "is-stuck" : ""}`,
      disabled: queue.isOut(job) || !["key", "unread", "spin"].includes(job.kind),
      "data-changeable": true,
    }),
  );
  const isOnACard = cursor && "seat" in cursor && cursor.what === "card" && !cursor.empty && !cursor.slides;
  const canSlide = isOnACard && terminal.seen?.game?.cards_slide;
  const last = queue.jobs.at(-1);
  const canUnbook =
    last?.kind === "book" && !queue.isOut(last) && !cursor && terminal.seen?.table.kept_as !== "counted";
  const half = dealing.isInPlay || terminal.seen?.table.kept_as === "counted" ? keyboard.half : "";
  const typed = [...keyboard.typedAhead.filter((key) => key.length === 1), half].join(" ").trim().toUpperCase();
  return h(
    "div.prompt",
    {},
    h("p", { id: "prompt", "aria-live": "polite" }, wanted(terminal)),
    h(
      `div.queue.${queue.fault ? "" : "from-the-end"}`,
      { id: "queue" },
      h("div", {}, waiting, typed && h("kbd", {}, typed)),
    ),
    canSlide && [
      button("missed", "One was missed before it", () => dealing.point({ ...cursor, slides: true }), { key: "+" }),
      button("take-out", "Take it out", () => dealing.takeOut(), { "data-key": "delete" }),
    ],
    canUnbook && undo(terminal),
    cursor && button("stop-changing", "Cancel", () => dealing.point(null), { "data-key": "escape" }),
  );
}

/**
 * @param {Terminal} terminal
 * @param {Job} job
 */
export function labelOf({ wording }, job) {
  switch (job.kind) {
    case "key": {
      const { card, decision = "change", outcome, all } = job.key;
      return card
        ? card.slice(0, -1) + SUITS[card.slice(-1)]
        : (outcome ?? (all ? `All ${decision}` : wording.words(decision)));
    }
    case "unread":
      return `${job.text.toUpperCase()}?`;
    case "spin":
      return job.outcome;
    case "note":
      return job.label;
    case "deal":
      return "No more bets";
    default:
      return wording.words(job.kind);
  }
}

/** @param {Terminal} terminal */
function wanted({ dealing, queue, seen }) {
  const { round, cursor, cardsOnTheirWay } = dealing;
  if (cursor && "job" in cursor) return cursor.isBefore ? "Key what was missed" : "Key what it should be";
  if (cursor) {
    const whose = cursor.seat ? `seat ${cursor.seat}` : "the house";
    if (cursor.slides) return "The card that was missed";
    return cursor.empty ? `A card for ${whose}` : `The right ${cursor.what} for ${whose}`;
  }
  const call = round?.felt?.call ?? "";
  if (queue.fault || queue.jobs.length > cardsOnTheirWay.length) return "";
  if (round?.state !== "open") {
    const isCounted = seen?.table.kept_as === "counted";
    return [call, isCounted ? "Key the next result" : round?.state === "settled" ? "Booked" : "Place your bets"]
      .filter(Boolean)
      .join(". ");
  }
  const next = slotsOf(round).find((slot) => slot.turn === cardsOnTheirWay.length);
  const deciding = !queue.jobs.length && round.felt?.deciding;
  const steps = [
    round.ready && "Check it, and book",
    next && `A card for ${next.whose}`,
    deciding && `Seat ${deciding} to decide`,
    round.outcome_due && "Tap the number",
  ];
  return [!queue.jobs.length && call, steps.find(Boolean)].filter(Boolean).join(". ");
}

/** @param {Round | null} round */
function slotsOf(round) {
  /** @type {(spreads: Spread[], seat?: number) => (Slot & {whose: string})[]} */
  const named = (spreads, seat) =>
    spreads.flatMap(({ label, slots }) =>
      slots.map((slot) => ({ ...slot, whose: seat ? `seat ${seat}` : `the ${label.toLowerCase()}` })),
    );
  return round?.felt
    ? [...named(round.felt.house), ...round.felt.seats.flatMap((each) => named(each.spreads, each.seat))]
    : [];
}
