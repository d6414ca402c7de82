"""Ends a demo's process without taking its objects apart, where that would change nothing.

Python's own exit writes to every object of numpy and pyplot, so the system has to copy most of the memory
that the demo shares with the fork server. That can take as long as a quick demo.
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
IPYTHON_HISTORY = "IPython.core.history"  # Its finalizers stop a thread that our shell never starts.

_status: int | None = None  # A function that runs at exit is not told the status, so we note it here.
_scratch = ""
_call_finalizer = ctypes.PYFUNCTYPE(None, ctypes.py_object)(("PyObject_CallFinalizer", ctypes.pythonapi))


def exit_with(code: object, scratch: str) -> NoReturn:
    """Raise `SystemExit(code)`, and note the status and the scratch folder for `at_exit`.

    Threads and `atexit` functions still get their turn.
    """
    global _status, _scratch
    _scratch = scratch
    if code is None:
        _status = 0
    elif isinstance(code, int):
        _status = code
    else:
        _status = 1  # Python prints any other code as an error message.
    raise SystemExit(code)


def at_exit() -> None:
    """Exit at once if Python's finalization would have no visible effect.

    Otherwise, arrange for the demo's remaining objects to be finalized while the libraries are still intact.
    """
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
        reachable = [obj for obj in gc.get_objects() if type(obj) is dict and _is_the_demos(obj)]
        streams = (sys.__stdin__, sys.__stdout__, sys.__stderr__)
        kept_open = [*streams, *(getattr(stream, "buffer", None) for stream in streams)]
        seen = set(map(id, reachable + kept_open))
        # The list grows as we go, so a wrapper comes before the file that it writes to.
        for obj in reachable:
            for part in gc.get_referents(obj):
                if gc.is_tracked(part) and id(part) not in seen and not _is_a_modules_namespace(part):
                    seen.add(id(part))
                    reachable.append(part)
        for obj in reachable:
            _call_finalizer(ctypes.py_object(obj))  # Python calls no finalizer a second time.


def _is_a_modules_namespace(obj: object) -> bool:
    return type(obj) is dict and "__spec__" in obj


def _is_the_demos(namespace: dict[str, Any]) -> bool:
    """Return whether these are the global variables of the script or of one of its helpers."""
    file = namespace.get("__file__")
    return type(file) is str and file.startswith(f"{_scratch}/")


def _runs_in_a_thread() -> bool:
    """Return whether a daemon thread is in the demo's code. Python then finalizes none of its variables."""
    for innermost_frame in sys._current_frames().values():
        if any(_is_the_demos(frame.f_globals) for frame, _ in traceback.walk_stack(innermost_frame)):
            return True
    return False


def _has_other_streams() -> bool:
    """Return whether the demo has replaced stdout or stderr, which Python's exit would have to flush."""
    return sys.stdout is not sys.__stdout__ or sys.stderr is not sys.__stderr__


def _writes_a_file() -> bool:
    """Return whether Python or C code has a file open for writing, beside our own log and stack files."""
    count = 0
    for descriptor in map(int, os.listdir("/dev/fd")):
        with suppress(OSError):  # The listing includes its own descriptor, which is closed by now.
            is_writable = fcntl.fcntl(descriptor, fcntl.F_GETFL) & (os.O_WRONLY | os.O_RDWR)
            if is_writable and stat.S_ISREG(os.fstat(descriptor).st_mode):
                count += 1
    own_file_count = 2
    return count > own_file_count


def _has_finalizers() -> bool:
    """Return whether one of the demo's objects would do something when it is deleted."""
    objects = gc.get_objects()  # The list leaves out all that the fork server has frozen.
    kinds = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    kinds = {kind for kind in kinds if kind.__module__.partition(".")[0] not in SILENT}
    kinds = {kind for kind in kinds if kind.__module__ != IPYTHON_HISTORY}
    return not all(_is_finished(obj) for obj in objects if type(obj) in kinds)


def _is_finished(obj: Any) -> bool:
    """Return whether an object is a stream or a generator whose finalizer has nothing left to do."""
    if type(obj) in (io.FileIO, io.BufferedReader, io.BufferedWriter, io.BufferedRandom, io.TextIOWrapper):
        return bool(obj.closed or not obj.writable())
    if type(obj) is GeneratorType:
        return not getattr(obj, "gi_suspended", obj.gi_frame)  # Python 3.10 has only the frame.
    return type(obj) in (io.BytesIO, io.StringIO)
