"""Takes out of Markdown cells what their tools do not show: Quarto's conditional content and MyST's comments.

This happens when a demo is read, so that neither a page nor a download can have that text.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.myst_blocks.index import line_comment

from site_gen.read.demos.block import Block, Note
from site_gen.read.demos.formats import quarto
from site_gen.tex.delimiters import FoundFormula, find_formulas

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
VERBATIM_DIRECTIVES = {*CODE_DIRECTIVES, "math"}
DIRECTIVE = re.compile(r"\{(?P<name>[a-z][\w:-]*)\}")  # This matches `{note}` and `{code-block}`.
DIV_FENCE = re.compile(r":{3,}+(?P<attributes>.*)")  # This matches `::: {.content-hidden}` and `:::`.
# This matches `content-hidden` and `content-visible`.
CONDITIONAL_CLASS = re.compile(r"(?<![\w-])content-(?P<kind>hidden|visible)(?![\w-])")
# This matches `when-format="html` and `unless-meta=draft`.
CONDITION = re.compile(
    r"""\b(?P<keyword>when|unless)-(?P<subject>format|meta|profile)=["']?(?P<value>[^\s"'}]*)"""
)
# This matches `[`, `]` and `]{.a-class}`. It matches escapes and code spans only to pass over their brackets.
BRACKET = re.compile(
    r"\\.|(?<!`)(?P<backticks>`++).*?(?<!`)(?P=backticks)(?!`)"
    r"|(?P<opening>\[)|(?P<closing>\])(?P<attributes>\{[^{}]*+\})?",
    re.S,
)
HIDING_SYNTAX = re.compile(r"%|:::|content-")  # Each comment, div or span that hides text has one of these.
MARKER_ESCAPE = re.compile(r"^\\(?=%%+(?:\s|$))", re.M)  # This matches the backslash of `\%% Title`.
MYST_COMMENT = re.compile(r"^ *+%.*", re.M)  # This matches a line such as `% A remark`.
BRACKET_OR_PERCENT = re.compile(r"[][%]")  # This matches `[`, `]` and `%`.
OUR_OUTPUT_FORMATS = ("html", "html:js")
MAX_DIRECTIVE_DEPTH = 10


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


@dataclass(frozen=True)
class DivStretch:
    """Some lines of Markdown up to and including the next `:::` fence of a div, or else up to the end."""

    line_indexes: range
    tokens: list[tuple[Token, slice]]  # Each token above the fence, with the lines that it covers.
    fence: Token | None


def without_hidden_text(
    blocks: tuple[Block, ...], front_matter: quarto.Options
) -> tuple[tuple[Block, ...], list[LineEdit]]:
    """Return the blocks as readers may see them, and the edits that take the same text out of the script."""
    # The filter reads the notes in order. It remembers which divs they leave open, and collects the edits.
    text_filter = HiddenTextFilter(front_matter)
    public_blocks = []
    for block in blocks:
        if block.note and not block.note.is_rst:  # The syntax that hides text is Markdown's alone.
            block = replace(block, note=text_filter.public_note(block.note))
        # A hidden div can span several cells, and hides their code.
        if block.code and text_filter.is_in_hidden_div:
            block = replace(block, code_visibility="removed", output_visibility="removed")
        public_blocks.append(block)
    return tuple(public_blocks), text_filter.edits


def apply_edits(source: str, edits: tuple[LineEdit, ...]) -> str:
    """Return a script with the edits made. The comment signs or quotes around each text stay."""
    lines = source.split("\n")
    for edit in edits:
        index = edit.line - 1
        # The text is sought from the right, since a text such as `#` also occurs in the comment sign.
        signs_before, _, signs_after = lines[index].rpartition(edit.typed)
        lines[index] = (signs_before + edit.public + signs_after).rstrip()
    return "\n".join(lines)


