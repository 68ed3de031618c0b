"""Checking an evidence pack, with no server and no trust in whoever made it."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from casino.progress import Progress, no_progress
from casino.refusals import Refused, quoted
from games.catalogue import engine_for
from games.engines.engine import Engine
from games.paytables.files import LARGEST_FILE, stored_paytable
from ledger.journal.events import Version, digest_of, write_line
from ledger.journal.replay import BookFault, BookReplay, Replay
from reports.evidence.signing import Contents, Forged, Signed, Statement, Stretch, read_signed

CHECKPOINT, ENTRIES = "checkpoint.json", "entries.jsonl"

# A hundred busy tables and two thousand machines write about 200 GB of entries in a month.
MOST_UNPACKED_BYTES = 512 * 1024**3
MOST_PACKED_TIMES = 100  # hashes do not compress, so true entries shrink about tenfold
LARGEST_CHECKPOINT = 16 * 1024**2
LONGEST_LINE = 256 * 1024


class EvidenceFault(Exception):
    """Something other than an entry is wrong."""


@dataclass
class CheckedPack:
    signed: Signed
    entries: int
    hands: int


def check_pack(path: Path, since: Statement | None = None, progress: Progress = no_progress) -> CheckedPack:
    """Raises BookFault or EvidenceFault at the first fault."""
    with _opened(path) as pack:
        signed = _checkpoint_in(pack)
        statement, contents = signed.statement, signed.statement.pack
        if statement.files:
            _check_files(pack, statement, since)
            return CheckedPack(signed, 0, 0)
        if contents is None:
            raise EvidenceFault(f"{CHECKPOINT} does not describe a pack.")
        _check_members(pack, {CHECKPOINT, ENTRIES, *contents.paytables})
        if since:
            _check_reach(statement, contents, since)
        whole_days = (
            (date.max, date.min) if contents.table else (contents.first_day or date.min, contents.last_day or date.max)
        )
        replay = Replay(dict(_paytables(pack, contents)), whole_days)
        total, done = sum(each.closing.length - each.opening.length for each in contents.books), 0
        with pack.open(ENTRIES) as file:
            lines = iter(partial(file.readline, LONGEST_LINE), b"")
            for stretch in contents.books:
                for _ in _replay_book(replay, stretch, lines, statement, since):
                    done += 1
                    if not done % 5000:
                        progress(done, total)
            if extra := next(lines, None):
                raise _added(extra, contents)
        replay.finish()
    return CheckedPack(signed, done, replay.hands)


def read_checkpoint(path: Path) -> Signed:
    """From a checkpoint file, or from inside an earlier pack."""
    if zipfile.is_zipfile(path):
        with _opened(path) as pack:
            return _checkpoint_in(pack)
    with path.open("rb") as file:
        try:
            return read_signed(file.read(LARGEST_CHECKPOINT))
        except Forged as error:
            raise Refused("bad_checkpoint", f"{path} cannot be used: {error}.") from None


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        pack = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
        raise Refused("bad_pack", f"{path} is not an evidence pack: it is not a ZIP file, or is cut short.") from None
    with pack:
        unpacked = sum(member.file_size for member in pack.infolist())
        if unpacked > min(MOST_UNPACKED_BYTES, LARGEST_CHECKPOINT + MOST_PACKED_TIMES * path.stat().st_size):
            raise Refused("too_large", f"{path} unpacks to {unpacked // 1024**2:,} MB, more than a true pack could.")
        if not {CHECKPOINT, ENTRIES} & {*pack.namelist()}:
            raise Refused("bad_pack", f"{path} is not an evidence pack: it holds no {CHECKPOINT}.")
        try:
            yield pack
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
            raise EvidenceFault(f"The pack is damaged: {error}.") from None


def _read(pack: zipfile.ZipFile, name: str, most: int) -> bytes:
    if name not in pack.namelist():
        raise EvidenceFault(f"{name} is missing from the pack.")
    with pack.open(name) as file:
        return file.read(most)


def _checkpoint_in(pack: zipfile.ZipFile) -> Signed:
    try:
        return read_signed(_read(pack, CHECKPOINT, LARGEST_CHECKPOINT))
    except Forged as error:
        raise EvidenceFault(f"{CHECKPOINT} was changed: {error}.") from None


def _check_files(pack: zipfile.ZipFile, statement: Statement, since: Statement | None) -> None:
    """Of a month's pack, which holds reports and no entries."""
    if since:
        advice = "Give it to --since instead, with an evidence pack."
        raise Refused("no_entries", f"A month's pack holds no entries to set against {since}. {advice}")
    _check_members(pack, {CHECKPOINT, *statement.files})
    for name, digest in statement.files.items():
        with pack.open(name) as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != digest:  # type: ignore[arg-type]
                raise EvidenceFault(f"{quoted(name)} was changed: its hash is not the one in the checkpoint.")


