"""The variables that prose can quote. `verify` also runs this file's text in the last cell of a notebook."""

import numbers
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

LONGEST_VALUE = 200  # Prose can quote no value with more characters.


def quotable_values(variables: dict[str, Any]) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each number and short string, as the name of its type and its exact digits or letters."""
    for name, value in list(variables.items()):
        with suppress(Exception):  # A demo's objects can raise anything when they are asked.
            written = _written(value)
            if written and len(written[1]) <= LONGEST_VALUE and not name.startswith("__"):
                yield name, written


def _written(value: Any) -> tuple[str, str] | None:
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.generic | numpy.ndarray) and value.shape == ():
        # Going through its text keeps a 32-bit 0.1 from becoming 0.10000000149011612.
        value = float(str(value)) if value.dtype.kind == "f" else value.item()
    if isinstance(value, str):
        return "str", str.__str__(value)
    if isinstance(value, bool) or type(value).__name__ == "Decimal":
        return type(value).__name__, str(value)
    if isinstance(value, numbers.Integral):
        return "int", str(int(value))
    if isinstance(value, numbers.Rational):
        return "Fraction", f"{value.numerator}/{value.denominator}"
    return ("float", repr(float(value))) if isinstance(value, numbers.Real) else None
