"""JSON in and out. Numbers are read as decimals, so money never passes through a float."""

from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from typing import IO, Any

import msgspec
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer

MOST_BRACKETS = 200

_decode = msgspec.json.Decoder(float_hook=Decimal).decode
encode = msgspec.json.Encoder(enc_hook=str).encode


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read()
        if body.count(b"[") + body.count(b"{") > MOST_BRACKETS:
            raise ParseError("The body is nested more deeply than any request needs to be.")
        try:
            return _decode(body)
        except (msgspec.DecodeError, UnicodeError, InvalidOperation) as error:
            raise ParseError(f"The body is not JSON: {error}.") from None


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, media_type: str | None = None, context: Mapping[str, Any] | None = None) -> bytes:
        return encode(data)
