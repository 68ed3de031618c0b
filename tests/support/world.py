"""Every page of the admin, who may open it, and a casino with something to show on each."""

from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals import procedures as approvals
from casino.models import Casino, Staff, TrailEntry
from games.models import PaytableVersion
from games.paytables.changes import propose_paytable
from ledger.cage.debts import debts
from ledger.chips import slips
from ledger.machines.collecting import pull_boxes
from ledger.models import Intake, Pit, Slip
from ledger.night.notes import hand_over
from ledger.players import disputes, records
from ledger.players.exclusions import exclude
from ledger.players.ratings import rate
from ledger.players.talks import log_talk
from ledger.rounds.voids import ask_to_void
from ledger.tables import set_up
from reports.compliance.casework import note_case
from reports.compliance.reviewing import review_visits
from reports.flags import casework
from reports.models import Case, Checkpoint, Export, Flag
from reports.players.comps import give_comp
from tests.support.floor import FLOAT, run
from tests.support.logs import import_figures
from tests.support.play import ROYAL_RIDE, STUD, STUD_DEALER, THREE_CARD, deal, hand

HTML = "<img src=x onerror=alert(1)>"

# Dealer, pit boss, shift manager, cashier, auditor, compliance officer and accountant (b). An
# administrator may open all that is not the officer's alone.
PAGES = {
    "dpscaob": "index more password_change authenticator badge casino_approval_changelist",
    "dps": "fill:table credit:table misdeal:table void_round:round void_slip:slip",
    "pscaob": "ledger_slip_changelist slip:slip ledger_session_changelist session:session cage machines "
    "machine:machine players player:player",
    "psco": "enrol correct_player:player verify_player:player unverify_player:player exclude_player:player "
    "wrong_exclusion:exclusion stray_exclusion:their_exclusion log_talk:player",
    "psc": "correct_drop:counted read_meters pull_boxes take_back_reading:reading correct_reading:reading "
    "count_again:collection put_back:pulled",
    "psaob": "approval:payout table:table ledger_table_changelist ledger_limit_changelist ledger_round_changelist "
    "round:round games_paytableversion_changelist paytable:version paytable_file:version ledger_pool_changelist "
    "pool:pool gaming_day hold one_hold:hold reports_flag_changelist flag:flag reports_run_changelist "
    "ledger_handover_changelist ledger_dispute_changelist dispute:dispute yield dealers person wheels",
    "ps": "open_table:table close_table:table switch_machine:table set_limits:table edit_paytable:version "
    "upload_paytable edit_uploaded_paytable adjust_pool:pool retire_pool:pool withdraw_limit:limit "
    "sign_out_dealer:table pits stand:pit open_pit:pit close_pit:pit hand_over:pit strike_out:note "
    "correct_opener:counted correct_closer:counted fall_back:session move_rating:rating stop_rating:rating "
    "correct_rating:rating give_comp:player strike_out_comp:comp dispute_at_table:table dispute_round:round "
    "decide_dispute:dispute",
    "saob": "reports report:report report_file:file exports download:export reports_checkpoint_changelist "
    "checkpoint:checkpoint public_key ledger_entry_changelist entry:round casino_trailentry_changelist "
    "trail_entry:trail token morning month_end month:month account_codes duty_rates shipped_rates",
    "so": "import intakes take_back_import:intake merge_player:player part_player:duplicate lift_exclusion:exclusion",
    "s": "withdraw_version:next_version",
    "c": "count_drop:session count_pit:pit count_machines count_cage correct_first_count errand:errand "
    "hand_over_prize:prize pay_goodwill:dispute settle_debt:debt take_back_at_cage:sale",
    "a": "casino casino_staff_changelist staff:staff ledger_terminal_changelist terminal:terminal",
    "o": "reports_case_changelist case:case export_player:player erase_player:unused due_for_erasure",
    "": "add_staff remove_authenticator:staff add_table refit_table:table add_terminal:table add_pool "
    "add_counted_table describe_table:table add_machine describe_machine:machine",
}


