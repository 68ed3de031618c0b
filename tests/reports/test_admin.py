"""Every role against every page and action, from one table of who may do what."""

import io
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import now

from casino.admin.pages import url
from casino.admin.site import site
from casino.approvals import procedures as approvals
from casino.models import Approval, Casino, Pulse, Staff, TrailEntry
from casino.refusals import Forbidden, Refused
from casino.set_up import change_casino
from casino.staff import changes as staff
from games.models import Paytable, PaytableVersion
from games.paytables.changes import propose_paytable, withdraw_version
from ledger.cage import window
from ledger.cage.counts import count_cage
from ledger.cage.taking_back import ask_to_take_back
from ledger.chips import corrections, counts, sessions, slips
from ledger.chips.models import Box
from ledger.handlogs.importing import import_log
from ledger.handlogs.reader import Conventions, HandLog
from ledger.history.undoing import ask_to_take_back_import
from ledger.jackpots import changes as pools
from ledger.machines import collecting, readings
from ledger.machines.categories import describe_machine
from ledger.models import Round, Slip, Table
from ledger.night import notes
from ledger.players import disputes, exclusions, ratings, records
from ledger.players.talks import log_talk
from ledger.rounds import voids
from ledger.tables import access, set_up
from reports.accounts.chart import set_codes
from reports.accounts.closing import ask_to_close_month
from reports.accounts.new_rates import replace_rates
from reports.closing import close_day
from reports.compliance import casework as cases
from reports.compliance.dossier import write_dossier
from reports.compliance.erasing import erase
from reports.definitions.catalogue import REPORTS
from reports.definitions.report import Filters
from reports.exports.delivery import download
from reports.exports.making import new_export
from reports.flags import casework
from reports.players import comps
from tests.support.floor import FLOAT, PASSWORD, run
from tests.support.play import ROYAL_RIDE, THREE_CARD, WORKED, deal, hand, source
from tests.support.world import HTML

ROLES = {
    "d": "dealer",
    "p": "pit_boss",
    "s": "shift_manager",
    "c": "cashier",
    "a": "auditor",
    "o": "compliance_officer",
    "b": "accountant",
    "*": "administrator",
}

