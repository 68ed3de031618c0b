"""Every payout over the cap, and every hand that has passed it in a round that is still open."""

from collections.abc import Iterator

from django.db.models import CharField, Exists, OuterRef, Q, Value
from django.db.models.functions import Concat
from msgspec.structs import replace

from casino.models import Casino
from casino.wording import in_words
from games.catalogue import engine_for
from games.deals import HandResult
from games.engines.engine import Engine
from ledger.journal.events import round_in
from ledger.models import LargePayout, LargeWin, Round
from reports.flags.findings import Finding
from reports.models import Flag

_FLAGS = Flag.objects.filter(kind=Flag.Kind.OVER_CAP)


def check() -> Iterator[Finding]:
    """A win's flag becomes that of its payout, unless it has been closed by then."""
    its_cause = Concat(OuterRef("reference"), Value(" "), OuterRef("seat"), output_field=CharField())
    is_done_with = Exists(_FLAGS.filter(Q(round__isnull=False) | Q(state=Flag.State.CLOSED), cause=its_cause))
    wins = {(win.table_id, win.reference, win.seat): win for win in LargeWin.objects.filter(~is_done_with)}
    is_flagged = Exists(_FLAGS.filter(round=OuterRef("round"), seat=OuterRef("seat")))
    unflagged = LargePayout.objects.over_the_cap().filter(~is_flagged).select_related("round__entry", "round__version")
    casino = Casino.get()
    for payout in unflagged.order_by("id"):
        win = wins.pop((payout.round.table_id, payout.round.reference, payout.seat), None)
        finding = _of_payout(payout, casino)
        yield replace(finding, cause=_cause(win)) if win else finding
    yield from filter(None, (_of_win(win, casino) for win in wins.values()))


def _of_payout(payout: LargePayout, casino: Casino) -> Finding:
    round, event, money = payout.round, round_in(payout.round.entry.line), casino.money
    engine = engine_for(round.version.terms)
    hands = zip(event.deal.hands, engine.settle(event.deal), strict=True)
    hand, result = next(pair for pair in hands if pair[0].seat == payout.seat)
    clip = f" after {money(payout.clipped)} was clipped" if payout.clipped else ""
    won = f"{_winner(result, engine)} won {money(payout.amount + payout.clipped)}"
    reason = f"{won}, over the cap of {money(payout.cap)}. The payout is {money(payout.amount)}{clip}."
    return Finding.of_hand(Flag.Kind.OVER_CAP, reason, payout.amount, round.table_id, round.pk, event, hand)


def _winner(result: HandResult, engine: Engine) -> str:
    """The hand, unless most of the prize came from a side bet that reads cards of its own."""
    best = max(result.wagers, key=lambda wager: wager.unclipped)
    return (
        f"{in_words(best.wager)} ({best.reason})" if engine.offered[best.wager].reads else in_words(result.hand or "")
    )


def _of_win(win: LargeWin, casino: Casino) -> Finding | None:
    round = Round.objects.filter(table=win.table_id, reference=win.reference).first()
    if round and round.large_payouts.over_the_cap().filter(seat=win.seat).exists():
        return None  # it has only just ended, and the next run finds its payout
    if round is None:
        since = "The round is still open."
    elif round.source == Round.Source.MISDEAL:
        since = "The round was then voided as a misdeal."
    else:
        since = "The hand ended within the cap."
    won = f"Seat {win.seat} of round {win.reference} stood to win {casino.money(win.amount)}"
    return Finding(
        kind=Flag.Kind.OVER_CAP,
        cause=_cause(win),
        reason=f"{won}, over the cap of {casino.money(win.cap)}. {since}",
        table_id=win.table_id,
        first_day=win.played_on,
        last_day=win.played_on,
        amount=win.amount,
        round_id=round.pk if round else None,
        seat=win.seat,
        player=win.player,
        dealer=win.dealer,
    )


def _cause(win: LargeWin) -> str:
    return f"{win.reference} {win.seat}"
