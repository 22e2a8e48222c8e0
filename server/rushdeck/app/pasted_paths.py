"""A second try for a path that matches no route, such as `/docs/` or `/API/v1/races.`."""

from urllib.parse import quote

from starlette.responses import RedirectResponse
from starlette.routing import Match, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from rushdeck.infra.common.identifiers import without_trailing_marks
from rushdeck.infra.transport.routing import PREFIX


def second_try(router: Router) -> ASGIApp:
    """For `router.default`. Starlette's own redirect would name the wrong place behind a proxy."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        root = scope.get("root_path", "")
        typed = scope["path"].removeprefix(root)
        path = without_trailing_marks(typed).lower() or "/"
        tidied = {**scope, "path": root + path}
        # Some chat programs escape the # of a link to the game.
        is_known = path.startswith("/#/") or any(
            route.matches(tidied)[0] is not Match.NONE for route in router.routes
        )
        if not is_known or scope["type"] != "http":
            await router.not_found(scope, receive, send)
        elif path.startswith(PREFIX):
            await router.app(tidied, receive, send)
        else:
            # A page's links are relative, so the browser must be at its true address.
            top = "../" * (typed.count("/") - 1) or "./"
            if not typed:  # The prefix without its slash, from a server that does not strip it.
                top = f"./{quote(root.rpartition('/')[2])}/"
            await RedirectResponse(top + quote(path[1:], safe="/#?=&"))(scope, receive, send)

    return app
