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

CHANGES_PATH = "/.site-gen/changes/"
RUNNING_DEMOS_PATH = "/.site-gen/running"
LONG_POLL_SECONDS = 30  # A browser waits this many seconds for a change, and then asks again.
NEXT_SNAPSHOT_WAIT_SECONDS = 0.5  # After an edit, a request waits this long for the next snapshot.
NO_VERSION = ""  # The server has this version until its first snapshot is ready.
NO_DEADLINE = 0.0  # This monotonic time is always in the past.
ERROR_PAGE = "error.html"
_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)


@dataclass(frozen=True)
class Snapshot:
    """One version of the preview: the site's files, and what is wrong with them or still missing."""

    files: Contents = field(default_factory=dict)
    unfinished_demos: Sequence[str] = ()  # The pages lack the results of these demos.
    # This is set while any run is under way.
    list_running_demos: Callable[[], Iterable[RunningDemo]] | None = None
    error: str | None = None
    warnings: Sequence[str] = ()
    # These pages show only the error. The others show it in a corner.
    broken_pages: frozenset[str] = frozenset()
    version: str = field(default_factory=lambda: secrets.token_hex(4))


class PreviewServer(ThreadingHTTPServer):
    """An HTTP server on localhost that serves the latest snapshot."""

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.snapshot_changed = threading.Condition()
        self.render_lock = threading.Lock()  # Each request has a thread, and only one renders at a time.
        self.snapshot = Snapshot(version=NO_VERSION)
        # After an edit, requests wait for the next snapshot until this monotonic time.
        self.next_snapshot_deadline = NO_DEADLINE

    def expect_next_snapshot(self) -> None:
        """Make requests wait a moment for the next snapshot, since the current one is out of date."""
        self.next_snapshot_deadline = time.monotonic() + NEXT_SNAPSHOT_WAIT_SECONDS

    def show(self, snapshot: Snapshot) -> None:
        """Serve this snapshot from now on, and wake the requests that wait for a change."""
        with self.snapshot_changed:
            self.snapshot = snapshot
            self.next_snapshot_deadline = NO_DEADLINE
            self.snapshot_changed.notify_all()

    def wait_for_snapshot(self, old_version: str, timeout: float | None) -> Snapshot:
        """Return the snapshot once its version is not `old_version`, or after `timeout` seconds.

        Just after an edit, the snapshot is out of date whatever its version. The next one then gets a moment
        to arrive, before `timeout` starts to count.
        """
        with self.snapshot_changed:
            self._wait_briefly_if_out_of_date()
            self.snapshot_changed.wait_for(lambda: self.snapshot.version != old_version, timeout)
            return self.snapshot

    def _wait_briefly_if_out_of_date(self) -> None:
        """Just after an edit, give the next snapshot a moment to arrive. The caller has to hold the lock."""
        seconds_to_deadline = self.next_snapshot_deadline - time.monotonic()
        self.snapshot_changed.wait(seconds_to_deadline)  # This returns at once if the deadline has passed.

    def current_snapshot(self) -> Snapshot:
        """Return the snapshot to serve. At the start, this waits until there is a first one."""
        return self.wait_for_snapshot(old_version=NO_VERSION, timeout=None)

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Print the exception that a request raised, unless the browser has merely hung up."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer

    def do_GET(self) -> None:
        """Answer a request for a file or for the running demos, or a long poll for the next version."""
        path = urlsplit(self.path).path
        # The path of a long poll is `CHANGES_PATH` followed by the version of the page that asks.
        if path.startswith(CHANGES_PATH) and path != CHANGES_PATH:
            self.answer_long_poll(page_version=path.removeprefix(CHANGES_PATH))
            return

        snapshot = self.server.current_snapshot()
        address = _address_of(path)
        is_folder_without_slash = f"{address}/index.html" in snapshot.files
        if path == RUNNING_DEMOS_PATH:
            self.send_running_demos(snapshot)
        elif is_folder_without_slash:
            self.reply(HTTPStatus.FOUND, b"", Location=f"{path}/")
        else:
            self.send_file(snapshot, address)

    do_HEAD = do_GET

    def answer_long_poll(self, page_version: str) -> None:
        """Reply with 200 as soon as the page in the browser is out of date, or with 204 after a while."""
        snapshot = self.server.wait_for_snapshot(page_version, timeout=LONG_POLL_SECONDS)
        if snapshot.version != page_version:
            self.reply(HTTPStatus.OK, b"")
        else:
            self.reply(HTTPStatus.NO_CONTENT, b"")

    def send_running_demos(self, snapshot: Snapshot) -> None:
        """Send the HTML that says how far each running demo has come."""
        demos: list[RunningDemo] = []
        if snapshot.list_running_demos:
            demos = list(snapshot.list_running_demos())
        html = _TEMPLATES.get_template("running.html").render(demos=demos)
        self.reply(HTTPStatus.OK, html.encode(errors="replace"), "text/html")

    def send_file(self, snapshot: Snapshot, address: str) -> None:
        """Render and send the file at an address, or else the 404 page or the error page."""
        is_missing = address not in snapshot.files
        # An error may be the reason why a file is missing, so it is shown in place of the 404 page too.
        if snapshot.error and (is_missing or address in snapshot.broken_pages):
            self.send_error_page(snapshot, snapshot.error)
            return

        status = HTTPStatus.OK
        if is_missing:
            status = HTTPStatus.NOT_FOUND
            address = addresses.NOT_FOUND
        render_file = snapshot.files[address]
        try:
            with self.server.render_lock:
                content = render_file()
        except SiteGenError as error:
            self.send_error_page(snapshot, str(error))
        else:
            self.send_content(snapshot, status, address, content)

    def send_error_page(self, snapshot: Snapshot, message: str) -> None:
        """Send a page that shows nothing but an error."""
        html = _TEMPLATES.get_template(ERROR_PAGE).render(error=message)
        self.send_content(snapshot, HTTPStatus.INTERNAL_SERVER_ERROR, ERROR_PAGE, html.encode())

    def send_content(self, snapshot: Snapshot, status: HTTPStatus, address: str, content: bytes) -> None:
        """Send a file's content, with the MIME type that its address suggests."""
        # Pages get the script that reloads them, but a demo's own HTML files stay as they are.
        if address.endswith(".html") and not addresses.is_in_demo_folder(address):
            is_error_page = status == HTTPStatus.INTERNAL_SERVER_ERROR
            content += _preview_ending(snapshot, is_error_page)
        mime_type, _encoding = mimetypes.guess_type(address)
        self.reply(status, content, mime_type or "application/octet-stream")

    def reply(
        self, status: HTTPStatus, content: bytes, mime_type: str = "text/plain", **headers: str
    ) -> None:
        """Send a response that no browser caches."""
        content_type = mime_type
        if mime_type.startswith("text/"):
            content_type += "; charset=utf-8"
        headers["Content-Type"] = content_type
        headers["Content-Length"] = str(len(content))
        headers["Cache-Control"] = "no-store"

        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":  # The response to a HEAD request has no body.
            self.wfile.write(content)

    def log_message(self, *_: Any) -> None:
        """Log nothing, since requests would bury the lines about changes."""


def _address_of(url_path: str) -> str:
    """Return the address that the path of a request names. `/de/` gives `de/index.html`."""
    address = unquote(url_path, errors="surrogateescape")[1:]  # The slice drops the leading slash.
    if url_path.endswith("/"):
        return address + "index.html"
    return address


def _preview_ending(snapshot: Snapshot, is_error_page: bool) -> bytes:
    """Return the HTML to append to a page: the box of problems, and the script that reloads the page."""
    long_poll_url = CHANGES_PATH + snapshot.version
    html = _TEMPLATES.get_template("ending.html").render(
        snapshot=snapshot,
        shows_error=not is_error_page,  # The box need not repeat the error that the error page shows.
        running=RUNNING_DEMOS_PATH,
        changes=long_poll_url,
    )
    return html.encode()
