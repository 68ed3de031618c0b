"""Routes that describe a table's game, and its past results."""

from typing import Annotated, Literal

from django.db.models import Q
from drf_spectacular.utils import OpenApiParameter
from msgspec import Meta
from rest_framework.request import Request
from rest_framework.response import Response

from casino.money import plain
from casino.refusals import printable
from casino.wording import in_words
from games.deals import Deal
from games.engines.engine import Engine
from games.pictures import Cloth
from ledger.api.base import TerminalView, describe_get
from ledger.api.shapes import Answer, Money
from ledger.models import Book, Round
from ledger.rounds.finding import with_standing_win
from ledger.tables.state import InForce

MOST_RESULTS = 120  # more than a shoe of eight decks gives
_SHOE = OpenApiParameter("shoe", str, description="Without it, that of the latest round.")


class Spot(Answer):
    bet: str
    times: Annotated[int, Meta(description="How many times its stake is laid.")]
    fixed: Annotated[Money | None, Meta(description="Its only stake.")]
    is_main: bool


class LayoutBox(Answer):
    label: str
    x: float
    y: float
    width: float
    height: float
    colour: str


class LayoutPlace(Answer):
    bet: str
    x: float
    y: float
    covers: tuple[str, ...]


class Layout(Answer):
    boxes: list[LayoutBox]
    places: list[LayoutPlace]
    calls: Annotated[dict[str, dict[str, int]], Meta(description="How many chips each call bet puts on its bets.")]
    wheel: tuple[str, ...]


class Game(Answer, kw_only=True):
    paytable: str
    version: int
    spots: Annotated[list[Spot], Meta(description="Each seat's own. There are none where seats share a layout.")]
    layout: Layout | None
    decisions: tuple[str, ...]
    together: Annotated[tuple[str, ...], Meta(description="The decisions that a whole table often shares.")]
    outcomes: Annotated[tuple[str, ...], Meta(description="There are none where cards decide.")]
    cards_slide: Annotated[bool, Meta(description="Whether a key that `slides` is taken.")]
    has_shoe: bool
    takes_bare_results: bool
    names: Annotated[dict[str, str], Meta(description="How each of its wagers is printed.")]


class Mark(Answer):
    x: int
    y: int
    colour: str
    label: str


class Board(Answer):
    title: str
    shape: Literal["disc", "ring", "stroke"]
    rows: int
    marks: list[Mark]


class Results(Answer):
    rounds: Annotated[int, Meta(description=f"How many it covers: those of one shoe, and {MOST_RESULTS} at most.")]
    boards: list[Board]


class OneGame(TerminalView):
    @describe_get("get_game", Game)
    def get(self, request: Request, table: str) -> Response:
        """What is needed to draw the table. It changes only with the paytable's version."""
        return Response(_of_game(self.table.play.version if self.table.play else self.table.version))


class PastResults(TerminalView):
    @describe_get("get_results", Results, _SHOE)
    def get(self, request: Request, table: str) -> Response:
        """The last numbers, or the roads."""
        engine = self.table.version.engine
        shoe = request.query_params.get("shoe")
        deals = _latest_deals(self.table.id, engine, shoe and printable(shoe))
        boards = [Board(*board[:3], [Mark(*mark) for mark in board.marks]) for board in engine.boards(deals)]
        return Response(Results(len(deals), boards))


def _of_game(version: InForce) -> Game:
    engine = version.engine
    cloth = engine.empty_layout()
    return Game(
        paytable=engine.paytable.name,
        version=version.number,
        spots=[] if cloth else [_of_spot(engine, name) for name in engine.limited_wagers],
        layout=_of_cloth(cloth) if cloth else None,
        decisions=engine.decisions,
        together=engine.made_together,
        outcomes=engine.outcomes,
        cards_slide=engine.shows_hand_by_hand,
        has_shoe=engine.has_shoe,
        takes_bare_results=engine.takes_bare_results,
        names={name: in_words(name) for name in engine.wagers},
    )


def _of_spot(engine: Engine, name: str) -> Spot:
    wager = engine.offered[name]
    fixed = plain(engine.rules.side_stake) if wager.is_fixed else None
    return Spot(name, engine.spots if wager.field == "stake" else 1, fixed, wager.is_main)


def _of_cloth(cloth: Cloth) -> Layout:
    boxes = [LayoutBox(box.label, box.x, box.y, box.width, box.height, box.colour) for box in cloth.boxes]
    return Layout(boxes, [LayoutPlace(*place) for place in cloth.places], cloth.calls, cloth.wheel)


def _latest_deals(table_id: int, engine: Engine, shoe: str | None) -> list[Deal]:
    """From the earliest. A round that was voided whole may have been entered again, so it is left out."""
    own = Round.objects.filter(entry__pk__range=Book.objects.get(table=table_id, kind=Book.Kind.TABLE).entry_ids())
    latest = with_standing_win(own.filter(pk__in=own.order_by("-pk").values("pk")[:MOST_RESULTS]))
    standing = latest.filter(Q(standing_win__isnull=False), version__paytable__name=engine.paytable.name)
    rounds = list(standing.exclude(source=Round.Source.MISDEAL).order_by("played_at", "pk"))
    shoe = rounds[-1].shoe if shoe is None and rounds else shoe
    return [Deal((), tuple(each.house_cards.split()), outcome=each.outcome) for each in rounds if each.shoe == shoe]
