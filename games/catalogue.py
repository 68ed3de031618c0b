"""The games on offer. A new one is an engine, an analyst, a paytable, and a line here."""

from functools import lru_cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from games.baccarat.engine import Baccarat
from games.blackjack.engine import Blackjack
from games.engines.engine import Engine
from games.engines.let_it_ride import LetItRide
from games.engines.stud import Stud
from games.engines.three_card_poker import ThreeCardPoker
from games.engines.video_poker import VideoPoker
from games.paytables.terms import Terms
from games.roulette.engine import Roulette

if TYPE_CHECKING:
    from games.odds.analyst import Analyst


class Game(NamedTuple):
    engine: type[Engine]
    analyst: str  # by name, so that settling a hand never loads NumPy


GAMES = {
    "video_poker": Game(VideoPoker, "games.odds.video_poker:VideoPokerAnalyst"),
    "stud": Game(Stud, "games.odds.stud:StudAnalyst"),
    "let_it_ride": Game(LetItRide, "games.odds.let_it_ride:LetItRideAnalyst"),
    "three_card_poker": Game(ThreeCardPoker, "games.odds.three_card_poker:ThreeCardPokerAnalyst"),
    "roulette": Game(Roulette, "games.roulette.odds:RouletteAnalyst"),
    "baccarat": Game(Baccarat, "games.baccarat.odds:BaccaratAnalyst"),
    "blackjack": Game(Blackjack, "games.blackjack.odds:BlackjackAnalyst"),
}
MOST_SEATS = max(game.engine.seats for game in GAMES.values())


@lru_cache(maxsize=256)
def engine_for(paytable: Terms) -> Engine:
    return GAMES[paytable.game].engine(paytable)


@lru_cache(maxsize=32)
def analyst_for(paytable: Terms) -> "Analyst":
    analyst: Analyst = resolve_name(GAMES[paytable.game].analyst)(engine_for(paytable))
    return analyst
