"""What moderators and the examiner know goes with `rushdeck copy-database`."""

from tests.support.competition import COUNTDOWN_S, DAILY, attempt, solution, stock
from tests.support.evidence import play_like_a_person
from tests.support.moderation import logged, new_moderator, plant_evidence
from tests.support.operating import invoke
from tests.support.server import running_server

DEVICE = "one tablet"
HOUR_S = 3600


async def test_cases_bans_and_links_are_copied_and_go_on(sqlite_url, postgresql_url, start_server):
    async with running_server(sqlite_url) as old:
        await stock(old)
        mod, (scout, eve, cheat) = await new_moderator(old), await old.guests(3)
        scouting = await old.post(f"{DAILY}/today/attempt", scout, device=DEVICE)
        race = await attempt(old, eve, cards=1)
        await plant_evidence(old, race)
        await old.post("/reports", scout, player=eve.id, race_id=race["id"], reason="Too fast.")
        await old.post(f"/moderation/replays/{race['id']}", mod)
        await old.post("/moderation/bans", mod, player=eve.id, reason="Rude.", duration_s=HOUR_S)
        paths = [f"/moderation/{part}" for part in ("reports", "evidence", "log")]
        served = {path: await old.get(path, mod) for path in paths}

    assert (await invoke("copy-database", sqlite_url, postgresql_url)).exit_code == 0
    new = await start_server(postgresql_url, clock=old.clock)
    assert {path: await new.get(path, mod) for path in paths} == served
    assert await new.refused("POST", f"{DAILY}/today/attempt", mod) == (403, "forbidden")
    assert (await new.post("/reports", cheat, player=eve.id, reason="Rude."))["id"] == 2

    helped = await new.post(f"{DAILY}/today/attempt", cheat, device=DEVICE)
    await new.pass_time(COUNTDOWN_S + 1)
    await play_like_a_person(new, helped, cheat, (await solution(new, helped))[:30])
    await new.pass_time(HOUR_S)
    (signal,) = (await new.get(f"/moderation/evidence/{helped['id']}/0", mod))["signals"]
    assert (signal["code"], signal["other"]["race_id"]) == ("same_browser", scouting["id"])
    assert await logged(new, mod) == ["open_sealed_replay", "ban", "unban"]
