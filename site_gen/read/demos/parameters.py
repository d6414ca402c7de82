"""A script's parameters: the assignments that a reader can change with a slider or a menu."""

import ast
import io
import tokenize
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import TypeVar

from site_gen.cache import hash_of
from site_gen.problems import Place, Problem
from site_gen.read.demos.colab_forms import (
    PARAM_COMMENT,
    FormError,
    Menu,
    Slider,
    Value,
    form_in,
    is_literal,
    parse_expression,
)

MAX_VALUES = 12
NO_ASSIGNMENT_MESSAGE = (
    "a @param has to follow a top-level assignment of one number or string, such as RATE = 0.1"
)

Position = TypeVar("Position", int, Decimal)


@dataclass(frozen=True)
class Choice:
    """One value of a parameter."""

    name: str  # The parameter's name.
    label: str
    code: str  # The line of the assignment, with this value in it.

    @cached_property
    def id(self) -> str:
        """A short hash of the choice, which unlike the label is safe in a file name."""
        return hash_of(self)[:8]


@dataclass(frozen=True)
class Parameter:
    """A top-level assignment with a `# @param` comment, and the values that a reader can choose."""

    name: str
    line: int
    slider: Slider | None  # A menu has none.
    choices: tuple[Choice, ...]  # The build runs these values.
    default: Choice  # The value that the script assigns.
    before_value: str  # The text of the line before the value, such as `RATE = `.
    after_value: str
    takes_integers: bool
    menu: tuple[Choice, ...]  # All items of a menu, of which `choices` may be only a part.

    def literal(self, choice: Choice) -> str:
        """Return a choice's value as Python code: the line `RATE = 0.1  # @param …` gives `0.1`."""
        return choice.code.removeprefix(self.before_value).removesuffix(self.after_value)

    def labels_not_run(self) -> Iterator[str]:
        """Yield the label of each menu item, or of each slider position, that the build does not run."""
        if not self.slider:  # The parameter has a menu.
            yield from (choice.label for choice in self.menu if choice not in self.choices)
            return
        positions_that_run = {Decimal(choice.label) for choice in self.choices}
        for index in range(self.slider.count):
            position = self.slider.position(index)
            if position not in positions_that_run:
                yield f"{position.normalize():f}"  # This has no trailing zeros and no exponent.

    @property
    def other_choices(self) -> list[Choice]:
        """The choices other than the default."""
        return [choice for choice in self.choices if choice != self.default]


@dataclass(frozen=True)
class LiteralAssignment:
    """A top-level assignment of a literal to a name, and the line on which the literal stands."""

    name: str
    value: Value
    line_number: int
    line: str
    before_value: str  # The text of the line before the value, such as `RATE = `.
    after_value: str

    def choice(self, value: Value) -> Choice:
        """Return the choice that assigns a value. For the script's own value, its line stays as typed."""
        if value == self.value:
            return Choice(self.name, label=str(self.value), code=self.line)
        code = self.before_value + _as_code(value) + self.after_value
        return Choice(self.name, label=str(value), code=code)


def find_parameters(
    source: str, tree: ast.Module, place_of: Callable[[int], Place]
) -> tuple[tuple[Parameter, ...], tuple[Problem, ...]]:
    """Return the parameters that `# @param` comments declare, and a warning for each unusable one."""
    if not PARAM_COMMENT.search(source):  # Most scripts are spared the tokenizer.
        return (), ()

    parameters: dict[str, Parameter] = {}
    warnings = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type != tokenize.COMMENT:
            continue
        line, _ = token.start
        follows_code = not token.line.lstrip().startswith("#")
        try:
            slider_or_menu = form_in(token.string, follows_code)
            if not slider_or_menu:
                continue
            parameter = _parameter_on_line(slider_or_menu, line, source, tree)
            if not parameter:  # The comment is valid, but offers no choice, as with a menu of one item.
                continue
            if parameter.name in parameters:
                raise FormError(f"{parameter.name} has a @param already; rename one, or remove this one")
            parameters[parameter.name] = parameter
        except FormError as error:
            warnings.append(Problem(place_of(line), f"this line gets no control: {error}"))
    return tuple(parameters.values()), tuple(warnings)


def _parameter_on_line(form: Slider | Menu, line: int, source: str, tree: ast.Module) -> Parameter | None:
    """Return the parameter for the assignment on a line, or None if the form offers nothing to choose.

    Raise `FormError` if the form does not fit that line.
    """
    assignment = _literal_assignment_on_line(line, source, tree)
    if assignment is None:
        if isinstance(form, Menu) and form.is_raw:  # Colab lets a menu with `type:"raw"` follow any code.
            return None
        raise FormError(NO_ASSIGNMENT_MESSAGE)

    default = assignment.value
    if isinstance(form, Slider):
        values_to_run = _slider_values(form, default)
        takes_integers = form.is_whole and isinstance(default, int)
        return _parameter(assignment, values_to_run, slider=form, takes_integers=takes_integers)
    menu_items = _menu_items(form, default)
    values_to_run = _menu_values(menu_items, default)
    return _parameter(assignment, values_to_run, menu_items=menu_items)


