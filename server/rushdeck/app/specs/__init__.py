"""The API, described: OpenAPI, AsyncAPI and a page that shows both."""

import asyncio
from collections.abc import Sequence
from functools import lru_cache

import msgspec
from starlette.concurrency import run_in_threadpool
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

    building = asyncio.Lock()

    async def bodies_for(request: Request) -> tuple[bytes, bytes, str]:
        async with building:  # In a thread, since it takes long enough to hold up play.
            return await run_in_threadpool(bodies, request.scope.get("root_path", ""))

    async def openapi(request: Request) -> Response:
        body, _, _ = await bodies_for(request)
        return Response(body, headers=_HEADERS, media_type="application/json")

    async def asyncapi(request: Request) -> Response:
        _, body, _ = await bodies_for(request)
        return Response(body, headers=_HEADERS, media_type="application/json")

    async def docs(request: Request) -> Response:
        _, _, page = await bodies_for(request)
        headers = {**_HEADERS, "Content-Security-Policy": CONTENT_SECURITY_POLICY}
        return HTMLResponse(page, headers=headers)

    return [
        Route("/openapi.json", openapi),
        Route("/asyncapi.json", asyncapi),
        Route("/docs", docs),
    ]
