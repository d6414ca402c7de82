"""The script with the reader's code and values in it."""

import ast
import re
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib.util import decode_source
from itertools import pairwise
from typing import NamedTuple

from site_gen.problems import Place, Problem
from site_gen.read.demos.block import Block, is_displayed_value, lines_of
from site_gen.read.demos.encoding import encode_source
from site_gen.render.results.manifest import Manifest
from site_gen.run.job import Job
from site_gen.run.result import Failure

# This pattern matches a frame of a traceback, such as `File "gd.py", line 7, in step`, and the lines of code
# that are quoted below it. The name of the file has to be filled in.
FRAME_PATTERN = r'File "{file}", line (?P<line>\d+)(?P<function_suffix>.*)(?P<quoted_code>(?:\n    .*)*)'
# This matches the start of a syntax error's report, such as `  File "Block "setup"", line`.
SYNTAX_ERROR_PLACE = re.compile(r'^ *File "(?P<block_label>.*)", line')


class _LineOrigin(NamedTuple):
    """Where a line of the script stands on the page."""

    block_index: int
    editor_line: int | None  # The line's number in the block's editor, if that is known.


class _PythonLine(NamedTuple):
    """A line of Python, and the number of the line in a block's editor that it was made from."""

    text: str
    editor_line: int


