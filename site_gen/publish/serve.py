"""`site-gen serve`: builds a preview whenever a source changes."""

import threading
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace

from site_gen import layout
from site_gen.disk_state import state_of
from site_gen.problems import SiteGenError
from site_gen.publish.build import build
from site_gen.publish.order import Order
from site_gen.publish.preview_server import PreviewServer
from site_gen.publish.stamp import own_sources
from site_gen.run.interpreter import Interpreter
from site_gen.run.opened import current_digest

POLL_SECONDS = 0.03


def serve(order: Order, port: int) -> Iterator[str]:
    """Runs until it is interrupted, with a line for the terminal after each build."""
    try:
        server = PreviewServer(port, order.root / layout.PREVIEW / "site")
    except (OSError, OverflowError) as error:
        raise SiteGenError(f"cannot serve on port {port} ({error}); choose another with --port") from None
    order = replace(order, preview_url=server.url)
    sources, opened = [*own_sources(order.root), order.root / "docs"], set[str]()
    results = order.root / layout.RESULTS  # our builds write them, but so does `run --force`

    def state() -> object:
        return state_of(*sources), Interpreter.of_builder(), list(map(current_digest, sorted(opened)))

    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"Serving at {server.url} (Ctrl-C ends it)"
        while True:
            before, started = state(), time.monotonic()
            try:
                built = build(order)
            except Exception as error:  # whatever an edit breaks, the next one can mend
                server.announce(str(error) if isinstance(error, SiteGenError) else traceback.format_exc())
                yield str(server.error)
            else:
                server.announce(None)
                yield f"{' '.join(built.summary)} Built in {time.monotonic() - started:.2f} s."
                is_current = before == state()
                sources, opened = list(built.sources), {path for path, _ in built.opened}
                before = state() if is_current else None
            _wait_for_change(lambda: (state(), state_of(results)), (before, state_of(results)))


def _wait_for_change(state: Callable[[], object], before: object) -> None:
    """Looks for a fifth of the time at most, however large the dictionary is."""
    while True:
        started = time.monotonic()
        if state() != before:
            return
        time.sleep(max(POLL_SECONDS, 4 * (time.monotonic() - started)))
