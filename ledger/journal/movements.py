"""From chips, counts, meters and the cage to postings. As with rounds, `verify` derives each again from here."""

from collections.abc import Mapping

from msgspec.structs import asdict, replace

from casino.money import Pence, spoken
from casino.refusals import Refused
from casino.wording import in_words
from ledger.journal import accounts, events
from ledger.journal.events import CageMoved, Event, Meters, Plain, Postings, Purpose, Restart, read_line

_DEBIT_AND_CREDIT: Mapping[Purpose, tuple[str, str]] = {
    "credit_in": (accounts.MACHINE_CASH, accounts.CREDIT),
    "cash_out": (accounts.CREDIT, accounts.MACHINE_CASH),
    "float": (accounts.CHIPS, accounts.CAGE),
    "fill": (accounts.CHIPS, accounts.CAGE),
    "credit": (accounts.CAGE, accounts.CHIPS),
    "release": (accounts.HELD, accounts.CAGE),
    "variance": (accounts.CHIPS, accounts.OVER_SHORT),
    "refill": (accounts.MACHINE_CASH, accounts.CAGE),
    "settle": (accounts.CAGE, accounts.PLAYERS),
    "set_off": (accounts.CAGE, accounts.PLAYERS),
    "write_off": (accounts.WRITTEN_OFF, accounts.PLAYERS),
}
# Any other movement at the cage's window only changes one of its holdings for another.
_OTHER_SIDE = {
    "redeem_tickets": accounts.TICKETS,
    "hand_pay": accounts.HAND_PAYS,
    "issue_chips": accounts.CHIPS_ISSUED,
    "retire_chips": accounts.CHIPS_ISSUED,
    "goodwill": accounts.GOODWILL,
    "explained": accounts.OVER_SHORT,
    "inherited": accounts.CAPITAL,
}


def postings_of(event: Plain) -> Postings:
    return events.nonzero(_postings(event))


def _postings(event: Plain) -> Postings:
    match event:
        case events.Transfer():
            # Once a table is counted, its count has booked any chips that a slip got wrong as over or short.
            instead = {accounts.CHIPS: accounts.OVER_SHORT} if event.after_count else {}
            debit, credit = (instead.get(account, account) for account in _DEBIT_AND_CREDIT[event.purpose])
            return {debit: event.amount, credit: -event.amount}
        case events.DropCounted():
            return {
                accounts.CAGE: event.drop,
                accounts.CHIPS: event.over + event.unrecorded - event.drop,
                accounts.OVER_SHORT: -event.over,
                accounts.WIN_COUNTED: -event.unrecorded,
            }
        case events.Noted():
            return {}
        case events.PastCounted():
            return {accounts.EARLIER_SYSTEM: event.win, accounts.WIN_COUNTED: -event.win}
        case events.MetersRead():
            return _for_meters(moved(event.since, event.meters, event.restart), event.is_past)
        case events.Collected():
            rest = accounts.EARLIER_SYSTEM if event.is_inherited else accounts.OVER_SHORT
            return _balanced({accounts.CAGE: event.counted, accounts.MACHINE_CASH: -event.expected}, rest)
        case events.CageStarted():
            issued = event.chips + event.in_floats + event.with_players
            held = {accounts.CASH: event.cash, accounts.CAGE_CHIPS: event.chips, accounts.TABLES: event.tables}
            return _balanced(held | {accounts.CHIPS_ISSUED: -issued}, accounts.CAPITAL)
        case events.CageCounted():
            found = {accounts.CASH: event.cash_over, accounts.CAGE_CHIPS: event.chips_over}
            return _balanced(found, accounts.OVER_SHORT)
        case CageMoved():
            own = {accounts.CASH: event.cash, accounts.CAGE_CHIPS: event.chips, accounts.BANK: event.bank}
            own[accounts.PAYOUTS_DUE] = event.due
            other = accounts.TABLES if event.book else _OTHER_SIDE.get(event.purpose)
            return _balanced(own, other) if other else own
        case events.Reversed():
            return {account: -amount for account, amount in read_line(bytes(event.corrects)).postings.items()}


def cages_side(book: str, number: int, event: Event, amount: Pence) -> CageMoved:
    """Of a table's entry that posts this amount to `cage`."""
    side = CageMoved(purpose="prize", book=book, number=number)
    match event:
        case events.Transfer(purpose="float" | "fill" | "credit"):
            return replace(side, purpose=event.purpose, chips=amount, reference=event.reference)
        case events.Transfer(purpose="refill" | "settle"):
            return replace(side, purpose=event.purpose, cash=amount, reference=event.reference)
        case events.Transfer(purpose="set_off"):
            return replace(side, purpose=event.purpose, due=amount, reference=event.reference)
        case events.DropCounted():
            return replace(side, purpose="drop", cash=amount - event.drop_chips, chips=event.drop_chips)
        case events.Collected():
            return replace(side, purpose="collection", cash=amount)
        case events.Reversed():
            first = cages_side(book, number, read_line(bytes(event.corrects)).event, -amount)
            return replace(first, cash=-first.cash, chips=-first.chips, due=-first.due, reference="reversal")
    return replace(side, due=amount)


def moved(since: Meters | None, meters: Meters, restart: Restart) -> Meters:
    """How far each meter has run. After a reset they all ran from nothing."""
    if since is None:
        return Meters()
    if restart == "reset":
        return meters
    before, runs = asdict(since), {}
    for name, shows in asdict(meters).items():
        if shows < before[name] and not restart:
            cause = f"{in_words(name)} has run backwards, from {spoken(before[name])} to {spoken(shows)}."
            raise Refused("meter_backwards", cause, field=name)
        runs[name] = shows - before[name] + (rolls_over_at(before[name]) if shows < before[name] else 0)
    return Meters(**runs)


def rolls_over_at(shown: Pence) -> Pence:
    """Just before a meter rolls over, it uses every digit that it has."""
    return int(10 ** len(str(shown)))


def _for_meters(run: Meters, is_past: bool) -> Postings:
    if is_past:
        return _balanced({accounts.WIN_METERED: -run.win}, accounts.EARLIER_SYSTEM)
    return {
        accounts.MACHINE_CASH: run.cash_in,
        accounts.TICKETS: run.tickets_in - run.tickets_out,
        accounts.HAND_PAYS: -run.hand_pays,
        accounts.METER_CREDIT: -run.left_on,
        accounts.WIN_METERED: -run.win,
    }


def _balanced(postings: Postings, by: str) -> Postings:
    return postings | {by: -sum(postings.values())}
