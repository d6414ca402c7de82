"""Sorts what a run printed and logged into its blocks."""

import base64
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from site_gen.run.checks import Check, check_in
from site_gen.run.output.scrub import Scrubber
from site_gen.run.result import BlockResult, DeniedAccess, Failure, Output, Value
from site_gen.run.worker.protocol import ERROR, LINES

# This matches the path in "cat: /data/a.csv: Permission denied" or in "cannot open '/data/a.csv'".
ABSOLUTE_PATH = re.compile(r"""(?:['"‘](?P<quoted_path>/[^'"’]+)['"’]|(?<![\w.])(?P<bare_path>/[^:'"]+))""")
# This matches the verb in a message about a write, such as "cannot create directory" or "cannot remove".
VERB_OF_WRITING = re.compile(r"creat|writ|remov|touch|truncat|mkdir", re.IGNORECASE)
# This matches a message such as "Failed to connect to example.org" or "connect: Permission denied".
DENIED_CONNECTION = re.compile(
    r"(?:ailed to|ouldn't|ould not|nable to) connect(?: to)? ?(?P<host>[\w.-]*)"
    r"|connect.*(?:denied|not permitted)"
)
# This matches the summary of an exception, such as "KeyboardInterrupt", that means that a signal has
# interrupted the demo, or has ended one of its child processes.
INTERRUPTION = re.compile(
    r"KeyboardInterrupt|BrokenProcessPool|TerminatedWorker|.* died with <Signals.SIG(?:KILL|TERM)"
)
MAX_SEARCHED_BYTES = 5000  # A denied access is looked for in this much of the end of the output.
MAX_SEARCHED_LINE_LENGTH = 500  # A denied connection is looked for in this much of a line.

# A stream is a block's printed text, with the recorder's markers in between. Each marker is a list of a kind
# and a value, such as ["display", "12-0"].
Stream = list[bytes | list[Any]]
# For each kind of event, this has pairs of the block in which one happened and its value.
Events = dict[str, list[tuple[int, Any]]]


class ScriptExit(NamedTuple):
    """Where a demo called `sys.exit`."""

    top_level_line: int  # The script's top-level line that led to the call.
    place_of_call: list[Any]  # The file and the line of the call itself.


