"""Who may do what: a row for every route and socket message, and a column for every kind of caller.

The owner made the race, or is the player that the path names. The rival has a seat beside them, and
the stranger has none. The revoked token and the ban are the owner's own, so that nothing but the
revocation or the ban can be the reason for a refusal.

The callers in `TREATED_AS` must get what another column does, unless the row ends with a dict that
says otherwise. The organiser runs a tournament of their own. A scene's tournament is the owner's.

The reader holds a read-only token of the owner's. It gets what the owner does on the routes and
messages in `READABLE`, and is forbidden any other that reads a token.
"""

import json
import re
from typing import get_args

import pytest
from sqlalchemy import update

from rushdeck.app.route_table import OPERATIONS
from rushdeck.app.schema import SCHEMA
from rushdeck.features.players.tables import players
from rushdeck.protocol import ClientMessage
from tests.support.limits import turned_away
from tests.support.moderation import new_moderator
from tests.support.scenes import BODIES, QUERIES, Scene, read_token, service_key

COLUMNS = ("nobody", "revoked", "banned", "stranger", "rival", "owner")
TREATED_AS = {
    "organiser": "stranger",
    "service key": "revoked",
    "former moderator": "stranger",
    "moderator": "stranger",
}
ROLES = (*COLUMNS[:4], *TREATED_AS, "reader", *COLUMNS[4:])
"""In the order of asking."""

OK = "ok"
SEES = "ok, and is shown what is the owner's"
SEED = "ok, and is shown a sealed seed"
NO_TOKEN = ("unauthorized", "unauthorized", "banned")
"""The first three columns, where a token is needed."""
ANYONE = (OK, "unauthorized", "banned")
"""The first three columns, where a token is optional."""
PUBLIC = (OK,) * 6
SEALED = ("sealed",) * 6
SEALED_WITH_TOKEN = ("sealed", "unauthorized", "banned", "sealed", "sealed")
MEMBERS_ONLY = ("forbidden", "unauthorized", "banned", "forbidden")
ORGANISER_ONLY = (*NO_TOKEN, "forbidden", "forbidden", SEES)
MODERATORS_ONLY = (*NO_TOKEN, "forbidden", "forbidden", "forbidden")
NEED_THEIR_PASSWORD = {"former moderator": "wrong_password", "moderator": "wrong_password"}
STRANGER_ALONE = {role: "forbidden" for role, column in TREATED_AS.items() if column == "stranger"}

