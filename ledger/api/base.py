"""What every route for terminals does before and after its own work."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import APIException, NotFound
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from casino.api.problems import BodyTooLarge, problems
from casino.codes import folded
from casino.models import Staff
from casino.refusals import Forbidden, Refused, quoted
from casino.staff.badges import holder_of
from casino.staff.sign_ins import identify
from ledger.api.idempotency import LONGEST_KEY, Retryable
from ledger.api.shapes import Answer
from ledger.api.terminals import TerminalAuthentication
from ledger.models import OpenRound, Round
from ledger.tables.locking import LockedTable, lock_table
from ledger.tables.seen import Overtaken, Sight, as_seen
from ledger.tables.state import TableState

_KEY = OpenApiParameter(
    "Idempotency-Key",
    {"type": "string", "minLength": 1, "maxLength": LONGEST_KEY},
    OpenApiParameter.HEADER,
    required=True,
    description="Unique to this request. Send the same one with a retry.",
)


@cache
def _built(serializer: type[Serializer]) -> Serializer:
    """Building its fields takes longer than checking a round, and `run_validation` keeps no state."""
    return serializer()


def _check_length(request: Request) -> None:
    length, most = request.META.get("CONTENT_LENGTH") or "0", settings.TERMINAL_BODY_LIMIT
    if "HTTP_TRANSFER_ENCODING" in request.META or not length.isdecimal() or int(length) > most:
        raise BodyTooLarge(f"A body needs a Content-Length, of {most:,} bytes at most.")


def describe_get(name: str, answer: type[Answer], *query: OpenApiParameter) -> Callable[..., Any]:
    refusals = problems(401, 403, 404, 409, 429, 503)
    return extend_schema(operation_id=name, parameters=[*query], responses={200: answer, **refusals})


def describe_post(
    name: str, body: type[Serializer] | None, answer: type[Answer], status: int = 200, *query: OpenApiParameter
) -> Callable[..., Any]:
    refusals = problems(400, 401, 403, 404, 409, 413, 415, 422, 429, 503)
    return extend_schema(
        operation_id=name, parameters=[_KEY, *query], request=body, responses={status: answer, **refusals}
    )


class TerminalView(APIView):
    authentication_classes = [TerminalAuthentication]
    permission_classes = []
    sight: Sight
    table: TableState  # as the request found it
    retryable: Retryable | None = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        assert isinstance(request.auth, Sight)
        self.sight, self.table = request.auth, request.auth.state
        if folded(kwargs.get("table", self.table.code)) != folded(self.table.code):
            raise self.not_your_table()
        if request.method == "POST" and hasattr(self, "post"):
            _check_length(request)
            self.retryable = Retryable(request, self.table.id)

    def body(self, serializer: type[Serializer]) -> Any:
        return _built(serializer).run_validation(self.request.data)

    def once(self, work: Callable[[], Answer], status: int = 200) -> HttpResponse:
        assert self.retryable
        return self.retryable.once(status, work)

    def play(
        self, work: Callable[[LockedTable], Answer], status: int = 200, players: Sequence[str] = ()
    ) -> HttpResponse:
        """As `once`, in one more trip to PostgreSQL. Work that is overtaken waits for the lock, and is done again."""
        assert self.retryable
        try:
            return self.retryable.once_at(as_seen(self.sight), status, work)
        except Overtaken:
            return self.retryable.once_at(self._locked(players), status, work)

    @contextmanager
    def _locked(self, players: Sequence[str]) -> Iterator[LockedTable]:
        with transaction.atomic(), lock_table(self.table.id, now=timezone.now(), players=players) as table:
            yield table

    @transaction.atomic
    def signed(self, credentials: dict[str, str], respond: Callable[[Staff], HttpResponse]) -> HttpResponse:
        """A failed sign-in counts once for its key. A code is spent only if what it signs for commits."""
        assert self.retryable
        self.retryable.wait_for_twins()
        if answer := self.retryable.first_answer():
            return answer
        try:
            staff = self._identified(credentials)
        except Forbidden as refusal:
            return self.turn_down(refusal)
        return respond(staff)

    def _identified(self, given: dict[str, str]) -> Staff:
        if "badge" in given:
            return holder_of(given["badge"], given["pin"], now=timezone.now())
        return identify(self.request._request, given["username"], given["password"], given["code"])

    def turn_down(self, refusal: Refused) -> HttpResponse:
        """Refuse, but keep what has been written on the way."""
        assert self.retryable
        return self.retryable.refuse(super().handle_exception(refusal))

    def handle_exception(self, error: Exception) -> Any:
        """A request that is refused may be the retry of one that went through."""
        problem = super().handle_exception(error)
        if self.retryable is None or not isinstance(error, Refused | APIException):
            return problem
        try:
            with transaction.atomic():
                answer = self.retryable.refuse(problem)
                if answer is problem and isinstance(error, Refused):
                    error.leave_a_record()
            return answer
        except Exception as other:
            return super().handle_exception(other)

    def finalize_response(self, request: Request, response: HttpResponseBase, *args: Any, **kwargs: Any) -> Any:
        response["Cache-Control"] = "no-store"
        return super().finalize_response(request, response, *args, **kwargs)  # type: ignore[arg-type]

    def not_your_table(self) -> Forbidden:
        return Forbidden("wrong_table", f"This token is good for {self.table.code} alone.")

    def ended_round(self, reference: str) -> Round:
        """The caller's own round, when it is not the open one."""
        if reference.isprintable():
            rounds = Round.objects.filter(reference=reference)
            if own := rounds.filter(table=self.table.id).select_related("entry", "version").first():
                return own
            if rounds.exists() or OpenRound.objects.filter(reference=reference).exists():
                raise self.not_your_table()
        raise NotFound(f"There is no round {quoted(reference)}.")
