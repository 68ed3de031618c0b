"""A report's rows as HTML. A template would take longer over these cells than the report took to make them."""

from collections.abc import Sequence

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from reports.definitions.report import Column, Report

_SHORT, _LONG = 20, 45  # letters: short text is never wrapped, and long text is given room


def as_table(report: Report, lines: Sequence[Sequence[str]], totals: Sequence[str] | None) -> SafeString:
    """Each row has its main columns across the table, and its details by name beneath them."""
    columns, headings = report.columns, [column.heading for column in report.columns]
    styles = [_style(column, max(len(line[n]) for line in lines)) for n, column in enumerate(columns)]
    across = [n for n, column in enumerate(columns) if column.name not in report.details]
    beneath = [n for n in range(len(columns)) if n not in across]

    def row(line: Sequence[str], kind: str = "") -> tuple[str, str, str]:
        facts = list(zip(styles, headings, map(_shown, columns, line), strict=True))
        cells = format_html_join("", '<td class="{}" data-label="{}">{}</td>', (facts[n] for n in across))
        details = format_html_join(
            "", '<div class="{}"><dt>{}</dt> <dd>{}</dd></div>', (facts[n] for n in beneath if line[n])
        )
        under = format_html('<tr class="details"><td colspan="{}"><dl>{}</dl></td></tr>', len(across), details)
        return kind, cells, under if details else ""

    rows = [*map(row, lines), *([row(totals, "total")] if totals else [])]
    return format_html(
        '<table class="dense stacks"><tr>{}</tr>{}</table>',
        format_html_join("", '<th class="{}">{}</th>', ((styles[n], headings[n]) for n in across)),
        format_html_join("\n", '<tr class="{}">{}</tr>{}', rows),
    )


def _shown(column: Column, cell: str) -> str:
    return format_html_join("", "<p>{}</p>", zip(cell.split("; "))) if column.is_list and cell else cell


def _style(column: Column, longest: int) -> str:
    if column.is_number:
        return "figure"
    return "whole" if longest <= _SHORT else "wraps" if longest <= _LONG else "wraps long"
