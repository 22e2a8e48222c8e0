"""A visitor alone at a table with a known deal."""

from tests.support.vectors import games

GOLD = "double-gold-rush"
# Its piles are topped by 7H 7D 8C 4H 7S QH JS TH 5D 3D.
OPENING = games(GOLD)[0]
MOVES = [step["move"] for step in OPENING["steps"]]


async def practice(site, visit, variant=GOLD, seed=OPENING["seed"], played=(), via=None, **options):
    """`via` is a proxy in front of the site."""
    guest = await site.sign_up()
    race = await site.race([guest], variant=variant, seed=seed)
    await (await site.socket(race, guest)).play(played)
    visitor = await visit(via or site, guest, **options)
    await visitor.sit(race)
    return visitor, race, guest


async def logged_moves(site, race, guest):
    await site.post(f"/races/{race['id']}/resign", guest)
    replay = await site.get(f"/races/{race['id']}/replay")
    return [event["move"] for event in replay["seats"][0]["events"]][:-1]


async def stored_seat(site, race, seat=0):
    return (await site.get(f"/races/{race['id']}"))["seats"][seat]
