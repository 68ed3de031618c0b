"""Payout errors that one wrong paytable explains. They make one flag, and not one for each hand."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

import msgspec

from casino.models import Casino
from casino.money import Pence
from casino.wording import count, listed
from games.engines.engine import Engine
from games.paytables.terms import Pay
from ledger.journal.events import RoundSettled, Version, read_line
from ledger.models import Entry
from reports.flags.casework import close_as_part_of
from reports.flags.findings import Finding, raise_flags
from reports.models import Flag
from reports.surveillance.paying import Mispaid, Payer, differences, lines_of

CAUSE = "paytable"
FEWEST_FOR_A_PAYTABLE, FEWEST_FOR_A_LINE = 3, 4  # any one error fits some change to a line
NEARLY_ALWAYS = 0.8
MOST_EARLIER, FARTHEST_BACK = 20, 20_000  # flags, and entries
MOST_TRIED = 8  # of the errors, for a line that would explain them


class Paying(msgspec.Struct):
    """The grounds of such a flag."""

    like: Version  # the approved paytable that it starts from
    lines: list[tuple[str, str, Pay]] = []  # and what is changed in it
    hands: list[tuple[int, int, Pence]] = []  # each round, seat and overpayment


def raise_payout_errors(
    errors: Mapping[Version, Sequence[Finding]], engines: Mapping[Version, Engine], casino: Casino, now: datetime
) -> None:
    """They are from one batch of a book, by the version that should have been paid by."""
    for version, findings in errors.items():
        _Errors(version, findings, engines, casino).raise_flags(now)


class _Errors:
    def __init__(
        self, version: Version, findings: Sequence[Finding], engines: Mapping[Version, Engine], casino: Casino
    ) -> None:
        self.version, self.engines, self.casino = version, engines, casino
        self.due, self.table_id = Payer(engines[version].paytable), findings[0].table_id
        self.cause = f"{CAUSE} {self.table_id} {version.digest}"
        flags = Flag.objects.filter(kind=Flag.Kind.PAYOUT_ERROR)
        self.gathered = list(flags.filter(cause=self.cause).order_by("id").select_for_update(no_key=True))
        held = {f"{round} {seat}" for flag in self.gathered for round, seat, _ in flag.grounds["hands"]}
        # When the roll-ups are made again, every error has been met before.
        met = held.union(flags.filter(cause__in=[each.cause for each in findings]).values_list("cause", flat=True))
        self.new, first = [each for each in findings if each.cause not in met], findings[0].round_id or 0
        earlier = flags.unclosed().filter(round__gte=first - FARTHEST_BACK, round__lte=first).order_by("-round")
        self.earlier = [flag for flag in earlier[: MOST_EARLIER if self.new else 0] if flag.cause not in held][::-1]

    def raise_flags(self, now: datetime) -> None:
        findings = {(each.round_id, each.seat): each for each in [*map(Finding.held_by, self.earlier), *self.new]}
        rounds = self._rounds(pk__in={round_id for round_id, _ in findings})
        loose = [
            Mispaid(round_id, rounds[round_id].deal, hand.seat, hand.result)
            for round_id, seat in findings
            if round_id in rounds and (hand := rounds[round_id].deal.hand_at(seat or 0)) and hand.result is not None
        ]
        flag = next((each for each in self.gathered if not each.is_closed), None)
        paying = msgspec.convert(flag.grounds, Paying) if flag else Paying(self.version)
        payer = Payer(self.engines[paying.like].paytable)
        for change in paying.lines:
            payer = payer.paying(*change)
        taken: list[Finding] = []
        while True:
            taken += [findings.pop((hand.round_id, hand.seat)) for hand in payer.fitting(loose)]
            loose = [hand for hand in loose if (hand.round_id, hand.seat) in findings]
            if not (better := self._better(payer, loose, rounds)):
                break
            version, payer = better
            paying.like = version or paying.like
        raise_flags([each for each in self.new if (each.round_id, each.seat) in findings], now)
        if taken:
            finding = self._finding(flag, paying, payer, taken)
            raise_flags([finding], now)
            parts = [each for each in self.earlier if (each.round_id, each.seat) not in findings]
            close_as_part_of(
                Flag.objects.get(kind=finding.kind, cause=self.cause, incident=finding.incident), parts, now
            )

    def _better(
        self, payer: Payer, loose: list[Mispaid], rounds: Mapping[int, RoundSettled]
    ) -> tuple[Version | None, Payer] | None:
        """An approved paytable is preferred to a changed line that explains no more."""
        if len(loose) < FEWEST_FOR_A_PAYTABLE:
            return None
        tried = [
            (fitting, version, other)
            for version, other, fewest in self._others(payer, loose)
            if len(fitting := other.fitting(loose)) >= fewest
        ]
        likeliest = sorted(tried, key=lambda each: -len(each[0]))[:3]
        return next(
            ((version, other) for hands, version, other in likeliest if self._holds(other, hands, rounds)), None
        )

    def _others(self, payer: Payer, loose: list[Mispaid]) -> Iterator[tuple[Version | None, Payer, float]]:
        if payer.terms is self.due.terms:
            for version, engine in self.engines.items():
                if engine.paytable.game == payer.terms.game and version != self.version:
                    yield version, Payer(engine.paytable), max(FEWEST_FOR_A_PAYTABLE, NEARLY_ALWAYS * len(loose))
        some = loose[:: -(-len(loose) // MOST_TRIED)]
        changed = {tuple(lines_of(other.terms)): other for hand in some for other in payer.with_one_line_changed(hand)}
        # With equal stakes, two lines of one hand may fit alike. One that pays nothing at all is the less likely.
        for lines in sorted(changed, key=lambda lines: not all(pay.wins for *_, pay in lines)):
            yield None, changed[lines], FEWEST_FOR_A_LINE

    def _holds(self, payer: Payer, fitting: list[Mispaid], rounds: Mapping[int, RoundSettled]) -> bool:
        """Whether those dealers, on those days, nearly always paid so. A hand with no result was paid what was due."""
        shifts = {(rounds[hand.round_id].played_on, rounds[hand.round_id].dealer) for hand in fitting}
        allowed = len(fitting) * (1 - NEARLY_ALWAYS) / NEARLY_ALWAYS
        for round in self._rounds(id__range=(fitting[0].round_id, fitting[-1].round_id)).values():
            if (round.played_on, round.dealer) in shifts:
                due, supposed = self.due.nets(round.deal), payer.nets(round.deal)
                rightly_paid = (hand.seat for hand in round.deal.hands if hand.result in (None, due[hand.seat]))
                if (allowed := allowed - sum(supposed.get(seat) != due[seat] for seat in rightly_paid)) < 0:
                    return False
        return True

    def _rounds(self, **which: object) -> dict[int, RoundSettled]:
        events = ((pk, read_line(line).event) for pk, line in Entry.objects.filter(**which).values_list("pk", "line"))
        return {pk: event for pk, event in events if isinstance(event, RoundSettled) and event.paytable == self.version}

    def _finding(self, flag: Flag | None, paying: Paying, payer: Payer, taken: list[Finding]) -> Finding:
        base = set(lines_of(self.engines[paying.like].paytable))
        paying.lines = [each for each in lines_of(payer.terms) if each not in base]
        paying.hands += [(each.round_id or 0, each.seat or 0, each.amount or 0) for each in taken]
        dealers = sorted({*(flag.staff if flag else ()), *(each.dealer for each in taken)} - {""})
        total, money = sum(amount for *_, amount in paying.hands), self.casino.money
        by = f" by {listed(dealers)}" if dealers else ""
        return Finding(
            kind=Flag.Kind.PAYOUT_ERROR,
            cause=self.cause,
            incident=flag.incident if flag else len(self.gathered) + 1,
            reason=(
                f"{count(len(paying.hands), 'hand')} were paid{by} as if by {self._name_of(payer)}. "
                f"In all they were {'overpaid' if total > 0 else 'underpaid'} {money(abs(total))}."
            ),
            table_id=self.table_id,
            first_day=min(each.first_day for each in taken),
            last_day=max(each.last_day for each in taken),
            amount=total,
            dealer=dealers[0] if len(dealers) == 1 else "",
            staff=dealers,
            grounds=msgspec.json.decode(msgspec.json.encode(paying)),
        )

    def _name_of(self, payer: Payer) -> str:
        right, terms = f"{self.version.name} v{self.version.version}", payer.terms
        alike = (v for v, e in self.engines.items() if (e.paytable.pays, e.rules) == (terms.pays, terms.rules))
        name = next((f"{version.name} v{version.version}" for version in alike), "another paytable")
        how = differences(terms, self.due.terms)
        return f"{name}, and not {right}{f': {how}' * bool(how)}"
