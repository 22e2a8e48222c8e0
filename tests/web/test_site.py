"""How the game's files are served."""

import re
import struct
from urllib.parse import urljoin

from rushdeck.protocol import Site

LOADED_BY_THE_PAGE = re.compile(r'(?:href|src)="(static/[^"]+)"')


async def page_and_files(server):
    page = await server.http.get("/")
    return page, sorted(set(LOADED_BY_THE_PAGE.findall(page.text)))


async def test_the_page_allows_nothing_inline_and_no_other_host(sqlite_server):
    page, _ = await page_and_files(sqlite_server)
    policy = dict(d.split(" ", 1) for d in page.headers["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'", "'script'"}
    assert page.headers["Cache-Control"] == "no-cache"


async def test_files_are_kept_for_good_only_under_their_own_version(sqlite_server):
    _, files = await page_and_files(sqlite_server)
    main = next(name for name in files if name.endswith("/main.js"))
    current = await sqlite_server.http.get(main)
    assert current.headers["Content-Type"] == "text/javascript; charset=utf-8"
    assert "immutable" in current.headers["Cache-Control"]
    stale = await sqlite_server.http.get("/static/older/js/main.js")
    assert (stale.text, stale.headers["Cache-Control"]) == (current.text, "no-store")


async def test_the_manifest_stays_under_a_prefix_and_has_icons_for_android_and_ios(sqlite_server):
    root = "https://example.org/games/rushdeck/"

    async def fetch(url):
        assert url.startswith(root)
        return await sqlite_server.http.get(url.removeprefix(root))

    async def side_of(url):
        png = await fetch(url)
        assert (png.headers["Content-Type"], png.content[1:4]) == ("image/png", b"PNG")
        width, height, _, colour_type = struct.unpack(">IIBB", png.content[16:26])
        assert (height, colour_type) == (width, 2), "Square, and opaque."
        return width

    page, _ = await page_and_files(sqlite_server)
    links = {
        rel: urljoin(root, url) for rel, url in re.findall(r'rel="(.+?)" href="(.+?)"', page.text)
    }
    manifest = (await fetch(links["manifest"])).json()
    assert {urljoin(links["manifest"], manifest[key]) for key in ("start_url", "scope")} == {root}
    assert "id" not in manifest, "It resolves against the origin, which other sites may share."
    icons = {
        (icon["sizes"], await side_of(urljoin(links["manifest"], icon["src"])), icon.get("purpose"))
        for icon in manifest["icons"]
    }
    assert icons == {("192x192", 192, None), ("512x512", 512, None), ("512x512", 512, "maskable")}
    assert await side_of(links["apple-touch-icon"]) == 180


async def test_the_installed_app_has_the_sites_name(sqlite_url, start_server):
    server = await start_server(sqlite_url, site=Site('The "Owls"'))
    manifest = await server.http.get("/static/v/manifest.webmanifest")
    assert manifest.headers["Content-Type"] == "application/manifest+json"
    assert manifest.json()["name"] == 'The "Owls"'


async def test_any_other_path_is_the_json_404(sqlite_server):
    for path in ("/nope", "/static/v/nope.js", "/static/v/js", "/static/v/%2e%2e/api/site.py"):
        response = await sqlite_server.http.get(path)
        assert (response.status_code, response.json()["error"]["code"]) == (404, "not_found")


async def test_a_file_is_compressed_only_for_a_client_that_asks(sqlite_server):
    packed, plain = [
        await sqlite_server.http.get("/static/v/js/router.js", headers={"Accept-Encoding": asked})
        for asked in ("gzip", "identity")
    ]
    assert packed.text == plain.text
    assert packed.num_bytes_downloaded < plain.num_bytes_downloaded == len(plain.content)


async def test_the_page_preloads_what_it_needs_but_no_screen_that_loads_on_demand(sqlite_server):
    _, files = await page_and_files(sqlite_server)
    names = {name.split("/", 2)[2] for name in files}
    assert {"js/pages/daily-ticket.js", "vendor/preact.js", "vendor/hooks.js"} <= names
    on_demand = ("js/tournaments/", "js/clubs/", "js/replay/", "js/table/")
    assert [name for name in names if name.startswith(on_demand)] == []
