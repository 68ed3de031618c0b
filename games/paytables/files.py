"""The paytable file format: TOML in, checked terms out, and back again."""

import json
import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from casino.money import Pence, plain, pounds, spoken
from casino.refusals import Refused, quoted
from casino.toml import Keys, as_key, parsed, percentage, suggest, text_of
from games.blackjack.hands import DOUBLES, MOST_HANDS
from games.catalogue import GAMES
from games.paytables.terms import REFINES, Jackpot, Pay, Rules, Section, Share, Terms, percent

SHIPPED = Path(__file__).with_name("shipped")
LARGEST_FILE = 64 * 1024
LONGEST_ODDS = 1_000_000

_PAY = re.compile(r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,12}) ?(to|for|:) ?([0-9]{1,12})")
_NAME = re.compile(r"[a-z0-9][a-z0-9_.-]{0,59}")

T = TypeVar("T")


@cache
def shipped_paytables() -> Mapping[str, Terms]:
    return {path.stem: _from_toml(path.read_text("utf-8")) for path in sorted(SHIPPED.glob("*.toml"))}


def find_paytable(name_or_file: str) -> Terms:
    shipped = shipped_paytables()
    if name_or_file.lower() in shipped:
        return shipped[name_or_file.lower()]
    if not Path(name_or_file).exists():
        cause = f"{quoted(name_or_file, 200)} is neither a file nor a shipped paytable."
        raise Refused("unknown_paytable", f"{cause} {suggest(name_or_file, shipped)}")
    return read_paytable_file(Path(name_or_file))


@lru_cache(maxsize=256)
def stored_paytable(source: str) -> Terms:
    """The same object each time, so that its engine and its odds are worked out once."""
    return _from_toml(source)


def read_paytable_file(path: Path) -> Terms:
    try:
        with path.open("rb") as file:
            return read_paytable(file.read(LARGEST_FILE + 1))
    except OSError as error:
        raise Refused("bad_paytable", f"Cannot read {path}: {error.strerror}.") from None
    except Refused as refusal:
        raise Refused(refusal.code, f"{path}: {refusal}") from None


def read_paytable(content: bytes) -> Terms:
    if len(content) > LARGEST_FILE:
        raise Refused("bad_paytable", f"A paytable file may be {LARGEST_FILE // 1024} KB at most.")
    return _from_toml(text_of(content, "bad_paytable"))


def paytable_from(document: Mapping[str, Any]) -> Terms:
    """Check a paytable that has been parsed. A refusal's `field` is the dotted key at fault."""
    top = Keys(document, ("name", "game", "rules", "pays", "jackpot"), "bad_paytable")
    game = top.read("game", _game)
    engine = GAMES[game].engine
    rules = top.within("rules", engine.house_rules)
    sections = top.within("pays", engine.sections)
    pays: dict[str, dict[str, Pay]] = {}
    shares: dict[str, Share] = {}
    for name, section in engine.sections.items():
        lines = (
            _read_section(sections.within(name, section.lines), section)
            if name in sections or not section.side_bet
            else {}
        )
        pays[name] = {line: pay for line, pay in lines.items() if isinstance(pay, Pay)}
        shares |= {line: pay for line, pay in lines.items() if isinstance(pay, Share)}
    jackpot = None
    if "jackpot" in top and not engine.has_jackpot:
        raise top.fault("jackpot", f"{engine.title} has no jackpot.")
    pool = top.within("jackpot", ("starts_at", "contribution"))
    if any(wager.feeds_pool and wager.name in sections for wager in engine.menu):
        jackpot = Jackpot(pool.read("starts_at", _amount), pool.read("contribution", percentage))
    has_side_stake = any(wager.field == "side_stake" and wager.name in sections for wager in engine.menu)
    optional = OPTIONAL_RULES if has_side_stake else OPTIONAL_RULES | _SIDE_STAKE_RULES
    stated = [rule for rule in engine.house_rules if rule in rules or rule not in optional]
    house_rules = Rules(**{rule: rules.read(rule, _RULE_READERS[rule]) for rule in stated})
    paytable = Terms(top.read("name", _name), game, house_rules, pays, shares, jackpot)
    for key, cause in engine.contradictions(paytable):
        raise top.fault(key, cause)
    return paytable


def stated_rules(paytable: Terms) -> dict[str, Any]:
    """Its game's rules, less those that it has no use for."""
    rules = {rule: getattr(paytable.rules, rule) for rule in GAMES[paytable.game].engine.house_rules}
    return {rule: value for rule, value in rules.items() if value or rule not in _UNSAID_WHEN_UNUSED}


def write_paytable(paytable: Terms) -> str:
    """The one spelling of these terms. A version's digest is taken from it."""
    engine = GAMES[paytable.game].engine
    lines = [f'name = "{paytable.name}"', f'game = "{paytable.game}"', "", "[rules]"]
    for rule, value in stated_rules(paytable).items():
        lines.append(f"{rule} = {plain(value) if rule in MONEY_RULES else json.dumps(value)}")
    for name, section in engine.sections.items():
        if section.side_bet and not (paytable.pays.get(name) or (section.shared_lines and paytable.shares)):
            continue
        lines += ["", f"[pays.{name}]"]
        for line in section.lines:
            if pay := paytable.pays[name].get(line):
                lines.append(f'{line} = "{pay.words}"')
            elif line in section.shared_lines and (prize := paytable.shares.get(line)):
                most = "" if prize.at_most is None else f", at_most = {plain(prize.at_most)}"
                bounds = f"at_least = {plain(prize.at_least)}{most}"
                lines.append(f'{line} = {{ share = "{percent(prize.share)}", {bounds} }}')
    if jackpot := paytable.jackpot:
        lines += ["", "[jackpot]", f"starts_at = {plain(jackpot.starts_at)}"]
        lines.append(f'contribution = "{percent(jackpot.contribution)}"')
    return "\n".join(lines) + "\n"


