"""Each answer is a struct: it encodes quickly, and it is its own schema."""

from typing import Annotated, Any

import msgspec
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.plumbing import ResolvedComponent
from msgspec import Meta, Struct

Money = Annotated[str, Meta(pattern=r"^-?\d+\.\d\d$")]
Card = Annotated[str, Meta(pattern=r"^(10|[2-9JQKA])[SHDC]$")]
Cards = tuple[Card, ...]


class Answer(Struct, kw_only=True):
    pass


class AnswerSchema(OpenApiSerializerExtension):
    """Describes an Answer to drf-spectacular."""

    target_class = Answer
    match_subclasses = True

    def get_name(self, auto_schema: Any, direction: str) -> str:
        return str(self.target.__name__)

    def get_identity(self, auto_schema: Any, direction: str) -> str:
        """One that is also a part of another answer is registered there under its name."""
        return self.get_name(auto_schema, direction)

    def map_serializer(self, auto_schema: Any, direction: str) -> dict[str, Any]:
        _, schemas = msgspec.json.schema_components([self.target], ref_template="#/components/schemas/{name}")
        for name, schema in schemas.items():
            # Any other field that has a default is still always sent.
            schema["required"] = [field for field in schema["properties"] if field != "bet_on"]
            if name != self.target.__name__:
                auto_schema.registry.register_on_missing(
                    ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, name)
                )
        return dict(schemas[self.target.__name__])
