"""The built site on the loopback address, for downloads that name the address at which it will be."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


class SiteMirror(ThreadingHTTPServer):
    """The site, with its own address in scripts and notebooks replaced by this server's."""

    def __init__(self, site_dir: Path, site_url: str | None) -> None:
        """Listen on a free loopback port. `site_url` is where the site will be published, if that is set."""
        handler = partial(_MirrorHandler, directory=str(site_dir))
        any_free_port = 0
        super().__init__(("127.0.0.1", any_free_port), handler)
        self.site_dir = site_dir
        self.site_url = site_url
        self.url = f"http://127.0.0.1:{self.server_port}/"

    def served_content(self, file: Path) -> bytes:
        """Return a file's content, with a script's or notebook's public URLs redirected to this server."""
        content = file.read_bytes()
        downloads_folder = self.site_dir / "terms"  # The demos' scripts and notebooks lie directly in it.
        if not self.site_url or file.parent != downloads_folder:
            return content
        public_url = f"{self.site_url}terms/"
        local_url = f"{self.url}terms/"
        return content.replace(public_url.encode(), local_url.encode())


class _MirrorHandler(SimpleHTTPRequestHandler):
    server: SiteMirror

    def do_GET(self) -> None:
        """Send the requested file as the mirror gives it, or an error if there is none."""
        file = Path(self.translate_path(self.path))
        if not file.is_file():
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self.send_response(HTTPStatus.OK)
        self.end_headers()
        self.wfile.write(self.server.served_content(file))

    def log_message(self, *_: Any) -> None:
        """Log nothing, since the requests are of no interest to the user."""


@contextmanager
def serve_mirror(site_dir: Path, site_url: str | None) -> Iterator[SiteMirror]:
    """Serve the built site on a free loopback port for the duration of the `with` block."""
    with SiteMirror(site_dir, site_url) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        try:
            yield mirror
        finally:
            mirror.shutdown()
