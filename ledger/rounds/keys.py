"""An open round after one more key, or one fewer. Whatever either takes away is kept."""

from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from casino.money import Pence
from casino.refusals import Conflict, Refused
from games.deals import HandResult
from games.keying import Key, Keying, Sheet
from ledger.journal.events import Undone
from ledger.tables.state import Play

MOST_UNDONE = 200  # so that the round's line stays short
MOST_KEYS = 600


def pressed(play: Play, key: Key, now: datetime) -> Play:
    keying, course = play.keying, play.course
    if not course.sheet and play.deal.has_begun:
        course = replace(course, before_keys=keying.sheet)
    keying.press(key)
    return _following(replace(play, course=replace(course, keys=(*course.keys, key))), keying, now)


def unpressed(play: Play, now: datetime) -> Play:
    course, laid = play.course, play.deal.as_laid
    if not course.keys:
        raise Conflict("nothing_to_undo", "Nothing has been keyed in this round that can be taken back.")
    keying = Keying(play.version.engine, laid, course.before_keys or Sheet.of(laid))
    keying.replay()
    for key in course.keys[:-1]:
        keying.press(key)
    return _following(replace(play, course=replace(course, keys=course.keys[:-1])), keying, now)


def gains_by_correction(
    play: Play, meter: Pence | None, results: Sequence[HandResult]
) -> tuple[tuple[int, Pence], ...]:
    """Each seat that is due more, or less, than by what was first keyed. None is, if that makes no whole round."""
    if play.course.first_keyed is None:
        return ()
    keying = Keying(play.version.engine, play.deal, play.course.first_keyed)
    try:
        keying.replay()
        at_first = keying.engine.settle(replace(keying.deal, meter=meter))
    except Refused:
        return ()
    return tuple(
        (now.seat, now.net - was.net) for now, was in zip(results, at_first, strict=True) if now.net != was.net
    )


def _following(play: Play, keying: Keying, now: datetime) -> Play:
    changes = play.keying.sheet.changes_to(keying.sheet)
    undone = (
        *play.course.undone,
        *(Undone(now.astimezone(UTC), *change, after_result=play.course.has_shown_result) for change in changes),
    )
    if len(undone) > MOST_UNDONE or len(play.course.keys) > MOST_KEYS:
        raise Conflict("too_many_changes", "This round has been changed too often. Call a misdeal.")
    has_shown = play.course.has_shown_result or keying.engine.is_finished(keying.deal)
    first = (play.course.first_keyed or play.keying.sheet).going_on_with(keying.sheet) if undone else None
    course = replace(play.course, sheet=keying.sheet, undone=undone, first_keyed=first, has_shown_result=has_shown)
    return replace(play, deal=keying.deal, course=course, touched_at=now)
