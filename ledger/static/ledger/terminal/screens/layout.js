// A layout that all the seats share, as roulette's is. Each seat has a colour.

/** @import { Terminal } from "../terminal.js" */

import { seatsAt } from "../bets.js";
import { ask } from "../dialog.js";
import { button, h, lettering } from "../dom.js";
import { offerForSeat } from "../errands.js";
import { pence } from "../wording.js";
import { chipInHand, chipping } from "./rack.js";
import { result } from "./results.js";
import { seatName } from "./seats.js";

const REACH = 0.21; // of a line between boxes, in boxes
const NEIGHBOURS = 2; // on each side

/**
 * @param {Terminal} terminal
 * @param {Table} table
 * @param {Game} game
 * @param {Layout} layout
 */
export function cloth(terminal, table, game, layout) {
  const { dealing, queue, bets } = terminal;
  const takesANumber =
    terminal.isByHand && (dealing.isInPlay || table.kept_as === "counted" || Boolean(dealing.cursor));
  const takesBets = !takesANumber && !dealing.isInPlay;
  const keyed = queue.jobs.map((job) => (job.kind === "spin" ? job.outcome : job.kind === "key" && job.key.outcome));
  const outcome = keyed.findLast(Boolean) || dealing.round?.outcome;

  /** @param {LayoutPlace} place */
  const betting = (place) => ({
    id: `place-${place.bet.replaceAll(" ", "-")}`,
    role: "button",
    "aria-label": terminal.wording.words(place.bet),
    ...chipping(terminal, table, (chip) => {
      const [only, ...more] = place.covers;
      lay(
        terminal,
        bets.isWithNeighbours && only && !more.length ? neighbours(layout, only) : { [place.bet]: 1 },
        chip,
      );
    }),
  });
  const boxes = layout.boxes.map((box) => {
    const { label, x, y, width, height, colour } = box;
    const own = layout.places.find((place) => isWithin(place, box));
    const naming = {
      id: `outcome-${label}`,
      role: "button",
      "aria-label": label,
      onclick: () => dealing.outcome(label),
    };
    const does = takesBets && own ? betting(own) : takesANumber && game.outcomes.includes(label) ? naming : {};
    return h(
      `g.box.${colour}.${label === outcome ? "has-won" : ""}`,
      {},
      h("rect", { x, y, width, height, ...does }),
      lettering(label, x + width / 2, y + (height > 1 ? height / 2 - 0.4 : 0.36)),
    );
  });
  // Corners come after edges, so that they lie on top.
  const onLines = layout.places.filter((place) => takesBets && !layout.boxes.some((box) => isWithin(place, box)));
  const lines = onLines
    .map((place) => ({ place, area: areaOf(place) }))
    .sort((a, b) => b.area.width * b.area.height - a.area.width * a.area.height);
  const size = [
    Math.max(...layout.boxes.map((box) => box.x + box.width)),
    Math.max(...layout.boxes.map((box) => box.y + box.height)),
  ];
  return h(
    "svg.cloth",
    { viewBox: `-0.05 -0.05 ${size.map((side) => side + 0.1).join(" ")}`, "aria-label": "The layout" },
    h("g", {}, boxes),
    h(
      "g",
      {},
      lines.map(({ place, area }) => h("rect.line", { ...area, ...betting(place) })),
    ),
    h("g.chips", {}, chips(terminal, table, game, layout)),
  );
}

/**
 * @param {Terminal} terminal
 * @param {Table} table
 * @param {Game} game
 */
export function colours(terminal, table, game) {
  const { bets, dealing, wording } = terminal;
  const all = seatsAt(table);
  /** @type {(seat: number) => () => void} */
  const choosing = (seat) => () => {
    bets.choose({ seat });
    terminal.draw();
  };
  const drawn = all.map((seat) => {
    const hand = dealing.round?.hands.find((each) => each.seat === seat);
    const onFelt = dealing.round?.felt?.seats.find((each) => each.seat === seat);
    const laid = bets.total(game, seat);
    const step =
      !dealing.isInPlay &&
      { 1: "arrowright", [all.length - 1]: "arrowleft" }[(seat - bets.seat + all.length) % all.length];
    return h(
      "section.seat",
      { id: `seat-${seat}`, "aria-label": `Seat ${seat}` },
      button(
        `colour-${seat}`,
        [h("span", {}, seatName(table, seat)), h("small", {}, laid > 0 && wording.money(laid))],
        choosing(seat),
        {
          kind: `colour.seat-${seat}`,
          "aria-pressed": String(seat === bets.seat),
          "data-key": step,
          "data-repeats": true,
        },
      ),
      hand && onFelt && result(terminal, hand, onFelt),
    );
  });
  return h(`div.seats.colours.of-${all.length}`, {}, drawn);
}

/**
 * @param {Terminal} terminal
 * @param {Table} table
 * @param {Layout} layout
 */
