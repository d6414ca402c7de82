"""Progress: a bar on a terminal, and plain lines elsewhere."""

import sys
from collections.abc import Callable
from typing import Any

# A callback that takes the number of finished steps, the total, and a line about the last step.
Progress = Callable[[int, int, str], None]


class ProgressBar:
    """A `Progress` callback that writes to stderr."""

    def __init__(self) -> None:
        self._bar: Any = None

    def __call__(self, done: int, total: int, line: str) -> None:
        """Show that `done` of `total` steps are finished. `line` is empty if there is nothing to say."""
        if sys.stderr.isatty() and total:
            self._show_bar(done, total, line)
        elif line:
            print(f"[{done}/{total}] {line}" if total else line, file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _show_bar(self, done: int, total: int, line: str) -> None:
        if not self._bar:
            from rich import console, progress  # Rich is slow to import.

            words = progress.TextColumn("{task.description}", markup=False)
            columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn(), words
            self._bar = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)
            self._bar.add_task("")
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=done, total=total, description=line or None)
        if done == total:
            self.close()
