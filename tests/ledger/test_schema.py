import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.utils.timezone import now
from hypothesis import given, settings
from schemathesis import checks

from casino.staff.changes import replace_token
from ledger.chips.slips import ask_for_slip
from tests.support.floor import PASSWORD, faults, stacked
from tests.support.processes import WHOLE_ROUND

CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def schema(live_floor):
    return schemathesis.openapi.from_wsgi("/api/v1/schema/?format=json", WSGIHandler())


def test_the_schema_is_valid_and_complete(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", f"--file={tmp_path / 'schema.yaml'}")
    assert "/api/v1/tables/{table}/rounds/" in (tmp_path / "schema.yaml").read_text()


@pytest.mark.parametrize("code", ["STUD-1", "VP-1"])
@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
def test_schemathesis_finds_no_500_and_no_answer_off_the_schema(live_floor, schema, code, mode):
    floor = live_floor
    terminal, auditor = floor.terminal(code), replace_token(floor.auditor, revoke=False, now=now())
    terminal.post("credit/", amount=1000)
    known = {"table": code, "pool": "stud", "id": terminal.bet({"stake": 5})["id"]}
    slip = ask_for_slip(floor["STUD-1"], "fill", {"500": 20}, by=floor.pit_boss, now=now())
    statuses = set()
    for operation in (result.ok() for result in schema.get_all_operations()):
        is_terminals = operation.path.split("/")[3] in ("tables", "rounds", "jackpots", "approvals")
        if (mode.is_negative and operation.method == "get" and "{name}" not in operation.path) or (
            code == "VP-1" and not is_terminals
        ):
            continue

        @given(operation.as_strategy(generation_mode=mode))
        @settings(max_examples=15)
        def call(case):
            if is_terminals:  # noqa: B023
                case.path_parameters = {name: known[name] for name in case.path_parameters}
                if "/approvals/{id}" in case.path:
                    case.path_parameters = {"id": slip.pk}
            response = case.call(headers={"Authorization": f"Bearer {floor.tokens[code] if is_terminals else auditor}"})  # noqa: B023
            statuses.add(response.status_code)
            case.validate_response(response, checks=CHECKS)

        call()
    assert (400 if mode.is_negative else 200) in statuses
    assert not faults()


def test_the_answers_that_chance_seldom_reaches_are_on_the_schema_too(live_floor, schema):
    floor = live_floor

    def send(code, route, body=None, **path):
        headers = {
            "Authorization": f"Bearer {floor.terminal(code) and floor.tokens[code]}",
            "Idempotency-Key": str(now()),
        }
        case = schema[f"/api/v1/{route}/"]["POST"].Case(
            path_parameters=path, body=body or {}, headers=headers, media_type="application/json"
        )
        response = case.call_and_validate(checks=CHECKS)
        assert response.status_code < 300
        return response.json()

    send("TCP-1", "tables/{table}/rounds", WHOLE_ROUND, table="TCP-1")
    send("TCP-1", "tables/{table}/sign-in", {"username": "dealer", "password": PASSWORD}, table="TCP-1")
    send("VP-1", "tables/{table}/credit", {"amount": 5}, table="VP-1")
    with stacked("2H 5H 8H JH QH", "2S 3S"):
        id = send("VP-1", "tables/{table}/rounds", {"hands": [{"stake": 5}]}, table="VP-1")["id"]
        for action in (
            {"action": "hold", "cards": "2H 5H 8H JH QH"},
            {"action": "half"},
            {"action": "pick", "position": 1},
        ):
            send("VP-1", "rounds/{id}/actions", {"seat": 1, **action}, id=id)
    assert (
        send("VP-1", "rounds/{id}/void", {"username": "pit_boss", "password": PASSWORD, "reason": "Fault"}, id=id)[
            "state"
        ]
        == "void"
    )
