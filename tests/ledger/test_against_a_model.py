"""Random actions, voids and retries, against a model that shares no code with Pitbook."""

from collections import Counter

from django.db import transaction
from django.utils.timezone import now
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from casino.approvals.procedures import sign
from games.cards import DECK
from ledger.models import Round
from ledger.rounds.voids import ask_to_void, void_open_round
from tests.support.floor import faults, stacked

ORDER = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


def strength(cards):
    counts = Counter(ORDER.index(card[:-1]) for card in cards)
    ranks = sorted(counts, key=lambda rank: (-counts[rank], -rank))
    ranks = [1, 0, -1] if ranks == [12, 1, 0] else ranks
    straight, flush = len(ranks) == 3 and ranks[0] - ranks[2] == 2, len({card[-1] for card in cards}) == 1
    return 5 if straight and flush else 4 if len(ranks) == 1 else 3 if straight else 2 if flush else 3 - len(
        ranks
    ), ranks


def net(ante, pair_plus, cards, dealer, plays):
    """Three Card Poker under the online rules."""
    mine, theirs = strength(cards), strength(dealer)
    side = pair_plus * [-1, 1, 4, 6, 30, 40][mine[0]]
    if not plays:
        return side - ante
    showdown = 1 if theirs < (0, [10]) else 2 * ((mine > theirs) - (mine < theirs))
    return side + ante * (showdown + [0, 0, 0, 1, 4, 5][mine[0]])


def test_the_books_agree_with_the_model_after_every_step(floor):
    terminal = floor.terminal("TCP-2")

    class Table(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.savepoint = transaction.savepoint()
            self.wins, self.open, self.sent = {}, None, []

        def teardown(self):
            transaction.savepoint_rollback(self.savepoint)

        def send(self, path, expected, **body):
            key = f"key {len(self.sent)}"
            response = terminal.post(path, key=key, **body)
            assert response.status_code == expected, response.content
            self.sent.append((path, key, body, response.content))
            return response.json()

        @rule(
            bets=st.dictionaries(
                st.integers(1, 7), st.tuples(st.integers(1, 501), st.integers(0, 50)), min_size=1, max_size=3
            ),
            deck=st.permutations(DECK),
        )
        def bet(self, bets, deck):
            expected = 409 if self.open else 422 if any(ante > 500 for ante, _ in bets.values()) else 201
            with stacked(" ".join(deck)):
                answer = self.send(
                    "rounds/", expected, hands=[{"seat": s, "stake": a, "side_stake": p} for s, (a, p) in bets.items()]
                )
            if expected == 201:
                self.open = {"id": answer["id"], "bets": bets, "deck": deck, "plays": {}}

        @precondition(lambda self: self.open)
        @rule(data=st.data(), plays=st.booleans())
        def decide(self, data, plays):
            round = self.open
            seat = data.draw(st.sampled_from(list(round["bets"])))
            self.send(
                f"/rounds/{round['id']}/actions/",
                409 if seat in round["plays"] else 200,
                seat=seat,
                action="play" if plays else "fold",
            )
            round["plays"].setdefault(seat, plays)
            if len(round["plays"]) == len(round["bets"]):
                *hands, dealer = (round["deck"][3 * n : 3 * n + 3] for n in range(len(round["bets"]) + 1))
                nets = (
                    net(*bet, cards, dealer, round["plays"][s])
                    for (s, bet), cards in zip(round["bets"].items(), hands, strict=True)
                )
                self.wins[round["id"]], self.open = -100 * sum(nets), None

        @precondition(lambda self: self.sent)
        @rule(data=st.data())
        def retry(self, data):
            path, key, body, first = data.draw(st.sampled_from(self.sent))
            with stacked(""):
                assert terminal.post(path, key=key, **body).content == first

        @precondition(lambda self: self.open and self.open["plays"])
        @rule()
        def misdeal(self):
            void_open_round(floor["TCP-2"].pk, self.open["id"], "Misdeal", by=floor.pit_boss, now=now())
            self.open = None

        @precondition(lambda self: self.wins)
        @rule(number=st.integers(0, 9))
        def void(self, number):
            round = Round.objects.get(reference=list(self.wins)[number % len(self.wins)])
            sign(ask_to_void(round, "Mistake", by=floor.dealer, now=now()), by=floor.pit_boss, now=now())
            del self.wins[round.reference]

        @invariant()
        def money_is_conserved(self):
            books, win = Counter(floor.balances("table/TCP-2")), sum(self.wins.values())
            laid = 100 * sum(map(sum, self.open["bets"].values())) if self.open else 0
            assert (books["chips"], books["stakes"], books["win:ante"] + books["win:pair_plus"]) == (
                10_000_00 + win + laid,
                -laid,
                -win,
            )
            assert not faults()

    run_state_machine_as_test(Table, settings=settings(max_examples=15, stateful_step_count=25))
