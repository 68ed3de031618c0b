"""What a terminal is told."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import astuple, replace

from casino.models import Casino
from casino.money import plain
from games.deals import Hand, HandResult
from games.paytables.files import MONEY_RULES
from games.paytables.review import pay_lines
from ledger.api.felt import Felt, of_felt
from ledger.api.shapes import Answer, Cards, Money
from ledger.models import Pool
from ledger.rounds.recall import Recall
from ledger.tables.models import title_of_game
from ledger.tables.state import InForce, TableState


class SettledWager(Answer):
    wager: str
    stake: Money
    net: Money
    reason: str
    bet_on: Annotated[str, Meta(description="The bet, where a seat can hold several of one wager.")] | UnsetType = UNSET


class PlayoffRound(Answer):
    gamble: str
    shown: str | None
    picked: str | None
    position: int | None


class SeatHand(Answer, kw_only=True):
    """`hand`, `net`, `payout` and `clipped` are null until the round is settled."""

    seat: int
    player: str
    stake: Money
    side_stake: Money
    cards: Cards
    decisions: tuple[str, ...]
    kept: Cards
    playoff: list[PlayoffRound]
    choices: tuple[str, ...] = ()
    offer: Money | None = None
    banked: Money | None = None
    hand: str | None = None
    net: Money | None = None
    payout: Money | None = None
    clipped: Money | None = None
    over_cap: bool = False
    held: bool = False
    void: bool = False
    wagers: list[SettledWager] = []
    bets: Annotated[dict[str, Money], Meta(description="All that was laid, `stake` and `side_stake` too.")]
    result: Annotated[Money | None, Meta(description="The net that was really paid, if it was given.")]
    cards_due: Annotated[int, Meta(description="How many cards the seat is to `show` now.")] = 0


class TakenBack(Answer):
    at: datetime
    seat: Annotated[int, Meta(description="0 is the house.")]
    was: str
    now: str
    after_result: bool


class Round(Answer, kw_only=True):
    id: str
    table: str
    state: Literal["open", "settled", "void"]
    paytable: str
    version: int
    played_at: datetime
    dealer: str | None
    late: bool
    house_cards: Cards
    house_cards_due: Annotated[int, Meta(description="How many cards the house is to `show` now.")]
    hands: list[SeatHand]
    outcome: str | None
    outcome_due: Annotated[bool, Meta(description="Whether the house is to `show` an `outcome` now.")]
    shoe: str | None
    ready: Annotated[bool, Meta(description="It is open, and waits only to be booked. Its hands show what is due.")]
    undone: list[TakenBack]
    felt: Annotated[Felt | None, Meta(description="Null unless the query has `felt`.")]


class KeyRefusal(Answer):
    code: str
    detail: str


class KeyedRound(Round, kw_only=True):
    taken: Annotated[int, Meta(description="How many of the keys were taken.")]
    refusal: Annotated[KeyRefusal | None, Meta(description="Why the one after those was not.")]


class Limit(Answer):
    minimum: Money
    maximum: Money


class Seat(Answer):
    seat: int
    player: str


class Table(Answer, kw_only=True):
    code: str
    state: Literal["open", "closed"]
    game: str
    title: str
    dealt_by: str
    dealer: str | None
    paytable: str
    version: int
    wagers: tuple[str, ...]
    pays: dict[str, dict[str, str]]
    rules: dict[str, bool | int | str | None]
    limits: dict[str, Limit]
    currency: str
    chips: list[Money]
    seat_count: int
    seats: Annotated[list[Seat], Meta(description="The seats that are taken.")]
    open_round: Annotated[str | None, Meta(description="Its id.")]
    credit: Money | None
    jackpot: Annotated[str | None, Meta(description="The code of the table's pool.")]
    kept_as: str


class CashOut(Table, kw_only=True):
    amount: Money


class Jackpot(Answer):
    pool: str
    name: str
    meter: Money
    retired: bool


def of_round(recall: Recall, *, with_felt: bool = False) -> Round:
    return Round(
        id=recall.reference,
        table=recall.table,
        state=recall.state,
        paytable=recall.paytable.name,
        version=recall.paytable.version,
        played_at=recall.played_at,
        dealer=recall.dealer or None,
        late=recall.late,
        house_cards=recall.engine.shown(recall.deal.house_cards),
        house_cards_due=recall.engine.house_cards_due(recall.deal) if recall.state == "open" else 0,
        hands=[_of_hand(recall, hand, result) for hand, result in recall.hands],
        outcome=recall.deal.outcome or None,
        outcome_due=recall.state == "open" and recall.engine.outcome_is_due(recall.deal),
        shoe=recall.deal.shoe or None,
        ready=recall.is_ready,
        undone=[TakenBack(*astuple(each)) for each in recall.undone],
        felt=of_felt(recall) if with_felt else None,
    )


def _of_hand(recall: Recall, hand: Hand, result: HandResult | None) -> SeatHand:
    answer = SeatHand(
        seat=hand.seat,
        player=hand.player,
        stake=plain(hand.stake),
        side_stake=plain(hand.side_stake),
        cards=hand.cards,
        decisions=hand.decisions,
        kept=hand.held,
        playoff=[PlayoffRound(turn.gamble, turn.shown, turn.picked, turn.position) for turn in hand.playoff],
        held=hand.seat in recall.held,
        void=hand.seat in recall.voided,
        bets={bet.name: plain(bet.stake) for bet in recall.engine.bets_of(hand)},
        result=None if hand.result is None else plain(hand.result),
    )
    if result:
        answer.hand, answer.over_cap = result.hand, result.is_over(recall.cap)
        answer.net, answer.payout, answer.clipped = plain(result.net), plain(result.payout), plain(result.clipped)
        answer.wagers = [
            SettledWager(w.wager, plain(w.stake), plain(w.net), w.reason, w.bet_on or UNSET) for w in result.wagers
        ]
    elif recall.state == "open":
        engine = recall.engine
        answer.choices = engine.choices(recall.deal, hand)
        answer.cards_due = engine.cards_due(recall.deal, hand) if answer.choices else 0
        if offer := engine.on_offer(recall.deal, hand):
            answer.hand, answer.offer, answer.banked = offer.hand, plain(offer.amount), plain(offer.banked)
    return answer


def of_table(state: TableState) -> Table:
    """A game with no paytable has an empty one, of version 0, with no wagers or seats."""
    casino = Casino.get()
    table = Table(
        code=state.code,
        state="open" if state.opened_at else "closed",
        game=state.game,
        title=title_of_game(state.game),
        dealt_by=state.dealt_by,
        dealer=state.dealer or None,
        paytable="",
        version=0,
        wagers=(),
        pays={},
        rules={},
        limits={wager: Limit(plain(least), plain(most)) for wager, (least, most) in state.applying_limits.items()},
        currency=casino.currency,
        chips=[plain(chip) for chip in casino.chips],
        seat_count=0,
        seats=[Seat(seat, player) for seat, player in sorted(state.seats.items())],
        open_round=state.play.reference if state.play else None,
        credit=plain(state.credit) if state.is_machine else None,
        jackpot=state.pool,
        kept_as=state.kept_as,
    )
    version = state.play.version if state.play else state.in_force
    return _playing(table, version) if version else table


def _playing(table: Table, version: InForce) -> Table:
    engine = version.engine
    pays: dict[str, dict[str, str]] = {}
    for section, line, pay in pay_lines(engine.paytable):
        pays.setdefault(section, {})[line] = pay
    rules = {rule: getattr(engine.rules, rule) for rule in engine.house_rules}
    return replace(
        table,
        paytable=engine.paytable.name,
        version=version.number,
        wagers=engine.wagers,
        pays=pays,
        rules={rule: plain(value) if value and rule in MONEY_RULES else value for rule, value in rules.items()},
        seat_count=engine.seats,
    )


def of_pool(pool: Pool) -> Jackpot:
    return Jackpot(pool.code, pool.name, plain(pool.meter), pool.successor_id is not None)
