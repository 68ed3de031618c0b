import json
import sys
from argparse import ArgumentParser
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from casino import sql
from casino.commands import PitbookCommand
from casino.folders import data_folder, written_whole
from casino.models import Casino
from casino.refusals import Conflict
from ledger.models import Table
from reports.backups.archive import has_data
from reports.checks.runs import reconcile_tables
from reports.exports.making import bring_up_to_date
from reports.simulation.demo import Demo


class Command(PitbookCommand):
    help = "Fill an empty casino with a floor and its play. `up --demo` calls this."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--url", default="", help="where the casino is being served")

    def handle(self, *, url: str, **_: Any) -> None:
        path, is_new = data_folder() / "demo.json", False
        with transaction.atomic():  # all of it or none, should this be killed
            sql.lock(sql.Lock.DEMO)
            if Casino.get().is_demo:
                secrets = json.loads(path.read_text()) if path.exists() else None
            elif has_data():
                raise Conflict(
                    "not_a_demo", "This casino is not a demo, and has data. Set PITBOOK_HOME to a new folder."
                )
            else:
                self.say("Furnishing the demo casino with two weeks of play.")
                with self.progress("Playing") as progress:
                    secrets, is_new = Demo(timezone.now()).furnish(progress), True
            if secrets:
                with written_whole(path) as file:
                    file.write(json.dumps({**secrets, "url": url or secrets.get("url", "")}, indent=2).encode())
        if is_new:
            connection.cursor().execute("ANALYZE")
            list(reconcile_tables(list(Table.objects.all()), timezone.now()))
            bring_up_to_date(timezone.now())
        if secrets:
            # The password goes to a person's screen, and never into a log.
            password = f" with the password {secrets['staff']['pit_boss']['password']}" if sys.stderr.isatty() else ""
            self.say(f"Sign in as pit_boss{password}. Every password and token is in {path}")
