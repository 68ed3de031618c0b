"""An inspector's sample.

Each thing draws a lot, which is the SHA-256 of the seed and its own name, and the lowest lots win. So anyone can
draw the sample again, and a larger one holds a smaller.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from django.db.models import F, Func, QuerySet, TextField, Value
from django.db.models.functions import Cast, Concat

from casino.approvals.procedures import SIGNS_AS
from casino.models import Approval, Casino, Signature
from casino.money import Pence
from casino.refusals import quoted
from casino.staff.roles import Duty
from ledger.cage.debts import handing_over
from ledger.cage.window import size_of
from ledger.chips.corrections import KINDS as CORRECTIONS
from ledger.chips.sessions import float_of
from ledger.chips.slips import signatures_on
from ledger.journal import accounts
from ledger.journal.events import CageMoved
from ledger.machines.collecting import pairing_subject
from ledger.models import Collection, DropCount, Entry, LargePayout, Round, Session, Slip
from reports.accounts.finality import finality
from reports.definitions.cage import cage_entries_in
from reports.definitions.chips import slips_in
from reports.definitions.report import LONGEST_SEED, Column, Filters, Kind, Report, Row, money, text

Signed = tuple[str, str]  # in what part, and who
_IF_IT_GROWS = "Anything entered for these days later draws its own lot, and may push out the last of these."
_NOT_IMPORTED = " Imported counts have no signatures, and are left out."


class Drawn(NamedTuple):
    table: str
    gaming_day: date
    at: datetime | None
    amount: Pence
    detail: str
    signed: Sequence[Signed]
    entry: Entry | None = None


class Source(NamedTuple):
    name: str  # with a row's id, what the lot is drawn on
    among: Callable[[Filters], QuerySet[Any]]
    describe: Callable[[list[Any]], Iterable[Drawn]]


def sample_rows(filters: Filters) -> Iterator[Row]:
    drawn = []
    for source in _SOURCES[filters.of]:
        named = Concat(Value(f"{filters.seed}:{source.name} "), Cast(F("pk"), TextField()), output_field=TextField())
        lot = Func(named, template="sha256(convert_to(%(expressions)s, 'UTF8'))", output_field=TextField())
        lots = dict(source.among(filters).annotate(lot=lot).order_by("lot").values_list("pk", "lot")[: filters.size])
        rows = list(source.among(filters).filter(pk__in=lots))
        drawn += [(lots[r.pk], f"{source.name} {r.pk}", d) for r, d in zip(rows, source.describe(rows), strict=True)]
    for number, (_, name, each) in enumerate(sorted(drawn)[: filters.size], start=1):
        signatures = "; ".join(f"{part.capitalize()}: {who}" for part, who in each.signed if who)
        place = (str(each.entry), each.entry.digest) if each.entry else ("", "")
        yield number, name, *each[:5], signatures, *place


def sample_notes(filters: Filters) -> dict[str, str]:
    among = sum(source.among(filters).count() for source in _SOURCES[filters.of])
    drawn = (
        f"{min(among, filters.size):,} of {among:,} {filters.of}, with the seed {quoted(filters.seed, LONGEST_SEED)}"
    )
    return finality(filters) | {"Drawn": drawn, "Note": _IF_IT_GROWS + _NOT_IMPORTED * (filters.of == "counts")}


def _rounds_in(filters: Filters) -> QuerySet[Round]:
    rounds = filters.narrow(Round.objects.filter(played_on__range=filters.period.days))
    return rounds.select_related("table", "entry__book")


def _rounds(rounds: list[Round]) -> Iterator[Drawn]:
    voids = _approved(f"void {round.pk}" for round in rounds)
    releases = defaultdict(list)
    for payout in LargePayout.objects.filter(round__in=rounds).select_related("approval__decided_by"):
        releases[payout.round_id].append(_decision_on(payout))
    for round in rounds:
        line = round.entry.parsed
        leave, asked = getattr(line.event, "leave", None), voids[f"void {round.pk}"]
        signed = [("dealer", round.dealer), ("entered by", line.by), ("leave by", leave.by if leave else "")]
        for void in asked:
            signed += [("void asked by", str(void.asked_by)), ("void signed by", str(void.decided_by))]
        detail = f"{round.get_source_display()}, {round.reference}"
        figures = round.table.code, round.played_on, round.played_at, round.win
        yield Drawn(*figures, detail, [*signed, *releases[round.pk]], round.entry)


def _slips(slips: list[Slip]) -> Iterator[Drawn]:
    signatures, calendar = signatures_on(slips), Casino.get().calendar
    moments = [slip.approval.decided_at for slip in slips if slip.approval and slip.approval.decided_at]
    transfers = Entry.objects.filter(at__in=moments, kind="transfer").select_related("book").order_by("-id")
    entries = {getattr(entry.parsed.event, "reference", ""): entry for entry in transfers}
    for slip in slips:
        detail = f"{slip.get_kind_display()}, {'not yet handed over' if slip.is_owed else slip.state}"
        signed = list(map(_as_signed, signatures[slip.serial]))
        entry = slip.round.entry if slip.round else entries.get(f"slip {slip.serial}")
        yield Drawn(slip.table.code, calendar.day_of(slip.at), slip.at, slip.amount, detail, signed, entry)


def _sessions_in(filters: Filters) -> QuerySet[Session]:
    counted = Session.objects.filter(gaming_day__range=filters.period.days).exclude(counted_at=None)
    return filters.narrow(counted).select_related("table", "count_entry__book")


def _sessions(sessions: list[Session]) -> Iterator[Drawn]:
    counters = _counters(DropCount.objects.filter(session__in=sessions), "session")
    moments = [at for each in sessions for at in (each.opened_at, each.closed_at)]
    floats = _approved({float_of(each.table_id) for each in sessions}, decided_at__in=moments)
    corrections = _approved(f"{kind} {each.pk}" for each in sessions for kind in CORRECTIONS)
    money = Casino.get().money
    for each in sessions:
        signed = []
        for what, at in (("opener", each.opened_at), ("closer", each.closed_at)):
            signed += [(what, _signers(float)) for float in floats[float_of(each.table_id)] if float.decided_at == at]
        signed.append(("counted by", counters[each.pk]))
        signed += [("corrected by", _signers(one)) for kind in CORRECTIONS for one in corrections[f"{kind} {each.pk}"]]
        detail = f"Drop box, with a win of {money(each.counted_win)}"
        yield Drawn(each.table.code, each.gaming_day, each.counted_at, each.drop, detail, signed, each.count_entry)


def _boxes_in(filters: Filters) -> QuerySet[Collection]:
    counted = Collection.objects.standing().filter(gaming_day__range=filters.period.days).exclude(entry=None)
    return filters.narrow(counted).select_related("table", "entry__book")


def _boxes(boxes: list[Collection]) -> Iterator[Drawn]:
    counters = _counters(DropCount.objects.filter(subject__in=map(pairing_subject, boxes)), "subject")
    for box in boxes:
        signed = [("counted by", counters[pairing_subject(box)] or box.entry.parsed.by)]
        yield Drawn(box.table.code, box.gaming_day, box.entry.at, box.counted, "Machine's cash box", signed, box.entry)


def _held_in(filters: Filters) -> QuerySet[LargePayout]:
    payouts = LargePayout.objects.filter(round__played_on__range=filters.period.days)
    return filters.narrow(payouts, "round__table__").select_related(
        "round__table", "round__entry__book", "approval__decided_by"
    )


def _held(payouts: list[LargePayout]) -> Iterator[Drawn]:
    serials = dict(Slip.objects.filter(approval__payout__in=payouts).values_list("approval", "serial"))
    handed = _approved(map(handing_over, serials.values()))
    for payout in payouts:
        round, signed = payout.round, [("dealer", payout.round.dealer), _decision_on(payout)]
        signed += [
            ("handed over by", _signers(one)) for one in handed[handing_over(serials.get(payout.approval_id or 0, 0))]
        ]
        detail = f"Large payout, {payout.state}: seat {payout.seat} of {round.reference}"
        yield Drawn(round.table.code, round.played_on, round.played_at, payout.amount, detail, signed, round.entry)


def _hand_pays_in(filters: Filters) -> QuerySet[Entry]:
    """A hand pay names its machine only in free text, so a sample of one table or game has none."""
    paid = cage_entries_in(filters).filter(kind="cage", postings__account=accounts.HAND_PAYS, reversal=None)
    return (paid.none() if filters.is_narrowed else paid).select_related("book")


def _hand_pays(entries: list[Entry]) -> Iterator[Drawn]:
    for entry in entries:
        paid = (line := entry.parsed).event
        assert isinstance(paid, CageMoved)
        signed = [("cashier", line.by), ("witness", paid.witness)]
        yield Drawn("", line.booked_on, line.at, size_of(paid), f"Hand pay for {paid.reference}", signed, entry)


def _approved(subjects: Iterable[str], **also: Any) -> defaultdict[str, list[Approval]]:
    approvals = Approval.objects.filter(subject__in=list(subjects), state=Approval.State.APPROVED, **also)
    found = defaultdict(list)
    for approval in (
        approvals.select_related("asked_by", "decided_by").prefetch_related("signatures__by").order_by("pk")
    ):
        found[approval.subject].append(approval)
    return found


def _counters(counts: QuerySet[DropCount], of: str) -> defaultdict[Any, str]:
    """The last two, who agreed."""
    names = defaultdict(list)
    for subject, name in counts.values_list(of, "by__username"):
        names[subject].append(name)
    return defaultdict(str, {subject: " and ".join(some[-2:]) for subject, some in names.items()})


def _signers(approval: Approval) -> str:
    return " and ".join(_as_signed(signature)[1] for signature in approval.signatures.all())


def _as_signed(signature: Signature) -> Signed:
    return SIGNS_AS[Duty(signature.duty)], f"{signature.by}{' (by badge)' * signature.by_badge}"


def _decision_on(payout: LargePayout) -> Signed:
    return f"payout {payout.state} by", str((payout.approval and payout.approval.decided_by) or "")


def _slips_in(filters: Filters) -> QuerySet[Slip]:
    return slips_in(filters).select_related("table", "approval", "round__entry__book")


def _prizes_in(filters: Filters) -> QuerySet[Slip]:
    """Those that were never held."""
    return _slips_in(filters).filter(kind=Slip.Kind.PAYOUT, approval=None)


_SOURCES = {
    "rounds": [Source("round", _rounds_in, _rounds)],
    "slips": [Source("slip", _slips_in, _slips)],
    "counts": [Source("count", _sessions_in, _sessions), Source("collection", _boxes_in, _boxes)],
    "payouts": [
        Source("payout", _held_in, _held),
        Source("slip", _prizes_in, _slips),
        Source("hand pay", _hand_pays_in, _hand_pays),
    ],
}

SAMPLE = Report(
    "sample",
    "Inspector's sample",
    "Rounds, slips, counts or payouts drawn at random, with who signed them. The same seed draws the same sample.",
    [
        Column("draw", Kind.COUNT),
        *text("item", "table"),
        Column("gaming_day", Kind.DAY),
        Column("at", Kind.TIME),
        *money("amount", summed=False),
        Column("detail"),
        Column("signatures", is_list=True),
        *text("entry", "entry_hash"),
    ],
    sample_rows,
    details=("gaming_day", "detail", "entry", "entry_hash"),
    extras=("of", "size", "seed"),
    notes=sample_notes,
    is_filed=False,
)
