"""The rates file, and the arithmetic of duty. Amounts are in pounds."""

from datetime import date

import pytest

from casino.money import plain, pounds
from casino.refusals import Refused
from casino.toml import text_of
from reports.accounts.charging import Won, charges
from reports.accounts.rates import GAMING, MACHINE_GAMES, SHIPPED, read_tariff

GREAT_BRITAIN = SHIPPED.read_text()
FLAT = '[[gaming.rates]]\nfrom = {}\nbands = [{{ rate = "10%" }}]\n'
B1, PENNY_FALLS, HIGH_ROLLER = (5_00, 10_000_00), (20, 10_00), (5_01, 10_000_00)


def worked(duty, *wins, rates=GREAT_BRITAIN, up_to=None):
    wins = [Won(date.fromisoformat(day), pounds(win), *machine) for day, win, *machine in wins]
    tariff = read_tariff(rates)
    up_to = date.fromisoformat(up_to) if up_to else tariff.levies[duty].period_of(wins[-1].day).last
    return list(charges(duty, tariff, wins, up_to))


def carried(charges):
    return [tuple(map(plain, (c.loss_brought_forward, c.due, c.loss_carried_forward))) for c in charges]


def changed(old, new):
    assert old in GREAT_BRITAIN
    return GREAT_BRITAIN.replace(old, new, 1)


@pytest.mark.parametrize(
    ("edge", "due", "below", "above"),
    [
        (2_686_000, 402_900, 15, 20),
        (4_538_000, 773_300, 20, 30),
        (7_781_000, 1_746_200, 30, 40),
        (14_626_000, 4_484_200, 40, 50),
    ],
)
def test_a_pound_either_side_of_each_bands_edge_is_charged_at_its_own_rate(edge, due, below, above):
    dues = [worked(GAMING, ("2024-04-01", win))[0].due for win in (edge - 1, edge, edge + 1)]
    assert dues == [pounds(due) - below, pounds(due), pounds(due) + above]


def test_five_million_owes_911_900_line_by_line():
    (charge,) = worked(GAMING, ("2024-04-01", 2_000_000), ("2024-09-01", 3_000_000))
    assert [(line.what, line.win, line.due) for line in charge.working] == [
        ("The tables' win", 5_000_000_00, None),
        ("Up to £2,686,000", 2_686_000_00, 402_900_00),
        ("Up to £4,538,000", 1_852_000_00, 370_400_00),
        ("Up to £7,781,000", 462_000_00, 138_600_00),
    ]
    assert (charge.due, str(charge.period)) == (911_900_00, "1 Apr 2024 to 30 Sep 2024")


@pytest.mark.parametrize(("win", "due"), [("0.03", 0), ("0.10", 2), ("1234.57", 185_19)])
def test_duty_is_to_the_nearest_penny(win, due):
    assert worked(GAMING, ("2024-04-01", win))[0].due == due


def test_two_losses_in_a_row_are_both_carried_and_come_off_the_top_band():
    periods = worked(GAMING, ("2023-04-01", -100_000), ("2023-10-01", -50_000), ("2024-04-01", 2_936_000))
    assert carried(periods) == [
        ("0.00", "0.00", "100000.00"),
        ("100000.00", "0.00", "150000.00"),
        ("150000.00", "422900.00", "0.00"),
    ]


def test_a_loss_outlasts_a_small_win_and_a_period_with_no_play():
    periods = worked(GAMING, ("2023-04-01", -1000), ("2023-10-01", 400), ("2024-10-01", 1600))
    assert [(c.loss_brought_forward, c.due) for c in periods] == [(0, 0), (1000_00, 0), (600_00, 0), (600_00, 150_00)]


@pytest.mark.parametrize(("starts", "dues"), [("2024-10-01", [150_00, 100_00]), ("2024-10-02", [150_00, 150_00])])
def test_new_bands_apply_to_periods_that_begin_on_or_after_their_day(starts, dues):
    periods = worked(GAMING, ("2024-09-01", 1000), ("2024-11-01", 1000), rates=GREAT_BRITAIN + FLAT.format(starts))
    assert [charge.due for charge in periods] == dues


def test_a_period_with_no_rates_has_no_figure_but_hands_on_its_loss():
    early, first = worked(GAMING, ("2022-03-01", -1000), ("2022-04-01", 3000))
    assert (early.due, first.due) == (None, 300_00)


