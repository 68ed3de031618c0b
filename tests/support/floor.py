"""A small casino, set up by the real procedures."""

import io
import json
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date, timedelta
from decimal import Decimal
from threading import Barrier
from unittest import mock

import pytest
from django.core.management import call_command
from django.db import connection, connections, transaction
from django.db.models import Sum
from django.test import Client
from django.utils import timezone

from casino.approvals.procedures import sign
from casino.models import Staff
from casino.money import pounds
from casino.refusals import Refused
from casino.staff.badges import set_badge
from games.cards import DECK, read_cards
from games.models import Paytable
from games.paytables.changes import propose_paytable
from ledger.cage.counts import count_cage
from ledger.cage.holdings import cage_entries
from ledger.cage.window import Order, place
from ledger.chips.counts import count_drop
from ledger.chips.models import Box
from ledger.chips.sessions import ask_to_close, ask_to_open, last_closer, switch_machine
from ledger.chips.slips import ask_for_slip
from ledger.jackpots.changes import add_pool
from ledger.journal.audit import audit_books
from ledger.journal.events import Meters
from ledger.machines.categories import add_metered_machine
from ledger.machines.collecting import count_cash_boxes, pull_boxes
from ledger.machines.readings import read_meters
from ledger.models import PitNote, Player, Pool, Posting, Round, Slip, Table
from ledger.night.notes import note
from ledger.players.records import enrol
from ledger.rounds.play import settle_whole_round
from ledger.tables.access import sign_in_dealer
from ledger.tables.set_up import add_table, issue_terminal, put_on_the_floor, usual_limits
from reports.simulation.demo import FLOOR, STAFF, Pitch

PASSWORD, PIN = "a long enough password", "2580"
FLOAT = {"500": 200, "10000": 90}  # £10,000


class Floor:
    """Staff are attributes, such as `floor.pit_boss`. A table is set up and opened when first asked for."""

    def __init__(self):
        self.began = timezone.now() - timedelta(seconds=1)
        there = Staff.objects.in_bulk(field_name="username")
        for name, role in {**STAFF, "second_pit_boss": "pit_boss"}.items():
            details = {"password": PASSWORD, "roles": [role] if role else [], "is_superuser": not role}
            setattr(self, name, there.get(name) or Staff.objects.create_user(name, **details))
        self.tables, self.tokens = {}, {}

    def __getitem__(self, code):
        if code not in self.tables:
            self.open(self.add(code))
        self.tables[code].refresh_from_db()
        return self.tables[code]

    def add(self, code, pitch=None):
        pitch = pitch or FLOOR[code]
        paytable, by = Paytable.objects.get(name=pitch.paytable), self.administrator
        limits = usual_limits(paytable, 1_00, 5_00 if paytable.engine.is_machine else 500_00)
        pool = self.pool if paytable.version_at(timezone.now()).terms.jackpot else None
        table = self.tables[code] = add_table(code, paytable, pitch.dealt_by, pool, limits, by=by, now=self.began)
        self.tokens[code] = issue_terminal(table, "Terminal 1", by=by, now=self.began)[1]
        return table

    def furnish(self, code, terms, dealt_by="hand"):
        """A table for a shipped paytable, or for one that is approved on the way. Returns its terminal."""
        if not Paytable.objects.filter(name=terms.name).exists():
            sign(propose_paytable(terms, None, by=self.pit_boss, now=self.began), by=self.shift_manager, now=self.began)
        self.open(self.add(code, Pitch(terms.name, dealt_by)))
        return self.terminal(code)

    def open(self, table, now=None):
        now = now or self.began
        if table.is_machine:
            switch_machine(table, on=True, by=self.pit_boss, now=now)
        else:
            sign(ask_to_open(table, last_closer(table.pk) or FLOAT, by=self.pit_boss, now=now), by=self.dealer, now=now)
            sign_in_dealer(table.pk, self.dealer, now=now)

    def close(self, code, chips=FLOAT, plays_on=False):
        asked = ask_to_close(self[code], chips, plays_on=plays_on, by=self.pit_boss, now=timezone.now())
        sign(asked, by=self.dealer, now=timezone.now())
        return self[code].sessions.first()

    def count(self, session, drop):
        for cashier in (self.cashier, self.second_cashier):
            count_drop(session, drop, by=cashier, now=timezone.now())
        return session

    def counted(self, code="DICE-1", paytable=None, pit="Pit 1", is_open=True):
        paytable = paytable and Paytable.objects.get(name=paytable)
        table = Table(
            code=code,
            game="craps",
            paytable=paytable,
            kept_as="counted",
            stated_edge=None if paytable else Decimal("0.014"),
        )
        who = {"by": self.administrator, "now": self.began}
        self.tables[code] = put_on_the_floor(table, usual_limits(paytable, 1_00, 500_00), pit=pit, **who)
        self.tokens[code] = issue_terminal(table, "Terminal 1", **who)[1]
        if is_open:
            self.open(table)
        return self[code]

    def slip(self, code, kind, chips):
        approval = ask_for_slip(self[code], kind, chips, by=self.dealer, now=timezone.now())
        self.approve(approval, self.pit_boss, self.cashier)
        return Slip.objects.get(approval=approval)

    def note(self, code, what, amount, player=""):
        if what == "buy_in" and amount >= 2_000_00:
            player = player or self.verified
        note(self[code].pk, what, amount, player, by=self.pit_boss, now=timezone.now())
        return PitNote.objects.last()

    def approve(self, approval, *signers):
        for signer in signers:
            approval = sign(approval, by=signer, now=timezone.now())
        assert approval.state == "approved"

    def start_cage(self, cash=100_000_00, chips=500_000_00, **more):
        """Once it has begun, this is another count."""
        for cashier in (self.cashier, self.second_cashier):
            outcome = count_cage(Box(cash, chips=chips, **more), by=cashier, now=timezone.now())
        return outcome

    def order(self, errand, amount, **more):
        """At the cage's window, with a witness if it needs one, and a verified player if the sum does."""
        if amount >= 1_000_00 and "player" not in more:
            more["player"] = self.verified
        if approval := place(Order(errand, amount, **more), by=self.cashier, now=timezone.now()):
            self.approve(approval, self.second_cashier)
        return cage_entries().first()

    def metered(self, code="SL-1"):
        if code not in self.tables:
            stated = {"stated_return": Decimal("0.92")}
            self.tables[code] = add_metered_machine(code, "Slots", stated, by=self.administrator, now=self.began)
        return self[code]

    def read(self, code, restart="", **meters):
        """The meters are in pounds."""
        shown = Meters(**{name: pounds(amount) for name, amount in meters.items()})
        return read_meters({self.metered(code): (shown, restart)}, by=self.cashier, now=timezone.now())[0]

    def collect(self, code, cash):
        (collection,) = pull_boxes([self[code]], by=self.cashier, now=timezone.now())
        for cashier in (self.cashier, self.second_cashier):
            count_cash_boxes({collection: Box(cash)}, by=cashier, now=timezone.now())
        return collection

    def enrol(self, reference, name="Ann Example", born=date(1980, 3, 14), document=""):
        return enrol(reference, name, born, document, by=self.cashier, now=timezone.now())

    @property
    def verified(self):
        if not Player.objects.filter(key="v1").exists():
            self.enrol("V1", "Val Verified", document="Passport")
        return "V1"

    def badge(self, name):
        """Gives them one, and returns it as a form takes it."""
        staff = getattr(self, name)
        set_badge(staff, str(100 + staff.pk), PIN, now=timezone.now())
        return {"badge1": str(100 + staff.pk), "pin1": PIN}

    @property
    def pool(self):
        stud = Paytable.objects.get(name="progressive-stud")
        return Pool.objects.filter(code="stud").first() or add_pool(
            "stud", "Stud", stud, by=self.administrator, now=self.began
        )

    def settle(self, code, deal):
        recall = settle_whole_round(self[code].pk, deal, now=timezone.now())
        return Round.objects.get(reference=recall.reference)

    def terminal(self, code):
        return Terminal(self[code].code, self.tokens[code])

    def browser(self, name):
        client = Client()
        client.force_login(getattr(self, name), "django.contrib.auth.backends.ModelBackend")
        return client

    def balances(self, book):
        postings = Posting.objects.filter(entry__book__name=book).values_list("account").annotate(Sum("amount"))
        return {account: amount for account, amount in postings if amount}


