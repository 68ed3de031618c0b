"""How large a hand log may be. A hundred busy tables deal about ten million hands in a month."""

from casino.refusals import Refused

MOST_BYTES = 4 * 1024**3
MOST_ROWS = 20_000_000
MOST_FIGURES = 500_000  # rows of counts or meters, which are held in memory to be put in order
LONGEST_LINE = 64 * 1024
LONGEST_FIELD = 100  # of a reference; other known columns are given twice this
MOST_UNPACKED_BYTES = 768 * 1024**2  # of an XLSX file: Excel's last row, with every column filled
MOST_WORKBOOK_MEMORY = 2 * 1024**3
HEADER_WITHIN = 100  # rows from the top
MOST_FAULTS_LISTED = 1000


def too_large(what: str, most: int) -> Refused:
    return Refused("too_large", f"{what} is more than the {most // 1024**2:,} MB allowed. Split the log.")
