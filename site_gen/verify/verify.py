"""Serves the built site on the loopback address, and tries each demo's downloads from there."""

import threading
from collections.abc import Collection, Iterator
from concurrent.futures import as_completed
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from site_gen.problems import Place, Problem
from site_gen.read.model import Demo
from site_gen.render import addresses
from site_gen.run.job import Result
from site_gen.run.runner import Runner
from site_gen.verify import reader
from site_gen.verify.compare import differences


def verify(demos: Collection[Demo], runner: Runner, site_dir: Path, site_url: str | None) -> list[Problem]:
    runs = runner.run(demos)
    problems = runs.problems
    with _served(site_dir, site_url) as mirror:
        started = {
            runner.executor.submit(_try, kind, demo, runs.results[demo.name], mirror): f"{demo.name} ({kind})"
            for demo in demos
            for kind in ("notebook", "script")
            if demo.name in runs.results
        }
        for done, future in enumerate(as_completed(started), start=1):
            problems += future.result()
            runner.progress(
                done, len(started), f"{'DIFFERS' if future.result() else 'same'}: {started[future]}"
            )
    return problems


class _Mirror(ThreadingHTTPServer):
    """The site, with its own address in scripts and notebooks replaced by this server's."""

    def __init__(self, site_dir: Path, site_url: str | None) -> None:
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=str(site_dir)))
        self.site_dir, self.site_url, self.url = site_dir, site_url, f"http://127.0.0.1:{self.server_port}/"

    def download(self, file: Path) -> bytes:
        content = file.read_bytes()
        if self.site_url and file.parent == self.site_dir / "terms":
            return content.replace(f"{self.site_url}terms/".encode(), f"{self.url}terms/".encode())
        return content


class _Handler(SimpleHTTPRequestHandler):
    server: _Mirror

    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        if not file.is_file():
            return self.send_error(404)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.server.download(file))
        return None

    def log_message(self, *_: Any) -> None:
        """Requests are no news."""


@contextmanager
def _served(site_dir: Path, site_url: str | None) -> Iterator[_Mirror]:
    with _Mirror(site_dir, site_url) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        try:
            yield mirror
        finally:
            mirror.shutdown()


def _try(kind: str, demo: Demo, page: Result, mirror: _Mirror) -> list[Problem]:
    address = addresses.script(demo.name) if kind == "script" else addresses.notebook(demo.name)
    if not (mirror.site_dir / address).is_file():
        return [Problem(Place(demo.path), f"the site lacks {address}; run 'site-gen build'")]
    download = mirror.download(mirror.site_dir / address)
    beside = {} if mirror.site_url else demo.inputs  # as the page tells the reader then
    if kind == "notebook":
        attempt = reader.try_notebook(demo, page, download, beside)
    elif mirror.site_url:
        attempt = reader.try_script(demo, page, addresses.url(address, mirror.url), beside)
    else:
        attempt = reader.try_script(demo, page, f"{demo.name}.py", beside | {f"{demo.name}.py": download})
    return list(differences(demo, page, attempt, kind))
