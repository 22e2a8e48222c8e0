from benchmarks.stored_games import DEALS, EVENTS_PER_RACE, fill
from rushdeck.client import Client
from rushdeck.features.replays.model.verify import verify_replay


async def test_stored_races_verify_and_count_on_profiles(database_url, start_server):
    races = DEALS + 3  # The last three have copied logs.
    stored = await fill(database_url, races * EVENTS_PER_RACE, player_count=4)
    server = await start_server(database_url)
    async with Client(server.url) as client:
        replays = [await client.replay(race_id) for race_id in stored.race_ids]
        profile = await client.profile(stored.player_ids[0])
    for replay in replays:
        verify_replay(replay)
    assert sum(len(seat.events) for r in replays for seat in r.seats) == races * EVENTS_PER_RACE
    assert sum(variant.games for variant in profile.variants) == races
