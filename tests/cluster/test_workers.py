"""`rushdeck serve --workers`."""

import shutil
import signal
from pathlib import Path

import psutil
import pytest

from rushdeck.infra.db.server_lock import AdvisoryLock
from tests.support.api import eventually
from tests.support.cluster import Crowd
from tests.support.limits import until
from tests.support.operating import at_length, invoke, log_of, one_line, refusal_of_serve, scrape
from tests.support.programs import free_port


@pytest.fixture
async def server(postgresql_url, start_cluster):
    (server,) = await start_cluster(postgresql_url, "--workers", "2", count=1)

    async def has_announced():
        return "It has 2 workers" in server.output

    await at_length(has_announced)
    # A connection that was kept would stay with its worker, alive or not.
    server.http.headers["Connection"] = "close"
    await server.http.get("/healthz")
    return server


def workers_of(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


async def on_each(workers, step):
    """Make each worker in turn the only one that can accept a connection."""
    results = []
    for resting in reversed(workers):
        resting.suspend()
        try:
            results.append(await step())
        finally:
            resting.resume()
    return results


async def have_ended(processes):
    return not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in processes)


async def test_any_worker_reports_the_metrics_of_all_even_after_one_dies(server):
    guests = await server.guests(2)
    race, workers = await server.race(guests), workers_of(server)
    sockets = await on_each(workers, lambda: server.socket(race, guests.pop()))
    for socket in sockets:
        await socket.play(["d"] * 3)
        await socket.move(4, "r")

    for samples in await on_each(workers, lambda: scrape(server)):
        assert samples["rushdeck_workers"] == samples["rushdeck_sockets"] == 2
        assert samples["rushdeck_moves_total"] == 6
        assert samples["rushdeck_rejections_total:illegal_move"] == 2
        assert samples["rushdeck_races:running"] == 1

    workers[0].kill()
    await is_replaced(server, workers[0])
    samples = await scrape(server)
    assert (samples["rushdeck_sockets"], samples["rushdeck_moves_total"]) == (1, 6)


def metrics_folder(worker):
    return Path(worker.environ()["PROMETHEUS_MULTIPROC_DIR"])


async def test_metrics_and_new_workers_outlast_a_cleaner_of_temporary_files(server):
    ada, workers = await server.sign_up(), workers_of(server)
    await (await server.socket(await server.race([ada]), ada)).play(["d"] * 3)
    folder = metrics_folder(workers[0])

    async def is_all_reported():
        samples = await scrape(server)
        names = ("rushdeck_workers", "rushdeck_sockets", "rushdeck_moves_total")
        return [samples.get(name) for name in names] == [2, 1, 3]

    def clean_all():
        shutil.rmtree(folder.rename(folder.with_suffix(".old")))

    for path in list(folder.glob("gauge_*")):
        path.unlink()
    await eventually(is_all_reported)
    clean_all()
    await eventually(is_all_reported)

    workers[1].suspend()  # So that the new worker has to make the folder.
    try:
        workers[0].kill()
        await until(lambda: not workers[0].is_running())
        clean_all()
        await server.sign_up()
    finally:
        workers[1].resume()
    await is_replaced(server, workers[0])
    assert await server.stop() == 0
    assert not folder.exists()


async def is_replaced(server, dead):
    async def is_whole_again():
        if not dead.is_running() and len(workers_of(server)) == 2:
            return (await scrape(server))["rushdeck_workers"] == 2

    await at_length(is_whole_again)
    assert [line["worker"] for line in log_of(server) if line["level"] == "error"] == [dead.pid]


async def test_play_outlasts_a_worker_and_sigterm_drains_them_all(server):
    crowd = Crowd([server])
    await crowd.add_race(seats=4)
    async with crowd.playing():
        doomed = workers_of(server)[0]
        doomed.kill()
        await is_replaced(server, doomed)
    await crowd.check(server)

    workers = workers_of(server)
    sockets = await on_each(workers, lambda: server.socket(crowd.races[0]))
    assert await server.stop() == 0
    assert [await socket.close_code() for socket in sockets] == [1012, 1012]
    assert await have_ended(workers)


async def test_workers_end_with_a_killed_parent_so_that_it_can_start_again(server):
    workers = workers_of(server)
    folder = metrics_folder(workers[0])
    await server.stop(signal.SIGKILL)
    await eventually(lambda: have_ended(workers))
    assert not folder.exists()
    await server.start()
    await server.sign_up()


async def test_workers_that_cannot_start_give_one_line_between_them(broker):
    url = f"postgresql://ada:hunter2@127.0.0.1:{free_port()}/rushdeck"
    line = await refusal_of_serve(
        "--workers", "2", "--database-url", url, "--broker-url", broker.url
    )
    assert line.startswith("Error: Cannot use the database postgresql://ada:***@127.0.0.1:")


@pytest.mark.parametrize("first_has_broker", [False, True])
async def test_servers_with_and_without_a_broker_refuse_to_share(
    postgresql_url, broker, fork_server, monkeypatch, first_has_broker
):
    monkeypatch.setattr(AdvisoryLock, "timeout_s", 0)
    with_broker = ("--broker-url", broker.url)
    first, second = (with_broker, ()) if first_has_broker else ((), with_broker)
    server = await fork_server(postgresql_url, *first)
    line = one_line(await invoke("serve", "--port", 0, "--database-url", postgresql_url, *second))
    assert line.endswith("To share it, give every server the same --broker-url.")
    await server.sign_up()
