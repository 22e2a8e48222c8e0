"""One story that goes through every route."""

import inspect
import re
from functools import partialmethod
from pathlib import Path

import pytest

from rushdeck.app.endpoint import Endpoint
from rushdeck.app.route_table import OPERATIONS
from rushdeck.client import ApiError, Client, races
from rushdeck.client.boards import BoardOptions
from rushdeck.infra.transport.routing import PREFIX
from rushdeck.protocol import GhostSource, NewRound
from tests.support.competition import DAY_S, VARIANT, stock
from tests.support.moderation import make_moderator, plant_evidence
from tests.support.scenes import service_key
from tests.support.vectors import line_ending_in

SEED, WINNING_LINE = line_ending_in("won", VARIANT)


METHODS = {
    name: method
    for name, method in inspect.getmembers(Client, inspect.isfunction)
    if not name.startswith("_") and name != "aclose"
}


@pytest.fixture
def served(monkeypatch):
    """Each route that has answered a call with a success, and the method that was called."""
    routes, called, serve = {}, [], Endpoint.serve

    def noting_call(client, method, /, *arguments, **options):
        called.append(method)
        return method(client, *arguments, **options)

    async def noting_answer(endpoint, request):
        response = await serve(endpoint, request)
        if response.status_code < 300:
            routes[request.method, request.scope["route"].path] = called[-1]
        return response

    for name, method in METHODS.items():
        monkeypatch.setattr(Client, name, partialmethod(noting_call, method))
    monkeypatch.setattr(Endpoint, "serve", noting_answer)
    return routes


def keywords_of(method):
    parameters = inspect.signature(method).parameters
    return {*parameters, *(BoardOptions.__annotations__ if "options" in parameters else ())}


async def test_the_client_covers_every_route_and_each_of_its_fields(
    served, sqlite_server, player, monkeypatch
):
    monkeypatch.setattr(races, "ANALYSIS_POLL_S", 0.05)
    ada, bo = await player(sqlite_server.url, "Ada"), await player(sqlite_server.url, "Bo")
    await race_and_look_back(ada, bo)
    await stock(sqlite_server)
    await play_for_a_rating(sqlite_server, ada, bo)
    await challenge(sqlite_server, ada, bo)
    await play_the_daily(sqlite_server, ada)
    await practise(ada)
    await run_a_club(ada, bo)
    await hold_a_tournament(sqlite_server, ada, bo, await player(sqlite_server.url, "Cy"))
    await bring_a_user(sqlite_server)
    await moderate(sqlite_server, ada, bo, await player(sqlite_server.url, "Eve"))
    await look_after_the_account(sqlite_server, ada)
    routes = {(o.method, o.path): o for o in OPERATIONS if o.path.startswith(PREFIX)}
    assert set(served) == set(routes)
    for route, operation in routes.items():
        for struct in filter(None, map(operation.parameters.get, ("body", "query"))):
            assert set(struct.__struct_fields__) - keywords_of(served[route]) == set(), route


def test_the_manual_lists_every_method_and_no_other():
    manual = (Path(__file__).parents[2] / "docs/client.md").read_text(encoding="utf-8")
    table = manual.partition("| About | Methods |")[2].partition("\n\n")[0]
    assert set(re.findall(r"`(\w+)`", table)) == set(METHODS)


async def practise(ada):
    race = await ada.create_race(VARIANT, seats=1, countdown_s=0, seed="example")
    await ada.ready(race.id)
    hint = await ada.hint(race.id)
    await ada.move(race.id, hint.n + 1, hint.moves[0])
    assert (await ada.resign(race.id)).hinted


async def bring_a_user(server):
    async with Client(server.url, (await service_key(server)).token) as client:
        assert (await client.site()).sign_up_open
        made = await client.service_player("7", "Di")
        client.token = made.token
        link = await client.sign_in_link("race/abc")
        code = re.fullmatch(rf"{server.url}/#/sign-in\?code=([\w-]+)&to=race/abc", link)[1]
        assert (await client.sign_in(code=code)).player == made.player
        await client.sign_in(code=await client.recovery_code())
        assert (await client.account()).recovered
        assert (await client.account_summary()).recoverable
        client.token = await client.create_token(scope="read")
        assert [token.scope for token in await client.tokens() if token.current] == ["read"]


