"""Keeping users' text from becoming a formula when a CSV file is opened."""

_FORMULA_STARTS = frozenset("=+-@\t\r\n＝＋－＠")


def as_text(value: str) -> str:
    return f"'{value}" if value[:1] in _FORMULA_STARTS or value.lstrip()[:1] in _FORMULA_STARTS else value
