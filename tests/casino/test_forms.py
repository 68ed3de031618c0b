"""What holds for every form in the admin, and then the slips of the finger that particular ones must catch."""

from contextlib import contextmanager
from datetime import timedelta
from unittest import mock

import pytest
from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.utils.timezone import now

from casino.admin.pages import PAGES, Task, url
from casino.approvals.procedures import waiting
from casino.models import Casino, Staff
from games.models import PaytableVersion
from ledger.admin.player_fields import ReferenceField
from ledger.jackpots.changes import add_pool
from ledger.machines.models import METERS
from ledger.models import DropCount, Slip, Terminal
from ledger.players.meeting import player_for
from reports.accounts.tariff import shipped_rates
from reports.admin.accounts.rates import SourceField
from tests.support.floor import FLOAT, PASSWORD, PIN, race
from tests.support.forms import Forms, everything_stored, filled_in, submit, words_on
from tests.support.play import THREE_CARD, WORKED, source

# A button that is the whole task.
ONE_CLICK = {
    *("Release the payout", "Take this flag", "Replace my token", "Revoke its token", "Sign them out"),
    *("Close TCP-1", "Remove it", "It was not pulled", "Ask for a witness", "Ask to take it off"),
    *("Withdraw it", "Part them", "Lift it", "Ask to strike it out", "Stop it", "Strike it out", "Take this case"),
}
ANY_TEXT = (forms.CharField, ReferenceField, SourceField, forms.BooleanField, forms.FileField)
WHY = {"reason": "Why"}
# For each form, something that it accepts.
TYPED = {
    "password_change": {"old_password": PASSWORD, "new_password1": PASSWORD * 2, "new_password2": PASSWORD * 2},
    "fill": {"500": "10"},
    "credit": {"500": "10"},
    "open_table": {"500": "200", "10000": "90"},
    "close_table": {"500": "200", "10000": "90"},
    **dict.fromkeys(["misdeal", "void_round", "void_slip", "withdraw_limit", "withdraw_version", "flag"], WHY),
    **{name: {} for name in ("approval", "switch_machine", "token", "terminal", "sign_out_dealer")},
    "set_limits": {"maximum": "200"},
    "adjust_pool": {"amount": "100", **WHY},
    "count_drop": {"amount": "100"},
    "casino": {"name": "Riviera"},
    "staff": {"first_name": "Sam"},
    "add_staff": {"username": "sam", "new_password": PASSWORD},
    "add_terminal": {"name": "Spare"},
    "badge": {"number": "7", "pin": PIN, "pin_again": PIN, "password": PASSWORD},
    **dict.fromkeys(["strike_out", "fall_back", "take_back_at_cage", "take_back_reading"], WHY),
    **dict.fromkeys(["count_again", "take_back_import"], WHY),
    **{name: {"500": "199", **WHY} for name in ("correct_opener", "correct_closer")},
    "correct_drop": {"amount": "400", **WHY},
    "hand_over": {"text": "Quiet"},
    "count_cage": {"amount": "100,550", "plaques": "469,950"},
    **{name: {"amount": "5"} for name in ("errand", "settle_debt")},
    "hand_over_prize": {"paid_by": "bank"},
    "put_back": {},
    "add_counted_table": {"code": "NEW", "game": "Sic bo", "stated_edge": "2.8", "pace": "40"},
    "describe_table": {"pit": "Salon"},
    "add_machine": {"code": "NEW"},
    "describe_machine": {"category": "C"},
    "account_codes": {"cash-code": "090"},
    "duty_rates": {"source": shipped_rates().replace("Great Britain", "Scotland")},
}
# These take more than one step, so the walk that sends each form twice leaves them out.
LONGER = {
    *("authenticator", "remove_authenticator", "gaming_day", "month_end", "month", "import"),
    *("edit_paytable", "upload_paytable", "edit_uploaded_paytable"),
}


@contextmanager
def taken_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def every_form(world):
    browser = world.everywhere()
    browser.post(url("upload_paytable"), {"file": SimpleUploadedFile("mine.toml", source(THREE_CARD).encode())})
    for _, name, address in world.pages():
        if name in PAGES and issubclass(PAGES[name], Task):
            yield name, address, browser, browser.get(address)


def test_every_form_saved_untouched_changes_nothing(world):
    Casino.objects.update(flag_emails=["a@example.com", "b@example.com"], chips=[50, 1_00, 5_00, 1_000_00])
    pressed = 0
    for name, address, browser, page in every_form(world):
        for values, buttons in Forms(page).found:
            for label in buttons.keys() - ONE_CLICK:
                before = everything_stored()
                assert browser.post(address, values | buttons[label]).status_code in (200, 302), (name, label)
                assert everything_stored() == before, (name, label)
                pressed += 1
    assert pressed >= 28


