"""Turning a file's bytes into text, for every reader."""

import codecs
from functools import partial
from typing import IO

from casino.refusals import Refused, quoted

ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Windows-1252 (Western Europe)",
    "cp1250": "Windows-1250 (Central Europe)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1257": "Windows-1257 (Baltic)",
    "iso8859-2": "ISO 8859-2 (Central Europe)",
    "iso8859-15": "ISO 8859-15 (Western Europe)",
    "mac-roman": "Mac Roman",
    "cp850": "DOS 850 (Western Europe)",
    "cp852": "DOS 852 (Central Europe)",
    "gb18030": "GB 18030 (Simplified Chinese)",
    "cp950": "Big5 (Traditional Chinese)",
    "cp932": "Shift JIS (Japanese)",
    "cp949": "Windows-949 (Korean)",
}

# A few names cannot tell one code page from another, so only one is ever assumed. The others have to be named.
_CANDIDATES = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_ENOUGH = 64 * 1024


def encoding_of(file: IO[bytes]) -> str:
    import chardet

    return chardet.detect(_sample(file), include_encodings=_CANDIDATES, compat_names=False)["encoding"] or "utf-8"


def encoding_named(name: str) -> str:
    """`Windows-1250` is `cp1250`."""
    try:
        "".encode(name)  # Python also has codecs, such as hex, that are not for text
    except (LookupError, ValueError):
        raise Refused("bad_encoding", f"{quoted(name)} is not an encoding. Some are: {', '.join(ENCODINGS)}.") from None
    return codecs.lookup(name).name


def title_of(encoding: str) -> str:
    return ENCODINGS.get(encoding, encoding.upper())


def _sample(file: IO[bytes]) -> bytes:
    """The top of the file and its first accented line, which may be gigabytes further on."""
    sample = bytearray()
    for line in iter(partial(file.readline, _ENOUGH), b""):
        if not line.isascii():
            sample += line
            sample += file.read(8 - len(sample) % 4)  # to end on a whole letter, which may take four bytes
            break
        if len(sample) < _ENOUGH:
            sample += line
    # chardet takes a title such as "BMW night" for the start of a picture.
    return b"    " + sample if sample[:1].isalnum() else bytes(sample)