# fmt: off
ROUTES = [
    # Route, scene, and then what each of COLUMNS gets.
    ("create_race", "empty", *NO_TOKEN, OK, OK, SEES),
    ("list_races", "lobby", *PUBLIC),
    ("get_race", "running", *ANYONE, OK, OK, OK),
    ("get_race", "rematched", *ANYONE, OK, SEES, SEES),
    ("join_race", "lobby", *NO_TOKEN, SEES, SEES, SEES),
    ("join_race", "running", *NO_TOKEN, "race_started", OK, OK),
    ("join_race", "queued", *NO_TOKEN, "forbidden", "forbidden", OK),
    ("add_bot", "lobby", *NO_TOKEN, "not_seated", "forbidden", SEES),
    ("get_ready", "lobby", *NO_TOKEN, "not_seated", SEES, SEES),
    ("start_race", "lobby", *NO_TOKEN, "not_seated", "forbidden", SEES),
    ("leave_race", "lobby", *NO_TOKEN, SEES, SEES, SEES),
    ("kick", "lobby", *NO_TOKEN, "not_seated", "forbidden", SEES),
    ("cancel_race", "lobby", *NO_TOKEN, "not_seated", "forbidden", SEES),
    ("cancel_race", "queued", *NO_TOKEN, "not_seated", "not_seated", "forbidden"),
    ("invite", "lobby", *NO_TOKEN, "not_seated", "forbidden", SEES),
    ("decline", "inviting", *NO_TOKEN, "not_seated", SEES, "forbidden"),
    ("claim", "deserted", *NO_TOKEN, "not_seated", "not_finished", OK),
    ("get_inbox", "inviting", *NO_TOKEN, OK, SEES, SEES),
    ("list_matches", "running", *PUBLIC),
    ("list_results", "finished", *PUBLIC),
    ("list_rivals", "finished", *NO_TOKEN, OK, SEES, SEES),
    ("list_blocks", "blocking", *NO_TOKEN, OK, OK, SEES),
    ("block_player", "empty", *NO_TOKEN, OK, OK, "bad_request"),
    ("unblock_player", "blocking", *NO_TOKEN, OK, OK, OK),
    ("find_players", "lobby", *PUBLIC),
    ("resign", "running", *NO_TOKEN, "not_seated", OK, OK),
    ("rematch", "rematched", *NO_TOKEN, "not_seated", SEES, SEES),
    ("get_board", "running", *NO_TOKEN, "not_seated", OK, SEES),
    ("make_move", "running", *NO_TOKEN, "not_seated", "out_of_sequence", SEES),
    ("take_hint", "practising", *NO_TOKEN, "not_seated", "not_seated", SEES),
    ("take_hint", "running", *NO_TOKEN, "not_seated", "forbidden", "forbidden"),
    ("get_replay", "running", *SEALED_WITH_TOKEN, "sealed"),
    ("get_replay", "rematched", *ANYONE, OK, OK, OK),
    ("get_replay", "attempted", *SEALED_WITH_TOKEN, SEES),
    ("get_replay_board", "running", *SEALED_WITH_TOKEN, "sealed"),
    ("get_replay_board", "finished", *ANYONE, OK, OK, OK),
    ("get_replay_board", "attempted", *SEALED_WITH_TOKEN, SEES),
    ("get_analysis", "running", *SEALED),
    ("get_analysis", "attempted", *SEALED),
    ("find_race", "empty", *NO_TOKEN, OK, OK, SEES),
    ("create_player", "empty", OK, *("name_taken",) * 5),
    ("list_variants", "empty", *PUBLIC),
    ("get_account", "empty", *NO_TOKEN, OK, OK, SEES),
    ("get_account_summary", "empty", *NO_TOKEN, OK, OK, SEES),
    ("change_account", "empty", *NO_TOKEN, OK, OK, SEES),
    ("delete_account", "empty", *NO_TOKEN, OK, OK, OK),
    ("set_password", "empty", *NO_TOKEN, OK, OK, SEES, NEED_THEIR_PASSWORD),
    ("sign_in", "password", SEES, SEES, "banned", SEES, SEES, SEES),
    ("sign_in", "empty", *("wrong_password",) * 6),
    ("get_site", "empty", *PUBLIC),
    ("create_sign_in_code", "empty", *NO_TOKEN, OK, OK, OK),
    ("create_recovery_code", "empty", *NO_TOKEN, OK, OK, OK, NEED_THEIR_PASSWORD),
    ("create_recovery_code", "password", *NO_TOKEN, OK, OK, "wrong_password", NEED_THEIR_PASSWORD),
    ("sign_in_external_user", "empty", *("unauthorized",) * 6, {"service key": OK}),
    ("create_token", "empty", *NO_TOKEN, OK, OK, SEES),
    ("list_tokens", "devices", *NO_TOKEN, OK, OK, SEES),
    ("revoke_token", "devices", *NO_TOKEN, "not_found", "not_found", OK),
    ("export_account", "devices", *NO_TOKEN, OK, OK, SEES),
    ("export_account", "running", *NO_TOKEN, OK, OK, OK),
    ("create_club", "empty", *NO_TOKEN, OK, OK, OK),
    ("list_clubs", "club", *NO_TOKEN, OK, OK, SEES, {"reader": OK}),
    ("get_club", "club", *MEMBERS_ONLY, OK, SEES, {"reader": OK}),
    ("rename_club", "club", *NO_TOKEN, "forbidden", "forbidden", SEES),
    ("join_club", "club", *NO_TOKEN, "forbidden", OK, SEES),
    ("leave_club", "club", *NO_TOKEN, OK, OK, OK),
    ("replace_invite_code", "club", *NO_TOKEN, "forbidden", "forbidden", SEES),
    ("list_members", "club", *NO_TOKEN, "forbidden", OK, OK),
    ("set_role", "club_of_three", *NO_TOKEN, "forbidden", "forbidden", OK),
    ("remove_member", "club_of_three", *NO_TOKEN, "forbidden", "forbidden", OK),
    ("export_account", "club", *NO_TOKEN, OK, OK, SEES),
    ("create_tournament", "empty", *NO_TOKEN, OK, OK, SEES),
    ("list_tournaments", "tournament", *ANYONE, OK, OK, OK),
    ("get_tournament", "tournament", *ANYONE, OK, OK, SEES),
    ("get_tournament", "round_open", *ANYONE, OK, OK, OK),
    ("get_tournament", "club_tournament", *MEMBERS_ONLY, OK, SEES),
    ("list_entrants", "tournament", *ANYONE, OK, OK, OK),
    ("list_entrants", "club_tournament", *MEMBERS_ONLY, OK, OK),
    ("join_tournament", "tournament", *NO_TOKEN, OK, OK, SEES),
    ("join_tournament", "club_tournament", *NO_TOKEN, "forbidden", OK, SEES),
    ("withdraw_from_tournament", "tournament", *NO_TOKEN, OK, OK, SEES),
    ("withdraw_from_tournament", "club_tournament", *NO_TOKEN, "forbidden", OK, SEES),
    ("attempt_round", "tournament", *NO_TOKEN, "forbidden", "round_not_open", "forbidden"),
    ("attempt_round", "round_open", *NO_TOKEN, "forbidden", OK, OK),
    ("change_tournament", "tournament", *ORGANISER_ONLY),
    ("change_tournament", "club_tournament", *ORGANISER_ONLY),
    ("start_round", "tournament", *ORGANISER_ONLY),
    ("end_round", "round_unplayed", *NO_TOKEN, "forbidden", "forbidden", OK),
    ("cancel_tournament", "tournament", *ORGANISER_ONLY),
    ("admit_entrant", "tournament", *ORGANISER_ONLY),
    ("kick_entrant", "tournament", *ORGANISER_ONLY),
    ("strike_result", "round_over", *NO_TOKEN, "forbidden", "forbidden", OK),
    ("announce", "tournament", *ORGANISER_ONLY),
    ("name_commentator", "tournament", *ORGANISER_ONLY),
    ("remove_commentator", "tournament", *ORGANISER_ONLY),
    ("list_tournament_evidence", "round_open", *NO_TOKEN, "forbidden", "forbidden", OK),
    ("get_commentary", "round_open", *NO_TOKEN, "forbidden", "forbidden", "forbidden"),
    ("get_commentary", "commentated", *NO_TOKEN, SEES, "forbidden", "forbidden", STRANGER_ALONE),
    ("get_standings", "round_open", *ANYONE, OK, OK, OK),
    ("get_standings", "club_tournament", *MEMBERS_ONLY, OK, OK),
    ("download_standings", "round_open", *ANYONE, OK, OK, OK),
    ("download_standings", "club_tournament", *MEMBERS_ONLY, OK, OK),
    ("export_tournament", "round_open", *SEALED_WITH_TOKEN, "sealed"),
    ("export_tournament", "round_over", SEES, "unauthorized", "banned", SEES, SEES, SEES),
    ("export_tournament", "club_tournament", *MEMBERS_ONLY, "sealed", "sealed"),
    ("get_replay", "round_open", *SEALED_WITH_TOKEN, SEES),
    ("get_analysis", "round_open", *SEALED),
    ("get_league_table", "club_tournament", *NO_TOKEN, "forbidden", OK, OK),
    ("get_profile", "finished", *PUBLIC),
    ("get_history", "finished", *ANYONE, OK, OK, SEES),
    ("get_rating_history", "finished", *PUBLIC),
    ("export_player", "finished", *ANYONE, OK, OK, SEES),
    ("export_player", "attempted", *ANYONE, OK, OK, OK),
    ("export_day", "attempted", *SEALED),
    ("export_day", "archived", *(SEES,) * 6),
    ("list_dailies", "archived", *ANYONE, OK, OK, SEES),
    ("get_daily", "attempting", *ANYONE, OK, OK, SEES),
    ("attempt_daily", "attempting", *NO_TOKEN, OK, OK, SEES),
    ("get_daily_leaderboard", "attempted", *PUBLIC),
    ("download_daily_leaderboard", "attempted", *PUBLIC),
    ("get_week_leaderboard", "attempted", *PUBLIC),
    ("get_month_leaderboard", "attempted", *PUBLIC),
    ("get_fastest_wins", "attempted", *PUBLIC),
    ("get_rating_leaderboard", "attempted", *PUBLIC),
    ("get_daily_leaderboard", "club_board", *MEMBERS_ONLY, OK, OK),
    ("download_daily_leaderboard", "club_board", *MEMBERS_ONLY, OK, OK),
    ("get_week_leaderboard", "club_board", *MEMBERS_ONLY, OK, OK),
    ("get_month_leaderboard", "club_board", *MEMBERS_ONLY, OK, OK),
    ("get_fastest_wins", "club_board", *MEMBERS_ONLY, OK, OK),
    ("get_rating_leaderboard", "club_board", *MEMBERS_ONLY, OK, OK),
    ("create_report", "reported", *NO_TOKEN, OK, OK, "bad_request"),
    ("get_overview", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("search_players", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("get_player_record", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("list_player_results", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("list_reports", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("list_evidence", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("get_evidence", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("list_actions", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("create_strike", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("create_strike", "round_over", *MODERATORS_ONLY, {"moderator": OK}),
    ("undo_strike", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("create_ban", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("undo_ban", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("rename_player", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("dismiss_report", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("dismiss_evidence", "reported", *MODERATORS_ONLY, {"moderator": OK}),
    ("open_sealed_replay", "running", *MODERATORS_ONLY, {"moderator": "sealed"}),
    ("open_sealed_replay", "attempted", *MODERATORS_ONLY, {"moderator": SEED}),
    ("open_sealed_replay", "round_open", *MODERATORS_ONLY, {"moderator": SEED}),
    ("check_health", "lobby", *PUBLIC),
    ("check_readiness", "lobby", *PUBLIC),
    ("get_metrics", "lobby", *PUBLIC),
]
REFUSED_AT_HELLO = (("unauthorized", 4401), ("banned", 4401))
MESSAGES = [
    ("hello", "running", OK, *REFUSED_AT_HELLO, OK, OK, SEES),
    ("ready", "lobby", "not_seated", *REFUSED_AT_HELLO, "not_seated", SEES, SEES),
    ("resign", "running", "not_seated", *REFUSED_AT_HELLO, "not_seated", OK, OK),
    ("move", "running", "not_seated", *REFUSED_AT_HELLO, "not_seated", "out_of_sequence", SEES),
]
INBOX_HELLO = ("hello", REFUSED_AT_HELLO[0], *REFUSED_AT_HELLO, OK, OK, SEES)
"""The inbox's socket takes no other message. Here `SEES` is an inbox that is the owner's."""
READABLE = {
    "hello", "get_race", "get_board", "get_replay", "get_replay_board", "get_inbox", "list_rivals",
    "list_blocks", "get_account", "list_tokens", "list_clubs", "get_club", "list_members",
    "get_history", "export_player", "list_dailies", "get_daily", "get_daily_leaderboard",
    "download_daily_leaderboard", "get_week_leaderboard", "get_month_leaderboard",
    "get_fastest_wins", "get_rating_leaderboard", "list_tournaments", "get_tournament",
    "list_entrants", "get_standings", "download_standings", "get_commentary", "export_tournament",
    "get_league_table", "get_account_summary",
}
# fmt: on

FOR_MODERATORS = {o.name for o in OPERATIONS if o.path.startswith("/api/v1/moderation")}
ANSWER_TO = {"hello": "state", "ready": "race", "resign": "race", "move": "ack"}
TOKENLESS = {
    operation.name for operation in OPERATIONS if "caller" not in operation.parameters
} - FOR_MODERATORS
KEPT_BY_THE_SERVER = {"pulse", "deal_pool", "dailies"}


def rows(table):
    return [
        pytest.param(*row[:2], by_role(row[0], *row[2:]), id="-".join(row[:2])) for row in table
    ]


def by_role(name, *cells):
    *cells, exceptions = cells if isinstance(cells[-1], dict) else (*cells, {})
    written = dict(zip(COLUMNS, cells, strict=True))
    if name in TOKENLESS:
        written["reader"] = written["revoked"]
    else:
        written["reader"] = written["owner"] if name in READABLE else "forbidden"
    return written | {role: written[column] for role, column in TREATED_AS.items()} | exceptions


def test_every_route_and_message_has_a_row():
    assert {row[0] for row in ROUTES} == {operation.name for operation in OPERATIONS}
    assert {row[0] for row in MESSAGES} == {
        m.__struct_config__.tag for m in get_args(ClientMessage)
    }


@pytest.mark.parametrize(("name", "setting", "expected"), rows(ROUTES))
async def test_a_route_answers_each_caller_as_its_row_says(sqlite_server, name, setting, expected):
    (operation,) = [operation for operation in OPERATIONS if operation.name == name]
    scene = await Scene.set(sqlite_server, setting)
    path = re.sub(r"{(\w+)}", lambda part: scene.path_parts[part[1]], operation.path)

    async def ask(who):
        headers = {"Authorization": f"Bearer {who.token}"} if who else {}
        response = await sqlite_server.http.request(
            operation.method,
            path,
            headers=headers,
            json=scene.body(name),
            params=scene.query or QUERIES.get(name),
        )
        return (
            shown(scene, response.text) if response.is_success else response.json()["error"]["code"]
        )

    assert await as_each_role(scene, name, ask) == expected


@pytest.mark.parametrize(("name", "setting", "expected"), rows(MESSAGES))
async def test_a_message_is_answered_as_its_row_says(sqlite_server, name, setting, expected):
    scene = await Scene.set(sqlite_server, setting)

    async def ask(who):
        socket = await sqlite_server.connect(scene.race)
        await socket.send("hello", token=who and who.token)
        await socket.send(name, **{"move": BODIES["make_move"]}.get(name, {}))
        if (await socket.next("state", "error"))["type"] == "error":
            return await turned_away(socket)
        answer = await socket.next(ANSWER_TO[name], "rejected", "error")
        return answer.get("code") or shown(scene, json.dumps(answer, separators=(",", ":")))

    assert await as_each_role(scene, name, ask) == expected


async def test_the_inbox_socket_answers_each_caller_as_its_row_says(sqlite_server):
    scene = await Scene.set(sqlite_server, "lobby")
    own = await sqlite_server.lobby([scene.owner])

    async def ask(who):
        socket = await sqlite_server.open_socket("/me/ws")
        await socket.send("hello", token=who and who.token)
        if (answer := await socket.next("inbox", "error"))["type"] == "error":
            return await turned_away(socket)
        return SEES if own["id"] in json.dumps(answer) else OK

    assert await as_each_role(scene, "hello", ask) == by_role(*INBOX_HELLO)


async def test_revoking_a_token_closes_its_open_socket_and_no_other(sqlite_server):
    scene = await Scene.set(sqlite_server, "running")
    spare, token_id = await scene.new_device()
    losing = await sqlite_server.socket(scene.race, spare)
    elsewhere = await sqlite_server.socket(await sqlite_server.race([scene.owner]), scene.owner)
    await sqlite_server.request("DELETE", f"/me/tokens/{token_id}", scene.owner)
    await sqlite_server.pass_time(1)
    assert await turned_away(losing) == ("unauthorized", 4401)
    await elsewhere.play(["d"])


async def test_a_socket_that_changes_its_player_loses_the_first_ones_seat(sqlite_server):
    scene = await Scene.set(sqlite_server, "running")
    socket = await sqlite_server.socket(scene.race, scene.owner)
    assert (await socket.hello(scene.stranger))["board"] is None
    await socket.send("move", **BODIES["make_move"])
    assert (await socket.next("error", "ack"))["code"] == "not_seated"


def shown(scene, text):
    if scene.seed and scene.seed in text:
        return SEED
    return SEES if re.search(scene.owners_secret, text) else OK


async def as_each_role(scene, name, ask):
    """A refusal must change nothing at all, and only the owner may change what is the owner's.

    So may a moderator, but only on the moderators' own routes.
    """
    db, outcomes = scene.server.db, {}
    callers = {"nobody": None, "revoked": await scene.revoked_device(), "banned": scene.owner}
    callers["organiser"] = await scene.new_organiser()
    callers["former moderator"] = await new_moderator(scene.server, revoked=True)
    callers["moderator"] = await new_moderator(scene.server)
    callers["reader"] = await read_token(scene.server, scene.owner)
    callers["service key"] = await service_key(scene.server)
    for role in ROLES:
        await db.write(set_ban, scene.owner.id, 1 if role == "banned" else None)
        before = await db.read(dump)
        outcomes[role] = await ask(callers[role] if role in callers else getattr(scene, role))
        after = await db.read(dump)
        if outcomes[role] not in (OK, SEES, SEED) or (role == "reader" and name in READABLE):
            assert after == before, role
        elif role != ("moderator" if name in FOR_MODERATORS else "owner"):
            assert {row for row in before if row[0] == scene.owner.id} <= after, role
    return outcomes


def set_ban(conn, player_id, banned_at):
    conn.execute(update(players).where(players.c.id == player_id).values(banned_at=banned_at))


def dump(conn):
    """Each row, after whose it is."""
    rows = set()
    for name in SCHEMA.tables.keys() - KEPT_BY_THE_SERVER:
        for row in conn.exec_driver_sql(f"SELECT * FROM {name}").mappings():
            whose = row["id"] if name == "players" else row.get("player_id")
            rows.add((whose, name, *(value for key, value in row.items() if key != "seen_at")))
    return rows
