"""Every payout over the cap. It has a job of its own, as it may not wait for a roll-up."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from casino.models import Casino
from casino.wording import in_words
from games.catalogue import engine_for
from ledger.journal.events import round_in
from ledger.models import LargePayout
from reports.flags.findings import Finding
from reports.models import Flag


def check() -> Iterator[Finding]:
    flags = Flag.objects.filter(kind=Flag.Kind.OVER_CAP, round=OuterRef("round"), seat=OuterRef("seat"))
    unflagged = LargePayout.objects.filter(~Exists(flags)).select_related("round__entry", "round__version")
    money = Casino.get().money
    for payout in unflagged.order_by("id"):
        round, event = payout.round, round_in(payout.round.entry.line)
        hands = zip(event.deal.hands, engine_for(round.version.terms).settle(event.deal), strict=True)
        hand, result = next(pair for pair in hands if pair[0].seat == payout.seat)
        clip = f" after {money(payout.clipped)} was clipped" if payout.clipped else ""
        won = f"{in_words(result.hand or '')} won {money(payout.amount + payout.clipped)}"
        reason = f"{won}, over the cap of {money(payout.cap)}. The payout is {money(payout.amount)}{clip}."
        yield Finding.of_hand(Flag.Kind.OVER_CAP, reason, payout.amount, round.table_id, round.pk, event, hand)
