import pytest

from rushdeck.client import BadAddress
from rushdeck.client.address import Address
from rushdeck.client.links import DayLink, RaceLink, TournamentLink, parse_link


@pytest.mark.parametrize(
    ("typed", "base_url", "is_loopback"),
    [
        ("http://127.0.0.1:8000", "http://127.0.0.1:8000", True),
        (" localhost:8000/ ", "http://localhost:8000", True),
        ("HTTP://LocalHost:8000/api/v1/", "http://localhost:8000", True),
        ("[::1]:8000", "http://[::1]:8000", True),
        ("http://0.0.0.0:8000", "http://0.0.0.0:8000", True),
        ("192.0.2.7:8000", "http://192.0.2.7:8000", False),
        ("example.org/games/rush/", "https://example.org/games/rush", False),
        ("http://example.org/rush/?a=1#/daily", "http://example.org/rush", False),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, base_url, is_loopback):
    assert Address.parse(typed) == Address(base_url, is_loopback)


@pytest.mark.parametrize(
    "typed",
    ["", "ftp://example.org", "http://", "localhost:port", "localhost:99999", "http://a:secret@b"],
)
def test_what_is_no_address_is_refused_without_repeating_a_password(typed):
    with pytest.raises(BadAddress) as caught:
        Address.parse(typed)
    assert "secret" not in str(caught.value)


def test_urls_keep_the_prefix_and_an_id_stays_one_segment():
    address = Address.parse("https://example.org/rush")
    assert address.api_url("races", "a/b?c") == "https://example.org/rush/api/v1/races/a%2Fb%3Fc"
    assert address.socket_url("abc") == "wss://example.org/rush/api/v1/races/abc/ws"


@pytest.mark.parametrize(
    ("pasted", "link"),
    [
        ("http://h/#/race/abc", RaceLink("http://h", "abc")),
        ("http://h/rush/?from=chat#/replay/abc?seat=1 ", RaceLink("http://h/rush", "abc")),
        ("http://h/rush/api/v1/races/abc/replay", RaceLink("http://h/rush", "abc")),
        ("http://h/api/v1/races/abc/", RaceLink("http://h", "abc")),
        ("http://h/api/v1/daily/v/today/leaderboard?limit=5", DayLink("http://h", "v", "today")),
        ("http://h/#/daily/v%20w/2026-03-14", DayLink("http://h", "v w", "2026-03-14")),
        ("http://h/api/v1/daily/v/today/export", None),
        ("http://h/files/races/abc", None),
        ("http://h/#/tournament/abc", TournamentLink("http://h", "abc")),
        ("h:8000/rush/?fbclid=1#/tournament/abc/overlay?x", TournamentLink("h:8000/rush", "abc")),
        ("http://h/api/v1/tournaments/abc/standings.csv", TournamentLink("http://h", "abc")),
        ("http://h/api/v1/tournaments/abc/export", None),
        ("http://h/#/tournaments", None),
        (" <http://h/#/tournament/abc>.\r\n", TournamentLink("http://h", "abc")),
        ("\u200e\u201chttp://h/%23/tournament/abc\u201d", TournamentLink("http://h", "abc")),
        ("(http://h/\\#/race/abc)!", RaceLink("http://h", "abc")),
        ("http://h/#/Race/ABC?", RaceLink("http://h", "abc")),
        ("**[http://h/#/race/abc]**…", RaceLink("http://h", "abc")),
        ("_http://h/#/TOURNAMENT/Abc_", TournamentLink("http://h", "abc")),
        ("「http://h/#/daily/v/Today」。", DayLink("http://h", "v", "today")),
        ("([::1]:8000/#/race/abc)", RaceLink("[::1]:8000", "abc")),
        ("[::1]:8000/#/race/abc", RaceLink("[::1]:8000", "abc")),
    ],
)
def test_a_link_gives_its_server_and_what_it_points_at(pasted, link):
    assert parse_link(pasted) == link
