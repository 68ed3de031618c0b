"""What a dealer does through the API: keys, corrections, booking, leave, fills and badges."""

from datetime import timedelta

import pytest
from django.utils.timezone import now

from casino.admin.pages import url
from casino.models import Approval
from games.catalogue import engine_for
from ledger.chips.slips import ask_for_slip
from ledger.models import Entry, LargeWin, OpenRound, Round, Slip
from ledger.rounds.voids import call_misdeal
from ledger.tables.set_up import refit_table
from tests.support.floor import PASSWORD, faults, race, refused, report, run, stacked
from tests.support.forms import words_on
from tests.support.play import HOLE_CARD

TWO_SEATS = [{"seat": 1, "stake": 10}, {"seat": 2, "stake": 10}]
BOSSES = ("pit_boss", "second_pit_boss")
A_ROUND = "all-play JS 9D 4C 7H 7D 3S 4S 5S 6S"


def keys_of(words):
    def key(word):
        name = word.removeprefix("all-")
        return {"card": word} if word.isupper() else {"decision": name, "all": name != word}

    return [key(word) for word in words.split()]


class Dealer:
    def __init__(self, terminal, hands=TWO_SEATS, **more):
        self.terminal = terminal
        self.id = terminal.ok("rounds/", hands=hands, waits=True, **more)["id"]

    def post(self, route, **body):
        return self.terminal.post(f"/rounds/{self.id}/{route}/?felt", **body).json()

    def types(self, words):
        return self.post("keys", keys=keys_of(words))


def badge(floor, name):
    return dict(zip(("badge", "pin"), floor.badge(name).values(), strict=True))


def undone(round):
    return [(each["seat"], each["was"], each["now"], each["after_result"]) for each in round["undone"]]