async def moderate(server, reporter, mod, eve):
    eve_id, race = (
        (await eve.account()).player.id,
        await eve.create_race(VARIANT, seats=1, countdown_s=0),
    )
    await eve.ready(race.id)
    await eve.resign(race.id)
    await plant_evidence(server, {"id": race.id})
    report = await reporter.report(eve_id, "Too fast.", race_id=race.id)
    await make_moderator(server, (await mod.account()).player)
    assert (await mod.overview()).open_reports == 1
    assert (await mod.open_reports(race_id=race.id)).reports[0].id == report.id
    assert (await mod.player_records("ev", only="reported")).players == [
        await mod.player_record(eve_id)
    ]
    assert (await mod.player_results(eve_id)).results[0].race_id == race.id
    assert (await mod.evidence(player=eve_id)).entries == [await mod.result_evidence(race.id, 0)]
    assert (await mod.open_sealed_replay(race.id)).seed
    await mod.dismiss_report(report.id)
    await mod.dismiss_evidence(race.id, 0)
    assert (await mod.strike_seat(race.id, 0, "A script.")).seats[0].struck
    assert not (await mod.unstrike_seat(race.id, 0)).seats[0].struck
    assert (await mod.ban(eve_id, "A script.", duration_s=60)).ban.ends_at
    assert (await mod.unban(eve_id)).ban is None
    assert (await mod.rename_player(eve_id, "Evelyn", "Too short.")).player.name == "Evelyn"
    assert len((await mod.audit_log(player=eve_id)).actions) == 7


async def run_a_club(ada, bo):
    made, bo_id = await ada.create_club("Owls"), (await bo.account()).player.id
    club = await ada.replace_invite_code(made.id)
    assert (await bo.club(club.id, invite_code=club.invite_code)).role is None
    assert (await bo.join_club(club.id, club.invite_code)).members == 2
    assert (await ada.set_club_role(club.id, bo_id, "admin")).role == "admin"
    assert await bo.rename_club(club.id, "Larks") == (await bo.clubs())[0]
    assert (await bo.daily_leaderboard(VARIANT, club=club.id)).total == 0
    await ada.remove_club_member(club.id, bo_id)
    assert [member.role for member in (await ada.club_members(club.id)).members] == ["owner"]
    await ada.leave_club(club.id)
    assert await ada.clubs() == []


async def hold_a_tournament(server, ada, bo, cy):
    await stock(server)
    club = await ada.create_club("Owls")
    for client in (bo, cy):
        await client.join_club(club.id, club.invite_code)
    bo_id, cy_id = [(await client.account()).player.id for client in (bo, cy)]
    rounds = [NewRound(window_s=600), NewRound()]
    made = await ada.create_tournament("Cup", VARIANT, rounds, approval=True, club=club.id)
    assert [found.id for found in (await bo.tournaments(club=club.id)).tournaments] == [made.id]
    changed = await ada.change_tournament(made.id, rounds=rounds[:1], first_round=1, break_s=5)
    assert (changed.name, changed.round_count, changed.break_s) == ("Cup", 1, 5)
    assert (await ada.change_tournament(made.id, break_s=None)).break_s is None
    assert (await ada.announce(made.id, "Welcome")).announcements[0].text == "Welcome"
    assert (await bo.join_tournament(made.id)).entry.status == "pending"
    assert (await ada.entrants(made.id, status="pending")).entrants[0].player.id == bo_id
    assert (await ada.admit_entrant(made.id, bo_id)).entrants == 1
    await cy.join_tournament(made.id)
    assert (await cy.withdraw(made.id)).entry is None
    assert (await ada.name_commentator(made.id, cy_id)).commentators[0].active

    assert (await ada.start_round(made.id)).rounds[0].is_open
    race = await bo.attempt_round(made.id, 1)
    await server.pass_time(race.countdown_s + 1)
    ack = await bo.move(race.id, 1, "d")
    (shown,) = (await cy.commentary(made.id, players=[bo_id, cy_id])).boards
    assert (shown.pinned, shown.board) == (True, ack.board)
    assert not (await ada.remove_commentator(made.id, cy_id)).commentators[0].active
    assert (await ada.end_round(made.id, 1)).status == "finished"

    assert (await bo.tournament(made.id)).games[0].ended
    assert [replay.race.id async for replay in cy.export_tournament(made.id)] == [race.id]
    assert b"Bo" in await cy.standings_csv(made.id)
    assert (await cy.league_table(club.id, "month")).entries[0].points == 1000
    assert (await ada.tournament_evidence(made.id, limit=5)).entries == []
    await ada.strike_result(made.id, bo_id, 1)
    assert (await cy.standings(made.id, around=bo_id)).entries[0].rounds[0].struck
    assert (await ada.kick_entrant(made.id, bo_id)).entrants == 0
    unwanted = await ada.create_tournament("Plate", VARIANT, rounds)
    assert (await ada.cancel_tournament(unwanted.id)).status == "cancelled"


