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

LINK = re.compile(
    r"\[\[(?P<target>[^\[\]|]+?)(?:\\?\|(?P<words>(?:(?!\[\[).)+?)\]\](?!\](?!\{check))|\]\](?!\]))",
    re.S,
)
# In `[see [[key]]]` the last bracket is the sentence's. In `[[[1, 2]]]` all three are an array's.
LINK_IN_BRACKETS = re.compile(r"(?<!\[)\[\[(?P<target>[^\W\d][^\[\]|,]*+)\]\](?!\]\()(?P<words>)")
CITATIONS = re.compile(r"\[(@(?![\s,;\]])(?>(?:[^\[\]\\]+|\\.)+))\](?!\()", re.S)
CITATION = re.compile(r"@(?P<key>[^\s,;]+)[\s,]*(?P<locator>.*)", re.S)
NEXT_CITATION = re.compile(r";\s*(?=@[^\s,;])")
VALUE = re.compile(
    r"\{\{\s*+(?P<demo>(?:[A-Za-z0-9_+\x80-\U0010ffff-]|\.(?=\d))++)\."
    r"""(?P<variable>[^\W\d](?:\s*+(?:\[(?:"[^"{}]*+"|'[^'{}]*+')\]|[^{}:\s]))*+)\s*+"""
    r"(?::(?P<format>(?:[^{}]*[^{}\s])?))?\s*+\}\}"
)
CHECK = re.compile(r'\]\{check="(?P<words>(?:[^"\\]++|\\.)++)"\}', re.S)  # This ends a claim.
# An @ inside a word belongs to an e-mail address, and one after a bracket to a citation in brackets.
MENTION = re.compile(r"(?<![\w\[/])@(?P<key>\w+(?:[:./+-]\w+)*)")
FOOTNOTE = re.compile(r"\[\^[^\s\[\]]++\]")

# markdown-it tries all its rules at each of these. Its own list also has characters that only plugins use.
MARKUP = re.compile(r"[\n!$&*<@\[\\\]_`{~]")
HIDDEN_BAR = "\ufdd0"  # Unicode reserves this noncharacter for such inner use.

Form = tuple[re.Pattern[str], Callable[[StateInline, re.Match[str]], Token]]


def _with_math(md: MarkdownIt, loose: bool = False) -> MarkdownIt:
    """Add the rule for formulas inside a paragraph."""

    def rule(state: StateInline, silent: bool) -> bool:
        if state.src[state.pos] not in "$\\":
            return False
        formula = formula_at(state.src, state.pos, state.posMax, loose)
        if not formula:
            return False
        if not silent:
            _push_formula(state, formula, state.src)
        state.pos = formula.end
        return True

    md.inline.ruler.before("text", "math", rule)
    md.inline.terminator_re = MARKUP
    return md


def _reference(state: StateInline, silent: bool) -> bool:
    """Parse a link, citation or value at the current position, as an inline rule of markdown-it."""
    for pattern, make in REFERENCES.get(state.src[state.pos], ()):
        if match := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                token = make(state, match)
                token.markup = match[0]
            state.pos = match.end()
            return True
    return False


def _push_formula(state: StateInline | StateBlock, formula: FoundFormula, text: str) -> Token:
    """Add a "math" token for a formula that was found in `text`, and return the token."""
    token = state.push("math", "math", 0)
    token.content, token.markup = formula.tex, text[formula.start : formula.end]
    token.meta = {"display": formula.is_display}
    return token


def _inline(state: StateInline, text: str) -> list[Token]:
    """Return the inline tokens of a nested text, such as a link's words."""
    if text and not MARKUP.search(text):
        return [Token("text", "", 0, content=text)]
    return state.md.inline.parse(text, state.md, state.env, [])


def _link(state: StateInline, match: re.Match[str]) -> Token:
    """Add and return the "term" token for a `[[link]]`."""
    token = state.push("term", "a", 0)
    token.content = " ".join(match["target"].split())
    token.meta = {"worded": bool(match["words"])}
    token.children = _inline(state, (match["words"] or token.content).strip())
    return token


def _citations(state: StateInline, match: re.Match[str]) -> Token:
    """Add and return the token for `[@a; @b]`, with one child for each cited key."""
    token = state.push("citations", "", 0)
    token.children = []
    for part in NEXT_CITATION.split(match[1]):
        if cited := CITATION.match(part.rstrip()):
            locator = _inline(state, cited["locator"])
            token.children.append(Token("citation", "a", 0, content=cited["key"], children=locator))
    return token


def _value(state: StateInline, match: re.Match[str]) -> Token:
    return state.push("value", "", 0)


def _mention(state: StateInline, match: re.Match[str]) -> Token:
    """Add and return the token for `@Key`, which is a citation if the bibliography has that key."""
    token = state.push("mention", "", 0)
    token.content = match["key"]
    return token


