"""Records, the gate, exclusions, ratings, comps and disputes."""

from datetime import date, timedelta

import pytest
from django.db import connection
from django.utils.timezone import localdate, now

from casino import sql
from casino.admin.pages import url
from casino.approvals.procedures import sign
from casino.days.calendar import years_after
from ledger.cage.taking_back import ask_to_take_back
from ledger.cage.window import Order, place
from ledger.chips.sessions import ask_to_close
from ledger.models import Attempt, Dispute, Exchange, Player, Rating, Table
from ledger.night.notes import note, strike_out
from ledger.players import disputes, exclusions, ratings, records
from ledger.players.finding import find_players
from ledger.players.meeting import player_for
from ledger.players.names import name_key
from reports.players.comps import give_comp, left_for, strike_out_comp
from tests.support.floor import FLOAT, behind_the_triggers, faults, race, refused, report
from tests.support.forms import everything_stored, submit, words_on
from tests.support.logs import import_figures
from tests.support.play import deal, hand

FOLD = {"house_cards": "JS 9D 4C", "hands": [{"stake": 10, "decisions": "fold"}]}


def folds(player, stake=10):
    return deal("JS 9D 4C", hand("", "fold", stake=stake, player=player))


def exclude(floor, reference, kind="self", days=183):
    until = days and localdate() + timedelta(days=days)
    return exclusions.exclude(player_for(reference), kind, until, by=floor.pit_boss, now=now())


def code_of(response):
    return response.status_code, response.json().get("code")


def is_served(floor, reference):
    terminal = floor.terminal("TCP-1")
    terminal.post("leave-seat/", seat=1)
    return terminal.post("take-seat/", seat=1, player=reference).status_code == 200


class TestRecords:
    @pytest.mark.parametrize("other", ["O'BRIEN, zoe-lukasz", "Łukasz Zoë O’Brien", " obrien  Zoe Łukasz "])
    def test_a_name_is_one_whatever_its_case_accents_or_order(self, other):
        assert name_key(other) == name_key("Zoë Łukasz O'Brien") == "lukasz obrien zoe"

    @pytest.mark.parametrize("words", ["m777", "777", "zoe", "ØDEG zo", "14/03/1980", "14 Mar 1980", "1980-03-14 zoë"])
    def test_a_player_is_found_by_number_part_of_a_name_or_date_of_birth(self, floor, words):
        zoe, _ = floor.enrol("M777", "Zoë Ødegård"), floor.enrol("M1", "Bo Other", date(1970, 1, 1))
        assert find_players(words, localdate()) == [zoe]

    def test_references_that_differ_in_case_are_one_player_even_in_one_seat(self, floor):
        floor.settle("TCP-1", folds("Élan7")), floor.settle("TCP-1", folds("éLAN7"))
        assert [(row["player"], row["hands"]) for row in report("players")] == [("Élan7", 2)]

    @pytest.mark.parametrize(
        ("born", "told"),
        [
            (" ", "This field is required"),
            ("31/02/1980", "There is no such date"),
            ("14/03/2090", "has not come yet"),
            ("14/03/1880", "years old"),
            ("03/04/1980", "It is taken as 3 April 1980"),
            ("14/03/22", "either century"),
            ("14 March 1980", "Ann Example (M1) has the same date of birth"),
        ],
    )
    def test_a_doubtful_enrolment_is_stopped_with_its_cause(self, floor, born, told):
        browser, _ = floor.browser("cashier"), floor.enrol("M1")
        before = everything_stored()
        page = submit(browser, url("enrol"), name="example, ANN Marie", born=born)
        assert (told in words_on(page), everything_stored()) == (True, before)

    def test_a_space_for_a_bars_last_day_is_no_last_day(self, floor):
        player = floor.enrol("M1")
        submit(floor.browser("pit_boss"), url("exclude_player", player.pk), kind="house", until=" ")
        assert [(each.kind, each.until) for each in player.exclusions.all()] == [("house", None)]

    @pytest.mark.parametrize("typed", ["Ann Example", "14/03/1980"])
    def test_a_name_or_a_birthday_is_never_taken_for_a_reference(self, floor, typed):
        dice = floor.counted()
        page = submit(floor.browser("pit_boss"), url("stand", dice.pit_id), **_buy_in(dice, typed))
        assert ("is nobody's number" in words_on(page), Exchange.objects.count()) == (True, 0)
        with refused("bad_reference"):
            floor.enrol("example-1")

    @pytest.mark.parametrize("name", ["Ann\u00a0Example", "علی\u200cرضا"])
    def test_a_name_may_hold_a_pasted_space_or_a_joiner(self, floor, name):
        player = floor.enrol("M1", name)
        assert find_players(name.replace("\u200c", ""), localdate()) == [player]

    def test_new_details_need_a_new_check(self, floor):
        player = floor.enrol("M1", document="Passport")
        records.correct_record(player, "ann EXAMPLE", player.born, by=floor.cashier, now=now())
        assert player.is_verified
        records.correct_record(player, "Somebody Else", player.born, by=floor.cashier, now=now())
        assert not player.is_verified

    def test_merged_records_are_one_player_until_they_are_parted(self, floor):
        main, twin, who = floor.enrol("M1"), floor.enrol("M2"), {"by": floor.shift_manager, "now": now()}
        floor.settle("TCP-1", folds("M1")), floor.terminal("TCP-1").ok("leave-seat/", seat=1)
        floor.settle("TCP-1", folds("M2", 5)), records.merge(twin, main, **who)
        assert [(row["player"], row["visits"], row["win"]) for row in report("players")] == [("M1", 1, "15.00")]
        with refused("no_change"):
            records.merge(main, twin, **who)
        records.part(Player.objects.get(key="m2"), **who)
        assert ([row["win"] for row in report("players")], faults()) == (["10.00", "5.00"], [])


