"""Finds what each parameter changes, by comparing a demo's sections with those of its variants."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from site_gen import addresses
from site_gen.read.demos.parameters import Choice, Parameter
from site_gen.render.results.sections import Section
from site_gen.render.results.slots import Position


@dataclass(frozen=True)
class Control:
    """A parameter's slider or menu, with the outputs that it changes."""

    parameter: Parameter
    label: str  # The comment above the parameter's line, if there is one.
    changes: list[Position]
    position: Position  # On the demo's page the control stands below this item.

    def settings(self, demo: str, root: str, runs_in_browser: bool) -> dict[str, object]:
        """Return what `assets/demo/control.js` needs to know. Each choice that the build ran has a URL."""
        parameter = self.parameter
        choices = []
        for choice in self.offered(runs_in_browser):
            fields = {"label": choice.label, "literal": parameter.literal(choice)}
            if choice in parameter.others:
                fields["url"] = addresses.url(addresses.variant(demo, choice.id), root)
            choices.append(fields)
        settings: dict[str, object] = {"choices": choices, "default": parameter.default.label}
        if slider := parameter.slider:
            settings["range"] = {
                "min": float(slider.low),
                "max": float(slider.high),
                "step": float(slider.step),
                "takesIntegers": parameter.takes_integers,
            }
        return settings

    def offered(self, runs_in_browser: bool) -> tuple[Choice, ...]:
        """Return the control's choices. A browser can also run the menu items that a build leaves out."""
        if runs_in_browser and self.parameter.menu:
            return self.parameter.menu
        return self.parameter.choices

    @property
    def default_index(self) -> int:
        return self.parameter.choices.index(self.parameter.default)

    @property
    def longest_label(self) -> int:
        return max(len(choice.label) for choice in self.parameter.choices)


def control_for(
    parameter: Parameter, sections: Sequence[Section], variants: Mapping[Choice, Sequence[Section]]
) -> Control:
    """Return the control of a parameter.

    A control stands below the first figure that it changes, or else below the first other output. If it only
    adds or removes outputs, it stands at the end of the first such block, or else of its own.
    """
    runs = [variants[choice] for choice in parameter.others]
    changed: set[Position] = set()
    missing: set[Position] = set()
    for run in runs:
        changed.update(_changed_items(sections, run))
        missing.update(_missing_figures(sections, run))
    own_number = next(
        number for number, section in enumerate(sections) if parameter.line in section.block.statements
    )
    label = _comment_above(parameter, sections[own_number].block.code)

    figures = [(number, index) for number, index in changed if sections[number].shown[index].is_figure]
    if figures:
        position = min(figures)
    elif changed:
        position = min(changed)
    else:
        number = next(_resized_sections(sections, runs), own_number)
        position = number, len(sections[number].shown)
    return Control(parameter, label, sorted(changed | missing), position)


def _changed_items(sections: Sequence[Section], variant: Sequence[Section]) -> Iterator[Position]:
    """Yield the position of each item that a variant shows with another content."""
    for number, (section, other) in enumerate(zip(sections, variant, strict=True)):
        if section.varies:
            continue
        for index, other_index in other.counterparts.items():
            if other.shown[other_index].content != section.shown[index].content:
                yield number, index


def _missing_figures(sections: Sequence[Section], variant: Sequence[Section]) -> Iterator[Position]:
    """Yield the position of each figure that a variant does not draw, although it runs the figure's block."""
    for number, (section, other) in enumerate(zip(sections, variant, strict=True)):
        if not other.is_reached:
            continue
        for index, item in enumerate(section.shown):
            counterpart = other.counterparts.get(index)
            is_missing = counterpart is None or other.shown[counterpart].file_name != item.file_name
            if item.is_figure and is_missing:
                yield number, index


def _resized_sections(sections: Sequence[Section], runs: list[Sequence[Section]]) -> Iterator[int]:
    """Yield the index of each section that shows another number of items in one of these runs."""
    for number, section in enumerate(sections):
        if any(len(run[number].shown) != len(section.shown) for run in runs):
            yield number


def _comment_above(parameter: Parameter, code: str) -> str:
    """Return the words of the comment lines directly above a parameter's assignment."""
    before, _, _ = f"\n{code}".partition(f"\n{parameter.default.code.rstrip()}")
    comments: list[str] = []
    for line in reversed(before.split("\n")):
        # Quarto's options (`#|`) and Colab's `@title` are comments too, but they describe the whole cell.
        if not re.match(r"#(?!\||\s*@title)", line):
            break
        words = re.sub(r"^#+\s*(@markdown\b)?", "", line)
        comments.insert(0, words.strip(" -="))
    return " ".join(comments).strip()
