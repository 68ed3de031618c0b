"""Finding a player by number, part of a name, or date of birth."""

import re
from datetime import date

from django.db.models import Q

from casino.codes import folded
from casino.models import Casino
from casino.refusals import Refused
from ledger.handlogs.times import BirthdayReader
from ledger.models import Player
from ledger.players.names import name_key

MOST = 20
A_DATE = re.compile(r"\d{1,4}(?:[-/.]\d{1,2}[-/.]|(?:st|nd|rd|th)?[-\s]*[a-z]{3,9}[-\s]*)\d{2,4}|\d{4}-\d\d-\d\d", re.I)


def find_players(words: str, today: date) -> list[Player]:
    """Up to one more than `MOST`. Any that fit are taken, as putting them all in order would take too long."""
    words, born = _without_a_date(words.strip(), today)
    fitting = Player.objects.filter(born=born) if born else Player.objects.all()
    if not (born or words) or "\0" in words:
        return []
    parts = [Q(name_key__contains=part) for part in name_key(words).split()]
    if words:
        fitting = fitting.filter(Q(key__contains=folded(words)) | Q(*parts))
    exactly = Player.objects.known_as(words) if words else None
    found = Player.objects.filter(key__in=list(fitting.values_list("person", flat=True)[: MOST + 1]))
    others = sorted((each for each in found if each != exactly), key=lambda each: (not each.name, each.name, each.key))
    return [exactly, *others] if exactly else others


def _without_a_date(words: str, today: date) -> tuple[str, date | None]:
    if found := A_DATE.search(words):
        casino = Casino.get()
        order = casino.date_order
        try:
            born = BirthdayReader(casino.calendar, usual_order=order, order=order).read_born(found[0], today)
        except Refused:
            return words, None
        return words.replace(found[0], " ").strip(" ,"), born
    return words, None
