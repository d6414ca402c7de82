"""Finds what each parameter changes, by comparing a demo's sections with those of its variants."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from site_gen.read.demos.parameters import Choice, Parameter
from site_gen.render.demo.sections import Section

Position = tuple[int, int]  # The index of a section, and of one item that it shows.


@dataclass(frozen=True)
class Control:
    """A parameter's slider or menu, with the outputs that it changes."""

    parameter: Parameter
    label: str  # The comment above the parameter's line, if there is one.
    changes: list[Position]
    position: Position  # On the demo's page the control stands below this item.


def control_for(
    parameter: Parameter, sections: Sequence[Section], variants: Mapping[Choice, Sequence[Section]]
) -> Control:
    """Return the control of a parameter.

    A control stands below the first figure that it changes, or else below the first other output. If it only
    adds or removes outputs, it stands at the end of the first such block, or else of its own.
    """
    runs = [variants[choice] for choice in parameter.others]
    changes = sorted({position for run in runs for position in _changed_items(sections, run)})
    figures = [(number, index) for number, index in changes if sections[number].shown[index].is_figure]
    own = next(n for n, section in enumerate(sections) if parameter.line in section.block.statements)
    resized = (n for n, each in enumerate(sections) if any(len(r[n].shown) != len(each.shown) for r in runs))
    last_resort = next(resized, own)
    position = next(iter(figures or changes), (last_resort, len(sections[last_resort].shown)))
    return Control(parameter, _comment_above(parameter, sections[own].block.code), changes, position)


def _changed_items(sections: Sequence[Section], variant: Sequence[Section]) -> Iterator[Position]:
    """Yield the position of each item that a variant shows with another content."""
    for number, (section, other) in enumerate(zip(sections, variant, strict=True)):
        for index, item in enumerate(section.shown):
            found = other.index_like(index)
            if found is not None and not section.varies and other.shown[found].content != item.content:
                yield number, index


def _comment_above(parameter: Parameter, code: str) -> str:
    """Return the words of the comment lines directly above a parameter's assignment."""
    above = f"\n{code}".partition(f"\n{parameter.written.code.rstrip()}")[0].split("\n")
    comments = list(takewhile(lambda line: re.match(r"#(?!\||\s*@title)", line), reversed(above)))
    return " ".join(re.sub(r"^#+\s*(@markdown\b)?", "", line).strip(" -=") for line in comments[::-1]).strip()
