"""A paper as a PDF."""

from collections.abc import Sequence
from functools import partial
from typing import Any, BinaryIO
from xml.sax.saxutils import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, KeepInFrame, PageTemplate, Paragraph, Spacer, Table

from reports.definitions.report import NOT_FINAL
from reports.writers.fonts import BOLD, PLAIN, font_named, printable_in_pdf
from reports.writers.paper import Panel, Paper
from reports.writers.sheet import Heading

MARGIN, GUTTER, TYPE = 40, 20, 9
WIDTH, HEIGHT = A4[0] - 2 * MARGIN, A4[1] - 2 * MARGIN - 14
INK, SOFT, RULE, AMBER = map(HexColor, ("#1c2430", "#5b6675", "#d5dae0", "#8a5a00"))
_TIGHT = [(side, (0, 0), (-1, -1), 0) for side in ("LEFTPADDING", "RIGHTPADDING")] + [
    ("VALIGN", (0, 0), (-1, -1), "TOP")
]


def write_pdf(paper: Paper, heading: Heading, out: BinaryIO) -> None:
    facts = heading.facts
    story = [
        _text(f"{paper.title}  ·  {heading.casino}", BOLD, 17),
        _text(f"{facts['Period']}  ·  {heading.currency}", size=11),
        Spacer(0, 4),
        *(_text(f"{n}: {note}", *((BOLD, 10, AMBER) if n == NOT_FINAL else ())) for n, note in paper.notes.items()),
        Spacer(0, 10),
        _headlines(paper.headlines),
    ]
    for band in paper.bands:
        story.append(Spacer(0, 12))
        if len(band) == 1:
            story.append(_panel(band[0], WIDTH))
        else:
            half = (WIDTH - GUTTER) / 2
            story.append(
                Table([[_panel(band[0], half), "", _panel(band[1], half)]], [half, GUTTER, half], style=_TIGHT)
            )
    frame = Frame(MARGIN, MARGIN + 14, WIDTH, HEIGHT, 0, 0, 0, 0)
    foot = [heading.title, facts["Period"], NOT_FINAL * (NOT_FINAL in paper.notes), f"Made {facts['Made']}"]
    pages = PageTemplate(frames=[frame], onPage=partial(_draw_foot, [*filter(None, foot), facts["Software"]]))
    document = BaseDocTemplate(
        out, pagesize=A4, pageTemplates=[pages], title=f"{paper.title}, {heading.casino}", initialFontName=PLAIN
    )
    document.build([KeepInFrame(WIDTH, HEIGHT, story, mode="shrink")] if paper.is_one_page else story)


def _headlines(headlines: dict[str, str]) -> Any:
    rows = [[_text(name, colour=SOFT) for name in headlines], [_text(big, BOLD, 15) for big in headlines.values()]]
    return Table(rows, WIDTH / len(headlines), style=[*_TIGHT, ("BOTTOMPADDING", (0, 0), (-1, 0), -2)])


def _panel(panel: Panel, width: float) -> Any:
    """One table, so that its title goes with it to the next page."""
    body = [*([(panel.headings, False)] if panel.headings else []), *panel.lines] if panel.rows else []
    across = len(body[0][0]) if body else 1
    cells = [[_text(": ".join(filter(None, [panel.title, panel.verdict])), BOLD, 11)]]
    for number, (row, is_total) in enumerate(body):
        colour = SOFT if panel.headings and not number else INK
        font = BOLD if is_total else PLAIN
        cells.append([_text(cell, font, TYPE, colour, is_figure=n >= panel.words) for n, cell in enumerate(row)])
    style = [*_TIGHT, ("SPAN", (0, 0), (-1, 0)), ("LINEBELOW", (0, 0), (-1, len(body)), 0.4, RULE)]
    style += [(side, (0, 0), (-1, -1), 2) for side in ("TOPPADDING", "BOTTOMPADDING")]
    if panel.note:
        cells.append([_text(panel.note, size=8.5, colour=SOFT)])
        style.append(("SPAN", (0, -1), (-1, -1)))
    rows = [row + [""] * (across - len(row)) for row in cells]
    widths = _widths([row for row, _ in body], panel.words, width) if body else [width]
    return Table(rows, widths, style=style, repeatRows=1 + bool(panel.headings and body), rowSplitRange=(8, -4))


def _widths(rows: list[Sequence[str]], words: int, width: float) -> list[float]:
    """Where they do not all fit, it is the last column of words that wraps."""
    widths = [max(map(_width, column)) + 10 for column in zip(*rows, strict=True)]
    widths[words - 1] -= min(max(0, sum(widths) - width), max(0, widths[words - 1] - width / 5))
    return [each * width / sum(widths) for each in widths]


def _draw_foot(parts: list[str], canvas: Any, document: Any) -> None:
    words = printable_in_pdf("  ·  ".join(parts))
    canvas.setFont(PLAIN, min(8, (WIDTH - 40) * TYPE / _width(words)))
    canvas.drawString(MARGIN, MARGIN - 8, words)
    canvas.setFont(PLAIN, 8)
    canvas.drawRightString(MARGIN + WIDTH, MARGIN - 8, f"Page {document.page}")


def _text(words: str, font: str = PLAIN, size: float = TYPE, colour: Any = INK, *, is_figure: bool = False) -> Any:
    looks = {"fontName": font_named(font).fontName, "fontSize": size, "leading": 1.25 * size, "textColor": colour}
    style = ParagraphStyle("", alignment=TA_RIGHT if is_figure else TA_LEFT, **looks)
    return Paragraph(escape(printable_in_pdf(words)), style)  # or ReportLab would read a user's text as markup


def _width(words: str) -> float:
    return float(font_named(BOLD).stringWidth(printable_in_pdf(words), TYPE))