BORN = date(1970, 1, 1)
ACTIONS = [
    ("d", lambda w, **who: access.sign_in_dealer(w.table.pk, who["by"], now=now())),
    ("dps", lambda w, **who: slips.ask_for_slip(w.table, "fill", FLOAT, **who)),
    ("dps", lambda w, **who: slips.ask_to_void_slip(w.slip, "Why", **who)),
    ("dps", lambda w, **who: voids.ask_to_void(w.round, "Why", **who)),
    ("dps", lambda w, **who: voids.call_misdeal(w.table, w.in_play, "Why", **who)),
    ("ps", lambda w, **who: voids.void_open_round(w.table.pk, w.in_play, "Why", **who)),
    ("ps", lambda w, **who: sessions.ask_to_open(w.session.table, FLOAT, **who)),
    ("ps", lambda w, **who: sessions.ask_to_close(w.floor["LIR-1"], FLOAT, **who)),
    ("ps", lambda w, **who: sessions.switch_machine(w.floor["VP-1"], on=False, **who)),
    ("ps", lambda w, **who: set_up.set_limit(w.table, "ante", 100, 200, None, **who)),
    ("ps", lambda w, **who: set_up.withdraw_limit(w.limit, "Why", **who)),
    ("ps", lambda w, **who: access.relieve_dealer(w.table.pk, "dealer", **who)),
    ("s", lambda w, **who: withdraw_version(w.next_version, "Why", **who)),
    ("ps", lambda w, **who: propose_paytable(THREE_CARD, None, **who)),
    ("ps", lambda w, **who: pools.ask_to_adjust(w.pool, 100, "Why", **who)),
    ("ps", lambda w, **who: pools.ask_to_retire(w.pool, w.pool, "Why", **who)),
    ("ps", lambda w, **who: casework.take_flag(w.flag, **who)),
    ("ps", lambda w, **who: casework.close_flag(w.flag, "Why", **who)),
    ("psaob", lambda w, **who: casework.add_note(w.flag, "Why", **who)),
    ("s", lambda w, **who: approvals.sign(w.payout, **who)),
    ("s", lambda w, **who: approvals.refuse(w.payout, "Why", **who)),
    ("s", lambda w, **who: close_day(w.session.gaming_day, **who)),
    ("sb", lambda w, **who: ask_to_close_month(w.session.gaming_day, **who)),
    ("b", lambda w, **who: set_codes({}, **who)),
    ("b", lambda w, **who: replace_rates("", **who)),
    ("so", lambda w, **who: import_log(HandLog(WORKED, Conventions()), add_tables=False, dry_run=True, **who)),
    ("c", lambda w, **who: counts.count_drop(w.session, 0, **who)),
    ("ps", lambda w, **who: notes.note(w.dice.pk, "buy_in", 100, **who)),
    ("ps", lambda w, **who: notes.strike_out(w.note, "Why", **who)),
    ("ps", lambda w, **who: notes.hand_over(w.pit, "Quiet", **who)),
    ("ps", lambda w, **who: corrections.ask_to_correct_opener(w.counted, {"500": 1}, "Why", **who)),
    ("ps", lambda w, **who: corrections.ask_to_correct_closer(w.counted, {"500": 1}, "Why", **who)),
    ("ps", lambda w, **who: corrections.ask_to_keep_as(w.session, "counted", "Why", **who)),
    ("psc", lambda w, **who: corrections.ask_to_correct_drop(w.counted, Box(1), "Why", **who)),
    ("c", lambda w, **who: count_cage(Box(1), **who)),
    ("c", lambda w, **who: window.place(window.Order("sell_chips", 100), **who)),
    ("c", lambda w, **who: ask_to_take_back(w.sale, "Why", **who)),
    ("psc", lambda w, **who: readings.read_meters({}, **who)),
    ("psc", lambda w, **who: readings.ask_to_take_back_reading(w.reading, "Why", **who)),
    ("psc", lambda w, **who: collecting.pull_boxes([w.machine], **who)),
    ("psc", lambda w, **who: collecting.put_back(w.pulled, **who)),
    ("psc", lambda w, **who: collecting.ask_to_count_again(w.collection, "Why", **who)),
    ("c", lambda w, **who: collecting.count_cash_boxes({w.box: Box(0)}, **who)),
    ("so", lambda w, **who: ask_to_take_back_import(w.intake, "Why", **who)),
    ("psco", lambda w, **who: records.enrol("", "Di New", BORN, **who)),
    ("psco", lambda w, **who: records.correct_record(w.unused, "Di New", BORN, **who)),
    ("psco", lambda w, **who: records.verify_identity(w.unused, "Passport", **who)),
    ("psco", lambda w, **who: records.withdraw_check(w.player, **who)),
    ("psco", lambda w, **who: exclusions.exclude(w.player, "self", date(2199, 1, 1), **who)),
    ("psco", lambda w, **who: exclusions.ask_to_strike_out(w.exclusion, **who)),
    ("psco", lambda w, **who: log_talk(w.player, "Said", "Done", **who)),
    ("ps", lambda w, **who: exclusions.exclude(w.player, "house", None, **who)),
    ("so", lambda w, **who: exclusions.lift(w.exclusion, **who)),
    ("so", lambda w, **who: records.merge(w.unused, w.player, **who)),
    ("so", lambda w, **who: records.part(w.duplicate, **who)),
    ("ps", lambda w, **who: ratings.rate(w.player, w.dice, 100, **who)),
    ("ps", lambda w, **who: ratings.stop(w.rating, pause=True, **who)),
    ("ps", lambda w, **who: ratings.correct_rating(w.rating, 100, 0, **who)),
    ("ps", lambda w, **who: comps.give_comp(w.player, "Tea", 1, **who)),
    ("ps", lambda w, **who: comps.strike_out_comp(w.comp, **who)),
    ("ps", lambda w, **who: disputes.open_dispute(w.table, None, None, "Claim", "", **who)),
    ("ps", lambda w, **who: disputes.decide(w.dispute, "No", "", 20_00, **who)),
    ("s", lambda w, **who: disputes.decide(w.dispute, "Yes", "", 30_00, **who)),
    ("o", lambda w, **who: cases.take_case(w.case, **who)),
    ("o", lambda w, **who: cases.note_case(w.case, "Why", **who)),
    ("o", lambda w, **who: cases.close_case(w.case, "Why", **who)),
    ("o", lambda w, **who: erase(w.unused, **who)),
    ("o", lambda w, **who: write_dossier(w.player, io.BytesIO(), with_laundering=False, **who)),
    ("o", lambda w, **who: new_export("compliance-cases", "csv", Filters(), **who)),
    ("", lambda w, **who: set_up.describe_table(w.dice, "", None, None, **who)),
    ("", lambda w, **who: describe_machine(w.machine, {"category": "C"}, **who)),
    ("saob", lambda w, **who: new_export("hold", "csv", Filters(), **who)),
    ("saob", lambda w, **who: download(w.export, **who)),
    ("saob", lambda w, **who: staff.replace_token(who["by"], revoke=False, now=now())),
    ("", lambda w, **who: change_casino(Casino.get(), {}, **who)),
    ("", lambda w, **who: staff.save_staff(w.staff, "", **who)),
    ("", lambda w, **who: staff.remove_authenticator(w.staff, **who)),
    ("", lambda w, **who: set_up.add_table("NEW", w.table.paytable, "hand", None, {}, **who)),
    ("", lambda w, **who: set_up.refit_table(w.table, w.table.paytable, "hand", None, **who)),
    ("", lambda w, **who: set_up.issue_terminal(w.table, "New", **who)),
    ("", lambda w, **who: set_up.revoke_terminal(w.terminal, **who)),
    ("", lambda w, **who: pools.add_pool("new", "New", w.pool.paytable, **who)),
]


