"""Where a finished race was lost."""

from rushdeck.features.analysis.service import Analyses
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.routing import Cost, Reply, Routes
from rushdeck.protocol import Analysis, ErrorCode

routes = Routes("Analysis")

_ERRORS = (ErrorCode.NOT_FOUND, ErrorCode.SEALED)


@routes.route("GET", "/races/{race_id}/analysis", *_ERRORS, cost=Cost.BY_SIZE, statuses=(200, 304))
async def get_analysis(analyses: Analyses, budget: Budget, race_id: str) -> Reply[Analysis]:
    """Get each seat's last winnable position, and where the seats' play first differed.

    The first request starts the work. While `status` is `pending`, ask again in a second.
    """
    analysis = await analyses.of(budget, race_id)
    return Reply(analysis, cacheable=analysis.status == "done")
