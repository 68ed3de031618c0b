from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from casino.commands import PitbookCommand
from casino.models import Casino
from casino.staff import trail
from ledger.handlogs.columns import LAYOUTS
from ledger.handlogs.importing import conventions_of
from ledger.handlogs.options import add_hand_log_arguments, telling_notes
from ledger.history.kinds import import_file, open_file


class Command(PitbookCommand):
    help = "Bring in a hand log, past counts, meter readings, players or exclusions: all of the file, or none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_hand_log_arguments(parser, "a hand log, or a file of another kind")
        parser.add_argument("--kind", choices=LAYOUTS, default="hands", help="what the file holds; default: hands")
        parser.add_argument(
            "--add-tables", action="store_true", help="add the tables or machines that the casino lacks"
        )
        parser.add_argument("--dry-run", action="store_true", help="check everything and write nothing")

    def handle(self, *, file: Path, add_tables: bool, dry_run: bool, **options: Any) -> None:
        casino = Casino.get()
        conventions = conventions_of(casino, options["date_order"], options["decimal_mark"], options["encoding"])
        log = open_file(file, options["kind"], conventions, file.name)
        with telling_notes(log, self.say), self.progress("Importing") as progress:
            by, now = trail.command_line(), timezone.now()
            imported = import_file(log, add_tables=add_tables, dry_run=dry_run, by=by, now=now, progress=progress)
        self.stdout.write("\n".join(imported.in_words(casino, dry_run=dry_run)))
