"""Colab's `# @param` comments: which of them ask for a slider or a menu, and with what values."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from math import isfinite

from site_gen.problems import suggestion

COMMENT = re.compile(r"#\s*@(?P<word>(?i:pa?ra?m\w*))[:\s]*(?P<form>.*)")
OTHER_TYPES = ("string", "number", "integer", "boolean", "date", "raw")
OTHER_FIELD = re.compile(rf"""\{{\s*\}}|\{{.*\btype["']?\s*:\s*["']?(?:{"|".join(OTHER_TYPES)})\b""")
SLIDER_OPTIONS = ("type", "min", "max", "step")
EXAMPLES = 'write {type:"slider", min:1, max:9, step:2} or ["one", "other"]'

Value = str | int | float | None


class FormError(Exception):
    """An error in one `# @param` comment."""


@dataclass(frozen=True)
class Slider:
    """The range of a slider, in decimals so that two steps of 0.1 from 0.1 give exactly 0.3."""

    low: Decimal
    high: Decimal
    step: Decimal

    @property
    def count(self) -> int:
        """The number of positions from `low` to `high`."""
        return int((self.high - self.low) / self.step) + 1

    @property
    def is_whole(self) -> bool:
        return all(number == int(number) for number in (self.low, self.high, self.step))


@dataclass(frozen=True)
class Menu:
    """The items of a drop-down menu."""

    items: tuple[Value, ...]
    is_raw: bool  # A string among the items is then a piece of code.


def form_in(comment: str, follows_code: bool) -> Slider | Menu | None:
    """Return the slider or menu that a comment asks for, or raise `FormError` if it is mistyped.

    Return None for Colab's other fields, for code that is commented out, and for Doxygen's `@param`.
    """
    found = COMMENT.search(comment) if follows_code else COMMENT.match(comment)
    if not found:
        return None
    text = found["form"]
    if OTHER_FIELD.match(text):
        return None
    names_slider = re.search(r"type\W+slider", text)
    looks_like_form = follows_code and text.startswith(("[", "{"))
    if not names_slider and not looks_like_form:
        return None
    if found["word"] != "param":
        raise FormError(f"'@{found['word']}' makes no control; did you mean '@param'?")

    # A form is Python's syntax, but for the comma that is missing between a menu and its options.
    match expression(text) or expression(re.sub(r"(.*\])\s*\{", r"\1, {", text)):
        case ast.Dict() as options:
            return _slider(_by_key(options))
        case ast.List() as menu:
            return _menu(menu, {})
        case ast.Tuple([ast.List() as menu, ast.Dict() as options]):
            return _menu(menu, _by_key(options))
    raise FormError(f"this @param cannot be read; {EXAMPLES}")


def expression(code: str) -> ast.expr | None:
    """Return the syntax tree of a Python expression, or None if the code is not one."""
    with suppress(SyntaxError, ValueError, RecursionError):
        return ast.parse(code.strip(), mode="eval").body
    return None


def is_literal(node: ast.expr | None) -> bool:
    """Whether this is one finite number, a string, True, False or None."""
    match node:
        case ast.Constant(float(number)) | ast.UnaryOp(ast.USub() | ast.UAdd(), ast.Constant(float(number))):
            return isfinite(number)
        case ast.Constant(int() | str() | None) | ast.UnaryOp(ast.USub() | ast.UAdd(), ast.Constant(int())):
            return True
    return False


def _by_key(options: ast.Dict) -> dict[str, ast.expr]:
    """Return the values of a dict literal, keyed by its keys without their quotes."""
    pairs = zip(options.keys, options.values, strict=True)
    return {_word(key): value for key, value in pairs if key}


def _word(node: ast.expr | None) -> str:
    """Return a node's source without quotes, since Colab accepts a word with or without them."""
    return ast.unparse(node).strip("'") if node else ""


def _menu(menu: ast.List, options: dict[str, ast.expr]) -> Menu | None:
    """Return the menu for a list of literals, or None for a raw menu that holds other code."""
    is_raw = _word(options.get("type")) == "raw"
    if menu.elts and all(map(is_literal, menu.elts)):
        return Menu(tuple(ast.literal_eval(menu)), is_raw)
    if is_raw:  # Colab lets such a menu hold any code.
        return None
    raise FormError('the menu of a @param has to list numbers or quoted words, as in ["one", "other"]')


def _slider(options: dict[str, ast.expr]) -> Slider:
    """Return the slider that these options describe, or raise `FormError`."""
    if (kind := _word(options.get("type"))) != "slider":
        error = f"has the unknown type '{kind}'" if kind else "has no type"
        raise FormError(f"this @param {error}{suggestion(kind, ['slider', *OTHER_TYPES], EXAMPLES)}")
    for key in options:
        if key not in SLIDER_OPTIONS:
            raise FormError(f"a slider has no option '{key}'; it has min, max and step")
    low, high = _number("min", options), _number("max", options)
    step = _number("step", options) if "step" in options else Decimal(1)
    if low >= high:
        raise FormError("a slider's min has to be less than its max")
    if "step" not in options and step > high - low:
        raise FormError(f"this slider needs a step, such as step:{(high - low) / 4}, since the default is 1")
    if not 0 < step <= high - low:
        raise FormError(f"a slider's step has to be above 0 and at most max - min, but it is {step}")
    return Slider(low, high, step)


def _number(key: str, options: dict[str, ast.expr]) -> Decimal:
    """Return the number that a slider's option holds, or raise `FormError`."""
    value = ast.literal_eval(options[key]) if is_literal(options.get(key)) else None
    if type(value) not in (int, float):  # `isinstance` would let True and False pass.
        raise FormError(f"a slider needs a number as its {key}; {EXAMPLES}")
    return Decimal(repr(value))
