"""A casino in which one of everything has happened, and much is still under way. `release.py` stores it."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from django.conf import settings
from django.test import Client
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import refuse, sign
from casino.models import Staff
from casino.staff.changes import replace_token, save_staff
from games.models import Paytable
from games.paytables.changes import propose_paytable
from ledger.chips.counts import count_drop
from ledger.chips.slips import ask_for_slip, ask_to_void_slip
from ledger.jackpots.changes import add_pool, ask_to_adjust, ask_to_retire
from ledger.models import Round, Slip
from ledger.players.exclusions import exclude
from ledger.players.records import merge
from ledger.rounds.voids import ask_to_void
from ledger.tables.set_up import refit_table, set_limit
from reports.closing import close_day, next_day_to_close
from reports.exports.jobs import make_waiting_exports
from reports.flags.casework import add_note, close_flag, take_flag
from reports.models import Flag
from reports.players.comps import give_comp
from tests.support.accounts import close_month, correct_the_drop
from tests.support.floor import PASSWORD, Floor, Terminal, run, stacked
from tests.support.logs import import_figures
from tests.support.play import ROYAL_RIDE, THREE_CARD, varied

FAR_OFF = datetime(2099, 1, 1, tzinfo=UTC)
STRAIGHT_FLUSH = {"stake": 5, "side_stake": 1, "cards": "5H 6H 7H 8H 9H", "decisions": "raise"}


class Night:
    def __init__(self, scratch):
        settings.ALLOWED_HOSTS.append("testserver")
        self.floor, self.scratch, self.retries = Floor(), scratch, []
        self.floor.began -= timedelta(hours=2)

    def work(self):
        """Returns what a terminal or an auditor would have kept."""
        self.history(), self.chips(), self.dealers(), self.table_games(), self.machine(), self.late_rounds()
        self.large_payouts(), self.pools(), self.set_up(), self.close_the_day()
        self.counts_and_cash(), self.players(), self.wheel_and_shoes(), self.month_end()
        self.slips_of_the_finger(), self.leave_things_under_way()
        run("reconcile")
        token = replace_token(self.floor.auditor, revoke=False, now=now())
        return {"tokens": self.floor.tokens, "auditor_token": token, "retries": self.retries}

    def send(self, code, path, status=200, **body):
        """A request that is kept with its answer, to be sent again to a later version."""
        key, terminal = f"kept-{len(self.retries)}", Terminal(code, self.floor.tokens[code])
        answer = terminal.post(path, key=key, **body)
        assert answer.status_code == status, answer.content
        kept = {"table": code, "path": path, "key": key, "body": body, "status": status}
        self.retries.append(kept | {"answer": answer.content.decode()})
        return answer.json()

    def approve(self, approval, *names):
        for name in names or ["shift_manager"]:
            approval = sign(approval, by=getattr(self.floor, name), now=now())

    def history(self):
        log = self.scratch / "log.csv"
        for table, *options in [
            ("OLD-1", "--rounds=200", "--fault=short-deck", "--from=2026-10-18"),
            ("OLD-2", "--rounds=60", "--fault=peek=4", "--from=2026-11-02"),
            ("OLD-2", "--rounds=60", "--fault=peek=4", "--from=2026-11-04", "--seed=2"),
            ("OLD-3", "--rounds=60", "--paytable=progressive-stud", "--fault=overpay=0.05", "--muck-folds"),
            ("OLD-4", "--rounds=60", "--paytable=bonus-let-it-ride", "--players=careless"),
            ("OLD-5", "--rounds=200", "--paytable=jacks-or-better"),
        ]:
            run("simulate", f"--table={table}", f"--output={log}", *options)
            run("import", log, "--add-tables")
        run("reconcile")
        floor, short_deck = self.floor, Flag.objects.get(kind="cards", first_day=date(2026, 10, 18))
        take_flag(short_deck, by=floor.pit_boss, now=now())
        add_note(short_deck, "Seen on camera 4", by=floor.auditor, now=now())
        close_flag(short_deck, "The aces were left in the box", by=floor.pit_boss, now=now())

    def chips(self):
        floor, table = self.floor, self.floor["TCP-1"]
        for kind, chips in [("fill", {"10000": 20}), ("credit", {"500": 40}), ("fill", {"2500": 8})]:
            self.approve(ask_for_slip(table, kind, chips, by=floor.dealer, now=now()), "pit_boss", "cashier")
        self.approve(ask_to_void_slip(Slip.objects.first(), "Never arrived", by=floor.dealer, now=now()))
        mistake = ask_for_slip(table, "credit", {"500": 1}, by=floor.dealer, now=now())
        refuse(mistake, "Wrong table", by=floor.pit_boss, now=now())

    def dealers(self):
        self.send("TCP-1", "sign-in/", username="second_dealer", password=PASSWORD)
        self.send("TCP-1", "sign-out/")
        self.send("TCP-1", "sign-in/", 403, username="dealer", password="wrong")
        self.send("TCP-1", "sign-in/", username="dealer", password=PASSWORD)

    def table_games(self):
        floor = self.floor
        self.send("TCP-1", "take-seat/", seat=3, player="Zoë Müller")
        hands = [
            {"seat": 1, "stake": 10, "side_stake": 5, "cards": "7H 7D 3S", "decisions": "play", "player": "M103"},
            {"seat": 3, "stake": 25, "decisions": "fold"},
            {"seat": 7, "side_stake": 15, "cards": "4H 5H 6H"},
        ]
        whole = self.send("TCP-1", "rounds/", 201, house_cards="QS 9D 4C", hands=hands)
        self.send("TCP-1", "rounds/", 422, house_cards="QS 9D 7H", hands=hands)
        self.send("TCP-1", "rounds/", 201, house_cards="KS 9D 4C", hands=hands)
        void = ask_to_void(Round.objects.get(reference=whole["id"]), "Keyed twice", by=floor.dealer, now=now())
        self.approve(void)

        stud = floor.terminal("STUD-3")
        with stacked("2H 5H 8H JH QH  3S 3D 3C 9S 9D  4D 6C 7S 10C KD  AS KS 2D 4C 8C"):
            stud.bet(*({"seat": seat, "stake": 5, "side_stake": 1} for seat in (1, 2, 5)))
        stud.act("raise", 2), stud.act("fold", 5)
        self.send("STUD-3", f"/rounds/{stud.round['id']}/actions/", action="raise", seat=1)

        misdealt = floor.terminal("LIR-1").bet({"stake": 5}, {"seat": 2, "stake": 10, "side_stake": 1})
        pit_boss = {"username": "pit_boss", "password": PASSWORD}
        self.send("LIR-1", f"/rounds/{misdealt['id']}/void/", **pit_boss, reason="A card fell on the floor")

    def machine(self):
        machine = self.floor.terminal("VP-1")
        self.send("VP-1", "credit/", amount="50.00")
        with stacked("2H 5H 8H JH QH", "7S KD", "9C 2D"):
            machine.bet({"stake": 5}), machine.act("hold", cards="2H 5H 8H JH QH")
            machine.act("half"), machine.act("pick", position=1), machine.act("double"), machine.act("pick", position=1)
        self.send("VP-1", "cash-out/")

    def late_rounds(self):
        floor, an_hour_ago = self.floor, (now() - timedelta(hours=1)).isoformat()
        over_the_limit = {"seat": 4, "stake": 600, "cards": "KH 9S 2D", "decisions": "play"}
        self.send("TCP-1", "rounds/", 201, house_cards="QS 9D 4C", hands=[over_the_limit], played_at=an_hour_ago)
        jackpot = {"house_cards": "2S 2D 9C 7S 4S", "hands": [STRAIGHT_FLUSH]}
        self.send(floor["STUD-1"].code, "rounds/", 201, **jackpot, played_at=an_hour_ago)
        never_opened = floor.add("STUD-2").code
        self.send(never_opened, "rounds/", 201, **jackpot, played_at=(now() - timedelta(days=20)).isoformat())

    def large_payouts(self):
        floor = self.floor
        self.approve(floor.settle("LIR-1", ROYAL_RIDE).large_payouts.get().approval)
        royal = STRAIGHT_FLUSH | {"seat": 2, "cards": "10D JD QD KD AD"}
        other = {"seat": 6, "stake": 10, "side_stake": 1, "cards": "8S 8C 3H 4D 5C", "decisions": "raise"}
        held = self.send("STUD-1", "rounds/", 201, house_cards="2S 2H 9C 7S 4S", hands=[royal, other])
        payout = Round.objects.get(reference=held["id"]).large_payouts.get()
        refuse(payout.approval, "A card was swapped", by=floor.shift_manager, now=now())

    def pools(self):
        floor, who = self.floor, {"by": self.floor.pit_boss, "now": now()}
        self.approve(ask_to_adjust(floor.pool, 1_234_56, "A promotion", **who))
        spare = add_pool("spare", "Spare", floor.pool.paytable, by=floor.administrator, now=now())
        self.approve(ask_to_retire(spare, floor.pool, "Never used", **who))

    def set_up(self):
        floor, who = self.floor, {"by": self.floor.pit_boss, "now": now()}
        meaner = varied(THREE_CARD, ('flush = "4 to 1"', 'flush = "3 to 1"'))
        self.approve(propose_paytable(meaner, None, **who))
        self.approve(propose_paytable(THREE_CARD, FAR_OFF, **who))
        refused = propose_paytable(replace(meaner, name="never-approved"), None, **who)
        refuse(refused, "Not this year", by=floor.shift_manager, now=now())
        set_limit(floor["TCP-1"], "ante", 5_00, 250_00, None, **who)
        set_limit(floor["TCP-1"], "pair_plus", 25_00, 100_00, FAR_OFF, **who)
        usual = Paytable.objects.get(name="three-card-poker")
        refit_table(floor.add("TCP-2"), usual, "hand", None, by=floor.administrator, now=now())

    def close_the_day(self):
        floor = self.floor
        for code, drop in [("TCP-1", 1_800_00), ("STUD-1", 0), ("STUD-3", 20_00), ("LIR-1", 0)]:
            session = floor.close(code)
            if code == "TCP-1":
                count_drop(session, 1, by=floor.cashier, now=now())
                count_drop(session, 2, by=floor.second_cashier, now=now())
            floor.count(session, drop)
        close_day(next_day_to_close(now()), by=floor.shift_manager, now=now())
        make_waiting_exports(now())
        for code in ("TCP-1", "STUD-3", "LIR-1"):
            floor.open(floor[code], now())

    def counts_and_cash(self):
        floor = self.floor
        floor.start_cage(), floor.counted("DICE-1"), floor.counted("DICE-2"), floor.order("sell_chips", 2_500_00)
        self.send("DICE-1", "buy-in/", amount="300.00", player="M103")
        floor.note("DICE-1", "float_check", 9_500_00), floor.slip("DICE-1", "fill", {"10000": 10})
        floor.session = floor.count(floor.close("DICE-2"), 500_00)
        correct_the_drop(floor, 550_00)
        floor.read("SL-1"), floor.read("SL-1", staked=900, won=800, cash_in=200, tickets_out=100)
        floor.collect("SL-1", 195_00), floor.order("redeem_tickets", 100_00)

    def players(self):
        floor, who = self.floor, {"by": self.floor.shift_manager, "now": now()}
        ann, barred = floor.enrol("M7", "Ann Example", document="Passport"), floor.enrol("M8", "Bo Barred")
        merge(floor.enrol("M9", "Ann B. Example"), ann, **who), exclude(barred, "self", FAR_OFF.date(), **who)
        self.send("TCP-1", "take-seat/", 403, seat=5, player="M8")
        floor.note("DICE-1", "buy_in", 2_000_00, "M7"), give_comp(ann, "Dinner", 20_00, **who)

    def wheel_and_shoes(self):
        floor, bets = self.floor, {"split 17 20": 5, "red": 10}
        self.send(floor["AR-1"].code, "rounds/", 201, hands=[{"bets": bets, "player": "M7"}], outcome="17")
        self.send(floor["PB-1"].code, "rounds/", 201, hands=[{"bets": {"banker": 25}}], house_cards="2S 4D 3H 5C")
        keyed = self.send(floor["BJ-1"].code, "rounds/", 201, hands=[{"stake": 10}], waits=True, shoe="7")["id"]
        keys = [{"card": "KS"}, {"card": "7H"}, {"card": "9D"}, {"card": "QD", "seat": 1, "place": 2}]
        self.send("BJ-1", f"/rounds/{keyed}/keys/?felt", keys=[*keys, {"decision": "stand"}, {"card": "QS"}])

    def month_end(self):
        last_month = (now().date().replace(day=1) - timedelta(days=1)).replace(day=1)
        import_figures(self.scratch, "counts", f"{last_month},DICE-1,craps,9000,1500")
        run("reconcile"), close_month(self.floor, last_month), make_waiting_exports(now())

    def slips_of_the_finger(self):
        floor, administrator = self.floor, self.floor.browser("administrator")
        form = administrator.get(url("casino")).context_data["form"]
        shown = {field.name: field.value() for field in form if field.value()}
        assert administrator.post(url("casino"), shown | {"cap": "60000"}).status_code == 302
        Client().post(url("login"), {"username": "my secret passphrase", "password": "pit_boss"})
        for name in ("pat", "Pat"):
            administrator.post(url("add_staff"), {"username": name, "is_active": "on", "new_password": PASSWORD})
        leaver = Staff.objects.create_user("leaver", password=PASSWORD, roles=["dealer", "auditor"])
        floor.terminal("STUD-3").ok("sign-in/", username="leaver", password=PASSWORD)
        replace_token(leaver, revoke=False, now=now())
        leaver.refresh_from_db()
        leaver.is_active = False
        save_staff(leaver, "", by=floor.administrator, now=now())

    def leave_things_under_way(self):
        floor = self.floor
        floor.settle("LIR-1", ROYAL_RIDE)
        ask_for_slip(floor["TCP-1"], "fill", {"10000": 5}, by=floor.dealer, now=now())
        stud, by_hand, machine = map(floor.terminal, ("STUD-3", "LIR-1", "VP-1"))
        with stacked("QS QD 4H 7C 9D  3S 5D 8C JH KD  AS KH 2D 4C 8S"):
            stud.bet({"stake": 10, "side_stake": 1}, {"seat": 4, "stake": 5})
        stud.act("raise")
        by_hand.bet({"stake": 5}, {"seat": 2, "stake": 10, "side_stake": 1})
        by_hand.act("ride"), by_hand.act("pull", 2), by_hand.act("show", None, cards="JD")
        machine.ok("credit/", amount=20)
        with stacked("JS JD 4C 8H 3S 2C 6D 9H", "5C AD"):
            machine.bet({"stake": 5}), machine.act("hold", cards="JS JD"), machine.act("double")
