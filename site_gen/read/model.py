"""A checked dictionary: what `read` hands to the later steps."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from site_gen.limits import Limits
from site_gen.problems import Place
from site_gen.read.bibliography import Work
from site_gen.read.names import Names
from site_gen.read.prose import Prose
from site_gen.read.script import Script
from site_gen.read.tex import Typesetter
from site_gen.read.text import Text


@dataclass(frozen=True)
class Demo:
    name: str
    path: str  # of the script, relative to the dictionary
    title: Prose | None
    script: Script
    inputs: dict[str, bytes] = field(repr=False)  # by their path from the script
    limits: Limits
    entries: tuple[str, ...]  # the keys of those that list it; the first one owns it


@dataclass(frozen=True)
class Claim:
    text: Prose
    check: Text


@dataclass(frozen=True)
class Entry:
    key: str
    place: Place
    name: Prose
    plural: Prose | None
    synonyms: tuple[Prose, ...]
    topic: Prose | None
    abstract: Prose | None
    description: Prose
    see_also: tuple[Text, ...]
    claims: tuple[Claim, ...]
    demos: tuple[str, ...]  # their names

    def labels(self) -> Iterator[Prose]:
        yield from filter(None, [self.name, self.plural, *self.synonyms, self.topic])

    def texts(self) -> Iterator[Prose]:
        """All its Markdown, in the order of the page."""
        yield from filter(None, [self.abstract, self.description, *(claim.text for claim in self.claims)])


@dataclass(frozen=True)
class LearningPath:
    id: str
    place: Place
    title: Prose
    introduction: Prose | None
    terms: tuple[Text, ...]


@dataclass(frozen=True)
class Dictionary:
    root: Path
    entries: dict[str, Entry]
    demos: dict[str, Demo]
    paths: dict[str, LearningPath]
    names: Names
    works: dict[str, Work]  # by their key in lower case
    figures: dict[str, bytes] = field(repr=False)  # those in use, by their path below entries/figures/
    typesetter: Typesetter
    macros: str  # the text of macros.tex
    unused_scripts: tuple[str, ...]

    def texts(self) -> Iterator[Prose]:
        """All text that is parsed, wherever it stands."""
        for entry in self.entries.values():
            yield from entry.labels()
            yield from entry.texts()
        for path in self.paths.values():
            yield from filter(None, [path.title, path.introduction])
        for demo in self.demos.values():
            yield from filter(None, [demo.title, *(block.note for block in demo.script.blocks)])
