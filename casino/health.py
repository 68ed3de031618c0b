"""Routes for a load balancer."""

from django.db import DatabaseError, InterfaceError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from casino.api.problems import unavailable
from casino.models import Casino


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """This process is alive."""
    return JsonResponse({"status": "ok"})


@require_safe
def ready(request: HttpRequest) -> HttpResponse:
    """It can settle rounds. That takes PostgreSQL, and neither Redis nor the jobs."""
    for _ in range(2):  # a connection left from before a restart fails once
        try:
            Casino.get()
        except (DatabaseError, InterfaceError):
            connection.close()
        else:
            return JsonResponse({"status": "ready"})
    return unavailable()
