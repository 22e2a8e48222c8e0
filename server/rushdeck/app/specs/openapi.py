"""The OpenAPI 3.1 description of the route table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from importlib.metadata import version
from typing import get_args, get_origin

import msgspec

from rushdeck.app.specs.asyncapi import error_codes
from rushdeck.app.specs.examples import PATH_PARAMETERS
from rushdeck.app.specs.schemas import Json, components, example, ref, summary_and_description
from rushdeck.infra.transport.downloads import NDJSON, TEXT, Lines
from rushdeck.infra.transport.routing import PREFIX, Operation
from rushdeck.protocol import ErrorBody, ErrorCode

_INTRODUCTION = """\
Everything is a race: one deal, and one or more seats that each play their own copy of it. \
Practice and daily attempts are races with one seat.

Get a token from `POST /api/v1/players` and send it as `Authorization: Bearer <token>`. A whole \
game can be played over HTTP; the WebSocket adds rivals' progress as it happens.

Every failure has the body `{"error": {"code", "message"}}`. Branch on `code`, and show `message`. \
Fields and codes may be added, so ignore those that you don't know. Times of day are RFC 3339 in \
UTC; `at_ms` and `time_ms` count from the race's start."""

_JSON = "application/json"
_SECURITY: dict[str, list[Json]] = {
    "required": [{"token": []}],
    "optional": [{}, {"token": []}],
    "unused": [],
}
_ERRORS_OF_A_PART = {
    "caller": (ErrorCode.UNAUTHORIZED, ErrorCode.BANNED),
    "service": (ErrorCode.UNAUTHORIZED, ErrorCode.BANNED),
    "body": (ErrorCode.BAD_REQUEST, ErrorCode.TOO_SLOW, ErrorCode.TOO_LARGE),
    "query": (ErrorCode.BAD_REQUEST,),
}
_ERRORS_OF_THE_API = (ErrorCode.RATE_LIMITED, ErrorCode.INTERNAL, ErrorCode.UNAVAILABLE)
_RETRY_AFTER = {
    "description": "Seconds to wait before trying again.",
    "required": True,
    "schema": {"type": "integer"},
}
_ETAG = {"description": "Set once anybody may see the answer.", "schema": {"type": "string"}}
_IF_NONE_MATCH = {
    "name": "If-None-Match",
    "in": "header",
    "description": "The ETag of a copy that you hold. The answer is 304 if that is current.",
    "schema": {"type": "string"},
}
# No field refers to this, or a generated client would fail on a code that is newer than it.
_KNOWN_ERROR_CODE = {
    "description": "Constants to compare an error's `code` with. A newer server may have more.",
    "type": "string",
    "enum": [code.value for code in ErrorCode],
}


def openapi_document(operations: Sequence[Operation], root_path: str = "") -> Json:
    paths: dict[str, Json] = defaultdict(dict)
    structs: list[type] = [ErrorBody]
    for operation in operations:
        paths[operation.path][operation.method.lower()] = _operation(operation)
        structs += filter(None, (operation.parameters.get("body"), _struct_answered(operation)))
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Rushdeck",
            "version": version("rushdeck"),
            "description": _INTRODUCTION,
            "license": {"name": "MIT", "identifier": "MIT"},
        },
        "servers": [{"url": root_path or "/"}],
        "tags": [{"name": tag} for tag in dict.fromkeys(o.tag for o in operations)],
        "paths": dict(paths),
        "components": {
            "schemas": components(structs) | {"KnownErrorCode": _KNOWN_ERROR_CODE},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
        "x-error-codes": error_codes(),
    }


def _struct_answered(operation: Operation) -> type | None:
    answer = operation.answer
    if get_origin(answer) is Lines:
        (answer,) = get_args(answer)
    return answer if isinstance(answer, type) and issubclass(answer, msgspec.Struct) else None


def _operation(operation: Operation) -> Json:
    summary, description = summary_and_description(operation.handler)
    if query := operation.parameters.get("query"):
        description = "\n\n".join(filter(None, (description, *summary_and_description(query))))
    described = {
        "operationId": operation.name,
        "tags": [operation.tag],
        "summary": summary,
        "description": description,
        "parameters": list(_parameters(operation)),
        "requestBody": _request_body(operation.parameters.get("body")),
        "responses": {**_successes(operation), **_failures(operation)},
    }
    return {key: value for key, value in described.items() if value} | {
        "security": _SECURITY[operation.token]
    }


def _parameters(operation: Operation) -> Iterator[Json]:
    for name, kind in operation.path_parameters.items():
        description, value = PATH_PARAMETERS.get(name, ("", ""))
        yield {
            "name": name,
            "in": "path",
            "required": True,
            "description": description,
            "schema": {"type": "integer", "minimum": 0} if kind is int else {"type": "string"},
            "example": value,
        }
    if query := operation.parameters.get("query"):
        for name, field in components([query])[query.__name__]["properties"].items():
            described = {"description": field.pop("description", "")}
            # A query cannot say null: it leaves the parameter out.
            schema = field.get("anyOf", [field])[0]
            yield {"name": name, "in": "query", **described, "schema": schema}
    if HTTPStatus.NOT_MODIFIED in operation.statuses:
        yield _IF_NONE_MATCH


def _request_body(struct: type | None) -> Json | None:
    if struct is None:
        return None
    required = any(field.required for field in msgspec.structs.fields(struct))
    return {"required": required, "content": _json(struct)}


def _json(struct: type) -> Json:
    return {_JSON: {"schema": ref(struct), "example": example(struct)}}


def _successes(operation: Operation) -> Json:
    struct = _struct_answered(operation)
    content: Json = {operation.media_type: {"schema": {"type": "string"}}}
    if operation.media_type == _JSON:
        content = _json(struct) if struct else {_JSON: {"schema": {"type": "object"}}}
    elif struct:
        content[operation.media_type]["x-item-schema"] = ref(struct)
    if operation.media_type == NDJSON:
        content[TEXT] = {"schema": {"type": "string"}}  # Generators drop a type they don't know.
    responses = {}
    for status in operation.statuses:
        response: Json = {"description": HTTPStatus(status).phrase}
        if status not in (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED):
            response["content"] = content
        if HTTPStatus.NOT_MODIFIED in operation.statuses:
            response["headers"] = {"ETag": _ETAG}
        responses[str(status)] = response
    return responses


def _failures(operation: Operation) -> Json:
    codes = set(operation.errors)
    for part in operation.parameters:
        codes.update(_ERRORS_OF_A_PART.get(part, ()))
    if "caller" in operation.parameters and not operation.allows_read_token:
        codes.add(ErrorCode.FORBIDDEN)
    if operation.for_moderators:
        codes.update((*_ERRORS_OF_A_PART["caller"], ErrorCode.FORBIDDEN))
    if operation.path_parameters:
        codes.add(ErrorCode.NOT_FOUND)
    if int in operation.path_parameters.values():
        codes.add(ErrorCode.BAD_REQUEST)
    if operation.path.startswith(PREFIX):
        codes.update(_ERRORS_OF_THE_API)
    by_status: dict[int, list[ErrorCode]] = defaultdict(list)
    for code in sorted(codes, key=lambda code: (code.status, code)):
        by_status[code.status].append(code)
    return {str(status): _failure(status, codes) for status, codes in by_status.items()}


def _failure(status: int, codes: list[ErrorCode]) -> Json:
    sample = {"error": {"code": codes[0].value, "message": codes[0].meaning}}
    response: Json = {
        "description": " ".join(f"`{code}`: {code.meaning}" for code in codes),
        "content": {_JSON: {"schema": ref(ErrorBody), "example": sample}},
        "x-error-codes": [code.value for code in codes],
    }
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        response["headers"] = {"Retry-After": _RETRY_AFTER}
    return response
