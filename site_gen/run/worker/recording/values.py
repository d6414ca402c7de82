"""The variables that prose can quote. `verify` also runs this file's text in the last cell of a notebook."""

import enum
import math
import numbers
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

MAX_VALUE_LENGTH = 200  # Prose can quote no value with more characters.
# This matches the names that Python and IPython assign, such as `__name__`, `_`, `_ii`, `_3` and `_i3`.
INTERNAL_NAME = re.compile(r"__|_(?:i*|i?\d+)$")
# The keys are NumPy's codes for the kinds of numbers, as in `dtype.kind`.
PYTHON_TYPE_OF_DTYPE = {"b": bool, "i": int, "u": int, "f": float, "c": complex}


def quotable_values(variables: dict[str, Any]) -> Iterator[tuple[str, tuple[str, str]]]:
    """Yield the name of each number and short string, with its kind and its text.

    The text is what prose shows with no format. The kind says how to apply a format after the demo has ended:
    "str", a number's type and exact digits such as "float 0.5", or "custom" if only the object itself can.
    """
    for name, value in list(variables.items()):
        with suppress(Exception):  # A demo's objects can raise anything when they are asked.
            if INTERNAL_NAME.match(name):
                continue
            kind_and_text = _kind_and_text(value)
            if kind_and_text:
                yield name, kind_and_text


def _kind_and_text(value: Any) -> tuple[str, str] | None:
    """Return a value's kind and text as `quotable_values` describes them, or None if it cannot be quoted."""
    kind = _kind_of(value)
    if not kind:
        return None
    text = _text_of(value)
    if len(text) > MAX_VALUE_LENGTH:
        return None
    plain_text = str.__str__(text)  # The text may be an instance of a subclass of `str`.
    return kind, plain_text


def _text_of(value: Any) -> str:
    """Return `format(value)`, except that a 32-bit 0.1 reads as it is printed, not as 0.10000000149011612."""
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.inexact | numpy.ndarray):
        return str(value)
    return format(value)


def _kind_of(value: Any) -> str | None:
    """Return the kind of a value, such as "str" or "float 0.5", or None if prose cannot quote the value.

    The kind depends on the value's `__format__`, so a subclass counts as its base unless it overrides that.
    """
    format_method: object = type(value).__format__
    numpy = sys.modules.get("numpy")  # A demo that has not imported a module has no value of its types.
    if numpy and format_method is numpy.ndarray.__format__:
        if value.shape != ():
            return None
        scalar = value[()]  # An array without dimensions holds a single value.
        return _kind_of(scalar)
    if numpy and format_method is numpy.generic.__format__:
        return _numpy_kind(value, numpy)

    if format_method is str.__format__:
        # A subclass, such as an enum of strings, can read differently from the string that it holds.
        reads_as_its_content = format(value) == str.__str__(value)
        return "str" if reads_as_its_content else "custom"
    if format_method is complex.__format__:
        return f"complex {complex.__repr__(value)}"
    number_kind = _number_kind(value)
    if number_kind:
        return number_kind

    if isinstance(value, enum.Enum) and format_method is enum.Enum.__format__:
        return "str"
    if isinstance(value, str | enum.Enum):
        return "custom"
    return None


def _numpy_kind(value: Any, numpy: Any) -> str | None:
    """Return the kind of a NumPy scalar, which is formatted as the nearest Python number, or as its text."""
    is_duration_or_date = value.dtype.kind in ("m", "M")
    if is_duration_or_date:
        is_missing = numpy.isnat(value)  # NaT, or "not a time", is the NaN of these types.
        return None if is_missing else "str"
    python_type = PYTHON_TYPE_OF_DTYPE.get(value.dtype.kind)
    if not python_type:
        return None
    return _kind_of(python_type(value))


def _number_kind(value: Any) -> str | None:
    """Return the kind of a real number, such as "int 3" or "Fraction 1/3", or None for any other value."""
    format_method: object = type(value).__format__
    if format_method is int.__format__:
        type_name = "bool" if isinstance(value, bool) else "int"
        return f"{type_name} {value:d}"
    if format_method is float.__format__:
        return f"float {float.__repr__(value)}"

    # A demo that has not imported a module has no value of its types.
    decimal = sys.modules.get("decimal")
    if decimal and format_method is decimal.Decimal.__format__:
        return f"Decimal {decimal.Decimal(value)} {decimal.getcontext().rounding}"
    fractions = sys.modules.get("fractions")
    if fractions and isinstance(value, fractions.Fraction) and format_method is fractions.Fraction.__format__:
        return f"Fraction {value.numerator}/{value.denominator}"

    # Any number that is left has a `__format__` of its own.
    is_decimal = decimal and isinstance(value, decimal.Decimal)
    if not is_decimal and not isinstance(value, numbers.Real):
        return None
    is_finite = value == value and value not in (math.inf, -math.inf)  # Only NaN differs from itself.
    return "custom" if is_finite else f"float {float(value)}"


def quotable_items(
    variables: dict[str, Any], items: dict[str, Any], *, may_run_code: bool = True
) -> Iterator[tuple[str, tuple[str, str]]]:
    """Yield each of these items and attributes that exists and can be quoted, as `quotable_values` does.

    `items` maps an expression such as "scores[0]" to the name of its variable and the steps from there, here
    one step ("item", 0). Without `may_run_code`, those that only a method of the demo could give are skipped.
    """
    for expression, (variable_name, steps) in items.items():
        with suppress(Exception):  # The item may be missing, and a demo's objects can raise anything.
            value = variables[variable_name]
            for step_kind, key in steps:
                if step_kind == "item":
                    value = _read_item(value, key, may_run_code=may_run_code)
                else:
                    value = _read_attribute(value, key, may_run_code=may_run_code)
            kind_and_text = _kind_and_text(value)
            if kind_and_text:
                yield expression, kind_and_text


def _read_item(container: Any, key: Any, *, may_run_code: bool) -> Any:
    """Return `container[key]`. Raise `LookupError` if it is missing, or needs code that may not run."""
    if isinstance(key, list):
        key = tuple(key)  # JSON has turned a tuple into a list.
    if isinstance(container, dict) and key not in container:
        raise KeyError(key)  # A `defaultdict` would make the item up.

    # Any other type's `__getitem__` may be the demo's own code.
    has_known_type = type(container).__module__ in ("builtins", "collections", "numpy")
    is_safe_to_read = has_known_type or isinstance(container, tuple)
    if not may_run_code and not is_safe_to_read:
        raise LookupError(key)
    return container[key]


def _read_attribute(owner: Any, name: str, *, may_run_code: bool) -> Any:
    """Return an attribute of an object. Without `may_run_code`, fail rather than call a property."""
    has_known_type = type(owner).__module__ in ("builtins", "numpy")
    is_named_tuple_field = name in getattr(type(owner), "_fields", ())
    if may_run_code or has_known_type or is_named_tuple_field:
        return getattr(owner, name)
    return vars(owner)[name]
