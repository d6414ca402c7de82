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
from collections import deque
from contextlib import suppress
from types import GeneratorType, ModuleType
from typing import Any, NoReturn

# The finalizers of these packages neither print nor write. Matplotlib and scikit-learn bring the last two.
PACKAGES_WITH_SILENT_FINALIZERS = {"socket", "pyparsing", "joblib"}
IPYTHON_HISTORY = "IPython.core.history"  # Its finalizers stop a thread that our shell never starts.
FILE_TYPES = (io.FileIO, io.BufferedReader, io.BufferedWriter, io.BufferedRandom, io.TextIOWrapper)
OWN_OPEN_FILE_COUNT = 2  # We keep the log and the stack file open for writing.

_exit_status: int | None = None  # A function that runs at exit is not told the status, so we note it here.
_scratch_folder = ""
_call_finalizer = ctypes.PYFUNCTYPE(None, ctypes.py_object)(("PyObject_CallFinalizer", ctypes.pythonapi))


def exit_with(code: object, scratch: str) -> NoReturn:
    """Raise `SystemExit(code)`, and note the status and the scratch folder for `at_exit`.

    Threads and `atexit` functions still get their turn.
    """
    global _exit_status, _scratch_folder
    _scratch_folder = scratch
    if code is None:
        _exit_status = 0
    elif isinstance(code, int):
        _exit_status = code
    else:
        _exit_status = 1  # Python prints any other code as an error message.
    raise SystemExit(code)


def at_exit() -> None:
    """Exit at once if Python's finalization would have no visible effect.

    Otherwise, arrange for the demo's remaining objects to be finalized while the libraries are still intact.
    """
    if _exit_status is None:
        # The process ends without `exit_with`, so we know neither its status nor the demo's folder.
        _let_exit_collect_preloaded_modules()
        return

    with suppress(Exception):  # Inspecting the demo's objects can raise any exception.
        if not _finalization_has_effects():
            _exit_without_finalization()

    _let_exit_collect_preloaded_modules()
    # Plain Python finalizes none of a script's variables while a thread still runs in it, so neither do we.
    if not _demo_runs_in_a_thread():
        _schedule_leftover_finalizer()


def _let_exit_collect_preloaded_modules() -> None:
    """Give the garbage collector back the modules that the fork server has hidden from it.

    One of them may hold an open file of the demo, which Python's exit closes only if it collects that module.
    """
    gc.unfreeze()


def _exit_without_finalization() -> None:
    """Flush the output, and end the process with the status that `exit_with` has noted."""
    sys.stdout.flush()
    sys.stderr.flush()
    libc = ctypes.PyDLL(None)
    libc.exit(_exit_status)  # Unlike `os._exit`, this runs the exit handlers of C libraries.


def _finalization_has_effects() -> bool:
    """Return whether Python's normal exit could still print or write something for the demo."""
    return _has_replaced_streams() or _has_file_open_for_writing() or _has_pending_finalizers()


def _schedule_leftover_finalizer() -> None:
    """Put a `_LeftoverFinalizer` where Python's exit deletes it while all libraries are still intact."""
    # Python's exit clears the modules from the newest to the oldest, so a new one goes before any library.
    newest_module = ModuleType("_site_gen_last")
    vars(newest_module)["finalizer"] = _LeftoverFinalizer()
    sys.modules["_site_gen_last"] = newest_module
    # Before that, Python collects all unreferenced modules. This reference keeps ours from going too early.
    vars(sys)["_site_gen_last"] = newest_module


class _LeftoverFinalizer:
    """Finalizes the objects in the demo's variables that Python's exit has not collected.

    Our own modules outlive that collection, and with them caches such as that of `typing`, which can lead to
    the demo's variables. A gzip file there would be closed too late to write its end, or never.
    """

    def __del__(self) -> None:
        """Finalize each object that the demo's variables still lead to.

        Python's exit deletes this object after it has collected garbage, and before it clears the libraries.
        """
        for obj in _objects_reachable_from_demo():
            # This C function calls the object's `__del__`, and keeps Python from calling that a second time.
            _call_finalizer(ctypes.py_object(obj))


