from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils.timezone import now

from casino.approvals.procedures import sign
from casino.refusals import Refused
from games.models import Paytable, PaytableVersion
from games.paytables import review
from games.paytables.changes import propose_paytable
from games.paytables.files import read_paytable, shipped_paytables, write_paytable
from tests.support.floor import faults, refused, stacked
from tests.support.play import LET_IT_RIDE, STUD, THREE_CARD, THREE_CARD_ONLINE, VIDEO_POKER, source, varied

DOUBLE_PAIRS = ('pair = "1 to 1"', 'pair = "2 to 1"')


@pytest.mark.parametrize("paytable", shipped_paytables().values(), ids=shipped_paytables())
def test_a_paytable_survives_being_written_and_read(paytable):
    assert review.described(read_paytable(write_paytable(paytable).encode())) == review.described(paytable)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: f"# £1 a hand\n{text}".encode("cp1252"),
        lambda text: text.replace(" to ", ":").encode(),
        lambda text: text.upper().replace("TRUE", "true").encode(),
    ],
)
def test_a_paytable_as_people_save_it(saved):
    assert write_paytable(read_paytable(saved(source(STUD)))) == write_paytable(STUD)


@pytest.mark.parametrize(
    ("paytable", "change", "message"),
    [
        (
            STUD,
            ("full_house", "ful_house"),
            "pays.raise.ful_house: “ful_house” is not a key here. Did you mean full_house",
        ),
        (STUD, ('high_card = "1 to 1"\n', ""), "pays.raise.high_card: it is missing"),
        (STUD, ('"30%"', '"130%"'), "jackpot.contribution: “130%” is not a percentage"),
        (STUD, ("side_stake = 1", "side_stake = 1.005"), "rules.side_stake: “1.005” has a fraction of a penny"),
        (LET_IT_RIDE, ('"8 to 1"', '"8 to 0"'), "pays.bet.flush: “8 to 0” is out of range"),
        (LET_IT_RIDE, ('"8 to 1"', "8"), "pays.bet.flush: “8” is not a pay"),
        (LET_IT_RIDE, ("max_payout", "max_pay"), "Did you mean max_payout"),
        (THREE_CARD, ('"5 to 1"', '"5 for 1"'), "must be “to” odds"),
        (THREE_CARD, ("three_card_poker", "four_card_poker"), "game: “four_card_poker” is not a game"),
        (VIDEO_POKER, ('"3 for 1"', '"3:1"'), "“3:1” could be “3 for 1” or “3 to 1” here"),
        (VIDEO_POKER, ("[rules]", "[rules"), "not a TOML file.*line 4"),
    ],
)
def test_a_broken_paytable_is_refused_with_its_place_value_and_cause(paytable, change, message):
    with pytest.raises(Refused, match=message):
        varied(paytable, change)


def test_the_three_warnings():
    generous = varied(THREE_CARD, ('flush = "4 to 1"', 'flush = "7 to 1"'))
    assert list(review.warnings(generous, {"ante": 2_000_00}, 50_000_00, "£")) == [
        "The players have an edge of 12.5611% on Pair Plus.",
        "Pair Plus: straight pays less than flush.",
        "At a stake of £2,000.00 one hand can win £94,000.00 before any clip, over the cap of £50,000.00.",
    ]
    assert not list(review.warnings(THREE_CARD, {"ante": 500_00}, 50_000_00, "£"))


def test_postgresql_refuses_to_change_or_delete_an_approved_version(db):
    for change in (lambda versions: versions.update(source=""), lambda versions: versions._raw_delete("default")):
        with pytest.raises(IntegrityError), transaction.atomic():
            change(PaytableVersion.objects.all())


def test_a_version_is_in_force_from_its_time_and_the_first_covers_all_before(floor):
    tomorrow, paytable = now() + timedelta(days=1), Paytable.objects.get(name=THREE_CARD.name)
    sign(
        propose_paytable(varied(THREE_CARD, DOUBLE_PAIRS), tomorrow, by=floor.pit_boss, now=now()),
        by=floor.shift_manager,
        now=now(),
    )
    moments = (now() - timedelta(days=9000), tomorrow - timedelta(microseconds=1), tomorrow)
    assert [paytable.version_at(moment).number for moment in moments] == [1, 1, 2]


def test_changing_a_draft_lapses_its_approval_and_bars_every_drafter(floor):
    first = propose_paytable(THREE_CARD, None, by=floor.shift_manager, now=now())
    draft = PaytableVersion.objects.get(number=None)
    second = propose_paytable(varied(THREE_CARD, DOUBLE_PAIRS), None, draft=draft, by=floor.pit_boss, now=now())
    with refused("already_decided", "lapsed: The draft was changed"):
        sign(first, by=floor.administrator, now=now())
    with refused("second_person"):
        sign(second, by=floor.shift_manager, now=now())


def test_an_open_round_keeps_the_version_that_it_began_with(floor):
    terminal = floor.terminal("TCP-2")
    with stacked("7H 7D 3S JS 9D 4C", "7H 7D 3S JS 9D 4C"):
        terminal.bet({"stake": 10, "side_stake": 10})
        change = propose_paytable(varied(THREE_CARD_ONLINE, DOUBLE_PAIRS), None, by=floor.pit_boss, now=now())
        sign(change, by=floor.shift_manager, now=now())
        assert (terminal.act("play")["version"], terminal.round["hands"][0]["net"]) == (1, "20.00")
        terminal.bet({"stake": 10, "side_stake": 10})
        assert (terminal.act("play")["version"], terminal.round["hands"][0]["net"]) == (2, "30.00")
    assert not faults()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    ("typed", "named"),
    [('game\xa0= "stud"', "no-break space"), ('game = "stud"\xa0', "no-break space"), ("game = “stud”", "left double")],
)
def test_a_lookalike_from_a_word_processor_is_named(typed, named, encoding):
    text = source(STUD, ('game = "stud"', typed))
    with pytest.raises(Refused, match=f"Line {text.splitlines().index(typed) + 1} has a {named}"):
        read_paytable(text.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
def test_a_no_break_space_within_quotes_is_a_space(encoding):
    text = source(STUD, (" to ", "\xa0to\xa0"), ("full_house", '"full\xa0house"'))
    assert write_paytable(read_paytable(text.encode(encoding))) == write_paytable(STUD)


@pytest.mark.parametrize("encoding", ["cp1250", "cp852", "utf-8"])
def test_a_comment_may_be_in_any_encoding(encoding):
    text = f"# Šťastný stůl, Müller\n{source(STUD)}"
    assert write_paytable(read_paytable(text.encode(encoding))) == write_paytable(STUD)
