from argparse import ArgumentParser
from datetime import date
from itertools import islice
from typing import Any

from django.utils import timezone

from casino.commands import PitbookCommand, day
from casino.days.calendar import Period
from casino.refusals import printable
from casino.wording import count
from ledger.models import Table
from reports.checks.registry import urgent_findings
from reports.checks.runs import reconcile_tables, tables_with_news
from reports.compliance.reviewing import review_visits
from reports.definitions.catalogue import REPORTS
from reports.definitions.report import Filters
from reports.exports.files import heading_for
from reports.flags.findings import raise_flags
from reports.models import Flag
from reports.rollups.proof import forget_roll_ups
from reports.rollups.sweep import books_behind, catch_up
from reports.writers.text import as_words

MOST_FLAGS_PRINTED = MOST_HOLDS_PRINTED = 200
FEW_TABLES = 50
BRIEF = (
    "table",
    "paytable",
    "version",
    "wager",
    "hands",
    "staked",
    "win",
    "hold",
    "edge",
    "probability",
    "verdict",
    "note",
)


class Command(PitbookCommand):
    help = "Run now what the scheduled jobs run, and print the findings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--from", dest="first", type=day, metavar="DAY", help="default: the days that changed")
        parser.add_argument("--to", dest="last", type=day, metavar="DAY")
        parser.add_argument("--rebuild", action="store_true", help="first make the roll-ups again from the journal")
        parser.add_argument(
            "--all", dest="idle_too", action="store_true", help=f"with over {FEW_TABLES} tables, idle ones too"
        )

    def handle(self, *, first: date | None, last: date | None, rebuild: bool, idle_too: bool, **_: Any) -> None:
        period, now = Period.of(first, last), timezone.now()
        if rebuild:
            forget_roll_ups()
        raise_flags(urgent_findings(), now)
        takes_all = idle_too or first or last or Table.objects.count() <= FEW_TABLES
        tables = list(Table.objects.all() if takes_all else tables_with_news(now))
        with self.progress("Reconciling tables", long=20) as progress:
            for done, run in enumerate(reconcile_tables(tables, now, period if first or last else None), start=1):
                progress(done, len(tables))
                if run and run.failure:
                    self.say(f"{printable(run.table.code)} could not be fully reconciled. {run.failure}")
        catch_up(books_behind().filter(table=None), now)
        review_visits(now)
        self.print_hold(period)
        self.print_flags(period)

    def print_hold(self, period: Period) -> None:
        report, filters = REPORTS["hold"], Filters(first=period.first, last=period.last)
        shown = [n for n, column in enumerate(report.columns) if column.name in BRIEF]
        heading = heading_for(report, filters, "", timezone.now())
        rows = [as_words(report.columns, row, heading) for row in islice(report.rows(filters), MOST_HOLDS_PRINTED + 1)]
        if not rows:
            self.stdout.write("No activity.")
            return
        headings = [report.columns[n].heading for n in shown]
        briefly = ([row[n] for n in shown] for row in rows[:MOST_HOLDS_PRINTED])
        self.print_table(headings, briefly, right=(2, *range(4, 10)))
        if len(rows) > MOST_HOLDS_PRINTED:
            self.stdout.write("`export hold` has the rest.")

    def print_flags(self, period: Period) -> None:
        flags = Flag.objects.unclosed().covering(period.first, period.last)
        total = flags.count()
        self.stdout.write(f"\n{count(total, 'open flag')}.")
        if total:
            listed = flags.select_related("table", "round").costliest_first()[:MOST_FLAGS_PRINTED]
            rows = [
                (f.get_kind_display(), str(f.table or ""), f.round.reference if f.round else "", f.reason)
                for f in listed
            ]
            self.stdout.write("")
            self.print_table(("Kind", "Table", "Round", "Reason"), rows)
        if total > MOST_FLAGS_PRINTED:
            self.stdout.write("`export flags` lists them all.")
