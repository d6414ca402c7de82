"""Spares a demo's process two slow parts of Python's exit.

Each writes to memory all over the fork, which the system then has to copy from the launcher's. The demo's own
modules end as usual, so its files are closed and its finalizers run. `tests/test_fidelity.py` holds that.
"""

import ctypes
import sys
from collections.abc import Iterable
from functools import partial


def skip_modules(preloaded: Iterable[str]) -> None:
    """Hide these modules, so that Python does not take them apart."""
    for name in preloaded:
        sys.modules.pop(name, None)


def skip_interpreter() -> None:
    """End with status 0 when all that Python has left to do is to free its own strings and types."""

    class Exit:
        # Unlike `os._exit`, C's own exit flushes the files that C code has left open.
        __del__ = staticmethod(partial(ctypes.PyDLL(None).exit, 0))

    # This is the one name in `sys` that outlasts all modules and the last search for garbage.
    vars(sys)["__builtins__"] = Exit()
