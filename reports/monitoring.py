"""Prometheus metrics. Settlement times are this machine's; the rest are the whole casino's."""

import hmac
import os
from collections.abc import Iterator

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from casino.api.problems import problem, unavailable
from casino.launcher.addresses import LOOPBACK
from casino.models import Pulse
from ledger.models import LargePayout
from reports.models import Flag
from reports.rollups.sweep import backlog


class CasinoCollector(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        lag = GaugeMetricFamily("pitbook_job_lag_seconds", "Time since each job last finished.", labels=["job"])
        for pulse in Pulse.objects.all():
            lag.add_metric([pulse.job], (timezone.now() - pulse.at).total_seconds())
        yield lag
        yield GaugeMetricFamily("pitbook_entries_to_roll_up", "Entries that the roll-up has not reached.", backlog())
        flags = GaugeMetricFamily("pitbook_open_flags", "Flags that are not closed.", labels=["kind"])
        counts = dict(Flag.objects.unclosed().order_by().values_list("kind").annotate(Count("id")))
        for kind in Flag.Kind.values:
            flags.add_metric([kind], counts.get(kind, 0))
        yield flags
        held = LargePayout.objects.filter(approval__state="waiting").aggregate(
            number=Count("id"), pence=Sum("amount", default=0)
        )
        yield GaugeMetricFamily("pitbook_held_payouts", "Payouts waiting for release.", held["number"])
        yield GaugeMetricFamily("pitbook_held_payouts_pence", "What they come to.", held["pence"])


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not _may_read(request):
        return problem(403, "no_token", "Metrics are for this machine, or for the holder of PITBOOK_METRICS_TOKEN.")
    casino = CollectorRegistry()
    casino.register(CasinoCollector())
    processes = REGISTRY
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(processes := CollectorRegistry())
    try:
        return HttpResponse(generate_latest(processes) + generate_latest(casino), CONTENT_TYPE_LATEST)
    except (OperationalError, InterfaceError):
        connection.close_if_unusable_or_obsolete()
        return unavailable()


def _may_read(request: HttpRequest) -> bool:
    if settings.METRICS_TOKEN:
        return hmac.compare_digest(
            request.headers.get("Authorization", "").encode(), f"Bearer {settings.METRICS_TOKEN}".encode()
        )
    is_proxied = any(header in request.headers for header in ("X-Forwarded-For", "X-Forwarded-Proto", "Forwarded"))
    return request.META.get("REMOTE_ADDR") in LOOPBACK and not is_proxied
