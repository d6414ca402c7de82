"""How a demo's page lays out each block: what it has beside its code, and what is folded."""

from dataclasses import dataclass

from site_gen.read.demos.formats.blocks import SETUP
from site_gen.read.demos.parameters import Parameter
from site_gen.render.demo.notes import Notes, QuotedValue
from site_gen.render.demo.outputs import Shown
from site_gen.render.demo.sections import Section
from site_gen.render.demo.showcase import Showcase
from site_gen.run.checks import Check


@dataclass(frozen=True)
class BlockView:
    """One block as `demo.html` shows it."""

    section: Section
    groups: list[tuple[list[Shown], list[Parameter]]]  # The outputs, in runs that end at a control.
    values: list[QuotedValue]
    checks: list[Check]  # The block's printed text does not show these checks.
    hidden_anchors: list[str]  # A claim can link to a check whose output is removed.
    is_setup: bool
    has_later_code: bool
    is_in_notebook: bool

    @property
    def has_control(self) -> bool:
        return len(self.groups) > 1

    @property
    def has_results(self) -> bool:
        return bool(self.section.shown or self.has_control or self.values or self.checks)

    @property
    def is_shown(self) -> bool:
        return self.has_results or not self.section.is_empty

    @property
    def is_folded_setup(self) -> bool:
        """Whether this is the block `setup`, and it only prepares for the code below it."""
        shows_output = bool((self.section.default_run or self.section).shown)
        return self.is_setup and self.has_later_code and not shows_output and not self.has_control

    @property
    def has_setup_heading(self) -> bool:
        return self.is_setup and not self.is_in_notebook and not self.is_folded_setup

    @property
    def is_code_folded(self) -> bool:
        return self.is_folded_setup or self.section.block.code_visibility == "folded"

    @property
    def is_output_folded(self) -> bool:
        """Whether a tag folds the output. A control always stays in sight."""
        is_tagged = self.section.block.output_visibility == "folded"
        return is_tagged and bool(self.section.shown) and not self.has_control


def block_views(showcase: Showcase, notes: Notes) -> list[BlockView]:
    """Return the view of each of a demo's blocks."""
    has_later_code = any(section.block.code for section in showcase.sections[1:])
    views = []
    for index, section in enumerate(showcase.sections):
        hidden_names = [check.name for check in section.ran.hidden_checks]
        view = BlockView(
            section=section,
            groups=list(showcase.with_controls(section)),
            values=notes.quoted_values(section),
            checks=section.unprinted_checks,
            hidden_anchors=list(filter(None, map(showcase.check_anchors.get, hidden_names))),
            is_setup=index == 0 and section.block.name == SETUP,
            has_later_code=has_later_code,
            is_in_notebook=showcase.demo.script.is_notebook,
        )
        views.append(view)
    return views