def _buy_in(table, player, amount="100"):
    return {"table": table.pk, "what": "buy_in", "amount": amount, "player": player}


class TestTheGate:
    def test_a_barred_player_is_paid_in_cash_and_not_in_chips(self, floor):
        floor.start_cage(), floor.metered(), exclude(floor, "M1")
        with refused("player_barred"):
            floor.order("redeem_tickets", 400_00, paid_by="chips", player="M1")
        floor.order("redeem_tickets", 400_00, paid_by="cash", player="M1")
        assert Exchange.objects.get().way == "cash_out"

    def test_a_request_to_strike_out_an_exclusion_cannot_be_kept_and_signed_later(self, floor):
        request = exclusions.ask_to_strike_out(exclude(floor, "M1"), by=floor.cashier, now=now())
        with refused("too_late"):
            sign(request, by=floor.shift_manager, now=now() + timedelta(days=90))

    def test_a_slip_is_paused_when_its_table_is_counted_and_plays_on(self, floor):
        table = floor.counted("AR-2", "roulette")
        ratings.rate(floor.enrol("M1"), table, 50_00, by=floor.pit_boss, now=now())
        floor.approve(ask_to_close(table, FLOAT, plays_on=True, by=floor.pit_boss, now=now()), floor.dealer)
        assert Rating.objects.get().state == "paused"

    def test_a_barred_player_is_refused_everywhere_and_the_terminal_is_not_told_why(self, floor):
        table, machine, _ = floor.terminal("TCP-1"), floor.terminal("VP-1"), floor.start_cage()
        exclude(floor, "M777")
        named = {"hands": [{"stake": 10, "player": "m777"}]}
        answers = [
            table.post("take-seat/", seat=1, player="m777"),
            table.post("rounds/", **named),
            table.post("rounds/", **FOLD | {"hands": [FOLD["hands"][0] | {"player": "M777"}]}),
            table.post("buy-in/", amount=10, player="m777"),
            machine.post("credit/", amount=10, player="m777"),
        ]
        assert {code_of(answer) for answer in answers} == {(403, "player_barred")}
        assert not any(word in answer.json()["detail"] for answer in answers for word in ("exclu", "barred", "18"))
        player, who = player_for("M777"), {"by": floor.shift_manager, "now": now()}
        for attempt in (
            lambda: floor.order("sell_chips", 10_00, player="M777"),
            lambda: give_comp(player, "Tea", 1_00, **who),
            lambda: ratings.rate(player, floor.counted(), 5_00, **who),
        ):
            with refused("player_barred"):
                attempt()
        floor.order("redeem_chips", 10_00, player="M777")
        assert (Attempt.objects.count(), Exchange.objects.get().way, faults()) == (5, "cash_out", [])

    def test_one_who_is_barred_in_their_seat_finishes_the_hand_and_bets_no_more(self, floor):
        terminal = floor.terminal("TCP-2")
        terminal.bet({"stake": 10, "player": "Élan7"}), exclude(floor, "éLAN7"), terminal.act("fold")
        assert code_of(terminal.post("rounds/", hands=[{"stake": 10}])) == (403, "player_barred")
        terminal.ok("leave-seat/", seat=1), terminal.bet({"stake": 10})

    def test_a_retry_of_a_refusal_is_one_attempt(self, floor):
        exclude(floor, "M1")
        for _ in range(2):
            floor.terminal("TCP-1").post("take-seat/", "same", seat=1, player="M1")
        assert Attempt.objects.count() == 1

    def test_it_adds_no_round_trip_to_a_live_round(self, floor, monkeypatch):
        def statements(player):
            sent, execute = [], sql.execute
            with (
                monkeypatch.context() as patch,
                connection.execute_wrapper(lambda run, *a: (sent.append(a), run(*a))[1]),
            ):
                patch.setattr(sql, "execute", lambda *given: (sent.append(given), execute(*given))[1])
                floor.terminal("TCP-1").ok("leave-seat/", seat=1) if floor["TCP-1"].seats else None
                sent.clear()
                terminal.ok("rounds/", **FOLD | {"hands": [FOLD["hands"][0] | {"player": player}]})
            return len([each for each in sent if "SAVEPOINT" not in each[0]])

        terminal, _ = floor.terminal("TCP-1"), exclude(floor, "M2")
        assert [statements(""), statements("M1")] == [2, 2]

    def test_a_player_is_barred_until_their_eighteenth_birthday(self, floor):
        floor.enrol("M1", born=years_after(localdate(), -18) + timedelta(days=2))
        floor.enrol("M2", "Bo Grown", years_after(localdate(), -18) - timedelta(days=2))
        assert [is_served(floor, reference) for reference in ("M1", "M2")] == [False, True]
        with refused("not_your_role"):
            records.correct_record(player_for("M1"), "Ann Example", date(1990, 1, 1), by=floor.cashier, now=now())


