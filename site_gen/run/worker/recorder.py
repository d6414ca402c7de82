"""Notes what belongs to each block of a running demo: where its output ends, and its files and figures."""

import numbers
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from .figures import Figures
from .protocol import Request
from .watch.sitecustomize import Log

NEXT_BLOCK = "site_gen.next_block"
LONGEST_VALUE = 200  # characters


class Recorder:
    def __init__(self, request: Request) -> None:
        self.pid, self.folder = os.getpid(), os.path.dirname(request["script"])
        self.log, self.figures = Log(request["scratch"]), Figures(request["scratch"], self.folder)
        self.divider = request["divider"].encode()
        self.output = os.dup(1)  # the demo may redirect its own
        self.block = 0
        self.opened_to_write: set[str] = set()  # a quick rewrite can leave size and time as they were
        self.stats = dict(self.scan())

        def on_audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event == NEXT_BLOCK:
                self.enter(*arguments)
            elif event == "open" and arguments[2] & (os.O_TRUNC | os.O_APPEND):
                with suppress(TypeError, FileNotFoundError):  # a descriptor; a deleted working folder
                    self.opened_to_write.add(os.path.abspath(arguments[0]))

        self.log.watch()
        sys.addaudithook(on_audit)

    def record(self, kind: str, value: object) -> None:
        self.log.record(kind, value, self.block)

    def enter(self, block: int) -> None:
        if os.getpid() == self.pid:
            self.close_block()
            with suppress(Exception):  # the demo may have put a buffer of its own there, or anything else
                sys.stdout.flush()
            os.write(self.output, self.divider * (block - self.block))
            self.block = self.figures.block = block
            self.record("entered", True)

    def close_block(self) -> None:
        before, self.stats = self.stats, dict(self.scan())
        for path, stat in self.stats.items():
            if stat != before.get(path) or path in self.opened_to_write:
                self.record("wrote", os.path.relpath(path, self.folder))
        self.opened_to_write.clear()
        self.figures.note_changes()

    def scan(self) -> Iterator[tuple[str, tuple[int, int, int]]]:
        for parent, _, names in os.walk(self.folder):
            for path in (f"{parent}/{name}" for name in names):
                with suppress(FileNotFoundError):  # a child process may be at work
                    stat = os.lstat(path)
                    yield path, (stat.st_mtime_ns, stat.st_size, stat.st_ino)

    def finish(self, variables: dict[str, object]) -> None:
        if os.getpid() == self.pid:
            self.close_block()
            self.record("values", dict(_plain_values(variables)))
            self.record("modules", [name for name in list(sys.modules) if "." not in name])
            if self.figures.spans_blocks:
                self.record("figure_spans_blocks", True)
            try:
                self.record("figures", self.figures.finish())
            except Exception as error:
                self.record("error", {"summary": f"a figure that was left open cannot be drawn: {error}"})


def _plain_values(variables: dict[str, Any]) -> Iterator[tuple[str, object]]:
    """The numbers and short strings, as JSON can hold them."""
    numpy = sys.modules.get("numpy")
    for name, value in list(variables.items()):
        with suppress(Exception):  # a demo's objects can raise anything when asked
            if numpy and isinstance(value, numpy.generic | numpy.ndarray) and value.shape == ():
                value = float(str(value)) if value.dtype.kind == "f" else value.item()  # 0.1 stays 0.1
            if isinstance(value, str | int):
                if len(str(value)) <= LONGEST_VALUE and not name.startswith("__"):
                    yield name, value
            elif isinstance(value, numbers.Real) or type(value).__name__ == "Decimal":
                yield name, float(value)
