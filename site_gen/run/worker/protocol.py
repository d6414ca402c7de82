"""The names and data formats that the builder and the worker share."""

from __future__ import annotations

import json
import os
import signal
import sys
from typing import Any, TypedDict

# Setting this variable turns off all that only Linux has, so that the tests can run the code for macOS.
PORTABLE_VARIABLE = "SITE_GEN_PORTABLE"
USES_LINUX = sys.platform == "linux" and not os.environ.get(PORTABLE_VARIABLE)

DICTIONARY = "dictionary"  # This part of the scratch folder holds the copy of the script and its inputs.
# These files and folders lie in the scratch folder, beside the copy of the script and its inputs.
HOME = "home"
TEMPORARY = "tmp"
MATPLOTLIB = "matplotlib"
LOG = "log.jsonl"
REQUEST = "request.json"
# When a demo gets this signal, it writes its stack into this file of the scratch folder. A process that has
# no handler for the signal ignores it.
STACK_SIGNAL = signal.SIGURG
STACK = "stack.txt"
RESERVED_SCRATCH_NAMES = (HOME, TEMPORARY, MATPLOTLIB, LOG, REQUEST, STACK)
REQUEST_VARIABLE = "SITE_GEN_REQUEST"  # This variable tells a demo's children where the request is.
# A page can show these files.
PICTURES = {
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
}

Bundle = dict[str, "str | bytes"]  # One output in several formats, keyed by MIME type.
SAVED_AS = "application/x-saved-as"  # This form names the file in which the demo saved a figure.
DESCRIPTION = "text/x-description"  # This form has a figure's title and axis labels, for its alt text.
ERROR = "text/x-expected-error"
ERROR_CLASS = "text/x-error-class"  # This form has only the name of an expected error's class.
LINES = "application/x-lines"  # This form has the lines that created a figure, as a JSON list.
PLOTLY = "application/vnd.plotly.v1+json"
PLOTLY_SCRIPT = "application/x-plotly-script"


class Sandbox(TypedDict):
    """All that a demo may reach. Each path has no link in it, and includes what lies below it."""

    readable: list[str]
    listable: list[str]  # The names in these folders can be read, and their files cannot.
    writable: list[str]
    network: bool
    # With a port, Python code may connect to it, and C code, such as Jupyter's, to any.
    local_port: int | None


class Request(TypedDict):
    """What the builder tells the worker about the script to run."""

    script: str  # The script's absolute path in the scratch folder.
    scratch: str
    block_lines: list[int]
    is_notebook: bool
    uses_ipython: bool
    cell_magics: list[tuple[int, str]]  # Each pair is a block and the magics that open its cell.
    defers_figures: list[int]  # These blocks leave their figures to the next one.
    has_value: list[int]  # These blocks end in an expression that is displayed.
    may_raise: list[int]  # These blocks show an exception, and the script goes on.
    items: dict[str, Any]  # For each quoted item, this has the name of its variable and the steps to it.
    jupyter_input: str  # This file is a notebook, which Jupyter runs in place of the script.
    token: str  # A marker in the printed output is a NUL, this token, some JSON and another NUL.
    sandbox: Sandbox


class Log:
    """The run's event log, in JSON Lines. Writes are unbuffered, so a crash loses none and children can add
    theirs.
    """

    def __init__(self, scratch: str) -> None:
        self.path = f"{scratch}/{LOG}"
        self.fd = os.open(self.path, os.O_WRONLY | os.O_APPEND)

    def record(self, kind: str, value: object) -> None:
        """Append an event to the log, as a line such as `["wrote", "a.csv"]`."""
        line = json.dumps([kind, value]) + "\n"
        os.write(self.fd, line.encode())

    def has(self, kind: str, value: object) -> bool:
        """Return whether any process of the demo has recorded this event."""
        event_line = json.dumps([kind, value]) + "\n"
        with open(self.path, encoding="utf-8") as log_lines:
            return event_line in log_lines
