"""A site with its own login, which mounts Rushdeck and sends its users into a race.

    rushdeck migrate
    export SERVICE_KEY=$(rushdeck admin create-service-key example)
    python examples/host_site.py [PORT]

Then log in as Ada, with the password `patience`.
"""

import os
import secrets
import sys
from html import escape
from urllib.parse import parse_qsl

import uvicorn
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse
from starlette.routing import Mount, Route

from rushdeck.app import create_app
from rushdeck.client import ApiError, Client

PORT = int(sys.argv[1]) if len(sys.argv) > 1 else 8000
# Never from a request's Host header: the service key is sent here.
RUSHDECK_URL = f"http://127.0.0.1:{PORT}/solitaire"
SERVICE_KEY = os.environ.get("SERVICE_KEY") or sys.exit(__doc__)

# These two stand for the site's own tables. A real one stores its passwords hashed.
PASSWORDS = {"Ada": "patience", "Bo": "klondike"}
sessions = {}

LOGIN_FORM = """<form method="post" action="/login">
<label>Name <input name="name"></label>
<label>Password <input name="password" type="password"></label>
<button>Log in</button></form>"""


async def home(request):
    name = sessions.get(request.cookies.get("session"))
    if name is None:
        return HTMLResponse(LOGIN_FORM)
    button = "<button>Race a bot</button>"
    return HTMLResponse(
        f'<form method="post" action="/race">Hello, {escape(name)}. {button}</form>'
    )


async def log_in(request):
    form = dict(parse_qsl((await request.body()).decode(errors="replace")))
    password = PASSWORDS.get(form.get("name"))
    if not password or not secrets.compare_digest(
        password.encode(), form.get("password", "").encode()
    ):
        return HTMLResponse(f"<p>Wrong name or password.</p>{LOGIN_FORM}", 401)
    session = secrets.token_urlsafe()
    sessions[session] = form["name"]
    response = RedirectResponse("/", 303)
    response.set_cookie("session", session, httponly=True)
    return response


async def race_a_bot(request):
    name = sessions.get(request.cookies.get("session"))
    if name is None:
        return RedirectResponse("/", 303)
    async with Client(RUSHDECK_URL, SERVICE_KEY) as service:
        # The external id must never pass to another user. Here, names never change.
        credentials = await service.service_player(external_id=name, name=name)
    async with Client(RUSHDECK_URL, credentials.token) as player:
        race = await player.create_race("double-gold-rush", seats=2)
        await player.add_bot(race.id, "easy")
        return RedirectResponse(await player.sign_in_link(to=f"race/{race.id}"), 303)


async def refused(request, error):
    return PlainTextResponse(f"Rushdeck refused: {error.message}", 502)


rushdeck = create_app(site_name="Example Games", no_sign_up=True)
app = Starlette(
    routes=[
        Route("/", home),
        Route("/login", log_in, methods=["POST"]),
        Route("/race", race_a_bot, methods=["POST"]),
        Mount("/solitaire", rushdeck),
    ],
    exception_handlers={ApiError: refused},
    lifespan=rushdeck.lifespan,  # Starlette does not run that of a mounted application.
)

if __name__ == "__main__":
    uvicorn.run(app, port=PORT, ws_max_size=4096)
