"""Every error as an RFC 9457 problem detail with a stable `code`."""

import logging
import sys
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.views import defaults
from drf_spectacular.utils import OpenApiResponse
from rest_framework import exceptions, serializers

from casino.api.media import encode
from casino.folders import is_disk_full
from casino.postgresql.errors import OUTAGE, behind
from casino.refusals import Conflict, Forbidden, Refused

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
DISK_IS_FULL = "The server's disk is full. Try again once there is room."


class BodyTooLarge(exceptions.APIException):
    status_code = HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    default_code = "body_too_large"


class FieldErrorSerializer(serializers.Serializer):
    field = serializers.CharField(allow_blank=True, help_text="Such as `hands.0.stake`.")
    detail = serializers.CharField()


class ProblemSerializer(serializers.Serializer):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(help_text="Stable: programs may rely on it.")
    detail = serializers.CharField()
    field = serializers.CharField(required=False)
    seat = serializers.IntegerField(required=False)
    errors = FieldErrorSerializer(many=True, required=False)  # type: ignore[assignment]


def problems(*statuses: int) -> dict[tuple[int, str], OpenApiResponse]:
    """For the schema: the problems that a route can answer with."""
    return {(status, MEDIA_TYPE): OpenApiResponse(ProblemSerializer, HTTPStatus(status).phrase) for status in statuses}


def problem(status: int, code: str, detail: str, headers: Mapping[str, str] | None = None, **more: Any) -> HttpResponse:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "code": code, "detail": detail}
    body |= {name: value for name, value in more.items() if value}
    return HttpResponse(encode(body), MEDIA_TYPE, status, headers=dict(headers or {}))


def answer_problem(error: Exception, context: Mapping[str, Any]) -> HttpResponse | None:
    match error:
        case Refused():
            status = 403 if isinstance(error, Forbidden) else 409 if isinstance(error, Conflict) else 422
            detail = f"Seat {error.seat}: {error.message}" if error.seat else error.message
            return problem(status, error.code, detail, field=error.field, seat=error.seat)
        case exceptions.ValidationError():
            found = list(_flatten(error.detail, ""))
            detail = " ".join(f"{field}: {cause}" if field else cause for field, cause in found[:10])
            code = found[0][1].code if str(found[0][1].code).startswith("bad_") else "invalid"
            return problem(
                400, str(code), detail, errors=[{"field": f, "detail": str(cause)} for f, cause in found[:50]]
            )
        case exceptions.APIException():
            headers = {"WWW-Authenticate": "Bearer"} if error.status_code == 401 else {}
            if wait := getattr(error, "wait", None):
                headers["Retry-After"] = str(wait)
            return problem(error.status_code, str(error.get_codes()), str(error.detail), headers)
        case Http404():
            return problem(404, "not_found", str(error))
        case _ if behind(error, *OUTAGE):
            logger.warning("The database is down or busy.", exc_info=error)
            return unavailable()
    return None


def unavailable() -> HttpResponse:
    detail = "The database is down or busy. Send the same request again, with the same Idempotency-Key."
    return problem(503, "unavailable", detail, {"Retry-After": "1"})


def not_found(request: HttpRequest, exception: Any) -> HttpResponse:
    if _is_api(request.path):
        return problem(404, "not_found", "There is no such route. Each one ends with a slash.")
    return defaults.page_not_found(request, exception)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if behind(exception, *OUTAGE):  # Django takes a session that it cannot save for one that was signed out
        return _outage(request)
    if _is_api(request.path):
        return problem(400, "bad_request", "The request is malformed, or its Host is not in PITBOOK_HOSTS.")
    return defaults.bad_request(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if behind(sys.exception(), *OUTAGE):
        return _outage(request)
    if is_disk_full(sys.exception()):
        return try_again(DISK_IS_FULL, request.path, request.method)
    if _is_api(request.path):
        return problem(500, "server_error", "Pitbook failed. Sending the same request again is safe.")
    return defaults.server_error(request)


def try_again(cause: str, path: str, method: str | None) -> HttpResponse:
    if _is_api(path):
        return problem(503, "unavailable", cause, {"Retry-After": "1"})
    # `Refresh` brings back a wall display, which has nobody to reload it.
    headers = {"Retry-After": "1"} | ({"Refresh": "5"} if method == "GET" else {})
    return HttpResponse(cause, "text/plain", 503, headers=headers)


def _outage(request: HttpRequest) -> HttpResponse:
    if _is_api(request.path):
        return unavailable()
    return try_again("The database is down or busy. Try again in a moment.", request.path, request.method)


def _is_api(path: str) -> bool:
    return path.startswith("/api/")


def _flatten(detail: Any, path: str) -> Iterator[tuple[str, exceptions.ErrorDetail]]:
    if isinstance(detail, exceptions.ErrorDetail):
        yield path, detail
        return
    for key, inner in detail.items() if isinstance(detail, Mapping) else enumerate(detail):
        is_a_step = key != "non_field_errors" and not (isinstance(detail, list) and isinstance(inner, str))
        yield from _flatten(inner, f"{path}.{key}".lstrip(".") if is_a_step else path)
