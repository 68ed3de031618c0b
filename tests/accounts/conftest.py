from datetime import date

import pytest

from tests.support.accounts import close_days
from tests.support.floor import FLOAT


@pytest.fixture
def march(clock, floor):
    """On 30 March 2025 craps wins £500 of a £2,000 drop, and a slot £100. It is now 2 April, and 31 March is closed."""
    floor.start_cage(), floor.counted("DICE-1"), floor.read("SL-1")
    floor.session = floor.count(floor.close("DICE-1", FLOAT | {"10000": 75}), 2_000_00)
    floor.read("SL-1", staked=1000, won=900, cash_in=100)
    clock.on(date(2025, 3, 31)), close_days(floor, date(2025, 3, 31))
    clock.on(date(2025, 4, 2))
    return floor
