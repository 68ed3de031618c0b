"""Keeping each sitting's record up to date."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from math import log
from typing import TypeAlias

import msgspec

from casino import sql
from casino.models import Approval
from ledger.journal.events import BetsReturned, HandsVoided, Line, read_line
from ledger.models import Book
from ledger.rounds.voids import Misdeal, RoundVoid
from reports.surveillance.notebook import Staffed
from reports.surveillance.records import Record
from reports.surveillance.subjects import Role, Subject

Records: TypeAlias = Mapping[tuple[date, Subject], Record]

WORTH_A_LOOK = log(1000)  # a ratio that grows so many times does not wait for the table's hourly run
read_record = msgspec.json.Decoder(Record).decode

_GIVEN = "json_populate_recordset(NULL::reports_sitting, %s)"
_KEPT = f"""
SELECT day, role, name, detail, kept.record::text FROM {_GIVEN} given
CROSS JOIN LATERAL (
    SELECT record FROM reports_sitting s
    WHERE (s.table_id, s.day) = (given.table_id, given.day)
        AND (s.role, s.name, s.detail) = (given.role, given.name, given.detail)
    LIMIT 1
) kept
"""
_WRITE = f"""
INSERT INTO reports_sitting SELECT * FROM {_GIVEN} ON CONFLICT (table_id, day, role, name, detail)
DO UPDATE SET record = excluded.record, unchecked_since = excluded.unchecked_since
"""
_CROWDS = """
SELECT day, role, count(*) FROM reports_sitting WHERE table_id = %s AND day = ANY(%s) GROUP BY day, role
"""
_RECOUNT = f"""
UPDATE reports_sitting s SET crowd = given.crowd FROM {_GIVEN} given
WHERE (s.table_id, s.day, s.role) = (given.table_id, given.day, given.role)
"""


def save_sittings(table_id: int, records: Records, entry_id: int, *, replace: bool = False) -> bool:
    """Add these to what is kept, or put them in its place. Says whether any is worth a look at once."""
    if not records:
        return False
    places = {place: {"table_id": table_id, "day": place[0], **place[1]._asdict()} for place in records}
    kept = {
        (day, Subject(Role(role), name, detail)): read_record(record)
        for day, role, name, detail, record in sql.execute(_KEPT, [_as_json([*places.values()])]).fetchall()
    }
    newcomers = Counter((day, subject.role) for day, subject in records.keys() - kept.keys())
    counted = sql.execute(_CROWDS, [table_id, [*{day for day, _ in newcomers}]]).fetchall() if newcomers else []
    before = Counter({(day, Role(role)): crowd for day, role, crowd in counted})
    crowds, rows, is_worth_a_look = before + newcomers, [], False
    for (day, subject), record in records.items():
        known = Record() if replace else kept.get((day, subject), Record())
        was, whole = _height(known), known.add(record) if known.rounds or known.trials else record
        is_worth_a_look |= _height(whole) > was
        if not replace or whole != kept.get((day, subject)):
            figures = {"crowd": crowds[day, subject.role], "record": whole, "unchecked_since": entry_id}
            rows.append(places[day, subject] | figures)
    if grown := [place for place in newcomers if before[place] and crowds[place] > place[1].fewest]:
        recounts = [{"table_id": table_id, "day": day, "role": role, "crowd": crowds[day, role]} for day, role in grown]
        sql.execute(_RECOUNT, [_as_json(recounts)])
    sql.execute(_WRITE, [_as_json(rows)])
    return is_worth_a_look


class Askers:
    """The journal has who carried out a void or a misdeal. Who asked for it is in its approval."""

    def __init__(self, book: Book, lines: list[Line]) -> None:
        self.book = book
        subjects = [self._about(line)[1] for line in lines if isinstance(line.event, HandsVoided | BetsReturned)]
        approvals = Approval.objects.filter(subject__in=subjects).exclude(state=Approval.State.REFUSED)
        rows = approvals.values_list("subject", "decided_at", "asked_by__username")
        self._askers = {(subject, at): asker for subject, at, asker in rows}

    def of(self, line: Line) -> tuple[int, Staffed]:
        """The round's id, and the staff. One pit boss alone may call a misdeal."""
        round_id, subject = self._about(line)
        return round_id, Staffed(self._askers.get((subject, line.at)) or line.by, line.by)

    def _about(self, line: Line) -> tuple[int, str]:
        if isinstance(event := line.event, BetsReturned):
            return self.book.entry_id(line.number), Misdeal(0, event.round, "").subject
        assert isinstance(event, HandsVoided)
        round_id = self.book.entry_id(read_line(bytes(event.corrects)).number)
        return round_id, RoundVoid(round_id, "").subject


def _height(record: Record) -> float:
    return max([peak for trials in record.trials.values() for peak in trials.peaks], default=0) // WORTH_A_LOOK


def _as_json(rows: list[dict]) -> str:
    return msgspec.json.encode(rows).decode()