class Transcript:
    """A run's parsed output and event log. The demo can forge both, so we never open a path they name."""

    def __init__(self, printed: bytes, log: bytes, token: str, scrubber: Scrubber) -> None:
        """`token` is the random text that opens each of the recorder's markers in `printed`."""
        self.scrubber = scrubber
        self.events = _parse_log(log)
        self.streams, self.last_block = _split_into_blocks(printed, token)

    def recorded(self, kind: str) -> list[Any]:
        """Return the values of all logged events of one kind, in order."""
        return [value for _, value in self.events[kind]]

    def first_exit(self) -> ScriptExit | None:
        """Return where the demo called `sys.exit`, or None if it did not."""
        exits = self.recorded("exit")
        if not exits:
            return None
        return ScriptExit(*exits[0])

    def blocks(self, block_count: int, files: dict[str, bytes]) -> Iterator[BlockResult]:
        """Yield the result of each block. Each of the output `files` goes to the block that wrote it last."""
        files_by_block = self._files_by_block(files)
        displays = self._final_displays()
        # An exception that a cell is expected to raise is logged as a display with the MIME type `ERROR`.
        raising_blocks = {block for block, display in self.events["display"] if ERROR in display["texts"]}
        for block in range(block_count):
            outputs = tuple(self._outputs(block, displays))
            checks = (*self._printed_checks(block), *self._first_failed_check_in_displays(block))
            yield BlockResult(outputs, files_by_block[block], checks, raised=block in raising_blocks)

    def _files_by_block(self, files: dict[str, bytes]) -> dict[int, dict[str, bytes]]:
        """Group files by the block that wrote them last. The last block gets those that no block logged."""
        last_block_by_path = {path: block for block, path in self.events["wrote"]}
        files_by_block: dict[int, dict[str, bytes]] = defaultdict(dict)
        for path, content in files.items():
            block = last_block_by_path.get(path, self.last_block)
            files_by_block[block][path] = content
        return files_by_block

    def _final_displays(self) -> dict[str, Any]:
        """Return the last logged version of each display that was not withdrawn, by its id."""
        withdrawn_ids = set(self.recorded("withdrawn"))
        displays = {}
        for display in self.recorded("display"):
            if display["id"] not in withdrawn_ids:
                displays[display["id"]] = display
        return displays

    def _outputs(self, block: int, displays: dict[str, Any]) -> Iterator[Output]:
        """Yield a block's printed text and displays, and then the displays that belong at its end."""
        yield from self._outputs_in_stream(block, displays)
        for display in displays.values():
            # A display's "block" is the block at whose end it belongs, or None if it stands amid the text.
            if display["block"] == block:
                yield self._output_for_display(display)

    def _outputs_in_stream(self, block: int, displays: dict[str, Any]) -> Iterator[Output]:
        """Yield a block's printed text, and each display whose place in that text the recorder has marked."""
        pending_text = bytearray()
        for piece in _without_cleared_output(self.streams[block]):
            match piece:
                case bytes():
                    pending_text += piece
                case ["display", display_id] if display_id in displays:
                    yield from self._outputs_for_text(pending_text)
                    yield self._output_for_display(displays[display_id])
                    pending_text.clear()
        yield from self._outputs_for_text(pending_text)

    def _outputs_for_text(self, printed: bytearray) -> list[Output]:
        """Return one output for some printed text, or none if the text is empty."""
        text = self.scrubber.scrub_text(printed.decode(errors="replace"))
        if not text:
            return []
        return [Output({"text/plain": text}, is_printed=True)]

    def _output_for_display(self, display: dict[str, Any]) -> Output:
        """Return the output for a logged display, which has its text forms and its binary forms apart."""
        bundle: dict[str, str | bytes] = {}
        for mime_type, text in display["texts"].items():
            bundle[mime_type] = self.scrubber.scrub_text(text)
        for mime_type, base64_text in display["base64"].items():
            bundle[mime_type] = base64.b64decode(base64_text)

        # The recorder logs the numbers of the lines that made the display under the made-up type `LINES`.
        script_lines = json.loads(bundle.pop(LINES))
        return Output(bundle, lines=tuple(script_lines))

    def _printed_checks(self, block: int) -> Iterator[Check]:
        """Yield the checks that a block printed, each with the script's lines that printed it."""
        for row, script_lines in _printed_rows(self.streams[block]):
            if b"[" not in row:
                continue  # Every check has a bracket, so most rows need not be decoded and scrubbed.
            text = self.scrubber.scrub_text(row.decode(errors="replace"))
            check = check_in(text, script_lines)
            if check:
                yield check

    def _first_failed_check_in_displays(self, block: int) -> Iterator[Check]:
        """Yield the first failed check in the text of a block's displays, if there is one."""
        for line in self._displayed_text(block).splitlines():
            if "[" not in line:
                continue  # Every check has a bracket, so most lines need not be scrubbed.
            check = check_in(self.scrubber.scrub_text(line))
            if check and not check.passed:
                yield check
                return

    def _displayed_text(self, block: int) -> str:
        """Return all text forms of all that a block displayed, joined by line breaks."""
        displays = [display for display_block, display in self.events["display"] if display_block == block]
        texts = []
        for display in displays:
            for mime_type, text in display["texts"].items():
                if mime_type.startswith("text/"):
                    texts.append(text)
        return "\n".join(texts)

    def values(self) -> Iterator[tuple[str, Value]]:
        """Yield the name and final value of each variable that prose can quote."""
        for values_by_name in self.recorded("values"):
            for name, (kind_and_text, assigning_block) in values_by_name.items():
                kind, text = kind_and_text
                yield name, Value.read(kind, self.scrubber.scrub_text(text), assigning_block)

    def error(self) -> Failure | None:
        """Return the first logged exception as a failure, or None. Later ones often follow from the first."""
        errors = self.events["error"]
        if not errors:
            return None
        block, fields = errors[0]
        failure = Failure(block, **fields)

        summary = self.scrubber.scrub_text(failure.summary)
        traceback = self.scrubber.scrub_text(failure.traceback)
        is_interrupted = INTERRUPTION.match(summary) is not None
        return replace(failure, summary=summary, traceback=traceback, is_interrupted=is_interrupted)

    def denied_accesses(self) -> Iterator[DeniedAccess]:
        """Yield each access that the audit hook denied, and each that an error message shows as denied."""
        for action, target in self.recorded("refusal"):
            yield DeniedAccess(action, target)

        # The audit hook does not see what the kernel denies to C code and to other programs.
        pieces = chain.from_iterable(self.streams.values())
        printed = b"".join(piece for piece in pieces if isinstance(piece, bytes))
        end_of_output = printed[-MAX_SEARCHED_BYTES:].decode(errors="replace")
        error_summaries = [error["summary"] for error in self.recorded("error")]
        for line in end_of_output.splitlines() + error_summaries:
            access = _denied_access_in(line)
            if access:
                yield access


def _parse_log(log: bytes) -> Events:
    """Return the events of a log, each line of which is JSON such as `["wrote", "a.csv"]`."""
    events: Events = defaultdict(list)
    current_block = 0
    *whole_lines, _unfinished_line = log.split(b"\n")  # A demo that was killed may have left half a line.
    for line in whole_lines:
        kind, value = json.loads(line)
        if kind == "block":
            current_block = value
        events[kind].append((current_block, value))
    return events


