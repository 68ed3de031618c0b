"""The options that every command which reads a hand log takes."""

from argparse import ArgumentParser
from pathlib import Path

from ledger.handlogs.reader import DATE_ORDERS


def add_hand_log_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a hand log, as CSV or XLSX")
    parser.add_argument("--date-order", choices=DATE_ORDERS, help="how to read 03/04/2026; default: as the file shows")
    parser.add_argument("--decimal-mark", choices=(".", ","), help="how to read 1,250; default: as the file shows")
