"""Importing a list of players, or of exclusions: all of it, or none."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import ClassVar

from django.db import connection, transaction

from casino import sql
from casino.codes import folded
from casino.models import Casino, Staff
from casino.refusals import Refused
from casino.staff import trail
from casino.wording import count
from ledger.handlogs.cells import without_zeros
from ledger.handlogs.figures import FigureFile, Figures
from ledger.handlogs.tables import require_may_import
from ledger.models import Exclusion, Player
from ledger.players.bars import Link, apply_exclusions
from ledger.players.exclusions import check_dates
from ledger.players.meeting import meet
from ledger.players.names import look_alike, name_key
from ledger.players.records import check_born, check_person, check_reference

MOST_REMARKS = 50
KINDS = {
    "": "self",
    "self": "self",
    "selfexclusion": "self",
    "selfexcluded": "self",
    "house": "house",
    "barred": "house",
}


@dataclass
class Listed:
    thing: str
    rows: int = 0
    skipped: int = 0
    more: str = ""

    @property
    def is_new(self) -> bool:
        return self.rows > 0

    def in_words(self, casino: Casino, *, dry_run: bool) -> list[str]:
        did = f"{'Would import' if dry_run else 'Imported'} {count(self.rows, self.thing)}."
        return [did, f"Skipped {count(self.skipped, self.thing)} already on record.", *filter(None, [self.more])]


class ListImport:
    thing: ClassVar[str]

    def __init__(self, file: FigureFile, *, add_tables: bool, by: Staff | str, now: datetime) -> None:
        self.file, self.by, self.now, self.done = file, by, now, Listed(self.thing)
        self.calendar = Casino.get().calendar
        self.today = now.astimezone(self.calendar.zone).date()

    @transaction.atomic
    def run(self, *, dry_run: bool) -> Listed:
        require_may_import(self.by, add_tables=False)
        sql.lock(sql.Lock.RECORDS)
        self.keys = set(Player.objects.values_list("key", flat=True))
        self.with_zeros = {without_zeros(key): key for key in self.keys if key != without_zeros(key)}
        self.take(list(self.file))
        connection.cursor().execute("ANALYZE ledger_player, ledger_exclusion, ledger_exclusion_players")
        apply_exclusions(Player.objects.all(), self.now)
        self.afterwards()
        action = f"{self.file.layout.kind.capitalize()} imported"
        trail.record(action, count(self.done.rows, "row"), by=self.by, now=self.now)
        transaction.set_rollback(dry_run or not self.done.rows)
        return self.done

    def take(self, rows: list[Figures]) -> None:
        raise NotImplementedError

    def afterwards(self) -> None:
        """Once the exclusions have been matched."""

    def key_in(self, row: Figures) -> str:
        key = folded(row.values["player"])
        if key not in self.keys and key in self.with_zeros:
            self.remark(f"On line {row.line}, {key} is taken to be {self.with_zeros[key]}, without its zeros.")
            return self.with_zeros[key]
        return key

    def remark(self, text: str) -> None:
        if len(self.file.remarks) < MOST_REMARKS:
            self.file.remarks.append(text)


class PlayerImport(ListImport):
    thing = "player"

    def take(self, rows: list[Figures]) -> None:
        there, changed = {player.key: player for player in Player.objects.iterator()}, {}
        for row in rows:
            with self.file.blaming(row):
                key = self.key_in(row)
                player = there.setdefault(key, Player(reference=row.values["player"], key=key, person=key, name=""))
                if player.erased_on:
                    self.remark(
                        f"Line {row.line} is left out, as {player} was erased. Enrol them if they have come back."
                    )
                if not player.erased_on and self._fill_in(player, row):
                    changed[key] = player
                else:
                    self.done.skipped += 1
        self.file.raise_faults()
        self._note_twins(list(there.values()), set(changed))
        details = ["name", "name_key", "born", "verified_on", "verified_by", "enrolled_on"]
        for player in changed.values():
            player.pk = None
        how = {"update_conflicts": True, "unique_fields": ["key"], "update_fields": details}
        Player.objects.bulk_create(changed.values(), batch_size=2000, **how)  # type: ignore[arg-type]
        self.done.rows = len(changed)

    def _fill_in(self, player: Player, row: Figures) -> bool:
        """Whether the row adds anything. It never overwrites."""
        name, born, verified = " ".join(row.values["name"].split()), row.values["born"], row.values["verified"]
        check_person(player.reference, name, born, self.today)
        if verified and not (born and born <= verified <= self.today):
            cause = "A check of identity needs a date of birth, and falls between that and today."
            raise Refused("bad_time", cause, field="verified")
        advice = "Correct it on their page, or drop the row."
        if player.name and player.name_key != name_key(name):
            raise Refused("player_differs", f"{player} already has another name. {advice}", field="name")
        if born and player.born and born != player.born:
            raise Refused("player_differs", f"{player} already has another date of birth. {advice}", field="born")
        before = player.name, player.born, player.verified_on
        player.name, player.name_key, player.born = player.name or name, name_key(name), player.born or born
        player.enrolled_on = player.enrolled_on or self.today
        if verified and not player.verified_on and verified > (player.withdrawn_on or date.min):
            player.verified_on, player.verified_by = verified, "an earlier system"
        return before != (player.name, player.born, player.verified_on)

    def _note_twins(self, players: list[Player], changed: set[str]) -> None:
        alike = defaultdict(list)
        for player in (player for player in players if player.born):
            alike[player.name_key, player.born].append(player)
        twins = [
            group
            for group in alike.values()
            if len({each.person for each in group}) > 1 and any(each.key in changed for each in group)
        ]
        for group in twins:
            self.remark(f"{' and '.join(map(str, group))} look like one person. If they are, merge them.")
        if twins:
            self.done.more = f"Records that look like one person: {count(len(twins), 'set')}."


class ExclusionImport(ListImport):
    thing = "exclusion"

    def take(self, rows: list[Figures]) -> None:
        self.born_on: defaultdict[date | None, list[Player]] = defaultdict(list)
        for player in Player.objects.filter(born__in={row.values["born"] for row in rows} - {None}):
            self.born_on[player.born].append(player)
        self.named = Player.objects.exclude(name="").in_bulk({self.key_in(row) for row in rows}, field_name="key")
        told = ("kind", "key", "name_key", "born", "starts_at", "until")
        there, self.new, references = set(Exclusion.objects.values_list(*told)), list[Exclusion](), []
        for row in rows:
            with self.file.blaming(row):
                exclusion = self._exclusion_in(row)
                if (facts := tuple(getattr(exclusion, name) for name in told)) in there:
                    self.done.skipped += 1
                    continue
                there.add(facts)
                self.new.append(exclusion)
                if exclusion.key not in self.keys:
                    references.append(row.values["player"])
        self.file.raise_faults()
        meet(references)
        Exclusion.objects.bulk_create(self.new, batch_size=2000)
        ids = dict(Player.objects.values_list("key", "pk"))
        links = (Link(exclusion=each, player_id=ids[each.key]) for each in self.new if each.key)
        Link.objects.bulk_create(links, batch_size=2000)
        self.done.rows = len(self.new)

    def afterwards(self) -> None:
        links = Link.objects.filter(exclusion__entered_at=self.now).values_list("exclusion", "player__key")
        matched = len({exclusion for exclusion, key in links if key in self.keys})
        waiting = self.done.rows - matched
        self.done.more = f"Matching a player: {matched:,}. Kept for when the person enrols: {waiting:,}."

    def _exclusion_in(self, row: Figures) -> Exclusion:
        values, key = row.values, self.key_in(row)
        name, born = name_key(values["name"]), values["born"]
        if not (key or (name and born)):
            cause = "A row needs the player's reference, or both their name and their date of birth."
            raise Refused("missing", cause, field="born" if name else "name")
        check_reference(values["player"], values["name"])
        if born:
            check_born(born, self.today)
        self._compare(row, key, name, born)
        first: date = values["from"]
        check_dates(first, values["until"])
        if (kind := KINDS.get("".join(filter(str.isalpha, values["kind"].lower())))) is None:
            raise Refused("bad_kind", "This is “self”, “house”, or empty for “self”.", field="kind")
        return Exclusion(
            kind=kind,
            key=key,
            name_key=name if born else "",
            born=born if name else None,
            starts_at=datetime.combine(first, time(), self.calendar.zone),  # and so before that date's gaming day
            until=values["until"],
            entered_by=trail.name_of(self.by),
            entered_at=self.now,
        )

    def _compare(self, row: Figures, key: str, name: str, born: date | None) -> None:
        if player := self.named.get(key):
            advice = "Correct the row, or give only the reference or only the name and date of birth."
            if name and not look_alike(name, player.name_key):
                raise Refused("player_differs", f"{player} has another name. {advice}", field="name")
            if born and player.born and born != player.born:
                raise Refused("player_differs", f"{player} has another date of birth. {advice}", field="born")
        for other in self.born_on[born]:
            if other.key != key and other.name_key != name and look_alike(name, other.name_key):
                self.remark(f"Line {row.line} does not bar {other}, who may be the same person. Look at their record.")