def _parameter(
    assignment: LiteralAssignment,
    values_to_run: Sequence[Value],
    slider: Slider | None = None,
    takes_integers: bool = False,
    menu_items: Sequence[Value] = (),
) -> Parameter | None:
    """Return the parameter for an assignment, or None if it has too few values to choose from.

    `slider` and `takes_integers` are given for a slider, and `menu_items` for a menu.
    """
    if len(values_to_run) < 2:
        return None
    # Two positions of a slider with tiny steps can be the same float, and so the same choice.
    distinct_choices = dict.fromkeys(assignment.choice(value) for value in values_to_run)
    return Parameter(
        name=assignment.name,
        line=assignment.line_number,
        slider=slider,
        choices=tuple(distinct_choices),
        default=assignment.choice(assignment.value),
        before_value=assignment.before_value,
        after_value=assignment.after_value,
        takes_integers=takes_integers,
        menu=tuple(assignment.choice(item) for item in menu_items),
    )


def _literal_assignment_on_line(line: int, source: str, tree: ast.Module) -> LiteralAssignment | None:
    """Return the assignment such as `RATE = 0.1` that is a line's only top-level statement, or else None."""
    # A formatter may have spread the assignment over several lines, of which `line` can be any.
    statements = [node for node in tree.body if node.lineno <= line <= (node.end_lineno or node.lineno)]
    match statements:
        case [ast.Assign(targets=[ast.Name(id=name)], value=value_node)]:
            return _literal_assignment(name, value_node, source)
        case [ast.AnnAssign(target=ast.Name(id=name), value=value_node)] if value_node:
            return _literal_assignment(name, value_node, source)
    return None


def _literal_assignment(name: str, value_node: ast.expr, source: str) -> LiteralAssignment | None:
    """Return the assignment of a value to a name, or None unless the value is a literal on one line."""
    is_on_one_line = value_node.lineno == value_node.end_lineno
    if not is_literal(value_node) or not is_on_one_line:
        return None

    value_line = source.split("\n")[value_node.lineno - 1]
    line_bytes = value_line.encode()  # The columns of `ast` count bytes.
    return LiteralAssignment(
        name=name,
        value=ast.literal_eval(value_node),
        line_number=value_node.lineno,
        line=value_line,
        before_value=line_bytes[: value_node.col_offset].decode(),
        after_value=line_bytes[value_node.end_col_offset :].decode(),
    )


def _slider_values(slider: Slider, default: Value) -> Sequence[Value]:
    """Return at most `MAX_VALUES` positions of a slider, including `default`, the value in the script."""
    if not isinstance(default, int | float) or isinstance(default, bool):
        raise FormError(f"a slider moves a number, and {default!r} is none; for words, write a menu")
    positions = [slider.position(index) for index in _evenly_spaced_indexes(slider.count)]
    default_position = Decimal(repr(default))  # `Decimal("0.1")` is exact, while `Decimal(0.1)` is not.
    positions = _with_default(default_position, positions)
    if isinstance(default, int) and all(position == int(position) for position in positions):
        return [int(position) for position in positions]
    return [float(position) for position in positions]


def _menu_values(items: list[Value], default: Value) -> Sequence[Value]:
    """Return at most `MAX_VALUES` of a menu's items. The item `default` is always kept."""
    if not items:
        return []
    indexes = _evenly_spaced_indexes(len(items))
    indexes = _with_default(items.index(default), indexes)
    return [items[index] for index in indexes]


def _menu_items(menu: Menu, default: Value) -> list[Value]:
    """Return the distinct items of a menu, including `default`, the value in the script.

    The items of a raw menu are code. If any of them is not a literal, return no items.
    """
    items = list(menu.items)
    if menu.is_raw:
        literals = _unquoted_items(items)
        if literals is None:
            return []
        items = literals
    elif not isinstance(default, str) and default not in items:
        # Colab writes even numbers in quotes: in `N = 4  # @param ["4", "8"]`, the items mean 4 and 8.
        items = _unquoted_items(items) or items

    if default not in items:
        items.insert(0, default)
    return list(dict.fromkeys(items))


def _unquoted_items(items: list[Value]) -> list[Value] | None:
    """Return the items with each string read as a Python literal, or None if a string is not one.

    `["8", 4]` gives `[8, 4]`, and `["np.pi"]` gives None.
    """
    values = []
    for item in items:
        code = item if isinstance(item, str) else repr(item)
        node = parse_expression(code)
        if node is None or not is_literal(node):
            return None
        values.append(ast.literal_eval(node))
    return values


def _evenly_spaced_indexes(count: int) -> list[int]:
    """Return at most `MAX_VALUES` indexes below `count`, evenly spaced from the first to the last."""
    last_index = count - 1
    gap_count = MAX_VALUES - 1
    indexes = [_rounded_quotient(last_index * step, gap_count) for step in range(MAX_VALUES)]
    return sorted(set(indexes))  # If `count` is small, several steps land on the same index.


def _rounded_quotient(dividend: int, divisor: int) -> int:
    """Return the integer nearest to `dividend / divisor`. Unlike a float, it is exact at any size."""
    half_divisor = divisor // 2
    return (dividend + half_divisor) // divisor


def _with_default(default: Position, positions: list[Position]) -> list[Position]:
    """Return the sorted positions with `default` added.

    If that would exceed `MAX_VALUES`, `default` replaces the nearest position between the two ends.
    """
    all_positions = set(positions) | {default}
    if len(all_positions) > MAX_VALUES:
        inner_positions = positions[1:-1]
        nearest_position = min(inner_positions, key=lambda position: abs(position - default))
        all_positions.remove(nearest_position)
    return sorted(all_positions)


def _as_code(value: Value) -> str:
    """Return a value as a Python literal, with double quotes where possible, as Colab writes it."""
    code = repr(value)
    if isinstance(value, str) and '"' not in value:
        without_quotes = code[1:-1]
        return f'"{without_quotes}"'
    return code
