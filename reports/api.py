"""The read-only API for auditors."""

from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import AuthenticationFailed, NotFound
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from casino.api.bearer import BearerAuthentication
from casino.api.problems import problems
from casino.fields import DAY_VALIDATORS
from casino.models import Staff
from casino.refusals import Forbidden, quoted
from casino.staff.roles import Duty
from games.catalogue import GAMES
from ledger.models import Terminal
from reports.definitions.catalogue import DOCUMENTS, REPORTS, reports_for
from reports.definitions.presets import PRESETS
from reports.definitions.report import GROUPINGS, SAMPLES, Filters
from reports.evidence.keys import public_key_pem
from reports.exports.delivery import download, make_or_queue
from reports.exports.files import FILE_FORMATS, media_type
from reports.exports.making import new_export
from reports.models import Checkpoint, Export

_FILES = {(200, media_type(format).partition(";")[0]): OpenApiTypes.BINARY for format in (*FILE_FORMATS, "zip")}
_FILES[200, "application/json"] = OpenApiTypes.OBJECT
_PROBLEMS = problems(400, 401, 403, 404, 409, 422, 503)


class AuditorAuthentication(BearerAuthentication):
    scheme_name = "auditorToken"

    def authenticate(self, request: Request) -> tuple[Staff, None]:
        digest = self.digest_in(request)
        staff = Staff.objects.filter(token_digest=digest, is_active=True).first()
        if staff is None and Terminal.objects.filter(token_digest=digest, revoked_at=None).exists():
            raise Forbidden("not_your_role", "A terminal's token is good for its own table alone.")
        if staff is None:
            raise AuthenticationFailed("This token is unknown, or has been revoked.", code="bad_token")
        staff.require(Duty.AUDIT)
        return staff, None


class ByParameter(BaseContentNegotiation):
    """`format` names a writer here, and not one of the framework's renderers."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> tuple[Any, str]:
        return renderers[0], renderers[0].media_type


class AuditorView(APIView):
    authentication_classes = [AuditorAuthentication]
    permission_classes = []
    content_negotiation_class = ByParameter

    @property
    def auditor(self) -> Staff:
        assert isinstance(self.request.user, Staff)
        return self.request.user


class QuerySerializer(serializers.Serializer):
    format = serializers.ChoiceField(FILE_FORMATS, default="json")
    period = serializers.ChoiceField(list(PRESETS), required=False)
    table = serializers.CharField(required=False, max_length=100)
    game = serializers.CharField(required=False, help_text=f"{', '.join(GAMES)}, or a counted table's own game.")
    by = serializers.ChoiceField(GROUPINGS, required=False)
    of = serializers.ChoiceField(SAMPLES, required=False, help_text="What a sample draws.")
    size = serializers.IntegerField(required=False, help_text="How many it draws.")
    seed = serializers.CharField(required=False, help_text="The same seed draws the same sample.")

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {
            name: serializers.DateField(required=False, validators=DAY_VALIDATORS) for name in ("from", "to")
        }


class PendingSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    state = serializers.CharField()
    rows = serializers.IntegerField()
    expected_rows = serializers.IntegerField()


class CheckpointSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    made_at = serializers.DateTimeField()
    occasion = serializers.CharField()


class ReportSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    about = serializers.CharField()


def pending(export: Export) -> Response:
    headers = {"Location": reverse("export", args=[export.pk]), "Retry-After": "2"}
    return Response(PendingSerializer(export).data, 202, headers=headers)


class AllReports(AuditorView):
    @extend_schema(operation_id="list_reports", responses={200: ReportSerializer(many=True), **_PROBLEMS})
    def get(self, request: Request) -> Response:
        return Response(ReportSerializer(reports_for(self.auditor), many=True).data)


class OneReport(AuditorView):
    @extend_schema(
        operation_id="get_report",
        parameters=[OpenApiParameter("name", str, OpenApiParameter.PATH, enum=[*REPORTS, *DOCUMENTS]), QuerySerializer],
        responses={**_FILES, 202: PendingSerializer, **_PROBLEMS},
    )
    def get(self, request: Request, name: str) -> HttpResponseBase:
        """The report, or 202 with the `Location` at which a large one will be."""
        if name not in DOCUMENTS and name not in REPORTS:
            raise NotFound(f"There is no report {quoted(name)}.")
        query = QuerySerializer(data=request.query_params)
        if unknown := request.query_params.keys() - query.fields.keys():
            raise serializers.ValidationError({name[:60]: ["There is no such filter."] for name in unknown})
        query.is_valid(raise_exception=True)
        chosen, now = query.validated_data, timezone.now()
        filters = Filters.checked(*map(chosen.get, ("from", "to", "table", "game", "by", "period")))
        filters = filters.drawing(*map(chosen.get, ("of", "size", "seed")))
        export = new_export(name, chosen["format"], filters, by=self.auditor, now=now)
        return make_or_queue(export, now) or pending(export)


class OneExport(AuditorView):
    @extend_schema(operation_id="get_export", responses={**_FILES, 202: PendingSerializer, **_PROBLEMS})
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """A large export or a filed report: its progress, and then the file."""
        export = get_object_or_404(Export, pk=id)
        return (
            pending(export)
            if export.state == Export.State.WAITING
            else download(export, by=self.auditor, now=timezone.now())
        )


class AllCheckpoints(AuditorView):
    @extend_schema(operation_id="list_checkpoints", responses={200: CheckpointSerializer(many=True), **_PROBLEMS})
    def get(self, request: Request) -> Response:
        return Response(CheckpointSerializer(Checkpoint.objects.defer("document"), many=True).data)


class OneCheckpoint(AuditorView):
    @extend_schema(operation_id="get_checkpoint", responses={200: OpenApiTypes.OBJECT, **_PROBLEMS})
    def get(self, request: Request, id: int) -> HttpResponse:
        return HttpResponse(get_object_or_404(Checkpoint, pk=id).document, "application/json")


class PublicKey(AuditorView):
    @extend_schema(operation_id="get_public_key", responses={(200, "text/plain"): OpenApiTypes.STR, **_PROBLEMS})
    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(public_key_pem(), "text/plain")
