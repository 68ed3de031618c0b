// Warnings, above the table and never over it.

/** @import { Terminal } from "../terminal.js" */

import { runOf } from "../courier.js";
import { button, h } from "../dom.js";
import { askForLeave, changeDealer, sign } from "../errands.js";
import { labelOf } from "./prompt.js";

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
  const when = lateTime && new Date(lateTime).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  return h(
    "div.banners",
    { id: "banners" },
    h("div", {}, told),
    stuck(terminal),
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

/** @param {Terminal} terminal */
function stuck(terminal) {
  const { queue, dealing, wording } = terminal;
  const { fault, jobs } = queue;
  const [job] = jobs;
  if (!fault || !job) return null;
  const rest = runOf(jobs.slice(1), (each) => !["deal", "spin", "note"].includes(each.kind)).length;
  /** @type {(count: number) => () => void} */
  const drop = (count) => () => {
    terminal.keyboard.forgetTypedAhead();
    dealing.cursor = null;
    queue.splice(job, count);
  };
  if (job.kind === "deal" || job.kind === "spin") {
    // Its time starts afresh, or a round that had waited here would go in as late, round the limits and the gate.
    const again = () =>
      queue.splice(job, 1, { ...job, at: Date.now(), ...(job.kind === "deal" && { isUnbidden: false }) });
    const buttons = [
      button("try-again", fault.code === "bets_open" ? "No more bets" : "Try again", again, { key: "n" }),
      job.kind === "deal" &&
        button("change-bets", "Change the bets", () => queue.amendFault({ isChangingBets: true }), { key: "x" }),
    ];
    return banner(
      "stuck",
      fault.detail,
      !fault.isChangingBets && buttons,
      job.kind === "deal" &&
        fault.code === "outside_limits" &&
        button("leave", "Pit boss's leave", () => askForLeave(terminal, job, fault.detail), { key: "l" }),
      button("drop-it", "Drop the round", drop(1 + rest), { "data-key": "delete" }),
    );
  }
  const round = dealing.round;
  const choices =
    fault.code === "decision_due"
      ? (round?.hands.find((hand) => hand.seat === round.felt?.deciding)?.choices ?? [])
      : [];
  const together = terminal.seen?.game?.together.filter((each) => choices.includes(each)) ?? [];
  /** @type {(decision: string) => () => void} */
  const forAll = (decision) => () => queue.addToMend({ kind: "key", key: { decision, all: true } });
  return banner(
    "stuck",
    `Stopped at ${labelOf(terminal, job)}. ${fault.detail}`,
    together.map((each) => button(`first-all-${each}`, `All ${wording.words(each).toLowerCase()}`, forAll(each))),
    job.kind !== "book" && button("change-it", "Change it", () => dealing.point({ job }), { key: "x" }),
    button("put-before", "Key one first", () => dealing.point({ job, isBefore: true }), { key: "+" }),
    button("drop-it", "Drop it", drop(1), { "data-key": "delete" }),
    rest > 0 && button("drop-rest", `Drop all ${rest + 1}`, drop(1 + rest)),
  );
}
