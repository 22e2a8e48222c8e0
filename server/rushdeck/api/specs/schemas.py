"""JSON Schemas of the protocol's structs, as both specifications name them."""

import inspect
from collections.abc import Iterable
from typing import Any, TypeAlias

import msgspec

from rushdeck.api.specs.examples import EXAMPLES

Json: TypeAlias = dict[str, Any]

_REF = "#/components/schemas/{name}"


def components(structs: Iterable[type]) -> Json:
    """The schemas of these structs and of all that they contain, by name."""
    _, schemas = msgspec.json.schema_components(list(structs), ref_template=_REF)
    return dict(sorted(schemas.items()))


def ref(struct: type) -> Json:
    return {"$ref": _REF.format(name=struct.__name__)}


def example(struct: type) -> Any:
    """None for a struct that has none: a test reports that, and the server still starts."""
    return msgspec.json.decode(msgspec.json.encode(EXAMPLES.get(struct)))


def summary_and_description(documented: object) -> tuple[str, str]:
    """A docstring's first paragraph, and the rest."""
    first, _, rest = inspect.cleandoc(documented.__doc__ or "").partition("\n\n")
    return " ".join(first.split()), rest
