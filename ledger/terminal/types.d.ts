// The terminal page's types. Those of the API are generated from its schema, so the two cannot drift apart.

type Schemas = import("../../build/api").components["schemas"];
type Board = Schemas["Board"];
type FeltSeat = Schemas["FeltSeat"];
type Game = Schemas["Game"];
type Hand = Schemas["SeatHand"];
type Layout = Schemas["Layout"];
type LayoutBox = Schemas["LayoutBox"];
type LayoutPlace = Schemas["LayoutPlace"];
type Payment = Schemas["Payment"];
type Round = Schemas["Round"];
type Slot = Schemas["Slot"];
type Spread = Schemas["Spread"];
type Table = Schemas["Table"];
type ToSign = Schemas["ToSign"];

type Properties = Record<string, unknown>;
type Drawing = { tag: string; properties: Properties; children: Child[] };
type Child = Drawing | string | false | null | undefined | Child[];
type Choice = [id: string, label: string, choose: () => unknown];

/** All but the round. */
type Seen = { table: Table; game?: Game | null; meter?: string; toSign: ToSign[]; boards: Board[] };
type Notice = { id: string; round?: string; kind: "held" | "cage" | "void" | "refused"; text: string };

type Key = {
  card?: string;
  decision?: string;
  outcome?: string;
  seat?: number;
  place?: number;
  all?: boolean;
  slides?: boolean;
};
type LaidHand = { seat: number; player?: string; bets: Record<string, string> };
type DealJob = { kind: "deal"; hands: LaidHand[]; shoe: string; at: number; playedAt?: string; isUnbidden?: boolean };
type Job =
  | DealJob
  | { kind: "key"; key: Key }
  | { kind: "unread"; text: string }
  | { kind: "spin"; outcome: string; at: number; playedAt?: string }
  | { kind: "book"; body: object; isUnbidden?: boolean }
  | { kind: "note"; route: string; body: { seat?: number; player?: string; amount?: string }; label: string }
  | { kind: "undo" | "drop" | "actions"; body?: object };
type Post = { path: string; body: object; key: string };
/** It stands for this many jobs. */
type Sending = Post & { count: number };
type Fault = { code: string; detail: string; isChangingBets?: boolean };

/** `empty` is how many of the seat's places are still to be filled from here. It is 0 for a change. */
type FeltCursor = {
  what: "card" | "decision";
  seat: number;
  place: number;
  empty: number;
  slides?: boolean;
  keys?: Key[];
};
type Cursor = FeltCursor | { job: Job; isBefore?: boolean };
