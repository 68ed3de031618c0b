"""Erasing a person. Their references stay in the books, and no longer lead to anybody."""

from datetime import date, datetime

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from casino import sql
from casino.days.calendar import years_after
from casino.models import Casino, Staff
from casino.refusals import Conflict
from casino.staff import trail
from casino.staff.roles import Duty
from ledger.models import Attempt, Bar, Comp, Dispute, Exchange, Exclusion, Player, Rating, Talk, Upload
from ledger.players.exclusions import exclusions_of
from reports.models import Case, PlayerDay
from reports.rollups.sweep import books_behind, catch_up

_BY_KEY, _BY_RECORD = (PlayerDay, Exchange, Attempt), (Rating, Comp)


def due_for_erasure(today: date) -> QuerySet[Player]:
    """Those whose time is up, if nothing else stands in the way."""
    kept_since = years_after(today, -Casino.get().keep_years)
    seen = Q(Exists(Bar.objects.filter(key=OuterRef("key"), ends_at__date__gt=today)))
    for model in _BY_KEY:
        seen |= Q(Exists(model._default_manager.filter(key=OuterRef("key"), day__gte=kept_since)))
    for other in _BY_RECORD:
        seen |= Q(Exists(other._default_manager.filter(player=OuterRef("pk"), day__gte=kept_since)))
    due = Player.objects.people().filter(~seen, enrolled_on__lt=kept_since)
    return due.exclude(key__in=Player.objects.merged().filter(seen).values("person"))


def why_it_is_kept(player: Player, now: datetime) -> str:
    """A record that has never been used, as one made by mistake, may go at once."""
    casino, records, keys = Casino.get(), player.records, player.keys
    if not (records.exclude(name="").exists() or exclusions_of(player).exclude(name_key="").exists()):
        return f"{player} has no name or date of birth to erase."
    visits = [model._default_manager.filter(key__in=keys) for model in _BY_KEY]
    visits += [model._default_manager.filter(player__in=records) for model in _BY_RECORD]
    last = max(filter(None, (rows.aggregate(last=Max("day"))["last"] for rows in visits)), default=None)
    if last and casino.calendar.day_of(now) <= (until := years_after(last, casino.keep_years)):
        return f"They were last seen on {last:%-d %b %Y}, so their record is kept until {until:%-d %b %Y}."
    if Bar.objects.filter(key__in=keys, ends_at__gt=now).exclude(why=Bar.UNDER_AGE).exists():
        return "They are excluded, and nobody could tell that if they came back. Lift the exclusion first."
    if Case.objects.filter(player__in=records, closed_at=None).exists():
        return "They have a case that is not closed."
    if Dispute.objects.filter(Q(decided_at=None) | Q(is_owed=True), player__in=records).exists():
        return "They have a dispute that is not at an end."
    return ""


def erase(player: Player, *, by: Staff, now: datetime) -> None:
    by.require(Duty.COMPLY)
    casino = Casino.get()
    catch_up(books_behind(), now)  # they may have played a moment ago
    with transaction.atomic():
        sql.lock(sql.Lock.RECORDS)
        player = Player.objects.get(pk=player.pk)
        if why := why_it_is_kept(player, now):
            raise Conflict("still_kept", why)
        records = Player.objects.filter(pk__in=list(player.records.values_list("pk", flat=True)))
        theirs = Exclusion.objects.filter(players__in=records)
        for exclusion in theirs.distinct():
            exclusion.players.remove(*records)
            if not exclusion.players.exists():
                exclusion.delete()
        Bar.objects.filter(key__in=player.keys).delete()
        Case.objects.filter(player__in=records).delete()
        Talk.objects.filter(player__in=records).delete()
        Comp.objects.filter(player__in=records).update(what="")
        Dispute.objects.filter(player__in=records).update(claim="", camera="", decision="")
        Upload.objects.all().delete()  # any may be a list with them on it, checked and never imported
        nothing = dict.fromkeys(("name", "name_key", "verified_by", "document"), "")
        records.update(
            **nothing,
            born=None,
            verified_on=None,
            withdrawn_on=None,
            enrolled_on=None,
            erased_on=casino.calendar.day_of(now),
        )
        trail.record("Player erased", player, by=by, now=now)