@dataclass
class EditedScript:
    """A demo's script in which each unedited block keeps its line numbers, unless one above it has grown."""

    manifest: Manifest
    lines: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    origins: dict[int, _LineOrigin] = field(default_factory=dict)  # The keys are the script's line numbers.
    packages: list[str] = field(default_factory=list)  # The reader's `%pip install` lines name these.
    syntax_error: Failure | None = None  # The script ends before the block that is no Python.

    @classmethod
    def of(cls, manifest: Manifest, edits: dict[int, str], changed_lines: dict[int, str]) -> "EditedScript":
        """Return a demo's script with the reader's changes.

        `edits` has the new code of blocks, keyed by their indexes. `changed_lines` has the lines that give a
        parameter another value, keyed by their numbers.
        """
        original_lines = decode_source(manifest.job.script).split("\n")
        lines = [changed_lines.get(number, line) for number, line in enumerate(original_lines, start=1)]
        block_bounds = _block_bounds(manifest.blocks, line_count=len(lines))

        script = cls(manifest)
        for index, (start, end) in enumerate(block_bounds):
            script._add_block(manifest.blocks[index], lines[start:end], edited_code=edits.get(index))
            # Blank lines fill up a block that has shrunk, so that the next one keeps its line numbers.
            while len(script.lines) < end:
                script.lines.append("")
        return script

    def _add_block(self, original_block: Block, original_lines: list[str], edited_code: str | None) -> None:
        """Append a block with the reader's code, or with its original lines if `edited_code` is None."""
        block = replace(original_block, line=len(self.lines) + 1)
        if self.syntax_error:
            # An earlier block did not compile, so this one is listed, but adds no lines to the script.
            self.blocks.append(block)
        elif edited_code is None:
            self._add_unedited_block(block, original_lines)
        else:
            self.lines += self._prologue_lines_in(original_block, original_lines)
            self._add_edited_block(replace(block, code=edited_code))

    def _prologue_lines_in(self, block: Block, block_lines: list[str]) -> list[str]:
        """Return a block's lines that belong to the script's docstring or `from __future__` imports.

        An edit does not replace these lines. Only a block at the top of the script has any.
        """
        numbered_lines = enumerate(block_lines, start=block.line)
        return [line for number, line in numbered_lines if number <= self.manifest.prologue_line_count]

    def job(self, inputs: dict[str, bytes]) -> Job:
        """Return the job that runs this script with these input files."""
        source = "\n".join(self.lines) + "\n"
        job = replace(self.manifest.job, script=encode_source(source), inputs=inputs)
        return job.with_blocks(self.blocks)

    def with_places_in_blocks(self, failure: Failure) -> Failure:
        """Return a failure whose traceback has `Block "setup", line 2` in place of `File "gd.py", line 7`.

        The new traceback quotes no code from a block that the author has removed from the page.
        """
        frame_pattern = FRAME_PATTERN.format(file=re.escape(self.manifest.job.filename))
        new_traceback = re.sub(frame_pattern, self._relabel_frame, failure.traceback)
        return replace(failure, traceback=new_traceback)

    def _relabel_frame(self, frame: re.Match[str]) -> str:
        """Return a traceback's frame with a block in place of the file, as in `Block "setup", line 2`."""
        origin = self.origins.get(int(frame["line"]))
        if origin is None:  # No editor shows the line, as with the script's docstring.
            return frame.group()
        block = self.blocks[origin.block_index]
        if block.code_visibility == "removed":
            return "Code that this page leaves out"

        place = _block_label(block)
        if origin.editor_line:
            place += f", line {origin.editor_line}"
        # A function is named, as in ", in step". The name that Python gives to top-level code is dropped.
        function_suffix = frame["function_suffix"].removesuffix(", in <module>")
        return place + function_suffix + frame["quoted_code"]

    def _add_unedited_block(self, block: Block, lines: list[str]) -> None:
        """Append a block with its lines from the original script, and note where each is in the editor."""
        editor_lines = block.code.split("\n")
        # Line numbers in the editor are known only if the page shows all of the block's code.
        is_shown_in_full = block.shortened_code is None
        for line in lines:
            # A line is found in the editor by its text, so that text has to be unique there.
            if is_shown_in_full and editor_lines.count(line) == 1:
                self._add_line(line, number_in_editor=editor_lines.index(line) + 1)
            else:
                self._add_line(line, number_in_editor=None)
        self.blocks.append(block)

    def _add_edited_block(self, block: Block) -> None:
        """Append a block with the reader's code, or record a syntax error if that code does not compile."""
        try:
            lines = self._python_lines(block)
            code = "\n".join(line.text for line in lines)
            # IPython allows `await` outside a function.
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if self.manifest.job.uses_ipython else 0
            compile(code, _block_label(block), "exec", flags, dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            self.syntax_error = _syntax_failure(error, block_index=len(self.blocks))
            self.blocks.append(block)
            return

        has_value = _ends_with_displayed_value(lines)
        for line in lines:
            self._add_line(line.text, line.editor_line)
        self.blocks.append(replace(block, has_value=has_value))

    def _python_lines(self, block: Block) -> list[_PythonLine]:
        """Return a block's code as lines of Python, with a notebook's magics turned into calls.

        The packages of its `%pip install` lines are recorded. Raise `SyntaxError` if it cannot be converted.
        """
        editor_lines = block.code.split("\n")
        if not self.manifest.job.uses_ipython:
            return [_PythonLine(line, number) for number, line in enumerate(editor_lines, start=1)]
        from site_gen.read.demos.formats.cells import ConvertedCode  # Only a notebook loads what this needs.

        converted_code = ConvertedCode()
        line_numbers = range(1, len(editor_lines) + 1)
        places = [Place(_block_label(block), number) for number in line_numbers]
        converted_code.add_code(editor_lines, places, block.may_raise)
        if converted_code.problems:
            raise _as_syntax_error(converted_code.problems[0], editor_lines)
        self.packages += converted_code.packages
        return [_PythonLine(line.python, line.place.line) for line in converted_code.lines]

    def _add_line(self, line: str, number_in_editor: int | None) -> None:
        """Append a line to the script, and record that it comes from the block that is being added."""
        self.lines.append(line)
        line_number = len(self.lines)
        block_index = len(self.blocks)  # The block itself is appended after its lines.
        self.origins[line_number] = _LineOrigin(block_index, number_in_editor)


def _block_bounds(blocks: Sequence[Block], line_count: int) -> list[tuple[int, int]]:
    """Return for each block the start and end of its slice in the list of the script's lines."""
    start_indexes = [block.line - 1 for block in blocks]
    return list(pairwise([*start_indexes, line_count]))


def _as_syntax_error(problem: Problem, editor_lines: list[str]) -> SyntaxError:
    """Return a problem in a block's code as a `SyntaxError` that quotes the faulty line."""
    message = problem.message.removeprefix("SyntaxError: ")
    line_number = problem.place.line
    column = None
    faulty_line = editor_lines[line_number - 1]
    return SyntaxError(message, (problem.place.path, line_number, column, faulty_line))


def _block_label(block: Block) -> str:
    """Return what an error calls a block in place of a file name, such as `Block "setup"`."""
    title = block.heading or block.name
    return f'Block "{title}"'


def _ends_with_displayed_value(lines: list[_PythonLine]) -> bool:
    """Return whether a notebook would display the value of the last statement in these lines."""
    code = "\n".join(line.text for line in lines)
    statements = ast.parse(code).body
    if not statements:
        return False
    last_statement = statements[-1]
    last_line_number = lines_of(last_statement)[-1]
    return is_displayed_value(last_statement, lines[last_line_number - 1].text)


def _syntax_failure(error: Exception, block_index: int) -> Failure:
    """Return the failure for a block that does not compile, whose report names the block and no file."""
    report_lines = traceback.format_exception_only(error)
    summary = report_lines[-1].strip()
    report = "".join(report_lines).rstrip()
    # This turns `File "Block "setup"", line 2` into `Block "setup", line 2`.
    report = SYNTAX_ERROR_PLACE.sub(r"\g<block_label>, line", report)
    return Failure(block_index, summary, report, exception=type(error).__name__)
