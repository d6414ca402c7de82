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
    """Yield `(name, (kind, text))` for each variable that holds a number or a short string.

    For `x = 0.5` this gives `("x", ("float 0.5", "0.5"))`. The text is what prose shows without a format.
    The kind lets the builder apply a format after the demo has ended, as `_kind_of` describes.
    """
    # The loop goes over a copy, since the demo's threads and methods can add variables meanwhile.
    for name, value in list(variables.items()):
        with suppress(Exception):  # A demo's objects can raise anything when they are asked.
            if INTERNAL_NAME.match(name):
                continue
            kind_and_text = _kind_and_text(value)
            if kind_and_text:
                yield name, kind_and_text


def _kind_and_text(value: Any) -> tuple[str, str] | None:
    """Return a value's kind and the text that prose shows for it, or None if prose cannot quote it.

    The builder rebuilds the value from its kind, which for a number is its type and its exact digits.
    """
    kind = _kind_of(value)
    if not kind:
        return None
    text = _text_of(value)
    if len(text) > MAX_VALUE_LENGTH:
        return None
    return kind, _as_plain_string(text)  # A `__format__` method may have returned a subclass of `str`.


def _as_plain_string(string: str) -> str:
    """Return a string's characters as a plain `str`, even if it is of a subclass with its own `__str__`."""
    return str.__str__(string)


def _text_of(value: Any) -> str:
    """Return the text that prose shows for a value when it gives no format."""
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.inexact | numpy.ndarray):
        return str(value)  # `format` would show NumPy's 32-bit 0.1 as 0.10000000149011612.
    return format(value)


def _kind_of(value: Any) -> str | None:
    """Return what the builder needs to format a value, as with `.2f`, or None if prose cannot quote it.

    This "kind" is "str" for "abc", "float 0.5" for 0.5, and "custom" if the builder cannot imitate the value.
    """
    numpy = sys.modules.get("numpy")  # A demo that has not imported a module has no value of its types.
    if numpy and _formats_like(numpy.ndarray, value):
        return _array_kind(value)
    if numpy and _formats_like(numpy.generic, value):
        return _numpy_scalar_kind(value, numpy)
    if _formats_like(str, value):
        # A subclass, such as an enum of strings, can read differently from the string that it holds.
        reads_as_its_content = format(value) == _as_plain_string(value)
        return "str" if reads_as_its_content else "custom"

    # Numbers are tested before enums, so that a member of an `IntEnum` counts as a number.
    number_kind = _standard_number_kind(value) or _custom_number_kind(value)
    if number_kind:
        return number_kind
    if isinstance(value, enum.Enum) and _formats_like(enum.Enum, value):
        return "str"  # A plain enum applies a format to its text, such as "Color.RED", as a string does.
    if isinstance(value, str | enum.Enum):
        return "custom"  # This string or enum has a `__format__` of its own.
    return None


def _formats_like(known_type: Any, value: Any) -> bool:
    """Return whether a value's class is `known_type`, or at least has the same `__format__` method."""
    format_method: object = type(value).__format__
    return format_method is known_type.__format__


def _array_kind(array: Any) -> str | None:
    """Return the kind of the single value in a NumPy array without dimensions, or None for other arrays."""
    if array.shape != ():
        return None
    single_value = array[()]
    return _kind_of(single_value)


def _numpy_scalar_kind(value: Any, numpy: Any) -> str | None:
    """Return the kind of a NumPy scalar. A number counts as Python's, and a date or duration as a string."""
    is_duration_or_date = value.dtype.kind in ("m", "M")
    if is_duration_or_date:
        is_missing = numpy.isnat(value)  # NaT, or "not a time", is the NaN of these types.
        return None if is_missing else "str"
    python_type = PYTHON_TYPE_OF_DTYPE.get(value.dtype.kind)
    if not python_type:
        return None
    return _kind_of(python_type(value))


def _standard_number_kind(value: Any) -> str | None:
    """Return a kind such as "int 3" or "Fraction 1/3" if a value formats like a standard number, or None."""
    if _formats_like(int, value):
        type_name = "bool" if isinstance(value, bool) else "int"
        return f"{type_name} {value:d}"
    # A subclass's own `repr` may give more than the digits, as in "np.float64(0.5)", so it is bypassed.
    if _formats_like(float, value):
        return f"float {float.__repr__(value)}"
    if _formats_like(complex, value):
        return f"complex {complex.__repr__(value)}"

    # A demo that has not imported a module has no value of its types.
    decimal = sys.modules.get("decimal")
    if decimal and _formats_like(decimal.Decimal, value):
        rounding_mode = decimal.getcontext().rounding  # A format such as `.2f` rounds by this mode.
        return f"Decimal {decimal.Decimal(value)} {rounding_mode}"
    fractions = sys.modules.get("fractions")
    # Before Python 3.12, `Fraction` has the `__format__` of `object`, so the type has to be tested too.
    if fractions and isinstance(value, fractions.Fraction) and _formats_like(fractions.Fraction, value):
        return f"Fraction {value.numerator}/{value.denominator}"
    return None


def _custom_number_kind(value: Any) -> str | None:
    """Return "custom" for a finite number with its own `__format__`, or None for what is no real number.

    NaN and the infinities give "float nan", "float inf" and "float -inf", which the builder parses as floats.
    """
    decimal = sys.modules.get("decimal")
    is_decimal = decimal and isinstance(value, decimal.Decimal)
    if not is_decimal and not isinstance(value, numbers.Real):
        return None
    number: Any = value
    is_finite = number == number and number not in (math.inf, -math.inf)  # Only NaN differs from itself.
    return "custom" if is_finite else f"float {float(number)}"


def quotable_items(
    variables: dict[str, Any], items: dict[str, Any], *, may_run_code: bool = True
) -> Iterator[tuple[str, tuple[str, str]]]:
    """Yield `(expression, (kind, text))` for each of the `items` that exists and that prose can quote.

    `items` has the variable and the steps for each expression: `{"scores[0]": ("scores", [("item", 0)])}`.
    Unless `may_run_code` is set, an item is skipped if reading it could call a method of the demo.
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
    """Return `container[key]`. Without `may_run_code`, fail rather than call the demo's code."""
    if isinstance(key, list):
        key = tuple(key)  # JSON has turned a tuple into a list.
    if isinstance(container, dict) and key not in container:
        raise KeyError(key)  # A `defaultdict` would make the item up.

    has_known_type = type(container).__module__ in ("builtins", "collections", "numpy")
    is_tuple = isinstance(container, tuple)  # This includes a named tuple that the demo has defined.
    if may_run_code or has_known_type or is_tuple:
        return container[key]
    raise LookupError(key)  # The container's `__getitem__` may be the demo's own code.


def _read_attribute(owner: Any, name: str, *, may_run_code: bool) -> Any:
    """Return an attribute. Without `may_run_code`, a demo's object yields only what it stores."""
    has_known_type = type(owner).__module__ in ("builtins", "numpy")
    is_named_tuple_field = name in getattr(type(owner), "_fields", ())
    if may_run_code or has_known_type or is_named_tuple_field:
        return getattr(owner, name)
    return vars(owner)[name]
