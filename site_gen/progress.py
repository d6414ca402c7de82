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
        """Show that `done` of `total` steps are finished, with `line` about the last one if it is not empty.

        A `total` of 0 means that there are no steps to count.
        """
        if sys.stderr.isatty() and total:
            self._show_bar(done, total, line)
        elif line:
            counter = f"[{done}/{total}] " if total else ""
            print(counter + line, file=sys.stderr, flush=True)

    def close(self) -> None:
        """Remove the bar from the terminal, if one is showing."""
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _show_bar(self, done: int, total: int, line: str) -> None:
        """Start or update the bar, and remove it when all steps are done."""
        if not self._bar:
            self._bar = _start_bar()
        (task_id,) = self._bar.task_ids
        description = line or None  # With None, Rich keeps the last description.
        self._bar.update(task_id, completed=done, total=total, description=description)
        if done == total:
            self.close()


def _start_bar() -> Any:
    """Show and return one of Rich's progress bars, which has one task and disappears when it is stopped."""
    from rich import console, progress  # Rich is slow to import.

    bar = progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console.Console(stderr=True),
        transient=True,
    )
    bar.add_task(description="")
    bar.start()
    return bar