def test_no_form_takes_what_it_cannot_read_as_empty(world):
    tried = set()
    for name, address, browser, page in every_form(world):
        assert b'type="number"' not in page.content, name  # a browser sends one that it cannot read as empty
        for field in page.context["form"].visible_fields():
            is_any_text = type(field.field) in ANY_TEXT
            if is_any_text or field.field.disabled or field.name not in filled_in(page, **{field.name: ""}):
                continue
            if "password" not in field.name and field.name not in ("username", "decision", "step"):
                before, typed = everything_stored(), TYPED.get(name, {}) | {field.name: "20+20"}
                answer = browser.post(address, filled_in(page, **typed))
                assert field.name in answer.context["form"].errors, (name, field.name)
                assert everything_stored() == before, (name, field.name)
                tried.add(f"{name} {field.name}")
    assert {"fill 500", "casino chips", "casino idle_minutes", "set_limits starts_at", "count_drop amount"} < tried


def test_every_task_sent_twice_happens_once(world):
    floor, browser = world.floor, world.everywhere()
    stud, heir = (
        world.pool.paytable.pk,
        add_pool("heir", "Heir", world.pool.paytable, by=floor.administrator, now=now()),
    )
    typed = TYPED | {
        "add_table": {"code": "NEW", "paytable": world.table.paytable.pk},
        "refit_table": {"dealt_by": "hand"},
        "add_pool": {"code": "new", "name": "New", "paytable": stud},
        "retire_pool": {"successor": heir.pk, **WHY},
        "stand": {"table": world.dice.pk, "what": "buy_in", "amount": "100"},
        "open_pit": {f"{world.counted.table_id}-same": "on"},
        "close_pit": {f"{world.dice.pk}-{chip}": number for chip, number in FLOAT.items()},
        "count_pit": {f"{world.to_count.pk}-amount": "100"},
        "read_meters": {f"{world.machine.pk}-{meter}": "20" for meter in METERS},
        "correct_reading": {"staked": "30", **WHY},
        "correct_first_count": {"cash": "1", "chips": "2", "with_players": "3", **WHY},
        "enrol": {"name": "Di New", "born": "1 Jan 1970"},
        "correct_player": {"name": "Ann Other"},
        "verify_player": {"document": "Passport"},
        "exclude_player": {"kind": "house"},
        "merge_player": {"duplicate": player_for("M9").reference},
        "erase_player": {"number": "M2"},
        "log_talk": {"said": "Hello", "done": "Nothing"},
        "give_comp": {"what": "Tea", "amount": "0.01"},
        "move_rating": {"amount": "50"},
        "correct_rating": {"minutes": "0"},
        "dispute_at_table": {"claim": "Underpaid"},
        "dispute_round": {"seat": "1", "claim": "Underpaid"},
        "decide_dispute": {"decision": "Upheld"},
        "case": WHY,
        **{name: {} for name in ("unverify_player", "part_player", "wrong_exclusion", "lift_exclusion")},
        **{name: {} for name in ("stop_rating", "strike_out_comp", "pay_goodwill", "stray_exclusion")},
        "pull_boxes": {f"{world.machine.pk}-pulled": "on"},
        "count_machines": {f"{world.box.pk}-amount": "0"},
    }
    closed = floor["TCP-2"]
    elsewhere = {
        "open_table": closed,
        "refit_table": closed,
        "close_table": floor["LIR-1"],
        "switch_machine": floor["VP-1"],
    }
    for name, address, *_ in every_form(world):
        if name in LONGER:
            continue
        address = url(name, elsewhere[name].pk) if name in elsewhere else address
        with taken_back():
            before, sent = everything_stored(), filled_in(browser.get(address), **typed[name])
            first, once = browser.post(address, sent), everything_stored()
            second = browser.post(address, sent)
            assert before != once == everything_stored(), name
            assert (second.status_code, second.get("Location")) == (first.status_code, first.get("Location")), name
        browser = floor.browser("administrator")


def test_two_clicks_at_one_instant_make_one_slip_and_one_count(live_floor):
    for role, address, typed in [
        ("pit_boss", url("fill", live_floor["TCP-1"].pk), {"500": "10"}),
        ("cashier", url("count_drop", live_floor.close("TCP-2").pk), {"amount": "100"}),
    ]:
        clicks = live_floor.browser(role), live_floor.browser(role)
        sent = filled_in(clicks[0].get(address), **typed)
        first, second = race(*(lambda click=click, a=address, s=sent: click.post(a, s) for click in clicks))
        assert (first.status_code, first.url) == (302, second.url)
    assert (Slip.objects.count(), DropCount.objects.count()) == (1, 1)


