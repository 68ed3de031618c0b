"""Roll-ups can all be made again from the journal. A row with no `day` is for the version's whole life."""

from django.contrib.postgres.fields import ArrayField
from django.db import models

from casino.fields import PenceField
from ledger.journal.models import unchecked_link


class Mark(models.Model):
    """How far the jobs have got in a book. An entry number cannot skip a transaction that commits late."""

    book = models.OneToOneField("ledger.Book", models.CASCADE, primary_key=True, related_name="mark")
    rolled_up = models.BigIntegerField(default=0)
    balances = models.JSONField(default=dict, help_text="After that entry.")
    checked = models.JSONField(default=dict, help_text="The position up to which the book has been found sound.")
    rechecked = models.JSONField(default=dict, help_text="Where the slow lap through its older entries has got to.")

    def __str__(self) -> str:
        return f"{self.book} to {self.rolled_up}"


class DayTotal(models.Model):
    table = models.ForeignKey("ledger.Table", models.CASCADE, related_name="+", db_index=False)
    version = models.ForeignKey("games.PaytableVersion", models.CASCADE, related_name="+", db_index=False)
    day = models.DateField(null=True)
    wagers = models.JSONField(help_text="A Tally for each wager.")
    seen = models.JSONField(help_text="The cards, as a Seen.")
    all_bets = models.JSONField(default=dict, help_text="Where they all hang on one result, as a Together.")
    unchecked_since = models.BigIntegerField(
        null=True, help_text="The entry that last changed it, until it is reconciled."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["table", "day", "version"], nulls_distinct=False, name="one_total_a_day")
        ]
        indexes = [
            models.Index(fields=["day"]),
            models.Index(fields=["table"], condition=models.Q(unchecked_since__isnull=False), name="unchecked_totals"),
        ]

    def __str__(self) -> str:
        return f"{self.table} on {self.day}"


class SpellsField(models.Field):
    """A bit for each five minutes of a gaming day, which may be 25 hours long."""

    def db_type(self, connection: object) -> str:
        return "bit(300)"


class PlayerDay(models.Model):
    """One player's recorded play on one day, at one table. The unnamed have the empty key."""

    pk = models.CompositePrimaryKey("key", "day", "table_id", "version_id")
    key = models.TextField()
    day = models.DateField(db_index=True)
    table = unchecked_link("ledger.Table")
    version = unchecked_link("games.PaytableVersion")
    hands = models.IntegerField()
    laid = PenceField(help_text="Before any raise, double or playoff.")
    staked = PenceField()
    win = PenceField()
    payout_errors = PenceField()
    theoretical = models.DecimalField(max_digits=30, decimal_places=0, help_text="In millionths of a penny.")
    decisions = models.DecimalField(max_digits=30, decimal_places=0, help_text="The same.")
    first_at = models.DateTimeField()
    last_at = models.DateTimeField()
    spells = SpellsField(help_text="When they played.")
    first_bets = ArrayField(models.BigIntegerField())
    last_bets = ArrayField(models.BigIntegerField(), help_text="From the latest.")

    def __str__(self) -> str:
        return f"{self.key} on {self.day}"


class ShoeTotal(models.Model):
    table = models.ForeignKey("ledger.Table", models.CASCADE, related_name="+", db_index=False)
    shoe = models.CharField(max_length=100)
    day = models.DateField(help_text="Of its latest round.")
    version = models.CharField(max_length=64, help_text="The digest of that round's paytable version.")
    cards = models.JSONField(help_text="How often each has been seen.")
    count = models.JSONField(default=dict, help_text="At blackjack, a ShoeCount.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "shoe"], name="one_total_a_shoe")]

    def __str__(self) -> str:
        return f"Shoe {self.shoe} at {self.table}"


class AccountTotal(models.Model):
    book = models.ForeignKey("ledger.Book", models.CASCADE, related_name="+", db_index=False)
    day = models.DateField("booked on", db_index=True)
    debits = models.JSONField(default=dict)
    credits = models.JSONField(default=dict)
    jackpot = models.JSONField(default=dict, help_text="A pool's movements, by their kind.")
    first = models.BigIntegerField(default=0, help_text="The number of the day's first entry.")
    last = models.BigIntegerField(default=0)
    balances = models.JSONField(default=dict, help_text="After its last entry.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["book", "day"], name="one_account_total_a_day")]

    def __str__(self) -> str:
        return f"{self.book} on {self.day}"


class PlaySpan(models.Model):
    """Between which entries of a book one day's rounds lie. A late or an imported one may be far from its day's."""

    pk = models.CompositePrimaryKey("book_id", "day")
    book = unchecked_link("ledger.Book")
    day = models.DateField("played on", db_index=True)
    first = models.BigIntegerField()
    last = models.BigIntegerField()
    last_change = models.BigIntegerField(help_text="That, or a later void of one of them.")

    def __str__(self) -> str:
        return f"{self.book} on {self.day}"


class Sitting(models.Model):
    """One subject's day at one table: a player's, a seat's, a dealer's or a wheel's."""

    pk = models.CompositePrimaryKey("table_id", "day", "role", "name", "detail")
    table = unchecked_link("ledger.Table")
    day = models.DateField()
    role = models.TextField()
    name = models.TextField()
    detail = models.TextField()
    crowd = models.IntegerField(help_text="How many had this role at the table that day.")
    record = models.JSONField(help_text="A Record.")
    unchecked_since = models.BigIntegerField(null=True, help_text="As for a DayTotal.")

    class Meta:
        indexes = [
            models.Index(fields=["name", "role", "day"], condition=~models.Q(name=""), name="sittings_by_name"),
            models.Index(fields=["table", "day"], condition=models.Q(name=""), name="unnamed_sittings"),
            models.Index(
                fields=["table"], condition=models.Q(unchecked_since__isnull=False), name="unchecked_sittings"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.role} {self.name} at {self.table} on {self.day}"


class HourTotal(models.Model):
    """A table's recorded play in one hour of the casino's clock."""

    pk = models.CompositePrimaryKey("table_id", "day", "hour")
    table = unchecked_link("ledger.Table")
    day = models.DateField(db_index=True)
    hour = models.DateTimeField(help_text="When it began.")
    spells = models.SmallIntegerField(help_text="A bit for each five minutes in which a round was played.")
    rounds = models.IntegerField()
    hands = models.IntegerField()
    laid = PenceField(help_text="Before any raise, double or playoff.")
    win = PenceField()
    theoretical = models.DecimalField(max_digits=30, decimal_places=0, help_text="In millionths of a penny.")

    def __str__(self) -> str:
        return f"{self.table} at {self.hour}"


class Takings(models.Model):
    """A table's or a machine's revenue on one day. Where it puts an earlier day right, that has a row of its own."""

    pk = models.CompositePrimaryKey("table_id", "day", "of_day", "game", "is_past")
    table = unchecked_link("ledger.Table")
    day = models.DateField(db_index=True, help_text="Whose revenue it is.")
    of_day = models.DateField(db_index=True, help_text="The gaming day of the count, the reading or the round.")
    game = models.TextField(help_text="As an imported count named it. Empty is the table's own.")
    is_past = models.BooleanField(help_text="An earlier system booked it.")
    entries = models.IntegerField(help_text="How many counts, readings or rounds stand.")
    drop = PenceField()
    win = PenceField()
    found = PenceField(help_text="The part of a count's win that its rounds and prizes did not give.")
    variances = PenceField(help_text="Chips found over or short outside any count. They are no part of the win.")

    def __str__(self) -> str:
        return f"{self.table} on {self.day}"
