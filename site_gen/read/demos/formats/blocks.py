"""What all readers share: a script's lines, the markers among them, and the blocks between the markers."""

import ast
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

from site_gen.read.demos.block import (
    SETUP,
    Block,
    Note,
    is_displayed_value,
    lines_of,
)
from site_gen.read.demos.formats import quarto
from site_gen.read.demos.formats.tags import Tags

LEADING_BLANK_LINES = re.compile(r"\A\s*\n")  # This matches the "\n  \n" of "\n  \n    x = 1".
TAG_PREFIX = re.compile(r"\b[BP](?:-|\d+[a-z]?\b)")  # This matches the `B-` of `B-fit`, and `P3a`.
LETTERS_AND_DIGITS = re.compile(r"[^\W_]+")  # This matches `fit` and `line2` in `fit_line2`.
TWO_LETTERS = re.compile(r"[^\W\d]{2}")  # This matches the `fi` of `fit`, and nothing in `x 2`.

LineContent = TypeVar("LineContent")


@dataclass(frozen=True)
class Marker:
    """The comment or text cell that starts a block, such as `# %% Title`."""

    lines: range  # These lines start a block, and are not part of its code.
    name: str | None = None
    title: str = ""  # Readers see this text, while `name` identifies the block.
    note: Note | None = None
    is_tag: bool = False  # Whether the name is a label such as `B-fit`, which is not meant for readers.
    tags: Tags = field(default_factory=Tags)  # Jupyter's cell tags, such as `hide-input`.

    @classmethod
    def named_after_title(cls, lines: range, title: str) -> "Marker":
        """Return a marker whose title also serves as its block's name. An empty title gives no name."""
        return cls(lines, name=title or None, title=title)


@dataclass(frozen=True)
class SourceLines:
    """The part of a script that no reader has claimed yet."""

    lines: dict[int, str]
    comments: dict[int, str]  # The comments in column 0 between top-level statements, keyed by line.
    statements_by_last_line: dict[int, ast.stmt]  # The top-level statements, keyed by their last lines.
    typed_by_line: dict[int, str | None]  # What was typed for each line that had to be converted to Python.
    front_matter: quarto.Options

    @classmethod
    def of(
        cls, source: str, tree: ast.Module, typed_by_line: dict[int, str | None], front_matter: quarto.Options
    ) -> "SourceLines":
        """Return all lines of a script, with the comments and statements at the top level of its `tree`.

        `typed_by_line` has what the author typed for each line that was converted to Python.
        """
        lines = dict(enumerate(source.split("\n"), start=1))
        statements_by_last_line = {}
        code_line_numbers: set[int] = set()
        for statement in tree.body:
            statement_lines = lines_of(statement)
            statements_by_last_line[statement_lines[-1]] = statement
            code_line_numbers.update(statement_lines)

        comments = {}
        for number, line in lines.items():
            if line.startswith("#") and number not in code_line_numbers:
                comments[number] = line.rstrip()
        return cls(lines, comments, statements_by_last_line, typed_by_line, front_matter)

    def without(self, numbers: Iterable[int]) -> "SourceLines":
        """Return a copy that lacks the lines with these numbers."""
        excluded_numbers = set(numbers)
        if not excluded_numbers:
            return self
        return replace(
            self,
            lines=_without_keys(self.lines, excluded_numbers),
            comments=_without_keys(self.comments, excluded_numbers),
            statements_by_last_line=_without_keys(self.statements_by_last_line, excluded_numbers),
        )

    @property
    def end(self) -> int:
        """The number after that of the last line."""
        return max(self.lines, default=0) + 1

    def is_blank(self, number: int) -> bool:
        """Return whether the line with this number is there, and holds nothing but space."""
        return number in self.lines and not self.lines[number].strip()

    def is_code(self, number: int) -> bool:
        """Return whether the line with this number is there, and is neither blank nor a top-level comment."""
        return number in self.lines and number not in self.comments and not self.is_blank(number)

    def typed_text(self, numbers: range) -> str:
        """Return the lines with these numbers as they were typed, skipping those that are not there."""
        typed_lines = []
        for number in numbers:
            if number not in self.lines:
                continue
            line = self.typed_by_line.get(number, self.lines[number])
            # If a magic has become several lines of Python, the typed text of the added lines is None.
            if line is not None:
                typed_lines.append(line)
        return "\n".join(typed_lines)

    def comment_text(self, numbers: range) -> str:
        """Return the text of the lines with these numbers, without the `# ` that starts each."""
        return quarto.comment_text(self.lines.get(number, "") for number in numbers)


