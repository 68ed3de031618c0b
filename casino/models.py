import uuid
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo, available_timezones

from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from casino.approvals.models import Approval, Signature
from casino.days.calendar import ONE_DAY, Calendar, Period
from casino.days.models import ClosedDay, Shift
from casino.fields import PenceField
from casino.money import CURRENCIES, DEFAULT_CAP, Pence, spoken
from casino.staff.models import Badge, Staff, TrailEntry
from casino.staff.roles import Role

__all__ = [
    "Approval",
    "Badge",
    "CapChange",
    "Casino",
    "ClosedDay",
    "Pulse",
    "Shift",
    "Signature",
    "Staff",
    "Submission",
    "TrailEntry",
]


def usual_chips() -> list[Pence]:
    return [1_00, 5_00, 25_00, 100_00, 500_00]


def usual_banknotes() -> list[Pence]:
    return [5_00, 10_00, 20_00, 50_00]


def known_time_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError("This is not a time zone. They are written like Europe/London.")


class Casino(models.Model):
    """The settings of the one casino that this database keeps."""

    identity = models.UUIDField(default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=100, default="New casino")
    time_zone = models.CharField(max_length=60, default="Europe/London", validators=[known_time_zone])
    currency = models.CharField(max_length=3, default="GBP", choices=[(code, code) for code in CURRENCIES])
    cap = PenceField(default=DEFAULT_CAP, help_text="A payout over this is flagged, and held for a second person.")
    day_starts = models.TimeField("gaming day starts at", default=time(6))
    chips = ArrayField(PenceField(), default=usual_chips)
    banknotes = ArrayField(PenceField(), default=usual_banknotes)
    signing_limit = PenceField(default=5_000_00, help_text="The cage pays more than this only on a second signature.")
    check_every = models.PositiveIntegerField(
        "minutes between float checks",
        default=60,
        validators=[MinValueValidator(5), MaxValueValidator(1440)],
        help_text="After this long, a counted table is overdue a check.",
    )
    noted_drop_gap = models.PositiveIntegerField(
        "noted drop gap, in per cent",
        default=20,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text="A drop this far from the buy-ins that were noted is flagged.",
    )
    day_first = models.BooleanField(
        "dates are day first", default=True, help_text="How to read 03/04/2026 when a hand log gives no clue."
    )
    abandon_after = models.PositiveIntegerField(
        "seconds until a hand is abandoned",
        default=600,
        validators=[MinValueValidator(10), MaxValueValidator(86_400)],
        help_text="Where the server deals, a round with no action for this long is settled by the default choices.",
    )
    idle_minutes = models.PositiveIntegerField(
        "idle minutes until sign-out", default=15, validators=[MinValueValidator(1), MaxValueValidator(1440)]
    )
    totp_roles = ArrayField(models.CharField(max_length=20, choices=Role.choices), default=list, blank=True)
    false_alarm_years = models.PositiveIntegerField(
        "years between false alarms",
        default=10,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text="An honest table raises a statistical flag at most this often.",
    )
    rounds_to_a_void = models.PositiveIntegerField(
        "rounds to an honest void",
        default=30,
        validators=[MinValueValidator(2), MaxValueValidator(10_000)],
        help_text="Honest play has at most one void or misdeal in so many rounds. Far more than that is flagged.",
    )
    drop_hold_gap = models.PositiveIntegerField(
        "drop hold gap, in points",
        default=3,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text="A month this far from the table's past year calls for an investigation.",
    )
    id_threshold = PenceField(
        "identity threshold",
        default=2_000_00,
        help_text="A player's identity is checked before their buy-ins, or cash-outs, reach this in a gaming day.",
    )
    little_play_from = PenceField(default=1_000_00, help_text="A cash-out this large, after little play, opens a case.")
    large_loss = PenceField(default=2_000_00, help_text="The pit is told when a player has lost this much in a visit.")
    long_visit = models.PositiveIntegerField(
        "hours in a long visit",
        default=5,
        validators=[MinValueValidator(1), MaxValueValidator(24)],
        help_text="The pit is told when a player has played for this long in a visit.",
    )
    comp_share = models.PositiveIntegerField(
        "comps, in per cent",
        default=20,
        validators=[MaxValueValidator(100)],
        help_text="The share of a player's theoretical win that may be given back.",
    )
    keep_years = models.PositiveIntegerField(
        "years that a player's record is kept",
        default=5,
        validators=[MinValueValidator(1), MaxValueValidator(50)],
        help_text="From their last visit. Then it may be erased.",
    )
    flag_emails = ArrayField(models.EmailField(), default=list, blank=True)
    morning_emails = ArrayField(models.EmailField(), default=list, blank=True)
    morning_at = models.TimeField(
        "send the morning report at",
        default=time(9),
        help_text="If the day is still open then, it is sent again once that day is closed.",
    )
    is_demo = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name_plural = "casino"
        constraints = [
            models.CheckConstraint(condition=models.Q(id=1), name="one_casino"),
            models.CheckConstraint(condition=models.Q(cap__gt=0), name="cap_is_positive"),
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def get(cls) -> "Casino":
        return cls.objects.get()

    @property
    def date_order(self) -> str:
        return "day-first" if self.day_first else "month-first"

    @property
    def calendar(self) -> Calendar:
        return Calendar(ZoneInfo(self.time_zone), self.day_starts)

    @property
    def symbol(self) -> str:
        return CURRENCIES[self.currency]

    def money(self, amount: Pence) -> str:
        return spoken(amount, self.symbol)

    def over_or_short(self, gap: Pence) -> str:
        return f"{self.money(abs(gap))} {'over' if gap > 0 else 'short'}"

    def cap_at(self, moment: datetime) -> Pence:
        next_change = CapChange.objects.filter(at__gt=moment).first()
        return next_change.was if next_change else self.cap

    def open_day(self, now: datetime) -> date:
        """The day on which an entry made now is booked."""
        return first_open_day(self.calendar.day_of(now), ClosedDay.objects.values_list("day", flat=True).first())

    def booked_within(self, period: Period) -> tuple[datetime, datetime]:
        """The moments at which things are booked on these days. A day that is closed early ends there."""
        start, end = period.moments(self.calendar)
        return self._or_when_closed(start), self._or_when_closed(end)

    def _or_when_closed(self, day_starts: datetime) -> datetime:
        day_before = ClosedDay.objects.filter(day=self.calendar.day_of(day_starts) - ONE_DAY).first()
        return min(day_starts, day_before.closed_at) if day_before else day_starts

    def shift_at(self, moment: datetime) -> str:
        return self.shift_and_its_start(moment)[0]

    def shift_and_its_start(self, moment: datetime) -> tuple[str, datetime]:
        """A casino with no shifts has one with no name, which is the gaming day."""
        zone, shifts = self.calendar.zone, list(Shift.objects.all()) or [Shift(starts=self.day_starts)]
        today = moment.astimezone(zone).date()
        starts = [(s.name, datetime.combine(day, s.starts, zone)) for day in (today - ONE_DAY, today) for s in shifts]
        return [shift for shift in starts if shift[1] <= moment][-1]


def first_open_day(day: date, last_closed: date | None) -> date:
    return day if last_closed is None or day > last_closed else last_closed + ONE_DAY


class CapChange(models.Model):
    """The cap's history. Rows are only ever added."""

    at = models.DateTimeField()
    by = models.CharField(max_length=200)
    was = PenceField()
    cap = PenceField()

    class Meta:
        ordering = ["at", "id"]

    def __str__(self) -> str:
        return f"The cap, from {spoken(self.was)} to {spoken(self.cap)}"


class Submission(models.Model):
    """A form whose task has been done, and what came of it."""

    KEPT_FOR = timedelta(days=30)  # longer than any page stays open

    key = models.CharField(primary_key=True, max_length=64)
    at = models.DateTimeField(db_index=True)
    outcome = models.TextField()

    def __str__(self) -> str:
        return self.key


class Pulse(models.Model):
    """When a scheduled job last finished, or got on with a long piece of work."""

    class Job(models.TextChoices):
        FLAG_LARGE_PAYOUTS = "flag_large_payouts", "Flag large payouts"
        ROLL_UP = "roll_up", "Roll up play"
        RECONCILE = "reconcile"
        SETTLE_ABANDONED_ROUNDS = "settle_abandoned_rounds", "Settle abandoned rounds"
        REVIEW_VISITS = "review_visits", "Review visits"

    job = models.CharField(primary_key=True, max_length=60, choices=Job.choices)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.job

    @staticmethod
    def beat(job: Job, now: datetime) -> None:
        Pulse.objects.bulk_create([Pulse(job, now)], update_conflicts=True, update_fields=["at"], unique_fields=["job"])
