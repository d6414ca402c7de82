"""A block of a demo beside what it showed."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from site_gen.read.demos.block import Block
from site_gen.render.results.artifacts import Artifact
from site_gen.render.results.counterparts import output_counterparts
from site_gen.render.results.outputs import OutputItem, Outputs
from site_gen.render.results.printed import checks_shown_in
from site_gen.run.checks import Check
from site_gen.run.output.screen import on_screen
from site_gen.run.result import BlockResult, Result


@dataclass(frozen=True)
class Section:
    """One block of a demo together with its result, as a page shows them."""

    block: Block
    block_result: BlockResult
    anchor: str
    output_items: list[OutputItem]
    is_reached: bool  # False if the script exited or failed before this block.
    varies: bool
    default_section: "Section | None" = None  # In a variant, this is the same block in the default run.
    # In a browser, these are the contents of the files that its own run of the unedited script has written.
    unedited_contents: Collection[bytes] = ()

    @property
    def is_empty(self) -> bool:
        """Whether the page has no note, output, code or caption to show for this block."""
        block = self.block
        if block.note or self.output_items:
            return False
        if block.code_visibility == "removed":
            # A block whose code is removed still shows its caption, unless its output is removed too.
            return block.output_visibility == "removed" or not block.caption
        has_code_or_caption = block.shown_code or block.caption
        return not has_code_or_caption

    @cached_property
    def counterparts(self) -> dict[int, int]:
        """A map from the index of an item in the default run to the index of its counterpart in this run."""
        # A section of the default run has no `default_section`, and is compared with itself.
        default_section = self.default_section or self
        return output_counterparts(default_section.output_items, self.output_items)

    def index_in_this_run(self, default_index: int) -> int | None:
        """Return where this run has the default run's item at `default_index`, or None if it lacks it."""
        return self.counterparts.get(default_index)

    def is_new(self, check: Check) -> bool:
        """Return whether this is a variant's section, and the default run has no such check in it."""
        if self.default_section is None:
            return False
        return check not in self.default_section.check_set

    @cached_property
    def check_set(self) -> frozenset[Check]:
        return frozenset(self.block_result.checks)

    def is_changed(self, item: OutputItem) -> bool:
        """Return whether the default run showed nothing like this item of another run.

        The other run is either a variant, or a run of a script that the reader has edited in her browser.
        """
        if self.default_section is None:  # This section belongs to the default run itself.
            return False
        if self.varies:  # The output of such a block may differ between any two runs.
            return False
        # The browser draws with other libraries than the build, so its files can differ without any edit. A
        # file that the unedited script also writes in that browser therefore counts as unchanged.
        if item.content in self.unedited_contents:
            return False
        return all(item.content != default_item.content for default_item in self.default_section.output_items)

    @cached_property
    def lines(self) -> set[str]:
        """The lines of the block's outputs as a terminal would show them, for comparing two runs."""
        text = "\n".join(on_screen(item.text) for item in self.output_items)
        return {line.rstrip() for line in text.splitlines()}

    @property
    def default_lines(self) -> set[str] | None:
        """The `lines` of this block in the default run, or None if this is the default run.

        A page marks each line of a variant that is not among them.
        """
        return self.default_section.lines if self.default_section else None

    @property
    def unprinted_checks(self) -> list[Check]:
        """The checks that the block's printed text does not show, such as `assert` statements."""
        if not self.block_result.checks:
            return []
        printed_names = {check.name for check in checks_shown_in(self.block_result.printed)}
        return [check for check in self.block_result.checks if check.name not in printed_names]

    @property
    def artifacts(self) -> list[Artifact]:
        """The files that the section's items show or link to, each once."""
        artifacts_by_address = {}
        for item in self.output_items:
            for artifact in (item.artifact, item.saved_as):
                if artifact:
                    artifacts_by_address[artifact.address] = artifact
        return list(artifacts_by_address.values())


def sections_of(
    blocks: Sequence[Block],
    varying_block_names: Collection[str],
    result: Result,
    outputs: Outputs,
    default_sections: Sequence[Section] = (),
) -> list[Section]:
    """Return a section for each block of a demo. The block that failed also shows the traceback.

    `default_sections` are those of the default run, to compare with. The default run itself passes none.
    """
    failure = result.failure
    # A block without a title is named like "block-2", and its anchor must not become "block-block-2".
    block_names = [block.name.lower().removeprefix("block-") for block in blocks]
    anchors = list(anchors_for("block", block_names))

    sections = []
    for index, (block, block_result) in enumerate(zip(blocks, result.blocks, strict=True)):
        items = list(outputs.items_of(block_result))
        if failure and index == failure.block:
            error_text = failure.traceback or failure.summary
            items.append(OutputItem("error", text=error_text))
        section = Section(
            block=block,
            block_result=block_result,
            anchor=anchors[index],
            output_items=items,
            is_reached=_is_reached(index, block, result, has_output=bool(items)),
            varies=block.name in varying_block_names,
            default_section=default_sections[index] if default_sections else None,
        )
        sections.append(section)
    return sections


def _is_reached(index: int, block: Block, result: Result, *, has_output: bool) -> bool:
    """Return whether a run got as far as the block with this index."""
    if result.failure and index > result.failure.block:
        # A failure usually ends the script, but one in a thread does not, and later blocks then have output.
        return has_output
    if result.exit_line:
        return block.line <= result.exit_line
    return True


def anchors_for(prefix: str, names: Iterable[str]) -> Iterator[str]:
    """Yield a unique HTML id for each name, such as `block-setup` and then `block-setup--2`."""
    counts = Counter[str]()
    for name in names:
        words = re.findall(r"\w+", name.lower())
        anchor = f"{prefix}-{'-'.join(words)}"
        counts[anchor] += 1
        if counts[anchor] == 1:
            yield anchor
        else:
            yield f"{anchor}--{counts[anchor]}"
