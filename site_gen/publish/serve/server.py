"""Serves a preview, or its error, and tells browsers when to reload."""

import mimetypes
import secrets
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import unquote, urlsplit

import jinja2

from site_gen import addresses
from site_gen.problems import SiteGenError
from site_gen.publish.serve.status import RunningDemo
from site_gen.publish.site_folder import Contents

CHANGES = "/.site-gen/changes/"
RUNNING = "/.site-gen/running"
LONGEST_WAIT = 30  # A browser waits this many seconds for a change, and then asks again.
SECONDS_FOR_NEXT = 0.5
_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)


@dataclass(frozen=True)
class Snapshot:
    """One version of the preview: the site's files, and what is wrong with them or still missing."""

    files: Contents = field(default_factory=dict)
    unfinished: Sequence[str] = ()  # The pages lack the results of these demos.
    running: Callable[[], Iterable[RunningDemo]] | None = None  # This is set while any run is under way.
    error: str | None = None
    warnings: Sequence[str] = ()
    broken: frozenset[str] = frozenset()  # These pages show only the error. The others show it in a corner.
    version: str = field(default_factory=lambda: secrets.token_hex(4))


class PreviewServer(ThreadingHTTPServer):
    """An HTTP server on localhost that serves the latest snapshot."""

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.changed = threading.Condition()
        self.rendering = threading.Lock()
        self.snapshot = Snapshot(version="")
        self.next_is_due = 0.0

    def expect_next(self) -> None:
        """Make requests wait a moment for the next snapshot, since the current one is out of date."""
        self.next_is_due = time.monotonic() + SECONDS_FOR_NEXT

    def show(self, snapshot: Snapshot) -> None:
        """Serve this snapshot from now on, and wake the requests that wait for a change."""
        with self.changed:
            self.snapshot, self.next_is_due = snapshot, 0.0
            self.changed.notify_all()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # Browsers hang up all the time.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer

    def do_GET(self) -> None:
        """Answer a request for a file, or a browser's long poll for the next version."""
        server = self.server
        path = urlsplit(self.path).path
        # Only a long poll names a version, which is the one that its page shows.
        seen_version = path.removeprefix(CHANGES) if path.startswith(CHANGES) else ""
        is_long_poll = bool(seen_version)
        timeout = LONGEST_WAIT if is_long_poll else None
        with server.changed:
            server.changed.wait(server.next_is_due - time.monotonic())
            # Beyond that, an ordinary request waits only for the first snapshot, since "" is no real version.
            is_new = server.changed.wait_for(lambda: server.snapshot.version != seen_version, timeout)
            snapshot = server.snapshot
        address = unquote(path, errors="surrogateescape")[1:]
        if path.endswith("/"):
            address += "index.html"
        if is_long_poll:
            self.reply(HTTPStatus.OK if is_new else HTTPStatus.NO_CONTENT, b"")
        elif path == RUNNING:
            demos = list(snapshot.running()) if snapshot.running else []
            html = _TEMPLATES.get_template("running.html").render(demos=demos)
            self.reply(HTTPStatus.OK, html.encode(errors="replace"), "text/html")
        elif f"{address}/index.html" in snapshot.files:
            self.reply(HTTPStatus.FOUND, b"", Location=f"{path}/")
        else:
            self.send(snapshot, address)

    do_HEAD = do_GET

    def send(self, snapshot: Snapshot, address: str) -> None:
        """Render and send the file at an address, or else the 404 page or the error page."""
        status = HTTPStatus.OK
        if address not in snapshot.files:
            status = HTTPStatus.NOT_FOUND
            address = "404.html"
        try:
            if snapshot.error and (status != HTTPStatus.OK or address in snapshot.broken):
                raise SiteGenError(snapshot.error)
            with self.server.rendering:
                content = snapshot.files[address]()
        except SiteGenError as error:
            status, address = HTTPStatus.INTERNAL_SERVER_ERROR, "error.html"
            content = _TEMPLATES.get_template(address).render(error=error).encode()
        # Pages get the script that reloads them, but a demo's own HTML files stay as they are.
        if address.endswith(".html") and not addresses.is_in_demo_folder(address):
            ending = _TEMPLATES.get_template("ending.html").render(
                snapshot=snapshot,
                shows_error=address != "error.html",
                running=RUNNING,
                changes=CHANGES + snapshot.version,
            )
            content += ending.encode()
        self.reply(status, content, mimetypes.guess_type(address)[0] or "application/octet-stream")

    def reply(self, status: HTTPStatus, content: bytes, kind: str = "text/plain", **headers: str) -> None:
        """Send a response that no browser caches. `kind` is the content's MIME type."""
        self.send_response(status)
        headers["Content-Type"] = f"{kind}; charset=utf-8" if kind.startswith("text/") else kind
        headers["Content-Length"] = str(len(content))
        headers["Cache-Control"] = "no-store"
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content if self.command == "GET" else b"")

    def log_message(self, *_: Any) -> None:
        """Log nothing, since requests would bury the lines about changes."""
