"""What the tests of limits share."""

from tests.support.api import eventually

ABUSER, HONEST = "203.0.113.1", "203.0.113.2"


def coming_from(address):
    """Headers that name the client's address, as a proxy on this machine would."""
    return {"X-Forwarded-For": address}


def refusal_of(response):
    """The status, the error's code and the seconds to wait."""
    assert response.is_error, response.text
    wait_s = response.headers.get("Retry-After")
    return response.status_code, response.json()["error"]["code"], wait_s and int(wait_s)


async def turned_away(socket):
    """The last error's code, and the close code."""
    close_code = await socket.close_code()
    return [m["code"] for m in socket.seen if m["type"] == "error"][-1], close_code


async def until(condition):
    async def check():
        return condition()

    await eventually(check)


def budget_of(services, address="203.0.113.1", player_id=None):
    """For calling a service directly, as a client that stays connected."""

    async def is_gone():
        return False

    return services.admission.budget(address, player_id, is_gone)
