"""What load balancers and monitors ask."""

from starlette.responses import PlainTextResponse, Response

from rushdeck.api.operations import Routes

routes = Routes(prefix="")


@routes.route("GET", "/healthz", media_type="text/plain")
async def check_health() -> Response:
    """Say that the process is alive."""
    return PlainTextResponse("ok\n")