class TestTheThreshold:
    def test_buy_ins_anywhere_add_up_to_it_until_identity_is_checked(self, floor):
        player, table, _ = floor.enrol("M1"), floor.terminal("TCP-1"), floor.start_cage()
        table.ok("buy-in/", amount=900, player="m1"), floor.order("sell_chips", 600_00, player="M1")
        floor.terminal("VP-1").ok("credit/", amount=400, player="M1"), table.ok("buy-in/", amount="99.99", player="M1")
        assert code_of(table.post("buy-in/", amount="0.01", player="M1")) == (403, "id_needed")
        with refused("id_needed"):
            floor.order("sell_chips", 1, player="M1")
        floor.order("redeem_chips", 1_999_99, player="M1")
        with refused("id_needed"):
            floor.order("redeem_chips", 1, player="M1")
        records.verify_identity(player, "Passport", by=floor.cashier, now=now())
        table.ok("buy-in/", amount=5000, player="M1")
        assert [(row["buy_ins"], row["cash_outs"]) for row in report("players")] == [("6999.99", "1999.99")]

    def test_an_unnamed_player_is_refused_only_one_sum_that_large_and_a_machine_refuses_nothing(self, floor):
        table, machine = floor.terminal("TCP-1"), floor.terminal("VP-1")
        table.ok("buy-in/", amount=1999), table.ok("buy-in/", amount=1999), table.ok("chips-out/", amount=9000)
        assert code_of(table.post("buy-in/", amount=2000)) == (403, "id_needed")
        machine.ok("credit/", amount=5000), machine.ok("credit/", amount=5000, player="M1")
        assert machine.ok("cash-out/", whatever="1.0.0 took any body")["amount"] == "10000.00"

    def test_what_is_taken_back_does_not_count(self, floor):
        floor.counted(), floor.start_cage()
        strike_out(floor.note("DICE-1", "buy_in", 1_900_00, "M1"), "A nought", by=floor.pit_boss, now=now())
        sale = floor.order("sell_chips", 1_900_00, player="M1")
        floor.approve(ask_to_take_back(sale, "Why", by=floor.cashier, now=now()), floor.pit_boss)
        floor.note("DICE-1", "buy_in", 1_900_00, "M1")
        assert (report("players")[0]["buy_ins"], faults()) == ("1900.00", [])

    def test_two_sums_at_one_instant_cannot_both_slip_under_it(self, live_floor):
        tables, by = [live_floor[code].pk for code in ("TCP-1", "TCP-2", "LIR-1")], live_floor.pit_boss
        live_floor.start_cage()
        for reference in (f"M{number}" for number in range(8)):
            race(
                *(
                    lambda pk=pk, r=reference: note(pk, "buy_in", 1_200_00, r.lower(), by=by, now=now())
                    for pk in tables
                ),
                lambda r=reference: place(Order("sell_chips", 1_200_00, player=r), by=live_floor.cashier, now=now()),
            )
        assert sorted(Exchange.objects.values_list("key", flat=True)) == [f"m{number}" for number in range(8)]

    def test_verify_catches_a_sum_that_is_moved_to_another_player(self, floor):
        floor.note("TCP-1", "buy_in", 100_00, "M1")
        behind_the_triggers("UPDATE ledger_exchange SET key = 'm2'")
        assert "the money that a player changed" in faults()[0]


