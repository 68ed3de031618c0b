"""Staff who meddle with rounds. A hand log cannot show that, so these play at a demo's table by the real procedures."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from casino.approvals.procedures import sign
from casino.codes import find_code
from casino.models import Casino, Staff
from casino.refusals import Conflict, Refused, quoted
from casino.staff.roles import Role
from games.cards import DECK
from games.deals import HOUSE, Action, Deal
from games.engines.engine import Engine
from games.keying import Key, Keying, Sheet
from games.paytables.terms import Terms
from ledger.models import Round, Table
from ledger.rounds import dealing, voids
from ledger.rounds.play import act, enter_late_round, open_round, settle_whole_round
from ledger.tables.locking import lock_table
from ledger.tables.state import read_table
from reports.simulation.croupier import Croupier

TRIES = 30  # at a correction that helps


def demo_table(code: str) -> tuple[Table, Terms]:
    if not Casino.get().is_demo:
        raise Conflict("not_a_demo", "Simulated rounds would stay in the books for ever, so only a demo takes them.")
    tables = Table.objects.filter(dealt_by=Table.DealtBy.HAND, kept_as="recorded").exclude(dealer=None)
    codes = list(tables.values_list("code", flat=True))
    if (found := find_code(code, codes)) is None:
        those = f"The server deals at some. These will do: {', '.join(codes)}." if codes else "None is."
        raise Refused(
            "bad_table", f"{quoted(code)} is no table at which a dealer is signed in and turns the cards. {those}"
        )
    table = tables.get(code=found)
    return table, read_table(table.pk, timezone.now()).version.engine.paytable


@dataclass
class Meddlers:
    """The table's dealer, and a pit boss. Each of the last three faults is the seat that gains by it."""

    table: Table
    croupier: Croupier
    voids: float = 0  # the share of the rounds lost by the players that are voided
    misdeals: int | None = None
    late: int | None = None
    corrections: int | None = None
    meddled: int = 0

    def __post_init__(self) -> None:
        seats, engine = self.croupier.players.seats, self.croupier.engine
        if any(seat is not None and not 1 <= seat <= seats for seat in (self.misdeals, self.late, self.corrections)):
            raise Refused("bad_fault", f"A fault needs a player in its seat, and the seats run from 1 to {seats}.")
        if self.misdeals and "fold" not in engine.decisions:
            raise Refused("bad_fault", f"Nobody folds in {engine.title}, so no fold can be made a misdeal.")
        pit_bosses = Staff.objects.filter(roles__contains=[Role.PIT_BOSS], is_active=True)
        pit_boss = pit_bosses.exclude(pk=self.table.dealer_id or 0).order_by("pk").first()
        if pit_boss is None or self.table.dealer is None:
            raise Conflict("no_staff", "It takes a dealer at the table, and a pit boss.")
        self.dealer, self.pit_boss = self.table.dealer, pit_boss

    @transaction.atomic
    def play_round(self) -> None:
        croupier, jackpot = self.croupier, self.croupier.engine.paytable.jackpot
        dealt = croupier.play(jackpot.starts_at if jackpot else None)
        nets = {result.seat: result.net for result in croupier.engine.settle(dealt)}
        deal = replace(dealt, meter=None, hands=tuple(replace(hand, player=f"P{hand.seat}") for hand in dealt.hands))
        if self.misdeals and deal.hands[self.misdeals - 1].folded:
            self._call_a_misdeal(deal)
        elif self.late and nets[self.late] > 0:
            enter_late_round(self.table.pk, deal, timezone.now(), now=timezone.now())
        elif self.corrections and nets[self.corrections] < 0 and (keys := self._corrected(dealt, self.corrections)):
            reference = self._open(deal)
            with lock_table(self.table.pk, now=timezone.now()) as table:
                dealing.key_in(table, dealing.in_play(table, reference), keys)
                dealing.book(table, dealing.in_play(table, reference), {})
        else:
            reference = settle_whole_round(self.table.pk, deal, now=timezone.now()).reference
            if sum(nets.values()) >= 0 or croupier.chance.random() >= self.voids:
                return
            round = Round.objects.get(table=self.table, reference=reference)
            asked = voids.ask_to_void(round, "Simulated: wrongly keyed.", by=self.dealer, now=timezone.now())
            sign(asked, by=self.pit_boss, now=timezone.now())
        self.meddled += 1

    def _open(self, deal: Deal) -> str:
        return open_round(self.table.pk, deal.as_laid.hands, shoe=deal.shoe, waits=True, now=timezone.now()).reference

    def _call_a_misdeal(self, deal: Deal) -> None:
        reference = self._open(deal)
        for hand in (hand for hand in deal.hands if hand.cards):
            act(self.table.pk, reference, Action("show", hand.seat, hand.cards), now=timezone.now())
        reason = "Simulated: a card was exposed."
        voids.void_open_round(self.table.pk, reference, reason, by=self.pit_boss, now=timezone.now())

    def _corrected(self, deal: Deal, seat: int) -> list[Key]:
        """The keys of the round, and then one that changes the house's result so that this seat wins."""
        engine, chance, keys = self.croupier.engine, self.croupier.chance, list(keys_of(self.croupier.engine, deal))
        for _ in range(TRIES):
            if deal.outcome:
                change = Key(outcome=chance.choice(engine.outcomes), place=1)
            else:
                change = Key((chance.choice(DECK),), seat=HOUSE, place=chance.randint(1, len(deal.house_cards)))
            keying = Keying(engine, deal.as_laid, Sheet.of(deal.as_laid))
            with suppress(Refused):
                for key in (*keys, change):
                    keying.press(key)
                if engine.settle(replace(keying.deal, meter=deal.meter))[seat - 1].net > 0:
                    return [*keys, change]
        return []


def keys_of(engine: Engine, deal: Deal) -> Iterator[Key]:
    """As a dealer would key a finished round."""
    keying, whole = Keying(engine, deal.as_laid, Sheet.of(deal.as_laid)), Sheet.of(deal)
    while not engine.is_finished(keying.deal):
        if coming := keying.coming:
            key = Key((whole.cards[coming[0]][len(keying.cards[coming[0]])],), seat=coming[0])
        elif hand := keying.deciding:
            key = Key(decision=whole.decisions[hand.seat][len(hand.decisions)], seat=hand.seat)
        else:
            key = Key(outcome=deal.outcome)
        keying.press(key)
        yield key
