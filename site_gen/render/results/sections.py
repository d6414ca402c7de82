"""A block of a demo beside what it showed."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from site_gen.read.demos.block import Block
from site_gen.render.results.artifacts import Artifact
from site_gen.render.results.counterparts import output_counterparts
from site_gen.render.results.outputs import Outputs, Shown
from site_gen.render.results.printed import folded
from site_gen.run.checks import Check
from site_gen.run.output.screen import on_screen
from site_gen.run.result import BlockResult, Result


@dataclass(frozen=True)
class Section:
    """One block of a demo together with its result, as a page shows them."""

    block: Block
    ran: BlockResult
    anchor: str
    shown: list[Shown]
    is_reached: bool  # False if the script exited or failed before this block.
    varies: bool
    default_section: "Section | None" = None  # In a variant, this is the same block in the default run.
    # A browser draws with other libraries, so its files are compared with those of its own unchanged run.
    unchanged_files: Collection[bytes] = ()

    @property
    def is_empty(self) -> bool:
        if self.block.note or self.shown:
            return False
        block = self.block
        has_code = bool(block.shown_code) and block.code_visibility != "removed"
        is_removed = block.code_visibility == block.output_visibility == "removed"
        has_caption = bool(block.caption) and not is_removed
        return not has_code and not has_caption

    @cached_property
    def counterparts(self) -> dict[int, int]:
        """The index of each item that corresponds to one of the default run, keyed by that one's index."""
        return output_counterparts((self.default_section or self).shown, self.shown)

    def is_new(self, check: Check) -> bool:
        """Return whether this is a variant's section, and the default run has no such check in it."""
        return self.default_section is not None and check not in self.default_section.check_set

    @cached_property
    def check_set(self) -> frozenset[Check]:
        return frozenset(self.ran.checks)

    def is_changed(self, item: Shown) -> bool:
        """Return whether this is a variant's section, and the default run showed nothing like the item."""
        if not self.default_section or self.varies or item.content in self.unchanged_files:
            return False
        return all(item.content != other.content for other in self.default_section.shown)

    @cached_property
    def lines(self) -> set[str]:
        """The lines of the block's outputs, to compare a variant's lines with."""
        text = "\n".join(on_screen(item.text) for item in self.shown)
        return {line.rstrip() for line in text.splitlines()}

    @property
    def default_lines(self) -> set[str] | None:
        """The `lines` of the default run if this is a variant's section, which marks all others."""
        return self.default_section.lines if self.default_section else None

    @property
    def unprinted_checks(self) -> list[Check]:
        """The checks that the block's printed text does not show, such as `assert` statements."""
        if not self.ran.checks:
            return []
        head, middle, tail, _ = folded(self.ran.printed)
        printed = {check.name for _, check in head + middle + tail if check}
        return [check for check in self.ran.checks if check.name not in printed]

    @property
    def artifacts(self) -> list[Artifact]:
        by_address = {}
        for item in self.shown:
            for artifact in filter(None, (item.artifact, item.saved_as)):
                by_address[artifact.address] = artifact
        return list(by_address.values())


def sections_of(
    blocks: Sequence[Block],
    varies: Collection[str],
    result: Result,
    outputs: Outputs,
    default_sections: Sequence[Section] = (),
) -> list[Section]:
    """Return a section for each block of a demo. The block that failed also shows the traceback.

    `varies` names the blocks whose output may vary. Any run but the default one gets that run's sections.
    """
    failure = result.failure
    anchors = anchors_for("block", (block.name.lower().removeprefix("block-") for block in blocks))
    sections = []
    for index, (block, ran, anchor) in enumerate(zip(blocks, result.blocks, anchors, strict=True)):
        shown = list(outputs.of(ran))
        is_reached = not result.exit_line or block.line <= result.exit_line
        if failure and index == failure.block:
            shown.append(Shown("error", text=failure.traceback or failure.summary))
        elif failure and index > failure.block:
            is_reached = bool(shown)  # The script goes on after an error in a thread.
        by_default = default_sections[index] if default_sections else None
        sections.append(Section(block, ran, anchor, shown, is_reached, block.name in varies, by_default))
    return sections


def anchors_for(kind: str, names: Iterable[str]) -> Iterator[str]:
    """Yield a unique HTML id for each name, such as `block-setup` and then `block-setup--2`."""
    counts = Counter[str]()
    for name in names:
        slug = "-".join(re.findall(r"\w+", name.lower()))
        counts[slug] += 1
        yield f"{kind}-{slug}" if counts[slug] == 1 else f"{kind}-{slug}--{counts[slug]}"