class TestExclusions:
    def test_a_self_exclusion_is_not_shortened_and_ends_only_when_it_is_lifted_after_its_date(self, floor):
        floor["TCP-1"]
        long, short = exclude(floor, "M1", days=183), exclude(floor, "M1", days=10)
        with refused("too_soon"):
            exclusions.lift(long, by=floor.shift_manager, now=now() + timedelta(days=182))
        exclusions.lift(short, by=floor.shift_manager, now=now() + timedelta(days=12))
        with refused("player_barred"):
            note(floor["TCP-1"].pk, "buy_in", 1_00, "M1", by=None, now=now() + timedelta(days=400))
        exclusions.lift(long, by=floor.shift_manager, now=now() + timedelta(days=400))
        note(floor["TCP-1"].pk, "buy_in", 1_00, "M1", by=None, now=now() + timedelta(days=401))

    def test_a_bar_by_the_house_runs_out_or_is_lifted(self, floor):
        exclude(floor, "M1", "house", 7)
        exclusions.lift(exclude(floor, "M2", "house", None), by=floor.shift_manager, now=now())
        note(floor["TCP-1"].pk, "buy_in", 1_00, "M1", by=None, now=now() + timedelta(days=9))
        assert [is_served(floor, reference) for reference in ("M1", "M2")] == [False, True]

    def test_one_that_ends_before_it_starts_is_refused(self, floor):
        page = submit(floor.browser("cashier"), url("exclude_player", floor.enrol("M1").pk), until="14 Mar 2020")
        assert "This ends before it starts" in words_on(page)

    def test_enrolling_again_changing_name_or_parting_is_no_way_round_it(self, floor):
        first, who = floor.enrol("M1"), {"by": floor.shift_manager, "now": now()}
        records.merge(player_for("M3"), first, **who), exclude(floor, "M1"), floor.enrol("M2", "EXAMPLE, Änn")
        records.correct_record(player_for("M2"), "Somebody Else", date(1950, 1, 1), **who)
        records.part(Player.objects.get(key="m3"), **who), records.merge(player_for("M4"), first, **who)
        assert not any(is_served(floor, reference) for reference in ("M1", "M2", "M3", "M4"))

    def test_one_for_the_wrong_player_is_struck_out_by_two_people_within_a_day(self, floor):
        wrong = exclude(floor, "M1")
        with refused("too_late"):
            exclusions.ask_to_strike_out(wrong, by=floor.pit_boss, now=now() + timedelta(hours=25))
        floor.approve(exclusions.ask_to_strike_out(wrong, by=floor.pit_boss, now=now()), floor.shift_manager)
        assert is_served(floor, "M1")


