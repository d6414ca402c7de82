"""Serves a preview, or its error, and tells browsers when to reload."""

import html
import secrets
import sys
import threading
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

CHANGES = "/.site-gen/changes/"
LONGEST_WAIT = 30  # seconds
# The request is answered when there is a build other than this page's. Browsers allow few
# connections to one server, so a tab that is hidden holds none.
RELOADER = """<script>
(async function watch() {
  const request = new AbortController();
  document.addEventListener("visibilitychange", () => request.abort(), { signal: request.signal });
  const reply = !document.hidden && await fetch("%s", request).catch(() => null);
  request.abort();
  if (reply?.status === 200) location.reload(); else setTimeout(watch, reply ? 0 : 200);
})();
</script>"""
ERROR_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>The build failed</title>
<meta name="color-scheme" content="light dark"><meta name="viewport" content="width=device-width">
<body style="font-family: system-ui; max-width: 60rem; margin: 3rem auto; padding: 0 1rem">
<h1>The build failed</h1><pre style="white-space: pre-wrap">%s</pre>
<p>Mend it and save: this page reloads by itself.</p></body></html>"""


class PreviewServer(ThreadingHTTPServer):
    def __init__(self, port: int, folder: Path) -> None:
        super().__init__(("127.0.0.1", port), partial(_Handler, directory=str(folder)))
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.changed = threading.Condition()
        self.version = ""
        self.error: str | None = None

    def announce(self, error: str | None) -> None:
        with self.changed:
            self.version, self.error = secrets.token_hex(4), error
            self.changed.notify_all()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # browsers hang up all the time
            super().handle_error(request, client_address)


class _Handler(SimpleHTTPRequestHandler):
    server: PreviewServer

    def do_GET(self) -> None:
        server, seen = self.server, self.path.removeprefix(CHANGES) if self.path.startswith(CHANGES) else ""
        with server.changed:  # an ordinary request waits here only for the first build
            is_new = server.changed.wait_for(lambda: server.version != seen, LONGEST_WAIT if seen else None)
            version, error = server.version, server.error
        file = Path(self.translate_path(self.path))
        file = file / "index.html" if self.path.partition("?")[0].endswith("/") else file
        if seen:
            self.reply(HTTPStatus.OK if is_new else HTTPStatus.NO_CONTENT, b"")
        elif file.is_dir() or (file.is_file() and (file.suffix != ".html" or "-files/" in self.path)):
            super().do_GET()
        else:
            status, page = self.page(file, error)
            self.reply(status, page + (RELOADER % (CHANGES + version)).encode())

    def page(self, file: Path, error: str | None) -> tuple[HTTPStatus, bytes]:
        if error:
            return HTTPStatus.INTERNAL_SERVER_ERROR, (ERROR_PAGE % html.escape(error)).encode()
        if file.is_file():
            return HTTPStatus.OK, file.read_bytes()
        return HTTPStatus.NOT_FOUND, Path(self.directory, "404.html").read_bytes()

    def reply(self, status: HTTPStatus, page: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(page)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_: Any) -> None:
        """Requests would bury the builds' own lines."""
