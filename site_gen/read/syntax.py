"""Our additions to Markdown, as rules of markdown-it. Each token keeps what was typed as its `markup`."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

LINK = re.compile(r"\[\[(?P<target>[^\[\]|]+?)(?:\\?\|(?P<words>.+?))?\]\](?!\])", re.S)
CITATIONS = re.compile(r"\[(@(?:\\.|[^\[\]\\])+)\](?!\()", re.S)
CITATION = re.compile(r"@(?P<key>[^\s,;]+)[\s,]*(?P<locator>.*?)\s*(?:;\s*(?=@)|\Z)", re.S)
VALUE = re.compile(
    r"\{\{\s*(?P<demo>(?:[\w+-]|[^\x00-\x7f])+)\.(?P<variable>[^\W\d][^{}:]*?)\s*(?::(?P<format>[^{}]*?))?\s*\}\}"
)

ENVIRONMENTS = r"(?:equation|align|alignat|gather|multline|eqnarray)\*?"
DISPLAY_MATH = re.compile(
    r"\$\$(?P<dollars>(?:\\.|[^\\])+?)\$\$"
    r"|\\\[(?P<brackets>(?:\\.|[^\\])+?)\\\]"
    rf"|(?P<environment>\\begin\{{(?P<name>{ENVIRONMENTS})\}}.*?\\end\{{(?P=name)\}})",
    re.S,
)
# Pandoc's rule tells math from prices: no space inside either dollar sign, and no digit after the last.
INLINE_MATH = re.compile(
    r"\$(?![\s$])(?P<dollars>(?:\\text\w*\{[^{}$]*(?:\$[^$]+\$[^{}$]*)++\}|\\.|[^$\\`])+?)(?<!\s)\$(?!\d)"
    r"|\\\((?P<brackets>(?:\\.|[^\\])+?)\\\)",
    re.S,
)
HIDDEN_BAR = "\ufdd0"  # a noncharacter, which Unicode reserves for such inner use

InlineRule = Callable[[StateInline, bool], bool]


def _rule(pattern: re.Pattern[str], make: Callable[[StateInline, re.Match[str]], Token]) -> InlineRule:
    def rule(state: StateInline, silent: bool) -> bool:
        match = pattern.match(state.src, state.pos, state.posMax)
        if match:
            if not silent:
                make(state, match).markup = match[0]
            state.pos = match.end()
        return bool(match)

    return rule


def _formula(state: StateInline | StateBlock, match: re.Match[str]) -> Token:
    token = state.push("math", "math", 0)
    token.content = (match["dollars"] or match["brackets"] or match["environment"]).strip()
    token.meta = {"display": match.re is DISPLAY_MATH}
    return token


def _inline(state: StateInline, text: str) -> list[Token]:
    return state.md.inline.parse(text, state.md, state.env, [])


def _link(state: StateInline, match: re.Match[str]) -> Token:
    token = state.push("term", "a", 0)
    token.content = " ".join(match["target"].split())
    token.meta = {"worded": bool(match["words"])}
    token.children = _inline(state, (match["words"] or token.content).strip())
    return token


def _citations(state: StateInline, match: re.Match[str]) -> Token:
    token = state.push("citations", "", 0)
    token.children = [
        Token("citation", "a", 0, content=cited["key"], children=_inline(state, cited["locator"]))
        for cited in CITATION.finditer(match[1])
    ]
    return token


def _value(state: StateInline, match: re.Match[str]) -> Token:
    return state.push("value", "", 0)


def _math_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Display math on lines of its own, where a line that starts with + or - begins no list."""
    if state.is_code_block(first) or state.src[state.bMarks[first] + state.tShift[first]] not in "$\\":
        return False
    match = DISPLAY_MATH.match(state.getLines(first, end, state.blkIndent, False).lstrip())
    if not match or match.string[match.end() :].partition("\n")[0].strip():
        return False
    if not silent:
        token = _formula(state, match)
        state.line = first + match[0].count("\n") + 1
        token.markup, token.map = match[0], [first, state.line]
    return True


def _hide_bars(state: StateCore) -> None:
    """In a table's row, the bars of `$|x|$` and `[[key|words]]` end no cell."""
    if re.search(r"-:? *\||\| *:?-", state.src):
        for pattern in (INLINE_MATH, LINK):
            lines = state.src.split("\n")
            state.src = "\n".join(pattern.sub(lambda m: m[0].replace("|", HIDDEN_BAR), x) for x in lines)


def _restore_bars(state: StateCore) -> None:
    for token in state.tokens if HIDDEN_BAR in state.src else ():
        token.content, token.markup = (x.replace(HIDDEN_BAR, "|") for x in (token.content, token.markup))


def _with_math(md: MarkdownIt) -> MarkdownIt:
    md.inline.ruler.before("escape", "display_math", _rule(DISPLAY_MATH, _formula))
    md.inline.ruler.before("escape", "inline_math", _rule(INLINE_MATH, _formula))
    return md


def markdown() -> MarkdownIt:
    md = _with_math(MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]))
    md.block.ruler.before("table", "math", _math_block, {"alt": ["paragraph", "list", "blockquote"]})
    md.core.ruler.before("block", "hide_bars", _hide_bars)
    md.core.ruler.after("block", "restore_bars", _restore_bars)
    return md


def _entry_markdown() -> MarkdownIt:
    md = markdown().use(footnote_plugin, inline=False)
    md.inline.ruler.before("link", "term", _rule(LINK, _link))
    md.inline.ruler.before("link", "citations", _rule(CITATIONS, _citations))
    md.inline.ruler.before("link", "value", _rule(VALUE, _value))
    return md


LABEL = _with_math(MarkdownIt("zero"))  # names and titles: `A*` stays as typed
NOTE = markdown().disable("image")  # a demo's Markdown cells, which know nothing of the dictionary
PROSE = _entry_markdown()
