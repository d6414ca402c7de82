"""Our additions to Markdown, as rules of markdown-it. Each token keeps what was typed as its `markup`.

A pattern gives up where the next opening of its kind stands. Otherwise each of many unclosed openings would
be followed to the end of the text, and time would grow with the square of its length.
"""

import re
from collections.abc import Callable, Mapping, Sequence

from markdown_it import MarkdownIt
from markdown_it.common.utils import asciiTrim
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.footnote.index import footnote_ref

from site_gen.read.mistyped import mark_mistyped

LINK = re.compile(
    r"\[\[(?P<target>[^\[\]|]+?)(?:\\?\|(?P<words>(?:(?!\[\[).)+?)\]\](?!\])|\]\](?!\]))",
    re.S,
)
# In `[see [[key]]]` the last bracket is the sentence's. In `[[[1, 2]]]` all three are an array's.
LINK_IN_BRACKETS = re.compile(r"(?<!\[)\[\[(?P<target>[^\W\d][^\[\]|,]*+)\]\](?!\]\()(?P<words>)")
CITATIONS = re.compile(r"\[(@(?![\s,;\]])(?>(?:[^\[\]\\]+|\\.)+))\](?!\()", re.S)
CITATION = re.compile(r"@(?P<key>[^\s,;]+)[\s,]*(?P<locator>.*)", re.S)
NEXT_CITATION = re.compile(r";\s*(?=@[^\s,;])")
VALUE = re.compile(
    r"\{\{\s*+(?P<demo>[A-Za-z0-9_+\x80-\U0010ffff-]++)\.(?P<variable>[^\W\d](?:[^{}:]*[^{}:\s])?)\s*+"
    r"(?::(?P<format>(?:[^{}]*[^{}\s])?))?\s*+\}\}"
)
FOOTNOTE = re.compile(r"\[\^[^\s\[\]]++\]")

ENVIRONMENTS = r"(?:equation|align|alignat|gather|multline|eqnarray)\*?"
DISPLAY_MATH = re.compile(
    r"\$\$(?P<dollars>(?>(?:[^$\\]+|\\.|\$(?!\$))+))\$\$"
    # `\[\[` is two escaped brackets, and opens no formula.
    r"|(?<!\\\[)\\\[(?P<brackets>(?>(?:[^\\]+|\\[^\[\]])+))\\\]"
    rf"|(?P<environment>\\begin\{{(?P<name>{ENVIRONMENTS})\}}"
    r"(?>(?:[^\\]+|\\(?!(?:begin|end)\{(?P=name)\}))*)\\end\{(?P=name)\})",
    re.S,
)
TEXT_WITH_MATH = (
    r"\\text[a-z]*+\{[^{}$]*+(?>(?:\$(?>(?:[^$\\]+|\\(?!text[a-z]*\{[^{}$]*\$).)+)\$[^{}$]*+)+)\}"
)
# Pandoc's rule tells math from prices: no space inside either dollar sign, and no digit after the last.
INLINE_MATH = re.compile(
    rf"\$(?![\s$])(?P<dollars>(?>(?:[^$\\`]+|{TEXT_WITH_MATH}|\\.)+))(?<!\s)\$(?!\d)"
    r"|\\\((?P<brackets>(?>(?:[^\\]+|\\[^()])+))\\\)",
    re.S,
)
# markdown-it tries all its rules at each of these. Its own list also has characters that only plugins use.
MARKUP = re.compile(r"[\n!$&*<\[\\\]_`{~]")
HIDDEN_BAR = "\ufdd0"  # Unicode reserves this noncharacter for such inner use.

# No other block can start at these lines, since none begins with a character that marks one.
PLAIN_LINES = re.compile(r"(?:(?:[^\s\d\[\\$<>#*+=|:~`_-]|\[\[|\$(?!\$)).*+(?:\n|\Z))++(?=\n|\Z)")

Form = tuple[re.Pattern[str], Callable[[StateInline, re.Match[str]], Token]]


def _with_forms(md: MarkdownIt, forms: Mapping[str, Sequence[Form]]) -> MarkdownIt:
    """Add one rule for all our forms, which are listed by their first character."""

    def rule(state: StateInline, silent: bool) -> bool:
        for pattern, make in forms.get(state.src[state.pos], ()):
            if match := pattern.match(state.src, state.pos, state.posMax):
                if not silent:
                    make(state, match).markup = match[0]
                state.pos = match.end()
                return True
        return False

    md.inline.ruler.before("text", "additions", rule)
    md.inline.terminator_re = MARKUP
    return md


