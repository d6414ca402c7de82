"""What a run puts beside each block on the demo's page."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from site_gen.render.results.outputs import Shown
from site_gen.render.results.run_view import RunView
from site_gen.render.results.sections import Section
from site_gen.render.results.slots import Quotation, Slots
from site_gen.run.checks import Check


class OutputGroup(NamedTuple):
    """The outputs of a block up to a control, or after its last control."""

    slot: str
    items: list[Shown]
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
        return len(self.groups) > 1

    @property
    def is_empty(self) -> bool:
        return not (self.section.shown or self.has_control or self.values or self.checks)


def results_by_block(run: RunView, slots: Slots) -> list[BlockResults]:
    values = _quoted_values(run, slots)
    blocks = []
    for number, section in enumerate(run.sections):
        hidden_names = [check.name for check in section.ran.hidden_checks]
        results = BlockResults(
            number=number,
            section=section,
            groups=_groups(run, number, slots),
            values=values[number],
            checks=section.unprinted_checks,
            hidden_anchors=list(filter(None, map(run.check_anchors.get, hidden_names))),
        )
        blocks.append(results)
    return blocks


def _groups(run: RunView, number: int, slots: Slots) -> list[OutputGroup]:
    """Return a section's items, divided at the places of its controls."""
    section = run.sections[number]
    controls_below = defaultdict[int, list[str]](list)
    for parameter, (section_number, index) in slots.controls.items():
        if section_number == number:
            controls_below[index].append(parameter)
    groups: list[OutputGroup] = []
    start = 0
    for index, parameters in sorted(controls_below.items()):
        counterpart = section.counterparts.get(index)
        end = len(section.shown) if counterpart is None else max(start, counterpart + 1)
        slot = f"outputs-{number}-{len(groups)}"
        groups.append(OutputGroup(slot, section.shown[start:end], parameters, counterpart is None))
        start = end
    return [*groups, OutputGroup(f"outputs-{number}", section.shown[start:], [], lacks_output=False)]


def _quoted_values(run: RunView, slots: Slots) -> defaultdict[int, list[QuotedValue]]:
    """Return the quoted variables, keyed by the index of the block that assigned each last."""
    by_variable = defaultdict[str, list[Quotation]](list)
    for quotation in slots.quotations:
        by_variable[quotation.variable].append(quotation)
    by_block = defaultdict[int, list[QuotedValue]](list)
    for name, of_variable in by_variable.items():
        value = run.final_value(name, slots.last_lines[name])
        if value is None:
            continue
        default = run.default_run.result.values.get(name)
        exact = f"{value:.8g}" if isinstance(value, float) else str(value)
        texts = dict.fromkeys(filter(None, (quotation.text(value) for quotation in of_variable)))
        is_changed = not default or str(default.value) != str(value)
        assigning_block = run.result.values[name].block
        by_block[assigning_block].append(QuotedValue(name, list(texts) or [exact], exact, is_changed))
    return by_block
