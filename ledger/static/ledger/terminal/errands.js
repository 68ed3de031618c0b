// The rest of a dealer's work: badges, players, money that crosses the table, shoes and outages.

/** @import { Terminal } from "./terminal.js" */

import { ask, offer } from "./dialog.js";
import { h } from "./dom.js";
import { pence, plain } from "./wording.js";

const BADGE = [
  { label: "Badge number", name: "badge", required: true, inputmode: "numeric" },
  { label: "PIN", name: "pin", type: "password", required: true, inputmode: "numeric", autocomplete: "new-password" },
];
const PASSWORD = [
  { label: "Username", name: "username", required: true, autocapitalize: "none" },
  { label: "Password", name: "password", type: "password", required: true, autocomplete: "new-password" },
  { label: "Authenticator code, if you have one", name: "code", inputmode: "numeric" },
];
const REASON = { label: "Reason", name: "reason", required: true, maxlength: 1000 };
const PLAYER = { label: "Player's number, if known", name: "player", maxlength: 100 };

/**
 * @param {Terminal} terminal
 * @param {string} [why]
 */
export function askForToken(terminal, why) {
  if (document.querySelector("dialog [name=token]")) return;
  terminal.say("This terminal needs its token. Reload the page to give it.");
  ask({
    title: "Connect this terminal",
    text: why && h("p", {}, why),
    fields: [{ label: "The token that the admin showed when this terminal was added", name: "token", required: true }],
    submit: "Connect",
    send: ({ token = "" }) => {
      terminal.store.set("token", token.replace(/[^\x21-\x7e]/g, ""));
      location.reload();
    },
  });
}

/** @param {Terminal} terminal */
export function changeDealer(terminal, { byBadge = true } = {}) {
  const dealer = terminal.seen?.table.dealer;
  const signOut = () => note(terminal, "sign-out", {}, `Signing out ${dealer}`);
  /** @type {Choice[]} */
  const others = [
    ["other-way", byBadge ? "Use a password" : "Use a badge", () => changeDealer(terminal, { byBadge: !byBadge })],
  ];
  ask({
    title: dealer ? `Take over from ${dealer}` : "Who is dealing?",
    fields: byBadge ? BADGE : PASSWORD,
    submit: "Sign in",
    send: (who, givenUp) => terminal.signFor(`${terminal.path}sign-in`, who, givenUp),
    others: dealer ? [...others, ["sign-out", `Sign out ${dealer}`, signOut]] : others,
  });
}

/** @param {Terminal} terminal */
export function callMisdeal(terminal) {
  const id = terminal.round?.id;
  ask({
    title: "Misdeal: a pit boss signs",
    fields: [REASON, ...PASSWORD],
    submit: "Void the round",
    send: (signed, givenUp) => terminal.signFor(`rounds/${id}/void`, signed, givenUp),
  });
}

/**
 * @param {Terminal} terminal
 * @param {DealJob} job
 * @param {string} cause
 */
export function askForLeave(terminal, job, cause) {
  const hands = job.hands.map(({ seat, bets }) => {
    const laid = Object.entries(bets).map(
      ([bet, stake]) => `${terminal.wording.words(bet)} ${terminal.wording.money(stake)}`,
    );
    return h("p.quiet", {}, `Seat ${seat}: ${laid.join(", ")}`);
  });
  ask({
    title: "A pit boss allows these bets, for this round",
    text: [h("p", {}, cause), hands],
    fields: BADGE,
    submit: "Allow them",
    send: async (leave, givenUp) => {
      const body = { ...terminal.courier.bodyOf(job), leave };
      await terminal.signFor(`${terminal.path}rounds`, body, givenUp);
      terminal.queue.drop([job]);
    },
  });
}

/**
 * @param {Terminal} terminal
 * @param {"buy-in" | "chips-out"} route
 * @param {string} [player]
 */
export function noteMoney(terminal, route, player = "") {
  const title = route === "buy-in" ? "Buy-in" : "Chips out";
  ask({
    title,
    fields: [amountField("Amount", "amount"), { ...PLAYER, value: player }],
    submit: "Note it",
    send: (given) => {
      const [amount, whose] = [amountIn(given.amount), numberIn(given.player)];
      if (!amount) throw new RangeError("The amount must be more than nothing.");
      const label = `${title} of ${terminal.wording.money(amount)}${whose && ` for ${whose}`}`;
      note(terminal, route, { amount: plain(amount), player: whose }, label);
    },
  });
}

/**
 * @param {Terminal} terminal
 * @param {number} seat
 * @param {(Choice | false)[]} more
 */
export function offerForSeat(terminal, seat, ...more) {
  const sitting = terminal.seen?.table.seats.find((each) => each.seat === seat);
  const player = sitting?.player ?? "";
  const leave = () => {
    terminal.bets.clearSeat(seat);
    if (sitting) note(terminal, "leave-seat", { seat }, `Leaving seat ${seat}`);
    terminal.draw();
  };
  const isFree = !terminal.dealing.isInPlay || !terminal.round?.hands.some((hand) => hand.seat === seat);
  offer(
    `Seat ${seat}${player && `: ${player}`}`,
    !isFree && h("p.quiet", {}, "Its player can be named, or leave, once the round is over."),
    [
      isFree && [
        "name-player",
        player ? "It is somebody else" : "Name the player",
        () => namePlayer(terminal, seat, player),
      ],
      ["seat-buy-in", "Buy-in", () => noteMoney(terminal, "buy-in", player)],
      ["seat-chips-out", "Chips out", () => noteMoney(terminal, "chips-out", player)],
      ...more,
      isFree && ["leave-seat", "The player has left", leave],
    ],
  );
}

