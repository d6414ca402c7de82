"""A demo beside its result, block by block: what its page, script and notebook are made from."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, count
from pathlib import PurePosixPath

from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from site_gen import addresses
from site_gen.read.model import Demo
from site_gen.read.script import Block
from site_gen.render.artifacts import Artifact
from site_gen.render.prose_text import ProseText
from site_gen.render.terms import Label
from site_gen.run.job import BlockResult, Result, check_in, on_screen

FOLD_ABOVE, HEAD, TAIL = 45, 20, 10  # lines
MOST_CHARACTERS = 4_000  # of the head, and of the tail

Run = tuple[str, bool]  # printed lines, and whether they are one check


@dataclass(frozen=True)
class Section:
    block: Block
    ran: BlockResult
    anchor: str
    artifacts: list[Artifact]
    is_reached: bool  # the script may exit before it

    @property
    def is_empty(self) -> bool:
        return not (
            self.block.code or self.block.note or self.block.caption or self.ran.output or self.artifacts
        )

    @property
    def code(self) -> Markup:
        return highlighted(self.block.code)

    @cached_property
    def pictures(self) -> list[Artifact]:
        """Of one figure in several formats, the first."""
        by_stem: dict[str, Artifact] = {}
        for artifact in (artifact for artifact in self.artifacts if artifact.is_picture):
            by_stem.setdefault(artifact.address.rpartition(".")[0], artifact)
        return list(by_stem.values())

    @cached_property
    def output(self) -> tuple[list[Run], list[Run], list[Run], int]:
        """The first lines, the folded ones, the last ones, and how many are folded."""
        lines = on_screen(self.ran.output).replace("\0", "�").splitlines(keepends=True)
        if _fitting(lines[:FOLD_ABOVE]) == len(lines):
            return _runs(lines), [], [], 0
        start = _fitting(lines[:HEAD])
        end = len(lines) - _fitting(lines[start:][::-1][:TAIL])
        return _runs(lines[:start]), _runs(lines[start:end]), _runs(lines[end:]), end - start


@dataclass(frozen=True)
class Showcase:
    demo: Demo
    result: Result
    title: Label
    sections: list[Section]
    inputs: list[Artifact]

    @property
    def name(self) -> str:
        return self.demo.name

    @property
    def artifacts(self) -> list[Artifact]:
        return self.inputs + [artifact for section in self.sections for artifact in section.artifacts]

    @cached_property
    def main_picture(self) -> Artifact | None:
        """The one that has the demo's name, or else the last."""
        pictures = [picture for section in self.sections for picture in section.pictures]
        named = [picture for picture in pictures if PurePosixPath(picture.name or "").stem == self.name]
        return next(iter(named or pictures[::-1]), None)


def showcase(demo: Demo, result: Result, text: ProseText) -> Showcase:
    sections = []
    slugs, figure_numbers = Counter[str](), count(1)
    files_at, shown_at, overwritten_at = addresses.folders_of(demo.name)
    for block, ran in zip(demo.script.blocks, result.blocks, strict=True):
        slug = "-".join(re.findall(r"\w+", block.name.lower().removeprefix("block-")))
        slugs[slug] += 1
        anchor = f"block-{slug}" + (f"--{slugs[slug]}" if slugs[slug] > 1 else "")
        files = [Artifact(path, files_at + path, content) for path, content in ran.files.items()]
        shown = [Artifact(None, f"{shown_at}{next(figure_numbers)}.png", png) for png in ran.figures]
        sections.append(
            Section(block, ran, anchor, files + shown, block.line <= (result.exit_line or block.line))
        )

    written = {path for ran in result.blocks for path in ran.files}
    inputs = [
        Artifact(path, (overwritten_at if path in written else files_at) + path, content)
        for path, content in demo.inputs.items()
    ]
    return Showcase(demo, result, _title(demo, text), sections, inputs)


def _title(demo: Demo, text: ProseText) -> Label:
    if demo.title or demo.script.docstring.title:
        return Label.of(text.pieces(demo.title) if demo.title else [demo.script.docstring.title or ""])
    owner = text.dictionary.entries[demo.entries[0]]
    return Label.of([*text.name(owner.key), ": demo" if len(owner.demos) == 1 else f": {demo.name}.py"])


def _fitting(lines: list[str]) -> int:
    return sum(total <= MOST_CHARACTERS for total in accumulate(map(len, lines)))


def _runs(lines: list[str]) -> list[Run]:
    runs: list[Run] = []
    start = 0
    for index, line in enumerate(lines):
        if "[ok]" in line and check_in(line):
            runs += [("".join(lines[start:index]), False), (line, True)]
            start = index + 1
    return [run for run in [*runs, ("".join(lines[start:]), False)] if run[0]]


@lru_cache(maxsize=20_000)
def highlighted(code: str) -> Markup:
    return Markup(highlight(code, PythonLexer(), _FORMATTER).rstrip("\n"))


_FORMATTER = HtmlFormatter(nowrap=True)
