from tests.cli.test_admin import admin as admin
from tests.features.accounts.test_accounts import refused_sign_in, set_password
from tests.features.accounts.test_codes import WRONG, code_from
from tests.features.accounts.test_codes import refused as refused_code
from tests.features.accounts.test_external_users import refused, user
from tests.support.api import Guest


async def created(admin, name):
    return Guest("", name, (await admin("create-service-key", name)).output.splitlines()[-1])


async def test_a_key_is_replaced_and_its_players_stay(server, admin):
    old = await created(admin, "forum")
    ada, new = await user(server, old), await created(admin, "forum")
    listed = (await admin("list-service-keys")).output
    assert listed.count("forum (players: 1)") == 2
    assert old.token not in listed

    await admin("revoke-service-key", listed.split()[0])
    assert await refused(server, old) == (401, "unauthorized")
    assert (await user(server, new)).id == (await server.get("/me", ada))["player"]["id"]
    await admin("revoke-service-key", "Forum")
    assert await refused(server, new) == (401, "unauthorized")
    assert "No service key" in (await admin("revoke-service-key", "forum", exit_code=1)).output


async def test_a_key_that_was_found_somewhere_is_revoked_and_never_printed(server, admin):
    leaked, other = await created(admin, "forum"), await created(admin, "forum")
    assert "Revoked key" in (await admin("revoke-service-key", f" {leaked.token}")).output
    assert await refused(server, leaked) == (401, "unauthorized")
    await user(server, other)
    for command in ("revoke-service-key", "sign-out-service", "create-service-key"):
        assert leaked.token not in (await admin(command, leaked.token, exit_code=1)).output


async def test_after_a_leak_nothing_that_the_key_bought_works(server, admin):
    key, bystander = await created(admin, "forum"), await server.sign_up()
    ada = await user(server, key)
    code = await code_from(server, ada, "/me/recovery-code")
    await set_password(server, ada)
    await admin("grant", ada.id)
    assert "Players signed out: 1." in (await admin("sign-out-service", "forum")).output
    assert await server.refused("GET", "/me", ada) == (401, "unauthorized")
    assert await refused_code(server, code) == WRONG
    assert await refused_sign_in(server, ada.name) == (401, "wrong_password")
    await server.get("/me", bystander)
    again = await user(server, key)
    assert again.id == ada.id
    assert not (await set_password(server, again))["moderator"]


async def test_a_services_name_is_checked(server, admin):
    assert "1 to 64" in (await admin("create-service-key", "a\x1b[2J", exit_code=1)).output