def test_the_same_fill_from_a_fresh_page_as_back_gives_is_questioned_and_then_is_another(floor):
    browser, address = floor.browser("pit_boss"), url("fill", floor["TCP-1"].pk)
    for _ in range(2):
        page = submit(browser, address, **{"500": "10"})
    assert ("Fill slip 1, for the same amount, was made a moment ago" in words_on(page), Slip.objects.count()) == (
        True,
        1,
    )
    browser.post(address, filled_in(page, sure=page.context["doubted"]))
    assert Slip.objects.count() == 2


def test_nor_does_a_fresh_page_make_a_second_draft_or_note(world):
    for _ in range(2):
        edit_the_stud_paytable(world.floor, {"jackpot.contribution": "10%"})
        submit(world.floor.browser("auditor"), url("flag", world.flag.pk), reason="Seen")
    assert (PaytableVersion.objects.filter(number=None).count(), world.flag.notes.filter(text="Seen").count()) == (1, 1)


def test_a_page_from_before_the_last_sign_in_says_that_nothing_was_saved(floor):
    page = Client(enforce_csrf_checks=True).post(url("fill", floor["TCP-1"].pk), {"500": "10"})
    assert (page.status_code, "Nothing was saved" in words_on(page)) == (403, True)


def test_each_wagers_limits_are_set_from_its_own_figures(floor):
    browser, address = floor.browser("pit_boss"), url("set_limits", floor["TCP-1"].pk)
    (pair_plus,) = browser.get(address).context["buttons"]
    submit(browser, pair_plus.url, maximum="25")
    assert "The Pair Plus limits are set: £3.00 to £25.00." in words_on(submit(browser, pair_plus.url, minimum="3"))


@pytest.mark.parametrize(
    ("task", "typed", "doubt"),
    [
        ("set_limits", {"maximum": "5000"}, "£5,000.00 is at least ten times the maximum of £500.00."),
        ("set_limits", {"maximum": "50", "starts_at": "2262-01-01T20:00"}, "These would not start until 2262."),
        ("casino", {"cap": "500,000"}, "A cap of £500,000.00 is far from the present £50,000.00."),
    ],
)
def test_a_zero_too_many_in_a_setting_is_questioned(floor, task, typed, doubt):
    address = url(task) if task == "casino" else url(task, floor["TCP-1"].pk)
    browser = floor.browser("administrator")
    before = everything_stored()
    assert (doubt in words_on(submit(browser, address, **typed)), everything_stored()) == (True, before)


def test_a_form_sent_again_much_later_says_that_it_was_not_done_again(floor):
    browser, address = floor.browser("pit_boss"), url("fill", floor["TCP-1"].pk)
    sent = filled_in(browser.get(address), **{"500": "10"})
    browser.post(address, sent)
    with mock.patch("django.utils.timezone.now", return_value=now() + timedelta(minutes=5)):
        assert "It has not been done again" in words_on(browser.post(address, sent, follow=True))


def test_a_reload_shows_the_same_token_which_is_stored_nowhere(floor):
    browser, address = floor.browser("administrator"), url("add_terminal", floor["TCP-1"].pk)
    sent = filled_in(browser.get(address), name="Spare")
    (token,) = {browser.post(address, sent).context["token"] for _ in range(2)}
    assert Terminal.objects.filter(name="Spare").count() == 1
    with transaction.get_connection().cursor() as cursor:
        cursor.execute("SELECT outcome FROM casino_submission")
        assert token not in cursor.fetchone()[0]


def test_a_draft_sent_twice_is_one_draft(floor):
    version = PaytableVersion.objects.get(paytable__name="three-card-poker")
    browser, address = floor.browser("pit_boss"), url("edit_paytable", version.pk)
    sent = filled_in(submit(browser, address, **{"pays.pair_plus.flush": "3 to 1"}), "Send for approval")
    assert browser.post(address, sent).url == browser.post(address, sent).url
    assert PaytableVersion.objects.filter(number=None).count() == 1


def test_an_import_confirmed_twice_shows_its_success_alone(floor):
    browser, log = floor.browser("administrator"), SimpleUploadedFile("log.csv", WORKED.read_bytes())
    sent = filled_in(submit(browser, url("import"), file=log, add_tables="on"), "Import it")
    browser.post(url("import"), sent)
    page = browser.post(url("import"), sent, follow=True)
    assert [message.message[:8] for message in page.context["messages"]] == ["Imported"]
    assert "has already been imported" not in words_on(page)


