"""Sorts what a run printed and logged into its blocks."""

import base64
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from site_gen.run.checks import Check, check_in
from site_gen.run.output.scrub import Scrubber
from site_gen.run.result import BlockResult, DeniedAccess, Failure, Output, Value
from site_gen.run.worker.protocol import ERROR, LINES

# Other programs say this when the kernel refuses them.
DENIED_FILE = re.compile(r"""(?:['"‘](/[^'"’]+)['"’]|(?<![\w.])(/[^:'"]+))""")
DENIED_WRITE = re.compile(r"creat|writ|remov|touch|truncat|mkdir", re.I)
DENIED_CONNECTION = re.compile(
    r"(?:ailed to|ouldn't|ould not|nable to) connect(?: to)? ?([\w.-]*)|connect.*(?:denied|not permitted)"
)
# An exception says this when a signal has interrupted the demo, or has ended one of its child processes.
SIGNALLED = re.compile(
    r"KeyboardInterrupt|BrokenProcessPool|TerminatedWorker|.* died with <Signals.SIG(KILL|TERM)"
)


def _without_cleared(stream: list[bytes | list[Any]]) -> list[bytes | list[Any]]:
    """Return a block's stream without the text and the displays that `clear_output` has removed."""
    kept: list[bytes | list[Any]] = []
    cell_start = 0
    clears_at_next_output = False
    for piece in filter(None, stream):
        match piece:
            case bytes() | ["display", _]:
                if clears_at_next_output:
                    del kept[cell_start:]
                kept.append(piece)
                clears_at_next_output = False
            case ["cell", _]:
                cell_start = len(kept)
                clears_at_next_output = False
            case ["clear", waits]:
                clears_at_next_output = waits
                if not waits:
                    del kept[cell_start:]
    return kept


def _denied_access_in(line: str) -> DeniedAccess | None:
    """Return the access that a line of an error message reports as denied, or None."""
    paths = DENIED_FILE.findall(line) if "Permission denied" in line else []
    if paths:
        quoted_path, bare_path = paths[-1]
        path = quoted_path or bare_path
        words = DENIED_FILE.sub("", line)
        if "connect" in words.lower():
            return DeniedAccess("connect", path)
        return DeniedAccess("write" if DENIED_WRITE.search(words) else "read", path)
    connection = DENIED_CONNECTION.search(line[:500])
    if connection:
        return DeniedAccess("connect", connection[1] or "")
    return None


