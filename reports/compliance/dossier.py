"""All that is held on one person, as one JSON file."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any, BinaryIO

import msgspec
from django.db.models import F, Q

from casino import sql
from casino.models import Casino, Staff, TrailEntry
from casino.money import plain
from casino.staff.roles import Duty
from ledger.models import Alert, Attempt, Comp, Dispute, Exchange, Player, Rating, Talk
from ledger.players.exclusions import exclusions_of
from ledger.players.gate import BARRED
from ledger.rounds.finding import wagers_of
from reports.models import Case, CaseNote, Flag
from reports.players.visits import visits_of

_MONEY = {
    *("amount", "average_bet", "goodwill", "stake", "net", "overpaid", "staked", "win", "theoretical", "decisions"),
    *("buy_ins", "cash_outs", "rated_theoretical"),
}
_PLAYERS_OWN = (Case.Kind.BARRED, Case.Kind.SAFER_GAMBLING)
Rows = Iterable[Mapping[str, object]]


def write_dossier(player: Player, out: BinaryIO, *, with_laundering: bool, by: Staff, now: datetime) -> None:
    """Without the money-laundering cases, it gives no sign of whether there are any."""
    by.require(Duty.COMPLY)
    with sql.snapshot():
        casino = Casino.get()
        heading = {"casino": casino.name, "currency": casino.currency, "made_at": now, "player": player.reference}
        out.write(msgspec.json.encode(heading)[:-1])
        for name, rows in _sections(player, with_laundering, now):
            out.write(f',\n"{name}":['.encode())
            for number, row in enumerate(rows):
                shown = {column: _shown(column, value) for column, value in row.items()}
                out.write((b",\n" if number else b"\n") + msgspec.json.encode(shown))
            out.write(b"]")
        out.write(b"}\n")


def _sections(player: Player, with_laundering: bool, now: datetime) -> Iterator[tuple[str, Rows]]:
    records, keys, where = player.records, player.keys, {"where": F("table__code")}
    theirs, references = {"player__in": records}, list(records.values_list("reference", flat=True))
    yield (
        "records",
        records.values("reference", "name", "born", "enrolled_on", "verified_on", "verified_by", "document"),
    )
    ended = "lifted_by", "lifted_at"
    yield "exclusions", exclusions_of(player).values("kind", "starts_at", "until", "reason", "entered_by", *ended)
    figures = "hands", "staked", "win", "theoretical", "decisions", "buy_ins", "cash_outs", "rated_theoretical"
    visits = visits_of(player, now).items()
    yield "visits", ({"day": day} | {name: getattr(visit, name) for name in figures} for day, visit in visits)
    yield (
        "money",
        Exchange.objects.standing().filter(key__in=keys).order_by("at").values("at", "way", "amount", **where),
    )
    yield (
        "ratings",
        Rating.objects.filter(**theirs).values("began_at", "ended_at", "average_bet", "state", "by", **where),
    )
    yield "comps", Comp.objects.filter(**theirs).values("at", "what", "amount", "by", "struck_out_by")
    yield "alerts", Alert.objects.filter(**theirs).values("at", "reason")
    yield "talks", Talk.objects.filter(**theirs).values("at", "said", "done", "by")
    told = "opened_at", "claim", "camera", "decision", "goodwill", "decided_at"
    yield "disputes", Dispute.objects.filter(**theirs).values(*told, **where)
    attempts = Attempt.objects.filter(Q() if with_laundering else Q(code=BARRED), key__in=keys)
    yield "refusals", attempts.order_by("at").values("at", "code", "what", "amount")
    cases = Case.objects.filter(Q() if with_laundering else Q(kind__in=_PLAYERS_OWN), **theirs)
    yield "cases", cases.values("day", "kind", "amount", "reason", "state", "finding")
    notes = CaseNote.objects.filter(case__in=cases)
    yield "case_notes", notes.values("at", "who", "text", kind=F("case__kind"), day=F("case__day"))
    yield "flags", map(_their_part_of, Flag.objects.of_player(references).defer("grounds"))
    yield "trail", TrailEntry.objects.filter(subject__in=references).values("at", "who", "action")
    yield "wagers", (row for reference in references for row in _wagers(reference))


def _their_part_of(flag: Flag) -> dict[str, Any]:
    """What surveillance says of anybody else is not theirs to read."""
    is_theirs_alone = not flag.tables or (flag.player and len(flag.players) == 1 and not flag.staff)
    reason, finding = (flag.reason, flag.finding) if is_theirs_alone else ("It concerns other people too.", "")
    return {"raised_at": flag.raised_at, "kind": flag.kind, "reason": reason, "state": flag.state, "finding": finding}


def _wagers(reference: str) -> Rows:
    about = {"played_at": F("round__played_at"), "where": F("round__table__code"), "reference": F("round__reference")}
    columns = "seat", "wager", "bet_on", "cards", "stake", "net", "overpaid"
    yield from wagers_of(reference).order_by("round").values(*columns, **about).iterator(5000)


def _shown(column: str, value: Any) -> Any:
    return plain(int(value)) if column in _MONEY and value is not None else value
