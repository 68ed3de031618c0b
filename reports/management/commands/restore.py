from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from casino.commands import PitbookCommand
from casino.launcher.database import database
from casino.refusals import printable
from casino.staff import trail
from reports.backups.archive import restore_backup
from reports.management.commands.verify import sound


class Command(PitbookCommand):
    help = "Restore a backup into a casino that has no data, and verify its books."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        with database(migrate=False), self.progress("Verifying") as progress:
            backup, audit = restore_backup(file, progress)
            trail.record(
                "Restored", file.name, by=trail.command_line(), now=timezone.now(), after={"made_at": backup.made_at}
            )
        self.stdout.write(f"Restored {printable(backup.casino)} as it stood at {backup.made_at:%Y-%m-%d %H:%M:%S} UTC.")
        self.stdout.write(sound(audit.books, audit.entries, audit.hands))
