from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from casino.commands import PitbookCommand
from casino.models import Casino
from casino.staff import trail
from ledger.handlogs.importing import conventions_of, import_log
from ledger.handlogs.options import add_hand_log_arguments, telling_notes
from ledger.handlogs.reader import HandLog


class Command(PitbookCommand):
    help = "Settle a hand log into the ledger, as history: all of it, or none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_hand_log_arguments(parser)
        parser.add_argument("--add-tables", action="store_true", help="add the tables that the casino lacks")
        parser.add_argument("--dry-run", action="store_true", help="check everything and write nothing")

    def handle(self, *, file: Path, add_tables: bool, dry_run: bool, **options: Any) -> None:
        casino = Casino.get()
        conventions = conventions_of(casino, options["date_order"], options["decimal_mark"], options["encoding"])
        log = HandLog(file, conventions, name=file.name)
        with telling_notes(log, self.say), self.progress("Importing") as progress:
            by, now = trail.command_line(), timezone.now()
            imported = import_log(log, add_tables=add_tables, dry_run=dry_run, by=by, now=now, progress=progress)
        self.stdout.write("\n".join(imported.in_words(casino, dry_run=dry_run)))
