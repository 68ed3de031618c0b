"""Excluding a player, and ending an exclusion."""

from datetime import date, datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet

from casino import sql
from casino.approvals import procedures as approvals
from casino.models import Approval, Casino, Staff
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from ledger.models import Exclusion, Player
from ledger.players.bars import apply_exclusions, ends_at

WITH_NO_DATE = timedelta(days=183)  # how long a listed self-exclusion that has none must last
TO_NOTICE_A_SLIP = timedelta(days=1)


class WrongExclusion(approvals.Proposal, frozen=True):
    """It was entered for the wrong player, or with the wrong date. It has no reason, as terms go on the trail."""

    kind = "wrong_exclusion"
    signers = (Duty.KEEP_RECORDS,)

    exclusion: int

    @property
    def subject(self) -> str:
        return f"exclusion {self.exclusion}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        exclusion = _fresh(self.exclusion, now)
        _end(exclusion, exclusion.starts_at, "Exclusion struck out", by=by, now=now)


class StrayExclusion(approvals.Proposal, frozen=True):
    """It came to this record with details that were mistyped. It goes on holding for the person whose it is."""

    kind = "stray_exclusion"
    signers = (Duty.KEEP_RECORDS,)

    exclusion: int
    player: int

    @property
    def subject(self) -> str:
        return f"exclusion {self.exclusion} of player {self.player}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        exclusion, player = _stray(self.exclusion, self.player, now)
        exclusion.players.remove(*player.records)
        apply_exclusions(player.records, now)
        trail.record("Another's exclusion taken off", player, by=by, now=now)


@transaction.atomic
def exclude(player: Player, kind: str, until: date | None, reason: str = "", *, by: Staff, now: datetime) -> Exclusion:
    """From now. It is added to any that they have, so it shortens none."""
    by.require(Duty.ENROL)
    if kind == Exclusion.Kind.HOUSE:
        by.require(Duty.RUN_TABLES, "bar a player for the house")
    if kind == Exclusion.Kind.SELF and until is None:
        raise Refused("no_date", "A self-exclusion needs its last day.", field="until")
    check_dates(Casino.get().calendar.day_of(now), until)
    sql.lock(sql.Lock.RECORDS)
    exclusion = Exclusion.objects.create(
        kind=kind, key=player.key, starts_at=now, until=until, reason=reason, entered_by=by.username, entered_at=now
    )
    exclusion.players.add(player, *player.records.filter(name=""))  # parting frees only one who is somebody else
    apply_exclusions(player.records, now)
    trail.record("Player excluded", player, by=by, now=now, after={"kind": kind, "until": str(until or "")})
    return exclusion


@transaction.atomic
def lift(exclusion: Exclusion, *, by: Staff, now: datetime) -> None:
    by.require(Duty.KEEP_RECORDS)
    exclusion = _standing(exclusion.pk, now)
    if (last := last_day_of(exclusion)) and Casino.get().calendar.day_of(now) <= last:
        raise Conflict("too_soon", f"A self-exclusion cannot be shortened. It can be lifted after {last:%-d %b %Y}.")
    _end(exclusion, now, "Exclusion lifted", by=by, now=now)


@transaction.atomic
def ask_to_strike_out(exclusion: Exclusion, *, by: Staff, now: datetime) -> Approval:
    by.require(Duty.ENROL)
    exclusion = _fresh(exclusion.pk, now)
    title = f"Strike out, as a mistake, the exclusion that bars {_whom(exclusion)}"
    return approvals.ask(WrongExclusion(exclusion.pk), title[:200], by=by, now=now)


@transaction.atomic
def ask_to_take_off(exclusion: Exclusion, player: Player, *, by: Staff, now: datetime) -> Approval:
    by.require(Duty.ENROL)
    _stray(exclusion.pk, player.pk, now)
    title = f"Take somebody else's exclusion off {player}"
    return approvals.ask(StrayExclusion(exclusion.pk, player.pk), title, by=by, now=now)


def is_anothers(exclusion: Exclusion, player: Player) -> bool:
    """It was not entered for them, and their details are no longer those of anyone that it holds for."""
    others = exclusion.players.exclude(person=player.person).values_list("name_key", "born")
    excluded, theirs = {(exclusion.name_key, exclusion.born), *others}, player.records.exclude(born=None)
    return exclusion.key not in player.keys and excluded.isdisjoint(theirs.values_list("name_key", "born"))


def exclusions_of(player: Player) -> QuerySet[Exclusion]:
    return Exclusion.objects.filter(players__person=player.person).distinct()


def last_day_of(exclusion: Exclusion) -> date | None:
    """Until which it cannot be lifted. The house may lift its own bar when it likes."""
    if exclusion.kind == Exclusion.Kind.HOUSE:
        return None
    return exclusion.until or (exclusion.starts_at + WITH_NO_DATE).date()


def is_fresh(exclusion: Exclusion, now: datetime) -> bool:
    return now - exclusion.entered_at <= TO_NOTICE_A_SLIP


def check_dates(first: date, until: date | None) -> None:
    if until and until < first:
        raise Refused("bad_period", f"This ends before it starts, on {first:%-d %b %Y}.", field="until")


def _standing(pk: int, now: datetime) -> Exclusion:
    sql.lock(sql.Lock.RECORDS)
    exclusion = Exclusion.objects.filter(pk=pk).first()
    if exclusion is None or exclusion.lifted_at or ends_at(exclusion, Casino.get().calendar) <= now:
        raise Conflict("no_change", "That exclusion has already ended.")
    return exclusion


def _stray(pk: int, player_id: int, now: datetime) -> tuple[Exclusion, Player]:
    exclusion, player = _standing(pk, now), Player.objects.get(pk=player_id)
    if not (exclusions_of(player).filter(pk=pk).exists() and is_anothers(exclusion, player)):
        raise Conflict("not_stray", f"That exclusion is not one that {player} has through a slip in their details.")
    return exclusion, player


def _fresh(pk: int, now: datetime) -> Exclusion:
    if not is_fresh(exclusion := _standing(pk, now), now):
        raise Conflict("too_late", "An exclusion can be struck out as a mistake only within a day of being entered.")
    return exclusion


def _end(exclusion: Exclusion, at: datetime, action: str, *, by: Staff, now: datetime) -> None:
    exclusion.lifted_at, exclusion.lifted_by = at, by.username
    exclusion.save()
    apply_exclusions(exclusion.players.all(), now)
    trail.record(action, _whom(exclusion), by=by, now=now)


def _whom(exclusion: Exclusion) -> str:
    return ", ".join(map(str, exclusion.players.order_by("pk"))) or "somebody with no record"
