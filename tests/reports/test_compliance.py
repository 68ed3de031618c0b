"""Cases, who may know of them, what players are worth, and erasing them."""

import csv
import json
import zipfile
from datetime import timedelta
from decimal import Decimal

import pytest
from django.core import mail
from django.db import connection
from django.test import Client
from django.utils.timezone import localdate, now

from casino.admin.pages import url
from casino.models import Casino
from casino.staff.changes import replace_token
from ledger.models import Alert
from ledger.night.notes import note
from ledger.players import exclusions, ratings
from ledger.players.meeting import player_for
from ledger.rounds.play import enter_late_round
from ledger.rounds.voids import ask_to_void
from reports.compliance import casework, erasing
from reports.compliance.reviewing import review_visits
from reports.definitions.catalogue import REPORTS
from reports.flags.casework import send_new_flags
from reports.models import Case, Export
from reports.players.visits import total_of, visits_of
from reports.rollups.proof import disagreements
from tests.support.floor import behind_the_triggers, faults, refused, report, run
from tests.support.forms import submit, words_on
from tests.support.play import deal, hand

GAMES = ("three-card-poker", "progressive-stud", "jacks-or-better", "roulette", "punto-banco", "blackjack")


def cases():
    return sorted((row["kind"], row["player"] or "", row["amount"] or "") for row in report("compliance-cases"))


def lose(floor, player, stake):
    return floor.settle("TCP-1", deal("JS 9D 4C", hand("", "fold", stake=stake, player=player)))


