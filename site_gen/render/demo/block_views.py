"""How a demo's page lays out each block: what it has beside its code, and what is folded."""

from dataclasses import dataclass

from markupsafe import Markup

from site_gen.read.demos.block import SETUP
from site_gen.render.demo.highlighting import highlighted_with_literals
from site_gen.render.demo.showcase import Showcase
from site_gen.render.results import printed
from site_gen.render.results.block_results import BlockResults, results_by_block


@dataclass(frozen=True)
class BlockView:
    """One block as `demo.html` shows it."""

    code: Markup
    results: BlockResults
    is_setup: bool
    demo_has_code_after_first_block: bool
    is_in_notebook: bool

    @property
    def is_shown(self) -> bool:
        """Whether the page has anything to show for this block."""
        results = self.results
        has_note_code_or_output = not results.section.is_empty
        has_control_value_or_check = bool(results.has_control or results.values or results.checks)
        return has_note_code_or_output or has_control_value_or_check

    @property
    def table_width(self) -> int:
        """The number of characters that the widest printed table needs, or 0 if the block prints none."""
        width = 0
        for item in self.results.section.output_items:
            if item.kind in ("printed", "text"):
                width = max(width, printed.table_width(item.text))
        return width

    @property
    def is_folded_setup(self) -> bool:
        """Whether this is the first block, `setup`, and is folded because it only prepares for later code."""
        has_output_or_control = bool(self.results.section.output_items) or self.results.has_control
        return self.is_setup and self.demo_has_code_after_first_block and not has_output_or_control

    @property
    def has_setup_heading(self) -> bool:
        """Whether this is the block `setup` and has a heading. It has none in a notebook, or if folded."""
        return self.is_setup and not self.is_in_notebook and not self.is_folded_setup

    @property
    def is_code_folded(self) -> bool:
        """Whether the code is folded, because it is mere setup or because a tag asks for that."""
        has_fold_tag = self.results.section.block.code_visibility == "folded"
        return self.is_folded_setup or has_fold_tag

    @property
    def is_output_folded(self) -> bool:
        """Whether the output is folded because a tag asks for that. Output with a control is never folded."""
        section = self.results.section
        has_fold_tag = section.block.output_visibility == "folded"
        return has_fold_tag and bool(section.output_items) and not self.results.has_control


def block_views(showcase: Showcase) -> list[BlockView]:
    """Return the view of each of a demo's blocks."""
    sections_after_first = showcase.sections[1:]
    demo_has_code_after_first_block = any(section.block.code for section in sections_after_first)
    views = []
    for results in results_by_block(showcase, showcase.slots):
        block = results.section.block
        is_first_block = results.number == 0
        code = "" if block.code_visibility == "removed" else block.shown_code
        view = BlockView(
            code=highlighted_with_literals(code, showcase.name, showcase.parameters),
            results=results,
            is_setup=is_first_block and block.name == SETUP,
            demo_has_code_after_first_block=demo_has_code_after_first_block,
            is_in_notebook=showcase.demo.script.is_notebook,
        )
        views.append(view)
    return views