class TestPuttingRight:
    def test_the_last_card_shows_what_is_due_and_moves_nothing_until_it_is_booked(self, floor):
        dealer = Dealer(floor.terminal("TCP-1"))
        assert dealer.post("book")["code"] == "not_ready"
        due = dealer.types(A_ROUND)
        assert (due["state"], due["ready"], due["hands"][1]["net"], Round.objects.count()) == ("open", True, "60.00", 0)
        changed = dealer.post("keys", keys=[{"seat": 2, "place": 3, "card": "6D"}])
        assert (changed["hands"][1]["net"], undone(changed)) == ("20.00", [(2, "6S", "6D", True)])
        booked = dealer.post("book")
        assert (booked["state"], undone(booked), faults()) == ("settled", undone(changed), [])
        assert dealer.post("book")["code"] == dealer.post("undo")["code"] == "round_over"
        page = words_on(floor.browser("pit_boss").get(url("round", Round.objects.get().pk)))
        assert "Seat 2: 6S was changed to 6D , after the result was shown" in page.replace("6D,", "6D ,")

    def test_undo_takes_back_one_action_at_a_time_and_the_recall_keeps_each(self, floor):
        terminal = floor.terminal("STUD-1")
        undo = f"/rounds/{terminal.bet(*TWO_SEATS)['id']}/undo/"
        terminal.act("fold"), terminal.act("show", None, cards="2S"), terminal.act("show", 2, cards="AS AH 3D 5C 9H")
        assert terminal.ok(undo)["hands"][1]["cards"] == terminal.ok(undo)["house_cards"] == []
        assert terminal.ok(undo, key="k") == terminal.ok(undo, key="k")
        assert terminal.post(undo).json()["code"] == "nothing_to_undo"
        terminal.act("fold"), terminal.act("fold", 2)
        assert [was for _, was, *_ in undone(terminal.get(f"/rounds/{terminal.round['id']}/").json())] == [
            "AS AH 3D 5C 9H",
            "2S",
            "fold",
        ]
        assert faults() == []

    def test_undo_reverses_a_change_and_all_that_the_change_cost(self, floor):
        dealer = Dealer(floor.terminal("BJ-1"), TWO_SEATS[:1])
        due = dealer.types("8S 7H 8D split 3C double KD 10S stand QS")
        assert dealer.post("keys", keys=[{"seat": 1, "place": 2, "card": "9D"}])["hands"][0]["decisions"] == []
        assert dealer.post("undo")["hands"] == due["hands"]

    def test_a_round_that_an_earlier_release_began_keeps_its_cards_through_an_undo(self, floor):
        terminal = floor.terminal("TCP-1")
        terminal.bet(*TWO_SEATS), terminal.act("play"), OpenRound.objects.update(course={})
        terminal.act("fold", 2)
        assert [hand["decisions"] for hand in terminal.ok(f"/rounds/{terminal.round['id']}/undo/")["hands"]] == [
            ["play"],
            [],
        ]

    def test_keys_stop_at_the_first_that_does_not_fit(self, floor):
        answer = Dealer(floor.terminal("TCP-1")).types("all-play JS 9D JS 7H 7D")
        assert (answer["taken"], answer["refusal"]["code"]) == (3, "duplicate_card")
        assert [(s["card"], s["turn"]) for s in answer["felt"]["house"][0]["slots"]] == [
            ("JS", None),
            ("9D", None),
            (None, 0),
        ]

    def test_a_royal_that_is_taken_back_is_still_on_record_and_a_misdeal_keeps_what_was_undone(self, floor):
        dealer = Dealer(floor.terminal("LIR-1"), [{"stake": 25}])
        dealer.types("ride KS ride AS 10S JS QS"), dealer.post("undo")
        for name in BOSSES:
            void = dealer.post("void", username=name, password=PASSWORD, reason="Wrong deck")
        assert (LargeWin.objects.count(), void["state"], undone(void)) == (1, "void", [(1, "QS", "", True)])
        assert ([bet["stake"] for bet in void["felt"]["seats"][0]["bets_out"]], faults()) == (["25.00"] * 3, [])

    def test_a_change_is_marked_once_the_result_has_been_seen_even_after_an_undo(self, floor):
        dealer = Dealer(floor.terminal("TCP-1"))
        dealer.types(A_ROUND), dealer.post("undo")
        assert undone(dealer.post("keys", keys=[{"seat": 1, "place": 3, "card": "7C"}]))[-1] == (1, "3S", "7C", True)

    def test_a_spin_that_waits_to_be_booked_over_the_cap_needs_two_to_void(self, floor):
        covering = dict.fromkeys(["straight 17", "split 17 20", "split 14 17", "split 16 17", "split 17 18"], 500)
        dealer = Dealer(floor.terminal("AR-1"), [{"bets": covering}])
        dealer.post("keys", keys=[{"outcome": "17"}])
        assert dealer.post("void", username="pit_boss", password=PASSWORD, reason="No")["code"] == "second_person"
        assert LargeWin.objects.get().amount == 51_500_00

    def test_an_action_may_still_show_more_of_the_dealers_hand_than_the_round_needs(self, floor):
        terminal = floor.terminal("BJ-1")
        terminal.bet({"stake": 10}), terminal.act("show", cards="AS KS"), terminal.act("show", None, cards="10D")
        assert terminal.act("show", None, cards="10D 6S 2D")["hands"][0]["net"] == "15.00"

    def test_where_the_server_deals_nothing_is_taken_back_or_keyed(self, floor):
        dealer = Dealer(floor.terminal("TCP-2"))
        assert dealer.types("play")["taken"] == 1
        change = dealer.post("keys", keys=[{"seat": 1, "place": 1, "decision": "fold"}])["refusal"]
        assert {dealer.post("undo")["code"], change["code"], dealer.types("AS")["refusal"]["code"]} == {"server_deals"}
        last = dealer.types("fold fold")
        assert (last["state"], last["taken"], last["refusal"]["code"], faults()) == ("settled", 1, "round_over", [])

    def test_an_abandoned_hand_waits_for_the_servers_look_at_the_hole_card(self, floor):
        terminal = floor.furnish("BJ-9", HOLE_CARD, "server")
        with stacked("9S 9D AH 9C 9H KS", pack=engine_for(HOLE_CARD).pack):
            dealer = Dealer(terminal)
        assert [hand["net"] for hand in dealer.types("abandon abandon")["hands"]] == ["-10.00", "-10.00"]
        assert faults() == []

    def test_two_bookings_at_once_make_one_round(self, live_floor):
        dealer = Dealer(live_floor.terminal("TCP-1"))
        dealer.types(A_ROUND)
        answers = race(*[lambda: live_floor.terminal("TCP-1").post(f"/rounds/{dealer.id}/book/").status_code] * 2)
        assert (sorted(answers), Round.objects.count(), faults()) == ([200, 409], 1, [])


