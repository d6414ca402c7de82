"""Reports NaN, infinite and empty values from inside a mutant.

This module is copied beside the mutant and runs in the demo's own Python, so it imports nothing of ours.
"""

from __future__ import annotations

import builtins
import cmath
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

NAN, INFINITE, EMPTY = range(3)
MAX_DEPTH = 3  # Containers are searched to this depth, since one may hold itself.
STDOUT_DESCRIPTOR = 1
# A report has the form of a terminal's escape code, since those are removed from the name of a check.
REPORT_FORMAT = b"\x1b[%d;%dz"

_reported_defects: set[tuple[int, int]] = set()


def observe(number: int, value: Any) -> Any:
    """Report on stdout if a value is NaN, infinite or empty, and return the value unchanged.

    `number` identifies the observed expression. Each of its defects is reported only once.
    """
    # An object that cannot be inspected must not end the run.
    with suppress(Exception):
        for defect in _defects(value, MAX_DEPTH):
            if (number, defect) not in _reported_defects:
                _reported_defects.add((number, defect))
                os.write(STDOUT_DESCRIPTOR, REPORT_FORMAT % (number, defect))
    return value


def _defects(value: Any, depth: int) -> Iterator[int]:
    """Yield NAN, INFINITE or EMPTY for each such defect of a value, searching containers to `depth`."""
    if isinstance(value, (float, complex)):
        if not cmath.isfinite(value):
            yield NAN if cmath.isnan(value) else INFINITE
    elif isinstance(value, (list, tuple, set, frozenset, dict, range)):
        if not value:
            yield EMPTY
        elif depth > 0 and not isinstance(value, range):  # A range holds only integers.
            items = value.values() if isinstance(value, dict) else value
            for item in items:
                yield from _defects(item, depth - 1)
    elif hasattr(value, "__array__"):
        yield from _array_defects(value, depth)


def _array_defects(value: Any, depth: int) -> Iterator[int]:
    """Yield NAN, INFINITE or EMPTY for each such defect of a NumPy array, or of what converts to one.

    An array of Python objects is searched as a list of them would be, through `depth` levels of containers.
    """
    numpy = sys.modules["numpy"]  # NumPy is used only if the demo has imported it.
    if hasattr(type(value), "detach"):  # A PyTorch tensor with a gradient cannot be converted as it is.
        value = value.detach()
    array = numpy.asarray(value)
    holds_objects = array.dtype.kind == "O"
    holds_floats_or_complex = array.dtype.kind in ("f", "c")

    if array.size == 0:
        yield EMPTY
    elif holds_objects and depth > 0:
        yield from _defects(list(array.flat), depth)
    elif holds_floats_or_complex and not numpy.isfinite(array).all():
        if numpy.isnan(array).any():
            yield NAN
        if numpy.isinf(array).any():
            yield INFINITE


# Before Python 3.12, an f-string cannot hold the quotes that `__import__` needs.
vars(builtins)["__observe__"] = observe
