from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request

from casino.tokens import digest_of


class BearerAuthentication(BaseAuthentication):
    scheme_name = ""

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"

    def digest_in(self, request: Request) -> str:
        scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise NotAuthenticated("Send a token as `Authorization: Bearer TOKEN`.", code="no_token")
        return digest_of(token.strip())


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    match_subclasses = True

    def __init__(self, target: BearerAuthentication) -> None:
        super().__init__(target)  # type: ignore[no-untyped-call]
        self.name = target.scheme_name

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
