"""The browser game: one page at `/`, and its files under a path that names their content."""

import gzip
import json
import posixpath
import re
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

WEB_ROOT = Path(__file__).parent.parent / "web"

# Not `mimetypes`: on Windows it reads the registry, which may call a module text/plain.
MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".webmanifest": "application/manifest+json",
    ".woff2": "font/woff2",
}
COMPRESSED_TYPES = ("font/woff2", "image/png")
CONTENT_SECURITY_POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self'",
        "font-src 'self'",
        "manifest-src 'self'",
        "connect-src 'self'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
        "require-trusted-types-for 'script'",
    ]
)
# These headers matter only on documents, so scripts and styles go without them.
DOCUMENT_TYPES = ("text/html", "image/svg+xml")
DOCUMENT_HEADERS = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "Referrer-Policy": "no-referrer",
}
MANIFEST = "manifest.webmanifest"
FOR_GOOD = "public, max-age=31536000, immutable"
STATIC_IMPORT = re.compile(r'(?:from|import) ?"(\.[^"]+\.js)"')


class Site:
    """The files, read once. A request's path is only ever a key here, never a path on disk."""

    def __init__(self, root: Path, site_name: str) -> None:
        self._files = {
            path.relative_to(root).as_posix(): (path.read_bytes(), MEDIA_TYPES[path.suffix])
            for path in sorted(root.rglob("*"))
            if path.suffix in MEDIA_TYPES
        }
        manifest, media_type = self._files[MANIFEST]
        named = {"name": site_name, **json.loads(manifest)}
        self._files[MANIFEST] = json.dumps(named).encode(), media_type
        digest = sha256()
        for name, (content, _) in self._files.items():
            digest.update(name.encode() + content)
        self._version = digest.hexdigest()[:12]

        static = f"static/{self._version}"
        # Naming the modules up front spares a round trip for each level of imports.
        preloads = "\n".join(
            f'<link rel="modulepreload" href="{static}/{name}">'
            for name in sorted(self._needed_by("js/main.js"))
        )
        template = Template((root / "index.html").read_text(encoding="utf-8"))
        page = template.substitute(static=static, preloads=preloads, site_name=escape(site_name))
        self._page = page.encode()

    def _needed_by(self, entry: str) -> set[str]:
        """A module and all that it imports. What it leaves to `import()` is loaded on demand."""
        found, unread = {entry}, [entry]
        while unread:
            name = unread.pop()
            targets = STATIC_IMPORT.findall(self._files[name][0].decode())
            imported = {posixpath.normpath(f"{name}/../{target}") for target in targets}
            unread.extend(imported - found)
            found |= imported
        return found

    async def page(self, request: Request) -> Response:
        return _respond(request, self._page, "text/html", "no-cache")

    async def file(self, request: Request) -> Response:
        found = self._files.get(request.path_params["name"])
        if found is None:
            raise HTTPException(404)
        # During an upgrade, one release's page may ask another's process. Do not cache that.
        current = request.path_params["version"] == self._version
        return _respond(request, *found, FOR_GOOD if current else "no-store")


def _respond(request: Request, content: bytes, media_type: str, caching: str) -> Response:
    headers = {"Cache-Control": caching, "X-Content-Type-Options": "nosniff"}
    if media_type in DOCUMENT_TYPES:
        headers |= DOCUMENT_HEADERS
    if media_type not in COMPRESSED_TYPES and "gzip" in request.headers.get("Accept-Encoding", ""):
        content = _compressed(content)
        headers |= {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    return Response(content, media_type=media_type, headers=headers)


@cache
def _compressed(content: bytes) -> bytes:
    """Once for each file, so that a crowd of newcomers takes little time from the games."""
    return gzip.compress(content, mtime=0)


@cache
def _site(name: str) -> Site:
    return Site(WEB_ROOT, name)


def routes(site_name: str) -> list[BaseRoute]:
    site = _site(site_name)
    return [
        Route("/", site.page, include_in_schema=False),
        Route("/static/{version}/{name:path}", site.file, include_in_schema=False),
    ]
