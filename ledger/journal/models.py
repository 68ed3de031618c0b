"""The journal's tables. The triggers that guard them are in the .sql files of migrations/."""

from datetime import date
from typing import Any, ClassVar, Self

from django.db import models

from casino.fields import PenceField
from ledger.journal.events import NO_ENTRY, Event, Line, digest_of, read_line

# An entry's id is its book's id, then its number in ten digits. So ids are known before a batch is
# written, and one index serves every "this book, from that entry on".
BOOK_SPAN = 10**10


def unchecked_link(to: Any, related_name: str = "+", *, null: bool = False) -> models.ForeignKey:
    """A foreign key that a trigger checks once a statement. Checked row by row, it would halve a bulk load."""
    return models.ForeignKey(
        to, models.DO_NOTHING, related_name=related_name, null=null, db_constraint=False, db_index=False
    )


class Book(models.Model):
    """A chain of entries. Its row is the lock that orders them."""

    class Kind(models.TextChoices):
        TABLE = "table"
        HISTORY = "history"
        POOL = "pool"
        CAGE = "cage"

    name = models.CharField(max_length=120, unique=True)
    kind = models.CharField(max_length=10, choices=Kind.choices)
    table = models.ForeignKey("ledger.Table", models.PROTECT, null=True, related_name="books", db_index=False)
    pool = models.OneToOneField("ledger.Pool", models.PROTECT, null=True, related_name="book")
    length = models.BigIntegerField(default=0)
    head = models.CharField(max_length=64, default=NO_ENTRY)
    turn = models.BigIntegerField(db_default=0, help_text="How often its table has been locked.")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["table", "kind"], name="one_book_of_each_kind")]

    def __str__(self) -> str:
        return self.name

    def entry_id(self, number: int) -> int:
        return self.pk * BOOK_SPAN + number

    def entry_ids(self, first: int = 1, last: int = BOOK_SPAN - 1) -> tuple[int, int]:
        return self.entry_id(first), self.entry_id(last)


class Entry(models.Model):
    id = models.BigIntegerField(primary_key=True)
    book = unchecked_link(Book)
    number = models.BigIntegerField()
    kind = models.CharField(max_length=10)
    at = models.DateTimeField()
    booked_on = models.DateField()
    posting_count = models.SmallIntegerField()
    line = models.TextField()

    class Meta:
        verbose_name_plural = "journal"
        indexes = [
            models.Index(fields=["at", "id"], name="entries_by_time"),
            models.Index(
                fields=["booked_on"], condition=models.Q(kind__in=("misdeal", "reversal", "void")), name="taken_back"
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(number__gte=1, id=models.F("book") * BOOK_SPAN + models.F("number")),
                name="id_is_book_and_number",
            )
        ]

    def __str__(self) -> str:
        return f"{self.book} entry {self.number}"

    @property
    def parsed(self) -> Line:
        return read_line(self.line)

    @property
    def digest(self) -> str:
        return digest_of(self.line.encode())

    @property
    def previous(self) -> str:
        return self.parsed.previous


def of_its_entry(column: str, entry: str = "entry") -> models.Subquery:
    """Asked of each row. Given a join, PostgreSQL may start from every entry that was ever made."""
    return models.Subquery(Entry.objects.filter(pk=models.OuterRef(entry)).values(column))


def booked_in(rows: models.QuerySet[Any], days: tuple[date, date], entry: str = "entry") -> models.QuerySet[Any]:
    dated: models.QuerySet[Any] = rows.alias(booked_on=of_its_entry("booked_on", entry))
    return dated.filter(booked_on__range=days)


class Posting(models.Model):
    pk = models.CompositePrimaryKey("entry_id", "position")
    entry = unchecked_link(Entry, "postings")
    position = models.SmallIntegerField()
    account = models.CharField(max_length=40)
    amount = PenceField(help_text="A debit is positive.")

    def __str__(self) -> str:
        return f"{self.account} {self.amount}"


class Reversal(models.Model):
    """Which entry reversed another. The key is what stops one being reversed twice."""

    entry = models.OneToOneField(Entry, models.PROTECT, primary_key=True, related_name="reversal")
    by_entry = models.OneToOneField(Entry, models.DO_NOTHING, related_name="+", db_constraint=False)

    def __str__(self) -> str:
        return f"Reversal of {self.entry}"


class BookedQuerySet(models.QuerySet[Any]):
    def standing(self) -> Self:
        return self.filter(~models.Exists(Reversal.objects.filter(entry=models.OuterRef("entry_id"))))

    def within(self, first: int, last: int) -> Self:
        return self.filter(entry__pk__range=(first, last))


class Booked(models.Model):
    """A row by which an entry is found and summed. `verify` holds it to that entry."""

    stands_for: ClassVar[type[Event]]
    entry_id: Any

    objects = BookedQuerySet.as_manager()

    class Meta:
        abstract = True

    @staticmethod
    def facts(event: Any) -> dict[str, Any] | None:
        """The columns that follow from such an event, if it has a row."""
        raise NotImplementedError


def entry_link(**options: Any) -> Any:
    return models.OneToOneField(Entry, models.DO_NOTHING, related_name="+", db_constraint=False, **options)
