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
DEPTH = 3  # Containers are searched to this depth, since one may hold itself.

_reported: set[tuple[int, int]] = set()


def observe(number: int, value: Any) -> Any:
    """Return the value of the expression with this number, and report each defect of it once."""
    # An object that cannot be inspected must not end the run.
    with suppress(Exception):
        for defect in _defects(value, DEPTH):
            if (number, defect) not in _reported:
                _reported.add((number, defect))
                # The report is an escape code, so it cannot become part of a check's name.
                os.write(1, b"\x1b[%d;%dz" % (number, defect))
    return value


def _defects(value: Any, depth: int) -> Iterator[int]:
    """Yield NAN, INFINITE or EMPTY for each such defect of a value, searching containers to `depth`."""
    if isinstance(value, (float, complex)):
        if not cmath.isfinite(value):
            yield NAN if cmath.isnan(value) else INFINITE
    elif isinstance(value, (list, tuple, set, frozenset, dict, range)):
        if not value:
            yield EMPTY
        elif depth and not isinstance(value, range):
            items = value.values() if isinstance(value, dict) else value
            for item in items:
                yield from _defects(item, depth - 1)
    elif hasattr(value, "__array__"):
        yield from _array_defects(value, depth)


def _array_defects(value: Any, depth: int) -> Iterator[int]:
    """Yield the defects of a NumPy array, or of anything that converts to one."""
    numpy = sys.modules["numpy"]
    if hasattr(type(value), "detach"):  # PyTorch converts no tensor that has a gradient.
        value = value.detach()
    array = numpy.asarray(value)
    if not array.size:
        yield EMPTY
    elif array.dtype.kind == "O" and depth:
        yield from _defects(list(array.flat), depth)
    elif array.dtype.kind in "fc" and not numpy.isfinite(array).all():
        if numpy.isnan(array).any():
            yield NAN
        if numpy.isinf(array).any():
            yield INFINITE


# Before Python 3.12, an f-string cannot hold the quotes that `__import__` needs.
vars(builtins)["__observe__"] = observe
