import json
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from casino.money import pounds
from games.cards import DECK, read_cards
from games.catalogue import analyst_for, engine_for
from games.deals import Deal
from games.odds.analyst import Spot
from games.odds.cache import counted, kept
from games.odds.three_card_poker import three_card_showdowns
from tests.support.floor import refused, run
from tests.support.play import LET_IT_RIDE, STUD, THREE_CARD, VIDEO_POKER, deal, hand, source, varied

NINE_SIX = varied(VIDEO_POKER, ('"8 for 1"', '"9 for 1"'), ('flush = "5 for 1"', 'flush = "6 for 1"'))
PUSHING = varied(STUD, ('high_card = "1', 'high_card = "0'), ('low_pair = "1', 'low_pair = "0'))


@pytest.mark.parametrize(
    ("paytable", "wager", "stake", "edge", "deviation"),
    [
        (VIDEO_POKER, "bet", 5, 0.027015662494, 4.395822881),
        (VIDEO_POKER, "bet", 1, 0.039364523633, 2.159557180),
        (VIDEO_POKER, "bet", 4, 0.039364523633, 2.159557180),
        (NINE_SIX, "bet", 5, 0.004560956305, 4.417541899),
        (VIDEO_POKER, "playoff", 5, 0, None),
        (STUD, "ante", 1, 0.052074898922, 2.265408362),
        (varied(STUD, ('"200 to 1"', '"100 to 1"')), "ante", 1, 0.052243057715, 2.242950269),
        (varied(STUD, ("true", "false")), "ante", 1, 0.053870606578, None),
        (PUSHING, "ante", 1, 0.152634301507, None),
        (LET_IT_RIDE, "bet", 16, 0.035056791948, 5.158071847),
        (LET_IT_RIDE, "bet", 17, 0.035147325899, None),
        (LET_IT_RIDE, "bet", 25, 0.036595869117, None),
        (LET_IT_RIDE, "bet", 100, 0.039543817527, None),
        (LET_IT_RIDE, "bet", 500, 0.052171022255, None),
        (LET_IT_RIDE, "bonus", 1, 587_600 / 2_598_960, None),
        (THREE_CARD, "ante", 1, 0.033729809436, 1.639252754),
        (THREE_CARD, "pair_plus", 1, 512 / 22_100, None),
    ],
)
def test_the_exact_figures(paytable, wager, stake, edge, deviation):
    odds = analyst_for(paytable).odds(wager, pounds(stake))
    assert float(odds.house_edge) == pytest.approx(edge, abs=1e-12)
    assert deviation is None or odds.standard_deviation == pytest.approx(deviation, abs=1e-9)


def test_the_side_bets_deviations_and_the_ways_to_fall():
    assert round(analyst_for(LET_IT_RIDE).odds("bonus", 100).standard_deviation, 2) == 40.16
    assert round(analyst_for(THREE_CARD).odds("pair_plus", 100).standard_deviation, 4) == 2.9106
    assert analyst_for(LET_IT_RIDE).odds("bet", 100).ways == 51_979_200


@pytest.mark.parametrize("meter", [50_000, 123_456, 218_047, 218_048])
def test_the_progressives_edge_follows_the_meter(meter):
    analyst = analyst_for(STUD)
    edge = analyst.odds("progressive", 100, pounds(meter)).house_edge
    assert (
        edge
        == 1 - (941_800 + Fraction(76, 10) * meter) / 2_598_960
        == -analyst.mean("progressive", 100, pounds(meter)) / 100
    )
    assert (edge > 0) == (meter <= 218_047)


@pytest.mark.parametrize(
    ("paytable", "cards", "house", "earlier", "best"),
    [
        (THREE_CARD, "QS 6D 4C", "", (), "play"),
        (THREE_CARD, "QS 6D 3C", "", (), "fold"),
        (STUD, "AS KD JC 8H 3S", "8D", (), "raise"),
        (STUD, "AS KD 7C 4H 3S", "QD", (), "fold"),
        (LET_IT_RIDE, "10S JS QS", "", (), "ride"),
        (LET_IT_RIDE, "5S 6D 7C", "8H", ("pull",), "pull"),
        (VIDEO_POKER, "10S JS QS KS KD", "", (), frozenset(read_cards("10S JS QS KS"))),
    ],
)
def test_best_play(paytable, cards, house, earlier, best):
    assert analyst_for(paytable).best(Spot(500, read_cards(cards), read_cards(house), earlier)) == best


