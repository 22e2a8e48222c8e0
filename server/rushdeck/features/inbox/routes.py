"""The inbox: its route and its socket."""

from starlette.websockets import WebSocket

from rushdeck.features.inbox.service.inboxes import Inboxes
from rushdeck.features.inbox.service.session import InboxSessions
from rushdeck.features.live.routes.socket import serve_socket
from rushdeck.features.players.service.players import Caller
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.origins import Origins
from rushdeck.infra.transport.routing import PREFIX, Cost, Routes
from rushdeck.protocol import Inbox

SOCKET_PATH = PREFIX + "/me/ws"

routes = Routes("Inbox")


@routes.route("GET", "/me/inbox", cost=Cost.BY_SIZE, is_sign_of_life=False, allows_read_token=True)
async def get_inbox(inboxes: Inboxes, caller: Caller, budget: Budget) -> Inbox:
    """List the unfinished races that the caller sits in or is invited to.

    The socket at `/me/ws` sends the same whenever it changes.
    """
    return await inboxes.get(budget, caller.player.id)


class InboxEndpoint:
    def __init__(self, sessions: InboxSessions, origins: Origins) -> None:
        self._sessions, self._origins = sessions, origins

    async def serve(self, websocket: WebSocket) -> None:
        sessions = self._sessions
        await serve_socket(
            websocket, sessions.limits, sessions.admission, self._origins, sessions.open
        )
