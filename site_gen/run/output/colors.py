"""The colours and type styles that a terminal's escape codes give to printed text."""

import colorsys
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

# This matches an escape code that sets the style, such as "\x1b[1;31m". Its parameters are "1;31".
STYLE_CODE = re.compile(r"\x1b\[(?P<parameters>[\d;:]{0,100})m")
COLORS = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")  # In the order of the codes.
HUES = ("red", "yellow", "green", "cyan", "blue", "magenta")  # In the order of the colour wheel.
CUBE_LEVELS = (0, 95, 135, 175, 215, 255)  # The colours 16 to 231 mix red, green and blue in these amounts.
EFFECTS = {1: "bold", 2: "faint", 3: "italic", 4: "underline", 7: "inverse", 9: "struck"}
ENDED_EFFECTS = {22: {"bold", "faint"}, 23: {"italic"}, 24: {"underline"}, 27: {"inverse"}, 29: {"struck"}}
TEXT_CODES = (*range(30, 40), *range(90, 98))
BACKGROUND_CODES = (*range(40, 50), *range(100, 108))
RESET_CODE = 0
DEFAULT_COLOR_CODES = (39, 49)  # These restore the default colour of the text and of the background.
CUSTOM_COLOR_CODES = (38, 48)  # These take their colour from the arguments that follow them.
INDEXED_COLOR_MODE = 5  # In 38;5;N, the number N is one of a terminal's 256 colours.
# Of those 256, the named colours and their bright forms come first, then the mixed ones, and then the greys.
FIRST_MIXED_INDEX = 16
FIRST_GREY_INDEX = 232
FIRST_LIGHT_GREY_INDEX = 244
GREY_SATURATION = 0.2  # A colour with less saturation counts as a grey.


class ColoredText(str):
    """Text without escape codes. `styles` has the CSS classes of each character, or is empty."""

    styles: Sequence[str]

    def __new__(cls, text: str, styles: Sequence[str] = ()) -> "ColoredText":
        """`styles` has the CSS classes of each character, or is empty for plain text."""
        colored_text = super().__new__(cls, text)
        colored_text.styles = styles
        return colored_text

    def part(self, start: int, end: int) -> "ColoredText":
        """Return `self[start:end]` with its styles."""
        return ColoredText(self[start:end], self.styles[start:end])

    def lines(self) -> list["ColoredText"]:
        """Return the lines, with their line breaks and their styles."""
        lines = []
        start = 0
        for line in self.splitlines(keepends=True):
            end = start + len(line)
            lines.append(self.part(start, end))
            start = end
        return lines

    def spans(self) -> Iterator[tuple[str, str]]:
        """Yield each stretch of one style, as its text and its CSS classes."""
        if not self.styles:
            yield str(self), ""
            return
        start = 0
        for classes, equal_styles in groupby(self.styles):
            end = start + len(list(equal_styles))
            yield self[start:end], classes
            start = end


@dataclass(frozen=True)
class Style:
    """The style in which a terminal writes the next character."""

    color: str | None = None
    background: str | None = None
    effects: frozenset[str] = frozenset()

    @property
    def classes(self) -> str:
        """Return the CSS classes of this style, such as "ansi-bold ansi-red". `site-gen.css` defines them."""
        if "inverse" in self.effects:
            color = self.background
            # Inverse text always has a background, so black stands in for the default text colour.
            background: str | None = self.color or "black"
        else:
            color = self.color
            background = self.background

        names = sorted(self.effects - {"inverse"})
        if color:
            names.append(color)
        if background:
            names.append(f"on-{background}")
        return " ".join(f"ansi-{name}" for name in names)

    def after_escape_code(self, parameters: str) -> "Style":
        """Return the style after an escape code with these parameters, such as "1;31" for bold and red."""
        style = self
        for code, arguments in _codes_with_arguments(parameters):
            style = style._after_code(code, arguments)
        return style

    def _after_code(self, code: int, arguments: list[str]) -> "Style":
        """Return the style after one number of an escape code. Only a colour's code uses `arguments`."""
        if code == RESET_CODE:
            return Style()
        if code in EFFECTS:
            return replace(self, effects=self.effects | {EFFECTS[code]})
        if code in ENDED_EFFECTS:
            return replace(self, effects=self.effects - ENDED_EFFECTS[code])
        if code in TEXT_CODES:
            return replace(self, color=_color_of_code(code, arguments))
        if code in BACKGROUND_CODES:
            return replace(self, background=_color_of_code(code, arguments))
        return self