def _check_members(pack: zipfile.ZipFile, expected: set[str]) -> None:
    """A file that nothing signs could mislead an auditor who searches the pack."""
    for member in pack.infolist():
        if not member.is_dir():
            if member.filename not in expected:
                raise EvidenceFault(
                    f"{quoted(member.filename)} was added to the pack: the checkpoint does not sign it."
                )
            expected.remove(member.filename)
    if expected:
        raise EvidenceFault(f"{min(expected)} is missing from the pack.")


def _paytables(pack: zipfile.ZipFile, contents: Contents) -> Iterator[tuple[Version, Engine]]:
    for name, digest in contents.paytables.items():
        source = _read(pack, name, LARGEST_FILE)
        if digest_of(source) != digest or not Path(name).stem.isdecimal():
            raise EvidenceFault(f"{name} was changed: its hash is not the one in the checkpoint.")
        paytable = stored_paytable(source.decode(errors="replace"))
        yield Version(paytable.name, int(Path(name).stem), digest), engine_for(paytable)


def _check_reach(statement: Statement, contents: Contents, since: Statement) -> None:
    """The pack can vouch for an earlier head only if it holds the chain from there to its own."""
    if since.identity != statement.identity:
        raise EvidenceFault(f"The pack is from {quoted(statement.casino)}, and {since} from another casino.")
    stretches = {stretch.book: stretch for stretch in contents.books}
    if not contents.table and (left_out := statement.books.keys() - stretches.keys()):
        raise EvidenceFault(f"The book {min(left_out)} is missing from the pack.")
    for name, earlier in since.books.items():
        now = statement.books.get(name)
        if earlier.length > (now.length if now else 0):
            raise BookFault(
                name, (now.length if now else 0) + 1, f"it is missing, and {since} has the book {earlier.length} long"
            )
        if now and now.length == earlier.length and now.head != earlier.head and name not in stretches:
            raise BookFault(name, now.length, f"it, or one before it, was rewritten since {since}")
        stretch = stretches.get(name)
        if stretch and earlier.length and not stretch.opening.length <= earlier.length <= stretch.closing.length:
            advice = (
                "Export a pack whose period holds that moment. If its day had been closed by then, take in the next."
            )
            raise Refused(
                "out_of_reach",
                f"The pack does not reach entry {earlier.length} of {name}, where {since} stands. {advice}",
            )


def _replay_book(
    replay: Replay, stretch: Stretch, lines: Iterator[bytes], statement: Statement, since: Statement | None
) -> Iterator[None]:
    chain, closing = BookReplay(replay, stretch.book, stretch.opening), stretch.closing
    if sum(stretch.opening.balances.values()) or (not stretch.opening.length and stretch.opening.balances):
        raise BookFault(stretch.book, stretch.opening.length, "the opening balances after it cannot be right")
    earlier = since.books.get(stretch.book) if since else None
    while True:
        if earlier and earlier.length == chain.length and earlier.head != chain.head:
            raise BookFault(stretch.book, chain.length, f"it, or one before it, was rewritten since {since}")
        if chain.length >= closing.length or not (line := next(lines, None)):
            break
        chain.take(line.removesuffix(b"\n"))
        yield
    chain.must_end_at(closing.length, closing.head, "the checkpoint")
    if chain.position.balances != closing.balances:
        raise BookFault(stretch.book, chain.length, "the balances after it are not the ones in the checkpoint")
    whole = statement.books.get(stretch.book)
    if (
        whole is None
        or whole.length < closing.length
        or (whole.length == closing.length and whole.head != closing.head)
    ):
        raise BookFault(stretch.book, chain.length, "the checkpoint's own head for the book disagrees with it")


def _added(line: bytes, contents: Contents) -> Exception:
    for stretch in contents.books:
        if line.startswith(b'{"book":' + write_line(stretch.book)):
            return BookFault(stretch.book, stretch.closing.length + 1, "it was added: the checkpoint does not sign it")
    return EvidenceFault(f"A line was added to the end of {ENTRIES}.")
