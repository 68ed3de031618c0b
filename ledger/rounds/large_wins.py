"""Hands that have passed the cap while their round is still open, as when a machine offers Double on a royal."""

from msgspec.structs import replace

from casino.money import LARGEST_AMOUNT, Pence
from games.deals import Hand
from ledger.models import LargeWin, Pool
from ledger.tables.locking import LockedTable
from ledger.tables.state import Play


def over_the_cap(play: Play) -> list[tuple[Hand, Pence]]:
    # The meter is read only for a hand that it could take over the cap.
    if play.pool and _won_at(play, LARGEST_AMOUNT):
        return _won_at(play, Pool.objects.get(code=play.pool).meter)
    return [] if play.pool else _won_at(play, None)


def has_passed_the_cap(play: Play) -> bool:
    """Now or earlier, as a bet that is pulled back takes its win with it."""
    return LargeWin.objects.filter(reference=play.reference).exists() or bool(over_the_cap(play))


def note_large_wins(table: LockedTable, play: Play) -> None:
    """Put each on record for the job that flags them."""
    for hand, amount in over_the_cap(play):
        table.hold()
        day = table.state.calendar.day_of(play.began_at)
        facts = {"player": hand.player, "dealer": play.dealer, "played_on": day}
        win, _ = LargeWin.objects.get_or_create(
            table_id=table.state.id,
            reference=play.reference,
            seat=hand.seat,
            defaults={"amount": amount, "cap": play.cap, **facts},
        )
        LargeWin.objects.filter(pk=win.pk, amount__lt=amount).update(amount=amount)


def _won_at(play: Play, meter: Pence | None) -> list[tuple[Hand, Pence]]:
    engine, deal = play.version.engine, replace(play.deal, meter=meter)
    if play.is_ready:
        results = zip(deal.hands, engine.settle(deal), strict=True)
        return [(hand, result.payout + result.clipped) for hand, result in results if result.is_over(play.cap)]
    face_up = (hand for hand in deal.hands if hand.cards or not engine.hand_size)
    return [(hand, won) for hand in face_up if (won := engine.already_won(deal, hand)) > play.cap]
