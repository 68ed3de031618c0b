"""The type that PDFs are set in."""

from functools import cache
from importlib.resources import files
from typing import Any

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

PLAIN, BOLD = "SourceSansPro-Regular", "SourceSansPro-Semibold"


@cache
def font_named(name: str) -> Any:
    font = TTFont(name, str(files("font_source_sans_pro") / "files" / f"{name}.ttf"))
    pdfmetrics.registerFont(font)
    return font


def printable_in_pdf(text: str) -> str:
    """The font has Latin, Greek and Cyrillic. Any other letter is given by its number, and never dropped."""
    if text.isascii() and text.isprintable():
        return text
    glyphs = font_named(PLAIN).face.charToGlyph
    letters = " ".join(text.split())
    return "".join(each if ord(each) in glyphs and each.isprintable() else f"[U+{ord(each):04X}]" for each in letters)