def is_allowed(role, roles):
    return role in roles or (role == "*" and roles != "o")


def test_the_table_names_every_page(world):
    djangos_own = {"login", "logout", "jsi18n", "app_list"}
    routes = [inner for outer in site.get_urls() for inner in getattr(outer, "url_patterns", [outer])]
    assert {route.name for route in routes} - djangos_own == {name for _, name, _ in world.pages()}


@pytest.mark.parametrize("role", ROLES)
def test_each_role_opens_its_own_pages_and_no_others(world, role):
    browser = world.floor.browser(ROLES[role])
    browser.post(url("upload_paytable"), {"file": SimpleUploadedFile("mine.toml", source(THREE_CARD).encode())})
    for roles, name, address in world.pages():
        page = browser.get(address, follow=True)
        assert page.status_code == (200 if is_allowed(role, roles) else 403), name
        if page["Content-Type"].startswith("text/html"):
            assert HTML.encode() not in page.content, name
        if page.status_code == 403:
            assert browser.post(address).status_code == 403, name
        else:
            with transaction.atomic():
                assert browser.post(address).status_code in (200, 302, 403, 405), name
                transaction.set_rollback(True)


def test_no_page_opens_without_signing_in(world):
    for _, name, address in world.pages():
        assert Client().get(address).url.startswith("/admin/login/"), name


@pytest.mark.parametrize("role", ROLES)
def test_each_procedure_checks_the_role_itself(world, role):
    for number, (roles, action) in enumerate(ACTIONS):
        with transaction.atomic():
            try:
                action(world, by=getattr(world.floor, ROLES[role]), now=now())
                is_forbidden = False
            except Refused as refusal:
                is_forbidden = isinstance(refusal, Forbidden)
            transaction.set_rollback(True)
        assert is_forbidden != is_allowed(role, roles), number


