"""Games played on a real server, and the evidence that it then holds."""

import asyncio
import json

from sqlalchemy import delete, func, select, update

from rushdeck.app.wiring import create_admin
from rushdeck.features.fairplay.model.links import KEEP_MS
from rushdeck.features.fairplay.store.evidence import count_open, evidence_of_seat, mark_reviewed
from rushdeck.features.fairplay.tables import evidence, fingerprints, origins
from rushdeck.features.races.tables import events
from tests.support.competition import COUNTDOWN_S, DAILY, DAY_S, VARIANT, paired, solution, stock
from tests.support.evidence import RUN_OF_THE_STOCK, play_at, play_like_a_person, without_solutions


async def begin(server, who=None, **body):
    who = who or await server.sign_up()
    race = await server.post(f"{DAILY}/today/attempt", who, **body)
    await server.pass_time(COUNTDOWN_S + 1)
    return race, who


async def signals(server, race, seat=0):
    await server.run_jobs()
    entry = await server.db.read(evidence_of_seat, race["id"], seat)
    return {signal.code: signal for signal in entry.signals} if entry else {}


async def count(server, table):
    return await server.db.read(lambda conn: conn.scalar(select(func.count()).select_from(table)))


async def scouted(server, scouts_device="the first device", device="the first device"):
    await stock(server)
    scouting, scout = await begin(server, device=scouts_device)
    await play_at(server, scouting, scout, RUN_OF_THE_STOCK, 0, resign=False)
    race, who = await begin(server, device=device)
    await play_like_a_person(server, race, who, (await solution(server, race))[:30])
    return scouting, race, who


async def test_a_script_just_under_the_pace_flag_goes_to_a_moderator_unflagged(server):
    await stock(server)
    race, who = await begin(server)
    line = await solution(server, race)
    await play_at(server, race, who, line[:130], 350)

    found = await signals(server, race)
    assert list(found) == ["even_pace", "solver_line"]
    assert not (await server.get(f"/races/{race['id']}"))["seats"][0]["flagged"]
    assert [signal.moves for signal in found.values()] == [[], []]

    await server.pass_time(DAY_S)
    shown = (await signals(server, race))["solver_line"].moves
    assert shown[:20] == [n for n, move in enumerate(line, 1) if ">" in move][:20]


async def test_only_the_later_of_two_like_games_is_a_copy_though_a_bot_played_the_first(server):
    await stock(server)
    first, bot = await begin(server, await server.sign_up(bot=True))
    line = await solution(server, first)
    await without_solutions(server)
    await play_at(server, first, bot, line, 0)
    second, who = await begin(server)
    await play_like_a_person(server, second, who, line)

    found = await signals(server, second)
    assert list(found) == ["copied_line", "same_network"]
    assert found["copied_line"].other.race_id == first["id"]
    assert await signals(server, first) == {}


async def test_a_copy_is_found_once_a_source_that_was_left_running_has_ended(server):
    await stock(server)
    source, accomplice = await begin(server, await server.sign_up(bot=True))
    line = await solution(server, source)
    await without_solutions(server)
    await play_at(server, source, accomplice, line[:-1], 0, resign=False)
    copies = []
    for is_bot in (False, True):
        copy, who = await begin(server, await server.sign_up(bot=is_bot))
        await server.db.write(lambda conn: conn.execute(delete(origins)).close())  # From afar.
        await play_at(server, copy, who, line, 0)
        copies.append(copy)
    assert "copied_line" not in await signals(server, copies[0])
    await server.db.write(mark_reviewed, copies[0]["id"], 0)

    await server.post(f"/races/{source['id']}/resign", accomplice)
    found = await signals(server, copies[0])
    assert list(found) == ["pace", "quick_reactions", "copied_line"]
    assert found["copied_line"].other.race_id == source["id"]
    assert await server.db.read(count_open) == 1


async def test_a_scout_in_the_same_browser_is_found_though_it_never_ended(server):
    scouting, race, _ = await scouted(server)
    (signal,) = (await signals(server, race)).values()
    assert (signal.code, signal.other.race_id) == ("same_browser", scouting["id"])
    assert "only ran through the stock" in signal.message


async def test_a_scout_on_the_same_network_is_found(sqlite_server):
    _, race, _ = await scouted(sqlite_server, device="the second device")
    assert list(await signals(sqlite_server, race)) == ["same_network"]


async def test_a_shared_network_alone_is_no_evidence(sqlite_server):
    await stock(sqlite_server)
    for _ in range(2):
        race, who = await begin(sqlite_server)
        await play_like_a_person(
            sqlite_server, race, who, (await solution(sqlite_server, race))[:30]
        )
        assert await signals(sqlite_server, race) == {}
    assert await count(sqlite_server, evidence) == 2


