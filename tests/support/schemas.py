"""Checks a socket message against the AsyncAPI document, as a client's generated code would."""

import contextlib
import json
from functools import cache
from unittest.mock import patch

import jsonschema_rs

from rushdeck.app.specs.asyncapi import asyncapi_document
from rushdeck.features.live.routes.socket import FrameDecoder
from rushdeck.infra.transport.uvicorn.websocket_protocol import SocketWire


def check_message(message, sender):
    """Fails unless `sender`, "client" or "server", may send this dict."""
    validator = _validators(sender).get(message.get("type"))
    assert validator is not None, f"The {sender} has no such message: {message}"
    if not validator.is_valid(message):
        faults = [f"{e.instance_path}: {e.message}" for e in validator.iter_errors(message)]
        raise AssertionError(f"A {message['type']} message breaks its schema: {faults}")
    if "code" in message:
        assert message["code"] in _document()["x-error-codes"], f"Undocumented code: {message}"


@contextlib.contextmanager
def checking_every_frame():
    """Yields each message that a server in this process sends or gets, with its sender.

    All are checked at the end. It listens at the server, so the client may be any program.
    """
    passed = []

    def noting(owner, name, sender):
        original = getattr(owner, name)

        def note(self, frame):
            passed.append((json.loads(frame), sender))
            original(self, frame)

        return patch.object(owner, name, note)

    with noting(SocketWire, "send", "server"), noting(FrameDecoder, "on_text", "client"):
        yield passed
    for message, sender in passed:
        check_message(message, sender)


def validator_of(schema, document):
    """Stricter than the published schemas, which allow new fields: ours must all be documented."""
    schemas = {
        name: {**component, "additionalProperties": False}
        for name, component in document["components"]["schemas"].items()
    }
    root = {**schema, "components": {"schemas": schemas}}
    return jsonschema_rs.Draft202012Validator(root, validate_formats=True)


_document = cache(asyncapi_document)


@cache
def _validators(sender):
    document = _document()
    action = {"client": "receive", "server": "send"}[sender]
    operations = [o for o in document["operations"].values() if o["action"] == action]
    links = [link for operation in operations for link in operation["messages"]]
    messages = [document["components"]["messages"][m["$ref"].split("/")[-1]] for m in links]
    return {message["name"]: validator_of(message["payload"], document) for message in messages}
