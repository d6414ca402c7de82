"""The built site on the loopback address, for downloads that name the address at which it will be."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


class SiteMirror(ThreadingHTTPServer):
    """The site, with its own address in scripts and notebooks replaced by this server's."""

    def __init__(self, site_dir: Path, site_url: str | None) -> None:
        super().__init__(("127.0.0.1", 0), partial(_MirrorHandler, directory=str(site_dir)))
        self.site_dir = site_dir
        self.site_url = site_url
        self.url = f"http://127.0.0.1:{self.server_port}/"

    def download(self, file: Path) -> bytes:
        """Return a file's content. In a file directly in `terms/`, URLs into that folder lead here."""
        content = file.read_bytes()
        if self.site_url and file.parent == self.site_dir / "terms":
            return content.replace(f"{self.site_url}terms/".encode(), f"{self.url}terms/".encode())
        return content


class _MirrorHandler(SimpleHTTPRequestHandler):
    server: SiteMirror

    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        if not file.is_file():
            self.send_error(404)
            return
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.server.download(file))

    def log_message(self, *_: Any) -> None:
        """Log nothing, since the requests are of no interest to the user."""


@contextmanager
def served(site_dir: Path, site_url: str | None) -> Iterator[SiteMirror]:
    """Serve the built site on a free loopback port for the duration of the `with` block."""
    with SiteMirror(site_dir, site_url) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        try:
            yield mirror
        finally:
            mirror.shutdown()
