"""Bets, decisions and playoffs, as a hand log writes them."""

import re

from casino.refusals import Refused
from games.cards import Cards, read_cards
from games.deals import Hand, PlayoffRound

_GAMBLE = re.compile(r"(double|half(?:[ _-]?double)?)", re.IGNORECASE)
_BET = re.compile(r"([^0-9]*?)[\s:]*((?:[0-9]+(?:\s*[-–/,&]\s*|\s+))*[0-9]+)?")


def read_bet(text: str) -> str:
    """`Six line 13-14…` as `six_line 13 14…`. Whether that is a bet is for the game to say."""
    text = " ".join(text.lower().split())
    if text.replace(" ", "") == "21+3":
        return "twenty_one_plus_three"
    if not (found := _BET.fullmatch(text)) or found[1].endswith("-"):
        return text
    return " ".join(filter(None, [re.sub(r"[\s_-]+", "_", found[1]), *re.findall("[0-9]+", found[2] or "")]))


def read_outcome(text: str) -> str:
    """`07` and `7.0` as `7`. `00` is a pocket of its own."""
    found = re.fullmatch(r"'?(00|0?([0-9]{1,2})(?:[.,]0+)?)", text := text.strip())
    return (found[2] or found[1]) if found and text != "000" else text


def read_decisions(text: str) -> tuple[tuple[str, ...], Cards]:
    """`ride pull`, or `hold JS JD`: the decisions, and the cards held."""
    text = text.strip()
    if text[:4].lower() == "hold":
        return ("hold",), read_cards(text[4:].lstrip(": "))
    return tuple(re.sub(r"[,;/-]|(?<=double)[ _-]?down", " ", text.lower()).split()), ()


def read_playoff(text: str) -> tuple[PlayoffRound, ...]:
    before, *parts = _GAMBLE.split(text.replace(";", " "))
    turns = [(gamble.lower(), read_cards(cards)) for gamble, cards in zip(parts[::2], parts[1::2], strict=True)]
    if before.strip() or any(len(cards) != 2 for _, cards in turns):
        raise Refused("bad_playoff", "Each playoff round is double or half, the machine's card, then the picked card.")
    return tuple(
        PlayoffRound("double" if gamble == "double" else "half", cards[0], cards[1]) for gamble, cards in turns
    )


def write_decisions(hand: Hand) -> str:
    return " ".join([*(decision for decision in hand.decisions if decision != "collect"), *hand.held])


def write_playoff(hand: Hand) -> str:
    return " ".join(word for turn in hand.playoff for word in (turn.gamble, turn.shown, turn.picked) if word)
