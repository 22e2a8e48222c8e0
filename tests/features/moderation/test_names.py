"""Which names may be taken, and what the operator can do about one."""

import json

import pytest
from sqlalchemy import select, update

from rushdeck.app.wiring import create_admin
from rushdeck.features.players.model.blocklist import MAX_ENTRIES, parse_blocklist
from rushdeck.features.players.store import names
from rushdeck.features.players.tables import players, withdrawn_names
from rushdeck.protocol import Refusal
from tests.support.operating import invoke

CYRILLIC_ADA = "\u0410da"
NO_LOOKUPS = {"name_skeleton": None, "folded_name": None}


@pytest.fixture
def admin(server):
    return create_admin(server.db, server.clock)


async def naming(server, name, who=None):
    """The code of the refusal to sign up or be renamed, or None."""
    method, path = ("PATCH", "/me") if who else ("POST", "/players")
    answer = await server.request(method, path, who, json={"name": name})
    return answer.json()["error"]["code"] if answer.is_error else None


async def as_an_older_release(server, who, **values):
    change = update(players).where(players.c.id == who.id).values(values)
    await server.db.write(lambda conn: conn.execute(change))


async def test_a_staff_like_name_and_a_look_alike_are_refused(server):
    ada, bo = await server.sign_up("Ada"), await server.sign_up("Bo")
    for who in (None, bo):
        assert await naming(server, "Admin", who) == "bad_name"
        assert await naming(server, CYRILLIC_ADA, who) == "name_taken"
    assert await naming(server, CYRILLIC_ADA, ada) is None
    await server.request("DELETE", "/me", ada)
    assert await naming(server, "Ada") is None


async def test_an_older_releases_names_keep_working_and_are_guarded(server, admin):
    old = await server.sign_up("Bo")
    await as_an_older_release(server, old, name="Admin", name_key="admin", **NO_LOOKUPS)
    assert await naming(server, "ADMIN", old) is None
    await server.request("PUT", "/me/password", old, json={"password": "long enough"})
    assert (await server.post("/tokens", name="admin", password="long enough"))["token"]

    await as_an_older_release(server, old, name="Ada", name_key="ada", **NO_LOOKUPS)
    await server.pass_time(60)
    assert await naming(server, CYRILLIC_ADA) == "name_taken"

    await as_an_older_release(server, old, name="Cy", name_key="cy")
    assert await naming(server, "Ada") is None
    assert (await admin.rebuild.names()).repaired == 1
    assert await naming(server, "\u0421y") == "name_taken"


async def test_a_player_cannot_take_back_a_name_that_the_operator_took(server, admin):
    player = await server.sign_up("Turnip")
    await admin.rename(await admin.find("Turnip"), "Player 7")
    for again in ("Turnip", "TURN1P"):
        assert await naming(server, again, player) == "bad_name"
    assert await naming(server, "Carrot", player) is None

    await admin.rename(await admin.find("Carrot"), "turnip")
    assert await naming(server, "Leek", player) is None
    assert await naming(server, "Turnip", player) is None
    export = await server.request("GET", "/me/export", player)
    assert json.loads(export.text.splitlines()[0])["withdrawn_names"] == ["Carrot"]
    await server.request("DELETE", "/me", player)
    assert await server.db.read(lambda conn: conn.execute(select(withdrawn_names)).all()) == []


async def test_a_banned_players_name_is_hidden_until_the_ban_is_lifted(server, admin):
    turnip, ada = await server.sign_up("Turnip"), await server.sign_up("Ada")
    race = await server.race([turnip, ada], listed=True)
    await server.post(f"/races/{race['id']}/resign", ada)
    found, path = await admin.find("Turnip"), f"/races/{race['id']}"
    pages = ["/races", path, f"{path}/replay", f"/players/{turnip.id}", f"/players/{ada.id}/races"]
    for is_banned in (True, False):
        await admin.set_banned(found, is_banned)
        for page in pages:
            text = json.dumps(await server.get(page, ada))
            assert ("Banned player" in text, "Turnip" in text) == (is_banned, not is_banned), page


