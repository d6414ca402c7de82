"""A demo beside its result, block by block: what its page, script and notebook are made from."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, count
from pathlib import PurePosixPath
from typing import Any

from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from site_gen import addresses
from site_gen.read.model import Demo
from site_gen.read.script import Block
from site_gen.render.artifacts import Artifact
from site_gen.render.terms import Label, Terms
from site_gen.run.checks import check_in, on_screen
from site_gen.run.result import BlockResult, Result

FOLD_ABOVE, HEAD, TAIL = 45, 20, 10  # lines
MOST_CHARACTERS = 4_000  # of the head, and of the tail

Lines = tuple[str, bool]  # These are printed lines, and whether they are one check.


@dataclass(frozen=True)
class Section:
    block: Block
    ran: BlockResult
    anchor: str
    artifacts: list[Artifact]
    is_reached: bool  # The script may exit before it.
    varies: bool

    @property
    def is_empty(self) -> bool:
        return not (
            self.block.code or self.block.note or self.block.caption or self.ran.outputs or self.artifacts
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
    def output(self) -> tuple[list[Lines], list[Lines], list[Lines], int]:
        """The first lines, the folded ones, the last ones, and how many are folded."""
        lines = on_screen(self.ran.printed).replace("\0", "�").splitlines(keepends=True)
        if _fitting(lines[:FOLD_ABOVE]) == len(lines):
            return _grouped(lines), [], [], 0
        start = _fitting(lines[:HEAD])
        end = len(lines) - _fitting(lines[start:][::-1][:TAIL])
        return _grouped(lines[:start]), _grouped(lines[start:end]), _grouped(lines[end:]), end - start


@dataclass(frozen=True)
class Showcase:
    demo: Demo
    result: Result
    sections: list[Section]
    inputs: list[Artifact]
    make_title: Callable[[Demo], Label]

    @cached_property
    def title(self) -> Label:
        return self.make_title(self.demo)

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


class Showcases(Mapping[str, Showcase]):
    """The showcases by name, in the order of their entries. One is made only when it is asked for."""

    def __init__(self, terms: Terms, words: Callable[[], Any]) -> None:
        self._terms, self._text, self._words = terms, terms.text, words
        self._made: dict[str, Showcase] = {}
        entries = self._text.dictionary.entries
        # A translation has pages for the demos of its own entries.
        self.names = [n for n, demo in self._text.dictionary.demos.items() if entries.keys() & demo.entries]

    def __getitem__(self, name: str) -> Showcase:
        if name not in self._made:
            demo, result = self._text.dictionary.demos[name], self._text.evidence.results.get(name)
            # A preview shows the code of a demo that is still running.
            result = result or Result(tuple(BlockResult() for _ in demo.script.blocks))
            self._made[name] = showcase(demo, result, self._title)
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        entries = self._text.dictionary.entries.values()
        terms = self._terms.in_order(self._terms[entry.key] for entry in entries if entry.demos)
        return iter(dict.fromkeys(name for term in terms for name in term.entry.demos))

    def __len__(self) -> int:
        return len(self.names)

    def _title(self, demo: Demo) -> Label:
        if demo.title or demo.script.docstring.title:
            return Label.of(
                self._text.pieces(demo.title) if demo.title else [demo.script.docstring.title or ""]
            )
        owner = self._text.dictionary.entry(demo.entries[0])
        kind = self._words().demo() if len(owner.demos) == 1 else f"{demo.name}.py"
        return Label.of([*self._text.name(owner.key), f": {kind}"])


def showcase(demo: Demo, result: Result, make_title: Callable[[Demo], Label]) -> Showcase:
    sections = []
    slugs, figure_numbers = Counter[str](), count(1)
    files_at, shown_at, overwritten_at, shared_at = addresses.folders_of(demo.name)
    for block, ran in zip(demo.script.blocks, result.blocks, strict=True):
        slug = "-".join(re.findall(r"\w+", block.name.lower().removeprefix("block-")))
        slugs[slug] += 1
        anchor = f"block-{slug}" + (f"--{slugs[slug]}" if slugs[slug] > 1 else "")
        files = [Artifact(path, files_at + path, content) for path, content in ran.files.items()]
        figures = [png for display in ran.displays if isinstance(png := display.data.get("image/png"), bytes)]
        shown = [Artifact(None, f"{shown_at}{next(figure_numbers)}.png", png) for png in figures]
        is_reached = block.line <= (result.exit_line or block.line)
        sections.append(Section(block, ran, anchor, files + shown, is_reached, block.name in demo.varies))

    written = {path for ran in result.blocks for path in ran.files}

    def address_of(path: str) -> str:
        if path.startswith("../"):
            return shared_at + demo.readers_path(path)
        return (overwritten_at if path in written else files_at) + path

    inputs = [Artifact(demo.readers_path(path), address_of(path), data) for path, data in demo.inputs.items()]
    return Showcase(demo, result, sections, inputs, make_title)


def _fitting(lines: list[str]) -> int:
    return sum(total <= MOST_CHARACTERS for total in accumulate(map(len, lines)))


def _grouped(lines: list[str]) -> list[Lines]:
    runs: list[Lines] = []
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