def test_the_ledger_is_read_only_for_superusers_too(world):
    browser = world.everywhere()
    for model in site._registry:
        listing = url(f"{model._meta.app_label}_{model._meta.model_name}_changelist")
        assert {browser.post(listing + path).status_code for path in ("add/", "1/change/", "1/delete/")} == {404}
        browser.post(listing, {"action": "delete_selected", "_selected_action": world.round.pk, "post": "yes"})
    assert Round.objects.count() == 4


def test_no_pages_queries_grow_with_its_rows(world):
    floor, browser = world.floor, world.everywhere()
    addresses = [address for _, name, address in world.pages() if name not in ("report", "report_file")]
    addresses += [url("report", name) for name in REPORTS if name != "wagers"]  # which reads a book at a time

    def queries(address):
        with CaptureQueriesContext(connection) as made:
            browser.get(address)
        return len(made)

    def more_of_everything(codes):
        for code in codes:
            floor.settle("LIR-1", ROYAL_RIDE)
            round = floor.settle(code, deal("", hand("", "fold")))
            for ask in (
                voids.ask_to_void(round, "Why", by=floor.dealer, now=now()),
                propose_paytable(THREE_CARD, None, by=floor.pit_boss, now=now()),
            ):
                approvals.sign(ask, by=floor.shift_manager, now=now())
            floor.count(floor.close(code), 5_00)
            floor.note("DICE-1", "buy_in", 5_00), floor.order("sell_chips", 5_00), floor.read(f"SL-{code}")
            slips.ask_for_slip(world.table, "credit", FLOAT, by=floor.dealer, now=now())
            casework.add_note(world.flag, "More", by=floor.auditor, now=now())
            run("reconcile"), run("export", "checkpoint"), run("export", "hold")

    more_of_everything(["STUD-1"])
    few = {address: queries(address) for address in addresses}
    floor.open(floor["STUD-1"], now())
    more_of_everything(["STUD-1", "STUD-2"])
    floor["LIR-2"], run("reconcile")
    assert {address: queries(address) for address in addresses} == few


def whole_scans(plan):
    """The journal's tables that this plan reads from end to end."""
    is_bounded = plan["Node Type"] == "Limit" and plan["Plans"][0]["Node Type"] not in ("Sort", "Aggregate")
    if not is_bounded and not plan.keys() & {"Index Cond", "Recheck Cond"}:
        yield from {plan.get("Relation Name")} & {"ledger_entry", "ledger_posting", "ledger_round", "ledger_wager"}
        for part in plan.get("Plans", []):
            yield from whole_scans(part)


def test_no_page_has_to_read_the_whole_journal(world):
    browser, rounds = world.everywhere(), url("ledger_round_changelist")
    addresses = [address for _, name, address in world.pages() if name not in ("report", "report_file")]
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")  # or the plans would rest on whatever an earlier test's rows left in the statistics
        for way in ("seqscan", "hashjoin", "mergejoin", "sort"):  # so few rows would otherwise be read whole
            cursor.execute(f"SET LOCAL enable_{way} = off")
        for address in [*addresses, f"{rounds}?q=nobody"]:
            with CaptureQueriesContext(connection) as made:
                browser.get(address)
            for query in [query["sql"] for query in made if query["sql"].startswith("SELECT")]:
                cursor.execute(f"EXPLAIN (FORMAT json) {query}")
                assert not list(whole_scans(cursor.fetchone()[0][0]["Plan"])), (address, query)


def test_an_empty_list_says_whether_a_search_emptied_it(floor):
    browser, rounds = floor.browser("auditor"), url("ledger_round_changelist")
    assert b"There is nothing here yet." in browser.get(rounds).content
    assert b"Nothing matches." in browser.get(rounds, {"q": "nobody"}).content