class HiddenTextFilter:
    """A filter for a notebook's text cells, in their order. Hidden lines become blank, so none moves."""

    def __init__(self, front_matter: quarto.Options) -> None:
        self.edits: list[LineEdit] = []  # One for each line that has lost hidden text so far.
        self._front_matter = front_matter
        self._open_divs: list[Div] = []
        self._is_at_first_cell = True

    @property
    def is_in_hidden_div(self) -> bool:
        """Whether the text so far ends inside a hidden div."""
        return bool(self._open_divs) and self._open_divs[-1].is_hidden

    def public_note(self, note: Note) -> Note | None:
        """Return a note, which is a text cell, without its hidden parts, or None if nothing of it is shown.

        Notes have to be passed in their order, since one may leave a hidden div open for the next.
        Each line that changes is recorded in `self.edits`.
        """
        typed_lines = note.text.split("\n")
        public_lines = list(typed_lines)
        # A notebook's front matter can stand at the top of its first text cell, and a page does not show it.
        if self._front_matter and self._is_at_first_cell:
            front_matter_length = quarto.front_matter(note.text).line_count
            _blank_out(public_lines, range(front_matter_length))
        self._is_at_first_cell = False

        starts_in_hidden_div = self.is_in_hidden_div
        if starts_in_hidden_div or HIDING_SYNTAX.search(note.text):
            public_lines = self._public_lines(public_lines, directive_depth=0)
        self._record_edits(typed_lines, public_lines, first_line=note.line)

        text = "\n".join(public_lines)
        if not note.is_shown or not text.strip():
            return None
        return replace(note, text=text)

    def _record_edits(self, typed_lines: list[str], public_lines: list[str], first_line: int) -> None:
        """Add an edit to `self.edits` for each line of a cell that had text and has changed."""
        line_pairs = zip(typed_lines, public_lines, strict=True)
        for number, (typed_line, public_line) in enumerate(line_pairs, start=first_line):
            if typed_line.strip() and typed_line != public_line:
                self.edits.append(LineEdit(number, typed_line, public_line))

    def _public_lines(self, typed_lines: list[str], directive_depth: int) -> list[str]:
        """Return the same number of lines of Markdown, without what is hidden.

        `directive_depth` is the number of directives around the lines.
        """
        lines = list(typed_lines)
        for stretch in _cut_after_div_fences(typed_lines):
            self._erase_hidden_text_in_place(lines, stretch, directive_depth)
            if stretch.fence:
                # The div that the fence opens or closes decides whether the lines below it are hidden.
                div = self._open_or_close_div(attributes=stretch.fence.info)
                if div and div.is_conditional:  # The fences of such a div go even if its content stays.
                    fence_index = stretch.line_indexes[-1]
                    lines[fence_index] = ""
        return lines

    def _erase_hidden_text_in_place(
        self, lines: list[str], stretch: DivStretch, directive_depth: int
    ) -> None:
        """Erase what is hidden from a stretch of `lines`, which runs up to a div's next `:::` fence."""
        for token, line_slice in stretch.tokens:
            if self.is_in_hidden_div:
                break
            # This call makes `is_in_hidden_div` true if a directive's content leaves a hidden div open.
            lines[line_slice] = self._filter_token(token, lines[line_slice], directive_depth)
        if self.is_in_hidden_div:
            _blank_out(lines, stretch.line_indexes)

    def _filter_token(self, token: Token, lines: list[str], directive_depth: int) -> list[str]:
        """Return the lines of one token, such as a paragraph or a fenced block, without what is hidden."""
        is_in_verbatim_div = bool(self._open_divs) and self._open_divs[-1].is_verbatim
        if is_in_verbatim_div:
            return lines
        if token.type == "myst_line_comment":
            return [""] * len(lines)
        if token.type == "inline":
            public_lines = self._without_hidden_spans("\n".join(lines)).split("\n")
            padding = [""] * (len(lines) - len(public_lines))  # A hidden span may have held line breaks.
            return public_lines + padding
        if token.type == "fence":
            return self._public_fenced_block(token, lines, directive_depth)
        return lines

    def _public_fenced_block(self, token: Token, lines: list[str], directive_depth: int) -> list[str]:
        """Return the lines of a fenced block without what is hidden.

        A directive such as `{note}` holds Markdown, which is filtered in turn.
        """
        fence_text = token.info  # This is what follows the opening backticks.
        if self._is_hidden_by(fence_text):
            return [""] * len(lines)
        holds_markdown = DIRECTIVE.match(fence_text.strip()) and not _opens_verbatim_directive(fence_text)
        if not holds_markdown or directive_depth >= MAX_DIRECTIVE_DEPTH:
            return lines

        # The closing fence may be missing, so the content does not always end above the last line.
        content_line_count = token.content.removesuffix("\n").count("\n") + 1
        content_end = 1 + content_line_count
        opening_fence, content, closing_fence = lines[:1], lines[1:content_end], lines[content_end:]
        if not content:
            return lines
        return opening_fence + self._public_lines(content, directive_depth + 1) + closing_fence

    def _open_or_close_div(self, attributes: str) -> Div | None:
        """Open a div if its fence has attributes, or else close the innermost, and return that div.

        Return None for a bare `:::` that has no div to close.
        """
        if not attributes:
            return self._open_divs.pop() if self._open_divs else None

        div = Div(
            is_conditional=bool(CONDITIONAL_CLASS.search(attributes)),
            is_hidden=self.is_in_hidden_div or self._is_hidden_by(attributes),
            is_verbatim=_opens_verbatim_directive(attributes),
        )
        self._open_divs.append(div)
        return div

    def _without_hidden_spans(self, paragraph: str) -> str:
        """Return a paragraph in which each `[words]{.content-…}` is gone, or has become its words."""
        if not CONDITIONAL_CLASS.search(paragraph):
            return paragraph

        dropped_offsets: set[int] = set()
        for span_start, closing_bracket in _spans_in(paragraph):
            attributes = closing_bracket["attributes"] or ""
            if self._is_hidden_by(attributes):
                dropped_offsets.update(range(span_start, closing_bracket.end()))
            elif CONDITIONAL_CLASS.search(attributes):
                # The words stay, and only the `[` and the `]{…}` around them go.
                dropped_offsets.add(span_start)
                dropped_offsets.update(range(closing_bracket.start(), closing_bracket.end()))
        return "".join(
            character for offset, character in enumerate(paragraph) if offset not in dropped_offsets
        )

    def _is_hidden_by(self, attributes: str) -> bool:
        """Return whether Quarto leaves an element with these attributes out of an HTML page."""
        conditional_class = CONDITIONAL_CLASS.search(attributes)
        if not conditional_class:
            return False
        meets_conditions = self._meets_conditions(attributes)
        if conditional_class["kind"] == "visible":  # `content-visible` shows only under its conditions.
            return not meets_conditions
        return meets_conditions  # `content-hidden` hides only under its conditions.

    def _meets_conditions(self, attributes: str) -> bool:
        """Return whether all conditions among the attributes, such as `when-format="html"`, are met."""
        values_by_condition: dict[tuple[str, str], list[str]] = defaultdict(list)
        for condition in CONDITION.finditer(attributes):
            values_by_condition[condition["keyword"], condition["subject"]].append(condition["value"])

        for (keyword, subject), values in values_by_condition.items():
            # A condition that is given several times holds if it does for any of its values.
            holds = any(self._condition_holds(subject, value) for value in values)
            is_met = holds if keyword == "when" else not holds
            if not is_met:
                return False
        return True

    def _condition_holds(self, subject: str, value: str) -> bool:
        """Return whether a condition on the `subject` "format", "meta" or "profile" holds for a value."""
        if subject == "profile":  # site-gen never activates any of Quarto's profiles.
            return False
        if subject == "format":  # Conditions are always judged as for an HTML page.
            return value in OUR_OUTPUT_FORMATS
        # For the subject "meta", the value is the path of a field in the front matter.
        return quarto.is_true(quarto.field_at(self._front_matter, value))


