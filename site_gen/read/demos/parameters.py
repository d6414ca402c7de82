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
    COMMENT,
    FormError,
    Menu,
    Slider,
    Value,
    expression,
    form_in,
    is_literal,
)

MOST_VALUES = 12
NO_ASSIGNMENT = "a @param has to follow a top-level assignment of one number or string, such as RATE = 0.1"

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
    before: str  # The text of the line before the value, such as `RATE = `.
    after: str
    takes_integers: bool
    menu: tuple[Choice, ...]  # All items of a menu, of which `choices` may be only a part.

    def literal(self, choice: Choice) -> str:
        """Return a value as the line of the assignment has it."""
        return choice.code.removeprefix(self.before).removesuffix(self.after)

    def left_out(self) -> Iterator[str]:
        """Yield each item of the menu, or each step of the slider, that the build does not run."""
        if not self.slider:
            yield from (choice.label for choice in self.menu if choice not in self.choices)
            return
        built = {Decimal(choice.label) for choice in self.choices}
        for number in range(self.slider.count):
            step = self.slider.low + self.slider.step * number
            if step not in built:
                yield f"{step.normalize():f}"

    @property
    def others(self) -> list[Choice]:
        return [choice for choice in self.choices if choice != self.default]


def find_parameters(
    source: str, tree: ast.Module, place_of: Callable[[int], Place]
) -> tuple[tuple[Parameter, ...], tuple[Problem, ...]]:
    """Return the parameters that `# @param` comments declare, and a warning for each unusable one."""
    if not COMMENT.search(source):  # Most scripts are spared the tokenizer.
        return (), ()
    parameters: dict[str, Parameter] = {}
    warnings = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type != tokenize.COMMENT:
            continue
        line, _ = token.start
        follows_code = not token.line.lstrip().startswith("#")
        try:
            form = form_in(token.string, follows_code)
            if form and (parameter := _parameter(form, line, source, tree)):
                if parameter.name in parameters:
                    raise FormError(f"{parameter.name} has a @param already; rename one, or remove this one")
                parameters[parameter.name] = parameter
        except FormError as error:
            warnings.append(Problem(place_of(line), f"this line gets no control: {error}"))
    return tuple(parameters.values()), tuple(warnings)


def _parameter(form: Slider | Menu, line: int, source: str, tree: ast.Module) -> Parameter | None:
    """Return the parameter for the assignment on a line, or None if the form offers nothing to choose."""
    # A formatter may have spread the assignment over several lines, with the comment on any of them.
    on_line = [node for node in tree.body if node.lineno <= line <= (node.end_lineno or 0)]
    match on_line:
        case [ast.Assign([ast.Name(name)], node) | ast.AnnAssign(ast.Name(name), _, ast.expr() as node)] if (
            is_literal(node) and node.lineno == node.end_lineno
        ):
            default: Value = ast.literal_eval(node)
        case _ if isinstance(form, Menu) and form.is_raw:  # Colab lets this stand after any code.
            return None
        case _:
            raise FormError(NO_ASSIGNMENT)

    text = source.split("\n")[node.lineno - 1].encode()  # The columns of `ast` count bytes.
    before = text[: node.col_offset].decode()
    after = text[node.end_col_offset :].decode()

    def choice(value: Value) -> Choice:
        if value == default:
            return Choice(name, str(default), text.decode())
        return Choice(name, str(value), before + _as_code(value) + after)

    slider = form if isinstance(form, Slider) else None
    items = _menu_items(form, default) if isinstance(form, Menu) else []
    values = _slider_values(slider, default) if slider else _menu_values(items, default)
    if len(values) < 2:
        return None
    return Parameter(
        name=name,
        line=node.lineno,
        slider=slider,
        choices=tuple(dict.fromkeys(map(choice, values))),
        default=choice(default),
        before=before,
        after=after,
        takes_integers=bool(slider and slider.is_whole) and isinstance(default, int),
        menu=tuple(map(choice, items)),
    )


def _slider_values(slider: Slider, default: Value) -> Sequence[Value]:
    """Return at most `MOST_VALUES` positions of a slider, including the value in the script."""
    if not isinstance(default, int | float) or isinstance(default, bool):
        raise FormError(f"a slider moves a number, and {default!r} is none; for words, write a menu")
    stops = [slider.low + slider.step * n for n in _spread(slider.count)]
    stops = _including(Decimal(repr(default)), stops)
    are_whole = isinstance(default, int) and all(stop == int(stop) for stop in stops)
    return [int(stop) if are_whole else float(stop) for stop in stops]


def _menu_values(items: list[Value], default: Value) -> Sequence[Value]:
    """Return at most `MOST_VALUES` of a menu's items, including the value in the script."""
    if not items:
        return []
    indexes = _including(items.index(default), _spread(len(items)))
    return [items[index] for index in indexes]


def _menu_items(menu: Menu, default: Value) -> list[Value]:
    """Return the distinct items of a menu, with the value in the script. A menu of code has none."""
    items = list(menu.items)
    # Colab quotes every item that it adds to a menu, so the "8" beside a default of 4 is a number.
    may_be_quoted = not isinstance(default, str) and default not in items
    if menu.is_raw or may_be_quoted:
        nodes = [expression(item if isinstance(item, str) else repr(item)) for item in items]
        if all(map(is_literal, nodes)):
            items = [ast.literal_eval(node) for node in nodes if node]
        elif menu.is_raw:
            return []
    if default not in items:
        items.insert(0, default)
    return list(dict.fromkeys(items))


def _spread(count: int) -> list[int]:
    """Return at most `MOST_VALUES` indexes below `count`, evenly spaced from the first to the last."""
    gaps = MOST_VALUES - 1
    last = count - 1
    # Adding half of the divisor rounds each quotient to the nearest index.
    indexes = {(n * last + gaps // 2) // gaps for n in range(MOST_VALUES)}
    return sorted(indexes)


def _including(default: Position, positions: list[Position]) -> list[Position]:
    """Return the sorted positions with `default` added.

    If that would exceed `MOST_VALUES`, `default` replaces the nearest position between the two ends.
    """
    kept = set(positions) | {default}
    if len(kept) > MOST_VALUES:
        nearest = min(positions[1:-1], key=lambda position: abs(position - default))
        kept.remove(nearest)
    return sorted(kept)


def _as_code(value: Value) -> str:
    """Return a value as a Python literal, with double quotes where possible, as Colab writes it."""
    code = repr(value)
    return f'"{code[1:-1]}"' if isinstance(value, str) and '"' not in value else code
