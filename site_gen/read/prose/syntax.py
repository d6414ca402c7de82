"""Our additions to Markdown, as rules of markdown-it. Each token keeps what was typed as its `markup`.

A pattern gives up where the next opening of its kind stands. Otherwise each of many unclosed openings would
be followed to the end of the text, and time would grow with the square of its length.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.helpers import parseLinkLabel
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.footnote.index import footnote_ref

from site_gen.read.prose.boxes import boxes_plugin
from site_gen.read.prose.captions import CROSS_REFERENCE, FLOAT_LABEL, captions_plugin
from site_gen.read.prose.foreign import mark_foreign
from site_gen.read.prose.mistyped import mark_mistyped
from site_gen.read.prose.panels import panels_plugin
from site_gen.tex.delimiters import FoundFormula, formula_at, replace_formulas

# This matches `[[key]]` and `[[key|words]]`. In a table, the bar may be escaped.
LINK = re.compile(
    r"\[\[(?P<target>[^\[\]|]+?)(?:\\?\|(?P<words>(?:(?!\[\[).)+?)\]\](?!\](?!\{check))|\]\](?!\]))",
    re.S,
)
# In `[see [[key]]]` the last bracket is the sentence's. In `[[[1, 2]]]` all three are an array's.
LINK_IN_BRACKETS = re.compile(r"(?<!\[)\[\[(?P<target>[^\W\d][^\[\]|,]*+)\]\](?!\]\()(?P<words>)")
# This matches `[@a, p. 2; @b]`, but not the link `[@a](address)`.
CITATIONS = re.compile(r"\[(?P<citations>@(?![\s,;\]])(?>(?:[^\[\]\\]+|\\.)+))\](?!\()", re.S)
CITATION = re.compile(r"@(?P<key>[^\s,;]+)[\s,]*(?P<locator>.*)", re.S)  # This matches `@a, p. 2`.
CITATION_SEPARATOR = re.compile(r";\s*(?=@[^\s,;])")  # This matches the `; ` in `@a; @b`.
# This matches `{{ gd.loss }}` and `{{ gd.w[0]:.2f }}`.
VALUE = re.compile(
    r"\{\{\s*+(?P<demo>(?:[A-Za-z0-9_+\x80-\U0010ffff-]|\.(?=\d))++)\."
    r"""(?P<variable>[^\W\d](?:\s*+(?:\[(?:"[^"{}]*+"|'[^'{}]*+')\]|[^{}:\s]))*+)\s*+"""
    r"(?::(?P<format>(?:[^{}]*[^{}\s])?))?\s*+\}\}"
)
# This matches `]{check="words"}`.
CLAIM_END = re.compile(r'\]\{check="(?P<words>(?:[^"\\]++|\\.)++)"\}', re.S)
ESCAPED_QUOTE_OR_BACKSLASH = re.compile(r'\\(?P<character>["\\])')  # This matches `\"` and `\\`.
# This matches `@Key`. An @ inside a word belongs to an e-mail address, and one after `[` to a citation.
MENTION = re.compile(r"(?<![\w\[/])@(?P<key>\w+(?:[:./+-]\w+)*)")
FOOTNOTE_REFERENCE = re.compile(r"\[\^[^\s\[\]]++\]")  # This matches `[^name]`.
TABLE_RULE = re.compile(r"-:? *\||\| *:?-")  # This matches `-|` or `| :-` in the line below a table's header.

# markdown-it tries all its rules at each of these. Its own list also has characters that only plugins use.
MARKUP_CHARACTER = re.compile(r"[\n!$&*<@\[\\\]_`{~]")
FIRST_CHARACTERS_OF_FORMULAS = "$\\"
HIDDEN_BAR = "\ufdd0"  # Unicode reserves this noncharacter for such inner use.

# A pattern, and the function that adds the token for a match of it.
ReferenceRule = tuple[re.Pattern[str], Callable[[StateInline, re.Match[str]], Token]]


def _add_inline_math_rule(md: MarkdownIt, loose: bool = False) -> MarkdownIt:
    """Add the rule for formulas inside a paragraph to a parser, and return the parser.

    With `loose`, dollar signs delimit formulas as they do in Jupyter.
    """

    def parse_formula(state: StateInline, silent: bool) -> bool:
        """Parse a formula at the current position, and return whether there is one."""
        if state.src[state.pos] not in FIRST_CHARACTERS_OF_FORMULAS:
            return False
        formula = formula_at(state.src, state.pos, state.posMax, loose)
        if not formula:
            return False
        if not silent:  # In silent mode, markdown-it only looks ahead and wants no token.
            _push_formula(state, formula, state.src)
        state.pos = formula.end
        return True

    md.inline.ruler.before("text", "math", parse_formula)
    # markdown-it reads plain text up to the next match of this pattern, and only there tries its rules.
    md.inline.terminator_re = MARKUP_CHARACTER
    return md


def _parse_reference(state: StateInline, silent: bool) -> bool:
    """Parse a link, citation, value or label at the current position, and return whether there is one."""
    first_character = state.src[state.pos]
    for pattern, push_token in REFERENCE_RULES.get(first_character, ()):
        match = pattern.match(state.src, state.pos, state.posMax)
        if not match:
            continue
        if not silent:  # In silent mode, markdown-it only looks ahead and wants no token.
            token = push_token(state, match)
            token.markup = match.group()
        state.pos = match.end()
        return True
    return False


def _push_formula(state: StateInline | StateBlock, formula: FoundFormula, text: str) -> Token:
    """Add a "math" token for a formula that was found in `text`, and return the token."""
    token = state.push("math", tag="math", nesting=0)
    token.content = formula.tex
    token.markup = text[formula.start : formula.end]
    token.meta = {"display": formula.is_display}
    return token


def _parse_inline(state: StateInline, text: str) -> list[Token]:
    """Return the inline tokens of a nested text, such as a link's words."""
    is_plain_text = bool(text) and not MARKUP_CHARACTER.search(text)
    if is_plain_text:  # The parser would return the same token, but takes longer.
        return [Token("text", tag="", nesting=0, content=text)]
    return state.md.inline.parse(text, state.md, state.env, tokens=[])


def _push_link(state: StateInline, match: re.Match[str]) -> Token:
    """Add and return the "term" token for `[[target]]` or `[[target|words]]`."""
    target = " ".join(match["target"].split())
    has_own_words = bool(match["words"])
    link_text = match["words"] if has_own_words else target
    token = state.push("term", tag="a", nesting=0)
    token.content = target
    token.meta = {"worded": has_own_words}
    token.children = _parse_inline(state, link_text.strip())
    return token


def _push_citations(state: StateInline, match: re.Match[str]) -> Token:
    """Add and return the token for `[@a; @b]`, with one child for each cited key."""
    token = state.push("citations", tag="", nesting=0)
    token.children = []
    for citation_text in CITATION_SEPARATOR.split(match["citations"]):
        citation = CITATION.match(citation_text.rstrip())
        if citation:
            locator_tokens = _parse_inline(state, citation["locator"])  # A locator is, for example, "p. 2".
            child = Token("citation", tag="a", nesting=0, content=citation["key"], children=locator_tokens)
            token.children.append(child)
    return token


def _push_value(state: StateInline, match: re.Match[str]) -> Token:
    """Add and return the token for `{{ demo.variable }}`. It needs only the `markup` that the caller sets."""
    return state.push("value", tag="", nesting=0)


def _push_mention(state: StateInline, match: re.Match[str]) -> Token:
    """Add and return the token for `@Key`, which is a citation if the bibliography has that key."""
    token = state.push("mention", tag="", nesting=0)
    token.content = match["key"]
    return token


def _push_label(state: StateInline, match: re.Match[str]) -> Token:
    """Add and return the token for a label such as `{#fig-loss}`."""
    token = state.push("label", tag="", nesting=0)
    token.meta = {"label": match["label"], "options": match["options"].strip()}
    return token


def _push_cross_reference(state: StateInline, match: re.Match[str]) -> Token:
    """Add and return the token for a reference to a figure or table, such as `@fig-loss`."""
    token = state.push("cross_reference", tag="a", nesting=0)
    token.meta = {"label": match["label"]}
    return token


@lru_cache(maxsize=32)  # Each bracket of a paragraph asks this.
def _may_have_claim(text: str) -> bool:
    return ']{check="' in text


def _parse_claim(state: StateInline, silent: bool) -> bool:
    """Parse `[a statement]{check="words"}` at the current position, and return whether there is one.

    It becomes a "claim" token, whose children are the statement.
    """
    claim_start = state.pos
    if state.src[claim_start] != "[" or not _may_have_claim(state.src):
        return False
    statement_start = claim_start + len("[")
    statement_end = parseLinkLabel(state, claim_start)  # This is the offset of the matching `]`, or -1.
    is_unclosed_or_empty = statement_end <= statement_start
    if is_unclosed_or_empty:
        return False
    check = CLAIM_END.match(state.src, statement_end, state.posMax)
    if not check:
        return False

    if not silent:  # In silent mode, markdown-it only looks ahead and wants no token.
        token = state.push("claim", tag="span", nesting=0)
        token.markup = state.src[claim_start : check.end()]
        token.children = _parse_inline(state, state.src[statement_start:statement_end])
        token.meta = {"check": ESCAPED_QUOTE_OR_BACKSLASH.sub(r"\g<character>", check["words"])}
    state.pos = check.end()
    return True


def _parse_footnote(state: StateInline, silent: bool) -> bool:
    """Parse `[^name]` at the current position with the footnote plugin, and return whether there is one."""
    # This check is for speed, since at each unclosed `[^` the plugin would search the rest of the line.
    if not FOOTNOTE_REFERENCE.match(state.src, state.pos):
        return False
    return footnote_ref(state, silent)


def _parse_math_block(state: StateBlock, first_line: int, end_line: int, silent: bool) -> bool:
    """Parse display math on lines of its own, and return whether any starts at `first_line`.

    Without this block rule, a formula's line that starts with + or - would begin a list.
    """
    line_after = _line_after_display_math(state, first_line, end_line)
    if line_after is None or state.is_code_block(first_line):
        return False

    # The formula is read a second time, now without the list's indent or quote's `>` on each of its lines.
    text = state.getLines(first_line, line_after, state.blkIndent, keepLastLF=False).strip()
    formula = formula_at(text, 0)
    if not formula or formula.end < len(text):  # A formula with words after it is part of a paragraph.
        return False

    if not silent:  # In silent mode, markdown-it only looks ahead and wants no token.
        token = _push_formula(state, formula, text)
        token.map = [first_line, line_after]
        state.line = line_after
    return True


def _line_after_display_math(state: StateBlock, first_line: int, end_line: int) -> int | None:
    """Return the line below a display formula, or None unless one opens at the start of `first_line`."""
    # markdown-it keeps each line's start in `bMarks`, its indent in `tShift` and its end in `eMarks`.
    start = state.bMarks[first_line] + state.tShift[first_line]
    first_character = state.src[start : start + 1]
    if first_character not in FIRST_CHARACTERS_OF_FORMULAS:
        return None
    block_end = state.eMarks[end_line - 1]
    formula = formula_at(state.src, start, block_end)
    if not formula or not formula.is_display:
        return None
    line_count = state.src.count("\n", start, formula.end) + 1
    return first_line + line_count


def _hide_bars(state: StateCore) -> None:
    """Replace the bars in `$|x|$` and `[[key|words]]` by a placeholder, so that they end no table cell."""
    may_have_table = "|" in state.src and TABLE_RULE.search(state.src)
    if may_have_table:
        lines = state.src.split("\n")
        state.src = "\n".join(_hide_bars_in_line(line) for line in lines)


def _hide_bars_in_line(line: str) -> str:
    """Return a line with `HIDDEN_BAR` in place of each bar inside a formula, a link or a claim's check."""

    def hide_in_formula(formula: FoundFormula) -> str:
        """Return the formula as typed, with its bars hidden."""
        return line[formula.start : formula.end].replace("|", HIDDEN_BAR)

    def hide_in_match(match: re.Match[str]) -> str:
        """Return the matched text with its bars hidden."""
        return match.group().replace("|", HIDDEN_BAR)

    new_line = replace_formulas(line, hide_in_formula)
    new_line = LINK.sub(hide_in_match, new_line)
    return CLAIM_END.sub(hide_in_match, new_line)


def _restore_bars(state: StateCore) -> None:
    """Put back the bars that `_hide_bars` replaced."""
    if HIDDEN_BAR not in state.src:
        return
    for token in state.tokens:
        token.content = token.content.replace(HIDDEN_BAR, "|")
        token.markup = token.markup.replace(HIDDEN_BAR, "|")


def markdown(loose_math: bool = False) -> MarkdownIt:
    """Return a parser for CommonMark with tables, math and boxes.

    With `loose_math`, dollar signs delimit formulas as they do in Jupyter.
    """
    md = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    _add_inline_math_rule(md, loose=loose_math)
    # In markdown-it, "alt" lists the kinds of block that a rule may interrupt.
    md.block.ruler.before("table", "math", _parse_math_block, {"alt": ["paragraph", "list", "blockquote"]})
    md.core.ruler.before("block", "hide_bars", _hide_bars)
    md.core.ruler.after("block", "restore_bars", _restore_bars)
    return md.use(boxes_plugin)


# The rules are keyed by the character with which their patterns start.
REFERENCE_RULES: dict[str, list[ReferenceRule]] = {
    "[": [(LINK, _push_link), (LINK_IN_BRACKETS, _push_link), (CITATIONS, _push_citations)],
    "{": [(VALUE, _push_value), (FLOAT_LABEL, _push_label)],
    "@": [(CROSS_REFERENCE, _push_cross_reference), (MENTION, _push_mention)],
}

NAME_DIALECT = _add_inline_math_rule(
    MarkdownIt("zero")
)  # Names and titles use this, so that `A*` stays as typed.
PROSE = markdown().use(footnote_plugin, inline=False).use(panels_plugin)
PROSE.inline.ruler.before("text", "reference", _parse_reference)
PROSE.inline.ruler.before("text", "claim", _parse_claim)
PROSE.inline.ruler.at("footnote_ref", _parse_footnote)
PROSE.use(captions_plugin)
PROSE.core.ruler.before("text_join", "mistyped", mark_mistyped)
PROSE.core.ruler.before("text_join", "foreign", mark_foreign)