@pytest.mark.parametrize(
    ("paytable", "cards", "shown", "decision", "hidden"),
    [
        (THREE_CARD, "KH 9D 4S", "", "play", 3),
        (STUD, "AS KS 9S 4S 3D", "QS", "raise", 4),
        (VIDEO_POKER, "JS QS 4S 8H 3D", "", "hold JS QS", 3),
    ],
)
def test_a_choices_worth_is_what_the_engine_pays_over_every_card_that_could_come(
    paytable, cards, shown, decision, hidden
):
    one, engine, shown = hand(cards, decision, stake=5), engine_for(paytable), read_cards(shown)
    rest = [card for card in DECK if card not in one.cards + shown]
    nets = [engine.settle(Deal((one,), shown + more))[0].net for more in combinations(rest, hidden)]
    prospect = analyst_for(paytable).prospect(Spot(500, one.cards, shown), frozenset(one.held) or decision)
    assert prospect.mean == Fraction(sum(nets), len(nets))


def test_pulling_a_sure_winner_costs_exactly_that_bet():
    played = deal("2D 5C", hand("AS AD AC", "ride pull"))
    (misplay,) = analyst_for(LET_IT_RIDE).misplays(played, played.hands[0])
    assert misplay.cost == Fraction(pounds(10) * (44 * 3 + 3 * 11 + 50), 48)


def test_a_damaged_cache_is_counted_again(tmp_path, monkeypatch):
    monkeypatch.setenv("PITBOOK_CACHE", str(tmp_path))
    first = counted.__wrapped__(three_card_showdowns, True)
    (path,) = tmp_path.glob("odds/*")
    content = path.read_bytes()
    path.write_bytes(content[:30_000] + b"\xff" * 8 + content[30_008:])
    assert (counted.__wrapped__(three_card_showdowns, True)["showdowns"] == first["showdowns"]).all()


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content.replace(b"(30, 100)", b"(10, 100)"),
        lambda content: content.replace(b"(30, 100)", b"(30, 100("),
        # In the list of arrays, the first one's comment swallows the second.
        lambda content: content[: (at := content.index(b"PK\1\2") + 32)] + b"\x80" + content[at + 1 :],
        lambda content: content[:-1],
        lambda content: b"",
    ],
    ids=["smaller shape", "broken header", "lost array", "cut short", "empty"],
)
def test_damage_outside_the_numbers_is_noticed_too_and_the_file_is_mended(damage, tmp_path, monkeypatch):
    monkeypatch.setenv("PITBOOK_CACHE", str(tmp_path))
    counts = {"ways": np.arange(3000).reshape(30, 100), "weights": np.arange(30)}
    kept("some", lambda: counts)
    (path,) = tmp_path.glob("odds/*")
    path.write_bytes(damage(path.read_bytes()))
    assert kept("some", lambda: counts) is counts
    np.testing.assert_equal(kept("some", pytest.fail), counts)


def test_the_odds_command_prices_a_file_at_a_stake(tmp_path):
    (path := tmp_path / "mine.toml").write_text(source(LET_IT_RIDE))
    wagers = json.loads(run("odds", path, "--stake=25", "--format=json"))["wagers"]
    assert wagers["bet"]["house_edge"] == pytest.approx(0.036595869117, abs=1e-12)
    assert (wagers["bonus"]["stake"], sum(each["probability"] for each in wagers["bonus"]["outcomes"])) == (
        "1.00",
        pytest.approx(1),
    )
    assert "house edge 2.7016%" in run("odds", "jacks-or-better")


def test_the_odds_command_refuses_six_coins_and_an_unknown_name(db):
    with refused("bad_stake", "1 to 5 coins"):
        run("odds", "jacks-or-better", "--stake=6")
    with refused("unknown_paytable", "Did you mean three-card-poker"):
        run("odds", "three-card-pokr")
