"""Notes what a running demo does: its blocks, the files that it writes and opens, and its last values."""

import json
import numbers
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from .figures import Figures
from .protocol import EVENTS, Request

NEXT_BLOCK = "site_gen.next_block"
WATCHED = {NEXT_BLOCK, "open", "os.listdir", "os.scandir", "sqlite3.connect", "socket.connect"}
LONGEST_VALUE = 200  # characters


class Recorder:
    """Events go to a file at once, so that a crash loses none. Forked children add theirs."""

    def __init__(self, request: Request, figures: Figures) -> None:
        self.pid, self.figures = os.getpid(), figures
        self.folder, self.scratch = os.path.dirname(request["script"]), request["scratch"]
        self.divider = request["divider"].encode()
        self.output = os.dup(1)  # the demo may redirect its own
        self.events = os.open(f"{self.scratch}/{EVENTS}", os.O_WRONLY | os.O_APPEND)
        self.block = 0
        self.opened: set[str] = set()
        self.opened_to_write: set[str] = set()
        self.stats = dict(self.scan())

        def on_audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in WATCHED:  # thousands of others come by, so leave at once
                self.notice(event, arguments)

        sys.addaudithook(on_audit)

    def notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        subject = arguments[0]
        if event == NEXT_BLOCK:
            self.enter(subject)
        elif event == "socket.connect":
            if subject.family != socket.AF_UNIX:
                self.record("network", True)
        elif isinstance(subject, str | bytes | os.PathLike) and subject != ":memory:":
            self.notice_file(os.fsdecode(subject), arguments[2] if event == "open" else os.O_RDONLY)

    def notice_file(self, name: str, flags: int) -> None:
        with suppress(FileNotFoundError):  # the demo deleted its working folder
            path = os.path.abspath(name)
            if flags & (os.O_TRUNC | os.O_APPEND):
                self.opened_to_write.add(path)  # a quick rewrite can leave size and time as they were
            is_read = not flags & (os.O_WRONLY | os.O_TRUNC)
            if is_read and path not in self.opened and not os.path.realpath(path).startswith(self.scratch):
                self.opened.add(path)
                self.record("opened", path)

    def record(self, kind: str, value: object) -> None:
        os.write(self.events, json.dumps([kind, self.block, value]).encode() + b"\n")

    def enter(self, block: int) -> None:
        if os.getpid() == self.pid:
            self.close_block()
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
            values = {name: _plain(value) for name, value in variables.items() if name[:2] != "__"}
            self.record("values", {name: value for name, value in values.items() if value is not None})
            self.record("modules", [name for name in list(sys.modules) if "." not in name])
            if self.figures.spans_blocks:
                self.record("figure_spans_blocks", True)
            try:
                self.record("figures", self.figures.finish())
            except Exception as error:
                self.record("error", {"summary": f"a figure that was left open cannot be drawn: {error}"})


def _plain(value: Any) -> object:
    """A number or short string as JSON can hold it; None for anything else."""
    if type(value).__module__ == "numpy" and getattr(value, "shape", None) == ():
        value = float(str(value)) if value.dtype.kind == "f" else value.item()  # float32(0.1) stays 0.1
    if isinstance(value, str):
        return value if len(value) <= LONGEST_VALUE else None
    if isinstance(value, int):
        return value if abs(value) < 10**LONGEST_VALUE else None
    with suppress(OverflowError, ValueError):
        if isinstance(value, numbers.Real) or type(value).__name__ == "Decimal":
            return float(value)
    return None
