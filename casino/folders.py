"""Where Pitbook keeps things on this machine."""

import errno
import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from casino import environment
from casino.refusals import Refused


def data_folder() -> Path:
    """One casino's own files."""
    return _folder("PITBOOK_HOME", "XDG_DATA_HOME", ".local/share")


def cache_folder() -> Path:
    """What can be made again, and serves every casino: odds counts and downloaded servers."""
    return _folder("PITBOOK_CACHE", "XDG_CACHE_HOME", ".cache")


def is_disk_full(error: BaseException | None) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def _folder(variable: str, xdg_variable: str, xdg_default: str) -> Path:
    return (
        environment.path(variable)
        or (environment.path(xdg_variable) or Path.home().resolve() / xdg_default) / "pitbook"
    )


def make_data_folder() -> Path:
    home = data_folder()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refused("bad_data_folder", f"Cannot use {home} as the data folder: {error.strerror}.") from None
    return home


@contextmanager
def written_whole(path: Path, *, mode: int = 0o600, replace: bool = True) -> Iterator[BinaryIO]:
    """A file that appears complete and on the disk, or not at all."""
    if path.exists() and not path.is_file():  # replacing /dev/null, say, would break the machine
        raise Refused("cannot_write", f"Cannot write {path}: it is not an ordinary file.")
    path = path.resolve()
    draft = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        nameless = _nameless_file(path.parent, mode)
        descriptor = nameless or os.open(draft, os.O_RDWR | os.O_CREAT | os.O_EXCL, mode)
    except OSError as error:
        raise Refused("cannot_write", f"Cannot write {path}: {error.strerror}.") from None
    try:
        with open(descriptor, "w+b") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
            if nameless:  # naming a folder, though unused, is what makes Python follow the link
                os.link(f"/proc/self/fd/{descriptor}", draft, src_dir_fd=descriptor)
        if replace:
            draft.replace(path)
        else:
            with suppress(FileExistsError):
                os.link(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _nameless_file(folder: Path, mode: int) -> int | None:
    """Linux can open a file that has no name yet, so that even a killed command leaves nothing behind."""
    with suppress(AttributeError, OSError):
        if Path("/proc/self/fd").is_dir():
            return os.open(folder, os.O_RDWR | os.O_TMPFILE, mode)
    return None


def secret(name: str, make: Callable[[], str] = lambda: secrets.token_urlsafe(48)) -> str:
    """A secret of this casino, made on first use. When two commands race, the first one's stands."""
    path = make_data_folder() / name
    if not path.exists():
        with written_whole(path, replace=False) as file:
            file.write(make().encode())
    return path.read_text().strip()
