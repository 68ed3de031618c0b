"""How Pitbook says no: a sentence for people and a stable code for programs."""


class Refused(Exception):
    """The input is wrong. `field`, `seat` and `bet` say where, when that is known."""

    def __init__(self, code: str, message: str, *, field: str = "", seat: int | None = None, bet: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.field = field
        self.seat = seat
        self.bet = bet

    def leave_a_record(self) -> None:
        """Called once the refused work has been rolled back. Most refusals leave none."""


class Conflict(Refused):
    """The input is well formed, but the floor is in no state to take it."""


class Forbidden(Refused):
    """This person or terminal may not do this."""


def quoted(value: object, limit: int = 60) -> str:
    """A user's value, cut short and stripped of control characters, for use in a message."""
    text = printable(str(value))
    return f"“{text[:limit]}…”" if len(text) > limit else f"“{text}”"


def printable(text: str) -> str:
    """Spell out the characters that could drive a terminal or split a line."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
