"""JSON Schemas of the protocol's structs, as both specifications name them."""

import inspect
from collections.abc import Iterable
from datetime import datetime
from typing import Any, TypeAlias, get_args

import msgspec

from rushdeck import protocol
from rushdeck.app.specs.examples import EXAMPLES

Json: TypeAlias = dict[str, Any]

_REF = "#/components/schemas/{name}"


def components(structs: Iterable[type]) -> Json:
    """The schemas of these structs and of all that they contain, by name."""
    _, schemas = msgspec.json.schema_components(list(structs), ref_template=_REF)
    for name in schemas.keys() & protocol.__all__:
        _mark_times_of_day(getattr(protocol, name), schemas[name])
    return dict(sorted(schemas.items()))


def _mark_times_of_day(struct: type[msgspec.Struct], schema: Json) -> None:
    """msgspec gives them no format, since a datetime may lack a zone. Ours never do."""
    for field in msgspec.structs.fields(struct):
        if datetime in (field.type, *get_args(field.type)):
            described = schema["properties"][field.encode_name]
            described.get("anyOf", [described])[0]["format"] = "date-time"


def ref(struct: type) -> Json:
    return {"$ref": _REF.format(name=struct.__name__)}


def example(struct: type) -> Any:
    """None for a struct that has none: a test reports that, and the server still starts."""
    return msgspec.json.decode(msgspec.json.encode(EXAMPLES.get(struct)))


def summary_and_description(documented: object) -> tuple[str, str]:
    """A docstring's first paragraph, and the rest."""
    first, _, rest = inspect.cleandoc(documented.__doc__ or "").partition("\n\n")
    return " ".join(first.split()), rest
