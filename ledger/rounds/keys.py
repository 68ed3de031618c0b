"""An open round after one more key, or one fewer. Whatever either takes away is kept."""

from datetime import UTC, datetime

from msgspec.structs import replace

from casino.refusals import Conflict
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


def _following(play: Play, keying: Keying, now: datetime) -> Play:
    changes = play.keying.sheet.changes_to(keying.sheet)
    undone = (
        *play.course.undone,
        *(Undone(now.astimezone(UTC), *change, after_result=play.course.has_shown_result) for change in changes),
    )
    if len(undone) > MOST_UNDONE or len(play.course.keys) > MOST_KEYS:
        raise Conflict("too_many_changes", "This round has been changed too often. Call a misdeal.")
    has_shown = play.course.has_shown_result or keying.engine.is_finished(keying.deal)
    course = replace(play.course, sheet=keying.sheet, undone=undone, has_shown_result=has_shown)
    return replace(play, deal=keying.deal, course=course, touched_at=now)