class TestTheRules:
    @pytest.mark.parametrize("named", [{}, {"player": "M1"}])
    def test_money_into_a_machine_and_straight_out_again(self, floor, named):
        machine = floor.terminal("VP-1")
        machine.ok("credit/", amount=5000, **named), machine.ok("cash-out/")
        assert {(kind, amount) for kind, _, amount in cases()} == {("little_play", "5000.00"), ("threshold", "5000.00")}
        assert {player for _, player, _ in cases()} == {named.get("player", "")}

    def test_a_refusal_opens_a_threshold_case_and_a_verified_player_has_none(self, floor):
        table = floor.terminal("TCP-1")
        table.post("buy-in/", amount=2000, player="M1"), table.ok("buy-in/", amount=9000, player=floor.verified)
        assert cases() == [("threshold", "M1", "2000.00")]

    @pytest.mark.parametrize(("staked", "is_case"), [(299, True), (300, False)])
    def test_little_play_is_under_a_fifth_of_what_was_put_in(self, floor, staked, is_case):
        floor.start_cage(), floor.note("TCP-1", "buy_in", 1_500_00, "M1"), lose(floor, "M1", staked)
        floor.order("redeem_chips", 1_000_00, player="m1"), review_visits(now())
        assert not Case.objects.exists()  # its play has yet to be rolled up
        assert cases() == [("little_play", "M1", "1000.00")] * is_case

    @pytest.mark.parametrize(
        ("days", "amount", "is_case"),
        [((6, 3, 0), 1_800_00, True), ((7, 3, 0), 1_999_00, False), ((2, 1, 0), 1_799_99, False)],
    )
    def test_structuring_is_three_days_in_a_week_within_a_tenth(self, floor, days, amount, is_case):
        floor.began -= timedelta(days=8)
        for ago in days:
            note(floor["TCP-1"].pk, "buy_in", amount, "M1", by=None, now=now() - timedelta(days=ago))
        assert cases() == cases() == [("structuring", "M1", "5400.00")] * is_case

    def test_a_barred_players_late_round_or_logged_hand_is_recorded_and_opens_a_case(self, floor, tmp_path):
        floor.began -= timedelta(days=3)
        table, since = floor["TCP-1"], now() - timedelta(days=2, hours=1)
        for reference in ("M1", "M2", "M3"):
            exclusions.exclude(player_for(reference), "house", None, by=floor.pit_boss, now=since)
        for player, at in (("m1", now()), ("M3", since - timedelta(minutes=1))):
            enter_late_round(table.pk, deal("JS 9D 4C", hand("", "fold", player=player)), at, now=now())
        row = f"R1,{(since + timedelta(minutes=1)).isoformat()},TCP-1,three-card-poker,25,JS 9D 4C,fold,M2"
        (tmp_path / "log.csv").write_text(f"round,played_at,table,paytable,stake,house_cards,decisions,player\n{row}\n")
        run("import", tmp_path / "log.csv")
        assert cases() == cases() == [("barred", "M1", "10.00"), ("barred", "M2", "25.00")]

    def test_one_who_played_earlier_on_the_day_of_their_exclusion_has_a_case_only_if_they_try_again(self, floor):
        lose(floor, "M1", 10), exclusions.exclude(player_for("M1"), "house", None, by=floor.pit_boss, now=now())
        assert cases() == []
        floor.terminal("TCP-1").post("rounds/", hands=[{"stake": 10}])
        assert cases() == [("barred", "M1", "")]

    @pytest.mark.parametrize(
        ("stakes", "told"),
        [([500] * 4, "Has lost £2,000.00"), ([10] * 10 + [50] * 10, "from £10.00 to £50.00"), ([50] * 20, None)],
    )
    def test_the_pit_is_told_of_a_loss_or_a_chase_until_it_logs_a_word(self, floor, stakes, told):
        for stake in stakes:
            lose(floor, "M1", stake)
        assert [kind for kind, *_ in cases()] == ["safer_gambling"] * bool(told)
        if told:
            browser = floor.browser("pit_boss")
            assert told in words_on(browser.get(url("stand", 0)))
            submit(browser, url("log_talk", player_for("M1").pk), said="Asked how they are", done="They took a break")
            review_visits(now())
            assert "Safer gambling" not in words_on(browser.get(url("stand", 0)))

    def test_and_of_a_long_visit(self, floor):
        Casino.objects.update(day_starts=(now() + timedelta(hours=12)).time(), time_zone="UTC")
        ratings.rate(floor.enrol("M1"), floor.counted("AR-2", "roulette"), 5_00, by=floor.pit_boss, now=now())
        for hours, causes in ((4.9, []), (5.1, ["time"])):
            review_visits(now() + timedelta(hours=hours))
            assert [alert.cause for alert in Alert.objects.all()] == causes

    def test_a_closed_case_stays_closed_until_its_sum_doubles(self, floor):
        machine = floor.terminal("VP-1")
        machine.ok("credit/", amount=2000, player="M1"), cases()
        casework.close_case(Case.objects.get(), "Known to us", by=floor.compliance_officer, now=now())
        for state in ("closed", "open"):
            machine.ok("credit/", amount=1000)
            assert [row["state"] for row in report("compliance-cases")] == [state]


