// Warnings, above the table and never over it.

/** @import { Terminal } from "../terminal.js" */

import { button, h } from "../dom.js";
import { changeDealer, sign } from "../errands.js";
import { remedies } from "./remedies.js";

/** @type {(kind: string, text: string, ...buttons: Child[]) => Drawing} */
const banner = (kind, text, ...buttons) => h(`div.banner.${kind}`, { role: "alert" }, h("p", {}, text), buttons);

/** @param {Terminal} terminal */
export function banners(terminal) {
  const { seen, notices, dealing } = terminal;
  const needsADealer = seen?.table.state === "open" && !seen.table.dealer && !terminal.isMachine;
  const lateTime = dealing.lateTime || (dealing.round?.late && terminal.isOpen && dealing.round.played_at);
  const dropLateTime = () => {
    terminal.store.set("late", "");
    terminal.draw();
  };
  const told = notices.all.map((notice, at) => {
    const acknowledge = () => {
      notices.acknowledge(notice);
      terminal.draw();
    };
    return banner(notice.kind, notice.text, button(`seen-${at}`, "Understood", acknowledge, { key: !at && "y" }));
  });
  const stuck = remedies(terminal);
  const when = lateTime && new Date(lateTime).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  return h(
    "div.banners",
    { id: "banners" },
    h("div", {}, told),
    stuck && banner("stuck", stuck.text, stuck.buttons),
    h(
      "div.lesser",
      {},
      terminal.isOffline && banner("offline", "No connection. Go on: nothing is lost."),
      when &&
        banner("late", `A late round, of ${when}.`, dealing.lateTime && button("not-late", "Cancel", dropLateTime)),
      needsADealer &&
        banner(
          "late",
          "No dealer is signed in.",
          button("who-deals", "Sign in", () => changeDealer(terminal)),
        ),
      seen?.toSign.map((each) =>
        banner(
          "",
          `${each.title} waits for ${each.awaits}.`,
          button(`sign-${each.id}`, "Sign", () => sign(terminal, each)),
        ),
      ),
    ),
  );
}