/**
 * @param {Terminal} terminal
 * @param {number} seat
 * @param {string} before
 */
function namePlayer(terminal, seat, before) {
  ask({
    title: `Who is in seat ${seat}?`,
    fields: [{ ...PLAYER, label: "Player's number", required: true }],
    submit: "Seat them",
    send: (given) => {
      const player = numberIn(given.player);
      if (before) note(terminal, "leave-seat", { seat }, `Leaving seat ${seat}`);
      note(terminal, "take-seat", { seat, player }, `${player} in seat ${seat}`);
    },
  });
}

/**
 * @param {Terminal} terminal
 * @param {number} seat
 * @param {Payment} due
 */
export function noteWrongPayout(terminal, seat, due) {
  ask({
    title: `What seat ${seat} really got`,
    text: h("p", {}, "Only if it cannot be put right at the table. It is booked as it was paid, and flagged."),
    fields: [
      { ...amountField("Paid from the tray", "paid"), value: due.from_tray },
      { ...amountField("Taken", "taken"), value: due.take },
    ],
    submit: "Record it",
    send: (given) => {
      const fromTheTray = amountIn(given.paid) - amountIn(given.taken);
      const isRight = fromTheTray === pence(due.from_tray) - pence(due.take);
      terminal.dealing.notePaid(seat, isRight ? undefined : plain(fromTheTray + pence(due.from_cage)));
    },
  });
}

/** @param {Terminal} terminal */
export function askForFill(terminal) {
  const chips = terminal.seen?.table.chips ?? [];
  ask({
    title: "Ask for a fill",
    fields: [
      ...chips.map((chip) => ({ label: `Chips of ${terminal.wording.money(chip)}`, name: chip, inputmode: "numeric" })),
      ...BADGE,
    ],
    submit: "Sign, and ask the cage",
    send: ({ badge, pin, ...counts }, givenUp) => {
      if (Object.values(counts).some((count) => !/^\s*\d{0,5}\s*$/.test(count)))
        throw new RangeError("Give how many chips of each, as a whole number.");
      const stacks = Object.entries(counts).map(([chip, count]) => ({ chip, count: Number(count) }));
      return terminal.signFor(`${terminal.path}fill`, { chips: stacks, badge, pin }, givenUp);
    },
  });
}

/**
 * @param {Terminal} terminal
 * @param {ToSign} approval
 */
export function sign(terminal, approval, { refusing = false } = {}) {
  const stacks = approval.chips.map(({ chip, count }) => `${count} × ${terminal.wording.money(chip)}`);
  ask({
    title: approval.title,
    text: h("p", {}, `${stacks.join(", ")}. It waits for ${approval.awaits}.`),
    fields: refusing ? [REASON, ...BADGE] : BADGE,
    submit: refusing ? "Refuse it" : "Sign",
    send: async (signed, givenUp) => {
      const after = await terminal.signFor(`approvals/${approval.id}/${refusing ? "refuse" : "sign"}`, signed, givenUp);
      terminal.say(
        `${after.title} ${after.state === "waiting" ? `now waits for ${after.awaits}` : `is ${after.state}`}.`,
      );
    },
    others: refusing ? [] : [["refuse", "It is wrong: refuse it", () => sign(terminal, approval, { refusing: true })]],
  });
}

/** @param {Terminal} terminal */
export function startShoe(terminal) {
  /** @param {string} shoe */
  const start = (shoe) => {
    terminal.store.set("shoe", shoe);
    terminal.isStale = true;
    terminal.look();
  };
  ask({
    title: "A new shoe",
    text: h("p", {}, "From the next round. Its cards are checked against each other."),
    fields: [
      {
        label: "Its reference",
        name: "shoe",
        required: true,
        maxlength: 100,
        value: localTime(new Date()).replace("T", " "),
      },
    ],
    submit: "Start it",
    send: ({ shoe = "" }) => start(shoe.trim()),
    others: [["no-shoe", "No shoe: it is shuffled every round", () => start("")]],
  });
}

/** @param {Terminal} terminal */
export function enterLateRound(terminal) {
  const value = terminal.store.get("last-late", "") || localTime(new Date()).slice(0, 16);
  ask({
    title: "A round that was dealt during an outage",
    text: h("p", {}, "Lay its bets and key it as usual. It is settled by the paytable of its time."),
    fields: [{ label: "When it was dealt", name: "at", type: "datetime-local", required: true, value }],
    submit: "Enter it",
    send: ({ at = "" }) => {
      if (new Date(at) > new Date()) throw new RangeError("That time has not come yet.");
      terminal.store.set("last-late", at);
      terminal.store.set("late", new Date(at).toISOString());
      terminal.draw();
    },
  });
}

/**
 * @param {Terminal} terminal
 * @param {string} route
 * @param {{seat?: number, player?: string, amount?: string}} body
 * @param {string} label
 */
export function note(terminal, route, body, label) {
  terminal.queue.add({ kind: "note", route, body, label });
}

/** @type {(label: string, name: string) => Properties & {label: string}} */
const amountField = (label, name) => ({ label, name, required: true, inputmode: "decimal" });

function amountIn(text = "") {
  const bare = text.trim().replace(/^\p{Sc}/u, "");
  if (!/^(\d{1,9}|\d{1,3}(,\d{3}){1,2})(\.\d\d?)?$/.test(bare))
    throw new RangeError(`“${text}” is not an amount, such as 250 or 12.50.`);
  return pence(bare.replaceAll(",", ""));
}

function numberIn(text = "") {
  if (/\s/.test(text.trim()))
    throw new RangeError("Give the player's number. It goes into the books for good, so it must not be a name.");
  return text.trim();
}

/** @param {Date} moment */
const localTime = (moment) =>
  new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
