"""Making clubs, and looking at who is in them."""

from dataclasses import dataclass

from tests.support.competition import every_page


@dataclass
class Club:
    id: str
    code: str

    @property
    def path(self):
        return f"/clubs/{self.id}"


async def found(server, owner, *members):
    """A club that the members have joined, in this order."""
    made = await server.post("/clubs", owner, name="Night Owls")
    club = Club(made["id"], made["invite_code"])
    for member in members:
        server.clock.advance(0.001)
        await server.post(f"{club.path}/join", member, invite_code=club.code)
    return club


async def roles(server, club, who):
    """Each member's id and role, in the order of joining."""
    members = await every_page(server, f"{club.path}/members", "members", who, limit=2)
    assert (await server.get(club.path, who))["members"] == len(members)
    return [(member["player"]["id"], member["role"]) for member in members]