def test_nobody_but_the_officer_can_find_a_case(world, tmp_path):
    floor, officer = world.floor, world.floor.browser("compliance_officer")
    Casino.objects.update(flag_emails=["flags@example.com"])
    (
        floor.terminal("VP-1").ok("credit/", amount=5000, player="M2"),
        floor.terminal("VP-1").ok("cash-out/"),
        run("reconcile"),
    )
    case = Case.objects.get(kind="little_play")
    submit(officer, url("case", case.pk), "Close with this finding", reason="Told the authorities")
    assert "Told the authorities" in words_on(officer.get(url("report", "compliance-cases")))
    assert b"little_play" in b"".join(officer.get(url("report_file", "compliance-cases", "csv")))
    signs = [
        "little_play",
        "Little play",
        "Cashed out",
        "no check of identity",
        "Told the authorities",
        "compliance-cases",
    ]
    signs += ["Compliance cases", "/cases/", "/case/", "Threshold:"]

    seen = {}
    addresses = [address for _, _, address in world.pages()] + [url("player", player_for("M2").pk)]
    addresses += [url("report", name) for name in REPORTS]
    for who in ("administrator", "shift_manager", "auditor", "cashier"):
        browser = floor.browser(who)
        for address in addresses if who == "administrator" else [url("index"), *addresses[-len(REPORTS) - 1 :]]:
            page = browser.get(address, follow=True)
            if page.status_code == 200 and not page.streaming:
                seen[who, address] = (
                    page.content.decode().replace("Little play from", "").replace("little_play_from", "")
                )
    for name in (name for name in REPORTS if name != "compliance-cases"):
        seen[name] = run("export", name, "--format=csv")
    api = Client(headers={"Authorization": f"Bearer {replace_token(floor.auditor, revoke=False, now=now())}"})
    assert api.get("/api/v1/reports/compliance-cases/").status_code == 403
    seen["list"], seen["metrics"] = (api.get(path).content.decode() for path in ("/api/v1/reports/", "/metrics/"))
    seen["reconcile"] = run("reconcile")
    send_new_flags()
    seen["mail"] = mail.outbox[0].body
    run("export", "evidence", f"--output={tmp_path / 'pack.zip'}")
    with zipfile.ZipFile(tmp_path / "pack.zip") as pack:
        seen |= {name: pack.read(name).decode() for name in pack.namelist()}
    seen |= {name: rows for name, rows in every_table().items() if not name.startswith(("reports_case", "django_"))}
    assert len(seen) > 200
    assert [(where, sign) for where, text in seen.items() for sign in signs if sign in text] == []
    assert not Export.objects.filter(report="compliance-cases").exists()


def every_table():
    with connection.cursor() as cursor:
        texts = {}
        for name in connection.introspection.table_names():
            cursor.execute(f"SELECT string_agg(t::text, '') FROM {name} t")
            texts[name] = cursor.fetchone()[0] or ""
    return texts


class TestPrivacy:
    @pytest.fixture
    def zoe(self, floor):
        """She is enrolled on the page, plays, changes money, is excluded, and is talked to."""
        browser, _ = floor.browser("shift_manager"), floor.start_cage()
        submit(browser, url("enrol"), name="Zoe Quixotic", born="17 Nov 1963", reference="M1", document="Passport")
        player = player_for("M1")
        floor.terminal("TCP-1").ok("buy-in/", amount=1500, player="M1"), lose(floor, "M1", 10)
        floor.order("redeem_chips", 1_400_00, player="M1"), run("reconcile")
        submit(browser, url("log_talk", player.pk), said="Quixotic is fine", done="Nothing")
        submit(browser, url("dispute_at_table", floor["TCP-1"].pk), player="M1", claim="Ms Quixotic was underpaid")
        submit(browser, url("decide_dispute", player.disputes.get().pk), decision="Ms Quixotic was not")
        submit(browser, url("exclude_player", player.pk), kind="house", reason="Quixotic was rude")
        return player

    def places(self):
        return {name for name, text in every_table().items() if "quixotic" in text.lower() or "1963-11-17" in text}

    def test_a_name_is_kept_only_where_it_can_be_erased_and_the_books_verify_without_it(self, floor, zoe):
        assert self.places() == {"ledger_player", "ledger_talk", "ledger_dispute", "ledger_exclusion"}
        who, later = {"by": floor.compliance_officer}, now() + timedelta(days=5 * 365 + 4)
        for cause, remedy in (
            ("excluded", lambda: exclusions.lift(zoe.exclusions.get(), **who, now=now())),
            ("a case", lambda: casework.close_case(Case.objects.get(), "Quixotic is known", **who, now=now())),
        ):
            with refused("still_kept", cause):
                erasing.erase(zoe, **who, now=later)
            remedy()
        with refused("still_kept", "kept until"):
            erasing.erase(zoe, **who, now=later - timedelta(days=7))
        assert [list(erasing.due_for_erasure(day)) for day in (localdate(), later.date())] == [[], [zoe]]
        erasing.erase(zoe, **who, now=later)
        assert (self.places(), faults(), report("players")[0]["win"]) == (set(), [], "10.00")

    def test_the_officer_exports_all_of_it_and_the_players_copy_hides_the_case(self, floor, zoe):
        browser = floor.browser("compliance_officer")
        theirs, own = (
            json.loads(b"".join(browser.get(url("export_player", zoe.pk), {"for": whom})))
            for whom in ("player", "officer")
        )
        assert (theirs["cases"], [case["kind"] for case in own["cases"]]) == ([], ["little_play"])
        assert (theirs["records"][0]["born"], theirs["wagers"][0]["net"]) == ("1963-11-17", "-10.00")
        assert all(theirs[part] for part in ("exclusions", "visits", "money", "talks", "disputes", "trail"))


