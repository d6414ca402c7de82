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
import traceback
from contextlib import suppress
from types import GeneratorType, ModuleType
from typing import Any, NoReturn

# The finalizers of these packages neither print nor write. Matplotlib and scikit-learn bring the last two.
SILENT = {"socket", "pyparsing", "joblib"}

_status: int | None = None  # A function that runs at exit is not told the status, so we note it here.
_scratch = ""
_call_finalizer = ctypes.PYFUNCTYPE(None, ctypes.py_object)(("PyObject_CallFinalizer", ctypes.pythonapi))


def exit_with(code: object, scratch: str) -> NoReturn:
    """It takes what `sys.exit` takes. Threads and `atexit` functions still get their turn."""
    global _status, _scratch
    _scratch = scratch
    _status = code if isinstance(code, int) else 0 if code is None else 1
    raise SystemExit(code)


def at_exit() -> None:
    with suppress(Exception):  # A demo's objects can raise anything when they are asked.
        if _status is not None and not (_has_other_streams() or _writes_a_file() or _has_finalizers()):
            sys.stdout.flush()
            sys.stderr.flush()
            ctypes.PyDLL(None).exit(_status)  # Unlike `os._exit`, this runs the exit handlers of C libraries.
    gc.unfreeze()  # A preloaded module may be all that still refers to a file of the demo's.
    if _status is not None and not _runs_in_a_thread():
        # Python first collects the modules that nothing else refers to, and then clears the others, the
        # newest first. So this module's variable is deleted while all libraries are still intact.
        last = sys.modules["_site_gen_last"] = vars(sys)["_site_gen_last"] = ModuleType("_site_gen_last")
        vars(last)["finalizer"] = _LeftoverFinalizer()


class _LeftoverFinalizer:
    """Finalizes the objects in the demo's variables that Python's exit has not collected.

    Our own modules outlive that collection, and with them caches such as that of `typing`, which can lead to
    the demo's variables. A gzip file there would be closed too late to write its end, or never.
    """

    def __del__(self) -> None:
        found = [each for each in gc.get_objects() if type(each) is dict and _is_the_demos(each)]
        streams = (sys.__stdin__, sys.__stdout__, sys.__stderr__)
        kept_open = [*streams, *(getattr(stream, "buffer", None) for stream in streams)]
        seen = set(map(id, found + kept_open))
        for each in found:  # The list grows as we go, so a wrapper comes before the file that it writes to.
            for part in gc.get_referents(each):
                if gc.is_tracked(part) and id(part) not in seen and not _is_a_modules_namespace(part):
                    seen.add(id(part))
                    found.append(part)
        for each in found:
            _call_finalizer(ctypes.py_object(each))  # Python calls no finalizer a second time.


def _is_a_modules_namespace(each: object) -> bool:
    return type(each) is dict and "__spec__" in each


def _is_the_demos(namespace: dict[str, Any]) -> bool:
    """Return whether these are the global variables of the script or of one of its helpers."""
    file = namespace.get("__file__")
    return type(file) is str and file.startswith(f"{_scratch}/")


def _runs_in_a_thread() -> bool:
    """Return whether a daemon thread is in the demo's code. Python then finalizes none of its variables."""
    stacks = map(traceback.walk_stack, sys._current_frames().values())
    return any(_is_the_demos(frame.f_globals) for stack in stacks for frame, _ in stack)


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