def test_the_floor_says_loudly_when_the_jobs_have_stopped(floor):
    browser = floor.browser("pit_boss")
    assert b"The jobs have stopped" in browser.get("/admin/").content
    for job in Pulse.Job:
        Pulse.beat(job, now())
    assert b"The jobs have stopped" not in browser.get("/admin/").content


def test_a_form_keeps_what_was_typed_and_marks_the_cause(floor):
    typed = {"wager": "ante", "minimum": "£1,000", "maximum": "25"}
    page = floor.browser("pit_boss").post(url("set_limits", floor["TCP-1"].pk), typed)
    assert (list(page.context["form"].errors), 'value="£1,000"' in page.content.decode()) == (["maximum"], True)


def test_a_stale_page_says_so_and_changes_nothing(world):
    floor = world.floor
    approvals.sign(world.payout, by=floor.administrator, now=now())
    page = floor.browser("shift_manager").post(url("approval", world.payout.pk), {"decision": "refuse", "reason": "No"})
    assert b"has already approved this" in page.content
    page = floor.browser("pit_boss").post(url("fill", world.session.table_id), {"500": 10})
    assert b"TCP-2 is closed" in page.content
    assert Slip.objects.count() == 3


def test_the_editor_marks_a_bad_pay_and_never_sends_terms_that_were_not_priced(floor):
    browser, address = (
        floor.browser("pit_boss"),
        url("edit_paytable", PaytableVersion.objects.get(paytable__name="progressive-stud").pk),
    )
    typed = {field.name: field.value() for field in browser.get(address).context["form"] if field.value()}
    assert list(browser.post(address, typed | {"pays.raise.flush": "five"}).context["form"].errors) == [
        "pays.raise.flush"
    ]
    priced = browser.post(address, typed | {"pays.raise.royal_flush": "100:1"})
    assert "5.2243%" in priced.content.decode()
    send = typed | {"seen": priced.context["seen"], "send": ""}
    assert browser.post(address, send | {"pays.raise.royal_flush": "101:1"}).status_code == 200
    assert not Approval.objects.exists()
    assert "200 to 1" in browser.post(address, send | {"pays.raise.royal_flush": "100:1"}, follow=True).content.decode()
    assert Approval.objects.get().kind == "paytable"


def test_an_administrator_sets_up_a_casino_from_empty(db):
    browser = Client()
    browser.force_login(
        Staff.objects.create_superuser("boss", password=PASSWORD), "django.contrib.auth.backends.ModelBackend"
    )
    typed = {field.name: field.value() for field in browser.get(url("casino")).context["form"] if field.value()}
    settings = {
        "name": "Riviera",
        "time_zone": "Europe/Malta",
        "currency": "EUR",
        "cap": "20,000",
        "day_starts": "08:00",
        "shifts": "Early 8:00\nLate 20:00",
    }
    assert browser.post(url("casino"), typed | settings).status_code == 302
    assert (TrailEntry.objects.first().before["cap"], TrailEntry.objects.first().after["cap"]) == (
        "50000.00",
        "20000.00",
    )
    browser.post(
        url("add_staff"), {"username": "pit", "roles": ["pit_boss"], "is_active": "on", "new_password": PASSWORD}
    )
    stud = Paytable.objects.get(game="stud").pk
    pool = browser.post(url("add_pool"), {"code": "main", "name": "Main", "paytable": stud}, follow=True).context[
        "pool"
    ]
    browser.post(
        url("add_table"),
        {"code": "S1", "paytable": stud, "dealt_by": "hand", "pool": pool.pk, "minimum": 5, "maximum": 100},
    )
    token = browser.post(url("add_terminal", Table.objects.get().pk), {"name": "Tablet"}).context["token"]
    table = Client().get("/api/v1/tables/S1/", headers={"Authorization": f"Bearer {token}"}).json()
    assert (table["currency"], table["state"], table["jackpot"], Staff.objects.get(username="pit").roles) == (
        "EUR",
        "closed",
        "main",
        ["pit_boss"],
    )
    assert "so the currency stays" in browser.post(url("casino"), typed).content.decode()
