"""Routes for a load balancer."""

from collections.abc import Callable

from django.db import DatabaseError, InterfaceError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from casino.api.problems import unavailable
from casino.models import Casino

View = Callable[[HttpRequest], HttpResponse]


def answer_probes(get_response: View) -> View:
    """The first middleware, as a probe comes over plain HTTP and names whatever address it knows."""
    probes: dict[str, View] = {"/health/": health, "/ready/": ready}
    return lambda request: probes.get(request.path, get_response)(request)


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """This process is alive."""
    return JsonResponse({"status": "ok"})


@require_safe
def ready(request: HttpRequest) -> HttpResponse:
    """PostgreSQL answers. Settling rounds takes nothing else: neither Redis nor the jobs."""
    for _ in range(2):  # a connection left from before a restart fails once
        try:
            Casino.get()
        except (DatabaseError, InterfaceError):
            connection.close()
        else:
            return JsonResponse({"status": "ready"})
    return unavailable()
