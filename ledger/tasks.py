import logging
from datetime import timedelta

from django.db import OperationalError
from django.utils import timezone

from casino.celery import app
from casino.models import Casino, Pulse
from casino.refusals import Refused
from ledger.models import OpenRound, Table
from ledger.rounds.play import settle_if_abandoned
from ledger.rounds.voids import lapse_stale_misdeals

logger = logging.getLogger(__name__)


@app.task
def settle_abandoned_rounds() -> None:
    now = timezone.now()
    idle_since = now - timedelta(seconds=Casino.get().abandon_after)
    idle = OpenRound.objects.filter(touched_at__lte=idle_since, table__dealt_by=Table.DealtBy.SERVER)
    for table_id in idle.values_list("table", flat=True):
        try:
            settle_if_abandoned(table_id, idle_since=idle_since, now=now)
        except (OperationalError, Refused):  # one table must not hold up the others
            logger.exception("An abandoned round could not be settled yet.")
    lapse_stale_misdeals(now)
    Pulse.beat(Pulse.Job.SETTLE_ABANDONED_ROUNDS, timezone.now())
