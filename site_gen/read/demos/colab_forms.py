"""Colab's `# @param` comments: which of them ask for a slider or a menu, and with what values."""

import ast
import re
from dataclasses import dataclass
from decimal import Decimal
from math import isfinite

from site_gen.problems import suggestion

# This matches `# @param [1, 2]`, and also misspellings such as `# @Params: [1, 2]`.
PARAM_COMMENT = re.compile(r"#\s*@(?P<word>(?i:pa?ra?m\w*))[:\s]*(?P<form>.*)")
OTHER_FIELD_TYPES = ("string", "number", "integer", "boolean", "date", "raw")
# This matches the start of a form that is no slider or menu, such as `{type:"string"}` or `{}`.
OTHER_FIELD = re.compile(rf"""\{{\s*\}}|\{{.*\btype["']?\s*:\s*["']?(?:{"|".join(OTHER_FIELD_TYPES)})\b""")
SLIDER_TYPE = re.compile(r"type\W+slider")  # This matches `type:"slider`.
# This matches the `[1, 2] {` of `[1, 2] {type:"raw"}`.
MENU_BEFORE_OPTIONS = re.compile(r"(?P<menu>.*\])\s*\{")
SLIDER_OPTIONS = ("type", "min", "max", "step")
FORM_EXAMPLES = 'write {type:"slider", min:1, max:9, step:2} or ["one", "other"]'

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
        """Whether both ends and the step are whole numbers."""
        return all(number == int(number) for number in (self.low, self.high, self.step))

    def position(self, index: int) -> Decimal:
        """Return the value that lies `index` steps above `low`."""
        return self.low + self.step * index


@dataclass(frozen=True)
class Menu:
    """The items of a drop-down menu."""

    items: tuple[Value, ...]
    is_raw: bool  # A string among the items is then a piece of code.


def form_in(comment: str, follows_code: bool) -> Slider | Menu | None:
    """Return the slider or menu that a comment asks for, or None. Raise `FormError` if it is mistyped.

    `follows_code` is false for a comment that has its line to itself.
    """
    if follows_code:
        match = PARAM_COMMENT.search(comment)
    else:
        # Here `@param` has to come first, since `# RATE = 0.1  # @param …` is code that is commented out.
        match = PARAM_COMMENT.match(comment)
    if not match or not _is_meant_as_control(match["form"], follows_code):
        return None
    if match["word"] != "param":  # The pattern also matches misspellings, such as `@Params`.
        raise FormError(f"'@{match['word']}' makes no control; did you mean '@param'?")
    return _parse_form(match["form"])


def _is_meant_as_control(form_text: str, follows_code: bool) -> bool:
    """Return whether the text after `@param` is an attempt at a slider or a menu.

    Colab's other fields, such as `{type:"string"}`, are not, and neither is Doxygen's `@param x The input`.
    """
    if OTHER_FIELD.match(form_text):
        return False
    if SLIDER_TYPE.search(form_text):
        return True
    # Any other list or dict counts only after code, and not in a comment that has its line to itself.
    return follows_code and form_text.startswith(("[", "{"))


def _parse_form(form_text: str) -> Slider | Menu | None:
    """Return the slider or menu that the text after `@param` describes, or raise `FormError`.

    Like `_parse_menu`, return None for a menu whose items are code.
    """
    tree = parse_expression(form_text)
    if tree is None:
        # A menu with options, such as `[1, 2] {type:"raw"}`, parses once a comma is put between the two.
        tree = parse_expression(MENU_BEFORE_OPTIONS.sub(r"\g<menu>, {", form_text))
    match tree:
        case ast.Dict() as options:
            return _parse_slider(_options_by_name(options))
        case ast.List() as menu:
            return _parse_menu(menu, options={})
        case ast.Tuple(elts=[ast.List() as menu, ast.Dict() as options]):
            return _parse_menu(menu, _options_by_name(options))
    raise FormError(f"this @param cannot be read; {FORM_EXAMPLES}")


def parse_expression(code: str) -> ast.expr | None:
    """Return the syntax tree of a Python expression, or None if the code is not one."""
    try:
        return ast.parse(code.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError):
        return None


def is_literal(node: ast.expr | None) -> bool:
    """Return whether a node is a finite number, which may have a sign, or a string, True, False or None."""
    match node:
        case ast.UnaryOp(op=ast.USub() | ast.UAdd(), operand=unsigned_node):
            return _is_finite_number(unsigned_node)
        case ast.Constant(value=str() | bool() | None):
            return True
    return _is_finite_number(node)


def _is_finite_number(node: ast.expr | None) -> bool:
    """Return whether a node is a constant integer or finite float. True and False are integers too."""
    if not isinstance(node, ast.Constant):
        return False
    if isinstance(node.value, float):
        return isfinite(node.value)
    return isinstance(node.value, int)


def _options_by_name(options: ast.Dict) -> dict[str, ast.expr]:
    """Return the value nodes of a dict literal, keyed by its keys without their quotes."""
    pairs = zip(options.keys, options.values, strict=True)
    # The key is None for a `**mapping` among the items.
    return {_unquoted_source(key): value for key, value in pairs if key}


def _unquoted_source(node: ast.expr | None) -> str:
    """Return a node's source without quotes, or "" for None. Colab accepts a word with or without quotes."""
    if node is None:
        return ""
    return ast.unparse(node).strip("'")


def _parse_menu(menu: ast.List, options: dict[str, ast.expr]) -> Menu | None:
    """Return the menu for a list of literals, or None for a raw menu that holds other code.

    Raise `FormError` for any other list.
    """
    is_raw = _unquoted_source(options.get("type")) == "raw"
    if menu.elts and all(is_literal(item) for item in menu.elts):
        items = ast.literal_eval(menu)
        return Menu(tuple(items), is_raw)
    if is_raw:  # Colab lets such a menu hold any code.
        return None
    raise FormError('the menu of a @param has to list numbers or quoted words, as in ["one", "other"]')


def _parse_slider(options: dict[str, ast.expr]) -> Slider:
    """Return the slider that these options describe, or raise `FormError`."""
    form_type = _unquoted_source(options.get("type"))
    if form_type != "slider":
        complaint = f"has the unknown type '{form_type}'" if form_type else "has no type"
        advice = suggestion(form_type, ["slider", *OTHER_FIELD_TYPES], FORM_EXAMPLES)
        raise FormError(f"this @param {complaint}{advice}")
    for name in options:
        if name not in SLIDER_OPTIONS:
            raise FormError(f"a slider has no option '{name}'; it has min, max and step")

    low = _number_option("min", options)
    high = _number_option("max", options)
    has_step = "step" in options
    step = _number_option("step", options) if has_step else Decimal(1)

    if low >= high:
        raise FormError("a slider's min has to be less than its max")
    width = high - low
    if not has_step and step > width:
        raise FormError(f"this slider needs a step, such as step:{width / 4}, since the default is 1")
    if not 0 < step <= width:
        raise FormError(f"a slider's step has to be above 0 and at most max - min, but it is {step}")
    return Slider(low, high, step)


def _number_option(name: str, options: dict[str, ast.expr]) -> Decimal:
    """Return the number that a slider's option holds, or raise `FormError`."""
    value = None
    if is_literal(options.get(name)):
        value = ast.literal_eval(options[name])
    if type(value) not in (int, float):  # `isinstance` would let True and False pass.
        raise FormError(f"a slider needs a number as its {name}; {FORM_EXAMPLES}")
    # `Decimal(0.1)` would have all the digits of the nearest float, while `Decimal("0.1")` is exact.
    return Decimal(repr(value))
