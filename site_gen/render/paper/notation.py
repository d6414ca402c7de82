"""The interface through which prose and formulas are written as Typst or LaTeX."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from site_gen.render.paper.pictures import PaperPicture

BRACKETS = set("()[]{}|‖⟨⟩⌊⌋⌈⌉/\\↑↓")  # The brackets that can stretch.
# The MathML has these lengths for TeX's spaces around an operator.
THIN_SPACE = "0.1667em"
MEDIUM_SPACE = "0.2222em"
THICK_SPACE = "0.2778em"
NORMALLY_SPACED_OPERATORS = set("+−±=<>:,|‖∼×⋅∗")


@dataclass(frozen=True)
class Cell:
    """One cell of a table, a matrix or a displayed formula."""

    content: str
    align: str  # "left", "center" or "right".
    length: int = 0  # The reader sees about this many characters.
    style: str = ""  # The CSS of a cell in a formula.


@dataclass(frozen=True)
class Line:
    """One line of a displayed formula."""

    cells: Sequence[Cell]
    number: str = ""
    anchor: str = ""


Rows = Sequence[Sequence[Cell]]


class Notation(ABC):
    """A typesetting language, whose methods each return source code in that language.

    Arguments called `words`, `program`, `alt_text` or `url` are plain text. Content in other arguments is
    source code already.
    """

    # The %-format strings, keyed by the construct that they write. `%.0s` takes a part and writes nothing.
    templates: Mapping[str, str]

    def fill_template(self, name: str, *parts: object) -> str:
        r"""Return the format string called `name`, filled in with `parts`.

        In LaTeX, `fill_template("mfrac", "a", "b")` gives `\frac{a}{b}`.
        """
        return self.templates[name] % parts

    @abstractmethod
    def text(self, words: str) -> str:
        """Return plain text, escaped so that none of it is read as markup."""

    @abstractmethod
    def code_block(self, program: str) -> str:
        """Return lines of code as a paragraph in a typewriter font."""

    @abstractmethod
    def link(self, url: str, content: str) -> str:
        """Return `content` as a link to a URL."""

    @abstractmethod
    def picture(self, picture: PaperPicture, alt_text: str) -> str:
        """Return the code that includes a picture."""

    @abstractmethod
    def listing(self, items: Sequence[str], start: int | None) -> str:
        """Return a list that is numbered from `start`, or has bullets if `start` is None."""

    @abstractmethod
    def table(self, rows: Rows) -> str:
        """Return a table whose first row is its header."""

    @abstractmethod
    def symbol(self, leaf: Element) -> str:
        """Return the code for a MathML identifier, number or operator."""

    @abstractmethod
    def fenced(self, opening: str, parts: Sequence[str], closing: str, bars: Sequence[str]) -> str:
        """Return `parts` inside stretchy brackets, with one of `bars` between each two parts."""

    @abstractmethod
    def matrix(self, rows: Rows, is_display: bool) -> str:
        """Return a table inside a formula. With `is_display`, its cells are typeset in display style."""

    @abstractmethod
    def display(self, lines: Sequence[Line]) -> str:
        """Return a displayed formula of one or more lines."""


def spacing_class_of(operator: Element) -> str | None:
    """Return the TeX spacing class, such as "relation", that an operator's attributes ask for.

    The class "normal" is that of a letter, which has no space around it, as the plus in `a{+}b`. None means
    that the operator keeps its usual spacing.
    """
    left_space = operator.get("lspace")
    right_space = operator.get("rspace")
    if THICK_SPACE in (left_space, right_space):
        return "relation"
    if MEDIUM_SPACE in (left_space, right_space):
        return "binary"

    has_space_only_after = left_space == "0" and right_space == THIN_SPACE
    if operator.text == ":" and has_space_only_after:
        return "punctuation"
    has_no_space = left_space == "0" and right_space == "0"
    if operator.text in NORMALLY_SPACED_OPERATORS and has_no_space:
        return "normal"
    return None
