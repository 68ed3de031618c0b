import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from casino.commands import PitbookCommand
from casino.progress import Progress
from casino.refusals import printable
from ledger.journal.replay import BookFault
from reports.evidence.keys import read_public_key
from reports.evidence.reading import EvidenceFault, check_pack, read_checkpoint
from reports.evidence.signing import Signed, Statement


class Command(PitbookCommand):
    help = "Check the books, or an evidence pack with no server. Exits 1 at a fault."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("pack", nargs="?", type=Path, help="an evidence pack; default: the casino's database")
        parser.add_argument("--key", type=Path, metavar="FILE", help="the public key that must have signed it")
        parser.add_argument(
            "--since", type=Path, metavar="CHECKPOINT", help="an earlier checkpoint, or an earlier pack"
        )

    def handle(self, *, pack: Path | None, key: Path | None, since: Path | None, **_: Any) -> None:
        self.pinned = read_public_key(key) if key else None
        try:
            earlier = self.vouched_for(read_checkpoint(since), "The earlier checkpoint") if since else None
            with self.progress("Verifying") as progress:
                lines = self.check_pack(pack, earlier, progress) if pack else self.check_database(earlier, progress)
        except (BookFault, EvidenceFault) as fault:
            self.stdout.write(f"FAULT: {fault}")
            sys.exit(1)
        if earlier:
            lines.append(f"The books that were checked have only grown since {earlier}.")
        self.stdout.write("\n".join(lines))

    def check_pack(self, pack: Path, earlier: Statement | None, progress: Progress) -> list[str]:
        checked = check_pack(pack, earlier, progress)
        statement = self.vouched_for(checked.signed, "The pack")
        if statement.pack is None:
            held = f"Sound: its {len(statement.files)} files are the ones that were signed. It holds no entries."
            return [held, printable(f"{statement.casino}: {statement.occasion}."), self.signer(checked.signed)]
        days = f"{statement.pack.first_day or 'the beginning'} to {statement.pack.last_day or statement.made_at.date()}"
        return [
            sound(len(statement.pack.books), checked.entries, checked.hands),
            printable(f"{statement.casino}, {statement.pack.table or 'all tables'}, from {days}."),
            self.signer(checked.signed),
        ]

    def check_database(self, earlier: Statement | None, progress: Progress) -> list[str]:
        # Only now is there any need of Django's apps, or of a data folder.
        from casino.launcher.opening import start_django

        start_django(make=False)
        from casino.launcher.database import database, whereabouts
        from reports.evidence.database import check_database

        with database(make=False):
            audit, latest = check_database(earlier, progress)
        if audit.faults:
            raise EvidenceFault("\nFAULT: ".join(map(str, audit.faults)))
        if not audit.books:
            self.say(f"The casino in {whereabouts()} has no books yet.")
        lines = [sound(audit.books, audit.entries, audit.hands)]
        if latest:
            lines += [f"They agree with {self.vouched_for(latest, 'The latest checkpoint')}.", self.signer(latest)]
        elif self.pinned:
            lines.append("No checkpoint has been signed yet, so there is nothing to check the key against.")
        return lines

    def vouched_for(self, signed: Signed, what: str) -> Statement:
        if self.pinned not in (None, signed.public_key):
            raise EvidenceFault(f"{what} is signed by another key, {signed.public_key}, and not by the one given.")
        return signed.statement

    def signer(self, signed: Signed) -> str:
        if self.pinned:
            return f"Signed by the key given, {signed.public_key}."
        return f"The signer is unconfirmed: it is {signed.public_key}. Pin the casino's key with --key."


def sound(books: int, entries: int, hands: int) -> str:
    return f"Sound: {entries:,} entries in {books:,} books balance and chain, and {hands:,} hands replay by the rules."
