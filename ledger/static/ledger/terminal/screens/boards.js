// Past results: a wheel's last numbers, or a shoe's roads.

import { h, lettering } from "../dom.js";

const COLUMNS = 18;

/** @param {Board[]} all */
export function boards(all) {
  return all.length > 0 && h(`div.boards.of-${all.length}`, { id: "boards" }, all.map(board));
}

/** @param {Board} board */
function board({ title, shape, rows, marks }) {
  const first = Math.max(0, ...marks.map((mark) => mark.x + 1 - COLUMNS));
  const shown = marks
    .filter((mark) => mark.x >= first)
    .map(({ x, y, colour, label }) =>
      h(
        `g.${colour}`,
        { transform: `translate(${x - first + 0.5} ${y + 0.5})` },
        shape === "stroke"
          ? h("line", { x1: -0.3, y1: 0.3, x2: 0.3, y2: -0.3 })
          : h(`circle.${shape}`, { r: shape === "ring" ? 0.36 : 0.45 }),
        lettering(label),
      ),
    );
  return h(
    "figure",
    {},
    h("figcaption", {}, title),
    h("svg", { viewBox: `0 0 ${COLUMNS} ${rows}`, role: "img", "aria-label": title }, shown),
  );
}
