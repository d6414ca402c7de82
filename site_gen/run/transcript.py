"""Sorts what a run printed and logged into its blocks."""

import base64
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from site_gen.run.checks import Check, check_in
from site_gen.run.result import BlockResult, Failure, Output, Refusal, Value
from site_gen.run.scrub import Scrubber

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


class Transcript:
    """A run's output and log. The demo can forge both, so we never open a path that they name."""

    def __init__(self, printed: bytes, log: bytes, token: str, scrub: Scrubber) -> None:
        self.scrub = scrub
        self.events: dict[str, list[tuple[int, Any]]] = defaultdict(list)  # Each has its block.
        block = 0
        for kind, value in map(json.loads, log.split(b"\n")[:-1]):
            block = value if kind == "block" else block
            self.events[kind].append((block, value))

        # A block's stream is what it printed, with the recorder's cues in between.
        self.streams: dict[int, list[bytes | list[Any]]] = defaultdict(list)
        self.last_block = 0
        for index, part in enumerate(re.split(b"\0" + token.encode() + b"([^\0]*)\0", printed)):
            piece = json.loads(part) if index % 2 else part
            if index % 2 and piece[0] == "block":
                self.last_block = piece[1]
            else:
                self.streams[self.last_block].append(piece)

    def recorded(self, kind: str) -> list[Any]:
        return [value for _, value in self.events[kind]]

    def blocks(self, count: int, files: dict[str, bytes]) -> Iterator[BlockResult]:
        writers = {path: block for block, path in self.events["wrote"]}
        withdrawn = set(self.recorded("withdrawn"))
        displays = {each["id"]: each for each in self.recorded("display") if each["id"] not in withdrawn}
        for index in range(count):
            own = {path: data for path, data in files.items() if writers.get(path, self.last_block) == index}
            checks = (*self._checks(index), *self._displayed_failures(index))
            yield BlockResult(tuple(self._outputs(index, displays)), own, checks)

    def _outputs(self, block: int, displays: dict[str, Any]) -> Iterator[Output]:
        text = bytearray()
        for piece in self.streams[block]:
            if isinstance(piece, bytes):
                text += piece
            elif piece[0] == "display" and piece[1] in displays:
                yield from self._printed(text)
                yield self._displayed(displays[piece[1]])
                text.clear()
        yield from self._printed(text)
        yield from (self._displayed(each) for each in displays.values() if each["block"] == block)

    def _printed(self, text: bytearray) -> list[Output]:
        words = self.scrub.text(text.decode(errors="replace"))
        return [Output({"text/plain": words}, is_printed=True)] if words else []

    def _displayed(self, display: dict[str, Any]) -> Output:
        texts = {kind: self.scrub.text(text) for kind, text in display["texts"].items()}
        return Output(texts | {kind: base64.b64decode(data) for kind, data in display["base64"].items()})

    def _checks(self, block: int) -> Iterator[Check]:
        """A cue with the running lines comes just before the `write` that prints a check."""
        rows: list[tuple[bytes, tuple[int, ...]]] = []
        lines: tuple[int, ...] = ()
        for piece in self.streams[block]:
            if isinstance(piece, bytes):
                for row in piece.splitlines(keepends=True):
                    is_continued = rows and not rows[-1][0].endswith((b"\n", b"\r"))
                    start, start_lines = rows.pop() if is_continued else (b"", ())
                    rows.append((start + row, start_lines or lines))
                    lines = ()
            elif piece[0] == "lines":
                lines = tuple(piece[1])
        for row, lines in rows:
            if b"[" in row and (check := check_in(self.scrub.text(row.decode(errors="replace")), lines)):
                yield check

    def _displayed_failures(self, block: int) -> Iterator[Check]:
        displays = (display for at, display in self.events["display"] if at == block)
        texts = (
            text for each in displays for kind, text in each["texts"].items() if kind.startswith("text/")
        )
        checks = (
            check_in(self.scrub.text(line)) for text in texts for line in text.splitlines() if "[" in line
        )
        yield from islice((check for check in checks if check and not check.passed), 1)

    def values(self) -> Iterator[tuple[str, Value]]:
        for values in self.recorded("values"):
            for name, ((kind, text), block) in values.items():
                yield name, Value.read(kind, self.scrub.text(text), block)

    def error(self) -> Failure | None:
        """The first one, since later ones often follow from it."""
        for block, error in self.events["error"]:
            texts = {name: self.scrub.text(error[name]) for name in ("summary", "traceback") if name in error}
            return Failure(block, **error | texts, is_accident=bool(SIGNALLED.match(texts["summary"])))
        return None

    def refusals(self) -> Iterator[Refusal]:
        yield from (Refusal(*refusal) for refusal in self.recorded("refusal"))
        pieces = (piece for stream in self.streams.values() for piece in stream if isinstance(piece, bytes))
        last_words = b"".join(pieces)[-5000:].decode(errors="replace").splitlines()
        for line in last_words + [error["summary"] for error in self.recorded("error")]:
            if "Permission denied" in line and (paths := DENIED_FILE.findall(line)):
                words = DENIED_FILE.sub("", line)
                action = "write" if DENIED_WRITE.search(words) else "read"
                yield Refusal("connect" if "connect" in words.lower() else action, "".join(paths[-1]))
            elif connection := DENIED_CONNECTION.search(line[:500]):
                yield Refusal("connect", connection[1] or "")
