"""What the tests of the cage share."""

from django.utils.timezone import now

from ledger.cage.holdings import holdings
from ledger.cage.taking_back import ask_to_take_back
from ledger.models import Cage


def held():
    return holdings(Cage.objects.get())


def take_back(floor, entry):
    floor.approve(ask_to_take_back(entry, "Mistake", by=floor.cashier, now=now()), floor.pit_boss)
