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
    r"""The figure, equation or other item that a `\label` marks."""

    key: str  # The key of the entry that contains the label.
    kind: str  # The name of LaTeX's counter.
    number: str
    anchor: str = ""


@dataclass(frozen=True)
class LatexPicture:
    """A picture, such as a `tikzpicture`, that TeX has to draw."""

    key: str  # The key of the entry that contains the picture.
    source: Source
    setup: str  # The definitions that precede the picture in its entry.

    @property
    def name(self) -> str:
        """Return the name of the picture's SVG file.

        The name has a hash of the content, so that an edited entry keeps its pictures when the source gains
        one.
        """
        return f"{self.key}-{sha256((self.setup + self.source.tex).encode()).hexdigest()[:6]}.svg"


@dataclass
class Glossary:
    """The data that the conversions of all entries share."""

    document: LatexDocument
    keys: dict[str, str]  # The entry keys, keyed by LaTeX label.
    formulas: Formulas
    works: set[str]  # The BibTeX keys that can be cited, in lower case.
    # The targets, keyed by label and then by entry key.
    targets: dict[str, dict[str, LabelTarget]] = field(default_factory=dict)
    # The file name of each picture that could be drawn or copied.
    figures: dict[LatexPicture | Path, str] = field(default_factory=dict)

    def target(self, label: str, key: str) -> LabelTarget | None:
        """Return the target of a label, preferring the one in the entry `key`, or None if there is none."""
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
    targets: dict[str, LabelTarget] = field(default_factory=dict)  # Keyed by label.
    looks_ahead: bool = False  # Whether the entry needs a picture or number that only a later pass has.
    figure_of: dict[str, Figure] = field(default_factory=dict)  # Keyed by label.
