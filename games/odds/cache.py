"""Counts are kept on disk, as they take seconds to make and never change."""

import contextlib
import io
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from casino.folders import cache_folder, written_whole
from casino.refusals import Refused
from games.odds.enumeration import Array

EDITION = 1  # goes up when the meaning of any cached array changes
_CHECKSUM_SIZE = 4

Counts = dict[str, Array]


@cache
def counted(count: Callable[[bool], Counts], ace_low: bool) -> Counts:
    """`count(ace_low)`, kept under the function's name."""
    return kept(f"{count.__name__}-{'ace-low' if ace_low else 'ace-high'}", lambda: count(ace_low))


def kept(name: str, count: Callable[[], Counts]) -> Counts:
    """`count()`, from the disk if it is there and whole."""
    path = cache_folder() / "odds" / f"{name}-{EDITION}.counts"  # a checksum, and then a NumPy archive
    with contextlib.suppress(OSError), path.open("rb") as file:
        if file.read(_CHECKSUM_SIZE) == _checksum(content := file.read()):
            with np.load(io.BytesIO(content)) as arrays:
                return dict(arrays)
    counts = count()
    with contextlib.suppress(OSError, Refused):  # with nowhere to write, odds are slower but still right
        _save(path, counts)
    return counts


def _save(path: Path, counts: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez(archive := io.BytesIO(), **counts)
    with written_whole(path, mode=0o644) as file:
        file.writelines([_checksum(content := archive.getvalue()), content])


def _checksum(content: bytes) -> bytes:
    """The archive's own checks miss damage to its list of arrays, and to a header that then claims a smaller shape."""
    return zlib.crc32(content).to_bytes(_CHECKSUM_SIZE)
