from unittest import mock

import pytest
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import now

from casino import sql
from ledger.journal import bulk
from ledger.journal.events import Transfer
from ledger.models import Entry, Posting, Round, Table
from ledger.rounds.play import settle_whole_round
from ledger.tables import locking
from ledger.tables.locking import lock_table
from tests.support.floor import behind_the_triggers, faults, race
from tests.support.play import PAIR_OF_SEVENS, STUD_DEALER, STUD_ROYAL, deal

FILL = Transfer(purpose="fill", amount=100)


def test_a_round_posts_its_win_against_the_tables_chips(floor):
    line = floor.settle("TCP-1", PAIR_OF_SEVENS).entry.parsed
    assert (line.number, line.postings) == (2, {"win:ante": 10_00, "win:pair_plus": 10_00, "chips": -20_00})
    assert line.previous == Entry.objects.get(number=1).digest


@pytest.mark.parametrize("table", ["entry", "posting", "round", "wager", "book"])
@pytest.mark.parametrize("statement", ["UPDATE {0} SET {1} = {1}", "DELETE FROM {0}", "TRUNCATE {0} CASCADE"])
def test_postgresql_refuses_to_change_the_journal(floor, table, statement):
    floor.settle("TCP-1", PAIR_OF_SEVENS)
    connection.check_constraints()
    column = "id" if table in ("entry", "book") else "entry_id"
    with pytest.raises(IntegrityError, match="is refused"), transaction.atomic():
        connection.cursor().execute(statement.format(f"ledger_{table}", column))


@pytest.mark.parametrize("copied", [False, True], ids=["inserted", "copied"])
@pytest.mark.parametrize(
    ("spoil", "postings", "message"),
    [
        (lambda book: None, {"chips": 100, "cage": -99}, "do not balance"),
        (lambda book: setattr(book, "length", book.length + 1), {}, "break the chain"),
        (lambda book: setattr(book, "head", "f" * 64), {}, "break the chain"),
    ],
)
def test_postgresql_refuses_an_entry_that_does_not_balance_or_chain(floor, copied, spoil, postings, message):
    table = floor["TCP-1"]

    def write():
        with lock_table(table.pk, now=now()) as locked:
            for _ in range(60 * copied):
                locked.record(FILL, {"chips": 100, "cage": -100})
            spoil(locked.book)
            locked.record(FILL, postings)
            if copied:
                with bulk.copier() as copier:
                    copier.queue(locked.batch.take_rows())

    with pytest.raises(IntegrityError, match=message), transaction.atomic():
        write()


@pytest.mark.parametrize("first", [1, 4])
def test_postgresql_refuses_postings_added_to_an_old_entry(floor, first):
    entry = floor.settle("TCP-1", PAIR_OF_SEVENS).entry
    more = [
        Posting(entry=entry, position=first + n, account="cage", amount=amount) for n, amount in enumerate((5, -5, 0))
    ]
    with pytest.raises(IntegrityError), transaction.atomic():
        Posting.objects.bulk_create(more)


def test_postgresql_refuses_negative_credit(floor):
    with pytest.raises(IntegrityError), transaction.atomic():
        Table.objects.filter(pk=floor["VP-1"].pk).update(credit=-1)


def test_a_round_and_its_jackpot_commit_together_or_not_at_all(live_floor):
    table = live_floor["STUD-1"]
    with mock.patch("ledger.rounds.booking.hold_payout", side_effect=OSError), pytest.raises(OSError):  # noqa: PT011
        settle_whole_round(table.pk, deal(STUD_DEALER, STUD_ROYAL), now=now())
    assert (Round.objects.count(), Entry.objects.count(), live_floor.pool.meter) == (0, 2, 50_000_00)


def test_a_round_under_the_lock_takes_three_statements(floor):
    table = floor["TCP-1"]
    floor.settle("TCP-1", PAIR_OF_SEVENS)
    with (
        mock.patch.object(sql, "execute", wraps=sql.execute) as execute,
        CaptureQueriesContext(connection) as by_the_orm,
    ):
        settle_whole_round(table.pk, PAIR_OF_SEVENS, now=now())
    assert (execute.call_count, len(by_the_orm)) == (3, 0)