class TestPaying:
    @pytest.mark.parametrize(
        ("cards", "payment"),
        [
            ("AS AH AD 5C 9H", ("70.00", "0.00", "0.00", "1.00")),
            ("5H 6H 7H 8H 9H", ("1010.00", "5000.03", "0.00", "1.00")),
            ("10H JH QH KH AH", ("0.00", "0.00", "54010.30", "1.00")),
        ],
    )
    def test_the_tray_the_cage_and_what_is_held_are_apart_and_are_what_is_posted(self, floor, cards, payment):
        dealer = Dealer(floor.terminal("STUD-1"), [{"stake": 10, "side_stake": 1}])
        opener = floor.balances("table/STUD-1")["chips"] - 11_00
        due = dealer.types(f"2S raise 2D 9C 7C 4S {cards}")["felt"]["seats"][0]["payment"]
        assert (tuple(due.values()), dealer.post("book")["felt"]["seats"][0]["payment"]) == (payment, due)
        tray, cage, held, take = (round(float(amount) * 100) for amount in payment)
        posted = floor.balances("table/STUD-1")
        assert (posted["chips"] - opener, posted["cage"] + opener, posted.get("held", 0)) == (take - tray, -cage, -held)

    def test_a_wrong_payout_is_booked_as_it_was_paid_and_flagged(self, floor):
        dealer = Dealer(floor.terminal("TCP-1"))
        dealer.types(A_ROUND)
        assert dealer.post("book", results=[{"seat": 5, "result": 1}])["code"] == "bad_seat"
        dealer.post("book", results=[{"seat": 1, "result": "25"}]), run("reconcile")
        assert ([(row["kind"], row["amount"]) for row in report("flags")], faults()) == (
            [("payout_error", "15.00")],
            [],
        )


class TestDrafts:
    def test_a_late_round_is_keyed_like_any_other_and_takes_no_stake_until_it_is_booked(self, floor):
        floor.began -= timedelta(hours=2)
        terminal, then = floor.terminal("STUD-1"), now() - timedelta(hours=1)
        entries = Entry.objects.count()
        dealer = Dealer(terminal, [{"stake": 600, "side_stake": 1}], played_at=then.isoformat())
        due = dealer.types("2S raise 2D 9C 7C 4S AS KH 3D 5C 9H")
        assert (due["late"], Entry.objects.count(), faults()) == (True, entries, [])
        assert dealer.post("book")["hands"] == due["hands"]
        assert (Round.objects.get().source, Round.objects.get().played_at, faults()) == ("late", then, [])
        run("reconcile")
        assert [row["kind"] for row in report("flags")] == ["outside_limits"]

    def test_a_round_with_no_bets_is_dropped_and_leaves_nothing(self, floor):
        terminal = floor.terminal("PB-1")
        assert Dealer(terminal, []).post("drop")["open_round"] is None
        call_misdeal(floor["PB-1"], Dealer(terminal, []).id, "The terminal died", by=floor.pit_boss, now=now())
        assert (OpenRound.objects.count(), Round.objects.count(), faults()) == (0, 0, [])

    def test_bets_are_reopened_only_until_the_first_key_and_that_is_on_record(self, floor):
        terminal, bets = floor.terminal("STUD-1"), [{"stake": 5, "side_stake": 1}]
        assert Dealer(terminal, bets).post("drop")["open_round"] is None
        dealer = Dealer(terminal, bets)
        dealer.types("2S"), dealer.post("undo")
        assert dealer.post("drop")["code"] == Dealer(floor.terminal("TCP-2")).post("drop")["code"] == "needs_a_pit_boss"
        assert ([row["by"] for row in report("exceptions") if row["kind"] == "misdeal"], faults()) == (["dealer"], [])

    def test_a_late_round_whose_result_was_seen_is_not_the_dealers_to_drop(self, floor):
        dealer = Dealer(floor.terminal("STUD-1"), [{"stake": 5, "side_stake": 1}], played_at=now().isoformat())
        dealer.types("2S raise 2D 9C 7C 4S 10H JH QH KH AH"), dealer.post("undo")
        assert (dealer.post("drop")["code"], LargeWin.objects.count()) == ("needs_a_pit_boss", 1)
        voids = [dealer.post("void", username=name, password=PASSWORD, reason="No") for name in BOSSES]
        assert (voids[0]["code"], voids[1]["state"], floor.pool.meter, faults()) == (
            "second_person",
            "void",
            50_000_00,
            [],
        )

    def test_a_late_round_at_a_closed_table_stops_a_refit(self, floor):
        terminal, then = floor.terminal("TCP-1"), now()
        floor.close("TCP-1"), Dealer(terminal, played_at=then.isoformat())
        with refused("round_open"):
            refit_table(floor["TCP-1"], floor["TCP-1"].paytable, "server", None, by=floor.administrator, now=now())

    def test_a_counted_table_keys_results_and_its_roads_keep_to_the_shoe(self, floor):
        floor.counted("PB-2", "punto-banco")
        terminal = floor.terminal("PB-2")
        for shoe, cards in (("A", "9S 2D KH 3C"), ("B", "2S 9D 3H KC"), ("B", "9S 9D KH KC")):
            dealer = Dealer(terminal, [], shoe=shoe)
            dealer.types(cards), dealer.post("book")
        beads = [terminal.get(f"results/{query}").json()["boards"][0]["marks"] for query in ("", "?shoe=A", "?shoe=C")]
        assert (["".join(mark["label"] for mark in marks) for marks in beads], faults()) == (["BT", "P", ""], [])