export function calls(terminal, table, layout) {
  const { bets, wording } = terminal;
  const named = Object.entries(layout.calls).map(([name, parts]) => {
    const { onclick, ...handlers } = chipping(terminal, table, (chip) => lay(terminal, parts, chip));
    return button(`call-${name}`, wording.words(name), onclick, handlers);
  });
  const toggle = () => {
    bets.isWithNeighbours = !bets.isWithNeighbours;
    terminal.draw();
  };
  const type = () =>
    ask({
      title: `A bet for seat ${bets.seat}`,
      text: h(
        "p.quiet",
        {},
        "Such as 17, 17 20, red, dozen 2, voisins, or 17 n for its neighbours. A minus before it takes a chip off.",
      ),
      fields: [{ label: "The bet", name: "bet", required: true, autocapitalize: "none" }],
      submit: "Lay it",
      send: ({ bet = "" }) => {
        const sign = bet.trim().startsWith("-") ? -1 : 1;
        lay(terminal, betNamed(layout, bet), sign * chipInHand(terminal, table));
        terminal.draw();
      },
    });
  return h(
    "div.keys",
    {},
    named,
    button("neighbours", "Neighbours", toggle, { "aria-pressed": String(bets.isWithNeighbours) }),
    button("type-a-bet", "Type", type, { key: "/" }),
    button("this-seat", `Seat ${bets.seat}…`, () => offerForSeat(terminal, bets.seat)),
  );
}

/**
 * @param {Terminal} terminal
 * @param {Record<string, number>} parts How many chips go on each bet.
 * @param {number} chip
 */
function lay({ bets }, parts, chip) {
  for (const [bet, count] of Object.entries(parts)) bets.set(bets.seat, bet, bets.at(bets.seat, bet) + count * chip);
  bets.isWithNeighbours = false;
}

/**
 * @param {Layout} layout
 * @param {string} pocket
 */
function neighbours(layout, pocket) {
  const { wheel } = layout;
  const arc = Array.from({ length: 2 * NEIGHBOURS + 1 }, (_, step) =>
    wheel.at((wheel.indexOf(pocket) + step - NEIGHBOURS) % wheel.length),
  );
  const places = layout.places.filter(({ covers }) => covers.length === 1 && arc.includes(covers[0]));
  return Object.fromEntries(places.map((place) => [place.bet, 1]));
}

/**
 * @param {Layout} layout
 * @param {string} typed
 */
function betNamed(layout, typed) {
  /** @type {(text: string) => string[]} */
  const wordsOf = (text) => text.toLowerCase().match(/[a-z]+|\d+/g) ?? [];
  const words = wordsOf(typed);
  const [first = "", second] = words;
  if (second?.startsWith("n") && layout.wheel.includes(first)) return neighbours(layout, first);
  /** @type {(others: string[]) => boolean} */
  const isTyped = (others) => others.toSorted().join() === words.toSorted().join();
  const place = layout.places.find(({ bet, covers }) => isTyped(wordsOf(bet)) || isTyped(covers));
  const call = Object.entries(layout.calls).find(([name]) => isTyped(wordsOf(name)));
  if (place) return { [place.bet]: 1 };
  if (call) return call[1];
  throw new RangeError(`“${typed}” is no bet on this layout.`);
}

/**
 * @param {Terminal} terminal
 * @param {Table} table
 * @param {Game} game
 * @param {Layout} layout
 */
function chips({ bets, dealing }, table, game, layout) {
  const round = dealing.round?.state === "open" ? dealing.round : null;
  /** @type {{seat: number, bets: Record<string, string>}[] | null} */
  const closed = round?.hands ?? dealing.closedBets;
  const laid = closed
    ? closed.flatMap(({ seat, bets }) =>
        Object.entries(bets).map(([bet, stake]) => ({ seat, bet, stake: pence(stake) })),
      )
    : seatsAt(table).flatMap((seat) => bets.of(game, seat).map(([bet, stake]) => ({ seat, bet, stake })));
  return layout.places.flatMap(({ bet, x, y, covers }) => {
    const here = laid.filter((each) => each.bet === bet);
    const hasLost = round?.outcome && !covers.includes(round.outcome);
    return here.map(({ seat, stake }, at) => {
      const fanned = x + Math.min(0.3, 0.8 / here.length) * (at - (here.length - 1) / 2);
      return h(
        `g.seat-${seat}.${hasLost ? "has-lost" : ""}`,
        { transform: `translate(${fanned} ${y})` },
        h("circle", { r: 0.23 }),
        lettering(String(stake / 100)),
      );
    });
  });
}

/** @type {(place: LayoutPlace, box: LayoutBox) => boolean} */
const isWithin = ({ x, y }, box) => box.x < x && x < box.x + box.width && box.y < y && y < box.y + box.height;

/** @param {LayoutPlace} place It is long where it runs along the middle of one box's side. */
function areaOf({ x, y }) {
  const [across = REACH, down = REACH] = [x, y].map((at) =>
    at % 1 === 0.5 ? 0.5 - REACH : at % 0.5 ? REACH / 2 : REACH,
  );
  return { x: x - across, y: y - down, width: 2 * across, height: 2 * down };
}
