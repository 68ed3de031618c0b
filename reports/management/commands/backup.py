from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from casino.commands import PitbookCommand
from casino.folders import written_whole
from casino.launcher.database import whereabouts
from casino.refusals import Conflict
from casino.staff import trail
from reports.backups.archive import has_data, write_backup


class Command(PitbookCommand):
    help = "Copy the casino out, as it stands at one instant, with its keys and filed reports. Play may go on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        if file.is_file() and file.stat().st_size and not has_data():
            raise Conflict(
                "casino_is_empty",
                f"The casino in {whereabouts()} has no staff and no books, so {file} is left as it is. "
                "Check PITBOOK_HOME and DATABASE_URL.",
            )
        now = timezone.now()
        with written_whole(file) as out, self.progress("Backing up") as progress:
            write_backup(out, now, progress)
        trail.record("Backed up", file.name, by=trail.command_line(), now=now)
        self.stdout.write(f"Wrote {file}. It holds the signing key, so keep it as safe as the casino itself.")
