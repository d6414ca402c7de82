"""Notes what belongs to each block of a running demo: its output, displays, files, checks and values."""

import base64
import itertools
import json
import os
import sys
import warnings
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ..audit_hook import AuditHook
from ..protocol import DICTIONARY, LINES, Log, Request
from .displays import Displays
from .figures import Figures
from .values import quotable_items, quotable_values

MAX_STACK_LINES = 20  # Of a deeper stack, the outermost lines and the innermost one are kept.
STDOUT_FD = 1


class NotedValue(NamedTuple):
    """A value that prose can quote, and the block that last assigned or changed it."""

    kind_and_text: tuple[str, str]
    block: int


class Recorder:
    """Logs the displays, files and variables of each block. The compiled script calls it between blocks."""

    def __init__(self, request: Request, log: Log, audit_hook: AuditHook, variables: dict[str, Any]) -> None:
        """Begin to record the first block. `variables` are the script's global variables."""
        self.log = log
        self.audit_hook = audit_hook
        self.variables = variables
        self.script = request["script"]
        self.folder = os.path.dirname(self.script)
        self.dictionary_folder = f"{request['scratch']}/{DICTIONARY}"
        self.marker_token = request["token"]  # The builder knows our markers in the output by this text.
        # These are the indexes of the blocks that leave their open figures to the next block.
        self.blocks_deferring_figures: list[int] = request["defers_figures"]
        self.quoted_items = request["items"]  # Prose quotes these expressions, such as `scores[0]`.
        self.demo_pid = os.getpid()
        self.output_fd = os.dup(STDOUT_FD)  # The demo may redirect its own stdout.

        self.current_block = 0
        self.display_numbers = itertools.count()
        self.file_versions_at_block_start = self.file_versions_now()
        self.values: dict[str, NotedValue] = {}  # The keys are variable names and quoted items.

        self.figures = Figures(
            self.folder,
            is_notebook=request["is_notebook"],
            display=self.display,
            withdraw=self.withdraw,
            running_lines=self.lines_on_stack,
        )
        self.displays = Displays(self.figures, self.display)
        # A demo reports a check by printing a line such as "[ok] sum". We record which code prints it.
        self.watch_for_printed_checks(sys.stdout)
        self.watch_for_printed_checks(sys.stderr)
        self.watch_warnings()

    def is_in_forked_child(self) -> bool:
        """Return whether this process is a fork of the demo's, which runs on through the same script."""
        return os.getpid() != self.demo_pid

    def mark_output(self, kind: str, value: object) -> None:
        """Write a marker into the printed output, which gives an event its exact place in that output."""
        event_json = json.dumps([kind, value])
        marker = f"\0{self.marker_token}{event_json}\0"
        os.write(self.output_fd, marker.encode())

    def watch_for_printed_checks(self, stream: Any) -> None:
        """Patch a stream so that a marker with the running lines precedes each write that may be a check."""
        original_write = stream.write

        def mark_and_write(text: str) -> Any:
            """Write text. If it may be a check, first tell the builder which lines of code print it."""
            # A check has a label like [ok] or [FAIL]. This test is rough, and the builder makes an exact one.
            may_be_check = isinstance(text, str) and "[" in text and ("ok]" in text or "fail" in text.lower())
            if may_be_check:
                self.mark_output("lines", self.lines_on_stack())
            return original_write(text)

        stream.write = mark_and_write

    def watch_warnings(self) -> None:
        """Have the demo run again after any edit, if Python warns about a line of its script."""
        # Python creates one of these objects for each warning that it shows, or that the demo catches.
        message_class: Any = warnings.WarningMessage
        original_init = message_class.__init__

        def init_and_log(warning: warnings.WarningMessage, *arguments: Any, **options: Any) -> None:
            original_init(warning, *arguments, **options)
            if warning.filename == self.script:
                # The demo could print the warning's line number, which even a new comment would change.
                self.require_rerun_after_any_edit()

        message_class.__init__ = init_and_log

    def require_rerun_after_any_edit(self) -> None:
        """Tell the builder not to reuse this run's result even if only a comment or a docstring changes."""
        self.log.record("own_source", value=True)

    def lines_on_stack(self) -> list[int]:
        """Return the numbers of the script's lines that are running, from the outermost to the innermost.

        A deep stack is cut down to `MAX_STACK_LINES` of them.
        """
        lines: list[int] = []
        frame: Any = sys._getframe()
        while frame:
            if frame.f_code.co_filename == self.script:
                lines.insert(0, frame.f_lineno)
            frame = frame.f_back

        if len(lines) <= MAX_STACK_LINES:
            return lines
        outermost_lines = lines[: MAX_STACK_LINES - 1]
        innermost_line = lines[-1]
        return [*outermost_lines, innermost_line]

    def display(self, bundle: Mapping[str, str | bytes], block: int | None = None) -> str:
        """Show a MIME bundle, and return the id of its display.

        It appears at the end of `block` if one is given, and otherwise at this point of the printed output.
        """
        # The process id keeps the id unique, since a forked child counts through the same numbers.
        display_id = f"{os.getpid()}-{next(self.display_numbers)}"
        self.set_display_content(display_id, bundle, block)
        if block is None:
            # The log has only the display's content. A marker places it after all that is printed so far.
            self.flush_stdout()
            self.mark_output("display", display_id)
        return display_id

    def set_display_content(
        self, display_id: str, bundle: Mapping[str, str | bytes], block: int | None = None
    ) -> None:
        """Log what the display with this id shows, in place of anything that it showed before."""
        # Beside the bundle's own forms, the builder gets the script's running lines under the key `LINES`.
        text_forms = {LINES: json.dumps(self.lines_on_stack())}
        base64_forms = {}  # The log is JSON, which has no bytes, so binary forms go into it as Base64.
        for mime_type, content in bundle.items():
            if isinstance(content, bytes):
                base64_forms[mime_type] = base64.b64encode(content).decode()
            elif isinstance(content, str):
                text_forms[mime_type] = content
        event = {"id": display_id, "block": block, "texts": text_forms, "base64": base64_forms}
        self.log.record("display", event)

    def withdraw(self, display_id: str) -> None:
        """Take an earlier display off the page."""
        self.log.record("withdrawn", display_id)

    def begin_cell(self) -> None:
        """Mark the point in the output back to which `clear_output` reaches."""
        self.flush_stdout()
        self.mark_output("cell", value=None)
        self.figures.display_ids_in_cell.clear()  # The new cell shows no figure yet.

    def clear_output(self, wait: bool) -> None:
        """Clear the running cell's output, as in Jupyter. With `wait`, do so only at its next output."""
        self.flush_stdout()
        self.mark_output("clear", value=wait)
        self.figures.display_ids_in_cell.clear()  # The cell no longer shows any figure.
        # Plotly's JavaScript comes with the first Plotly figure, which may just have been cleared.
        self.displays.has_sent_plotly_js = False

    def note_assert(self, index: int, passed: bool) -> None:
        """Log the outcome of the `assert` with this index, and the script's lines that are running."""
        self.log.record("assert", [index, passed, self.lines_on_stack()])

    def flush_stdout(self) -> None:
        """Write out what the demo has printed so far, so that it comes before the next marker."""
        with suppress(Exception):  # The demo may have replaced `sys.stdout` by anything.
            sys.stdout.flush()

    def enter_block(self, block: int, assigned_names: Collection[str]) -> None:
        """End the current block, which has assigned the variables `assigned_names`, and begin `block`."""
        if self.is_in_forked_child():
            return
        leaves_figures_to_next_block = self.current_block in self.blocks_deferring_figures
        self.figures.close_block(defers_figures=leaves_figures_to_next_block)
        self.log_written_files()
        self.note_values(assigned_names, is_last_block=False)
        self.flush_stdout()

        self.current_block = block
        self.figures.current_block = block
        # The builder divides both the printed output and the log into blocks, so each needs the boundary.
        self.mark_output("block", block)
        self.log.record("block", block)

    def log_written_files(self) -> None:
        """Log the files that the current block has written."""
        old_versions = self.file_versions_at_block_start
        new_versions = self.file_versions_now()
        self.file_versions_at_block_start = new_versions  # The next block starts here.
        for path, version in new_versions.items():
            # A quick rewrite can leave a file's size and time as they were, but the audit hook has seen it.
            if version != old_versions.get(path) or path in self.audit_hook.rewritten_files:
                self.log.record("wrote", os.path.relpath(path, self.folder))
        self.audit_hook.rewritten_files.clear()

    def note_values(self, assigned_names: Collection[str], *, is_last_block: bool) -> None:
        """Note each value that prose can quote, and the block that last assigned or changed it.

        `assigned_names` are the variables that the current block has assigned, perhaps to the same value.
        """
        old_values = self.values
        self.values = {}
        variable_values = list(quotable_values(self.variables))
        # Only the last block may run a property's code, which could change what later blocks compute.
        item_values = list(quotable_items(self.variables, self.quoted_items, may_run_code=is_last_block))
        for name, kind_and_text in variable_values + item_values:
            is_unchanged = name in old_values and old_values[name].kind_and_text == kind_and_text
            if is_unchanged and name not in assigned_names:
                self.values[name] = old_values[name]
            else:
                self.values[name] = NotedValue(kind_and_text, self.current_block)

    def file_versions_now(self) -> dict[str, tuple[int, int, int]]:
        """Return the modification time, size and inode of each file in the run's copy of the dictionary."""
        versions = {}
        for parent, _, file_names in os.walk(self.dictionary_folder):
            for name in file_names:
                path = f"{parent}/{name}"
                with suppress(FileNotFoundError):  # A child process may have deleted the file meanwhile.
                    status = os.lstat(path)
                    versions[path] = (status.st_mtime_ns, status.st_size, status.st_ino)
        return versions

    def finish(self, assigned_names: Collection[str]) -> None:
        """End the last block, and log the final variables, the loaded modules and the open figures.

        `assigned_names` are the variables that the last block has assigned.
        """
        if self.is_in_forked_child():
            return
        self.log_written_files()
        self.note_values(assigned_names, is_last_block=True)
        self.variables = {}  # Holding on to them would keep Python from closing the demo's files at exit.
        self.log.record("values", self.values)

        # C code can start a program unseen by the audit hook, so any child process counts as a use of PATH.
        if _has_had_children():
            self.log.record("used_path", value=True)
        module_names = list(sys.modules)  # We take a copy, since another thread may still be importing.
        top_level_modules = [name for name in module_names if "." not in name]
        self.log.record("modules", top_level_modules)
        self.finish_figures()

    def finish_figures(self) -> None:
        """Show the figures that are still open, and log what the downloads have to know about all figures."""
        try:
            self.figures.close_block()  # The last block ends here, since no `enter_block` follows it.
            self.figures.finish()
        except Exception as error:
            summary = f"a figure that was left open cannot be drawn: {error}"
            self.log.record("error", {"summary": summary, "exception": type(error).__name__})

        self.log.record("left_open", sorted(self.figures.left_open))
        self.log.record("figure_files", sorted(self.figures.saved_paths))
        if self.figures.spans_blocks:
            self.log.record("figure_spans_blocks", value=True)


def _has_had_children() -> bool:
    """Return whether this process has waited for any child process to end."""
    if sys.platform == "emscripten":  # A browser has no processes, and lacks this module.
        return False
    import resource

    peak_memory_of_children = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return peak_memory_of_children > 0
