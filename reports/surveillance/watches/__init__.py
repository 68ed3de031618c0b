"""Every watch. A flag that could come from several is looked for by the earliest."""

from reports.surveillance.watch import Watch
from reports.surveillance.watches.counters import Counters
from reports.surveillance.watches.drop import DropHold
from reports.surveillance.watches.fortune import GoodCards, Luck
from reports.surveillance.watches.one_way import Corrections, CorrectionsForOne, LateRounds, Voids
from reports.surveillance.watches.peeks import Peeks
from reports.surveillance.watches.wheels import Wheels

WATCHES: dict[str, Watch] = {
    watch.name: watch()
    for watch in (
        *(Voids, Corrections, CorrectionsForOne, LateRounds),
        *(Peeks, Counters, Wheels, GoodCards, Luck, DropHold),
    )
}
