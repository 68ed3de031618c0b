"""The `pitbook` command: Django's management commands, with the database looked after."""

import gc
import io
import os
import signal
import sys
from importlib import import_module

from casino import __version__, environment
from casino.folders import data_folder, is_disk_full
from casino.refusals import Refused

# These run without Django's apps, so they start quickly and leave no data folder behind.
STANDALONE = {"odds": "games", "score": "ledger", "simulate": "reports", "verify": "reports"}
IN_DEMO = "--in-demo"  # with which `simulate` needs them after all
# These need no database, or reach it themselves.
SELF_SUFFICIENT = {"check", "collectstatic", "diffsettings", "help", "restore", "spectacular", "up"}
# Like `verify`, these never make a casino: of an empty one, they would say that all is well.
VOUCHING = {"backup", "export", "reconcile"}

USAGE = """\
usage: pitbook COMMAND [OPTIONS]

  up               start the casino; with --demo, a furnished one
  createsuperuser  make an administrator
  score            work out what each hand of a hand log should have been paid
  odds             the exact odds of a paytable
  import           settle a hand log into the ledger
  reconcile        run the scheduled checks now
  export           write a report, or an evidence pack
  verify           check the books, or an evidence pack
  simulate         write a hand log of seeded play
  backup, restore  copy a casino out, and into an empty data folder

`pitbook COMMAND --help` gives the options. `pitbook help` lists Django's own commands too."""


def main() -> None:
    environment.drop_strays()
    os.environ["DJANGO_SETTINGS_MODULE"] = environment.text("DJANGO_SETTINGS_MODULE") or "casino.settings"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more would only fight the casino's other processes for cores
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that clean-ups run
    gc.set_threshold(100_000)  # a batch of rounds is many objects and no cycles, which the default would walk often
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a scheduler's locale may have no letter for a player's name
    try:
        run(["pitbook", *sys.argv[1:]])
        sys.stdout.flush()
    except Refused as refusal:
        fail(refusal.message)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except OSError as error:
        sys.unraisablehook = lambda _: None  # files left half written fail again as they are thrown away
        cause = f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
        if is_disk_full(error):
            cause += f" Make room where the output goes, in {data_folder()}, and in TMPDIR."
        fail(cause)


def run(argv: list[str]) -> None:
    name = argv[1] if len(argv) > 1 else "--help"
    if name in ("-h", "--help"):
        print(USAGE)
    elif name in ("version", "--version"):
        print(f"Pitbook {__version__}")
    elif name in STANDALONE and not any(len(word) > 2 and IN_DEMO.startswith(word) for word in argv[2:]):
        command = import_module(f"{STANDALONE[name]}.management.commands.{name}").Command()
        command.handle(**vars(command.create_parser("pitbook", name).parse_args(argv[2:])))
    else:
        run_in_django(name, argv)


def run_in_django(name: str, argv: list[str]) -> None:
    from django.core.management import execute_from_command_line, get_commands

    from casino.launcher.database import database
    from casino.launcher.opening import start_django

    wants_help = "-h" in argv or "--help" in argv
    make = name not in VOUCHING or wants_help or "public-key" in argv  # a key may be pinned before the first start
    start_django(make=make)
    if name != "help" and name not in get_commands():
        fail(f"There is no command {name!r}.\n\n{USAGE}")
    if name in SELF_SUFFICIENT or wants_help:
        execute_from_command_line(argv)
    else:
        migrate = name not in ("migrate", "makemigrations", "showmigrations")
        with database(migrate=migrate, make=make, upgrade=name != "backup"):  # a backup is the way back from one
            execute_from_command_line(argv)


def fail(message: str) -> None:
    print(message, file=sys.stderr)
    sys.exit(2)
