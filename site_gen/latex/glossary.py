"""What the conversion of one entry has to know about the others, and what it yields."""

from collections import Counter
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from site_gen.latex.document import Document
from site_gen.latex.formulas import Formulas
from site_gen.latex.pieces import Figure, Indented
from site_gen.latex.source import Source
from site_gen.problems import Place, Problem
from site_gen.read.tex import Formula


@dataclass(frozen=True)
class Target:
    r"""What a `\label` marks."""

    key: str  # of its entry
    kind: str  # the name of LaTeX's counter
    number: str
    anchor: str = ""


@dataclass(frozen=True)
class Picture:
    key: str  # of its entry
    source: Source
    setup: str  # what the entry defines before it

    @property
    def name(self) -> str:
        """Named by content, so that an edited entry keeps its pictures when the source gains one."""
        return f"{self.key}-{sha256((self.setup + self.source.tex).encode()).hexdigest()[:6]}.svg"


@dataclass
class Glossary:
    document: Document
    keys: dict[str, str]  # by label
    formulas: Formulas
    works: set[str]  # the keys that can be cited, in lower case
    targets: dict[str, dict[str, Target]] = field(default_factory=dict)  # by label, then by entry
    figures: dict[Picture | Path, str] = field(default_factory=dict)  # the file of each one that arrived

    def target(self, label: str, key: str) -> Target | None:
        """What a label means in an entry: its own comes before the same label in another."""
        by_entry = self.targets.get(label, {})
        return by_entry.get(key) or next(iter(by_entry.values()), None)


@dataclass
class Findings:
    """All that the conversion of an entry gathers besides its text."""

    problems: list[Problem] = field(default_factory=list)
    cited: set[str] = field(default_factory=set)
    footnotes: list[Indented] = field(default_factory=list)
    formulas: list[Formula] = field(default_factory=list)
    failed_formulas: int = 0
    artwork: dict[Picture | Path, Place] = field(default_factory=dict)
    setup: list[str] = field(default_factory=list)
    counters: Counter[str] = field(default_factory=Counter)
    targets: dict[str, Target] = field(default_factory=dict)  # by label
    looks_ahead: bool = False  # It does if it needs a picture or a number that only a later run has.
    figure_of: dict[str, Figure] = field(default_factory=dict)  # by label
