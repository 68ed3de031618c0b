"""Working out who is barred, and when. It is done as records change, so that the gate has only to look."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time

from django.db.models import F, QuerySet

from casino.days.calendar import LAST_DAY, ONE_DAY, Calendar, years_after
from casino.models import Casino
from ledger.models import Bar, Exclusion, Player
from ledger.players.ratings import close_ratings, live_ratings

ADULT = 18
FIRST_MINOR = date(2000, 1, 1)  # anyone born earlier was an adult before any play that a casino still keeps
FOR_EVER = datetime.combine(LAST_DAY, time(), UTC)

Link = Exclusion.players.through


def apply_exclusions(records: QuerySet[Player], now: datetime) -> None:
    """To these records, and to any that may be the same people. The caller holds the lock on records."""
    merged = Player.objects.filter(person__in=records.values("person"))
    records = Player.objects.filter(pk__in=merged.values("pk").union(_born_with(merged).values("pk")))
    _match_by_name(records)
    family, calendar = Player.objects.filter(person__in=records.values("person")), Casino.get().calendar
    times: defaultdict[str, set[tuple[str, datetime, datetime]]] = defaultdict(set)
    for link in Link.objects.filter(player__in=family).select_related("player", "exclusion"):
        exclusion = link.exclusion
        times[link.player.person].add((exclusion.kind, exclusion.starts_at, ends_at(exclusion, calendar)))
    # A duplicate's date of birth may be the very mistake that made it one, so only the main record's counts.
    for person, born in family.people().filter(born__gte=FIRST_MINOR).values_list("person", "born"):
        assert born
        birth, adulthood = (datetime.combine(day, time(), calendar.zone) for day in (born, years_after(born, ADULT)))
        times[person].add((Bar.UNDER_AGE, birth, adulthood))
    Bar.objects.filter(key__in=family.values("key")).delete()
    Bar.objects.bulk_create(
        (
            Bar(key=key, why=why, starts_at=starts, ends_at=ends)
            for key, person in family.values_list("key", "person")
            for why, starts, ends in times.get(person, ())
        ),
        batch_size=2000,
    )
    close_ratings(live_ratings().filter(player__key__in=Bar.objects.at(now).values("key")), now)


def barred_because(player: Player, now: datetime) -> str:
    """A sentence to follow one about them, or else nothing."""
    bar = Bar.objects.at(now).filter(key=player.key).first()
    return f" That record is BARRED: {str(bar).lower()}." if bar else ""


def ends_at(exclusion: Exclusion, calendar: Calendar) -> datetime:
    """A self-exclusion runs on past its date, until it is lifted."""
    runs_out = FOR_EVER
    if exclusion.kind == Exclusion.Kind.HOUSE and exclusion.until:
        runs_out = calendar.start_of(exclusion.until + ONE_DAY)
    return min(runs_out, exclusion.lifted_at or FOR_EVER)


def _born_with(records: QuerySet[Player]) -> QuerySet[Player]:
    return Player.objects.filter(born__in=records.exclude(born=None).values("born"))


def _match_by_name(records: QuerySet[Player]) -> None:
    """An exclusion also holds for another record of the same person, as enrolling again is no way round it."""
    named = records.exclude(born=None).exclude(name_key="")
    listed = Exclusion.objects.filter(born__in=named.values("born")).values_list("name_key", "born", "pk")
    linked = Link.objects.filter(player__person__in=named.values("person"))
    theirs: defaultdict[tuple[str, date | None], set[tuple[int, str]]] = defaultdict(set)
    for name, born, exclusion in (*listed, *linked.values_list("player__name_key", "player__born", "exclusion")):
        theirs[name, born].add((exclusion, ""))
    # One that a person has by a merge goes to their namesakes, but must still leave them if the records are parted.
    by_merge = list(linked.exclude(player__person=F("player__key")).values_list("player__person", "exclusion"))
    mains = Player.objects.in_bulk({person for person, _ in by_merge}, field_name="key")
    for person, exclusion in by_merge:
        theirs[mains[person].name_key, mains[person].born].add((exclusion, person))

    def links() -> Iterator[Link]:  # type: ignore[valid-type]
        for pk, person, name, born in named.values_list("pk", "person", "name_key", "born") if theirs else ():
            found = theirs.get((name, born), ())
            yield from (Link(player_id=pk, exclusion_id=exclusion) for exclusion, but in found if but != person)

    Link.objects.bulk_create(links(), batch_size=2000, ignore_conflicts=True)
