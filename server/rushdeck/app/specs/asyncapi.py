"""The AsyncAPI 3 description of the WebSockets: a race's, and the inbox's."""

from importlib.metadata import version
from typing import Any, get_args

from rushdeck.app.specs.examples import PATH_PARAMETERS
from rushdeck.app.specs.schemas import Json, components, example, ref, summary_and_description
from rushdeck.protocol import (
    ClientMessage,
    CloseCode,
    ErrorCode,
    Hello,
    InboxChanged,
    InboxMessage,
    ServerMessage,
)

SOCKET_PATH = "/api/v1/races/{race_id}/ws"
INBOX_PATH = "/api/v1/me/ws"

_INTRODUCTION = """\
A race, live. Each text frame holds one JSON object, told apart by `type`. Ignore types and fields \
that you don't know.

Send `hello` first, with your token if you have a seat. The token never goes in the URL or a \
header. `state` answers, and has all that you need to play or resume.

Number your moves from `n` + 1. Each gets an `ack` or a `rejected`, in order. After a lost \
connection, say `hello` on a new socket and send the unanswered moves again under the same \
numbers: none is stored twice. After a rejection, higher numbers are `out_of_sequence` until you \
send that number or a lower one, or say `hello` again.

The inbox has a socket of its own. Send `hello` with your token, and `inbox` comes at once and \
after every change."""


def asyncapi_document(root_path: str = "") -> Json:
    from_client, from_server = get_args(ClientMessage), get_args(ServerMessage)
    from_inbox = get_args(InboxMessage)
    structs = (*from_client, *from_server, InboxChanged)
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "Rushdeck WebSocket",
            "version": version("rushdeck"),
            "description": _INTRODUCTION,
            "license": {"name": "MIT"},
        },
        "defaultContentType": "application/json",
        "servers": {"plain": _server("ws", root_path), "tls": _server("wss", root_path)},
        "channels": {
            "race": {
                "address": SOCKET_PATH,
                "parameters": {"race_id": {"description": PATH_PARAMETERS["race_id"][0]}},
                "messages": _links((*from_client, *from_server)),
            },
            "inbox": {"address": INBOX_PATH, "messages": _links((Hello, *from_inbox))},
        },
        "operations": {
            "from_client": _operation("race", "receive", "What a client sends", from_client),
            "from_server": _operation("race", "send", "What the server sends", from_server),
            "to_inbox": _operation(
                "inbox", "receive", "What a client sends to its inbox", (Hello,)
            ),
            "from_inbox": _operation("inbox", "send", "What the inbox sends", from_inbox),
        },
        "components": {
            "messages": {_tag(struct): _message(struct) for struct in structs},
            "schemas": components(structs),
        },
        "x-error-codes": error_codes(),
        "x-close-codes": {
            str(code.value): {"reconnect": code.reconnect, "description": code.meaning}
            for code in CloseCode
        },
    }


def error_codes() -> Json:
    """Not an enum in the schemas: a client must survive a code that is newer than it."""
    return {code.value: {"status": code.status, "description": code.meaning} for code in ErrorCode}


def _tag(struct: Any) -> str:
    return str(struct.__struct_config__.tag)


def _server(protocol: str, root_path: str) -> Json:
    return {
        "host": "{host}",
        "pathname": "{prefix}",
        "protocol": protocol,
        "variables": {
            "host": {"default": "127.0.0.1:8000"},
            "prefix": {
                "default": root_path,
                "description": "The path that a proxy or a site adds.",
            },
        },
    }


def _links(structs: tuple[type, ...]) -> Json:
    return {_tag(struct): {"$ref": f"#/components/messages/{_tag(struct)}"} for struct in structs}


def _operation(channel: str, action: str, summary: str, structs: tuple[type, ...]) -> Json:
    return {
        "action": action,
        "summary": summary,
        "channel": {"$ref": f"#/channels/{channel}"},
        "messages": [
            {"$ref": f"#/channels/{channel}/messages/{_tag(struct)}"} for struct in structs
        ],
    }


def _message(struct: type) -> Json:
    summary, description = summary_and_description(struct)
    return {
        "name": _tag(struct),
        "summary": summary,
        **({"description": description} if description else {}),
        "payload": ref(struct),
        "examples": [{"payload": example(struct)}],
    }
