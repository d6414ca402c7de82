"""The script with the reader's code and values in it."""

import ast
import re
import traceback
from dataclasses import dataclass, field, replace
from importlib.util import decode_source
from itertools import pairwise
from tokenize import detect_encoding

from site_gen.problems import Place
from site_gen.read.demos.block import Block, is_displayed_value
from site_gen.render.results.manifest import Manifest
from site_gen.run.job import Job
from site_gen.run.result import Failure

# This pattern matches a frame of a traceback, and the lines of code that are quoted below it.
FRAME = r'File "{file}", line (?P<line>\d+)(?P<rest>.*)(?P<code>(?:\n    .*)*)'


@dataclass
class EditedScript:
    """A demo's script in which each unedited block keeps its line numbers, unless one above it has grown."""

    manifest: Manifest
    lines: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    # For a line of the script, this has the index of its block, and its number in that block's editor.
    origins: dict[int, tuple[int, int | None]] = field(default_factory=dict)
    packages: list[str] = field(default_factory=list)  # The reader's `%pip install` lines name these.
    syntax_error: Failure | None = None  # The script ends before the block that is no Python.

    @classmethod
    def of(cls, manifest: Manifest, edits: dict[int, str], changed_lines: dict[int, str]) -> "EditedScript":
        """Return the script with other code in the blocks of `edits`, and other values in `changed_lines`."""
        numbered = enumerate(decode_source(manifest.job.script).split("\n"), start=1)
        source = [changed_lines.get(number, line) for number, line in numbered]
        starts = [block.line - 1 for block in manifest.blocks]
        script = cls(manifest)
        for index, (start, end) in enumerate(pairwise([*starts, len(source)])):
            block = replace(manifest.blocks[index], line=len(script.lines) + 1)
            if script.syntax_error:
                script.blocks.append(block)
            elif index in edits:
                script.lines += source[start : min(end, manifest.prologue)]
                script._add_edited(replace(block, code=edits[index]))
            else:
                script._add_unedited(block, source[start:end])
            script.lines += [""] * (end - len(script.lines))
        return script

    def job(self, inputs: dict[str, bytes]) -> Job:
        source = "\n".join(self.lines) + "\n"
        encoding, _ = detect_encoding(iter(source.encode().splitlines()).__next__)
        job = replace(self.manifest.job, script=source.encode(encoding, "backslashreplace"), inputs=inputs)
        return job.with_blocks(self.blocks)

    def with_places_in_blocks(self, failure: Failure) -> Failure:
        """Return a failure whose traceback names blocks and their lines, and quotes no removed code."""

        def relabelled(frame: re.Match[str]) -> str:
            index, line = self.origins.get(int(frame["line"]), (None, None))
            if index is None:
                return frame[0]
            block = self.blocks[index]
            if block.code_visibility == "removed":
                return "Code that this page leaves out"
            place = _block_label(block) + (f", line {line}" if line else "")
            return place + frame["rest"].removesuffix(", in <module>") + frame["code"]

        pattern = FRAME.format(file=re.escape(self.manifest.job.filename))
        return replace(failure, traceback=re.sub(pattern, relabelled, failure.traceback))

    def _add_unedited(self, block: Block, lines: list[str]) -> None:
        typed = block.code.split("\n")
        for line in lines:
            # A line's number in the editor is known only if the editor has this very line once.
            is_known = block.shortened is None and typed.count(line) == 1
            self._add_line(line, typed.index(line) + 1 if is_known else None)
        self.blocks.append(block)

    def _add_edited(self, block: Block) -> None:
        try:
            lines = self._as_python(block)
            code = "\n".join(line for line, _ in lines)
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if self.manifest.job.uses_ipython else 0
            compile(code, _block_label(block), "exec", flags, dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            self.syntax_error = _syntax_failure(error, len(self.blocks))
            self.blocks.append(block)
            return
        statements = ast.parse(code).body
        has_value = False
        if statements:
            last_line, _ = lines[(statements[-1].end_lineno or 1) - 1]
            has_value = is_displayed_value(statements[-1], last_line)
        for line, number in lines:
            self._add_line(line, number)
        self.blocks.append(replace(block, has_value=has_value))

    def _as_python(self, block: Block) -> list[tuple[str, int]]:
        """Return each line of Python in a block's code, with the number of the line that it was typed in."""
        typed = block.code.split("\n")
        if not self.manifest.job.uses_ipython:
            return [(line, number) for number, line in enumerate(typed, start=1)]
        from site_gen.read.demos.formats.cells import ConvertedCode  # Only a notebook loads what this needs.

        converted = ConvertedCode()
        places = [Place(_block_label(block), number) for number in range(1, len(typed) + 1)]
        converted.add_code(typed, places, block.may_raise)
        for problem in converted.problems:
            line = problem.place.line
            message = problem.message.removeprefix("SyntaxError: ")
            raise SyntaxError(message, (problem.place.path, line, None, typed[line - 1]))
        self.packages += converted.packages
        return [(line.python, line.place.line) for line in converted.lines]

    def _add_line(self, line: str, number_in_editor: int | None) -> None:
        self.lines.append(line)
        self.origins[len(self.lines)] = len(self.blocks), number_in_editor


def _block_label(block: Block) -> str:
    return f'Block "{block.heading or block.name}"'


def _syntax_failure(error: Exception, block: int) -> Failure:
    lines = traceback.format_exception_only(error)
    text = re.sub(r'^ *File "(.*)", line', r"\1, line", "".join(lines).rstrip())
    return Failure(block, lines[-1].strip(), text, exception=type(error).__name__)
