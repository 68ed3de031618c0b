import hashlib
import io
import json
import zipfile
from datetime import timedelta
from unittest import mock

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from django.core.management import call_command
from django.utils.timezone import now
from msgspec.structs import replace

from casino.approvals.procedures import sign as approve
from casino.models import Casino
from games.cards import DECK
from ledger.rounds.play import settle_whole_round
from ledger.rounds.voids import ask_to_void
from reports.evidence.database import check_database
from reports.evidence.keys import signing_key
from reports.evidence.reading import EvidenceFault
from reports.evidence.signing import Head, read_signed, sign
from tests.support.floor import behind_the_triggers, refused, run, stacked
from tests.support.play import PAIR_OF_SEVENS, ROULETTE, STUD_DEALER, WORKED, chips, deal, hand

STRAIGHT_FLUSH = deal(STUD_DEALER, hand("5D 6D 7D 8D 9D", "raise", 5, 1))


class Pack:
    def __init__(self, path, *options):
        run("export", "evidence", f"--output={path}", *options)
        self.path = path
        with zipfile.ZipFile(path) as pack:
            self.files = {name: pack.read(name) for name in pack.namelist()}
        self.lines = self.files["entries.jsonl"].splitlines()

    def at(self, book, number):
        return next(
            n
            for n, line in enumerate(self.lines)
            if line.startswith(b'{"book":"%s","number":%d,' % (book.encode(), number))
        )

    def edit(self, book, number, old, new):
        at = self.at(book, number)
        assert old in self.lines[at]
        self.lines[at] = self.lines[at].replace(old, new)

    def chain_and_sign_again(self, key):
        """As an administrator with the key could."""
        heads = {}
        for n, line in enumerate(self.lines):
            entry = json.loads(line)
            self.lines[n] = line.replace(entry["previous"].encode(), heads.get(entry["book"], "0" * 64).encode(), 1)
            heads[entry["book"]] = hashlib.sha256(self.lines[n]).hexdigest()
        statement = read_signed(self.files["checkpoint.json"]).statement
        stretches = [
            replace(s, closing=replace(s.closing, head=heads.get(s.book, "0" * 64))) for s in statement.pack.books
        ]
        books = {s.book: Head(s.closing.length, s.closing.head) for s in stretches}
        self.files["checkpoint.json"] = sign(
            replace(statement, books=books, pack=replace(statement.pack, books=stretches)), key
        )

    def verify(self, *options):
        with zipfile.ZipFile(self.path, "w") as pack:
            for name, content in (
                self.files | {"entries.jsonl": b"".join(line + b"\n" for line in self.lines)}
            ).items():
                pack.writestr(name, content)
        out = io.StringIO()
        try:
            call_command("verify", self.path, *options, stdout=out)
        except SystemExit as exit:
            return exit.code, out.getvalue()
        return 0, out.getvalue()


@pytest.fixture
def pack(floor, tmp_path):
    for _ in range(3):
        round = floor.settle("TCP-1", PAIR_OF_SEVENS)
    approve(ask_to_void(round, "Wrong seat", by=floor.dealer, now=now()), by=floor.pit_boss, now=now())
    floor.settle("STUD-1", STRAIGHT_FLUSH)
    with stacked("AS AD 2C  3C 7H 9D"):
        terminal = floor.terminal("TCP-2")
        terminal.bet({"stake": 5}), terminal.act("play")
    run("import", WORKED, "--add-tables")
    return Pack(tmp_path / "pack.zip")


def test_a_true_pack_verifies_and_says_whether_its_signer_is_confirmed(pack, tmp_path):
    status, said = pack.verify()
    assert (status, "53 hands replay" in said, "signer is unconfirmed" in said) == (0, True, True)
    run("export", "public-key", f"--output={tmp_path / 'casino.pub'}")
    assert "Signed by the key given" in pack.verify(f"--key={tmp_path / 'casino.pub'}")[1]
    assert any(b'"table":"LIR-1","round":"W11"' in line for line in pack.lines)


