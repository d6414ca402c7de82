"""The colours and type styles that a terminal's escape codes give to printed text."""

import colorsys
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

STYLE_CODE = re.compile(r"\x1b\[([\d;:]{0,100})m")
COLORS = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")  # In the order of the codes.
HUES = ("red", "yellow", "green", "cyan", "blue", "magenta")  # In the order of the colour wheel.
CUBE_LEVELS = (0, 95, 135, 175, 215, 255)  # The colours 16 to 231 mix red, green and blue in these amounts.
EFFECTS = {1: "bold", 2: "faint", 3: "italic", 4: "underline", 7: "inverse", 9: "struck"}
ENDED_EFFECTS = {22: {"bold", "faint"}, 23: {"italic"}, 24: {"underline"}, 27: {"inverse"}, 29: {"struck"}}
TEXT_CODES = (*range(30, 40), *range(90, 98))
BACKGROUND_CODES = (*range(40, 50), *range(100, 108))


class ColoredText(str):
    """Text without escape codes. `styles` has the CSS classes of each character, or is empty."""

    styles: Sequence[str]

    def __new__(cls, text: str, styles: Sequence[str] = ()) -> "ColoredText":
        colored = super().__new__(cls, text)
        colored.styles = styles
        return colored

    def part(self, start: int, end: int) -> "ColoredText":
        return ColoredText(self[start:end], self.styles[start:end])

    def lines(self) -> list["ColoredText"]:
        """Return the lines, with their line breaks."""
        lines = []
        start = 0
        for line in self.splitlines(keepends=True):
            lines.append(self.part(start, start + len(line)))
            start += len(line)
        return lines

    def spans(self) -> Iterator[tuple[str, str]]:
        """Yield each stretch of one style, as its text and its CSS classes."""
        if not self.styles:
            yield str(self), ""
        start = 0
        for classes, characters in groupby(self.styles):
            end = start + len(list(characters))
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
        """The CSS classes of this style, which `site-gen.css` makes readable in both colour schemes."""
        names = sorted(self.effects - {"inverse"})
        color, background = self.color, self.background
        if "inverse" in self.effects:
            color, background = background, color or "black"
        if color:
            names.append(color)
        if background:
            names.append(f"on-{background}")
        return " ".join(f"ansi-{name}" for name in names)

    def after(self, parameters: str) -> "Style":
        """Return the style after an escape code with these parameters, such as "1;31"."""
        style = self
        remaining = iter(parameters.split(";"))
        for parameter in remaining:
            code, *details = parameter.split(":")
            if len(details) == 5:  # In 38:2::R:G:B, a colour space stands before the amounts.
                del details[1]
            # A colour's arguments follow its code after colons, or else they are the next parameters.
            arguments = iter(details) if details else remaining
            style = style._after_code(_number(code), map(_number, arguments))
        return style

    def _after_code(self, code: int, arguments: Iterator[int]) -> "Style":
        if code == 0:
            return Style()
        if code in EFFECTS:
            return replace(self, effects=self.effects | {EFFECTS[code]})
        if code in ENDED_EFFECTS:
            return replace(self, effects=self.effects - ENDED_EFFECTS[code])
        if code in TEXT_CODES:
            return replace(self, color=_color(code, arguments))
        if code in BACKGROUND_CODES:
            return replace(self, background=_color(code, arguments))
        return self


def _number(parameter: str) -> int:
    return int(parameter or 0)


def _color(code: int, arguments: Iterator[int]) -> str | None:
    """Return the name of the colour that a code sets, or None for the default. It may consume `arguments`."""
    digit = code % 10
    if digit < len(COLORS):
        return COLORS[digit]
    is_default = digit == 9
    if is_default:
        return None
    # The codes 38 and 48 take either a 5 and an index, or a 2 and the amounts of red, green and blue.
    is_indexed = next(arguments, None) == 5
    if is_indexed:
        return _indexed_color(next(arguments, 0))
    amounts = list(islice(arguments, 3))
    return _nearest_color(*amounts) if len(amounts) == 3 else None


def _indexed_color(index: int) -> str:
    """Return the name that is nearest to one of a terminal's 256 colours."""
    # The first 16 are the named colours and their bright forms, and the last 24 are greys from dark to light.
    if index < 16:
        return COLORS[index % 8]
    if index >= 232:
        return "black" if index < 244 else "white"
    red, rest = divmod(index - 16, 36)
    green, blue = divmod(rest, 6)
    return _nearest_color(CUBE_LEVELS[red], CUBE_LEVELS[green], CUBE_LEVELS[blue])


def _nearest_color(red: int, green: int, blue: int) -> str:
    """Return the name that is nearest to a colour. The exact one might be unreadable on the page."""
    hue, saturation, brightness = colorsys.rgb_to_hsv(red / 255, green / 255, blue / 255)
    if saturation < 0.2:
        return "black" if brightness < 0.5 else "white"
    return HUES[round(hue * len(HUES)) % len(HUES)]
