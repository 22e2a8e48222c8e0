"""What a day, a week and a record say about where they lead."""

from tests.support.competition import BOARDS, DAILY, DAY_S, attempt, standing, stock


def beside(answer):
    return answer["earlier"], answer["later"]


async def test_days_and_periods_name_the_nearest_that_had_a_challenge(server):
    await stock(server)
    for days_on in (1, 40, 1):
        await server.get(f"{DAILY}/today")
        await server.pass_time(days_on * DAY_S)
    days = {
        "2026-04-20": ("2026-03-11", "2026-04-21"),
        "2026-03-11": ("2026-03-10", "2026-04-20"),
        "2026-03-10": (None, "2026-03-11"),
    }
    assert {day: beside(await server.get(f"{DAILY}/{day}")) for day in days} == days
    page = await server.get(DAILY, limit=2)
    assert {daily["day"]: beside(daily) for daily in page["days"]} == dict([*days.items()][:2])
    assert page["days"][0]["variants"] == ["double-gold-rush"]
    today = await server.get(f"{DAILY}/today")
    assert (beside(today), len(today["variants"])) == (("2026-04-20", None), 2)

    periods = {
        "week/2026-W17": ("2026-W11", None),
        "week/2026-W14": ("2026-W11", "2026-W17"),
        "month/2026-03": (None, "2026-04"),
    }
    assert {name: beside(await server.get(f"{BOARDS}/{name}")) for name in periods} == periods


async def test_a_record_says_whether_its_replay_is_sealed(server):
    await stock(server)
    ada = await server.sign_up()
    await attempt(server, ada, cards=104)
    for is_sealed in (True, False):
        (entry,) = (await server.get(f"{BOARDS}/fastest"))["entries"]
        assert entry["sealed"] is (await standing(server, ada))["best_time"]["sealed"] is is_sealed
        replay = await server.request("GET", f"/races/{entry['race_id']}/replay")
        assert replay.is_error is is_sealed
        await server.pass_time(DAY_S)
