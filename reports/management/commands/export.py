import shutil
import sys
import tempfile
from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from typing import Any

from django.utils import timezone

from casino.commands import PitbookCommand, day
from casino.folders import written_whole
from casino.refusals import Refused
from casino.staff import trail
from games.catalogue import GAMES
from reports.definitions.catalogue import EVIDENCE, REPORTS, heeded_by
from reports.definitions.report import GROUPINGS, PRESETS, Filters
from reports.evidence.checkpoints import checkpoint_now
from reports.evidence.keys import public_key_pem
from reports.exports.making import FORMATS, new_export, record_export, write_export
from reports.models import Export

CHECKPOINT, PUBLIC_KEY = "checkpoint", "public-key"


class Command(PitbookCommand):
    help = "Write a report, a signed evidence pack, a signed checkpoint, or the casino's public key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        names = (*REPORTS, EVIDENCE, CHECKPOINT, PUBLIC_KEY)
        parser.add_argument("report", choices=names, metavar="REPORT", help=", ".join(names))
        parser.add_argument("--from", dest="first", type=day, metavar="DAY", help="default: the beginning")
        parser.add_argument("--to", dest="last", type=day, metavar="DAY", help="included; default: the end")
        parser.add_argument("--period", choices=PRESETS, help="in place of the days; month and year are to date")
        parser.add_argument("--table", metavar="CODE")
        parser.add_argument("--game", help=f"{', '.join(GAMES)}, or a counted table's own game")
        parser.add_argument("--by", choices=GROUPINGS, help="how master-games groups its rows; default day")
        parser.add_argument("--format", choices=FORMATS, help="default: by the output's name, or else a table")
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")

    def handle(
        self, *, report: str, first: date | None, last: date | None, output: Path | None, **options: Any
    ) -> None:
        by, now = trail.command_line(), timezone.now()
        if options["format"] and report not in REPORTS:
            self.say(f"`{report}` has only one format, so --format is ignored.")
        if report in (CHECKPOINT, PUBLIC_KEY):
            text = public_key_pem() if report == PUBLIC_KEY else checkpoint_now("Asked for", by=by, now=now).document
            self.write_text(text, output)
            return
        suffix = output.suffix.lower().lstrip(".") if output else ""
        format = options["format"] or (suffix if suffix in FORMATS else "table")
        filters = Filters.checked(first, last, options["table"], options["game"], options["by"], options["period"])
        if heeded_by(report, filters) != filters:
            self.say(f"`{report}` does not group its rows, so --by is ignored.")
        export = new_export(report, format, filters, by=by, now=now)
        if output is None and export.format in ("xlsx", "pdf", "zip") and sys.stdout.isatty():
            raise Refused(
                "needs_output", f"A {export.format.upper()} file is not for a terminal. Name one with --output."
            )
        with written_whole(output, mode=0o666) if output else tempfile.TemporaryFile() as file:
            with self.progress("Exporting") as progress:
                # A program on the other end of a pipe would trip over the mark that Excel needs.
                write_export(export, file, now, progress, for_excel=output is not None)
            record_export(export, Export.State.DELIVERED, now)
            if output is None:
                self.out.flush()
                shutil.copyfileobj(file, self.out.buffer)
        if output:
            things = "entries" if report == EVIDENCE else "rows"
            self.say(f"Wrote {output}: {export.rows:,} {things}, SHA-256 {export.sha256}")

    def write_text(self, text: str, output: Path | None) -> None:
        if output is None:
            self.stdout.write(text)
            return
        with written_whole(output, mode=0o666) as file:
            file.write(text.encode())
