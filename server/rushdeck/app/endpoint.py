"""Serving the operations of one path: admit, authenticate, decode, call, encode."""

import asyncio
import re
from typing import Any

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from rushdeck.app.wiring import Services
from rushdeck.features.players.service.players import Caller, payer_of, read_only, require_moderator
from rushdeck.infra.common.identifiers import tidy_id
from rushdeck.infra.transport.client_address import address_of
from rushdeck.infra.transport.decoding import decode_body, decode_query
from rushdeck.infra.transport.downloads import Download
from rushdeck.infra.transport.replies import reply_response
from rushdeck.infra.transport.responses import NO_STORE, refusal_response
from rushdeck.infra.transport.routing import Cost, Operation, Reply
from rushdeck.infra.transport.typed_input import ID_FIELDS
from rushdeck.protocol import ErrorCode, Refusal

_NUMBER = re.compile(r"[0-9]{1,9}")


class Endpoint:
    def __init__(self, services: Services, operations: list[Operation]) -> None:
        self._limits, self._admission = services.limits, services.admission
        self._players, self._external_users = services.players, services.external_users
        self._dependencies = {o.method: _dependencies(o, services) for o in operations}
        self._operations = {operation.method: operation for operation in operations}
        self._decoders = {
            operation.method: msgspec.json.Decoder(operation.parameters["body"])
            for operation in operations
            if "body" in operation.parameters
        }

    async def serve(self, request: Request) -> Response:
        operation = self._operations["GET" if request.method == "HEAD" else request.method]
        admission, address = self._admission, address_of(request)
        try:
            if operation.cost is Cost.FREE:
                return await self._answer(operation, request, address)
            admission.requests.spend(address)
            if not operation.in_play:
                admission.admit_new_work()
            in_play, is_move = operation.in_play, operation.is_move
            async with admission.in_progress(address, in_play=in_play, is_move=is_move):
                if not is_move:
                    await admission.pace(address, in_play=in_play, writes=operation.writes)
                if not (in_play and operation.writes):
                    await admission.queue.wait()
                return await self._answer(operation, request, address)
        except Refusal as refusal:
            return refusal_response(refusal)

    async def _answer(self, operation: Operation, request: Request, address: str) -> Response:
        arguments = await self._arguments(operation, request, address)
        if operation.cost is Cost.EXPORT:
            self._admission.exports.spend(address)
        answer = await operation.handler(**arguments)
        if isinstance(answer, Response):
            response = answer
            response.headers.setdefault("Cache-Control", NO_STORE["Cache-Control"])
        else:
            reply = answer if isinstance(answer, Reply) else Reply(answer, operation.statuses[0])
            response = await reply_response(request, reply)
        if isinstance(response, Download):
            response.slot = lambda: self._admission.downloads.slot(address)
        elif operation.cost is Cost.FLAT:
            self._admission.charge_for_answer(
                address, len(response.body), in_play=operation.in_play, writes=operation.writes
            )
        return response

    async def _arguments(
        self, operation: Operation, request: Request, address: str
    ) -> dict[str, Any]:
        wanted = operation.parameters
        given: dict[str, Any] = {"request": request, "address": address}
        given |= self._dependencies[operation.method]
        if "caller" in wanted or operation.for_moderators:
            given["caller"] = await self._caller(request, operation)
        if operation.for_moderators:
            require_moderator(given["caller"])
        if "service" in wanted:
            given["service"] = await self._external_users.authenticate(_bearer(request) or "")
        if "budget" in wanted:
            caller = given.get("caller")
            payer = caller and payer_of(caller.player.id, read_only=caller.read_only)
            given["budget"] = self._admission.budget(
                address, payer, request.is_disconnected, in_play=operation.in_play
            )
        if "body" in wanted:
            decoder, body = self._decoders[operation.method], await self._read_body(request)
            given["body"] = decode_body(body, decoder, self._limits.max_nesting)
        if "query" in wanted:
            given["query"] = decode_query(request.query_params, wanted["query"])
        for name, text in request.path_params.items():
            given[name] = _path_parameter(name, wanted[name], text)
        return {name: given[name] for name in wanted}

    async def _caller(self, request: Request, operation: Operation) -> Caller | None:
        if operation.token_only_with and not request.query_params.get(operation.token_only_with):
            return None
        if (token := _bearer(request)) is not None:
            is_sign_of_life = operation.is_sign_of_life
            caller = await self._players.authenticate(token, is_sign_of_life=is_sign_of_life)
            if caller.read_only and not operation.allows_read_token:
                raise read_only()
            return caller
        if operation.token == "required":  # Otherwise it may be meant for a proxy in front of us.
            message = "This needs a token, sent as `Authorization: Bearer <token>`."
            raise Refusal(ErrorCode.UNAUTHORIZED, message)
        return None

    async def _read_body(self, request: Request) -> bytes:
        most, timeout_s = self._limits.max_body_bytes, self._limits.request_timeout_s
        body = b""
        try:
            async with asyncio.timeout(timeout_s):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > most:
                        raise Refusal(ErrorCode.TOO_LARGE, f"A body has at most {most} bytes.")
        except (TimeoutError, ClientDisconnect):
            raise Refusal(ErrorCode.TOO_SLOW, f"The body took over {timeout_s} s.") from None
        return body


def _bearer(request: Request) -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def _dependencies(operation: Operation, services: Services) -> dict[str, object]:
    """Found when the application is built, so that a missing one stops the start."""
    offered = services.by_type()
    for name, kind in operation.dependencies.items():
        if kind not in offered:
            raise LookupError(f"{operation.name} asks for `{name}`, but `Services` has no {kind}.")
    return {name: offered[kind] for name, kind in operation.dependencies.items()}


def _path_parameter(name: str, kind: type, text: str) -> int | str:
    if kind is not int:
        return tidy_id(text) if name in ID_FIELDS else text
    if not _NUMBER.fullmatch(text):
        raise Refusal(ErrorCode.BAD_REQUEST, f"{name}: Expected a whole number, from 0 up.")
    return int(text)
