"""200,000 players and a million hands over five years. One of them has played over a third of those hands."""

import csv
import random
from datetime import UTC, date, datetime, timedelta
from itertools import product
from pathlib import Path
from statistics import median

from benchmarks.bench import SEVEN_SEATS, Bench, bench, row
from benchmarks.scale import TABLES, write_log

PLAYERS, HANDS, DAYS = 200_000, 1_000_000, 1825
SYLLABLES = [first + second for first, second in product("bcdfghklmnprstvz", "aéiou")]
TIMINGS = """
import time
from statistics import median
from django.db.models import F, Sum
from django.test import Client
from django.utils.timezone import now
from casino.admin.filtering import containing
from casino.models import Staff
from ledger.models import Player
from ledger.rounds.finding import wagers_of
from reports.compliance.reviewing import review_visits
from reports.models import PlayerDay
browser = Client(SERVER_NAME="localhost")
browser.force_login(Staff.objects.get(is_superuser=True), "django.contrib.auth.backends.ModelBackend")
def seconds(work):
    times = []
    for _ in range(9):
        started = time.perf_counter()
        assert getattr(work(), "status_code", 200) == 200
        times.append(time.perf_counter() - started)
    return f"{median(times):.3f} s"
one = Player.objects.get(key="m199999")
searches = {"a number": "M199999", "one letter": "a", "part of a name": one.name[1:6], "a whole name": one.name}
for what, q in (searches | {"a date of birth": f"{one.born:%d/%m/%Y}", "nobody": "qqq xx"}).items():
    usual = Player.objects.filter(containing(q, ["name", "reference", "born"])).order_by("name")
    found = seconds(lambda: browser.post("/admin/players/", {"q": q, "as_typed": 1}))
    print(f"a search for {what}", found, seconds(lambda: list(usual.all()[:20])), sep=";")
for player in Player.objects.filter(key__in=("m0", "m199999")):
    days = PlayerDay.objects.filter(key=player.key)
    what = f"the page of a player of {days.aggregate(n=Sum('hands', default=0))['n']:,} hands"
    what += f" in {days.values('day').distinct().count():,} visits"
    journal = wagers_of(player.reference).values("round__played_on").annotate(win=Sum(F("net") + F("overpaid")))
    page = seconds(lambda: browser.get(f"/admin/players/{player.pk}/"))
    print(what, page, seconds(lambda: list(journal.all())), sep=";")
print("a review for cases", seconds(lambda: review_visits(now())), "", sep=";")
"""


def write_lists(folder: Path, chance: random.Random) -> tuple[Path, Path]:
    def word() -> str:
        return "".join(chance.choices(SYLLABLES, k=3)).title()

    players = [
        (f"M{number}", f"{word()} {word()}", date(1940, 1, 1) + timedelta(days=chance.randrange(21_000)))
        for number in range(PLAYERS)
    ]
    excluded = [(name, born, date(2026, 1, 1)) for _, name, born in players[1000:6000]]
    lists = {"players": [("player", "name", "born"), *players], "exclusions": [("name", "born", "from"), *excluded]}
    for kind, rows in lists.items():
        with (folder / f"{kind}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    return folder / "players.csv", folder / "exclusions.csv"


def share_out(log: str, chance: random.Random) -> Path:
    """Seat 1 is always the same player. Any other seat has a new one each day."""
    shared, first = Path(log).with_name("shared.csv"), datetime(2021, 1, 1, 12, tzinfo=UTC)
    seated: dict[tuple[str, str, int], str] = {}
    with open(log, encoding="utf-8-sig") as source, shared.open("w", newline="") as out:
        rows = csv.DictReader(source)
        writer = csv.DictWriter(out, rows.fieldnames or ())
        writer.writeheader()
        for hand in (hand for hand in rows if hand["table"] != "table"):
            a_day = HANDS // 4 // TABLES[hand["table"]][1] // DAYS + 1
            day, turn = divmod(int(hand["round"].rpartition("-")[2]), a_day)
            player = seated.setdefault((hand["table"], hand["seat"], day), f"M{chance.randrange(PLAYERS)}")
            at = first + timedelta(days=day, minutes=turn)
            writer.writerow(hand | {"played_at": at.isoformat(), "player": "M0" if hand["seat"] == "1" else player})
    return shared


def live_rounds(casino: Bench) -> list[str]:
    named = SEVEN_SEATS | {"hands": [hand | {"player": f"M{n}"} for n, hand in enumerate(SEVEN_SEATS["hands"])]}
    terminals = {table: casino.terminal(table) for table in casino.add_tables("TCP-1", 2)}
    for _ in range(500):
        for (table, terminal), body in zip(terminals.items(), (named, SEVEN_SEATS), strict=True):
            terminal.post(f"tables/{table}/rounds", body)
    return [f"{1000 * median(terminal.times):.1f} ms" for terminal in terminals.values()]


def main() -> None:
    chance = random.Random(1)
    with bench("--only=web") as casino:
        for path in write_lists(casino.home, chance):
            row(f"import the {path.stem}", casino.timed("import", path, f"--kind={path.stem}"))
        casino.run("import", share_out(write_log(casino, HANDS, 1, "2026-01-05"), chance), "--add-tables")
        row("roll up from nothing", casino.timed("export", "access"))
        casino.database.execute("VACUUM ANALYZE")
        for line in casino.python(TIMINGS).splitlines():
            row(*line.split(";"))
        row("a live round of seven named players, and of none", *live_rounds(casino))
        row("the players report", casino.timed("export", "players", "--format=csv"))