class TestWorth:
    @pytest.fixture
    def played(self, floor, tmp_path):
        for number, paytable in enumerate(GAMES):
            log = tmp_path / f"{paytable}.csv"
            options = (
                f"--paytable={paytable}",
                f"--table=T{number}",
                "--rounds=40",
                "--players=careless",
                "--stakes",
                "1",
                "5",
            )
            run("simulate", *options, f"--output={log}")
            run("import", log, "--add-tables")
        lose(floor, "", 15), floor.terminal("TCP-1").ok("leave-seat/", seat=1), lose(floor, "p1", 7)
        floor.approve(ask_to_void(lose(floor, "P1", 9), "Why", by=floor.pit_boss, now=now()), floor.second_pit_boss)

    @pytest.mark.parametrize("options", [(), ("--table=T3",), ("--game=blackjack",), ("--period=today",)])
    def test_the_players_report_agrees_with_hold_to_the_penny(self, played, options):
        players, hold = report("players", *options), report("hold", *options)
        for column in ("staked", "win", "theoretical", "decisions", "payout_errors", "luck"):
            assert sum(Decimal(row[column]) for row in players) == sum(Decimal(row[column]) for row in hold), column
        assert (len(players) > 1, list(disagreements())) == (True, [])

    def test_a_players_figures_are_what_hold_gives_for_their_hands_alone(self, floor, played, tmp_path):
        """So the sharing out of odd pence hides nothing."""
        for number, paytable in enumerate(
            name for name in GAMES if name in ("three-card-poker", "roulette", "punto-banco")
        ):
            with (tmp_path / f"{paytable}.csv").open(encoding="utf-8-sig") as file:
                rows = list(csv.DictReader(file))
            with (tmp_path / "own.csv").open("w", newline="") as file:
                writer = csv.DictWriter(file, rows[0])
                writer.writeheader()
                writer.writerows(row | {"table": f"X{number}", "player": "X"} for row in rows if row["seat"] == "2")
            run("import", tmp_path / "own.csv", "--add-tables")
            theirs = next(
                row for row in report("players", f"--table=T{GAMES.index(paytable)}") if row["player"] == "P2"
            )
            alone = report("hold", f"--table=X{number}")
            for column in ("win", "theoretical", "decisions"):
                assert abs(sum(Decimal(row[column]) for row in alone) - Decimal(theirs[column])) <= Decimal("0.05")
        row = next(row for row in report("players") if row["player"] == "P2")
        mine = total_of(visits_of(player_for("P2"), now()))
        assert abs(mine.theoretical - 100 * Decimal(row["theoretical"])) <= 2

    def test_the_page_leads_to_each_hand_and_the_floor_ranks_the_night(self, floor):
        player, round = floor.enrol("M1"), lose(floor, "M1", 40)
        run("reconcile")
        browser = floor.browser("pit_boss")
        page = browser.get(url("player", player.pk))
        assert all(
            text in words_on(page) for text in ("TCP-1, seat 1", "Average bet £40.00", "House win £40.00", "5 min")
        )
        (link,) = page.context["visits"][0][2]
        assert round.reference in words_on(browser.get(link))
        assert "biggest losers Ann Example £40.00" in words_on(browser.get(url("index")))

    def test_verify_catches_play_that_is_moved_to_another_player(self, floor):
        lose(floor, "M1", 40), run("reconcile")
        behind_the_triggers("UPDATE reports_playerday SET key = 'm2'")
        assert list(disagreements())