def _codes_with_arguments(parameters: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each code in an escape code's parameters, with its arguments.

    Both "1;38;5;200" and "1;38:5:200" give `(1, [])` and `(38, ["5", "200"])`.
    """
    unread_parameters = parameters.split(";")
    while unread_parameters:
        code_text, *after_colons = unread_parameters.pop(0).split(":")
        code = _parse_number(code_text)
        match after_colons:
            case [] if code in CUSTOM_COLOR_CODES:  # This is the form 38;5;N or 38;2;R;G;B.
                count = 2 if _has_indexed_mode(unread_parameters) else 4
                yield code, unread_parameters[:count]
                del unread_parameters[:count]
            case [mode, _color_space, red, green, blue]:  # This is the form 38:2::R:G:B.
                yield code, [mode, red, green, blue]
            case _:  # This is a code without arguments, or a form such as 38:5:N.
                yield code, after_colons


def _has_indexed_mode(arguments: list[str]) -> bool:
    """Return whether the arguments of the code 38 or 48 start with the 5 of the form 38;5;N."""
    return bool(arguments) and _parse_number(arguments[0]) == INDEXED_COLOR_MODE


def _parse_number(parameter: str) -> int:
    """Return the number in a parameter of an escape code, up to any colon. An empty one counts as 0."""
    digits, _, _ = parameter.partition(":")
    return int(digits) if digits else 0


def _color_of_code(code: int, arguments: list[str]) -> str | None:
    """Return the name of the colour that a code sets, or None for the default. 31 and 41 give "red"."""
    if code in DEFAULT_COLOR_CODES:
        return None
    if code in CUSTOM_COLOR_CODES:
        return _custom_color(arguments)
    return COLORS[code % 10]  # The tens only choose between text and background, and normal and bright.


def _custom_color(arguments: list[str]) -> str | None:
    """Return the name of the colour nearest to the arguments of the code 38 or 48, or None if too few.

    They are a mode and its numbers: 5 and an index, or else 2 and the amounts of red, green and blue. Any
    unknown mode is read like 2.
    """
    numbers = [_parse_number(argument) for argument in arguments[1:]]
    if _has_indexed_mode(arguments):
        index = numbers[0] if numbers else 0
        return _indexed_color(index)
    if len(numbers) < 3:
        return None
    red, green, blue = numbers[:3]
    return _nearest_color(red, green, blue)


def _indexed_color(index: int) -> str:
    """Return the name that is nearest to one of a terminal's 256 colours."""
    if index < FIRST_MIXED_INDEX:
        return COLORS[index % len(COLORS)]  # The indexes 8 to 15 are the bright forms of 0 to 7.
    if index >= FIRST_GREY_INDEX:
        return "black" if index < FIRST_LIGHT_GREY_INDEX else "white"

    # A mixed colour's position is a number of three digits in base 6: its levels of red, green and blue.
    base = len(CUBE_LEVELS)
    red_and_green, blue = divmod(index - FIRST_MIXED_INDEX, base)
    red, green = divmod(red_and_green, base)
    return _nearest_color(CUBE_LEVELS[red], CUBE_LEVELS[green], CUBE_LEVELS[blue])


def _nearest_color(red: int, green: int, blue: int) -> str:
    """Return the name of the basic colour that is nearest to an RGB colour.

    A page shows only the basic colours, since an arbitrary one might be unreadable on its background.
    """
    hue, saturation, brightness = colorsys.rgb_to_hsv(red / 255, green / 255, blue / 255)
    if saturation < GREY_SATURATION:
        return "black" if brightness < 0.5 else "white"
    # A hue runs from 0 to 1 around the colour wheel, and both ends are red.
    nearest_index = round(hue * len(HUES))
    return HUES[nearest_index % len(HUES)]
