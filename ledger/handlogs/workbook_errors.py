"""Cells such as #DIV/0!, which calamine reads as empty. An empty stake is no bet, so they have to be found."""

import re
import zipfile
from collections import defaultdict
from functools import partial, reduce
from xml.etree import ElementTree

_BAD_CELL = re.compile(
    rb"""<c\ r="([A-Z]+)(\d+)"(?:
        [^>]*\ t="e"[^>]*>(?:<f[^>]*>(?:[^<]*</f>)?)?(?:<v>([^<]*))?
        | (?![^>]*\ t="str")[^>]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v\ ?/>|<v></v>)?</c>  # a formula never worked out
    )""",
    re.VERBOSE,
)


def cells_in_error(path: str, sheet: str) -> dict[int, dict[int, str]]:
    """By line, counted from 1, and column, counted from 0."""
    errors: defaultdict[int, dict[int, str]] = defaultdict(dict)
    with zipfile.ZipFile(path) as archive, archive.open(_part_of(archive, sheet)) as file:
        rest = b""
        for block in iter(partial(file.read, 1 << 22), b""):
            rows, _, rest = (rest + block).rpartition(b"</row>")
            if b't="e"' in rows or b"<f" in rows:
                for letters, line, error in _BAD_CELL.findall(rows):
                    column = reduce(lambda number, letter: 26 * number + letter - ord("@"), letters, 0) - 1
                    errors[int(line)][column] = error.decode(errors="replace") or "#NO VALUE"
    return errors


def _part_of(archive: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    link = next(v for each in sheets if each.get("name") == sheet for k, v in each.attrib.items() if k.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return target[1:] if target.startswith("/") else f"xl/{target}"
