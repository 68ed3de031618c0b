"""Routes for a load balancer."""

from collections.abc import Callable

from django.db import DatabaseError, InterfaceError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from casino.api.problems import unavailable

View = Callable[[HttpRequest], HttpResponse]

# One round trip that leaves nothing to vacuum. The update changes no row, yet needs the right to write. A changed row
# would not show a full disk, as it fits in a page that is already there. So the query overflows its memory into a
# new file beside the tables, which PostgreSQL then deletes.
_TRIAL_WRITE = """
UPDATE casino_casino SET name = name WHERE false;
SELECT set_config('work_mem', '64kB', true), set_config('temp_tablespaces', '', true);
SELECT count(*) FROM unnest(array_fill(repeat('x', 1000), ARRAY[128]))
"""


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
    """PostgreSQL can be written to. Settling rounds takes nothing else: neither Redis nor the jobs."""
    try:
        with connection.cursor() as cursor:
            cursor.execute(_TRIAL_WRITE)
    except (DatabaseError, InterfaceError):
        return unavailable()
    return JsonResponse({"status": "ready"})