class Transcript:
    """A run's parsed output and event log. The demo can forge both, so we never open a path they name."""

    def __init__(self, printed: bytes, log: bytes, token: str, scrub: Scrubber) -> None:
        self.scrub = scrub
        # Pairs of block and value, keyed by kind.
        self.events: dict[str, list[tuple[int, Any]]] = defaultdict(list)
        block = 0
        whole_lines = log.split(b"\n")[:-1]  # A demo that was killed may have left half a line at the end.
        for kind, value in map(json.loads, whole_lines):
            if kind == "block":
                block = value
            self.events[kind].append((block, value))

        # A block's stream is what it printed, with the recorder's markers in between.
        self.streams: dict[int, list[bytes | list[Any]]] = defaultdict(list)
        self.last_block = 0
        marker = b"\0" + token.encode() + b"([^\0]*)\0"
        for index, part in enumerate(re.split(marker, printed)):
            is_marker = index % 2 == 1
            piece = json.loads(part) if is_marker else part
            if is_marker and piece[0] == "block":
                self.last_block = piece[1]
            else:
                self.streams[self.last_block].append(piece)

    def recorded(self, kind: str) -> list[Any]:
        """Return the values of all logged events of one kind, in order."""
        return [value for _, value in self.events[kind]]

    def blocks(self, count: int, files: dict[str, bytes]) -> Iterator[BlockResult]:
        """Yield the results of `count` blocks. Each of `files` goes to the block that wrote it last."""
        last_writers = {path: block for block, path in self.events["wrote"]}
        files_by_block: dict[int, dict[str, bytes]] = defaultdict(dict)
        for path, content in files.items():
            files_by_block[last_writers.get(path, self.last_block)][path] = content
        withdrawn = set(self.recorded("withdrawn"))
        displays = {shown["id"]: shown for shown in self.recorded("display") if shown["id"] not in withdrawn}
        raising_blocks = {block for block, shown in self.events["display"] if ERROR in shown["texts"]}
        for index in range(count):
            outputs = tuple(self._outputs(index, displays))
            checks = (*self._checks(index), *self._displayed_failures(index))
            yield BlockResult(outputs, files_by_block[index], checks, raised=index in raising_blocks)

    def _outputs(self, block: int, displays: dict[str, Any]) -> Iterator[Output]:
        """Yield a block's printed text and displays in the order in which they appeared."""
        text = bytearray()
        for piece in _without_cleared(self.streams[block]):
            if isinstance(piece, bytes):
                text += piece
            elif piece[0] == "display" and piece[1] in displays:
                yield from self._printed(text)
                yield self._displayed(displays[piece[1]])
                text.clear()
        yield from self._printed(text)
        # A display that names its block has no marker in the stream, and goes to that block's end.
        for shown in displays.values():
            if shown["block"] == block:
                yield self._displayed(shown)

    def _printed(self, text: bytearray) -> list[Output]:
        """Return one output for some printed text, or none if the text is empty."""
        words = self.scrub.text(text.decode(errors="replace"))
        return [Output({"text/plain": words}, is_printed=True)] if words else []

    def _displayed(self, display: dict[str, Any]) -> Output:
        data: dict[str, str | bytes] = {}
        for kind, text in display["texts"].items():
            data[kind] = self.scrub.text(text)
        for kind, encoded in display["base64"].items():
            data[kind] = base64.b64decode(encoded)
        lines = json.loads(data.pop(LINES))
        return Output(data, lines=tuple(lines))

    def _checks(self, block: int) -> Iterator[Check]:
        """Yield the checks that a block printed, each with the script's lines that printed it.

        A marker with those lines comes just before the `write` that prints a check.
        """
        rows: list[tuple[bytes, tuple[int, ...]]] = []
        lines: tuple[int, ...] = ()
        is_row_unfinished = False  # One row can come in several writes, with markers between them.
        for piece in self.streams[block]:
            if not isinstance(piece, bytes):
                if piece[0] == "lines":
                    lines = tuple(piece[1])
                continue
            for row in piece.splitlines(keepends=True):
                if is_row_unfinished:
                    start, start_lines = rows.pop()
                    rows.append((start + row, start_lines or lines))
                else:
                    rows.append((row, lines))
                is_row_unfinished = not row.endswith((b"\n", b"\r"))
                lines = ()
        for row, lines in rows:
            if b"[" in row and (check := self._check_in(row.decode(errors="replace"), lines)):
                yield check

    def _check_in(self, text: str, lines: tuple[int, ...] = ()) -> Check | None:
        return check_in(self.scrub.text(text), lines)

    def _displayed_failures(self, block: int) -> Iterator[Check]:
        """Yield the first failed check in the text of a block's displays, if there is one."""
        texts: list[str] = []
        for display_block, display in self.events["display"]:
            if display_block == block:
                texts += [text for kind, text in display["texts"].items() if kind.startswith("text/")]
        for line in "\n".join(texts).splitlines():
            check = self._check_in(line) if "[" in line else None
            if check and not check.passed:
                yield check
                return

    def values(self) -> Iterator[tuple[str, Value]]:
        """Yield the name and final value of each variable that prose can quote."""
        for values in self.recorded("values"):
            for name, ((kind, text), block) in values.items():
                yield name, Value.read(kind, self.scrub.text(text), block)

    def error(self) -> Failure | None:
        """Return the first logged exception as a failure, or None. Later ones often follow from the first."""
        if not self.events["error"]:
            return None
        block, fields = self.events["error"][0]
        failure = Failure(block, **fields)
        summary = self.scrub.text(failure.summary)
        traceback = self.scrub.text(failure.traceback)
        return replace(
            failure, summary=summary, traceback=traceback, is_interrupted=bool(SIGNALLED.match(summary))
        )

    def denied_accesses(self) -> Iterator[DeniedAccess]:
        """Yield each access that the audit hook denied, and each that an error message shows as denied."""
        for action, target in self.recorded("refusal"):
            yield DeniedAccess(action, target)
        pieces = chain.from_iterable(self.streams.values())
        printed = b"".join(piece for piece in pieces if isinstance(piece, bytes))
        last_lines = printed[-5000:].decode(errors="replace").splitlines()
        summaries = [error["summary"] for error in self.recorded("error")]
        yield from filter(None, map(_denied_access_in, last_lines + summaries))
