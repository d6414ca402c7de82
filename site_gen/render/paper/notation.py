"""What a typesetting language has to spell."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from site_gen.render.paper.pictures import PaperPicture

BRACKETS = set("()[]{}|‖⟨⟩⌊⌋⌈⌉/\\↑↓")  # These can grow.


@dataclass(frozen=True)
class Cell:
    content: str
    align: str  # It is left, center or right.
    length: int = 0  # The reader sees about this many characters.
    style: str = ""  # This is the CSS of a cell in a formula.


@dataclass(frozen=True)
class Line:
    """One line of a displayed formula."""

    cells: Sequence[Cell]
    number: str = ""
    anchor: str = ""


Rows = Sequence[Sequence[Cell]]


class Notation(ABC):
    """Arguments that are called `words` or `url` are plain. All other strings are spelled already."""

    forms: Mapping[str, str]  # These are patterns for the operator %, by what they spell.

    def form(self, name: str, *parts: object) -> str:
        return self.forms[name] % parts

    @abstractmethod
    def text(self, words: str) -> str: ...

    @abstractmethod
    def code_block(self, words: str) -> str: ...

    @abstractmethod
    def link(self, url: str, content: str) -> str: ...

    @abstractmethod
    def picture(self, picture: PaperPicture, words: str) -> str: ...

    @abstractmethod
    def listing(self, items: Sequence[str], start: int | None) -> str:
        """A list with no start has bullets."""

    @abstractmethod
    def table(self, rows: Rows) -> str: ...

    @abstractmethod
    def symbol(self, leaf: Element) -> str:
        """An identifier, a number or an operator."""

    @abstractmethod
    def fenced(self, opening: str, parts: Sequence[str], closing: str, bars: Sequence[str]) -> str:
        """Brackets that grow with what they hold. One of the bars stands between each two parts."""

    @abstractmethod
    def matrix(self, rows: Rows, is_display: bool) -> str: ...

    @abstractmethod
    def display(self, lines: Sequence[Line]) -> str: ...


def class_of(operator: Element) -> str | None:
    """How TeX has to space an operator, where the MathML departs from the operator's own way."""
    spaces = operator.get("lspace"), operator.get("rspace")
    if "0.2778em" in spaces:
        return "relation"
    if "0.2222em" in spaces:
        return "binary"
    if spaces == ("0", "0.1667em") and operator.text == ":":
        return "punctuation"
    return "normal" if spaces == ("0", "0") and operator.text in set("+−±=<>:,|‖∼×⋅∗") else None
