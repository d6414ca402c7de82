"""The variables that prose can quote. `verify` also runs this file's text in the last cell of a notebook."""

import enum
import math
import numbers
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

LONGEST_VALUE = 200  # Prose can quote no value with more characters.
NOT_THE_DEMOS = re.compile(r"__|_(?:i*|i?\d+)$")  # Python and IPython assign these names.


def quotable_values(variables: dict[str, Any]) -> Iterator[tuple[str, tuple[str, str]]]:
    """Yield the name of each number and short string, with its kind and its text.

    The text is what prose shows with no format. The kind says how to apply a format after the demo has ended:
    "str", a number's type and exact digits such as "float 0.5", or "custom" if only the object itself can.
    """
    for name, value in list(variables.items()):
        with suppress(Exception):  # A demo's objects can raise anything when they are asked.
            if NOT_THE_DEMOS.match(name):
                continue
            kind = _kind(value)
            if not kind:
                continue
            text = _text(value)
            if len(text) <= LONGEST_VALUE:
                yield name, (kind, str.__str__(text))


def _text(value: Any) -> str:
    """Return `format(value)`, except that a 32-bit 0.1 reads as it is printed, not as 0.10000000149011612."""
    numpy = sys.modules.get("numpy")
    return str(value) if numpy and isinstance(value, numpy.inexact | numpy.ndarray) else format(value)


def _kind(value: Any) -> str | None:
    """Return the kind of a value, or None if prose cannot quote the value."""
    # A demo that has not imported a module has no value of that module's types.
    numpy = sys.modules.get("numpy")
    method: object = type(value).__format__
    if numpy and method is numpy.ndarray.__format__:
        return _kind(value[()]) if value.shape == () else None
    if numpy and method is numpy.generic.__format__:
        return _numpy_kind(value, numpy)
    if method is str.__format__:
        return "str" if format(value) == str.__str__(value) else "custom"
    if method is complex.__format__:
        return f"complex {complex.__repr__(value)}"
    if kind := _number_kind(value):
        return kind
    if isinstance(value, enum.Enum) and method is enum.Enum.__format__:
        return "str"
    return "custom" if isinstance(value, str | enum.Enum) else None


def _numpy_kind(value: Any, numpy: Any) -> str | None:
    """Return the kind of a NumPy scalar, which is formatted as the nearest Python number, or as its text."""
    if value.dtype.kind in "mM":  # These are durations and dates.
        return None if numpy.isnat(value) else "str"
    python_type = {"b": bool, "i": int, "u": int, "f": float, "c": complex}.get(value.dtype.kind)
    return _kind(python_type(value)) if python_type else None


def _number_kind(value: Any) -> str | None:
    """Return the kind of a real number, or None for any other value."""
    decimal, fractions = sys.modules.get("decimal"), sys.modules.get("fractions")
    method: object = type(value).__format__
    if method is int.__format__:
        return f"bool {value:d}" if isinstance(value, bool) else f"int {value:d}"
    if method is float.__format__:
        return f"float {float.__repr__(value)}"
    if decimal and method is decimal.Decimal.__format__:
        return f"Decimal {decimal.Decimal(value)} {decimal.getcontext().rounding}"
    if fractions and isinstance(value, fractions.Fraction) and method is fractions.Fraction.__format__:
        return f"Fraction {value.numerator}/{value.denominator}"
    is_decimal = decimal and isinstance(value, decimal.Decimal)
    if not is_decimal and not isinstance(value, numbers.Real):
        return None
    is_finite = value == value and value not in (math.inf, -math.inf)  # Only NaN differs from itself.
    return "custom" if is_finite else f"float {float(value)}"


def quotable_items(
    variables: dict[str, Any], items: dict[str, Any], runs_code: bool = True
) -> Iterator[tuple[str, tuple[str, str]]]:
    """Yield each of these items and attributes that exists and can be quoted, as `quotable_values` does.

    Without `runs_code`, pass over those that only a method of the demo's objects could give.
    """
    for typed, (name, steps) in items.items():
        with suppress(Exception):
            value = variables[name]
            for kind, key in steps:
                value = _item(value, key, runs_code) if kind == "item" else _attribute(value, key, runs_code)
            for _, recorded in quotable_values({"item": value}):
                yield typed, recorded


def _item(container: Any, key: Any, runs_code: bool) -> Any:
    key = tuple(key) if isinstance(key, list) else key  # JSON has turned a tuple into a list.
    if isinstance(container, dict) and key not in container:
        raise KeyError(key)  # A `defaultdict` would make the item up.
    has_known_type = type(container).__module__ in ("builtins", "collections", "numpy")
    is_plain = has_known_type or isinstance(container, tuple)
    # Another type's `__getitem__` may be the demo's own code.
    if not runs_code and not is_plain:
        raise LookupError(key)
    return container[key]


def _attribute(owner: Any, name: str, runs_code: bool) -> Any:
    is_plain = type(owner).__module__ in ("builtins", "numpy") or name in getattr(type(owner), "_fields", ())
    return getattr(owner, name) if runs_code or is_plain else vars(owner)[name]
