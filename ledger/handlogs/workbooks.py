"""Rows from an XLSX file.

A few kilobytes of workbook can ask for gigabytes of cells, so it is read in a process of its own,
under a cap on memory, into a scratch file.
"""

import pickle
import resource
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import IO, Any

from casino.launcher.programs import own_environment
from casino.refusals import Refused, quoted
from ledger.handlogs.bounds import MOST_UNPACKED_BYTES, MOST_WORKBOOK_MEMORY, too_large
from ledger.handlogs.columns import LAYOUTS, Cell, Layout, Row
from ledger.handlogs.markings import Markings

_REFUSED = 2


class Workbook:
    def __init__(self, path: Path, layout: Layout) -> None:
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
                    raise too_large("Unpacked, this workbook", MOST_UNPACKED_BYTES)
                if "xl/workbook.xml" not in archive.namelist():
                    raise Refused("bad_file", "This is a ZIP file, but not an XLSX workbook. Save it as XLSX or CSV.")
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise Refused("bad_file", "This workbook is damaged or cut short.") from None
        self._scratch = tempfile.TemporaryDirectory()
        self._rows = Path(self._scratch.name, "rows")
        with self._rows.open("wb") as rows:
            command = [sys.executable, "-P", "-m", __name__, str(path.resolve()), layout.kind]
            done = subprocess.run(command, stdout=rows, stderr=subprocess.PIPE, env=own_environment(), text=True)
        if done.returncode == _REFUSED:
            raise Refused("bad_file", done.stderr.strip())
        if done.returncode:
            most = f"{MOST_WORKBOOK_MEMORY // 1024**2:,} MB"
            raise Refused("too_large", f"This workbook is damaged, or needs more than the {most} of memory allowed.")

    def __iter__(self) -> Iterator[Row]:
        with self._rows.open("rb") as rows, suppress(EOFError):
            while True:
                yield from pickle.load(rows)


def _unpack(path: str, layout: Layout, out: IO[bytes]) -> None:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with open(path, "rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        sheets = {name: workbook.get_sheet_by_name(name) for name in workbook.sheet_names}
    except CalamineError as error:
        raise Refused("bad_file", f"This is not a workbook that can be read: {error}.") from None
    headers = {name: layout.likeliest_header(_rows(sheet)) for name, sheet in sheets.items()}
    logs = [name for name, (_, (_, cells)) in headers.items() if layout.is_headed_by(cells)]
    if len(logs) > 1:
        names = " and ".join(map(quoted, logs))
        raise Refused(
            "bad_file", f"The sheets {names} are each {layout.title}. Put them on one sheet, or in two files."
        )
    name = logs[0] if logs else max(headers, key=lambda name: headers[name][0])
    rows = _marked(sheets[name], Markings(path, name), layout)
    while some := list(islice(rows, 1000)):
        pickle.dump(some, out)


def _rows(sheet: Any) -> Iterator[tuple[int, list[Cell]]]:
    if sheet.start is not None:
        for line, cells in enumerate(sheet.iter_rows(), start=1):
            yield line, [_cell(cell) for cell in cells]


def _marked(sheet: Any, markings: Markings, layout: Layout) -> Iterator[Row]:
    """The rows as they show on the screen. A column's currency goes into its heading."""
    _, (header_line, _) = layout.likeliest_header(_rows(sheet))
    first_column = sheet.start[1] if sheet.start else 0
    for line, row in _rows(sheet):
        errors = markings.errors.pop(line, {})
        for n, cell in enumerate(row):
            column = first_column + n
            if column in errors:
                row[n] = errors[column]
            elif type(cell) is date and (line, column) in markings.midnights:
                row[n] = datetime.combine(cell, time())
            elif line == header_line and layout.column_named(cell) in layout.money:
                row[n] = " ".join([str(cell), *(f"({unit})" for unit in sorted(markings.currencies[column]))])
        yield line, row
    for line, errors in markings.errors.items():  # calamine stops at the last row with a value in it
        if len(errors) > len(layout.money):  # so not a row of totals
            raise Refused("bad_file", f"Line {line} has formulas with no values. Open the workbook, and save it again.")


def _cell(value: object) -> Cell:
    if isinstance(value, datetime):  # Excel keeps a time as a float, so 20:02:00 may come back a hair short
        return (value + timedelta(milliseconds=500)).replace(microsecond=0)
    if isinstance(value, date):
        return value
    return float(value) if isinstance(value, int | float) and not isinstance(value, bool) else str(value)


if __name__ == "__main__":
    with suppress(ValueError, OSError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MOST_WORKBOOK_MEMORY, MOST_WORKBOOK_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        _unpack(sys.argv[1], LAYOUTS[sys.argv[2]], sys.stdout.buffer)
    except Refused as refusal:
        print(refusal, file=sys.stderr)
        sys.exit(_REFUSED)
