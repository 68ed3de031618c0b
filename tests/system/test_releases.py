"""What each release stored still opens, and what its API promised still holds."""

import copy
import json

import pytest
from drf_spectacular.generators import SchemaGenerator

from tests.support.floor import run
from tests.support.play import DATA
from tests.support.release import surface

each_release = pytest.mark.parametrize("release", sorted((DATA / "releases").iterdir()), ids=lambda path: path.name)


@each_release
def test_its_evidence_pack_verifies(release):
    assert run("verify", release / "pack.zip", f"--key={release / 'casino.pub'}").startswith("Sound")


@each_release
def test_its_backup_restores_whole_and_its_open_round_plays_on(release, casino_in):
    casino = casino_in()
    casino.run("restore", release / "casino.backup")
    then = json.loads((release / "trial-balance.json").read_text())["rows"]
    assert [{column: row[column] for column in then[0]} for row in casino.rows("trial-balance")] == then
    casino.python(
        "from django.utils.timezone import now; from ledger.models import OpenRound; from ledger.rounds import play\n"
        "recall = play.settle_if_abandoned(OpenRound.objects.get().pk, idle_since=now(), now=now())\n"
        "assert recall.results[0].hand == 'pair'"
    )
    casino.run("verify", f"--key={release / 'casino.pub'}", f"--since={release / 'pack.zip'}")


def broken_promises(old, new, sent=(), place=""):
    """Everything in the old schema must be in the new one. What a client sends may come to require no more."""
    if isinstance(old, dict) and isinstance(new, dict):
        if place.rpartition("/")[2] in sent and set(new.get("required", ())) - set(old.get("required", ())):
            yield f"{place} requires more"
        for key in old.keys() - {"description", "example", "info"}:
            yield from broken_promises(old[key], new.get(key), sent, f"{place}/{key}")
    elif isinstance(old, list) and isinstance(new, list):
        yield from (f"{place} lost {item}" for item in old if all([*broken_promises(item, other)] for other in new))
    elif old != new:
        yield f"{place} changed"


def bodies_in(schema):
    posts = (route["post"].get("requestBody") for route in schema["paths"].values() if "post" in route)
    return {
        "NewHand",
        *(body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2] for body in posts if body),
    }


@each_release
def test_its_api_is_honoured(release):
    old, new = (
        json.loads((release / "openapi.json").read_text()),
        json.loads(json.dumps(SchemaGenerator().get_schema(public=True))),
    )
    assert not [*broken_promises(old, new, bodies_in(old))]


@each_release
def test_a_lost_field_or_a_new_demand_would_be_noticed(release):
    old = json.loads((release / "openapi.json").read_text())
    new = copy.deepcopy(old)
    del new["components"]["schemas"]["SeatHand"]["properties"]["net"]
    new["components"]["schemas"]["Credit"]["required"].append("reason")
    assert len([*broken_promises(old, new, bodies_in(old))]) == 2


@each_release
def test_its_commands_keep_their_options_and_its_reports_their_columns(release):
    assert not [*broken_promises(json.loads((release / "surface.json").read_text()), surface())]
