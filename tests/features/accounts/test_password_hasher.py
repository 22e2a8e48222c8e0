import asyncio
import threading

from rushdeck.features.accounts.service import password_hasher as hashing
from rushdeck.protocol import Refusal


async def test_hashes_run_off_the_loop_two_at_a_time_behind_a_bounded_queue(monkeypatch):
    begun, release = threading.Semaphore(0), threading.Event()

    def held(password):
        begun.release()
        assert release.wait(20)
        return password.encode()

    monkeypatch.setattr(hashing, "MAX_WAITING", 1)
    monkeypatch.setattr(hashing, "password_bytes", held)
    hasher = hashing.PasswordHasher()
    burst = asyncio.gather(*(hasher.hash("password") for _ in range(4)), return_exceptions=True)
    for _ in range(2):
        assert await asyncio.to_thread(begun.acquire, timeout=20)
    assert not await asyncio.to_thread(begun.acquire, timeout=0.05)

    release.set()
    *hashes, refusal = await burst
    assert isinstance(refusal, Refusal)
    assert len(set(hashes)) == 3
    assert await hasher.matches(hashes[0], "password")
