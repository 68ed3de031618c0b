import pytest
from hypothesis import given
from hypothesis import strategies as st

from casino.money import LARGEST_AMOUNT, plain, pounds, spoken, typed_amount
from casino.refusals import Refused, quoted
from casino.spreadsheets import as_text


@given(st.integers(-LARGEST_AMOUNT, LARGEST_AMOUNT))
def test_money_survives_being_written_and_read(pence):
    assert pounds(plain(pence)) == typed_amount(spoken(pence, "£")) == pence


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("10.005", "fraction of a penny"),
        ("NaN", "not an amount"),
        ("1e3", "not an amount"),
        ("9" * 20, "more than"),
        ("١٢", "not an amount"),
    ],
)
def test_what_is_not_money_is_refused(text, cause):
    with pytest.raises(Refused, match=cause):
        pounds(text)


def test_a_form_does_not_take_a_decimal_comma_for_thousands():
    with pytest.raises(Refused):
        typed_amount("12,50")


def test_a_quoted_value_cannot_drive_a_terminal():
    assert quoted("\x1b[2J\n") == r"“\x1b[2J\n”"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"])
def test_text_never_starts_a_formula(text):
    assert as_text(text) == f"'{text}"
