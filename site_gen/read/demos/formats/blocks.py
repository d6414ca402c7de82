"""What all readers share: a script's lines, the markers among them, and the blocks between the markers."""

import ast
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from site_gen.read.demos.block import (
    SETUP,
    Block,
    Note,
    is_displayed_value,
    lines_of,
)
from site_gen.read.demos.formats import quarto
from site_gen.read.demos.formats.tags import Tags


@dataclass(frozen=True)
class Marker:
    """The comment or text cell that starts a block, such as `# %% Title`."""

    lines: range  # These lines start a block, and are not part of its code.
    name: str | None = None
    words: str = ""
    note: Note | None = None
    is_tag: bool = False  # Whether the name is a label such as `B-fit`, which is not meant for readers.
    tags: Tags = field(default_factory=Tags)


@dataclass(frozen=True)
class SourceLines:
    """The part of a script that no reader has claimed yet."""

    lines: dict[int, str]
    comments: dict[int, str]  # The comments in column 0 between top-level statements, keyed by line.
    statements: dict[int, ast.stmt]  # The top-level statements, keyed by their last lines.
    typed: dict[int, str | None]  # What was typed for each line that had to be converted to Python.
    front_matter: quarto.Options

    @classmethod
    def of(
        cls, source: str, tree: ast.Module, typed: dict[int, str | None], front_matter: quarto.Options
    ) -> "SourceLines":
        lines = dict(enumerate(source.split("\n"), start=1))
        in_code = set(chain.from_iterable(map(lines_of, tree.body)))
        comments = {n: line.rstrip() for n, line in lines.items() if line[:1] == "#" and n not in in_code}
        statements = {lines_of(statement)[-1]: statement for statement in tree.body}
        return cls(lines, comments, statements, typed, front_matter)

    def without(self, claimed: Iterable[int]) -> "SourceLines":
        """Return a copy that lacks the lines with these numbers."""
        if not (gone := set(claimed)):
            return self
        return replace(
            self,
            lines={n: line for n, line in self.lines.items() if n not in gone},
            comments={n: line for n, line in self.comments.items() if n not in gone},
            statements={n: statement for n, statement in self.statements.items() if n not in gone},
        )

    def is_blank(self, line: int) -> bool:
        return line in self.lines and not self.lines[line].strip()

    def typed_text(self, lines: range) -> str:
        """Return those of these lines that are unclaimed, as they were typed."""
        typed = [self.typed.get(number, self.lines[number]) for number in lines if number in self.lines]
        return "\n".join(line for line in typed if line is not None)

    def uncommented(self, lines: range) -> str:
        """Return the text of these lines without the `# ` that starts each."""
        return "\n".join(re.sub("^# ?", "", self.lines.get(line, "")) for line in lines)


def blocks_between(markers: list[Marker], listing: SourceLines, captions: dict[str, str]) -> Iterator[Block]:
    """Yield the blocks into which the markers cut a script. The first is `setup`, even if it is empty."""
    markers = [Marker(range(1, 1), SETUP), *sorted(markers, key=lambda marker: marker.lines.start)]
    ends = [marker.lines.start for marker in markers[1:]] + [max(listing.lines, default=0) + 1]
    last_lines = list(listing.statements)
    for number, (marker, end) in enumerate(zip(markers, ends, strict=True)):
        body = listing.typed_text(range(marker.lines.stop, end))
        # The block has the statements whose last lines lie between its marker and the next.
        inside = last_lines[bisect_left(last_lines, marker.lines.stop) : bisect_left(last_lines, end)]
        statements = range(0)
        has_value = False
        if inside:
            first, last = listing.statements[inside[0]], listing.statements[inside[-1]]
            statements = range(lines_of(first).start, lines_of(last).stop)
            has_value = is_displayed_value(last, listing.lines[inside[-1]])
        name = marker.name or f"block-{number}"
        tags, code = _tags_and_code(marker, body, listing.front_matter)
        yield Block(
            name=name,
            line=marker.lines.start,
            heading=_heading(marker),
            caption=captions.get(name) or marker.words,
            code=code,
            is_named=bool(marker.name),
            note=marker.note,
            statements=statements,
            has_value=has_value,
            may_raise="raises-exception" in tags.names,
            runs="skip-execution" not in tags.names,
            code_visibility=tags.visibility("input"),
            output_visibility=tags.visibility("output"),
            alt=tags.alt,
        )


def _tags_and_code(marker: Marker, body: str, front_matter: quarto.Options) -> tuple[Tags, str]:
    """Return a block's tags, with those of Quarto's options, and its code below those options."""
    lines = body.split("\n")
    options, length = quarto.cell_options(lines, marker.lines.start)
    code = "\n".join(lines[length:])
    code = re.sub(r"\A\s*\n", "", code).rstrip()
    if not code:
        return marker.tags, code  # The defaults are for code cells, and do not hide text cells.
    return marker.tags.with_quarto_options(options, front_matter), code


def _heading(marker: Marker) -> str:
    """Return a block's heading: the marker's words, or else words made from its tag.

    The tag `B-fit_line` gives "Fit line", and `P3` gives no heading.
    """
    if marker.words or not marker.is_tag:
        return marker.words
    without_prefix = re.sub(r"\b[BP](?:-|\d+[a-z]?\b)", " ", marker.name or "")
    words = " ".join(re.findall(r"[^\W_]+", without_prefix))
    has_a_word = re.search(r"[^\W\d]{2}", words)
    return words[:1].upper() + words[1:] if has_a_word else ""
