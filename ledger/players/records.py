"""Enrolling a player, and correcting, verifying and merging records. The trail is told what changed, never to what."""

import re
import unicodedata
from datetime import date, datetime

from django.db import transaction
from django.db.models import Max

from casino import sql
from casino.codes import folded
from casino.models import Casino, Staff
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from ledger.models import Player
from ledger.players.bars import ADULT, apply_exclusions
from ledger.players.meeting import player_for
from ledger.players.models import age_on
from ledger.players.names import look_alike, name_key

OLDEST = 115


@transaction.atomic
def enrol(reference: str, name: str, born: date, document: str = "", *, by: Staff, now: datetime) -> Player:
    """With no reference they get the next number. One that has only played so far gets its name."""
    by.require(Duty.ENROL)
    sql.lock(sql.Lock.RECORDS)
    reference = reference or _next_number()
    check_person(reference, name, born, _today(now))
    player = player_for(reference)
    if player.name:
        raise Conflict("reference_taken", f"{reference} is already somebody's number.", field="reference")
    player.enrolled_on = _today(now)
    _describe(player, name, born, now)
    trail.record("Player enrolled", player, by=by, now=now)
    if document:
        verify_identity(player, document, by=by, now=now)
    return player


@transaction.atomic
def correct_record(player: Player, name: str, born: date, *, by: Staff, now: datetime) -> None:
    """A check of identity was of the old details, so it goes with them."""
    by.require(Duty.ENROL)
    player = _locked(player)
    check_person(player.reference, name, born, _today(now))
    if player.born and born < player.born and age_on(_today(now), player.born) < ADULT:
        by.require(Duty.KEEP_RECORDS, "make a child's date of birth earlier")
    if (name_key(name), born) != (player.name_key, player.born):
        _forget_checks(player, now)
    changed = [what for what, is_new in (("name", name != player.name), ("born", born != player.born)) if is_new]
    player.enrolled_on = player.enrolled_on or _today(now)
    _describe(player, name, born, now)
    trail.record("Player's record corrected", player, by=by, now=now, after={"changed": changed})


@transaction.atomic
def verify_identity(player: Player, document: str, *, by: Staff, now: datetime) -> None:
    by.require(Duty.ENROL)
    player = _locked(player)
    if not (player.name and player.born):
        raise Conflict("not_enrolled", f"Give {player} a name and a date of birth first.")
    player.verified_on, player.verified_by, player.document = _today(now), by.username, document
    player.save()
    trail.record("Identity checked", player, by=by, now=now)


@transaction.atomic
def withdraw_check(player: Player, *, by: Staff, now: datetime) -> None:
    by.require(Duty.ENROL)
    if not _forget_checks(_locked(player), now):
        raise Conflict("no_change", f"{player} is not verified.")
    trail.record("Check of identity withdrawn", player, by=by, now=now)


@transaction.atomic
def merge(duplicate: Player, into: Player, *, by: Staff, now: datetime) -> None:
    """The duplicate keeps its own details and play, so that it can be parted again."""
    by.require(Duty.KEEP_RECORDS)
    duplicate, into = _locked(duplicate), _locked(into)
    if duplicate.person == into.person:
        raise Conflict("no_change", f"{duplicate} and {into} are already one player.", field="duplicate")
    for what, theirs, ours in (("name", duplicate.name, into.name), ("date of birth", duplicate.born, into.born)):
        if theirs and not ours:
            raise Refused("no_name", f"{into} has no {what}. Merge it into {duplicate} instead.", field="duplicate")
    duplicate.records.update(person=into.person, merged_on=Casino.get().calendar.day_of(now))
    apply_exclusions(into.records, now)
    trail.record("Records merged", into, by=by, now=now, after={"takes_in": duplicate.reference})


@transaction.atomic
def part(record: Player, *, by: Staff, now: datetime) -> None:
    by.require(Duty.KEEP_RECORDS)
    sql.lock(sql.Lock.RECORDS)
    if not Player.objects.filter(pk=record.pk).exclude(person=record.key).update(person=record.key):
        raise Conflict("no_change", f"{record} is not merged into another record.")
    apply_exclusions(Player.objects.filter(person__in=(record.key, record.person)), now)
    trail.record("Records parted", record, by=by, now=now)


def check_person(reference: str, name: str, born: date | None, today: date) -> None:
    if not reference.isprintable():
        raise Refused("bad_name", "This holds a control character.", field="reference")
    if "Cc" in map(unicodedata.category, name):  # some scripts need unprintable joiners
        raise Refused("bad_name", "This holds a control character.", field="name")
    if not re.search("[a-z]", name_key(name)):
        raise Refused("bad_name", "A name has letters in it.", field="name")
    check_reference(reference, name)
    if born:
        check_born(born, today)


def check_reference(reference: str, name: str) -> None:
    """Unless the books hold it already."""
    words = name_key(reference).split()
    is_a_name = " " in reference.strip() and all(map(str.isalpha, words))
    is_a_name |= any(len(word) > 2 and word.isalpha() and word in words for word in name_key(name).split())
    if is_a_name and not Player.objects.filter(key=folded(reference)).exists():
        cause = "A reference goes into the books for good, so it must not hold the player's name."
        raise Refused("bad_reference", cause, field="reference")


def check_born(born: date, today: date) -> None:
    if born > today:
        raise Refused("bad_born", "That date of birth has not come yet.", field="born")
    if age_on(today, born) > OLDEST:
        raise Refused("bad_born", f"That would make them {age_on(today, born)} years old.", field="born")


def lookalikes(name: str, born: date | None, besides: Player | None = None) -> list[Player]:
    """Other people with this date of birth and much the same name."""
    others = Player.objects.filter(born=born).exclude(person=besides.person if besides else "") if born else ()
    return [other for other in others if look_alike(other.name_key, name_key(name))]


def namesakes(name: str, born: date, besides: Player | None = None) -> list[Player]:
    """Other people of this very name, whose date of birth is one slip away."""
    others = Player.objects.filter(name_key=name_key(name)).exclude(person=besides.person if besides else "")
    return [other for other in others if other.born and _is_a_slip(born, other.born)]


def _is_a_slip(one: date, other: date) -> bool:
    differ = (one.day != other.day) + (one.month != other.month) + (one.year != other.year)
    return differ == 1 or (differ == 2 and (one.year, one.month, one.day) == (other.year, other.day, other.month))


def _describe(player: Player, name: str, born: date, now: datetime) -> None:
    player.name, player.name_key, player.born = " ".join(name.split()), name_key(name), born
    player.erased_on = None
    player.save()
    apply_exclusions(player.records, now)


def _forget_checks(player: Player, now: datetime) -> bool:
    checked = player.records.exclude(verified_on=None)
    were_any = checked.update(verified_on=None, verified_by="", document="", withdrawn_on=_today(now)) > 0
    player.refresh_from_db()
    return were_any


def _locked(player: Player) -> Player:
    """As it now stands."""
    sql.lock(sql.Lock.RECORDS)
    return player_for(player.reference)


def _next_number() -> str:
    number = 100_001 + Player.objects.aggregate(last=Max("pk", default=0))["last"]
    while Player.objects.filter(key=f"m{number}").exists():
        number += 1
    return f"M{number}"


def _today(now: datetime) -> date:
    return now.astimezone(Casino.get().calendar.zone).date()