def test_a_checker_written_from_the_format_page_alone_agrees(pack):
    document = json.loads(pack.files["checkpoint.json"])
    stated = json.dumps(document["statement"], sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()
    Ed25519PublicKey.from_public_bytes(bytes.fromhex(document["public_key"])).verify(
        bytes.fromhex(document["signature"]), stated
    )
    lines = iter(pack.lines)
    for book in document["statement"]["pack"]["books"]:
        head = book["opening"]["head"]
        for number in range(book["opening"]["length"] + 1, book["closing"]["length"] + 1):
            entry = json.loads(line := next(lines))
            assert (entry["book"], entry["number"], entry["previous"], sum(entry["postings"].values())) == (
                book["book"],
                number,
                head,
                0,
            )
            head = hashlib.sha256(line).hexdigest()
        assert head == book["closing"]["head"]
    assert next(lines, None) is None


def swap(pack):
    at = pack.at("table/TCP-1", 2)
    pack.lines[at : at + 2] = pack.lines[at + 1], pack.lines[at]


TAMPERING = {
    "table/TCP-1, entry 2: it was changed": lambda pack: pack.edit(
        "table/TCP-1", 2, b'"dealer":"dealer"', b'"dealer":"other"'
    ),
    "table/TCP-1, entry 3: it posts": lambda pack: pack.edit("table/TCP-1", 3, b"7D", b"8D"),
    "table/TCP-1, entry 3: entry 4 stands in its place": lambda pack: pack.lines.pop(pack.at("table/TCP-1", 3)),
    "table/TCP-1, entry 3: entry 2 stands in its place": lambda pack: pack.lines.insert(
        at := pack.at("table/TCP-1", 2), pack.lines[at]
    ),
    "table/TCP-1, entry 2: entry 3 stands in its place": swap,
    "table/TCP-1, entry 5: entry 1 of table/TCP-2 stands": lambda pack: pack.lines.pop(pack.at("table/TCP-1", 5)),
    "table/TCP-2, entry 3: it is missing": lambda pack: pack.lines.pop(),
    "table/TCP-2, entry 4: it was added": lambda pack: pack.lines.append(pack.lines[-1]),
    "table/TCP-2, entry 3: it, or one before it, was changed": lambda pack: pack.edit(
        "table/TCP-2", 3, b'"cap":5', b'"cap":6'
    ),
    "table/TCP-1, entry 2: it cannot be read": lambda pack: pack.edit("table/TCP-1", 2, b'"event"', b"event"),
    "checkpoint.json was changed": lambda pack: pack.files.update(
        {"checkpoint.json": pack.files["checkpoint.json"].replace(b"New casino", b"Other")}
    ),
    "paytables/three-card-poker/1.toml was changed": lambda pack: pack.files.update(
        {"paytables/three-card-poker/1.toml": b""}
    ),
    "“more.jsonl” was added": lambda pack: pack.files.update({"more.jsonl": b""}),
}


@pytest.mark.parametrize(("fault", "tamper"), TAMPERING.items(), ids=TAMPERING)
def test_tampering_is_named_by_book_and_entry(pack, fault, tamper):
    tamper(pack)
    status, said = pack.verify()
    assert (status, said[: len(fault) + 7]) == (1, f"FAULT: {fault}")


@pytest.mark.parametrize(
    ("book", "number", "old", "new", "fault"),
    [
        ("table/TCP-1", 2, b"7D", b"8D", "it posts"),
        ("table/TCP-1", 2, b"7D", b"7X", "it breaks the rules"),
        ("table/TCP-2", 3, b'"cards":["AS","AD"', b'"cards":["AS","AH"', "its cards are not the ones in its deck"),
        ("table/STUD-1", 2, b'"meter":5000030', b'"meter":5000031', "its jackpot disagrees with entry 2 of pool/stud"),
    ],
)
def test_even_the_keys_holder_cannot_sign_for_a_round_that_breaks_the_rules(pack, book, number, old, new, fault):
    pack.edit(book, number, old, new)
    pack.chain_and_sign_again(signing_key())
    assert pack.verify()[1].startswith(f"FAULT: {book}, entry {number}: {fault}")


@pytest.mark.parametrize(
    ("book", "number", "old", "new", "fault"),
    [
        ("table/AR-1", 2, b'"outcome":"17"', b'"outcome":"20"', "it posts"),
        ("table/AR-1", 2, b"split 17 20", b"split 17 21", "it breaks the rules"),
        ("table/AR-1", 3, b'"outcome":"0"', b'"outcome":"00"', "it breaks the rules"),
        ("table/E-1", 3, b'"outcome":"2"', b'"outcome":"4"', "its cards are not the ones in its deck"),
        ("table/PB-1", 2, b'"3H","5C"', b'"3H","AC"', "it breaks the rules"),
        ("table/BJ-2", 3, b'"cards":["10S","9D"]', b'"cards":["JS","9D"]', "its cards are not the ones in its deck"),
    ],
)
def test_nor_for_a_false_pocket_bet_or_card_from_a_shoe(floor, tmp_path, book, number, old, new, fault):
    floor.settle("AR-1", deal("", chips({"straight 17": 5, "split 17 20": 2}), outcome="17"))
    floor.settle("AR-1", deal("", outcome="0"))
    floor.settle("PB-1", deal("2S 4D 3H 5C", chips({"banker": 25})))
    with mock.patch("games.shoe.shuffle", lambda pack: ("2", *(pocket for pocket in pack if pocket != "2"))):
        floor.furnish("E-1", ROULETTE, "server").bet({"bets": {"black": 5}})
    with stacked("10S 7H 9D KC", pack=DECK * 6):
        terminal = floor.terminal("BJ-2")
        terminal.bet({"stake": 5}), terminal.act("stand")
    pack = Pack(tmp_path / "pack.zip")
    assert pack.verify()[0] == 0
    pack.edit(book, number, old, new)
    pack.chain_and_sign_again(signing_key())
    assert pack.verify()[1].startswith(f"FAULT: {book}, entry {number}: {fault}")


def test_key_catches_another_signer_and_since_catches_history_signed_again(pack, tmp_path):
    run("export", "public-key", f"--output={(key := tmp_path / 'casino.pub')}")
    (earlier := tmp_path / "earlier.json").write_bytes(pack.files["checkpoint.json"])
    assert "only grown" in pack.verify(f"--since={earlier}")[1]
    pack.edit("table/STUD-1", 2, b'"dealer":"dealer"', b'"dealer":"other"')
    pack.chain_and_sign_again(Ed25519PrivateKey.generate())
    assert (pack.verify()[0], "signed by another key" in pack.verify(f"--key={key}")[1]) == (0, True)
    pack.chain_and_sign_again(signing_key())
    assert pack.verify(f"--key={key}")[0] == 0
    assert (
        "table/STUD-1, entry 2: it, or one before it, was rewritten"
        in pack.verify(f"--key={key}", f"--since={earlier}")[1]
    )


def test_a_tail_cut_neatly_from_the_database_is_caught_by_any_earlier_checkpoint(floor):
    round = floor.settle("TCP-1", PAIR_OF_SEVENS)
    run("export", "checkpoint")
    behind_the_triggers(
        f"UPDATE ledger_book SET length = 1, head = '{round.entry.previous}' WHERE name = 'table/TCP-1'",
        *(f"DELETE FROM ledger_{table} WHERE entry_id = {round.pk}" for table in ("posting", "wager", "round")),
        f"DELETE FROM ledger_entry WHERE id = {round.pk}",
    )
    run("export", "checkpoint")
    assert str(check_database()[0].faults[0]).startswith("table/TCP-1, entry 2: it is missing since the checkpoint of")


@pytest.mark.parametrize("options", [(), ("--table=STUD-1",)])
def test_a_periods_pack_starts_from_opening_balances_and_meters(floor, tmp_path, options):
    days = [now() + timedelta(days=n) for n in range(3)]
    floor["STUD-1"]
    run("export", "checkpoint", f"--output={(before := tmp_path / 'before.json')}")
    for moment in days:
        for code in ("STUD-1", "STUD-2"):
            settle_whole_round(floor[code].pk, STRAIGHT_FLUSH, now=moment)
    middle = Casino.get().calendar.day_of(days[1])
    pack = Pack(tmp_path / "pack.zip", f"--from={middle}", f"--to={middle}", *options)
    assert (pack.verify()[0], len(pack.lines)) == (0, 3 if options else 4)
    assert read_signed(pack.files["checkpoint.json"]).statement.pack.books[0].opening.balances["jackpot"] == -50_000_00
    with refused("out_of_reach"):
        pack.verify(f"--since={before}")


def test_a_periods_pack_does_not_vouch_for_a_changed_entry_that_ends_it(floor, tmp_path):
    first = floor.settle("TCP-1", PAIR_OF_SEVENS)
    settle_whole_round(first.table_id, PAIR_OF_SEVENS, now=now() + timedelta(days=1))
    behind_the_triggers(f"UPDATE ledger_entry SET line = replace(line, '3S', '2S') WHERE id = {first.pk}")
    status, said = Pack(tmp_path / "pack.zip", f"--to={first.played_on}").verify()
    assert (status, said.startswith("FAULT: table/TCP-1, entry 2: it, or one before it, was changed")) == (1, True)


def test_what_is_not_a_pack_or_unpacks_too_far_is_refused(db, tmp_path):
    with refused("bad_pack"):
        run("verify", WORKED)
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr("entries.jsonl", bytes(40 * 1024**2))
    with refused("too_large"):
        run("verify", tmp_path / "bomb.zip")


@pytest.mark.parametrize("change", ["reports_accounttotal SET debits = '{}'", "reports_daytotal SET wagers = '{}'"])
def test_a_changed_roll_up_is_caught_and_can_be_made_again(floor, change):
    floor.settle("TCP-1", PAIR_OF_SEVENS)
    run("reconcile")
    behind_the_triggers(f"UPDATE {change}")
    with pytest.raises(EvidenceFault, match=r"The roll-up of .*TCP-1 for .* is not what the journal gives"):
        check_database()
    run("reconcile", "--rebuild")
    assert not check_database()[0].faults
