"""What the conversion of one entry has to know about the others, and what it yields."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from site_gen.latex.convert.formulas import Formulas
from site_gen.latex.convert.pieces import Block, IndentedBlock
from site_gen.latex.keys import key_for
from site_gen.latex.scan.document import LatexDocument
from site_gen.latex.scan.source import Source
from site_gen.problems import Place, Problem, Problems
from site_gen.tex.typesetter import Formula

BROWSER_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp")
IMAGE_SUFFIXES = (*BROWSER_IMAGE_SUFFIXES, ".PNG", ".JPG", ".pdf", ".eps")

NAME_HASH_LENGTH = 6  # A figure's file name has this many digits of a hash.

Question = tuple[Callable[..., object], tuple[object, ...]]  # A method of `Glossary`, and its arguments.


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
    text: str
    setup: str  # The definitions that precede the picture in its entry.

    @property
    def name(self) -> str:
        """Return the name of the picture's SVG file.

        The name has a hash of the content rather than a running number, so that adding a picture to the
        LaTeX renames none of the others. Renaming would break an edited entry, which keeps the old names.
        """
        text_without_comments = Source(self.text, Place("")).text_without_comments
        digest = sha256((self.setup + text_without_comments).encode()).hexdigest()
        return f"{self.key}-{digest[:NAME_HASH_LENGTH]}.svg"


@dataclass
class Glossary:
    """The data that the conversions of all entries share.

    A rule calls these methods through `Converter.ask`, which records what the conversion depends on.
    """

    document: LatexDocument
    keys: dict[str, str]  # The entry keys, keyed by LaTeX label.
    formulas: Formulas
    works: set[str]  # The BibTeX keys that can be cited, in lower case.
    # The targets, keyed by label and then by entry key.
    targets: dict[str, dict[str, LabelTarget]] = field(default_factory=dict)
    # The file name of each picture that could be drawn or copied.
    figures: dict[LatexPicture | Path, str] = field(default_factory=dict)

    def entry_key(self, label: str) -> str | None:
        """Return the key of the entry that a label names, or None if there is none."""
        if label in self.keys:
            return self.keys[label]
        # The label may mean an entry that exists only as YAML, which `self.keys` lists under its entry key.
        return self.keys.get(key_for(label))

    def printed_latex(self, command: str, label: str, ending: str) -> str | None:
        r"""Return the LaTeX that `command` prints for a term, or None if the sources lack the term.

        The `ending` is the text to append, as in `\gls{tree}['s]`.
        """
        term = self.document.terms.get(label)
        return term.printed_by(command, ending) if term else None

    def can_cite(self, key: str) -> bool:
        return key.lower() in self.works

    def figure_name(self, artwork: LatexPicture | Path) -> str | None:
        """Return the file name of a picture or image, or None while it has no file."""
        return self.figures.get(artwork)

    def find_file(self, name: str, suffixes: tuple[str, ...], including_path: str) -> Path | str:
        """Return the file that a source file includes by this name, or else the reason why there is none."""
        try:
            return self.document.folders.find_inside(Source(name, Place(including_path)), suffixes)
        except Problems as failure:
            return failure.problems[0].message

    def file_hash(self, file: Path) -> str:
        """Return the hash that `find_file` recorded for a file, or "" if there is none."""
        return self.document.folders.file_hashes.get(file, "")

    def label_target(self, label: str, preferred_key: str) -> LabelTarget | None:
        """Return the target of a label, or None if there is none.

        If several entries have the label, the entry `preferred_key` wins, and otherwise the first.
        """
        target_by_entry_key = self.targets.get(label)
        if not target_by_entry_key:
            return None
        first_target, *_ = target_by_entry_key.values()
        return target_by_entry_key.get(preferred_key, first_target)


@dataclass
class Findings:
    """All that the conversion of an entry gathers besides its text."""

    problems: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)  # Nobody has to act on these.
    answers: dict[Question, object] = field(default_factory=dict)
    quotations: set[str] = field(default_factory=set)  # Each is a `{{ value }}`, or a `$formula$` with one.
    cited_keys: set[str] = field(default_factory=set)  # The BibTeX keys, in lower case.
    footnotes: list[IndentedBlock] = field(default_factory=list)
    formulas: list[Formula] = field(default_factory=list)
    failed_formula_count: int = 0
    place_by_picture: dict[LatexPicture | Path, Place] = field(default_factory=dict)
    picture_setup: list[str] = field(default_factory=list)  # The definitions that later pictures may need.
    counters: Counter[str] = field(default_factory=Counter)
    targets: dict[str, LabelTarget] = field(default_factory=dict)  # Keyed by label.
    block_by_label: dict[str, Block] = field(default_factory=dict)  # The figure or table of each label.