class World:
    """One of everything, with HTML wherever a user can type."""

    def __init__(self, floor):
        self.floor, self.table, self.pool, self.staff = floor, floor["TCP-1"], floor.pool, floor.second_dealer
        Casino.objects.update(name=HTML)
        Staff.objects.update(first_name=HTML)
        self.round = floor.settle("TCP-1", deal("JS 9D 4C", hand("", "fold", player=HTML)))
        self.payout = floor.settle("LIR-1", ROYAL_RIDE).large_payouts.get().approval
        fill = slips.ask_for_slip(self.table, "fill", FLOAT, by=floor.dealer, now=now())
        approvals.sign(approvals.sign(fill, by=floor.pit_boss, now=now()), by=floor.cashier, now=now())
        self.slip, self.session, self.terminal = Slip.objects.get(), floor.close("TCP-2"), self.table.terminals.get()
        self.in_play = floor.terminal("TCP-1").bet({"stake": 5})["id"]
        floor["VP-1"], run("reconcile"), run("export", "checkpoint"), run("export", "flags")
        self.flag, self.checkpoint, self.export = Flag.objects.get(), Checkpoint.objects.get(), Export.objects.get()
        casework.add_note(self.flag, HTML, by=floor.auditor, now=now())
        tomorrow, who = now() + timedelta(days=1), {"by": floor.pit_boss, "now": now()}
        self.limit = set_up.set_limit(self.table, "ante", 5_00, 50_00, tomorrow, **who)
        approvals.sign(propose_paytable(THREE_CARD, tomorrow, **who), by=floor.shift_manager, now=now())
        self.next_version = PaytableVersion.objects.get(number=2)
        self.version, self.trail = self.round.version, TrailEntry.objects.first()
        self.hold, self.report, self.file = (self.table.pk, self.version.pk, "ante"), ("wagers",), ("hold", "csv")
        self.month = Casino.get().open_day(now()).timetuple()[:2]
        self.add_the_rest_of_the_floor(floor)
        self.add_the_players(floor)

    def add_the_rest_of_the_floor(self, floor):
        self.dice, self.pit = floor.counted("DICE-1", pit=HTML), Pit.objects.get()
        self.note = floor.note("DICE-1", "buy_in", 100_00, HTML)
        hand_over(self.pit, HTML, by=floor.pit_boss, now=now())
        floor.start_cage(), floor.counted("DICE-2", pit=HTML), floor.counted("DICE-3", pit=HTML)
        self.counted, self.to_count = floor.count(floor.close("DICE-2"), 500_00), floor.close("DICE-3")
        self.errand, self.sale = ("redeem_chips",), floor.order("sell_chips", 50_00, player=HTML)
        floor.furnish("STUD-4", STUD)
        floor.settle("STUD-4", deal(STUD_DEALER, hand("5D 6D 7D 8D 9D", "raise", 5, 1, player=HTML)))
        self.prize, lost = Slip.objects.get(is_owed=True), floor.settle("STUD-4", deal(STUD_DEALER, hand("", "fold")))
        floor.close("STUD-4")
        floor.approve(ask_to_void(lost, HTML, by=floor.pit_boss, now=now()), floor.shift_manager)
        self.debt = (debts()[0].void.pk,)
        self.machine, _ = floor.metered("SL-1"), floor.read("SL-1")
        self.collection, self.reading = floor.collect("SL-1", 0), floor.read("SL-1", cash_in=20, tickets_out=20)
        self.pulled, self.box = floor["VP-1"], pull_boxes([floor["VP-1"]], by=floor.cashier, now=now())[0]
        with TemporaryDirectory() as folder:
            import_figures(Path(folder), "counts", f"2025-03-01,DICE-1,{HTML},1000,150")
        self.intake = Intake.objects.get()

    def add_the_players(self, floor):
        who = {"by": floor.shift_manager, "now": now()}
        self.player, self.unused = floor.enrol(HTML, f"Ann {HTML}", document=HTML), floor.enrol("M2", "Bo Unused")
        self.duplicate = floor.enrol("M3", f"Ann B. {HTML}")
        records.merge(self.duplicate, self.player, **who)
        self.duplicate.refresh_from_db()
        self.exclusion = exclude(floor.enrol("M4", HTML + " Cy"), "house", None, HTML, **who)
        self.exclusion.players.add(namesake := floor.enrol("M5", "Di Mistaken", date(1960, 1, 20)))
        self.their_exclusion = namesake.pk, self.exclusion.pk
        self.rating = rate(self.player, self.dice, 25_00, by=floor.pit_boss, now=now() - timedelta(hours=2))
        self.comp = give_comp(self.player, HTML, 1_00, **who)
        self.dispute = disputes.open_dispute(self.round, 1, None, HTML, HTML, **who)
        disputes.decide(self.dispute, HTML, HTML, 20_00, **who), log_talk(self.player, HTML, HTML, **who)
        floor.note("DICE-1", "buy_in", 2_000_00, HTML), review_visits(now())
        self.case = Case.objects.get()
        note_case(self.case, HTML, by=floor.compliance_officer, now=now())

    def everywhere(self):
        """A browser that may open every page."""
        Staff.objects.filter(is_superuser=True).update(roles=["compliance_officer"])
        return self.floor.browser("administrator")

    def pages(self):
        for roles, pages in PAGES.items():
            for name, _, subject in (page.partition(":") for page in pages.split()):
                thing = getattr(self, subject) if subject else ()
                yield roles, name, url(name, *(thing if isinstance(thing, tuple) else [thing.pk]))
