"""A table as it stands, read in one statement."""

from collections.abc import Iterable
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import msgspec

from casino import sql
from casino.codes import folded
from casino.days.calendar import Calendar
from casino.money import Pence
from casino.refusals import Conflict
from games.catalogue import engine_for
from games.deals import Deal
from games.engines.engine import Engine
from games.keying import Key, Keying, Sheet
from games.paytables.files import stored_paytable
from ledger.journal import accounts
from ledger.journal.events import Leave, Undone, Version
from ledger.tables.limits import Limits, applying

# Of a table `t`.
STATE = """
SELECT to_json(state)::text FROM (
    SELECT t.id, t.code, t.game, t.kept_as, t.dealt_by, t.opened_at, t.seats, t.credit,
        c.cap, c.time_zone, c.day_starts,
        (SELECT max(day) FROM casino_closedday) AS last_closed,
        coalesce((SELECT username FROM casino_staff WHERE id = t.dealer_id), '') AS dealer,
        (SELECT code FROM ledger_pool WHERE id = t.pool_id) AS pool,
        ARRAY(
            SELECT key FROM ledger_bar
            WHERE key = ANY(t.seated || %(players)s::text[]) AND starts_at <= %(at)s AND %(at)s < ends_at
        ) AS barred,
        (SELECT to_json(v) FROM (
            SELECT id, number, digest, source FROM games_paytableversion
            WHERE paytable_id = t.paytable_id AND in_force_from <= %(at)s AND withdrawn_at IS NULL
            ORDER BY in_force_from DESC LIMIT 1
        ) v) AS in_force,
        (SELECT coalesce(json_object_agg(wager, ARRAY[minimum, maximum]), '{}') FROM (
            SELECT DISTINCT ON (wager) wager, minimum, maximum FROM ledger_limit
            WHERE table_id = t.id AND starts_at <= %(at)s AND withdrawn_at IS NULL
            ORDER BY wager, starts_at DESC, id DESC
        ) l) AS limits,
        (SELECT to_json(o) FROM (
            SELECT reference, began_at, touched_at, dealer, cap, deal, decks, course,
                (SELECT code FROM ledger_pool WHERE id = r.pool_id) AS pool,
                (SELECT to_json(v) FROM (
                    SELECT id, number, digest, source FROM games_paytableversion WHERE id = r.version_id
                ) v) AS version
            FROM ledger_openround r WHERE table_id = t.id
        ) o) AS play
    FROM casino_casino c
) state
"""
_READ = f"SELECT ({STATE}) FROM ledger_table t WHERE id = %(table)s"


class InForce(msgspec.Struct, frozen=True):
    """A paytable version."""

    id: int
    number: int
    digest: str
    source: str

    @property
    def engine(self) -> Engine:
        return engine_for(stored_paytable(self.source))

    @property
    def stamp(self) -> Version:
        return Version(stored_paytable(self.source).name, self.number, self.digest)


class Course(msgspec.Struct, frozen=True, omit_defaults=True):
    """How an open round has come to where it is, and how it is to end."""

    keys: tuple[Key, ...] = ()  # at a hand-dealt table, so that the last can be taken back
    sheet: Sheet | None = None
    before_keys: Sheet | None = None  # for a round that an earlier release began
    undone: tuple[Undone, ...] = ()
    first_keyed: Sheet | None = None  # once anything is undone: what first went into each place
    waits: bool = False  # to be booked, once it is finished
    has_shown_result: bool = False  # for good, whatever is taken back
    is_draft: bool = False  # it is late, or has no bets, so nothing is in the books until it is booked whole
    is_late: bool = False
    outside_limits: tuple[tuple[int, str], ...] = ()
    leave: Leave | None = None


class Play(msgspec.Struct, frozen=True):
    """A round that has begun."""

    reference: str
    version: InForce
    began_at: datetime
    touched_at: datetime
    dealer: str
    pool: str | None
    cap: Pence
    deal: Deal
    decks: tuple[str, ...] = ()
    course: Course = Course()

    @property
    def keying(self) -> Keying:
        sheet = self.course.sheet or Sheet.of(self.deal)
        return Keying(self.version.engine, self.deal, sheet, server_deals=bool(self.decks))

    @property
    def is_ready(self) -> bool:
        """To be booked."""
        return self.course.waits and self.version.engine.is_finished(self.deal)

    @property
    def can_be_dropped(self) -> bool:
        """By the dealer alone, who cannot yet know what it would cost the house."""
        if self.course.is_draft:
            return not (self.deal.hands and self.course.has_shown_result)
        return self.course.waits and self.course.sheet is None


class TableState(msgspec.Struct):
    id: int
    code: str
    game: str
    kept_as: str
    dealt_by: str
    opened_at: datetime | None
    seats: dict[int, str]
    credit: Pence
    dealer: str
    pool: str | None
    in_force: InForce | None  # a counted table or a metered machine may have no paytable
    limits: dict[str, tuple[Pence, Pence]]
    play: Play | None
    barred: frozenset[str]  # the keys of any such who are seated, or were asked about
    cap: Pence
    time_zone: str
    day_starts: time
    last_closed: date | None

    @property
    def version(self) -> InForce:
        if self.in_force is None:
            raise Conflict("no_paytable", f"{self.code} plays {self.game}, of which Pitbook records no rounds.")
        return self.in_force

    @property
    def calendar(self) -> Calendar:
        return Calendar(ZoneInfo(self.time_zone), self.day_starts)

    @property
    def server_deals(self) -> bool:
        return self.dealt_by == "server"

    @property
    def is_machine(self) -> bool:
        return self.in_force.engine.is_machine if self.in_force else self.kept_as == "metered"

    @property
    def applying_limits(self) -> Limits:
        return applying(self.in_force.engine, self.limits) if self.in_force else self.limits

    @property
    def till(self) -> str:
        return accounts.CREDIT if self.is_machine else accounts.CHIPS

    def in_play(self, reference: str) -> Play | None:
        return self.play if self.play and self.play.reference == reference else None

    def require_open(self) -> None:
        if self.opened_at is None:
            raise Conflict("table_closed", f"{self.code} is closed.")

    def require_no_round(self) -> None:
        if self.play:
            raise Conflict("round_open", f"No more bets: round {self.play.reference} is still open at {self.code}.")

    def has_stayed_open_since(self, moment: datetime) -> bool:
        return self.opened_at is not None and self.opened_at <= moment


read_state = msgspec.json.Decoder(TableState).decode


def read_table(table_id: int, at: datetime, players: Iterable[str] = ()) -> TableState:
    """With the paytable version and limits that are in force `at` that time."""
    keys = [folded(player) for player in players if player]
    return read_state(next(sql.execute(_READ, {"table": table_id, "at": at, "players": keys}))[0])
