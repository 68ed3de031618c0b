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
from casino.refusals import Refused, printable
from casino.staff import trail
from games.catalogue import GAMES
from reports.definitions.catalogue import DOCUMENTS, EVIDENCE, REPORTS, heeded_by
from reports.definitions.presets import PRESETS
from reports.definitions.report import GROUPINGS, NOT_FINAL, SAMPLES, Filters
from reports.evidence.checkpoints import checkpoint_now
from reports.evidence.keys import public_key_pem
from reports.exports.files import FORMATS, PAPERS
from reports.exports.making import new_export, record_export, write_export
from reports.models import Export

CHECKPOINT, PUBLIC_KEY = "checkpoint", "public-key"


class Command(PitbookCommand):
    help = "Write a report, a signed evidence pack, a signed checkpoint, or the casino's public key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        names = (*REPORTS, *DOCUMENTS, CHECKPOINT, PUBLIC_KEY)
        parser.add_argument("report", choices=names, metavar="REPORT", help=", ".join(names))
        parser.add_argument("--from", dest="first", type=day, metavar="DAY", help="default: the beginning")
        parser.add_argument("--to", dest="last", type=day, metavar="DAY", help="included; default: the end")
        parser.add_argument(
            "--period", choices=PRESETS, metavar="PERIOD", help=f"in place of the days: {', '.join(PRESETS)}"
        )
        parser.add_argument("--table", metavar="CODE")
        parser.add_argument("--game", help=f"{', '.join(GAMES)}, or a counted table's own game")
        parser.add_argument("--by", choices=GROUPINGS, help="how master-games groups its rows; default day")
        parser.add_argument("--of", choices=SAMPLES, help="what a sample draws; default rounds")
        parser.add_argument("--size", type=int, metavar="N", help="how many it draws; default 25")
        parser.add_argument("--seed", help="any words or number: the same seed draws the same sample")
        parser.add_argument("--format", choices=FORMATS, help="default: by the output's name, or else a table")
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")

    def handle(
        self, *, report: str, first: date | None, last: date | None, output: Path | None, **options: Any
    ) -> None:
        by, now = trail.command_line(), timezone.now()
        if options["format"] and report not in REPORTS and options["format"] not in DOCUMENTS.get(report, ()):
            self.say(f"`{report}` has no such format, so --format is ignored.")
        if report in (CHECKPOINT, PUBLIC_KEY):
            text = public_key_pem() if report == PUBLIC_KEY else checkpoint_now("Asked for", by=by, now=now).document
            self.write_text(text, output)
            return
        suffix = output.suffix.lower().lstrip(".") if output else ""
        format = options["format"] or (suffix if suffix in (*FORMATS, *DOCUMENTS.get(report, ())) else "table")
        filters = Filters.checked(first, last, options["table"], options["game"], options["by"], options["period"])
        filters = filters.drawing(options["of"], options["size"], options["seed"])
        for name in ("by", "of", "size", "seed"):
            if getattr(heeded_by(report, filters), name) != getattr(filters, name):
                does = "does not group its rows" if name == "by" else "is no sample"
                self.say(f"`{report}` {does}, so --{name} is ignored.")
        export = new_export(report, format, filters, by=by, now=now)
        if report in PAPERS and suffix in FORMATS and not options["format"] and suffix != export.format:
            raise Refused("bad_format", f"`{report}` is not rows, so it has no {suffix.upper()}. Name a PDF file.")
        if output is None and export.format in ("xlsx", "pdf", "zip") and sys.stdout.isatty():
            raise Refused(
                "needs_output", f"A {export.format.upper()} file is not for a terminal. Name one with --output."
            )
        with written_whole(output, mode=0o666) if output else tempfile.TemporaryFile() as file:
            with self.progress("Exporting") as progress:
                # A program on the other end of a pipe would trip over the mark that Excel needs.
                notes = write_export(export, file, now, progress, for_excel=output is not None)
            record_export(export, Export.State.DELIVERED, now)
            if output is None:
                self.out.flush()
                shutil.copyfileobj(file, self.out.buffer)
        if NOT_FINAL in notes:
            self.say(printable(f"{NOT_FINAL}: {notes[NOT_FINAL]}"))
        if output:
            things = "entries" if report == EVIDENCE else "files" if export.format == "zip" else "rows"
            self.say(f"Wrote {output}: {export.rows:,} {things}, SHA-256 {export.sha256}")

    def write_text(self, text: str, output: Path | None) -> None:
        if output is None:
            self.stdout.write(text)
            return
        with written_whole(output, mode=0o666) as file:
            file.write(text.encode())
