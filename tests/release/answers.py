"""Describes the values that the client decodes, and finds those that an older one would refuse.

The client refuses a whole answer for one unknown value of a Literal or an enum, or an unknown tag
inside it. It accepts new message types, error codes and close codes, so those may be added.

It reads the lines of `/me/export` as plain dicts, and the specification gives them no schema. Their
types and fields are described here, so that none is lost.
"""

import inspect
import typing
from collections import defaultdict

import msgspec
from msgspec import inspect as types

from rushdeck.client import Client
from rushdeck.protocol import ErrorBody, ServerMessage
from rushdeck.protocol.own_data import OwnLine


def describe(structs=None, export_line=OwnLine):
    """The values of each closed field, by a path such as `Race.seats[].status`."""
    values = defaultdict(set)
    for struct in _decoded_structs() if structs is None else structs:
        for path, accepted in _closed_fields(struct.__name__, types.type_info(struct)):
            values[path].update(accepted)
    entries = {path: {"values": sorted(accepted)} for path, accepted in values.items()}
    for line in map(types.type_info, _structs_in(export_line)):
        entries[f"/me/export {line.tag}"] = {"fields": [f.encode_name for f in line.fields]}
    return entries


def _decoded_structs():
    structs = {ErrorBody, *_structs_in(ServerMessage)}
    for name, method in inspect.getmembers(Client, inspect.isfunction):
        if not name.startswith("_"):
            structs.update(_structs_in(typing.get_type_hints(method).get("return")))
    return structs


def _structs_in(annotation):
    if inspect.isclass(annotation) and issubclass(annotation, msgspec.Struct):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _structs_in(argument)


def _closed_fields(path, kind):
    match kind:
        case types.LiteralType():
            yield path, kind.values
        case types.EnumType():
            yield path, [member.value for member in kind.cls]
        case types.Metadata():
            yield from _closed_fields(path, kind.type)
        case types.UnionType():
            for choice in kind.types:
                yield from _closed_fields(path, choice)
        case types.CollectionType():
            yield from _closed_fields(f"{path}[]", kind.item_type)
        case types.DictType():
            yield from _closed_fields(f"{path}.keys", kind.key_type)
            yield from _closed_fields(f"{path}[]", kind.value_type)
        case types.StructType():
            if kind.tag is not None:
                yield f"{path}.{kind.tag_field}", [kind.tag]
            for field in kind.fields:
                yield from _closed_fields(f"{path}.{field.encode_name}", field.type)


def breaking_changes(old, new):
    return [
        f"{path} {change}"
        for path, was in old.items()
        for change in (
            _entry_changes(was, new[path]) if path in new else ["is gone, or takes any value"]
        )
    ]


def _entry_changes(was, now):
    yield from (f"can now be {v}" for v in now.get("values", ()) if v not in was["values"])
    yield from (f"has lost {name}" for name in was.get("fields", ()) if name not in now["fields"])
