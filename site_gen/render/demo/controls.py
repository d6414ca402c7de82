"""Finds what each parameter changes, by comparing a demo's sections with those of its variants."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from site_gen import addresses
from site_gen.read.demos.block import Block
from site_gen.read.demos.parameters import Choice, Parameter
from site_gen.render.results.sections import Section
from site_gen.render.results.slots import Position

# This matches the start of a comment line. It leaves out Quarto's options (`#| echo: false`) and Colab's
# `# @title`, which describe the whole cell.
DESCRIPTIVE_COMMENT = re.compile(r"#(?!\||\s*@title)")
# This matches what stands before a comment's words, such as `## ` or Colab's `# @markdown`.
COMMENT_PREFIX = re.compile(r"^#+\s*(@markdown\b)?")


@dataclass(frozen=True)
class Control:
    """A parameter's slider or menu, with the outputs that it changes."""

    parameter: Parameter
    label: str  # The comment above the parameter's line, if there is one.
    changes: list[Position]
    position: Position  # On the demo's page the control stands below this item.

    def settings(self, demo: str, root: str, runs_in_browser: bool) -> dict[str, object]:
        """Return what `assets/demo/control.js` needs to know. Each variant that the build ran has a URL.

        `demo` is the demo's name, and `root` is the URL of the site's root as seen from the page.
        """
        parameter = self.parameter
        choices = []
        for choice in self.offered(runs_in_browser):
            fields = {"label": choice.label, "literal": parameter.literal(choice)}
            has_built_variant = choice in parameter.other_choices
            if has_built_variant:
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
        """Return the choices that a reader can pick.

        The build may have run only some items of a menu. The others are offered if the browser can run them.
        """
        if runs_in_browser and self.parameter.menu:
            return self.parameter.menu
        return self.parameter.choices

    @property
    def default_index(self) -> int:
        """The index, among the parameter's choices, of the value that the script assigns."""
        return self.parameter.choices.index(self.parameter.default)

    @property
    def longest_label(self) -> int:
        """The number of characters in the longest label of a choice."""
        return max(len(choice.label) for choice in self.parameter.choices)


def control_for(
    parameter: Parameter, sections: Sequence[Section], variants: Mapping[Choice, Sequence[Section]]
) -> Control:
    """Return a parameter's control, given the sections of the default run and those of each variant."""
    variants_of_parameter = [variants[choice] for choice in parameter.other_choices]
    # An output's `Position` is the index of its section, and its index among that section's outputs.
    changed_outputs: set[Position] = set()
    missing_figures: set[Position] = set()  # A figure is one kind of output.
    for variant in variants_of_parameter:
        changed_outputs.update(_changed_outputs(sections, variant))
        missing_figures.update(_missing_figures(sections, variant))

    blocks = [section.block for section in sections]
    assignment_index = index_of_block_at(parameter.line, blocks)
    label = _comment_above(parameter, blocks[assignment_index].code)

    # The control stands as near as possible to what it changes.
    if changed_outputs:
        position = _first_figure_or_output(changed_outputs, sections)
    else:
        position = _end_of_affected_section(sections, variants_of_parameter, assignment_index)
    return Control(parameter, label, changes=sorted(changed_outputs | missing_figures), position=position)


def _end_of_affected_section(
    sections: Sequence[Section], variants: list[Sequence[Section]], assignment_index: int
) -> Position:
    """Return the position at the end of the first section in which a variant adds or removes an output.

    If there is none, the section at `assignment_index`, whose code assigns the parameter, takes its place.
    """
    section_index = _first_section_with_other_output_count(sections, variants)
    if section_index is None:
        section_index = assignment_index
    end_of_section = len(sections[section_index].output_items)
    return section_index, end_of_section


def index_of_block_at(line: int, blocks: Sequence[Block]) -> int:
    """Return the index of the block whose statements include a line of the script. There has to be one."""
    return next(index for index, block in enumerate(blocks) if line in block.statement_lines)


def _first_figure_or_output(positions: set[Position], sections: Sequence[Section]) -> Position:
    """Return the first of these positions that has a figure, or else the first of them all."""
    for section_index, item_index in sorted(positions):
        if sections[section_index].output_items[item_index].is_figure:
            return section_index, item_index
    return min(positions)


def _changed_outputs(default_run: Sequence[Section], variant: Sequence[Section]) -> Iterator[Position]:
    """Yield the position of each item of the default run that a variant shows with another content."""
    section_pairs = zip(default_run, variant, strict=True)
    for section_index, (default_section, variant_section) in enumerate(section_pairs):
        if default_section.varies:  # Its output may differ in every run, whatever the parameter's value.
            continue
        for default_index, variant_index in variant_section.counterparts.items():
            default_item = default_section.output_items[default_index]
            variant_item = variant_section.output_items[variant_index]
            if variant_item.content != default_item.content:
                yield section_index, default_index


def _missing_figures(default_run: Sequence[Section], variant: Sequence[Section]) -> Iterator[Position]:
    """Yield the position of each figure that a variant does not draw, although it runs the figure's block."""
    section_pairs = zip(default_run, variant, strict=True)
    for section_index, (default_section, variant_section) in enumerate(section_pairs):
        if not variant_section.is_reached:
            continue
        for default_index, item in enumerate(default_section.output_items):
            if item.is_figure and not _draws_figure(variant_section, default_index, item.file_name):
                yield section_index, default_index


def _draws_figure(variant_section: Section, default_index: int, file_name: str | None) -> bool:
    """Return whether a variant's section also draws the figure that the default run has at an index."""
    variant_index = variant_section.counterparts.get(default_index)
    if variant_index is None:
        return False
    # Prose refers to a figure by its file name, so a figure under another name does not count.
    return variant_section.output_items[variant_index].file_name == file_name


def _first_section_with_other_output_count(
    sections: Sequence[Section], variants: list[Sequence[Section]]
) -> int | None:
    """Return the index of the first section that has more or fewer items in some variant, or None."""
    for section_index, section in enumerate(sections):
        for variant in variants:
            if len(variant[section_index].output_items) != len(section.output_items):
                return section_index
    return None


def _comment_above(parameter: Parameter, code: str) -> str:
    """Return the words of the comment lines directly above a parameter's assignment in a block's code."""
    assignment = parameter.default.code.rstrip()
    lines_above = list(takewhile(lambda line: not line.startswith(assignment), code.split("\n")))

    comments: list[str] = []
    for line in reversed(lines_above):
        if not DESCRIPTIVE_COMMENT.match(line):
            break
        words = COMMENT_PREFIX.sub("", line)
        comments.insert(0, words.strip(" -="))  # A comment may be decorated, as in `# --- Step size ---`.
    return " ".join(comments).strip()
