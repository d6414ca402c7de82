"""What a run puts beside each block on the demo's page."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from site_gen.render.results.outputs import OutputItem
from site_gen.render.results.run_view import RunView
from site_gen.render.results.sections import Section
from site_gen.render.results.slots import Quotation, Slots
from site_gen.run.checks import Check
from site_gen.run.result import Quotable


class OutputGroup(NamedTuple):
    """The outputs of a block up to a control, or after its last control."""

    slot: str
    items: list[OutputItem]
    parameters: list[str]  # The controls of these parameters stand below the group.
    lacks_output: bool  # The run has nothing in the place of the output that those controls change.


class QuotedValue(NamedTuple):
    """A variable that some entry quotes: its value as the entries format it, and with more digits."""

    name: str
    texts: list[str]
    exact: str
    is_changed: bool


@dataclass(frozen=True)
class BlockResults:
    """The outputs, checks and values of one block."""

    number: int
    section: Section
    groups: list[OutputGroup]
    values: list[QuotedValue]
    checks: list[Check]  # The block's printed text does not show these checks.
    hidden_anchors: list[str]  # A claim can link to a check whose output is removed.

    @property
    def has_control(self) -> bool:
        """Whether a parameter's control stands in this block. Each control ends a group of outputs."""
        return len(self.groups) > 1

    @property
    def is_empty(self) -> bool:
        """Whether the block has no outputs, controls, quoted values or checks to show."""
        has_something_to_show = self.section.output_items or self.has_control or self.values or self.checks
        return not has_something_to_show


def results_by_block(run: RunView, slots: Slots) -> list[BlockResults]:
    """Return the outputs, checks and quoted values of each block of a run, in the blocks' order."""
    values_by_block = _quoted_values(run, slots)
    blocks = []
    for number, section in enumerate(run.sections):
        results = BlockResults(
            number=number,
            section=section,
            groups=_output_groups(run, number, slots),
            values=values_by_block[number],
            checks=section.unprinted_checks,
            hidden_anchors=_anchors_of_hidden_checks(run, section),
        )
        blocks.append(results)
    return blocks


def _anchors_of_hidden_checks(run: RunView, section: Section) -> list[str]:
    """Return the HTML ids of a section's hidden checks. A check whose name is not unique has none."""
    names = [check.name for check in section.block_result.hidden_checks]
    return [run.check_anchors[name] for name in names if name in run.check_anchors]


def _output_groups(run: RunView, section_number: int, slots: Slots) -> list[OutputGroup]:
    """Return a section's items in groups, split wherever the sliders or menus of parameters stand.

    The items a, b and c, with the slider for `seed` below b, give the group [a, b] with the parameter `seed`,
    and then the group [c] with no parameters. Each group's `slot` names its element on the page.
    """
    section = run.sections[section_number]
    parameters_by_default_index = _parameters_below_items(section_number, slots)

    groups: list[OutputGroup] = []
    start = 0
    for default_index, parameters in sorted(parameters_by_default_index.items()):
        end = _end_of_group(section, start, default_index)
        group = OutputGroup(
            slot=f"outputs-{section_number}-{len(groups)}",
            items=section.output_items[start:end],
            parameters=parameters,
            lacks_output=section.index_in_this_run(default_index) is None,
        )
        groups.append(group)
        start = end

    last_group = OutputGroup(
        slot=f"outputs-{section_number}",
        items=section.output_items[start:],
        parameters=[],
        lacks_output=False,
    )
    return [*groups, last_group]


def _end_of_group(section: Section, group_start: int, default_index: int) -> int:
    """Return the index after a group of items, which in the default run ends with the one at `default_index`.

    This run may have that last item at another index, or may lack it.
    """
    last_item_index = section.index_in_this_run(default_index)
    if last_item_index is None:
        return len(section.output_items)  # The group takes all remaining items.
    return max(group_start, last_item_index + 1)  # An earlier group may have taken the item already.


def _parameters_below_items(section_number: int, slots: Slots) -> dict[int, list[str]]:
    """Return which parameters have their controls below each item of a section.

    `{0: ["seed"]}` means that the control for `seed` stands below the first item of the default run.
    """
    parameters = defaultdict[int, list[str]](list)
    for parameter, (control_section_number, item_index) in slots.controls.items():
        if control_section_number == section_number:
            parameters[item_index].append(parameter)
    return parameters


def _quoted_values(run: RunView, slots: Slots) -> defaultdict[int, list[QuotedValue]]:
    """Return the variables that entries quote, keyed by the index of the block that assigned each last.

    `slots` has what is the same for all runs of the demo: how the entries quote each variable, and the last
    line of the script that may assign it.
    """
    quotations_by_variable = defaultdict[str, list[Quotation]](list)
    for quotation in slots.quotations:
        quotations_by_variable[quotation.variable].append(quotation)

    values_by_block = defaultdict[int, list[QuotedValue]](list)
    for variable, quotations in quotations_by_variable.items():
        last_assigning_line = slots.last_lines[variable]
        value = run.final_value(variable, last_assigning_line)
        if value is None:  # This run did not get as far as the variable's final value.
            continue
        assigning_block = run.result.values[variable].block
        values_by_block[assigning_block].append(_quoted_value(run, variable, value, quotations))
    return values_by_block


def _quoted_value(run: RunView, variable: str, value: Quotable, quotations: list[Quotation]) -> QuotedValue:
    """Return a variable's value in each format that quotes it, and whether it differs from the default."""
    precise_text = f"{value:.8g}" if isinstance(value, float) else str(value)
    texts = _formatted_texts(value, quotations) or [precise_text]

    default_values = run.default_run.result.values
    is_changed = variable not in default_values or str(default_values[variable].value) != str(value)
    return QuotedValue(variable, texts, precise_text, is_changed=is_changed)


def _formatted_texts(value: Quotable, quotations: list[Quotation]) -> list[str]:
    """Return a value in each of the quotations' formats that fits it, without repetitions."""
    texts = []
    for quotation in quotations:
        text = quotation.text(value)
        if text and text not in texts:
            texts.append(text)
    return texts