async def test_a_match_and_a_record_are_examined_but_not_a_chosen_deal(sqlite_server):
    server = sqlite_server
    await stock(server)
    cheat, rival = await server.guests(2)
    match = await paired(server, cheat, rival)
    await play_at(server, match, cheat, await solution(server, match), 0)
    await server.post(f"/races/{match['id']}/resign", rival)
    assert "solver_line" in await signals(server, match)

    practice = await server.race([cheat], variant=VARIANT)
    await server.pass_time(1)
    line = await solution(server, practice)
    await play_at(server, practice, cheat, line, 0)
    assert "pace" in await signals(server, practice)

    seed = (await server.get(f"/races/{practice['id']}/replay"))["seed"]
    chosen = await server.race([cheat], variant=VARIANT, seed=seed)
    await play_at(server, chosen, cheat, line, 0)
    assert await signals(server, chosen) == {}


async def test_a_declared_bots_match_is_not_held_against_it(sqlite_server):
    server = sqlite_server
    await stock(server)
    bot, rival = [await server.sign_up(bot=True) for _ in range(2)]
    match = await paired(server, bot, rival)
    await play_at(server, match, bot, await solution(server, match), 0)
    await server.post(f"/races/{match['id']}/resign", rival)
    assert await signals(server, match) == {}
    assert await server.db.read(lambda c: c.scalars(select(evidence.c.status)).all()) == ["clear"]


async def test_two_processes_store_a_result_once(server, database_url, start_server):
    other = await start_server(database_url, clock=server.clock)
    jobs = [*server.services.scheduler.jobs, *other.services.scheduler.jobs]
    for job in jobs:
        job.stop()
    await stock(server)
    race, who = await begin(server)
    await play_at(server, race, who, await solution(server, race), 0)

    stored = await asyncio.gather(*(s.services.examiner.examine_next() for s in (server, other)))
    assert sorted(stored) == [False, True]
    assert "solver_line" in await signals(server, race)


async def test_a_damaged_log_does_not_hold_up_the_queue(sqlite_server):
    server = sqlite_server
    for job in server.services.scheduler.jobs:
        job.stop()
    await stock(server)
    race, who = await begin(server)
    await play_at(server, race, who, (await solution(server, race))[:30], 0)
    await server.db.write(
        lambda c: c.execute(update(events).filter_by(n=9).values(move="?")).close()
    )
    assert [await server.services.examiner.examine_next() for _ in range(2)] == [True, False]


async def test_origins_are_keyed_hashes_that_expire_while_evidence_stays(server):
    _, race, _ = await scouted(server)
    rows = await server.db.read(lambda conn: conn.execute(select(origins)).all())
    assert len(rows) == 2
    assert not any(word in repr(rows) for word in ("127.0.0.1", "device"))
    won, who = await begin(server)
    await play_at(server, won, who, await solution(server, won), 0)

    await server.pass_time(KEEP_MS / 1000 - 3600)
    assert await count(server, origins) == 3
    assert await count(server, fingerprints) > 0
    await server.pass_time(DAY_S)
    assert [await count(server, table) for table in (origins, fingerprints)] == [0, 0]
    assert "same_browser" in await signals(server, race)


async def test_a_players_export_has_it_once_unsealed_and_it_goes_with_the_account(server):
    scouting, race, who = await scouted(server)

    async def exported():
        await server.run_jobs()
        text = (await server.request("GET", "/me/export", who)).text
        assert scouting["id"] not in text
        return json.loads(text.splitlines()[0])

    sealed = await exported()
    assert [(o["race_id"], o["has_device"]) for o in sealed["origins"]] == [(race["id"], True)]
    assert sealed["evidence"] == []
    await server.pass_time(DAY_S)
    (entry,) = (await exported())["evidence"]
    assert entry["signals"][0]["code"] == "same_browser"

    assert (await server.request("DELETE", "/me", who)).status_code == 204
    assert await signals(server, race) == {}
    assert await count(server, origins) == 1
    assert (await create_admin(server.db, server.clock).rebuild.evidence()).repaired == 0


async def test_rebuild_queues_what_was_missed_and_reopens_nothing(server):
    _, race, _ = await scouted(server)
    await server.run_jobs()
    rebuild = create_admin(server.db, server.clock).rebuild
    await server.db.write(mark_reviewed, race["id"], 0)
    assert (await rebuild.evidence()).repaired == 0
    await server.run_jobs()
    assert (await server.db.read(evidence_of_seat, race["id"], 0)).reviewed

    await server.db.write(lambda conn: conn.execute(delete(evidence)).close())
    assert (await rebuild.evidence()).repaired == 1
    assert "same_browser" in await signals(server, race)


async def test_a_device_id_of_the_wrong_size_is_refused_and_the_attempt_is_kept(sqlite_server):
    await stock(sqlite_server)
    path, who = f"{DAILY}/today/attempt", await sqlite_server.sign_up()
    for device in ("", "x" * 65, 7):
        refusal = await sqlite_server.refused("POST", path, who, json={"device": device})
        assert refusal == (400, "bad_request")
    odd = await sqlite_server.request("POST", path, who, json={"device": "\0 ünïcode 🂡"})
    assert odd.status_code == 201