def _from_toml(text: str) -> Terms:
    return paytable_from(parsed(text, "bad_paytable"))


def _read_section(keys: Keys, section: Section) -> dict[str, Pay | Share]:
    lines: dict[str, Pay | Share] = {}
    for line in section.lines:
        if line in section.shared_lines and isinstance(keys.values.get(line), Mapping):
            prize = keys.within(line, ("share", "at_least", "at_most"))
            least = prize.optional("at_least", _amount) or 0
            most = prize.optional("at_most", _some_money)
            if most is not None and most < least:
                raise prize.fault("at_most", f"{spoken(most)} is less than at_least, which is {spoken(least)}.")
            lines[line] = Share(prize.read("share", percentage), least, most)
        elif line in keys or (section.every_line and line not in REFINES):
            lines[line] = pay = keys.read(line, _pay)
            if section.usually_for and ":" in str(written := keys.values[line]):
                either = f"“{pay.wins} for {pay.per}” or “{pay.wins} to {pay.per}”"
                raise keys.fault(line, f"{quoted(written)} could be {either} here, which pay differently. Say which.")
            if section.to_only and not pay.returns_stake:
                raise keys.fault(line, f"{quoted(pay.words)} must be “to” odds, as a bonus has no stake of its own.")
    if not lines and not section.optional:
        place = keys.place.rstrip(".")
        cause = (
            "it pays nothing. To offer no such bet, leave the section out"
            if section.side_bet
            else "it is missing, or pays nothing"
        )
        raise Refused("bad_paytable", f"{place}: {cause}.", field=place)
    return lines


def _bad(value: object, cause: str) -> Refused:
    return Refused("bad_paytable", f"{quoted(value)} {cause}")


def _game(value: object) -> str:
    game = as_key(str(value))
    if game not in GAMES:
        raise _bad(value, f"is not a game. {suggest(game, GAMES)}")
    return game


def _name(value: object) -> str:
    if not isinstance(value, str) or not _NAME.fullmatch(name := value.strip().lower()):
        raise _bad(value, "is not a name: use up to 60 letters, digits, dots and hyphens.")
    return name


def _pay(value: object) -> Pay:
    found = _PAY.fullmatch(" ".join(str(value).lower().split()))
    if not found:
        raise _bad(value, "is not a pay. Write it as “3 to 1” or “4 for 1”.")
    pay = Pay(int(found[1].replace(",", "")), int(found[3]), returns_stake=found[2] != "for")
    if not 0 < pay.per <= LONGEST_ODDS or pay.wins > LONGEST_ODDS:
        raise _bad(value, f"is out of range: the stake runs from 1, and both numbers up to {LONGEST_ODDS:,}.")
    if pay.net(pay.per) < 0:
        raise _bad(value, "pays less than the stake. Leave out a line that loses.")
    return pay


def _amount(value: object) -> Pence:
    if (amount := pounds(str(value))) < 0:
        raise _bad(value, "is negative.")
    return amount


def _some_money(value: object) -> Pence:
    if not (amount := _amount(value)):
        raise _bad(value, "must be more than nothing.")
    return amount


def _switch(value: object) -> bool:
    if str(value).lower() not in ("true", "false"):
        raise _bad(value, "is neither true nor false.")
    return str(value).lower() == "true"


def _count(least: int, most: int) -> Callable[[object], int]:
    def read(value: object) -> int:
        if str(value) not in map(str, range(least, most + 1)):
            raise _bad(value, f"is not a whole number from {least} to {most}.")
        return int(str(value))

    return read


def _double_on(value: object) -> str:
    if (totals := re.sub(r"\s*(?:[-–]|to)\s*", "-", str(value).strip().lower())) not in DOUBLES:
        raise _bad(value, f"is not one of {', '.join(map(quoted, DOUBLES))}.")
    return totals


_RULE_READERS: Mapping[str, Callable[[object], Any]] = {
    "ace_low": _switch,
    "side_stake": _some_money,
    "max_payout": _some_money,
    "coin": _some_money,
    "max_coins": _count(1, 100),
    "playoff_rounds": _count(0, 10),
    "fold_forfeits_pair_plus": _switch,
    "pair_plus_at_most_ante": _switch,
    "deuces_wild": _switch,
    "zeros": _count(1, 2),
    "la_partage": _switch,
    "decks": _count(1, 8),
    "hole_card": _switch,
    "hits_soft_17": _switch,
    "double_on": _double_on,
    "double_after_split": _switch,
    "split_to": _count(1, MOST_HANDS),
    "surrender": _switch,
}
MONEY_RULES = {rule for rule, reader in _RULE_READERS.items() if reader is _some_money}
OPTIONAL_RULES = {"ace_low", "max_payout", "deuces_wild", "la_partage", "surrender"}
RULE_CHOICES = {"double_on": tuple(DOUBLES)}
_SIDE_STAKE_RULES = {"side_stake", "fold_forfeits_pair_plus", "pair_plus_at_most_ante"}
_UNSAID_WHEN_UNUSED = {"side_stake", "max_payout", "deuces_wild"}