def test_saving_the_casino_keeps_its_chips(floor):
    submit(floor.browser("administrator"), url("casino"), name="Riviera")
    assert (Casino.get().name, Casino.get().chips) == ("Riviera", [1_00, 5_00, 25_00, 100_00, 500_00])


@pytest.mark.parametrize("typed", ["0.50 5 1,000", "0.5,5,1,000", "£0.50, £5, £1,000", "1000; 5; 0.50"])
def test_chips_are_read_as_people_type_them(floor, typed):
    submit(floor.browser("administrator"), url("casino"), chips=typed)
    assert Casino.get().chips == [50, 5_00, 1_000_00]


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        ("cap", "0", "This must be at least 0.01."),
        ("cap", "€50000", "“€50000” is not in the casino's currency."),
        ("cap", "50 00", "“50 00” is not an amount of money."),
        ("chips", "1 five", "“five” is not an amount of money."),
        ("chips", "1,5,2,500", "Give each denomination once, with spaces between, as in 1 5 25 100 2,500."),
        ("flag_emails", "a@example.com; b", "“b” is not an email address."),
    ],
)
def test_a_bad_setting_is_named_in_plain_words(floor, field, typed, cause):
    page = submit(floor.browser("administrator"), url("casino"), **{field: typed})
    assert page.context["form"].errors == {field: [cause]}


def test_chips_run_together_by_a_comma_are_questioned(floor):
    page = submit(floor.browser("administrator"), url("casino"), chips="1 5 25 100,500")
    assert ("A chip of £100,500.00 is worth more" in words_on(page), Casino.get().chips[-1]) == (True, 500_00)


def test_a_page_left_open_does_not_undo_what_another_has_saved(floor):
    browser, address = floor.browser("administrator"), url("staff", floor.dealer.pk)
    left_open = browser.get(address)
    submit(browser, address, is_active=[])
    assert "nothing was saved" in words_on(browser.post(address, filled_in(left_open, last_name="Lee"), follow=True))
    assert not Staff.objects.get(username="dealer").is_active


def edit_the_stud_paytable(floor, typed):
    version = PaytableVersion.objects.get(paytable__name="progressive-stud", number=1)
    browser, address = floor.browser("pit_boss"), url("edit_paytable", version.pk)
    return browser.post(address, filled_in(submit(browser, address, **typed), "Send for approval"), follow=True)


def test_the_editor_reads_amounts_as_every_form_does(floor):
    edit_the_stud_paytable(floor, {"jackpot.starts_at": "200,000"})
    assert PaytableVersion.objects.get(number=None).terms.jackpot.starts_at == 200_000_00


def test_the_editor_sends_no_copy_of_the_terms_in_force(floor):
    assert "These are the terms of progressive-stud v1" in words_on(edit_the_stud_paytable(floor, {}))


def test_taking_a_flag_keeps_the_note_that_was_typed(world):
    submit(world.floor.browser("pit_boss"), url("flag", world.flag.pk), "Take this flag", reason="Ask for the tape")
    assert [note.text for note in world.flag.notes.all()][-2:] == ["Taken.", "Ask for the tape"]


@pytest.mark.parametrize(
    ("task", "typed", "doubt"),
    [
        ("credit", {"50000": "1000"}, "A credit of £500,000.00 is more than the books have on the table."),
        ("fill", {"10000": "1,000"}, "A fill of £100,000.00 is at least ten times the float."),
        ("close_table", {"500": "0"}, "This closes TCP-1 with no chips at all."),
        ("close_table", {"500": "200", "10000": "900"}, "£91,000.00 is far more than"),
    ],
)
def test_an_unlikely_count_waits_for_a_second_look_and_its_signers_are_warned(floor, task, typed, doubt):
    browser, address = floor.browser("pit_boss"), url(task, floor["TCP-1"].pk)
    page = submit(browser, address, **typed)
    assert (doubt in words_on(page), waiting().count()) == (True, 0)
    sure = filled_in(page, sure=page.context["doubted"])
    browser.post(address, sure | dict.fromkeys(typed, "99999"))
    assert not waiting()  # what was confirmed was another count
    assert doubt in words_on(floor.browser("dealer").get(browser.post(address, sure).url))


def test_a_closer_left_blank_is_refused(floor):
    page = submit(floor.browser("pit_boss"), url("close_table", floor["TCP-1"].pk))
    assert ("Nothing has been counted" in words_on(page), waiting().count()) == (True, 0)
