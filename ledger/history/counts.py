"""Importing the counts that an earlier system made."""

from datetime import date

from casino.refusals import Refused, quoted
from games.models import Paytable
from ledger.handlogs.figures import Figures
from ledger.history.taking_in import TakingIn
from ledger.journal.events import PastCounted
from ledger.models import Book, KeptAs, PastCount, Table
from ledger.tables.set_up import game_named

LONGEST_GAME = 60


class CountImport(TakingIn):
    thing = "count"

    def take(self, table: Table, rows: list[Figures]) -> None:
        book, games = self.lock(table, Book.Kind.HISTORY), dict(Paytable.objects.values_list("name", "game"))
        worked = set(table.sessions.values_list("gaming_day", flat=True))
        there = {each.gaming_day: each for each in PastCount.objects.standing().filter(table=table)}
        lines: dict[date, int] = {}
        new = []
        for row in rows:
            with self.file.blaming(row):
                day, drop, win = (row.values[name] for name in ("gaming_day", "drop", "win"))
                game = games.get(row.values["game"].lower()) or game_named(row.values["game"])
                event = PastCounted(gaming_day=day, game=game, drop=drop, win=win)
                self._check(table, event, worked)
                if (first := lines.setdefault(day, row.line)) != row.line:
                    cause = f"Line {first} is for the same table and day. Add their shifts together, or drop the copy."
                    raise Refused("twice", cause, field="gaming_day")
                if day in there:
                    self._skip(there[day], event)
                else:
                    entry_id = self.enter(book, event, win)
                    new.append(PastCount(entry_id=entry_id, table=table, intake=self.intake, **PastCount.facts(event)))
        self.done.rows += len(PastCount.objects.bulk_create(new, batch_size=1000))

    def new_table(self, code: str, rows: list[Figures]) -> Table:
        """It plays what its last count says: that paytable if there is one of the name, and otherwise that game."""
        game = rows[-1].values["game"]
        paytable = Paytable.objects.approved().filter(name=game.lower()).first()
        if paytable and paytable.engine.is_machine:
            raise Refused("a_machine", "This is a machine's game. Import its meters instead.", field="game")
        return Table(code=code, game=game[:LONGEST_GAME], paytable=paytable, kept_as=KeptAs.COUNTED)

    def _check(self, table: Table, count: PastCounted, worked: set[date]) -> None:
        if table.is_machine:
            raise Refused("a_machine", f"{table} is a machine. Import its meters instead.", field="table")
        if count.gaming_day in worked:
            cause = f"Pitbook has its own count of {table} for that day, or will have."
            raise Refused("already_counted", cause, field="gaming_day")
        if count.gaming_day >= self.calendar.day_of(self.now):
            raise Refused("bad_time", "That gaming day has not ended yet.", field="gaming_day")
        if count.drop < 0:
            raise Refused("bad_amount", "A drop cannot be negative.", field="drop")
        if len(count.game) > LONGEST_GAME:
            raise Refused("too_large", f"This is longer than the {LONGEST_GAME} letters allowed.", field="game")

    def _skip(self, earlier: PastCount, count: PastCounted) -> None:
        for column in ("drop", "win", "game"):
            if (was := getattr(earlier, column)) != getattr(count, column):
                told = was if column == "game" else self.casino.money(was)
                cause = f"This count came in {quoted(earlier.intake)}, with another {column}: {told}."
                raise Refused("count_differs", f"{cause} To replace it, take that import back.", field=column)
        self.done.skipped += 1