def _without_keys(by_line: dict[int, LineContent], numbers: set[int]) -> dict[int, LineContent]:
    """Return a copy of a dict that is keyed by line number, without these lines."""
    return {number: content for number, content in by_line.items() if number not in numbers}


def blocks_between(
    markers: list[Marker], source_lines: SourceLines, captions: dict[str, str]
) -> Iterator[Block]:
    """Yield the blocks into which the markers cut a script. The first is `setup`, even if it is empty.

    `captions` are those of the docstring, keyed by the name of a block.
    """
    statements_by_last_line = source_lines.statements_by_last_line
    last_lines = sorted(statements_by_last_line)
    for number, (marker, body_lines) in enumerate(_markers_with_bodies(markers, source_lines.end)):
        # A statement belongs to the block in which it ends.
        statements = [statements_by_last_line[line] for line in _numbers_within(body_lines, last_lines)]
        name = marker.name or f"block-{number}"
        tags, code = _tags_and_code(marker, source_lines.typed_text(body_lines), source_lines.front_matter)
        yield Block(
            name=name,
            line=marker.lines.start,
            heading=_heading(marker),
            caption=captions.get(name) or marker.title,
            code=code,
            is_named=bool(marker.name),
            note=marker.note,
            statement_lines=_lines_spanned_by(statements),
            has_value=_ends_in_displayed_value(statements, source_lines),
            may_raise="raises-exception" in tags.names,
            runs="skip-execution" not in tags.names,
            code_visibility=tags.visibility("input"),
            output_visibility=tags.visibility("output"),
            alt=tags.alt,
        )


def _markers_with_bodies(markers: list[Marker], script_end: int) -> Iterator[tuple[Marker, range]]:
    """Yield each block's marker in the script's order, with the lines between it and the next marker."""
    # No comment starts the block `setup`, so it gets a marker on line 1 that takes up no lines.
    current_marker = Marker(lines=range(1, 1), name=SETUP)
    for next_marker in sorted(markers, key=lambda marker: marker.lines.start):
        yield current_marker, range(current_marker.lines.stop, next_marker.lines.start)
        current_marker = next_marker
    yield current_marker, range(current_marker.lines.stop, script_end)


def _numbers_within(bounds: range, sorted_numbers: list[int]) -> list[int]:
    """Return those of the sorted numbers that lie in a range."""
    start_index = bisect_left(sorted_numbers, bounds.start)
    stop_index = bisect_left(sorted_numbers, bounds.stop)
    return sorted_numbers[start_index:stop_index]


def _lines_spanned_by(statements: list[ast.stmt]) -> range:
    """Return the line numbers from the start of the first statement to the end of the last."""
    if not statements:
        return range(0)
    return range(lines_of(statements[0]).start, lines_of(statements[-1]).stop)


def _ends_in_displayed_value(statements: list[ast.stmt], source_lines: SourceLines) -> bool:
    """Return whether the last of a block's statements is an expression whose value Jupyter would display."""
    if not statements:
        return False
    last_statement = statements[-1]
    last_line = lines_of(last_statement)[-1]
    return is_displayed_value(last_statement, source_lines.lines[last_line])


def _tags_and_code(marker: Marker, body: str, front_matter: quarto.Options) -> tuple[Tags, str]:
    """Return a block's tags, with those of Quarto's options, and its code below those options."""
    lines = body.split("\n")
    options, option_line_count = quarto.cell_options(lines, error_line=marker.lines.start)
    code = "\n".join(lines[option_line_count:])
    code = LEADING_BLANK_LINES.sub("", code).rstrip()
    if not code:
        # A block without code may be a text cell, which Quarto's options for code cells must not hide.
        return marker.tags, code
    return marker.tags.with_quarto_options(options, front_matter), code


def _heading(marker: Marker) -> str:
    """Return a block's heading: the marker's title, or else words made from its tag."""
    if marker.title:
        return marker.title
    if marker.is_tag and marker.name:
        return _heading_from_tag(marker.name)
    return ""


def _heading_from_tag(tag: str) -> str:
    """Return the words in a tag as a heading: `B-fit_line` gives "Fit line", and `P3` gives ""."""
    tag_without_prefix = TAG_PREFIX.sub(" ", tag)
    heading = " ".join(LETTERS_AND_DIGITS.findall(tag_without_prefix))
    has_real_word = TWO_LETTERS.search(heading)
    if not has_real_word:
        return ""
    return heading[0].upper() + heading[1:]
