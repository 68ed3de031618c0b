"""Pitbook's routes, and beside them the baseline: a bare view that makes one INSERT."""

from django.db import connection
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from casino import urls


class Bare(APIView):
    def post(self, request: Request) -> Response:
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO bare (hands) VALUES (%s) RETURNING id", [len(request.data["hands"])])
            return Response({"id": cursor.fetchone()[0]}, 201)


urlpatterns = [path("api/v1/bare/", Bare.as_view()), *urls.urlpatterns]
