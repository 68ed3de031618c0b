"""A program written against a release keeps working. Each check is also shown the changes that it must catch."""

import copy
import json
from functools import reduce

import msgspec
import pytest
from drf_spectacular.generators import SchemaGenerator

from games.catalogue import engine_for
from games.deals import Deal
from games.paytables.files import read_paytable, write_paytable
from tests.support.play import RELEASES
from tests.support.promises import ApiCheck, broken_calls, broken_surface
from tests.support.release import surface
from tests.support.settlements import read_settlements

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
GONE = object()
BET = "paths|/api/v1/tables/{table}/rounds/|post"


def stored(name, release=RELEASES[0]):
    return json.loads((release / name).read_text())


def changed(document, place, value):
    *steps, last = place.split("|")
    document = copy.deepcopy(document)
    holder = reduce(lambda part, step: part[int(step) if isinstance(part, list) else step], steps, document)
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value(holder[last]) if callable(value) else value
    return document


def field(schema, name, rule=""):
    return f"components|schemas|{schema}|properties|{name}|{rule}".rstrip("|")


@each_release
def test_its_api_is_honoured(release):
    today = json.loads(json.dumps(SchemaGenerator().get_schema(public=True)))
    assert list(ApiCheck(stored("openapi.json", release), today)) == []


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (field("NewHand", "seat", "maximum"), 10),
        (field("NewHand", "seat", "minimum"), GONE),
        (field("NewHand", "player", "maxLength"), 200),
        (field("NewHand", "bets"), {"type": "object"}),
        (field("Action", "action", "enum"), lambda actions: [*actions, "hit"]),
        (field("SeatHand", "bets"), {"type": "object"}),
        (field("SeatHand", "player", "maxLength"), 100),
        ("components|schemas|TakeSeat|required", []),
        ("paths|/api/v1/tables/{table}/buy-in/", {"post": {}}),
    ],
)
def test_the_api_may_come_to_take_more_and_to_say_more(place, value):
    old = stored("openapi.json")
    assert list(ApiCheck(old, changed(old, place, value))) == []


@pytest.mark.parametrize(
    ("place", "value", "says"),
    [
        (field("NewHand", "seat", "maximum"), 6, "hands[].seat changed its maximum"),
        (field("NewHand", "seat", "type"), "string", "hands[].seat changed its type"),
        (field("NewHand", "cards", "minItems"), 3, "hands[].cards changed its minItems"),
        (field("NewHand", "cards", "items|maxLength"), 2, "hands[].cards[] changed its maxLength"),
        (field("NewHand", "side_stake"), GONE, "hands[].side_stake is gone"),
        (field("Credit", "amount", "oneOf"), lambda forms: forms[:1], "amount changed its type"),
        (field("SignIn", "username", "pattern"), "^[a-z]+$", "username changed its pattern"),
        (field("Action", "action", "enum"), lambda actions: actions[1:], "action changed its enum"),
        ("components|schemas|Credit|required", ["amount", "player"], "body changed its required"),
        (f"{BET}|parameters", lambda old: [*old, {"in": "query", "name": "pit", "required": True}], "requires pit"),
        (f"{BET}|parameters|0|schema|maxLength", 36, "Idempotency-Key changed its maxLength"),
        (f"{BET}|responses|201", GONE, "201 application/json is gone"),
        (BET, GONE, "rounds/ is gone"),
        (field("SeatHand", "net"), GONE, "hands[].net is gone"),
        (field("SeatHand", "seat", "type"), ["integer", "null"], "hands[].seat changed its type"),
        (field("Round", "state", "enum"), lambda states: [*states, "paused"], "state changed its enum"),
        ("components|schemas|Jackpot|required", ["pool"], "200 changed its required"),
    ],
)
def test_an_api_that_takes_less_or_answers_otherwise_is_caught(place, value, says):
    old = stored("openapi.json")
    assert next(iter(ApiCheck(old, changed(old, place, value)))).endswith(says)


@each_release
def test_its_commands_keep_their_options_and_its_reports_their_columns(release):
    assert list(broken_surface(stored("surface.json", release), surface())) == []


@pytest.mark.parametrize(
    ("place", "value", "is_broken"),
    [
        ("reports|hold", lambda columns: [*columns, "new"], False),
        ("reports|hold", lambda columns: ["new", *columns], True),
        ("reports|hold", lambda columns: columns[::-1], True),
        ("reports|hold", GONE, True),
        ("commands|export|--format", lambda formats: ["ods", *formats], False),
        ("commands|export|--format", ["csv"], True),
        ("commands|export|--table", ["TCP-1"], True),
        ("commands|import|--dry-run", GONE, True),
        ("commands|import", lambda options: {"kind": [], **options}, True),
    ],
)
def test_a_column_may_be_added_at_the_end_and_an_option_anywhere(place, value, is_broken):
    old = stored("surface.json")
    assert any(broken_surface(old, changed(old, place, value))) == is_broken


@each_release
def test_scripts_can_call_its_games_as_they_did(release):
    assert list(broken_calls(stored("games.json", release))) == []


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("games.hands:score", []),
        ("games.hands:rate", ["hand", "*ace_low="]),
        ("games.hands:rate", ["cards=", "*ace_low="]),
        ("games.hands:rate", ["cards", "ace_low="]),
        ("games.deals:Action", ["seat=", "name"]),
        ("games.catalogue:engine_for", []),
    ],
)
def test_a_function_that_is_moved_or_takes_other_arguments_is_caught(name, parameters):
    assert len(list(broken_calls({name: parameters}))) == 1


def as_it_was(today, then):
    """Less any field that has been added since."""
    if isinstance(then, dict):
        return {name: as_it_was(today[name], then[name]) for name in then}
    return [as_it_was(*pair) for pair in zip(today, then, strict=True)] if isinstance(then, list) else today


@each_release
def test_its_rounds_are_written_and_paid_as_they_were(release):
    games = read_settlements(release / "settlements.json.gz")
    for game in games:
        terms = read_paytable(game["paytable"].encode())
        assert write_paytable(terms) == game["paytable"]
        for written, paid in game["rounds"]:
            deal = msgspec.convert(written, Deal)
            assert msgspec.json.encode(deal) == msgspec.json.encode(written)
            assert as_it_was(msgspec.to_builtins(engine_for(terms).settle(deal)), paid) == paid
    hands = [hand for game in games for _, paid in game["rounds"] for hand in paid]
    assert len(hands) > 10_000
    assert all(any(hand[rarity] for hand in hands) for rarity in ("clipped", "jackpot"))