@pytest.mark.parametrize(
    ("machine", "due"),
    [(PENNY_FALLS, 50_00), ((21, 10_00), 200_00), ((20, 10_01), 200_00), (B1, 200_00), (HIGH_ROLLER, 250_00)],
)
def test_a_machine_is_of_the_first_type_whose_stake_and_prize_it_fits(machine, due):
    assert worked(MACHINE_GAMES, ("2024-05-01", 1000, machine))[0].due == due


def test_a_machine_rate_that_changes_inside_a_quarter_splits_it():
    rates = GREAT_BRITAIN + '[[machine_games.rates]]\nfrom = 2024-05-15\ntypes = [{ rate = "40%" }]\n'
    (charge,) = worked(MACHINE_GAMES, ("2024-05-14", 1000, B1), ("2024-05-15", 500, B1), rates=rates)
    assert [(line.what, line.due) for line in charge.working] == [
        ("Type 2, stakes to £5, from 1 Apr 2024", 200_00),
        ("Type 1, from 15 May 2024", 200_00),
    ]


def test_machines_losses_are_carried_as_the_duty_that_they_took_off():
    quarters = worked(
        MACHINE_GAMES, ("2024-01-01", -1000, HIGH_ROLLER), ("2024-04-01", -500, B1), ("2024-07-01", 10_000, PENNY_FALLS)
    )
    assert carried(quarters) == [
        ("0.00", "0.00", "1000.00"),
        ("1000.00", "0.00", "1500.00"),
        ("1500.00", "150.00", "0.00"),  # £500, less £250 and £100
    ]


def test_periods_may_be_of_any_months_that_fill_a_year():
    rates = changed('3\na_period_starts_in = "January"', '3\na_period_starts_in = "feb"')
    (charge,) = worked(MACHINE_GAMES, ("2024-01-31", 10, B1), rates=rates, up_to="2024-01-31")
    assert str(charge.period) == "1 Nov 2023 to 31 Jan 2024"


@pytest.mark.parametrize(
    ("rates", "says"),
    [
        (
            changed("from = 2022-04-01", "from = 2022-04-01\nuntil = 2024-09-30") + FLAT.format("2024-11-01"),
            "gaming.rates[2].from: there is a gap. No rates cover 1 Oct 2024 to 31 Oct 2024.",
        ),
        (
            changed("from = 2022-04-01", "from = 2022-04-01\nuntil = 2024-10-01") + FLAT.format("2024-10-01"),
            "gaming.rates[2].from: these rates overlap gaming.rates[1]. Both cover 1 Oct 2024.",
        ),
        (GREAT_BRITAIN + FLAT.format("2022-04-01"), "overlap"),
        (changed("from = 2022-04-01", "from = 2022-04-01\nuntil = 2021-01-01"), "before these rates start"),
        (changed("4538000", "1852000"), "gaming.rates[1].bands[2].up_to: there is an overlap"),
        (changed('{ rate = "50%" },', ""), "bands[4].up_to: there is a gap above 14,626,000.00"),
        (changed('{ rate = "25%" },', ""), "types[2].top_stake: there is a gap above 5.00"),
        (changed('"15%"', "0.15"), "“0.15” is not a percentage"),
        (changed("2022-04-01", '"01/04/2022"'), "Write it as 2022-04-01"),
        (changed("up_to = 2686000", "upto = 2686000"), "Did you mean up_to?"),
        (changed("2686000", "2,686,000"), "line 14"),
        (changed("2686000", "2,686,000"), "Write an amount as 1000000"),
        (changed("2686000", "2.686"), "could be thousands or pence"),
        (changed("2686000", "1.000"), "could be thousands or pence"),
        (changed("period = 6", "period = 5"), "would not fill a year"),
        (changed('"April"', '"Spring"'), "is not a month"),
        ('name = "Nowhere"', "leave the file empty"),
    ],
    ids=lambda value: value[-30:] if len(value) < 100 else "",
)
def test_a_faulty_file_is_refused_for_its_cause(rates, says):
    with pytest.raises(Refused) as caught:
        read_tariff(rates)
    assert says in caught.value.message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it_gives_the_same_rates(encoding):
    typed = changed("up_to = 2686000", 'UP_TO = "£2,686,000"').replace("2015-03-01", '"2015-03-01"')
    saved = typed.replace("\n", "\r\n").encode(encoding)
    assert read_tariff(text_of(saved, "bad_rates")) == read_tariff(GREAT_BRITAIN)
