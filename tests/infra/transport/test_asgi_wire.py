"""What is particular to standard ASGI. The rest is tested `on_both_socket_paths`."""

import asyncio

import pytest
from starlette.websockets import WebSocket

from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.outboxes import AddressOutboxes
from rushdeck.infra.transport import asgi_wire, downloads
from rushdeck.infra.transport.asgi_wire import AsgiWire
from rushdeck.protocol import CloseCode

LIMITS = Limits(max_outbox_bytes=400_000, max_outbox_bytes_per_address=600_000)
FRAME = b" " * 10_000


class Peer:
    """A server's side of one socket, and the session's too."""

    def __init__(self, outboxes):
        self.incoming, self.sent, self.texts = asyncio.Queue(), [], []
        self.is_reading, self.has_closed = asyncio.Event(), False
        self.is_reading.set()
        self.incoming.put_nowait({"type": "websocket.connect"})
        websocket = WebSocket({"type": "websocket"}, self.incoming.get, self._send)
        self.wire = AsgiWire(websocket, outboxes, LIMITS.max_frame_bytes)
        self.serving = asyncio.create_task(self.wire.serve(lambda wire: wire.listen(self)))

    async def _send(self, message):
        await self.is_reading.wait()
        self.sent.append(message)

    async def hang_up(self):
        self.incoming.put_nowait({"type": "websocket.disconnect"})
        await self.serving

    def on_text(self, data):
        self.texts.append(data)

    def is_over_rate(self):
        return False

    def on_close(self):
        self.has_closed = True


async def peers(count):
    outboxes = AddressOutboxes(LIMITS)
    made = [Peer(outboxes) for _ in range(count)]
    await asyncio.sleep(0)
    return outboxes, made


@pytest.mark.parametrize(("count", "bytes_each"), [(1, 400_000), (3, 200_000)])
async def test_unread_sockets_are_closed_at_their_share_of_the_outbox(count, bytes_each):
    outboxes, stalled = await peers(count)
    for peer in stalled:
        peer.is_reading.clear()
    frames = 0
    while not all(peer.has_closed for peer in stalled):
        for peer in stalled:
            peer.wire.send(FRAME)
        frames += 1
        await asyncio.sleep(0)
    # One frame is with the server, one passes the limit, and the next finds that out.
    assert frames == bytes_each // len(FRAME) + 3
    for peer in stalled:
        peer.is_reading.set()
        await asyncio.sleep(0)
        assert peer.sent[-1]["code"] == CloseCode.SLOW_READER
        await peer.hang_up()
    assert outboxes.stalled == set()


async def test_a_burst_does_not_close_a_socket_that_reads():
    _, (peer,) = await peers(1)
    for _ in range(100):
        peer.wire.send(FRAME)
    await asyncio.sleep(0)
    assert (len(peer.sent), peer.has_closed) == (1 + 100, False)
    await peer.hang_up()


async def test_a_closed_socket_that_never_reads_or_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(asgi_wire, "CLOSE_TIMEOUT_S", 0)
    _, (peer,) = await peers(1)
    peer.is_reading.clear()
    peer.wire.close(CloseCode.TAKEN_OVER)
    await peer.serving
    assert [message["type"] for message in peer.sent] == ["websocket.accept"]


async def test_a_flood_that_the_server_has_queued_lets_other_work_run():
    _, (peer,) = await peers(1)
    for _ in range(1000):
        peer.incoming.put_nowait({"type": "websocket.receive", "text": ""})
    await asyncio.sleep(0)
    assert 0 < len(peer.texts) < 200
    await peer.hang_up()
    assert len(peer.texts) == 1000


async def test_a_client_that_leaves_during_the_handshake_is_no_fault():
    async def connect():
        return {"type": "websocket.connect"}

    async def gone(message):
        raise ConnectionResetError

    opened, websocket = [], WebSocket({"type": "websocket"}, connect, gone)
    await AsgiWire(websocket, AddressOutboxes(LIMITS), LIMITS.max_frame_bytes).serve(opened.append)
    assert opened == []


async def test_a_host_that_cancels_the_socket_ends_its_session():
    _, (peer,) = await peers(1)
    peer.serving.cancel()
    await asyncio.wait([peer.serving])
    assert peer.serving.cancelled()
    assert peer.has_closed


@pytest.mark.parametrize("spec_version", ["2.3", "2.4"])
async def test_a_download_that_nobody_reads_gives_up_its_slot(monkeypatch, spec_version):
    async def pieces():
        yield "rank\n"

    monkeypatch.setattr(downloads, "STALLED_READER_S", 0)
    never, slot = asyncio.Event(), asyncio.Lock()
    download = downloads.Csv(pieces(), "board.csv")
    download.slot = lambda: slot
    scope = {"type": "http", "method": "GET", "asgi": {"spec_version": spec_version}}
    await download(scope, never.wait, lambda message: never.wait())
    assert not slot.locked()
