import io
from datetime import date, timedelta
from unittest import mock

import pytest
from pypdf import PdfReader

from casino.admin.pages import url
from casino.models import Casino
from reports.morning.mail import send_what_is_due
from tests.support.accounts import close_days, correct_the_drop
from tests.support.floor import refused, run
from tests.support.forms import words_on
from tests.support.logs import import_figures
from tests.support.play import ROYAL_RIDE
from tests.support.world import HTML

MANAGER = "manager@example.com"


def pages_of(content):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]


def test_it_is_one_page_however_much_there_is_to_say(clock, march, tmp_path):
    Casino.objects.update(name=f"{HTML} <b>" + "W" * 60)
    rows = (f"2025-03-30,T-{n}{'X' * 80},{'g' * 50}{n},9000000,{n}00000" for n in range(1, 31))
    import_figures(tmp_path, "counts", *rows, options=["--add-tables"])
    run("export", "morning", "--to=2025-03-30", f"--output={tmp_path / 'morning.pdf'}")
    (page,) = pages_of((tmp_path / "morning.pdf").read_bytes())
    assert all(words in page for words in (HTML, "Other games", "£46,500,600.00", "Flags"))


def test_it_says_what_its_win_leaves_out(clock, floor):
    floor.settle("LIR-1", ROYAL_RIDE), clock.on(date(2025, 3, 31))
    page = words_on(shown := floor.browser("shift_manager").get(url("morning")))
    assert 'value="2025-03-30"' in shown.text
    assert "Morning report: Sunday 30 March 2025" in page
    assert "The figures leave out 1 table not yet counted." in page
    assert "No count has yet taken off £80,000.00" in page
    with refused("bad_period", "one day"):
        run("export", "morning", "--period=month")


def test_a_correction_makes_no_table_the_days_best(clock, march):
    correct_the_drop(march, 2_100_00)
    page = words_on(march.browser("auditor").get(url("morning"), {"first": "2025-04-02"}))
    assert "Best and worst No revenue." in page
    assert "There is no reading of 1 machine." in page
    assert "3 Apr 2025 has not begun" in words_on(march.browser("auditor").get(url("morning"), {"first": "2025-04-03"}))


def test_it_is_mailed_once_at_its_hour_and_again_when_an_open_day_is_closed(clock, floor, mailoutbox):
    def subjects_at(day, hour):
        clock.on(day, hour), send_what_is_due(clock()), send_what_is_due(clock())
        return [mail.subject.removeprefix("New casino: morning report on ") for mail in mailoutbox]

    floor.counted("DICE-1")
    assert subjects_at(date(2025, 3, 30), 13) == []
    Casino.objects.update(morning_emails=[MANAGER])
    assert subjects_at(date(2025, 3, 31), 7) == []  # it is 8 by the casino's clock
    assert subjects_at(date(2025, 3, 31), 8) == ["30 Mar 2025 (not final)"]
    floor.count(floor.close("DICE-1"), 500_00), close_days(floor, date(2025, 3, 30))
    assert subjects_at(date(2025, 3, 31), 9) == ["30 Mar 2025 (not final)", "30 Mar 2025"]
    mail, (name, pdf, _) = mailoutbox[1], mailoutbox[1].attachments[0]
    assert (mail.to, name, "Win: £500.00" in mail.body) == ([MANAGER], "morning-2025-03-30.pdf", True)
    assert "£500.00" in pages_of(pdf)[0]


def test_one_that_the_mail_server_refuses_is_sent_on_the_next_run(clock, march, mailoutbox):
    Casino.objects.update(morning_emails=[MANAGER])
    with mock.patch("django.core.mail.EmailMessage.send", side_effect=TimeoutError), pytest.raises(TimeoutError):
        send_what_is_due(clock())
    send_what_is_due(clock() + timedelta(seconds=30))
    assert len(mailoutbox) == 1