async def test_an_invitation_to_a_banned_player_does_not_name_them(server, admin):
    turnip, ada = await server.sign_up("Turnip"), await server.sign_up("Ada")
    await admin.set_banned(await admin.find("Turnip"), True)
    body = {"variant": "double-gold-rush", "seats": 2, "invite": [turnip.id]}
    answer = await server.request("POST", "/races", ada, json=body)
    assert "is banned" in answer.text
    assert "Turnip" not in answer.text


async def test_names_that_swap_an_i_and_an_l_are_different_names(server):
    for name in ("Lisa", "Ilsa", "Ilona", "Liona", "Ian", "Lan", "Eli", "Ell"):
        assert await naming(server, name) is None, name


async def test_a_name_of_ligatures_is_measured_by_what_they_spell(sqlite_server):
    assert await naming(sqlite_server, "\ufdfa" * 6) == "bad_name"
    for name in ("محمد \ufdfa", "괇" * 24, "ệ" * 24):
        assert await naming(sqlite_server, name) is None, name


async def test_only_so_many_names_share_a_skeleton(server, monkeypatch):
    monkeypatch.setattr(names, "MAX_PER_SKELETON", 2)
    codes = [await naming(server, name) for name in ("Lili", "Lill", "Liil")]
    assert codes == [None, None, "name_taken"]


@pytest.mark.parametrize(
    ("other", "before", "after"), [("Ian", "Lan", "lan"), ("вера", "В\x65ра", "в\x65ра")]
)
async def test_a_change_of_case_cannot_make_a_look_alike(server, other, before, after):
    await server.sign_up(other)
    assert await naming(server, after, await server.sign_up(before)) == "name_taken"


async def test_a_withdrawn_name_stays_so_in_another_case_or_with_a_dot(server, admin):
    player = await server.sign_up("Брюква")
    await admin.rename(await admin.find("Брюква"), "Player 7")
    for again in ("брюква", "БРЮКВА", "Брюква."):
        assert await naming(server, again, player) == "bad_name", again


async def test_the_blocklist_reads_words_as_people_do(server, admin):
    await admin.replace_blocklist("брюква\nТЫКВА\n*หี*\nकम\ncu\ncải\n*kale*\n*chili*\n🥕")
    blocked = ("Брюква", "БРЮКВА", "тыква", "หีบ", "कम", "Cải", "Kále", "Ka le", "My k a l e s")
    for name in (*blocked, "CH1LI", "Bo🥕"):
        assert await naming(server, name) == "bad_name", name
    for name in ("หมี", "काम", "Cúc", "Cai", "Erika Lee", "Achilles"):
        assert await naming(server, name) is None, name


async def test_the_blocklist_is_set_from_a_file(server, database_url, tmp_path):
    async def blocklist(*file):
        return await invoke("admin", "blocklist", *file, "--database-url", database_url)

    holder, file = await server.sign_up("Old Turnip"), tmp_path / "words.txt"
    file.write_bytes("\ufeff# Roots\r\n turnip \r\n\r\n*parsnip*\r\nрепа\r\nturnip".encode())
    assert (await blocklist(str(file))).output == "Entries in the blocklist: 3.\n"
    for name in ("Big Turnip", "TURN1P", "t.u.r.n.i.p", "turnip99", "myparsnips", "Репа"):
        assert await naming(server, name) == "bad_name", name
    assert await naming(server, "Turnips") is None
    assert await naming(server, "old turnip", holder) is None

    file.write_text("turnip", encoding="utf-16")
    assert "not UTF-8" in (await blocklist(str(file))).output
    assert (await blocklist()).output == "*parsnip*\nturnip\nрепа\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("turnip\n***", "Line 2 has no letter"),
        ("\n", "The file is empty"),
        ("tur*nip", "neither begins nor ends"),
        ("turnip, " * 20, "a line of its own"),
        ("t\0u\0", "Save the file as UTF-8"),
        ("\n".join(map(str, range(MAX_ENTRIES + 1))), "at most 5,000"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_a_bad_blocklist_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_blocklist(text)
