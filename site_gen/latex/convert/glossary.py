"""What the conversion of one entry has to know about the others, and what it yields."""

from collections import Counter
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from site_gen.latex.convert.formulas import Formulas
from site_gen.latex.convert.pieces import Figure, Indented
from site_gen.latex.scan.document import LatexDocument
from site_gen.latex.scan.source import Source
from site_gen.problems import Place, Problem
from site_gen.tex.typesetter import Formula


@dataclass(frozen=True)
class LabelTarget:
    r"""What a `\label` marks."""

    key: str  # The label stands in the entry with this key.
    kind: str  # This is the name of LaTeX's counter.
    number: str
    anchor: str = ""


@dataclass(frozen=True)
class LatexPicture:
    key: str  # The picture stands in the entry with this key.
    source: Source
    setup: str  # The entry defines this before the picture.

    @property
    def name(self) -> str:
        """Named by content, so that an edited entry keeps its pictures when the source gains one."""
        return f"{self.key}-{sha256((self.setup + self.source.tex).encode()).hexdigest()[:6]}.svg"


@dataclass
class Glossary:
    document: LatexDocument
    keys: dict[str, str]  # Each label has the key of its entry.
    formulas: Formulas
    works: set[str]  # These keys, in lower case, can be cited.
    # Targets are named by their label, and then by their entry.
    targets: dict[str, dict[str, LabelTarget]] = field(default_factory=dict)
    # Each picture that could be drawn or copied has its file's name.
    figures: dict[LatexPicture | Path, str] = field(default_factory=dict)

    def target(self, label: str, key: str) -> LabelTarget | None:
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
    artwork: dict[LatexPicture | Path, Place] = field(default_factory=dict)
    setup: list[str] = field(default_factory=list)
    counters: Counter[str] = field(default_factory=Counter)
    targets: dict[str, LabelTarget] = field(default_factory=dict)  # They are named by their labels.
    looks_ahead: bool = False  # It does if it needs a picture or a number that only a later run has.
    figure_of: dict[str, Figure] = field(default_factory=dict)  # They are named by their labels.
