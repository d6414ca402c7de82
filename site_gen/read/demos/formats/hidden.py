"""Takes out of Markdown cells what their tools do not show: Quarto's conditional content and MyST's comments.

This happens when a demo is read, so that neither a page nor a download can have that text.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.myst_blocks.index import line_comment

from site_gen.read.demos.block import Block, Note
from site_gen.read.demos.formats import quarto
from site_gen.tex.delimiters import find_formulas

# The content of these directives of MyST is code, and not Markdown.
CODE_DIRECTIVES = {
    "code",
    "code-block",
    "code-cell",
    "sourcecode",
    "python",
    "r",
    "mermaid",
    "raw",
    "eval-rst",
}
DIRECTIVE = re.compile(r"\{(?P<name>[a-z][\w:-]*)\}")
DIV_FENCE = re.compile(r":{3,}+(?P<attributes>.*)")
CONDITIONAL = re.compile(r"(?<![\w-])content-(?P<kind>hidden|visible)(?![\w-])")
CONDITION = re.compile(r"""\b(when|unless)-(format|meta|profile)=["']?([^\s"'}]*)""")
# Escapes and code spans are matched only so that their brackets are passed over.
BRACKET = re.compile(r"\\.|(?<!`)(`++).*?(?<!`)\1(?!`)|\[|\](?P<attributes>\{[^{}]*+\})?", re.S)
MAY_HIDE = re.compile(r"%|:::|content-")
OUR_FORMATS = ("html", "html:js")
MOST_DEPTH = 10


@dataclass(frozen=True)
class LineEdit:
    """A line of a Markdown cell as it was typed, and as it may be published."""

    line: int
    typed: str
    public: str


@dataclass(frozen=True)
class Div:
    """A fenced div that is still open. Its end can be in a later cell."""

    is_conditional: bool
    is_hidden: bool  # A div is also hidden if one around it is.
    is_verbatim: bool


def without_hidden_text(
    blocks: tuple[Block, ...], front_matter: quarto.Options
) -> tuple[tuple[Block, ...], list[LineEdit]]:
    """Return the blocks as readers may see them, and the edits that take the same text out of the script."""
    document = Document(front_matter)
    public_blocks = []
    for block in blocks:
        if block.note and not block.note.is_rst:
            block = replace(block, note=document.public_note(block.note))
        if block.code and document.is_hiding:
            block = replace(block, code_visibility="removed", output_visibility="removed")
        public_blocks.append(block)
    return tuple(public_blocks), document.edits


def edited(source: str, edits: tuple[LineEdit, ...]) -> str:
    """Return a script with the edits made. The comment signs or quotes around each text stay."""
    lines = source.split("\n")
    for edit in edits:
        before, _, after = lines[edit.line - 1].rpartition(edit.typed)
        lines[edit.line - 1] = (before + edit.public + after).rstrip()
    return "\n".join(lines)


class Document:
    """A reader of a notebook's text cells, in their order. Hidden lines become blank, so none moves."""

    def __init__(self, front_matter: quarto.Options) -> None:
        self.edits: list[LineEdit] = []
        self._front_matter = front_matter
        self._divs: list[Div] = []
        self._is_at_start = True

    @property
    def is_hiding(self) -> bool:
        """Whether the text so far ends inside a hidden div."""
        return bool(self._divs) and self._divs[-1].is_hidden

    def public_note(self, note: Note) -> Note | None:
        """Return the next text cell without its hidden parts, or None if a page shows nothing of it."""
        typed = note.text.split("\n")
        lines = list(typed)
        if self._is_at_start and self._front_matter:
            _, length = quarto.front_matter(note.text)
            _blank(lines, range(length))
        self._is_at_start = False
        if self.is_hiding or MAY_HIDE.search(note.text):
            lines = self._public_lines(lines, depth=0)
        for number, (old, new) in enumerate(zip(typed, lines, strict=True), start=note.line):
            if old.strip() and old != new:
                self.edits.append(LineEdit(number, old, new))
        text = "\n".join(lines)
        return replace(note, text=text) if note.is_shown and text.strip() else None

    def _public_lines(self, typed: list[str], depth: int) -> list[str]:
        """Return as many lines as were typed, without what is hidden."""
        lines = list(typed)
        hidden_from = 0
        # `ipynb` has put a backslash before a line that would otherwise be a marker.
        text = re.sub(r"(?m)^\\(?=%%+(?:\s|$))", "", "\n".join(typed))
        for token in _parser().parse(_with_formulas_masked(text)):
            if not token.map:
                continue
            start, end = token.map
            if token.type == "div_fence":
                if self.is_hiding:
                    _blank(lines, range(hidden_from, end))
                div = self._open_or_close(token.info)
                if div.is_conditional:
                    lines[start] = ""
                hidden_from = end
            elif not self.is_hiding:
                lines[start:end] = self._public_part(token, lines[start:end], depth)
        if self.is_hiding:
            _blank(lines, range(hidden_from, len(lines)))
        return lines

    def _public_part(self, token: Token, lines: list[str], depth: int) -> list[str]:
        """Return the lines of one comment, paragraph or fenced block, without what is hidden."""
        if self._divs and self._divs[-1].is_verbatim:
            return lines
        if token.type == "myst_line_comment":
            return [""] * len(lines)
        if token.type == "inline":
            public = self._without_hidden_spans("\n".join(lines)).split("\n")
            return public + [""] * (len(lines) - len(public))
        if token.type != "fence":
            return lines
        if self._hides(token.info):
            return [""] * len(lines)
        if DIRECTIVE.match(token.info.strip()) and not _is_verbatim(token.info) and depth < MOST_DEPTH:
            end = 1 + len(token.content.removesuffix("\n").split("\n"))
            if content := lines[1:end]:
                return [lines[0], *self._public_lines(content, depth + 1), *lines[end:]]
        return lines

    def _open_or_close(self, attributes: str) -> Div:
        """Return the div that a fence opens or, if the fence has no attributes, closes."""
        div = Div(
            is_conditional=bool(CONDITIONAL.search(attributes)),
            is_hidden=self.is_hiding or self._hides(attributes),
            is_verbatim=_is_verbatim(attributes),
        )
        if attributes:
            self._divs.append(div)
        elif self._divs:
            return self._divs.pop()
        return div

    def _without_hidden_spans(self, paragraph: str) -> str:
        """Return a paragraph in which each `[words]{.content-…}` is gone, or has become its words."""
        if not CONDITIONAL.search(paragraph):
            return paragraph
        openings: list[int] = []
        dropped: set[int] = set()
        for bracket in BRACKET.finditer(_with_formulas_masked(paragraph)):
            if bracket[0] == "[":
                openings.append(bracket.start())
            elif bracket[0].startswith("]") and openings:
                start = openings.pop()
                attributes = bracket["attributes"] or ""
                if self._hides(attributes):
                    dropped.update(range(start, bracket.end()))
                elif CONDITIONAL.search(attributes):
                    dropped.update([start, *range(*bracket.span())])
        return "".join(character for index, character in enumerate(paragraph) if index not in dropped)

    def _hides(self, attributes: str) -> bool:
        """Return whether Quarto leaves an element with these attributes out of an HTML page."""
        conditional = CONDITIONAL.search(attributes)
        if not conditional:
            return False
        # Of several values for one condition, any may hold. Of several conditions, all have to be met.
        holds: dict[tuple[str, str], bool] = defaultdict(bool)
        for word, subject, value in CONDITION.findall(attributes):
            holds[word, subject] |= self._holds(subject, value)
        # A "when" is met if it holds, and an "unless" if it does not.
        is_met = all(does_hold == (word == "when") for (word, _), does_hold in holds.items())
        return is_met if conditional["kind"] == "hidden" else not is_met

    def _holds(self, subject: str, value: str) -> bool:
        """Return whether a format is ours, or a field of the front matter is true. No profile is active."""
        if subject == "meta":
            return quarto.is_true(quarto.field_at(self._front_matter, value))
        return subject == "format" and value in OUR_FORMATS


def _blank(lines: list[str], indexes: range) -> None:
    for index in indexes:
        lines[index] = ""


def _is_verbatim(opening: str) -> bool:
    """Return whether the words after a fence open a directive that holds code or TeX."""
    directive = DIRECTIVE.match(opening.strip())
    return directive is not None and directive["name"] in {*CODE_DIRECTIVES, "math"}


def _with_formulas_masked(text: str) -> str:
    """Return a text of the same length, in whose formulas nothing looks like a comment or a span."""
    # A dollar sign in a comment opens no formula.
    searched = re.sub(r"(?m)^ *+%.*", lambda comment: "x" * len(comment[0]), text)
    characters = list(text)
    for formula in find_formulas(searched):
        tex = text[formula.start : formula.end]
        if formula.is_display or not CONDITIONAL.search(tex):
            characters[formula.start : formula.end] = re.sub(r"[][%]", "x", tex)
    return "".join(characters)


@cache
def _parser() -> MarkdownIt:
    """Return a parser of Markdown's blocks, for which each fence of a div is a token of its own."""
    parser = MarkdownIt("commonmark", {"html": False}).disable("inline")
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("blockquote", "myst_line_comment", line_comment, {"alt": interrupts})
    parser.block.ruler.before("blockquote", "div_fence", _div_fence, {"alt": interrupts})
    return parser


def _div_fence(state: StateBlock, line: int, _: int, silent: bool) -> bool:
    """Parse a line such as `::: {.content-hidden}` or `:::`."""
    fence = DIV_FENCE.fullmatch(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    if not fence or state.is_code_block(line):
        return False
    if not silent:
        token = state.push("div_fence", "", 0)
        token.info = fence["attributes"].strip(": \t")
        token.map = [line, line + 1]
        state.line = line + 1
    return True