def _label(state: StateInline, match: re.Match[str]) -> Token:
    token = state.push("label", "", 0)
    token.meta = {"label": match["label"], "options": match["options"].strip()}
    return token


def _cross_reference(state: StateInline, match: re.Match[str]) -> Token:
    token = state.push("cross_reference", "a", 0)
    token.meta = {"label": match["label"]}
    return token


@lru_cache(maxsize=32)  # Each bracket of a paragraph asks this.
def _may_have_claim(text: str) -> bool:
    return ']{check="' in text


def _claim(state: StateInline, silent: bool) -> bool:
    """Parse `[a statement]{check="words"}` into a "claim" token, whose children are the statement."""
    start = state.pos
    if state.src[start] != "[" or not _may_have_claim(state.src):
        return False
    end = parseLinkLabel(state, start)
    has_statement = end > start + 1
    check = CHECK.match(state.src, end, state.posMax) if has_statement else None
    if not check:
        return False
    if not silent:
        token = state.push("claim", "span", 0)
        token.markup = state.src[start : check.end()]
        token.children = _inline(state, state.src[start + 1 : end])
        token.meta = {"check": re.sub(r'\\(["\\])', r"\1", check["words"])}
    state.pos = check.end()
    return True


def _footnote(state: StateInline, silent: bool) -> bool:
    """Parse a footnote reference if it is closed.

    The plugin's own rule would follow each unclosed `[^` to the end of the line.
    """
    return bool(FOOTNOTE.match(state.src, state.pos)) and footnote_ref(state, silent)


def _math_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Parse display math on lines of its own, so that a line that starts with + or - begins no list."""
    start = state.bMarks[first] + state.tShift[first]
    if state.src[start : start + 1] not in "$\\":
        return False
    found = formula_at(state.src, start, state.eMarks[end - 1])
    if not found or not found.is_display or state.is_code_block(first):
        return False
    after = first + state.src.count("\n", start, found.end) + 1
    lines = state.getLines(first, after, state.blkIndent, False).strip()
    # The formula is read again without the indent or `>` of its lines, and nothing may follow it there.
    formula = formula_at(lines, 0)
    if not formula or formula.end < len(lines):
        return False
    if not silent:
        token = _push_formula(state, formula, lines)
        token.map = [first, after]
        state.line = after
    return True


def _hide_bars(state: StateCore) -> None:
    """Replace the bars in `$|x|$` and `[[key|words]]` by a placeholder, so that they end no table cell."""
    may_have_table = "|" in state.src and re.search(r"-:? *\||\| *:?-", state.src)
    if may_have_table:
        state.src = "\n".join(map(_with_hidden_bars, state.src.split("\n")))


def _with_hidden_bars(line: str) -> str:
    hidden = replace_formulas(
        line, lambda formula: line[formula.start : formula.end].replace("|", HIDDEN_BAR)
    )
    for pattern in (LINK, CHECK):
        hidden = pattern.sub(lambda found: found[0].replace("|", HIDDEN_BAR), hidden)
    return hidden


def _restore_bars(state: StateCore) -> None:
    """Put back the bars that `_hide_bars` replaced."""
    if HIDDEN_BAR not in state.src:
        return
    for token in state.tokens:
        token.content = token.content.replace(HIDDEN_BAR, "|")
        token.markup = token.markup.replace(HIDDEN_BAR, "|")


def markdown(loose_math: bool = False) -> MarkdownIt:
    """Return a parser for CommonMark with tables, math and boxes. `loose_math` adds Jupyter's rule."""
    md = _with_math(MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]), loose_math)
    md.block.ruler.before("table", "math", _math_block, {"alt": ["paragraph", "list", "blockquote"]})
    md.core.ruler.before("block", "hide_bars", _hide_bars)
    md.core.ruler.after("block", "restore_bars", _restore_bars)
    return md.use(boxes_plugin)


REFERENCES: dict[str, list[Form]] = {
    "[": [(LINK, _link), (LINK_IN_BRACKETS, _link), (CITATIONS, _citations)],
    "{": [(VALUE, _value), (FLOAT_LABEL, _label)],
    "@": [(CROSS_REFERENCE, _cross_reference), (MENTION, _mention)],
}

LABEL = _with_math(MarkdownIt("zero"))  # Names and titles use this, so that `A*` stays as typed.
PROSE = markdown().use(footnote_plugin, inline=False).use(panels_plugin)
PROSE.inline.ruler.before("text", "reference", _reference)
PROSE.inline.ruler.before("text", "claim", _claim)
PROSE.inline.ruler.at("footnote_ref", _footnote)
PROSE.use(captions_plugin)
PROSE.core.ruler.before("text_join", "mistyped", mark_mistyped)
PROSE.core.ruler.before("text_join", "foreign", mark_foreign)
