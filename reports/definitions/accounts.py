"""Reports on the accounts, which go by the day on which an entry was booked."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby

from casino.wording import in_words
from games.catalogue import GAMES
from ledger.chips.models import drop_hold
from ledger.journal import accounts
from ledger.models import Session
from reports.definitions.report import Carry, Column, Filters, Kind, Report, Row, codes, money, of_kind
from reports.models import AccountTotal

_MOVEMENTS = ("seeded", "contributed", "awarded", "topped_up", "adjusted")


def trial_balance_rows(filters: Filters) -> Iterator[Row]:
    totals = AccountTotal.objects.filter(day__lte=filters.last)
    if filters.is_narrowed:
        totals = totals.filter(book__table__in=filters.tables)
    sums: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for book, day, debits, credits in totals.values_list("book__name", "day", "debits", "credits").iterator():
        for side, sign, amounts in (("debit", 1, debits), ("credit", -1, credits)):
            for account, amount in amounts.items():
                sums[book, account].update({"opening": sign * amount} if day < filters.first else {side: amount})
    for (book, account), each in sorted(sums.items()):
        opening, debit, credit = each["opening"], each["debit"], each["credit"]
        if opening or debit or credit:
            yield book, account, accounts.describe(account)[0], opening, debit, credit, opening + debit - credit


def jackpot_rows(filters: Filters) -> Iterator[Row]:
    totals = AccountTotal.objects.filter(book__pool__in=filters.pools, day__lte=filters.last)
    openings: Counter[str] = Counter()
    moved: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for pool, day, parts in totals.values_list("book__pool__code", "day", "jackpot").iterator():
        moved[pool].update({} if day < filters.first else parts)
        openings[pool] += _change(parts) if day < filters.first else 0
    for pool, parts in sorted(moved.items()):
        yield pool, openings[pool], *(parts[name] for name in _MOVEMENTS), openings[pool] + _change(parts)


def _change(parts: dict[str, int]) -> int:
    return sum(-amount if name == "awarded" else amount for name, amount in parts.items())


def master_games_rows(filters: Filters) -> Iterator[Row]:
    counted = filters.narrow(Session.objects.exclude(counted_at=None)).filter(gaming_day__lte=filters.last)
    if filters.first.year > 2:
        counted = counted.filter(gaming_day__gte=filters.first - timedelta(days=365))
    ordered = counted.select_related("table__paytable").order_by("table__code", "opened_at", "id")
    for table, its_sessions in groupby(ordered.iterator(), lambda session: session.table):
        sessions = list(its_sessions)
        within = (session for session in sessions if session.gaming_day >= filters.first)
        for _, grouped in groupby(within, lambda session: _group(session, filters.by)):
            group = list(grouped)
            first, last = group[0], group[-1]
            fills, credits, drop, over = (
                sum(getattr(s, name) for s in group) for name in ("fills", "credits", "drop", "over")
            )
            past = [s for s in sessions if timedelta(0) < first.gaming_day - s.gaming_day <= timedelta(days=365)]
            yield (
                *(table.code, last.gaming_day, first.opener_value, fills, credits, drop, last.closer_value),
                *(sum(session.counted_win for session in group), drop_hold(group), drop_hold(past), over),
                *(table.paytable.game, first.shift if filters.by == "shift" else "", first.gaming_day),
            )


def _group(session: Session, by: str) -> tuple[date, str]:
    day = session.gaming_day
    start = {"month": day.replace(day=1), "year": day.replace(month=1, day=1)}.get(by, day)
    return start, session.shift if by == "shift" else ""


def _account_in_words(account: str) -> str:
    return ": ".join(map(in_words, account.split(":")))


TRIAL_BALANCE = Report(
    "trial-balance",
    "Trial balance",
    "Every account of every book. A debit balance is positive.",
    [
        Column("book"),
        Column("account", Kind.CODE, wording=_account_in_words),
        Column("type"),
        *money("opening", "debit", "credit", "closing"),
    ],
    trial_balance_rows,
)
JACKPOTS = Report(
    "jackpots",
    "Jackpots",
    "Each pool, from its opening meter to its closing meter.",
    [Column("pool"), *money("opening", *_MOVEMENTS, "closing")],
    jackpot_rows,
)
MASTER_GAMES = Report(
    "master-games",
    "Master games report",
    "Opener, fills, credits, drop, closer and counted win, by shift, day, month or year.",
    [
        Column("table"),
        Column("gaming_day", Kind.DAY),
        *money("opener", "fills", "credits", "drop", "closer", "win"),
        *of_kind(Kind.FRACTION, "drop_hold", "past_year_drop_hold"),
        *money("over_short"),
        *codes("game", labels={name: game.engine.title for name, game in GAMES.items()}),
        Column("shift"),
        Column("since", Kind.DAY),
    ],
    master_games_rows,
    details=("past_year_drop_hold", "game", "shift", "since"),
    carry=Carry("table", "opener", "closer"),
    is_grouped=True,
)
