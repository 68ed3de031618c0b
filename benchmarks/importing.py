"""`import`, beside COPY of the same rows into the same tables, triggers and all."""

import time
from statistics import median

from benchmarks.bench import Bench, bench, row
from ledger.journal import rows

ROUNDS = 60_000
TURNS = 5  # each in a new casino
TABLES = {kind.into: kind.columns() for kind in (rows.EntryRow, rows.PostingRow, rows.RoundRow, rows.WagerRow)}


def import_rate(casino: Bench) -> float:
    log = casino.home / "log.csv"
    casino.run("simulate", "--paytable=bonus-let-it-ride", "--seats=1", f"--rounds={ROUNDS}", f"--output={log}")
    return ROUNDS / casino.timed("import", log, "--add-tables").seconds


def copy_rate(casino: Bench) -> float:
    """Take the imported rows out, and time putting them back."""
    database = casino.database
    (book,) = next(database.execute("SELECT id FROM ledger_book WHERE name = 'history/SIM-1'"))
    its_rows = {
        table: f"{table} WHERE {columns.split(',')[0]} / 10000000000 = {book}" for table, columns in TABLES.items()
    }
    kept = {
        table: database.execute(f"SELECT {TABLES[table]} FROM {where} ORDER BY 1").fetchall()
        for table, where in its_rows.items()
    }
    with database.transaction():
        database.execute("SET LOCAL session_replication_role = replica")
        database.execute(f"UPDATE ledger_book SET length = 0, head = repeat('0', 64) WHERE id = {book}")
        for where in its_rows.values():
            database.execute(f"DELETE FROM {where}")
    database.execute("VACUUM")
    started = time.perf_counter()
    with database.transaction():
        for table, columns in TABLES.items():
            with database.cursor().copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for each in kept[table]:
                    copy.write_row(each)
    return ROUNDS / (time.perf_counter() - started)


def turn() -> tuple[float, float, float]:
    with bench("--only=web") as casino, casino.database:
        return import_rate(casino), copy_rate(casino), casino.pgbench(3)


def main() -> None:
    imported, copied, pgbench = map(median, zip(*(turn() for _ in range(TURNS)), strict=True))
    row("import", f"{imported:,.0f} rounds/s", f"COPY {copied:,.0f}/s", f"{imported / copied:.2f}")
    row("import", f"{imported:,.0f} hands/s", f"pgbench {pgbench:,.0f}/s", f"{imported / pgbench:.1f}")