class TestRatingsAndComps:
    @pytest.fixture
    def wheel(self, floor):
        Table.objects.filter(pk=floor.counted("AR-2", "roulette").pk).update(pace=37)
        Table.objects.filter(pk=floor.counted().pk).update(pace=30, stated_edge="0.02")
        return floor["AR-2"]

    def test_a_slip_pauses_follows_the_player_and_closes_and_stays_an_estimate(self, floor, wheel):
        player, by = floor.enrol("M1"), floor.pit_boss
        at = [now() - timedelta(minutes=minutes) for minutes in (200, 140, 120, 90)]
        ratings.stop(ratings.rate(player, wheel, 50_00, by=by, now=at[0]), pause=True, by=by, now=at[1])
        ratings.rate(player, wheel, 50_00, by=by, now=at[2])
        last = ratings.rate(player, floor["DICE-1"], 100_00, by=by, now=at[3])
        ratings.stop(last, pause=False, by=by, now=at[3] + timedelta(hours=1))
        (row,) = report("players")  # £50 × 1½ hours × 37 ÷ 37, and £100 × 30 × 2%
        assert (row["estimated_theoretical"], row["theoretical"], row["staked"]) == ("135.00", "0.00", "0.00")
        assert left_for(player, now()) == 27_00

    def test_a_slip_closes_with_its_table_and_a_recorded_table_takes_none(self, floor, wheel):
        ratings.rate(floor.enrol("M1"), wheel, 5_00, by=floor.pit_boss, now=now()), floor.close("AR-2")
        assert Rating.objects.get().state == "closed"
        with refused("table_recorded"):
            ratings.rate(player_for("M1"), floor["TCP-1"], 5_00, by=floor.pit_boss, now=now())

    @pytest.mark.parametrize("how", ["excluded", "merged", "listed"])
    def test_it_closes_when_its_player_is_barred_in_any_way(self, floor, wheel, tmp_path, how):
        player, other = floor.enrol("M1"), floor.enrol("M2", "Bo Other")
        ratings.rate(player, wheel, 5_00, by=floor.pit_boss, now=now())
        ratings.rate(floor.enrol("M3", "Cy Welcome"), wheel, 5_00, by=floor.pit_boss, now=now())
        if how == "listed":
            import_figures(tmp_path, "exclusions", "M1,2020-01-01,2120-01-01", header="player,from,until")
        else:
            exclude(floor, "M1" if how == "excluded" else "M2")
        if how == "merged":
            records.merge(other, player, by=floor.shift_manager, now=now())
        assert dict(Rating.objects.values_list("player__reference", "state")) == {"M1": "closed", "M3": "open"}

    def test_one_that_was_left_running_is_corrected_or_struck_out(self, floor, wheel):
        slip = ratings.rate(floor.enrol("M1"), wheel, 500_00, by=floor.pit_boss, now=now() - timedelta(hours=9))
        for minutes, estimate in ((60, 50_00), (0, 0)):
            ratings.correct_rating(slip, 50_00, minutes, by=floor.pit_boss, now=now())
            assert left_for(slip.player, now()) == estimate // 5

    def test_comps_come_out_of_a_fifth_of_the_theoretical_win(self, floor):
        for _ in range(4):
            floor.settle("TCP-1", folds("M1", 500))
        player, theoretical = player_for("M1"), report("players")[0]["theoretical"]
        assert (theoretical, left_for(player, now())) == ("67.46", 13_49)
        comp = give_comp(player, "Dinner", 13_00, by=floor.pit_boss, now=now())
        with refused("beyond_allowance", "0.49"):
            give_comp(player, "Tea", 50, by=floor.pit_boss, now=now())
        give_comp(player, "Taxi", 30_00, by=floor.shift_manager, now=now())
        with refused("second_person"):
            strike_out_comp(comp, by=floor.pit_boss, now=now())
        strike_out_comp(comp, by=floor.second_pit_boss, now=now())
        assert report("players")[0]["comps"] == "30.00"


class TestDisputes:
    def test_the_players_copy_has_their_hand_and_nobody_elses(self, floor):
        hands = hand("KH 7D 3S", "play", seat=1, player="M1"), hand("JH 6D 2S", "play", 35, seat=2, player="M2")
        round, browser = floor.settle("TCP-1", deal("QS 9D 4C", *hands)), floor.browser("pit_boss")
        page = submit(browser, url("dispute_round", round.pk), seat="1", claim="Underpaid", camera="Camera 9")
        copy = page.content.decode().partition('class="printed"')[2]
        assert [text in copy for text in ("Underpaid", "KH", "QS", "M1")] == [True] * 4
        assert [text in copy for text in ("JH", "M2", "35.00", "Camera 9")] == [False] * 4

    def test_goodwill_is_given_by_a_shift_manager_and_paid_once_by_the_cage(self, floor):
        floor.start_cage()
        dispute = disputes.open_dispute(
            floor["TCP-1"], None, floor.enrol("M1"), "Claim", "", by=floor.pit_boss, now=now()
        )
        with refused("not_your_role"):
            disputes.decide(dispute, "Upheld", "", 50_00, by=floor.pit_boss, now=now())
        disputes.decide(dispute, "Upheld", "", 50_00, by=floor.shift_manager, now=now())
        paid = floor.order("goodwill", 50_00, player="M1", dispute=dispute.pk)
        with refused("not_owed"):
            floor.order("goodwill", 50_00, dispute=dispute.pk)
        with refused("already_paid"):
            disputes.decide(dispute, "No", "", 0, by=floor.shift_manager, now=now())
        assert (floor.balances("cage")["goodwill"], faults()) == (50_00, [])
        floor.approve(ask_to_take_back(paid, "Why", by=floor.cashier, now=now()), floor.pit_boss)
        assert Dispute.objects.get().state == "owed"
