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
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import IO, Any

from casino.launcher.programs import own_environment
from casino.refusals import Refused, quoted
from ledger.handlogs.bounds import MOST_UNPACKED_BYTES, MOST_WORKBOOK_MEMORY, too_large
from ledger.handlogs.columns import REQUIRED, Cell, Row, column_named, likeliest_header
from ledger.handlogs.workbook_errors import cells_in_error

_REFUSED = 2


class Workbook:
    def __init__(self, path: Path) -> None:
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
            command = [sys.executable, "-P", "-m", __name__, str(path.resolve())]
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


def _unpack(path: str, out: IO[bytes]) -> None:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with open(path, "rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        sheets = {name: workbook.get_sheet_by_name(name) for name in workbook.sheet_names}
    except CalamineError as error:
        raise Refused("bad_file", f"This is not a workbook that can be read: {error}.") from None
    headers = {name: likeliest_header(_rows(sheet)) for name, sheet in sheets.items()}
    logs = [name for name, (_, (_, cells)) in headers.items() if {*REQUIRED, "cards"} <= {*map(column_named, cells)}]
    if len(logs) > 1:
        names = " and ".join(map(quoted, logs))
        raise Refused("bad_file", f"The sheets {names} are each a hand log. Put them on one sheet, or in two files.")
    name = logs[0] if logs else max(headers, key=lambda name: headers[name][0])
    rows = _rows(sheets[name], cells_in_error(path, name))
    while some := list(islice(rows, 1000)):
        pickle.dump(some, out)


def _rows(sheet: Any, errors: Mapping[int, Mapping[int, str]] | None = None) -> Iterator[Row]:
    if sheet.start is not None:
        for line, cells in enumerate(sheet.iter_rows(), start=1):
            row = [_cell(cell) for cell in cells]
            for column, error in (errors or {}).get(line, {}).items():
                if 0 <= column - sheet.start[1] < len(row):
                    row[column - sheet.start[1]] = error
            yield line, row


def _cell(value: object) -> Cell:
    if isinstance(value, datetime):  # Excel keeps a time as a float, so 20:02:00 may come back a hair short
        return (value + timedelta(milliseconds=500)).replace(microsecond=0)
    if isinstance(value, date):
        return datetime.combine(value, time())
    return float(value) if isinstance(value, int | float) and not isinstance(value, bool) else str(value)


if __name__ == "__main__":
    with suppress(ValueError, OSError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MOST_WORKBOOK_MEMORY, MOST_WORKBOOK_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        _unpack(sys.argv[1], sys.stdout.buffer)
    except Refused as refusal:
        print(refusal, file=sys.stderr)
        sys.exit(_REFUSED)
