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
        parser.add_argument(
            "--accept-faults", action="store_true", help="restore books that do not verify, and flag each fault"
        )

    def handle(self, *, file: Path, accept_faults: bool, **_: Any) -> None:
        with database(migrate=False), self.progress("Verifying") as progress:
            backup, survey = restore_backup(file, progress, accept_faults=accept_faults)
            trail.record(
                "Restored", file.name, by=trail.command_line(), now=timezone.now(), after={"made_at": backup.made_at}
            )
        self.stdout.write(f"Restored {printable(backup.casino)} as it stood at {backup.made_at:%Y-%m-%d %H:%M:%S} UTC.")
        if survey.findings:
            self.stdout.write(f"{survey}\nEach fault is flagged, and is on the trail. `verify` will go on finding it.")
        else:
            self.stdout.write(sound(survey.books, survey.entries, survey.hands))
