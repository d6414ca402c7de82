"""Ends a demo's process without taking its objects apart, where that would change nothing.

Python's own exit writes to every object of numpy and pyplot, so the system has to copy most of the memory
that the demo shares with the launcher. That can take as long as a quick demo.
"""

import ctypes
import fcntl
import gc
import io
import os
import stat
import sys
from contextlib import suppress
from types import GeneratorType
from typing import Any, NoReturn

# The finalizers of these packages neither print nor write. Matplotlib and scikit-learn bring the last two.
SILENT = {"socket", "pyparsing", "joblib"}

_status: int | None = None  # A function that runs at exit is not told the status, so we note it here.


def exit_with(code: object) -> NoReturn:
    """It takes what `sys.exit` takes. Threads and `atexit` functions still get their turn."""
    global _status
    _status = code if isinstance(code, int) else 0 if code is None else 1
    raise SystemExit(code)


def at_exit() -> None:
    with suppress(Exception):  # A demo's objects can raise anything when they are asked.
        if _status is not None and not (_has_other_streams() or _writes_a_file() or _has_finalizers()):
            sys.stdout.flush()
            sys.stderr.flush()
            ctypes.PyDLL(None).exit(_status)  # Unlike `os._exit`, this runs the exit handlers of C libraries.
    gc.unfreeze()  # A preloaded module may be all that still refers to a file of the demo's.


def _has_other_streams() -> bool:
    """Python's exit flushes them, and fails if it cannot."""
    return sys.stdout is not sys.__stdout__ or sys.stderr is not sys.__stderr__


def _writes_a_file() -> bool:
    """Whether Python or C code has a file open for writing, beside our own log."""
    count = 0
    for descriptor in map(int, os.listdir("/dev/fd")):
        with suppress(OSError):  # The listing includes its own descriptor, which is closed by now.
            is_writable = fcntl.fcntl(descriptor, fcntl.F_GETFL) & (os.O_WRONLY | os.O_RDWR)
            count += bool(is_writable) and stat.S_ISREG(os.fstat(descriptor).st_mode)
    return count > 1


def _has_finalizers() -> bool:
    """Whether one of the demo's objects would do something when it is deleted."""
    objects = gc.get_objects()  # These leave out all that the launcher has frozen.
    kinds = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    kinds = {kind for kind in kinds if kind.__module__.partition(".")[0] not in SILENT}
    return not all(_is_finished(each) for each in objects if type(each) in kinds)


def _is_finished(each: Any) -> bool:
    if type(each) in (io.FileIO, io.BufferedReader, io.BufferedWriter, io.BufferedRandom, io.TextIOWrapper):
        return bool(each.closed or not each.writable())
    return type(each) in (io.BytesIO, io.StringIO) or (type(each) is GeneratorType and not each.gi_suspended)
