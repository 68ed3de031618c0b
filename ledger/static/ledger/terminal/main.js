// Starting the terminal, and handing it what the dealer does.

import { isAsking } from "./dialog.js";
import { part, patch } from "./dom.js";
import { banners } from "./screens/banners.js";
import { header } from "./screens/header.js";
import { machineScreen } from "./screens/machine.js";
import { tableScreen } from "./screens/table.js";
import { Terminal } from "./terminal.js";

/** @type {Element | null} A seat that has split may have more cards than room. */
let followed = null;

const terminal = new Terminal(document.body.dataset.table ?? "", (terminal) => {
  const { seen } = terminal;
  const screen = terminal.isMachine ? machineScreen : tableScreen;
  patch(part("terminal"), [seen && header(terminal, seen), banners(terminal), seen && screen(terminal, seen)]);
  const next = document.querySelector(".in-hand :is(.is-next, .is-in-play)");
  if (next !== followed) next?.scrollIntoView({ block: "nearest" });
  followed = next;
});

let hasTyped = false; // since the last click

/** @param {MouseEvent} event */
function beforeAClick(event) {
  const target = /** @type {Element} */ (event.target).closest("#terminal :is(button, [role=button])");
  if (!target || !event.isTrusted) return;
  terminal.say("");
  if (event.detail) terminal.keyboard.half = "";
  // The second click of a double click would land on whatever the first one put there.
  const isEcho = event.detail > 1 && !hasTyped && !target.matches("[data-repeats]");
  hasTyped = false;
  if (isEcho || (terminal.isMachine && terminal.keyboard.waitsItsTurn(`#${target.id}`))) event.stopPropagation();
}

document.addEventListener("click", beforeAClick, { capture: true });
document.addEventListener("keydown", (event) => {
  hasTyped = true;
  if (!isAsking() && !event.defaultPrevented) terminal.keyboard.hear(event);
});
addEventListener("hashchange", () => location.reload());

if (location.hash) terminal.store.set("token", location.hash.slice(1));
history.replaceState(null, "", location.pathname);
terminal.store.claim(() => location.replace("elsewhere/"));
terminal.start();