def _split_into_blocks(printed: bytes, token: str) -> tuple[dict[int, Stream], int]:
    """Return the stream of each block in a demo's output, and the index of the last block that began.

    A "block" marker starts a stream. Every other marker stays where it is among the text, so a stream may be
    `[b"Loss:", ["display", "12-0"], b"Done."]`.
    """
    # This matches a marker: a NUL, the token, JSON such as ["block", 2], and another NUL.
    marker_pattern = b"\0" + token.encode() + b"(?P<json>[^\0]*)\0"
    streams: dict[int, Stream] = defaultdict(list)
    current_block = 0
    for index, part in enumerate(re.split(marker_pattern, printed)):
        is_text = index % 2 == 0  # `split` gives text and the JSON of a marker in turn.
        if is_text:
            streams[current_block].append(part)
            continue
        marker_kind, marker_value = json.loads(part)
        if marker_kind == "block":
            current_block = marker_value
        else:
            streams[current_block].append([marker_kind, marker_value])
    return streams, current_block


def _without_cleared_output(stream: Stream) -> Stream:
    """Return the text and the displays of a stream, without those that Jupyter's `clear_output` removed."""
    outputs: Stream = []
    cell_start = 0  # `clear_output` removes the outputs from this index on.
    clears_at_next_output = False
    for piece in stream:
        match piece:
            case b"":
                continue  # Empty text, as between two markers, is no output.
            case bytes() | ["display", _]:
                if clears_at_next_output:
                    del outputs[cell_start:]
                outputs.append(piece)
                clears_at_next_output = False
            case ["cell", _]:
                cell_start = len(outputs)
                clears_at_next_output = False
            case ["clear", waits_for_next_output]:
                clears_at_next_output = waits_for_next_output
                if not waits_for_next_output:
                    del outputs[cell_start:]
    return outputs


def _printed_rows(stream: Stream) -> list[tuple[bytes, tuple[int, ...]]]:
    """Return each row of printed text, with the numbers of the script's lines that printed it.

    The numbers come from a "lines" marker, which the recorder puts only before text that may be a check.
    Other rows get no numbers.
    """
    rows = []
    row = b""
    row_line_numbers: tuple[int, ...] = ()
    # One row can come in several writes, with markers between them.
    for fragment, line_numbers in _fragments_of_rows(stream):
        row += fragment
        if not row_line_numbers:  # The row gets the numbers of its first fragment that has any.
            row_line_numbers = line_numbers
        if fragment.endswith((b"\n", b"\r")):
            rows.append((row, row_line_numbers))
            row, row_line_numbers = b"", ()
    if row:  # The last row has no line break.
        rows.append((row, row_line_numbers))
    return rows


def _fragments_of_rows(stream: Stream) -> Iterator[tuple[bytes, tuple[int, ...]]]:
    """Yield each stretch of text up to a line break or marker, with the numbers of its "lines" marker."""
    line_numbers: tuple[int, ...] = ()
    for piece in stream:
        match piece:
            case ["lines", numbers_in_marker]:
                line_numbers = tuple(numbers_in_marker)
            case bytes():
                for fragment in piece.splitlines(keepends=True):
                    yield fragment, line_numbers
                    line_numbers = ()  # A marker applies only to the fragment that follows it.


def _denied_access_in(line: str) -> DeniedAccess | None:
    """Return the access that a line of an error message reports as denied, or None.

    "touch: cannot touch '/data/a': Permission denied" gives a write to /data/a.
    """
    if "Permission denied" in line and ABSOLUTE_PATH.search(line):
        return _denied_access_to_path(line)
    # `DENIED_CONNECTION` can take quadratic time, so it gets only the start of a long line.
    match = DENIED_CONNECTION.search(line[:MAX_SEARCHED_LINE_LENGTH])
    if match:
        host = match["host"] or ""  # A message such as "connect: Permission denied" names no host.
        return DeniedAccess("connect", host)
    return None


def _denied_access_to_path(line: str) -> DeniedAccess:
    """Return the access to the last path in an error message. Its other words tell what the action was."""
    *_, last_match = ABSOLUTE_PATH.finditer(line)
    path = last_match["quoted_path"] or last_match["bare_path"]
    line_without_paths = ABSOLUTE_PATH.sub("", line)
    if "connect" in line_without_paths.lower():
        return DeniedAccess("connect", path)
    if VERB_OF_WRITING.search(line_without_paths):
        return DeniedAccess("write", path)
    return DeniedAccess("read", path)