def _objects_reachable_from_demo() -> list[Any]:
    """Return what the demo's global variables lead to, apart from other modules and the standard streams.

    An object comes before those that it leads to, so a wrapper comes before the file that it writes to.
    """
    namespaces = [obj for obj in gc.get_objects() if type(obj) is dict and _is_demo_namespace(obj)]
    # The streams count as seen from the start, which keeps them out of the search.
    seen_ids = {id(obj) for obj in [*namespaces, *_standard_streams_and_buffers()]}

    reached_objects = []
    unvisited_objects: deque[Any] = deque(namespaces)
    while unvisited_objects:
        obj = unvisited_objects.popleft()
        reached_objects.append(obj)
        for referent in gc.get_referents(obj):
            # The garbage collector tracks containers and instances, but no plain numbers or strings.
            is_new_container = gc.is_tracked(referent) and id(referent) not in seen_ids
            if is_new_container and not _is_module_namespace(referent):
                seen_ids.add(id(referent))
                unvisited_objects.append(referent)
    return reached_objects


def _standard_streams_and_buffers() -> list[object]:
    streams = [sys.__stdin__, sys.__stdout__, sys.__stderr__]
    buffers = [getattr(stream, "buffer", None) for stream in streams]
    return [*streams, *buffers]


def _is_module_namespace(obj: object) -> bool:
    """Return whether an object is the dict of a module's global variables."""
    return type(obj) is dict and "__spec__" in obj


def _is_demo_namespace(namespace: dict[str, Any]) -> bool:
    """Return whether these are the global variables of the script or of one of its helpers."""
    file = namespace.get("__file__")
    # Unlike `isinstance`, this test of the type cannot run any code of an unknown object.
    return type(file) is str and file.startswith(f"{_scratch_folder}/")


def _demo_runs_in_a_thread() -> bool:
    """Return whether any thread is still in the demo's code. At exit, that can only be a daemon thread."""
    for innermost_frame in sys._current_frames().values():
        for frame, _ in traceback.walk_stack(innermost_frame):
            if _is_demo_namespace(frame.f_globals):
                return True
    return False


def _has_replaced_streams() -> bool:
    """Return whether the demo has replaced stdout or stderr, which Python's exit would have to flush."""
    return sys.stdout is not sys.__stdout__ or sys.stderr is not sys.__stderr__


def _has_file_open_for_writing() -> bool:
    """Return whether Python or C code has a file open for writing, beside our own log and stack files."""
    open_file_count = 0
    for fd in map(int, os.listdir("/dev/fd")):
        with suppress(OSError):  # The listing includes its own descriptor, which is closed by now.
            open_flags = fcntl.fcntl(fd, fcntl.F_GETFL)
            is_writable = open_flags & (os.O_WRONLY | os.O_RDWR)
            if is_writable and stat.S_ISREG(os.fstat(fd).st_mode):
                open_file_count += 1
    return open_file_count > OWN_OPEN_FILE_COUNT


def _has_pending_finalizers() -> bool:
    """Return whether one of the demo's objects would do something when it is deleted."""
    objects = gc.get_objects()  # The list leaves out all that the fork server has frozen.
    all_types = set(map(type, objects))
    finalizing_types = {object_type for object_type in all_types if _has_relevant_finalizer(object_type)}
    finalizing_objects = [obj for obj in objects if type(obj) in finalizing_types]
    return any(_finalizer_may_have_work(obj) for obj in finalizing_objects)


def _has_relevant_finalizer(object_type: type) -> bool:
    """Return whether a type has a `__del__` that might print or write."""
    if not hasattr(object_type, "__del__"):
        return False
    package, _, _ = object_type.__module__.partition(".")
    is_known_silent = package in PACKAGES_WITH_SILENT_FINALIZERS or object_type.__module__ == IPYTHON_HISTORY
    return not is_known_silent


def _finalizer_may_have_work(obj: Any) -> bool:
    """Return whether an object's `__del__` may have work left. For an unknown type, we assume that it has."""
    if type(obj) in FILE_TYPES:
        return not obj.closed and bool(obj.writable())
    if type(obj) is GeneratorType:
        return _is_suspended(obj)  # Deleting a suspended generator runs its `finally` clauses.
    is_stream_in_memory = type(obj) in (io.BytesIO, io.StringIO)
    return not is_stream_in_memory


def _is_suspended(generator: Any) -> bool:
    """Return whether a generator waits at a `yield`. In Python 3.10, any unfinished generator counts."""
    if hasattr(generator, "gi_suspended"):  # This attribute came with Python 3.11.
        return bool(generator.gi_suspended)
    return generator.gi_frame is not None