def _blank_out(lines: list[str], indexes: range) -> None:
    """Replace the lines at these indexes with empty ones."""
    for index in indexes:
        lines[index] = ""


def _cut_after_div_fences(lines: list[str]) -> Iterator[DivStretch]:
    """Yield the stretches into which the `:::` fences of divs cut some lines of Markdown."""
    stretch_start = 0
    tokens: list[tuple[Token, slice]] = []
    for token in _block_tokens(lines):
        if not token.map:  # A closing token, such as the end of a paragraph, covers no lines.
            continue
        token_start, token_end = token.map
        if token.type == "div_fence":
            yield DivStretch(range(stretch_start, token_end), tokens, fence=token)
            stretch_start = token_end
            tokens = []
        else:
            tokens.append((token, slice(token_start, token_end)))
    yield DivStretch(range(stretch_start, len(lines)), tokens, fence=None)


def _opens_verbatim_directive(fence_text: str) -> bool:
    """Return whether the text after a fence, such as `{math}`, opens a directive that holds code or TeX."""
    directive = DIRECTIVE.match(fence_text.strip())
    return directive is not None and directive["name"] in VERBATIM_DIRECTIVES


def _block_tokens(lines: list[str]) -> list[Token]:
    """Return the tokens of the paragraphs, fences, comments and other blocks in some lines of Markdown."""
    # A notebook's line `%% Title` arrives here as `\%% Title`. Only unescaped does it parse as a comment.
    unescaped_text = MARKER_ESCAPE.sub("", "\n".join(lines))
    return _parser().parse(_with_formulas_masked(unescaped_text))


