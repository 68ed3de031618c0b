"""What each hand-dealt shoe has shown."""

from collections import Counter
from collections.abc import Iterable

import msgspec

from casino.refusals import quoted
from casino.wording import count
from games.blackjack.engine import Blackjack
from games.deals import Deal
from games.engines.engine import Engine
from ledger.journal.events import RoundSettled
from reports.flags.findings import Finding
from reports.models import Flag, ShoeTotal
from reports.statistics.counting import add_counts
from reports.surveillance.watches.counters import ShoeCount


class Shoes:
    """Those that these rounds of one table name."""

    def __init__(self, table_id: int, rounds: Iterable[RoundSettled]) -> None:
        self.table_id = table_id
        self.findings: list[Finding] = []
        known = ShoeTotal.objects.filter(table=table_id, shoe__in={round.deal.shoe for round in rounds} - {""})
        self._totals = {total.shoe: total for total in known}
        self._counts: dict[str, ShoeCount] = {}

    def take(self, round_id: int, round: RoundSettled, engine: Engine) -> bool:
        """Says whether the round came from what was left of a shoe that was begun in the same `DayTotal`."""
        if not (shoe := round.deal.shoe):
            return False
        decks = engine.rules.decks
        total = self._totals.setdefault(shoe, ShoeTotal(table_id=self.table_id, shoe=shoe, cards={}))
        was_sound = max(total.cards.values(), default=0) <= decks
        add_counts(total.cards, _cards_of(round.deal))
        too_many = [f"{card} {number} times" for card, number in total.cards.items() if number > decks]
        if too_many and was_sound:
            reason = (
                f"The shoe {quoted(shoe, 100)} has shown {' and '.join(too_many)}, but holds {count(decks, 'deck')}. "
                "A card has been added or wrongly keyed, or the reference has been used for two shoes."
            )
            self.findings.append(
                Finding(
                    kind=Flag.Kind.CARDS,
                    cause=f"{self.table_id} shoe {shoe}",
                    reason=reason,
                    table_id=self.table_id,
                    first_day=round.played_on,
                    last_day=round.played_on,
                    round_id=round_id,
                    dealer=round.dealer,
                )
            )
        goes_on = (total.day, total.version) == (round.played_on, round.paytable.digest) and not too_many
        total.day, total.version = round.played_on, round.paytable.digest
        return goes_on

    def count_of(self, round: RoundSettled, engine: Engine) -> ShoeCount | None:
        """For a shoe that has been taken, and that can be counted."""
        if not (shoe := round.deal.shoe) or not isinstance(engine, Blackjack):
            return None
        if shoe not in self._counts:
            self._counts[shoe] = msgspec.convert(self._totals[shoe].count, ShoeCount)
        return self._counts[shoe]

    def give_back(self, round: RoundSettled) -> None:
        """A round that is voided whole may be entered again as it should have been, with the same cards."""
        if total := self._totals.get(round.deal.shoe):
            add_counts(total.cards, {card: -number for card, number in _cards_of(round.deal).items()})

    def save(self) -> None:
        for total in self._totals.values():
            total.pk = None
        for shoe, shoe_count in self._counts.items():
            self._totals[shoe].count = msgspec.to_builtins(shoe_count)
        ShoeTotal.objects.bulk_create(
            self._totals.values(),
            update_conflicts=True,
            unique_fields=["table", "shoe"],
            update_fields=["day", "version", "cards", "count"],
        )


def _cards_of(deal: Deal) -> Counter[str]:
    return Counter([*deal.house_cards, *(card for hand in deal.hands for card in hand.cards)])