class Terminal:
    def __init__(self, table, token):
        self.table, self.client = table, Client(headers={"Authorization": f"Bearer {token}"})

    def get(self, path=""):
        return self.client.get(self._url(path))

    def post(self, path, key=None, **body):
        return self.client.post(
            self._url(path), json.dumps(body), "application/json", headers={"Idempotency-Key": key or uuid.uuid4().hex}
        )

    def ok(self, path, **body):
        response = self.post(path, **body)
        assert response.status_code in (200, 201), response.content
        return response.json()

    def bet(self, *hands):
        self.round = self.ok("rounds/", hands=list(hands))
        return self.round

    def try_to(self, action, seat=1, **more):
        return self.post(f"/rounds/{self.round['id']}/actions/", action=action, seat=seat, **more)

    def act(self, action, seat=1, **more):
        self.round = self.ok(f"/rounds/{self.round['id']}/actions/", action=action, seat=seat, **more)
        return self.round

    def _url(self, path):
        return f"/api/v1{path}" if path.startswith("/") else f"/api/v1/tables/{self.table}/{path}"


@contextmanager
def stacked(*tops, pack=DECK):
    """The server's next decks begin with these cards."""
    decks = [(*read_cards(top), *(Counter(pack) - Counter(read_cards(top))).elements()) for top in tops]
    with mock.patch("games.shoe.shuffle", side_effect=decks):
        yield


@contextmanager
def refused(code, match=None):
    """In a savepoint, as a caller's own transaction would be."""
    with pytest.raises(Refused, match=match) as caught, transaction.atomic():
        yield
    assert caught.value.code == code


def hundreds(number):
    return FLOAT | {"10000": number}


def faults():
    return [str(fault) for fault in audit_books({}).faults]


def run(*arguments):
    out = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    call_command(*map(str, arguments), stdout=out, stderr=io.StringIO())
    return out.buffer.getvalue().decode()


def report(name, *options):
    return json.loads(run("export", name, "--format=json", *options))["rows"]


def behind_the_triggers(*statements):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")
        for statement in statements:
            cursor.execute(statement)
            assert cursor.rowcount, statement
        cursor.execute("SET LOCAL session_replication_role = origin")


def race(*runners):
    """Start them at one instant, each on its own connection. A refusal is returned, and not raised."""
    start = Barrier(len(runners))

    def go(runner):
        try:
            connection.ensure_connection()
            start.wait()
            return runner()
        except Refused as refusal:
            return refusal
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(runners)) as pool:
        return list(pool.map(go, runners))
