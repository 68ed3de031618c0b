"""Small hand logs, written and read in a few words."""

import io
import zipfile

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile

from ledger.handlogs.reader import LONDON, Conventions, HandLog
from tests.support.floor import run
from tests.support.play import DATA

FILES = DATA / "faults"
HAND = {
    "round": "R1",
    "played_at": "2026-09-14 20:02",
    "table": "T1",
    "paytable": "three-card-poker",
    "stake": 10,
    "side_stake": "",
    "cards": "8H 5D 2S",
    "house_cards": "KS 9D 4C",
    "decisions": "play",
    "player": "Zoë",
    "dealer": "",
}
HEADER = ",".join(HAND)


def text(*hands, header=HEADER):
    """Each hand is what differs from HAND."""
    rows = ({**HAND, "round": f"R{n}", **hand} for n, hand in enumerate(hands or [{}], start=1))
    return "\r\n".join([header, *(",".join(map(str, row.values())) for row in rows), ""])


def workbook(*hands, formats=(), xml=()):
    book = openpyxl.Workbook()
    book.active.append(list(HAND))
    for n, hand in enumerate(hands, start=1):
        book.active.append([cell or None for cell in {**HAND, "round": f"R{n}", **hand}.values()])
    for cell, format in formats:
        book.active[cell].number_format = format
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as before, zipfile.ZipFile(content := io.BytesIO(), "w") as after:
        for name in before.namelist():
            part = before.read(name).decode()
            for old, new in xml if name.endswith("sheet1.xml") else ():
                assert old in part
                part = part.replace(old, new)
            after.writestr(name, part)
    return content.getvalue()


def read(path, **conventions):
    log = HandLog(path, Conventions(**conventions))
    rounds = list(log.rounds())
    log.raise_faults()
    return rounds, " ".join(log.notes)


def times(path):
    return [f"{round.played_at.astimezone(LONDON.zone):%d %b %H:%M}" for round in read(path)[0]]


def players(path, **conventions):
    return [hand.player for round in read(path, **conventions)[0] for hand in round.deal.hands]


def upload(browser, path, **chosen):
    return browser.post("/admin/import/", {"file": SimpleUploadedFile(path.name, path.read_bytes()), **chosen})


COUNTS, METERS = "gaming_day,table,game,drop,win", "read_at,machine,staked,won,hand_pays,cash_in,tickets_in,tickets_out"


def import_figures(folder, kind, *rows, header=None, options=()):
    path = folder / f"{kind}.csv"
    path.write_text("\n".join([header or {"counts": COUNTS, "meters": METERS}[kind], *rows, ""]))
    return run("import", path, f"--kind={kind}", *options)
