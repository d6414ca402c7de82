"""`site-gen serve`: builds a preview whenever a source changes."""

import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from site_gen import layout
from site_gen.problems import SiteGenError
from site_gen.publish import stamp
from site_gen.publish.build import build
from site_gen.publish.order import Order
from site_gen.publish.preview_server import PreviewServer
from site_gen.run.opened import current_digest

POLL_SECONDS = 0.03


def serve(order: Order, port: int) -> Iterator[str]:
    """Runs until it is interrupted, with a line for the terminal after each build."""
    try:
        server = PreviewServer(port, order.root / layout.PREVIEW / "site")
    except (OSError, OverflowError) as error:
        raise SiteGenError(f"cannot serve on port {port} ({error}); choose another with --port") from None
    order = replace(order, preview_url=server.url)
    sources, opened = [*stamp.own_sources(order.root), str(order.root / "docs")], list[str]()

    def state() -> object:
        return stamp.state(sources), list(map(current_digest, opened))

    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"Serving at {server.url} (Ctrl-C ends it)"
        while True:
            before, started = state(), time.monotonic()
            try:
                built = build(order)
            except (SiteGenError, OSError) as error:  # a file can vanish while an editor saves it
                server.announce(str(error))
                yield str(error)
            else:
                server.announce(None)
                yield f"{' '.join(built.summary)} Built in {time.monotonic() - started:.2f} s."
                is_current = before == state()
                sources, opened = list(built.sources), list(built.opened)
                before = state() if is_current else None
            _wait_for_change(state, before)


def _wait_for_change(state: Callable[[], object], before: object) -> None:
    """Looks for a fifth of the time at most, however large the dictionary is."""
    while True:
        started = time.monotonic()
        if state() != before:
            return
        time.sleep(max(POLL_SECONDS, 4 * (time.monotonic() - started)))