async def race_and_look_back(ada, bo):
    assert VARIANT in [variant.id for variant in await ada.variants()]
    race = await ada.create_race(VARIANT, seats=4, countdown_s=0, listed=True, seed=SEED)
    assert [found.id for found in (await bo.races(status="waiting")).races] == [race.id]
    await bo.join(race.id)
    assert len((await bo.leave(race.id)).seats) == 1
    await bo.join(race.id)
    assert (await bo.ready(race.id)).seats[1].ready
    assert (await ada.start(race.id)).status == "running"
    ack = await ada.move(race.id, 1, WINNING_LINE[0])
    assert (await ada.board(race.id)).board == ack.board
    for client in (ada, bo):
        await client.resign(race.id)

    assert (await ada.replay(race.id)).seed == SEED
    assert (await bo.replay_board(race.id, 0, 1)).board.waste == ack.board.waste
    assert (await ada.analysis(race.id)).divergence.n == 1
    assert (await ada.rematch(race.id)).id == (await bo.race(race.id)).rematch
    haunted = await bo.create_race(VARIANT, seats=3, ghost=GhostSource(race.id, 0))
    seats = (await bo.add_bot(haunted.id, "easy")).seats
    assert [seat.kind for seat in seats] == ["player", "ghost", "bot"]


async def play_for_a_rating(server, ada, bo):
    race = await ada.find_match(VARIANT)
    assert (await bo.find_match(VARIANT)).id == race.id
    await server.pass_time(race.countdown_s + 1)
    assert [found.id for found in (await bo.matches(variant=VARIANT)).races] == [race.id]
    for client in (ada, bo):
        await client.board(race.id)
        await client.resign(race.id)
    assert (await bo.results()).races[-1].id == race.id
    ada_id = (await ada.account()).player.id
    assert [p.race_id for p in (await bo.rating_history(ada_id, VARIANT)).points] == [race.id]
    assert (await bo.history(ada_id, variant=VARIANT, limit=1)).races[0].id == race.id
    assert [replay.race.id async for replay in bo.export_player(ada_id)][-1] == race.id
    assert sum(variant.games for variant in (await bo.profile(ada_id)).variants) == 2
    assert (await bo.rating_leaderboard(VARIANT)).total == 0


async def challenge(server, ada, bo):
    (found,) = await ada.find_players("bo")
    assert [rival.player.id for rival in await ada.rivals()] == [found.id]
    race = await ada.create_race(VARIANT, invite=[found.id], title="Again")
    assert (await bo.inbox()).races[0].title == "Again"
    assert (await bo.decline(race.id)).departed[0].reason == "declined"
    assert (await ada.invite(race.id, [found.id])).seats[1].invited
    assert len((await ada.kick(race.id, 1, player=found.id)).seats) == 1
    assert (await ada.cancel(race.id)).status == "cancelled"

    race = await ada.create_race(VARIANT, countdown_s=0, invite=[found.id])
    for client in (ada, bo):
        await client.ready(race.id)
    await ada.resign(race.id)
    await server.pass_time(120)
    assert (await ada.claim(race.id)).status == "finished"
    await ada.block(found.id)
    assert [blocked.name for blocked in await ada.blocks()] == ["Bo"]
    await ada.unblock(found.id)
    assert await ada.blocks() == []


async def play_the_daily(server, ada):
    race = await ada.attempt_daily(VARIANT)
    await server.pass_time(race.countdown_s + 1)
    await ada.resign(race.id)
    assert (await ada.daily(VARIANT)).attempt.id == race.id
    assert [e.race_id for e in (await ada.daily_leaderboard(VARIANT)).entries] == [race.id]
    assert (await ada.daily_leaderboard(VARIANT, bots=True)).total == 0
    assert race.id.encode() in await ada.daily_leaderboard_csv(VARIANT)
    assert (await ada.week_leaderboard(VARIANT)).period == "2026-W11"
    assert (await ada.month_leaderboard(VARIANT, "2026-03")).total == 1
    assert (await ada.fastest_leaderboard(VARIANT)).entries == []
    await server.pass_time(DAY_S)
    (closed,) = (await ada.dailies(VARIANT)).days
    assert str(closed.day) == "2026-03-10"
    assert [replay.race.id async for replay in ada.export_day(VARIANT, closed.day)] == [race.id]


async def look_after_the_account(server, ada):
    assert (await ada.change_account(name="Ada L")).player.name == "Ada L"
    assert (await ada.set_password("a long password")).has_password
    async with Client(server.url) as phone:
        await phone.sign_in("ada l", "a long password", label="Phone")
        (other,) = [token for token in await ada.tokens() if not token.current]
        await ada.revoke_token(other.id)
        with pytest.raises(ApiError, match="token"):
            await phone.account()
    assert {record["type"] async for record in ada.export_account()} >= {"account", "race"}
    await ada.delete_account()
    assert ada.token is None
