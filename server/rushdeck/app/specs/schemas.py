"""JSON Schemas of the protocol's structs, as both specifications name them."""

import inspect
from collections.abc import Iterable
from datetime import datetime
from typing import Any, TypeAlias, get_args

import msgspec

from rushdeck import protocol
from rushdeck.app.specs.examples import EXAMPLES
from rushdeck.app.specs.field_docs import field_docs

Json: TypeAlias = dict[str, Any]

_REF = "#/components/schemas/{name}"


def components(structs: Iterable[type]) -> Json:
    """The schemas of these structs and of all that they contain, by name."""
    given = {struct.__name__: struct for struct in structs}
    _, schemas = msgspec.json.schema_components(list(given.values()), ref_template=_REF)
    known = vars(protocol) | given
    for name in schemas.keys() & known.keys():
        _mark_times_of_day(known[name], schemas[name])
        _describe_fields(known[name], schemas[name])
    return dict(sorted(schemas.items()))


def _mark_times_of_day(struct: type[msgspec.Struct], schema: Json) -> None:
    """msgspec gives them no format, since a datetime may lack a zone. Ours never do."""
    for field in msgspec.structs.fields(struct):
        if datetime in (field.type, *get_args(field.type)):
            described = schema["properties"][field.encode_name]
            described.get("anyOf", [described])[0]["format"] = "date-time"


def _describe_fields(struct: type[msgspec.Struct], schema: Json) -> None:
    """A field's description is its docstring, followed by that of its type."""
    docs = field_docs(struct)
    own = {field.encode_name: docs.get(field.name) for field in msgspec.structs.fields(struct)}
    if tag_field := struct.__struct_config__.tag_field:
        own[tag_field] = "Tells this object from the others that may come in its place."
    for name, field in schema["properties"].items():
        of_type = field.get("anyOf", [field])[0].pop("description", None)
        if description := " ".join(filter(None, (own.get(name), of_type))):
            field["description"] = description


def ref(struct: type) -> Json:
    return {"$ref": _REF.format(name=struct.__name__)}


def example(struct: type) -> Any:
    """None for a struct that has none: a test reports that, and the server still starts."""
    return msgspec.json.decode(msgspec.json.encode(EXAMPLES.get(struct)))


def summary_and_description(documented: object) -> tuple[str, str]:
    """A docstring's first paragraph, and the rest."""
    first, _, rest = inspect.cleandoc(documented.__doc__ or "").partition("\n\n")
    return " ".join(first.split()), rest
