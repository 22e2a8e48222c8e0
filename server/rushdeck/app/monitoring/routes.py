"""What load balancers and monitors ask."""

from starlette.responses import PlainTextResponse, Response

from rushdeck.app.monitoring.service import Monitor
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import ErrorCode

routes = Routes("Health", prefix="")


@routes.route("GET", "/healthz", cost=Cost.FREE, media_type="text/plain")
async def check_health() -> Response:
    """Say that the process is alive."""
    return PlainTextResponse("ok\n")


@routes.route("GET", "/readyz", ErrorCode.UNAVAILABLE, cost=Cost.FREE, media_type="text/plain")
async def check_readiness(monitor: Monitor) -> Response:
    """Say whether the process can store moves.

    It cannot while its database is away or read-only, or once it is shutting down.
    """
    await monitor.check_ready()
    return PlainTextResponse("ok\n")


@routes.route("GET", "/metrics", cost=Cost.FREE, media_type="text/plain")
async def get_metrics(monitor: Monitor) -> Response:
    """Report the metrics of all of this server's workers, for Prometheus."""
    return Response(await monitor.report(), media_type="text/plain; version=0.0.4")
