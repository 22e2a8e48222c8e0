from random import Random

import pytest

from rushdeck.app.wiring import create_admin
from rushdeck.features.hints.cpu_jobs import suggest_moves
from rushdeck.features.races.model import game, views
from rushdeck.infra.runtime.cpu_worker.parent import CpuWorkerUnavailable
from rushdeck.rules import VARIANTS, deal, parse_move, play
from rushdeck.rules.deal import lay_out, shuffle
from tests.features.races.test_secrecy import play_at_random, with_unseen_cards_shuffled
from tests.support import competition
from tests.support.competition import BOARDS, DAILY, VARIANT


async def hint(server, race, who):
    return await server.post(f"/races/{race['id']}/hint", who)


async def refusal(server, race, who):
    return await server.refused("POST", f"/races/{race['id']}/hint", who)


async def is_hinted(server, race):
    return (await server.get(f"/races/{race['id']}"))["hinted"]


async def record_holders(server):
    return [entry["player"]["id"] for entry in (await server.get(f"{BOARDS}/fastest"))["entries"]]


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
@pytest.mark.parametrize("length", [0, 12, 30])
async def test_deals_that_differ_only_in_unseen_cards_get_the_same_hint(
    sqlite_server, monkeypatch, variant, length
):
    random, cards = Random(length), shuffle(variant, "seen")
    games, moves = play_at_random(lay_out(variant, cards), random, length)
    twin = with_unseen_cards_shuffled(variant, cards, games[-1].position, random)
    assert twin != cards
    deals = {f"{name} {length}": order for name, order in (("one", cards), ("twin", twin))}
    monkeypatch.setattr(game, "deal", lambda variant, seed: lay_out(variant, deals[seed]))
    ada, hints = await sqlite_server.sign_up(), []
    for seed in deals:
        race = await sqlite_server.race([ada], variant=variant.id, seed=seed)
        await (await sqlite_server.socket(race, ada)).play([move.text for move in moves])
        hints.append(await hint(sqlite_server, race, ada))
    assert hints[0] == hints[1]
    assert hints[0]["n"] == length
    assert hints[0]["moves"]


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_hints_are_legal_end_at_the_first_new_card_and_lead_to_the_end_of_the_game(variant):
    wins = 0
    for seed in "abcd":
        position = deal(variant, seed)
        while moves := suggest_moves(variant.id, views.board(position)):
            for number, move in enumerate(moves, 1):
                position = play(position, parse_move(move))
                assert position.undo or number == len(moves)
        assert not position.stock
        wins += position.is_won
    assert wins


async def test_a_hinted_win_sets_no_record_even_after_a_rebuild(server):
    await competition.stock(server)
    ada, bo = await server.guests(2)
    hinted, unaided = [await server.race([who], variant=VARIANT) for who in (ada, bo)]
    socket = await server.socket(hinted, ada)
    await hint(server, hinted, ada)
    await socket.next("race", where=lambda message: message["race"]["hinted"])
    for race, who in ((hinted, ada), (unaided, bo)):
        await competition.play(server, race, who, 104)
    assert await record_holders(server) == [bo.id]

    rebuild = create_admin(server.db, server.clock).rebuild
    assert (await rebuild.standings()).repaired == (await rebuild.leaderboard_rows()).repaired == 0
    assert await record_holders(server) == [bo.id]
    profile = (await server.get(f"/players/{ada.id}"))["variants"][0]
    assert (profile["wins"], profile["best_time"]) == (1, None)
    assert (await server.get(f"/races/{hinted['id']}/replay"))["race"]["hinted"]
    assert not (await server.post(f"/races/{hinted['id']}/rematch", ada))["hinted"]


async def test_a_hint_that_the_winning_move_overtakes_is_refused(server, monkeypatch):
    await competition.stock(server)
    ada = await server.sign_up()
    race = await server.race([ada], variant=VARIANT)

    async def win_meanwhile(work, *arguments, client):
        await competition.play(server, race, ada, 104)
        return work(*arguments)

    monkeypatch.setattr(server.services.cpu_worker, "call", win_meanwhile)
    assert await refusal(server, race, ada) == (409, "game_over")
    assert not await is_hinted(server, race)
    assert await record_holders(server) == [ada.id]


async def test_a_hint_that_fails_costs_no_record(sqlite_server, monkeypatch):
    ada = await sqlite_server.sign_up()
    race = await sqlite_server.race([ada])

    async def fail(*arguments, client):
        raise CpuWorkerUnavailable

    monkeypatch.setattr(sqlite_server.services.cpu_worker, "call", fail)
    assert await refusal(sqlite_server, race, ada) == (503, "unavailable")
    assert not await is_hinted(sqlite_server, race)


async def test_only_running_practice_has_hints(sqlite_server):
    server = sqlite_server
    await competition.stock(server)
    ada, bo = await server.guests(2)
    waiting, ended = await server.lobby([ada]), await server.race([ada])
    await server.post(f"/races/{ended['id']}/resign", ada)
    assert await refusal(server, waiting, ada) == (409, "not_started")
    assert await refusal(server, ended, ada) == (409, "game_over")

    with_rival = await server.race([ada, bo])
    with_ghost = await server.race([ada], seats=2, ghost={"race_id": ended["id"]})
    daily = await server.post(f"{DAILY}/today/attempt", ada)
    await server.pass_time(competition.COUNTDOWN_S)
    for race in (with_rival, with_ghost, daily):
        assert await refusal(server, race, ada) == (403, "forbidden")
        assert not await is_hinted(server, race)
