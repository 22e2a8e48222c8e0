"""The API, described: OpenAPI, AsyncAPI and a page that shows both."""

from collections.abc import Sequence
from functools import lru_cache

import msgspec
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route

from rushdeck.app.specs.asyncapi import asyncapi_document
from rushdeck.app.specs.openapi import openapi_document
from rushdeck.app.specs.page import CONTENT_SECURITY_POLICY, docs_page
from rushdeck.infra.transport.routing import Operation

_HEADERS = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}


def routes(operations: Sequence[Operation]) -> list[BaseRoute]:
    @lru_cache(maxsize=1)  # Built on the first request, so that no start waits for it.
    def bodies(root_path: str) -> tuple[bytes, bytes, str]:
        rest, socket = openapi_document(operations, root_path), asyncapi_document(root_path)
        return msgspec.json.encode(rest), msgspec.json.encode(socket), docs_page(rest, socket)

    def bodies_for(request: Request) -> tuple[bytes, bytes, str]:
        return bodies(request.scope.get("root_path", ""))

    async def openapi(request: Request) -> Response:
        return Response(bodies_for(request)[0], headers=_HEADERS, media_type="application/json")

    async def asyncapi(request: Request) -> Response:
        return Response(bodies_for(request)[1], headers=_HEADERS, media_type="application/json")

    async def docs(request: Request) -> Response:
        headers = {**_HEADERS, "Content-Security-Policy": CONTENT_SECURITY_POLICY}
        return HTMLResponse(bodies_for(request)[2], headers=headers)

    return [
        Route("/openapi.json", openapi),
        Route("/asyncapi.json", asyncapi),
        Route("/docs", docs),
    ]