def test_rounds_racing_at_one_table_form_one_chain(live_floor):
    table = live_floor["TCP-1"]
    race(*[lambda: [settle_whole_round(table.pk, PAIR_OF_SEVENS, now=now()) for _ in range(10)]] * 4)
    assert (Round.objects.count(), faults()) == (40, [])


def test_without_the_lock_that_race_is_lost_and_postgresql_still_keeps_the_chain(live_floor, monkeypatch):
    table = live_floor["TCP-1"]
    unlocked = "SELECT id, name, length, head FROM ledger_book, pg_sleep(0.2) WHERE table_id = %s AND kind = %s"
    monkeypatch.setattr(locking, "_LOCK", unlocked)
    with pytest.raises(IntegrityError):
        race(*[lambda: settle_whole_round(table.pk, PAIR_OF_SEVENS, now=now())] * 2)
    assert (Round.objects.count(), faults()) == (1, [])


THIRD = "(SELECT id * 10000000000 + 3 FROM ledger_book WHERE name = 'table/TCP-1')"


def dropping(condition):
    return [
        f"DELETE FROM ledger_{table} WHERE {column} {condition}"
        for table, column in [("entry", "id"), ("posting", "entry_id"), ("wager", "entry_id"), ("round", "entry_id")]
    ]


TAMPERING = {
    "a changed card": (
        [f"UPDATE ledger_entry SET line = replace(line, '3S', '2S') WHERE id = {THIRD}"],
        "entry 3: it was changed",
    ),
    "a changed cap": (
        [f"UPDATE ledger_entry SET line = replace(line, '\"cap\":5', '\"cap\":6') WHERE id = {THIRD}"],
        "entry 3: it was changed",
    ),
    "a changed winner": (
        [f"UPDATE ledger_entry SET line = replace(line, '7D', '8D') WHERE id = {THIRD}"],
        "entry 3: it posts",
    ),
    "changed postings": (
        [f"UPDATE ledger_posting SET amount = -amount WHERE entry_id = {THIRD}"],
        "entry 3: it was changed: the postings",
    ),
    "a changed wager": (
        [f"UPDATE ledger_wager SET net = 0 WHERE entry_id = {THIRD}"],
        "entry 3: it was changed: the wagers",
    ),
    "a moved day": (
        [f"UPDATE ledger_round SET played_on = '2020-01-01' WHERE entry_id = {THIRD}"],
        "entry 3: it was changed: the round",
    ),
    "a dropped entry": (dropping(f"= {THIRD}"), "entry 3: entry 4 stands in its place"),
    "a cut-off tail": (dropping(f"BETWEEN {THIRD} AND {THIRD} + 9"), "entry 3: it is missing"),
    "an added entry": (
        [
            "CREATE TEMPORARY TABLE copied AS SELECT * FROM ledger_entry WHERE number = 3",
            "UPDATE copied SET id = id + 2, number = 5",
            "INSERT INTO ledger_entry SELECT * FROM copied",
        ],
        "entry 5: entry 3 stands in its place",
    ),
    "reordered entries": (
        [
            "UPDATE ledger_entry e SET line = o.line FROM ledger_entry o "
            f"WHERE e.id + o.id = 2 * {THIRD} + 1 AND abs(e.id - o.id) = 1"
        ],
        "entry 3: entry 4 stands in its place",
    ),
    "a changed paytable": (
        ["UPDATE games_paytableversion SET source = replace(source, '40 to 1', '41 to 1')"],
        "entry 2: its paytable",
    ),
}


@pytest.mark.parametrize(("statements", "fault"), TAMPERING.values(), ids=TAMPERING)
def test_tampering_behind_the_triggers_is_caught_at_its_entry(floor, statements, fault):
    for _ in range(3):
        floor.settle("TCP-1", PAIR_OF_SEVENS)
    assert not faults()
    behind_the_triggers(*statements)
    (found,) = faults()
    assert found.startswith(f"table/TCP-1, {fault}")


def test_a_meter_or_a_credit_box_that_is_not_its_entries_is_caught(floor):
    floor["STUD-1"], floor["VP-1"]
    behind_the_triggers(
        "UPDATE ledger_pool SET meter = meter + 1", "UPDATE ledger_table SET credit = 1 WHERE code = 'VP-1'"
    )
    assert faults() == [
        "pool/stud, entry 1: after it, the jackpot meter does not equal its entries.",
        "table/VP-1, entry 0: after it, the credit box does not equal its entries.",
    ]
