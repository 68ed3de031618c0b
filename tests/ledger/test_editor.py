"""The paytable editor, on the rules of every game."""

from dataclasses import replace

import pytest
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import sign
from casino.models import Approval
from games.apps import put_shipped_paytables_in_force
from games.catalogue import engine_for
from games.models import PaytableVersion
from games.paytables.files import shipped_paytables, write_paytable
from ledger.admin.paytables.appraisal import in_force
from tests.support.forms import filled_in, submit, words_on
from tests.support.play import BACCARAT, BLACKJACK, HOLE_CARD, ROULETTE, STUD, THREE_CARD, without


def editor_of(paytable):
    return url("edit_paytable", PaytableVersion.objects.get(paytable__name=paytable.name).pk)


def approved(floor, paytable, typed):
    """The words of the page that prices it, and the text of the version that then comes into force."""
    browser, address = floor.browser("pit_boss"), editor_of(paytable)
    priced = submit(browser, address, **typed)
    browser.post(address, filled_in(priced, "Send for approval"))
    sign(Approval.objects.get(kind="paytable"), by=floor.shift_manager, now=now())
    return words_on(priced), in_force(typed.get("name", paytable.name), now()).source


@pytest.mark.parametrize("name", shipped_paytables())
def test_a_paytable_that_is_only_renamed_keeps_all_its_terms(floor, name):
    paytable = shipped_paytables()[name]
    assert approved(floor, paytable, {"name": "copy"})[1] == write_paytable(replace(paytable, name="copy"))


@pytest.mark.parametrize(
    ("paytable", "typed", "shown"),
    [
        (BLACKJACK, {"rules.hole_card": "on"}, "0.4029% 0.5141% -0.1112%"),
        (HOLE_CARD, {"pays.bet.blackjack": "6:5"}, "Blackjack pays 6 to 5 3 to 2 +1.3597%"),
        (ROULETTE, {"rules.la_partage": []}, "2.7027% 1.3514% +1.3514%"),
        (BACCARAT, {"pays.banker.win": "1 to 1", "pays.banker.win_on_six": "1 to 2"}, "1.4581% 1.0579%"),
    ],
)
def test_a_changed_rule_is_priced_before_it_is_sent(floor, paytable, typed, shown):
    words, source = approved(floor, paytable, typed)
    assert shown in words.replace("−", "-")
    assert source != write_paytable(paytable)


def test_a_side_bet_comes_with_its_first_line_and_goes_with_its_last(floor):
    no_pair_plus = {f"pays.pair_plus.{line}": "" for line in THREE_CARD.pays["pair_plus"]}
    floor["TCP-1"]
    words, _ = approved(floor, THREE_CARD, no_pair_plus | {"pays.six_card_bonus.royal_flush": "1000 to 1"})
    assert (
        "TCP-1 will no longer offer Pair Plus. TCP-1 will offer Six-card bonus, with limits of £1.00 to £500.00."
        in words
    )
    assert "% new " in words
    assert engine_for(in_force(THREE_CARD.name, now()).terms).wagers == ("ante", "six_card_bonus")


@pytest.mark.parametrize(
    ("paytable", "typed", "field", "says"),
    [
        (BLACKJACK, {"rules.surrender": "on"}, "rules.surrender", "needs a hole card"),
        (BLACKJACK, {"rules.decks": "9"}, "rules.decks", "1 to 8"),
        (BLACKJACK, {"pays.bet.blackjack": ""}, "pays.bet.blackjack", "missing"),
        (ROULETTE, {"pays.bets.top_line": "6 to 1"}, "pays.bets.top_line", "two zeros"),
        (STUD, {"pays.progressive.royal_flush.at_most": "1"}, "pays.progressive.royal_flush.at_most", "less than"),
    ],
)
def test_rules_that_cannot_stand_are_marked_where_they_were_typed(floor, paytable, typed, field, says):
    errors = submit(floor.browser("pit_boss"), editor_of(paytable), **typed).context["form"].errors
    assert list(errors) == [field]
    assert says in errors[field][0]


def test_a_clip_is_shown_as_a_change_at_the_tables_maximum(floor):
    floor["PB-1"]
    words, _ = approved(floor, BACCARAT, {"rules.max_payout": "1,000"})
    assert "Tie at the table maximum £500.00 71.4532% 14.3596% +57.0936%" in words


def test_an_upgrade_leaves_alone_a_paytable_of_the_casinos_own_that_has_a_shipped_name(floor, monkeypatch):
    own = approved(floor, THREE_CARD, {"name": "to-come"})[1]
    later = {name: replace(ROULETTE, name=name) for name in ("to-come", "also-to-come")}
    monkeypatch.setattr("games.paytables.files.shipped_paytables", lambda: later)
    put_shipped_paytables_in_force()
    assert [in_force(name, now()).source for name in later] == [own, write_paytable(later["also-to-come"])]


def test_a_progressive_that_comes_to_a_table_with_no_pool_draws_a_warning(floor):
    floor.furnish("STUD-9", replace(without(STUD, "pays.progressive"), name="plain-stud"))
    priced = submit(floor.browser("pit_boss"), editor_of(STUD), name="plain-stud")
    assert "STUD-9 will take no progressive bet until" in words_on(priced)
