"""A block of a demo beside what it showed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from markupsafe import Markup

from site_gen.read.demos.formats.blocks import Block
from site_gen.read.model import Demo
from site_gen.render.demo.artifacts import Artifact
from site_gen.render.demo.counterparts import output_counterparts
from site_gen.render.demo.highlighting import Highlighter, highlighted
from site_gen.render.demo.outputs import Outputs, Shown
from site_gen.render.demo.printed import Folded, folded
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
    highlight: Highlighter
    written: "Section | None" = None  # In a variant, the same block as it ran with the written values.

    @property
    def is_empty(self) -> bool:
        block = self.block
        is_removed = block.code_visibility == block.output_visibility == "removed"
        return not (self.code or block.note or self.shown or (block.caption and not is_removed))

    @cached_property
    def code(self) -> Markup:
        return Markup() if self.block.code_visibility == "removed" else self.highlight(self.block.shown_code)

    @cached_property
    def counterparts(self) -> dict[int, int]:
        """The index of each item that corresponds to one of the default run, keyed by that one's index."""
        return output_counterparts((self.written or self).shown, self.shown)

    def is_new(self, check: Check) -> bool:
        """Return whether this is a variant's section, and the default run has no such check in it."""
        return self.written is not None and check not in self.written.check_set

    @cached_property
    def check_set(self) -> frozenset[Check]:
        return frozenset(self.ran.checks)

    def is_changed(self, item: Shown) -> bool:
        """Return whether this is a variant's section, and the written run showed nothing like the item."""
        if not self.written or self.varies:
            return False
        return all(item.content != other.content for other in self.written.shown)

    @cached_property
    def lines(self) -> set[str]:
        """The lines of the block's highlighted code and of its outputs, to compare a variant's lines with."""
        texts = [self.code, *(on_screen(item.text) for item in self.shown)]
        return {line.rstrip() for text in texts for line in text.splitlines()}

    @property
    def unprinted_checks(self) -> list[Check]:
        """The checks that the block's printed text does not show, such as `assert` statements."""
        head, middle, tail, _ = self.output
        printed = {check.name for _, check in head + middle + tail if check}
        return [check for check in self.ran.checks if check.name not in printed]

    @property
    def artifacts(self) -> list[Artifact]:
        named = (artifact for item in self.shown for artifact in (item.artifact, item.saved_as) if artifact)
        return list({artifact.address: artifact for artifact in named}.values())

    @property
    def pictures(self) -> list[Artifact]:
        return [item.artifact for item in self.shown if item.kind == "picture" and item.artifact]

    @property
    def output(self) -> Folded:
        """Everything that the block printed, without the displays in between."""
        return folded(self.ran.printed)


def sections_of(
    demo: Demo,
    result: Result,
    outputs: Outputs,
    highlight: Highlighter = highlighted,
    written: Sequence[Section] = (),
) -> list[Section]:
    """Return a section for each block of a demo. The block that failed also shows the traceback.

    For a variant, `written` has the sections of the run with the written values.
    """
    sections, blocks, failure = [], demo.script.blocks, result.failure
    anchors = anchors_for("block", (block.name.lower().removeprefix("block-") for block in blocks))
    for index, (block, ran, anchor) in enumerate(zip(blocks, result.blocks, anchors, strict=True)):
        shown = list(outputs.of(ran))
        is_reached = block.line <= (result.exit_line or block.line)
        if failure and index == failure.block:
            shown.append(Shown("error", text=failure.traceback or failure.summary))
        elif failure and index > failure.block:
            is_reached = bool(shown)  # The script goes on after an error in a thread.
        varies, usual = block.name in demo.varies, written[index] if written else None
        sections.append(Section(block, ran, anchor, shown, is_reached, varies, highlight, usual))
    return sections


def anchors_for(kind: str, names: Iterable[str]) -> Iterator[str]:
    """Yield a unique HTML id for each name, such as `block-setup` and then `block-setup--2`."""
    slugs = Counter[str]()
    for name in names:
        slug = "-".join(re.findall(r"\w+", name.lower()))
        slugs[slug] += 1
        yield f"{kind}-{slug}" + (f"--{slugs[slug]}" if slugs[slug] > 1 else "")