def _spans_in(paragraph: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield the offset of each `[` outside formulas and code, with the `]` or `]{…}` that closes it."""
    unclosed_offsets: list[int] = []
    # The pattern also matches whole code spans and escapes, which neither open nor close anything.
    for bracket in BRACKET.finditer(_with_formulas_masked(paragraph)):
        if bracket["opening"]:
            unclosed_offsets.append(bracket.start())
        elif bracket["closing"] and unclosed_offsets:
            yield unclosed_offsets.pop(), bracket


def _with_formulas_masked(text: str) -> str:
    """Return a text in which no formula seems to hold a span or a comment: `$[0, 1]$` becomes `$x0, 1x$`.

    Each `[`, `]` and `%` in a formula becomes one `x`, so all offsets stay the same.
    """
    characters = list(text)
    for formula in _formulas_outside_comments(text):
        # The text `$5 [secret]{.content-hidden} $6` only looks like a formula. Its brackets have to stay,
        # or the span would not be found, and "secret" would be published.
        tex = text[formula.start : formula.end]
        if not formula.is_display and CONDITIONAL_CLASS.search(tex):
            continue
        for sign in BRACKET_OR_PERCENT.finditer(text, formula.start, formula.end):
            characters[sign.start()] = "x"
    return "".join(characters)


def _formulas_outside_comments(text: str) -> Iterable[FoundFormula]:
    """Return the formulas in a text. A dollar sign in a comment such as `% It costs $5` opens none."""
    # Each comment is masked by a text of the same length, so that the formulas keep their offsets.
    text_with_comments_masked = MYST_COMMENT.sub(lambda comment: "x" * len(comment.group()), text)
    return find_formulas(text_with_comments_masked)


@cache
def _parser() -> MarkdownIt:
    """Return a parser of Markdown's blocks, for which each fence of a div is a token of its own."""
    parser = MarkdownIt("commonmark", {"html": False}).disable("inline")
    # In markdown-it, a rule's option `alt` names the blocks that the rule may end without a blank line.
    interrupted_blocks = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("blockquote", "myst_line_comment", line_comment, {"alt": interrupted_blocks})
    parser.block.ruler.before("blockquote", "div_fence", _parse_div_fence, {"alt": interrupted_blocks})
    return parser


def _parse_div_fence(state: StateBlock, line: int, _end_line: int, silent: bool) -> bool:
    """Return whether a line is a fence such as `::: {.content-hidden}` or `:::`, and add a token for it.

    This is a block rule of markdown-it, which passes `silent` when it wants the answer and no token.
    """
    text_start = state.bMarks[line] + state.tShift[line]  # The line's offset, plus its indent.
    text_end = state.eMarks[line]
    fence = DIV_FENCE.fullmatch(state.src, text_start, text_end)
    if not fence or state.is_code_block(line):
        return False
    if not silent:
        token = state.push("div_fence", tag="", nesting=0)
        token.info = fence["attributes"].strip(": \t")  # Colons may also follow, as in `::: {.note} :::`.
        token.map = [line, line + 1]
        state.line = line + 1
    return True
