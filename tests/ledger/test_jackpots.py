from django.utils.timezone import now
from msgspec.structs import replace

from casino.approvals.procedures import refuse, sign
from games.models import Paytable
from games.paytables.changes import propose_paytable
from ledger.jackpots.changes import add_pool, ask_to_adjust, ask_to_retire
from ledger.models import LargePayout, Pool
from ledger.rounds.play import settle_whole_round
from ledger.rounds.voids import ask_to_void
from ledger.tables.set_up import add_table
from tests.support.floor import behind_the_triggers, faults, race, refused, report
from tests.support.play import STUD, STUD_DEALER, STUD_ROYAL, deal, hand, varied

STRAIGHT_FLUSH = deal(STUD_DEALER, hand("5D 6D 7D 8D 9D", "raise", 5, 1))
LOSER = deal(STUD_DEALER, hand("", "fold", 5, 1))


def raise_meter_to(floor, pence):
    sign(
        ask_to_adjust(floor.pool, pence - floor.pool.meter, "Promotion", by=floor.pit_boss, now=now()),
        by=floor.shift_manager,
        now=now(),
    )


def void(floor, round):
    sign(ask_to_void(round, "Wrong cards", by=floor.pit_boss, now=now()), by=floor.shift_manager, now=now())


def test_tables_share_a_meter_and_a_fixed_prize_comes_from_the_house(floor, client):
    floor.settle("STUD-1", LOSER)
    floor.settle("STUD-2", deal(STUD_DEALER, hand("2H 5H 8H JH QH", "raise", 5, 1)))
    assert floor.terminal("STUD-1").get("/jackpots/stud/").json()["meter"] == "50000.60"
    assert "£50,000.60" in client.get("/jackpots/stud/").content.decode()


def test_a_royal_empties_the_meter_and_the_house_seeds_it_again(floor):
    raise_meter_to(floor, 80_000_00)
    floor.settle("STUD-1", deal(STUD_DEALER, STUD_ROYAL))
    assert report("jackpots") == [
        {"pool": "stud", "opening": "0.00", "seeded": "50000.00", "contributed": "0.30", "awarded": "80000.30"}
        | {"topped_up": "50000.00", "adjusted": "30000.00", "closing": "50000.00"}
    ]
    assert not faults()


def test_two_tables_that_hit_together_are_paid_one_after_the_other(live_floor):
    tables = [live_floor[code] for code in ("STUD-1", "STUD-2")]
    raise_meter_to(live_floor, 123_456_48)
    recalls = race(*(lambda table=table: settle_whole_round(table.pk, STRAIGHT_FLUSH, now=now()) for table in tables))
    assert sorted(recall.results[0].jackpot for recall in recalls) == [11_111_14, 12_345_67]
    assert (live_floor.pool.meter, faults()) == (100_000_27, [])


def test_a_void_reverses_its_own_part_at_its_first_amounts(floor):
    first = floor.settle("STUD-1", STRAIGHT_FLUSH)  # adds 0.30, takes 5,000.03, and is topped up by 4,999.73
    floor.settle("STUD-2", LOSER)
    void(floor, first)
    assert (floor.pool.meter, faults()) == (50_000_30, [])
    assert floor.balances("table/STUD-1") == {"chips": 10_000_00, "cage": -15_000_03, "players": 5_000_03}


def test_the_house_tops_the_meter_up_again_if_a_void_takes_it_too_low(floor):
    early = floor.settle("STUD-1", LOSER)
    floor.settle("STUD-2", deal(STUD_DEALER, STUD_ROYAL))
    void(floor, early)
    assert (floor.pool.meter, faults()) == (50_000_00, [])


def test_refusing_one_of_two_royals_leaves_the_other_its_prize(floor):
    raise_meter_to(floor, 199_999_40)
    floor.settle("STUD-1", deal(STUD_DEALER, STUD_ROYAL, replace(hand("10C JC QC KC AC", "raise", 5, 1), seat=2)))
    refuse(LargePayout.objects.get(seat=2).approval, "Marked cards", by=floor.shift_manager, now=now())
    assert (floor.pool.meter, floor.balances("table/STUD-1")["held"], faults()) == (99_999_70, -102_005_00, [])


def test_an_adjustment_cannot_take_the_meter_below_its_start(floor):
    with refused("bad_amount", "£50,000.00 or more"):
        ask_to_adjust(floor.pool, -1, "Oops", by=floor.pit_boss, now=now())


def test_a_retired_pools_money_and_tables_go_to_another(floor):
    before = floor.settle("STUD-1", LOSER)
    heir = add_pool("new", "New", floor.pool.paytable, by=floor.administrator, now=now())
    sign(ask_to_retire(floor.pool, heir, "Merged", by=floor.pit_boss, now=now()), by=floor.shift_manager, now=now())
    floor.settle("STUD-1", LOSER)
    void(floor, before)
    assert (dict(Pool.objects.values_list("code", "meter")), faults()) == ({"new": 100_000_30, "stud": 0}, [])


def test_a_pool_entry_whose_round_has_been_cut_from_its_table_is_caught(floor):
    round = floor.settle("STUD-1", LOSER)
    behind_the_triggers(
        f"UPDATE ledger_book SET length = 1, head = '{round.entry.previous}' WHERE name = 'table/STUD-1'",
        *(f"DELETE FROM ledger_{table} WHERE entry_id = {round.pk}" for table in ("posting", "wager", "round")),
        f"DELETE FROM ledger_entry WHERE id = {round.pk}",
    )
    assert faults() == ["pool/stud, entry 2: no table's entry accounts for it."]


def approve_a_start_of_10000(floor, name):
    smaller = [(f"{key} = 50000", f"{key} = 10000") for key in ("starts_at", "at_least")]
    terms = varied(STUD, ('"progressive-stud"', f'"{name}"'), *smaller)
    sign(propose_paytable(terms, None, by=floor.pit_boss, now=now()), by=floor.shift_manager, now=now())
    return Paytable.objects.get(name=name)


def test_a_void_tops_the_meter_up_to_where_it_starts_now_and_not_then(floor):
    old = floor.settle("STUD-1", LOSER)
    approve_a_start_of_10000(floor, STUD.name)
    floor.settle("STUD-1", deal(STUD_DEALER, STUD_ROYAL))
    void(floor, old)
    assert (floor.pool.meter, faults()) == (10_000_00, [])


def test_a_table_cannot_play_for_a_pool_that_starts_elsewhere(floor):
    small = add_pool("small", "Small", approve_a_start_of_10000(floor, "small"), by=floor.administrator, now=now())
    stud = floor["STUD-1"].paytable
    with refused("bad_pool", "at 10,000.00 by small v1, but the jackpot of progressive-stud v1 at 50,000.00"):
        add_table("STUD-9", stud, "hand", small, {}, by=floor.administrator, now=now())
    with refused("bad_pool"):
        ask_to_retire(floor.pool, small, "Merged", by=floor.pit_boss, now=now())


def test_a_tables_report_still_shows_a_pool_that_has_retired(floor):
    floor.settle("STUD-1", LOSER)
    heir, _ = (
        add_pool(code, code, floor.pool.paytable, by=floor.administrator, now=now()) for code in ("heir", "other")
    )
    sign(ask_to_retire(floor.pool, heir, "Merged", by=floor.pit_boss, now=now()), by=floor.shift_manager, now=now())
    assert [row["pool"] for row in report("jackpots", "--table=STUD-1")] == ["heir", "stud"]