def _formula(state: StateInline | StateBlock, match: re.Match[str]) -> Token:
    token = state.push("math", "math", 0)
    token.content = (match["dollars"] or match["brackets"] or match["environment"]).strip()
    token.meta = {"display": match.re is DISPLAY_MATH}
    return token


def _inline(state: StateInline, text: str) -> list[Token]:
    if text and not MARKUP.search(text):
        return [Token("text", "", 0, content=text)]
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
        for part in NEXT_CITATION.split(match[1])
        if (cited := CITATION.match(part.rstrip()))
    ]
    return token


def _value(state: StateInline, match: re.Match[str]) -> Token:
    return state.push("value", "", 0)


def _footnote(state: StateInline, silent: bool) -> bool:
    """The plugin's own rule follows each unclosed `[^` to the end of the line."""
    return bool(FOOTNOTE.match(state.src, state.pos)) and footnote_ref(state, silent)


def _math_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Display math on lines of its own, where a line that starts with + or - begins no list."""
    found = DISPLAY_MATH.match(state.src, state.bMarks[first] + state.tShift[first], state.eMarks[end - 1])
    if not found or state.is_code_block(first):
        return False
    after = first + found[0].count("\n") + 1
    match = DISPLAY_MATH.fullmatch(state.getLines(first, after, state.blkIndent, False).strip())
    if match and not silent:
        token = _formula(state, match)
        token.markup, token.map, state.line = match[0], [first, after], after
    return bool(match)


def _plain_paragraph(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A short cut for most paragraphs. markdown-it would try every kind of block twice at each line."""
    lines = not state.level and PLAIN_LINES.match(state.src, state.bMarks[first])
    if lines:
        content = asciiTrim(lines[0])
        state.line = first + content.count("\n") + 1
        state.push("paragraph_open", "p", 1).map = [first, state.line]
        inline = state.push("inline", "", 0)
        inline.content, inline.map, inline.children = content, [first, state.line], []
        state.push("paragraph_close", "p", -1)
    return bool(lines)


def _hide_bars(state: StateCore) -> None:
    """In a table's row, the bars of `$|x|$` and `[[key|words]]` end no cell."""
    if "|" in state.src and re.search(r"-:? *\||\| *:?-", state.src):
        for pattern in (INLINE_MATH, LINK):
            lines = state.src.split("\n")
            state.src = "\n".join(pattern.sub(lambda m: m[0].replace("|", HIDDEN_BAR), x) for x in lines)


def _restore_bars(state: StateCore) -> None:
    for token in state.tokens if HIDDEN_BAR in state.src else ():
        token.content, token.markup = (x.replace(HIDDEN_BAR, "|") for x in (token.content, token.markup))


MATH: dict[str, list[Form]] = {first: [(DISPLAY_MATH, _formula), (INLINE_MATH, _formula)] for first in "$\\"}


def markdown(forms: Mapping[str, Sequence[Form]] = MATH) -> MarkdownIt:
    md = _with_forms(MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]), forms)
    md.block.ruler.before("table", "math", _math_block, {"alt": ["paragraph", "list", "blockquote"]})
    md.block.ruler.before("math", "plain_paragraph", _plain_paragraph)
    md.core.ruler.before("block", "hide_bars", _hide_bars)
    md.core.ruler.after("block", "restore_bars", _restore_bars)
    return md


REFERENCES: dict[str, list[Form]] = {
    "[": [(LINK, _link), (LINK_IN_BRACKETS, _link), (CITATIONS, _citations)],
    "{": [(VALUE, _value)],
}

LABEL = _with_forms(MarkdownIt("zero"), MATH)  # Names and titles use this, so that `A*` stays as typed.
# A demo's Markdown cells use this, since they know nothing of the dictionary.
NOTE = markdown().disable("image")
PROSE = markdown(MATH | REFERENCES).use(footnote_plugin, inline=False)
PROSE.inline.ruler.at("footnote_ref", _footnote)
PROSE.core.ruler.before("text_join", "mistyped", mark_mistyped)
