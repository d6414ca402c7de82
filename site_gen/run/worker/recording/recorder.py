"""Notes what belongs to each block of a running demo: its output, displays, files, checks and values."""

import base64
import itertools
import json
import os
import sys
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from ..audit_hook import AuditHook
from ..protocol import DICTIONARY, LINES, Log, Request
from .displays import Displays
from .figures import Figures
from .values import quotable_items, quotable_values

MOST_LINES = 20  # Of a deeper stack, the outermost lines and the innermost one are kept.


class Recorder:
    """Logs the displays, files and variables of each block. The compiled script calls it between blocks."""

    def __init__(self, request: Request, log: Log, audit_hook: AuditHook, variables: dict[str, Any]) -> None:
        self.script, self.token = request["script"], request["token"]
        self.pid, self.folder = os.getpid(), os.path.dirname(self.script)
        self.dictionary = f"{request['scratch']}/{DICTIONARY}"
        self.log, self.audit_hook, self.variables = log, audit_hook, variables
        self.output = os.dup(1)  # The demo may redirect its own stdout.
        self.block = 0
        self.display_numbers = itertools.count()
        self.versions = dict(self.scan_files())
        self.values: dict[str, tuple[tuple[str, str], int]] = {}  # Each has the block that assigned it.
        self.figures = Figures(
            self.folder, request["is_notebook"], self.display, self.withdraw, self.lines_on_stack
        )
        self.displays = Displays(self.figures, self.display)
        self.deferring_blocks = request["defers_figures"]
        self.items = request["items"]
        for stream in (sys.stdout, sys.stderr):
            self.locate_checks(stream)
        self.watch_warnings()

    def mark_output(self, kind: str, value: object) -> None:
        """Write a marker into the printed output, which gives an event its exact place in that output."""
        os.write(self.output, f"\0{self.token}{json.dumps([kind, value])}\0".encode())

    def locate_checks(self, stream: Any) -> None:
        """Patch a stream so that a marker with the running lines precedes each write that may be a check."""
        write = stream.write

        def write_with_lines(text: str) -> Any:
            has_bracket = isinstance(text, str) and "[" in text
            if has_bracket and ("ok]" in text or "fail" in text.lower()):
                self.mark_output("lines", self.lines_on_stack())
            return write(text)

        stream.write = write_with_lines

    def watch_warnings(self) -> None:
        """Log each warning about the script, since the demo can catch it and print its line number."""
        create = warnings.WarningMessage.__init__

        def create_and_log(warning: warnings.WarningMessage, *arguments: Any, **options: Any) -> None:
            create(warning, *arguments, **options)
            if warning.filename == self.script:
                self.log.record("own_source", True)

        warnings.WarningMessage.__init__ = create_and_log  # type: ignore[assignment,method-assign]

    def lines_on_stack(self) -> list[int]:
        """Return the script's lines that are running, from the outermost to the innermost."""
        lines: list[int] = []
        frame: Any = sys._getframe()
        while frame := frame.f_back:
            if frame.f_code.co_filename == self.script:
                lines.insert(0, frame.f_lineno)
        if len(lines) > MOST_LINES:
            return [*lines[: MOST_LINES - 1], lines[-1]]
        return lines

    def display(self, bundle: Mapping[str, str | bytes], block: int | None = None) -> str:
        """Show a MIME bundle here, or at the end of a given block. Return the id that withdraws it."""
        identifier = f"{os.getpid()}-{next(self.display_numbers)}"
        self.update(identifier, bundle, block)
        if block is None:
            self.flush()
            self.mark_output("display", identifier)
        return identifier

    def update(self, identifier: str, bundle: Mapping[str, str | bytes], block: int | None = None) -> None:
        """Log what the display with this id shows, in place of anything that it showed before."""
        texts = {LINES: json.dumps(self.lines_on_stack())}
        encoded = {}
        for kind, content in bundle.items():
            if isinstance(content, bytes):
                encoded[kind] = base64.b64encode(content).decode()
            elif isinstance(content, str):
                texts[kind] = content
        self.log.record("display", {"id": identifier, "block": block, "texts": texts, "base64": encoded})

    def withdraw(self, identifier: str) -> None:
        """Take an earlier display off the page."""
        self.log.record("withdrawn", identifier)

    def begin_cell(self) -> None:
        """Mark the point in the output back to which `clear` reaches."""
        self.flush()
        self.mark_output("cell", None)
        self.figures.in_cell.clear()

    def clear(self, wait: bool) -> None:
        """Clear the running cell's output, as `clear_output` does. With `wait`, do so at its next output."""
        self.flush()
        self.mark_output("clear", wait)
        self.figures.in_cell.clear()
        self.displays.has_plotly_script = False  # The figure that carried the script may be gone.

    def note_assert(self, index: int, passed: bool) -> None:
        self.log.record("assert", [index, passed, self.lines_on_stack()])

    def flush(self) -> None:
        with suppress(Exception):  # The demo may have put a buffer of its own there, or anything else.
            sys.stdout.flush()

    def enter(self, block: int, assigned: Collection[str]) -> None:
        """End the current block, which has surely assigned the names in `assigned`, and begin `block`."""
        if os.getpid() == self.pid:  # A child that the demo has forked runs on through the same blocks.
            self.figures.close_block(defers=self.block in self.deferring_blocks)
            self.close_block(assigned)
            self.flush()
            self.block = self.figures.block = block
            self.mark_output("block", block)
            self.log.record("block", block)

    def close_block(self, assigned: Collection[str], is_last: bool = False) -> None:
        """Log the files that the current block wrote, and note the variables that it assigned."""
        old_versions = self.versions
        self.versions = dict(self.scan_files())
        for path, version in self.versions.items():
            # A quick rewrite can leave a file's size and time as they were.
            if version != old_versions.get(path) or path in self.audit_hook.rewritten:
                self.log.record("wrote", os.path.relpath(path, self.folder))
        self.audit_hook.rewritten.clear()

        old_values = self.values
        self.values = {}
        # A property that is read while the script runs could change what the script computes.
        items = quotable_items(self.variables, self.items, runs_code=is_last)
        for name, value in [*quotable_values(self.variables), *items]:
            old_value, block = old_values.get(name, (None, self.block))
            if value != old_value or name in assigned:
                block = self.block
            self.values[name] = value, block

    def scan_files(self) -> Iterator[tuple[str, tuple[int, int, int]]]:
        """Yield each file in the run's copy of the dictionary, with its modification time, size and inode."""
        for parent, _, names in os.walk(self.dictionary):
            for name in names:
                path = f"{parent}/{name}"
                with suppress(FileNotFoundError):  # A child process may be at work.
                    status = os.lstat(path)
                    yield path, (status.st_mtime_ns, status.st_size, status.st_ino)

    def finish(self, assigned: Collection[str]) -> None:
        """End the last block, and log the final variables, the loaded modules and the open figures."""
        if os.getpid() == self.pid:  # A child that the demo has forked reaches the script's end too.
            self.close_block(assigned, is_last=True)
            self.variables = {}  # Holding on to them would keep Python from closing the demo's files at exit.
            self.log.record("values", self.values)
            if _has_had_children():
                self.log.record("used_path", True)  # C code can start a program with no audit event.
            self.log.record("modules", [name for name in list(sys.modules) if "." not in name])
            try:
                self.figures.close_block()
                self.figures.finish()
            except Exception as error:
                summary = f"a figure that was left open cannot be drawn: {error}"
                self.log.record("error", {"summary": summary, "exception": type(error).__name__})
            self.log.record("left_open", sorted(self.figures.left_open))
            self.log.record("figure_files", sorted(self.figures.files))
            if self.figures.spans_blocks:
                self.log.record("figure_spans_blocks", True)


def _has_had_children() -> bool:
    if sys.platform == "emscripten":  # A browser has no processes, and lacks this module.
        return False
    import resource

    peak_memory_of_children = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return peak_memory_of_children > 0
