from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from casino.models import Casino
from ledger.models import Pool

_NOTHING_FROM_OUTSIDE = "default-src 'self'; frame-ancestors 'none'"


@require_safe
def terminal(request: HttpRequest, table: str, template: str = "ledger/terminal.html") -> HttpResponse:
    response = render(request, template, {"table": table})
    response["Content-Security-Policy"] = _NOTHING_FROM_OUTSIDE
    return response


@require_safe
def meter(request: HttpRequest, code: str) -> HttpResponse:
    """It hangs on the wall for all to see, so it asks for no sign-in."""
    pool, casino = get_object_or_404(Pool, code=code), Casino.get()
    while pool.successor:
        pool = pool.successor
    return render(request, "ledger/meter.html", {"casino": casino, "pool": pool, "meter": casino.money(pool.meter)})