class TestBadges:
    def test_leave_is_a_pit_bosss_for_one_round_and_is_on_record(self, floor):
        terminal, large = floor.terminal("TCP-1"), [{"stake": 600}]
        boss, dealer = badge(floor, "pit_boss"), badge(floor, "second_dealer")
        refusals = [terminal.post("rounds/", hands=large, leave=who) for who in (dealer, boss | {"pin": "1357"})]
        assert [each.json()["code"] for each in refusals] == ["not_your_role", "bad_badge"]
        playing = Dealer(terminal, large, leave=boss)
        playing.types("fold"), playing.post("book"), run("reconcile")
        assert terminal.post("rounds/", hands=large).json()["code"] == "outside_limits"
        assert [row["by"] for row in report("exceptions") if row["kind"] == "leave"] == ["pit_boss"]
        assert (report("flags"), faults()) == ([], [])
        for page in (url("round", Round.objects.get().pk), url("approval", Approval.objects.get(kind="leave").pk)):
            assert "600.00 is outside the limits" in words_on(floor.browser("auditor").get(page))

    def test_a_dealer_takes_over_by_badge_and_a_retried_wrong_pin_counts_once(self, floor):
        terminal, relief = floor.terminal("TCP-1"), badge(floor, "second_dealer")
        assert {terminal.post("sign-in/", key="k", **relief | {"pin": "0"}).json()["code"] for _ in range(6)} == {
            "bad_badge"
        }
        assert terminal.post("sign-in/", **badge(floor, "cashier")).json()["code"] == "not_your_role"
        assert terminal.post("sign-in/", badge=relief["badge"]).json()["errors"][0]["field"] == "pin"
        assert terminal.ok("sign-in/", **relief)["dealer"] == "second_dealer"

    def test_a_fill_is_asked_for_and_signed_by_three_people_at_its_own_table(self, floor):
        terminal, dealer = floor.terminal("TCP-1"), badge(floor, "dealer")
        assert terminal.post("fill/", chips=[{"chip": 7, "count": 1}], **dealer).json()["code"] == "bad_chips"
        fill = terminal.ok("fill/", chips=[{"chip": 25, "count": 40}], **dealer)
        assert (fill["awaits"], terminal.get("approvals/").json()["approvals"]) == ("a pit boss and a cashier", [fill])
        sign = f"/approvals/{fill['id']}/sign/"
        assert terminal.post(sign, **dealer).json()["code"] == "second_person"
        assert floor.terminal("LIR-1").post(sign, **badge(floor, "pit_boss")).status_code == 404
        terminal.ok(sign, **badge(floor, "pit_boss")), terminal.ok(sign, **badge(floor, "cashier"))
        slip = Slip.objects.get()
        assert (slip.state, slip.amount, faults()) == ("booked", 1000_00, [])
        assert all(signature.by_badge for signature in slip.approval.signatures.all())

    def test_a_dealer_refuses_a_slip_whose_chips_are_not_what_came(self, floor):
        asked = ask_for_slip(floor["TCP-1"], "fill", {"500": 20}, by=floor.pit_boss, now=now())
        floor.terminal("TCP-1").ok(f"/approvals/{asked.pk}/refuse/", reason="19 came", **badge(floor, "dealer"))
        assert Slip.objects.get().state == "cancelled"
