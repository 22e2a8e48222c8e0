"""Reading JSON from outside, with refusals that name the cause."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from rushdeck.infra.transport.typed_input import tidier_for
from rushdeck.protocol import ErrorCode, Refusal

T = TypeVar("T")

_STRING = re.compile(rb'"(?:[^"\\]|\\.)*+"?', re.DOTALL)
_BRACKET = re.compile(rb"[\[\]{}]")
_LONGEST_CAUSE = 200
_ANY_JSON = msgspec.json.Decoder()


def decode_json(
    data: bytes, decoder: msgspec.json.Decoder[T], max_nesting: int, code: ErrorCode
) -> T:
    if data.count(b"{") + data.count(b"[") > max_nesting and _depth(data) > max_nesting:
        raise Refusal(code, f"The JSON is nested more than {max_nesting} deep.")
    try:
        return decoder.decode(data)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(code, _sentence(error, decoder.type)) from None
    except UnicodeDecodeError:
        raise Refusal(code, "The JSON is not valid UTF-8.") from None


def decode_body(data: bytes, decoder: msgspec.json.Decoder[T], max_nesting: int) -> T:
    """An empty body is an empty object, and a byte order mark, as Windows saves, is skipped."""
    data = data.removeprefix(b"\xef\xbb\xbf").strip() or b"{}"
    shape: Any = decoder.type
    if tidy := tidier_for(shape):
        plain = decode_json(data, _ANY_JSON, max_nesting, ErrorCode.BAD_REQUEST)
        data = msgspec.json.encode(tidy(plain))
    return decode_json(data, decoder, max_nesting, ErrorCode.BAD_REQUEST)


def decode_query(params: Mapping[str, str], shape: Any) -> Any:
    """A parameter left empty, as in `?status=&cursor=`, counts as not given, if it may be."""
    given = {name: value for name, value in params.items() if value or name in _required(shape)}
    if tidy := tidier_for(shape):
        given = tidy(given)
    try:
        return msgspec.convert(given, shape, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(ErrorCode.BAD_REQUEST, _sentence(error, shape)) from None


def _depth(data: bytes) -> int:
    depth = deepest = 0
    for bracket in _BRACKET.findall(_STRING.sub(b"", data)):
        depth += 1 if bracket in b"[{" else -1
        deepest = max(deepest, depth)
    return deepest


def _sentence(error: Exception, shape: Any) -> str:
    """msgspec's "Expected `int` >= 1 - at `$.seats`" as "seats: Expected `int` >= 1."."""
    text = str(error).replace("Input data was", "The JSON is")
    cause, _, place = text.rpartition(" - at `$.")
    if not cause:
        return f"{place[:_LONGEST_CAUSE]}."
    field = place.rstrip("`")
    sentence = f"{field[:_LONGEST_CAUSE]}: {cause[:_LONGEST_CAUSE]}."
    if choices := _choices(shape).get(field):
        return f"{sentence} Choose from {', '.join(map(str, choices))}."
    return sentence


@cache
def _required(shape: Any) -> set[str]:
    return {field.encode_name for field in msgspec.structs.fields(shape) if field.required}


@cache
def _choices(shape: Any) -> dict[str, tuple[object, ...]]:
    """The values of each field that takes only a few."""
    info = inspect.type_info(shape)
    if isinstance(info, inspect.UnionType):
        return {"type": tuple(s.tag for s in info.types if isinstance(s, inspect.StructType))}
    return {
        field.encode_name: kind.values
        for field in (info.fields if isinstance(info, inspect.StructType) else ())
        for kind in getattr(field.type, "types", [field.type])
        if isinstance(kind, inspect.LiteralType)
    }
