from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone

from casino import sql
from casino.commands import PitbookCommand
from casino.folders import written_whole
from casino.launcher.database import older_models, whereabouts
from casino.refusals import Conflict
from casino.staff import trail
from reports.backups.archive import has_data, write_backup
from reports.backups.survey import Survey, flag_faults, survey_books
from reports.evidence.keys import signing_key
from reports.management.commands.verify import sound


class Command(PitbookCommand):
    help = "Copy the casino out, as it stands at one instant, with its keys and filed reports. Play may go on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--no-verify", action="store_true", help="do not go on to check the books that were copied")

    def handle(self, *, file: Path, no_verify: bool, **_: Any) -> None:
        if file.is_file() and file.stat().st_size and not has_data():
            raise Conflict(
                "casino_is_empty",
                f"The casino in {whereabouts()} has no staff and no books, so {file} is left as it is. "
                "Check PITBOOK_HOME and DATABASE_URL.",
            )
        now, survey, older = timezone.now(), Survey(), older_models()
        with sql.snapshot():  # so the books that are checked are the ones that were copied
            with written_whole(file) as out, self.progress("Backing up") as progress:
                write_backup(out, now, progress, older)
            self.stdout.write(f"Wrote {file}. It holds the signing key, so keep it as safe as the casino itself.")
            if older:  # only its own release can read its books
                self.say("The casino is of an older release. It was copied as it is, and its books were not checked.")
                return
            if not no_verify:
                with self.progress("Verifying") as progress:
                    survey = survey_books(now, progress)
        if survey.findings:
            self.say(
                f"{survey}\nThe backup is whole, but its books do not verify: `restore` will need --accept-faults."
            )
            flag_faults(survey, "Faults found in a backup", file.name, now)
        elif not no_verify:
            self.stdout.write(sound(survey.books, survey.entries, survey.hands))
        if survey.signer not in (None, signing_key().public_key().public_bytes_raw().hex()):
            self.say(
                f"The backup holds the key in {settings.SIGNING_KEY_FILE}, but another signed the latest checkpoint. "
                "Unless the key was replaced, check PITBOOK_HOME and PITBOOK_SIGNING_KEY_FILE."
            )
        trail.record("Backed up", file.name, by=trail.command_line(), now=now)
