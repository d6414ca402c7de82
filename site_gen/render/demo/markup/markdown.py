"""Markdown as Jupyter reads it: with HTML, bare addresses as links, and a looser rule for math."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.myst_role import myst_role_plugin

from site_gen.read.prose import syntax
from site_gen.render.demo.markup.directives import directives_plugin
from site_gen.tex.delimiters import FoundFormula, replace_formulas

BARE_COMMAND = re.compile(r"\\(?:eq)?ref\{[^{}\n]{1,200}\}|\\(?:La)?TeX\b(?:\{\})?")


def as_html(text: str, box_title: Callable[[str], str]) -> str:
    """Return a notebook's Markdown as unsanitized HTML. `box_title` gives a kind of box its default title."""
    return str(_dialect().renderer.render(_parsed(text), _dialect().options, {"box_title": box_title}))


@lru_cache(maxsize=20_000)
def _parsed(text: str) -> list[Token]:
    return _dialect().parse(text)


@cache
def _dialect() -> MarkdownIt:
    """Return the Markdown parser that follows Jupyter's rules."""
    md = syntax.markdown(loose_math=True).use(directives_plugin).use(myst_role_plugin)
    md.inline.ruler.after("math", "bare_command", _bare_command)
    md.add_render_rule("myst_role", _role)
    md.options["html"] = True
    md.add_render_rule("math", _math)
    md.add_render_rule("text", _text)
    md.add_render_rule("html_block", _html_block)
    md.add_render_rule("heading_open", _heading)
    return md


def _bare_command(state: StateInline, silent: bool) -> bool:
    r"""Parse a command that needs no dollar signs, such as `\eqref{label}`, as a formula."""
    command = BARE_COMMAND.match(state.src, state.pos, state.posMax)
    if not command:
        return False
    if not silent:
        token = state.push("math", "math", 0)
        token.content = command[0]
        token.meta = {"display": False}
    state.pos = command.end()
    return True


def _math(_: Any, tokens: Sequence[Token], i: int, *__: Any) -> str:
    """Render a formula as TeX inside a span, to be typeset after sanitizing."""
    kind = "math-block" if tokens[i].meta["display"] else "math"
    return f'<span class="{kind}">{escape(tokens[i].content)}</span>'


def _role(_: Any, tokens: Sequence[Token], i: int, *__: Any) -> str:
    """Render a MyST role such as {ref}`words <label>` as its words, or {math} and {eq} as a formula."""
    if tokens[i].meta["name"] == "math":
        return f'<span class="math">{escape(tokens[i].content)}</span>'
    if tokens[i].meta["name"] == "eq":
        return rf'<span class="math">\eqref{{{escape(tokens[i].content)}}}</span>'
    words, _, _ = tokens[i].content.partition(" <")
    return escape(words)


def _text(_: Any, tokens: Sequence[Token], i: int, *__: Any) -> str:
    """Render text, turning bare URLs into links."""
    text = escape(tokens[i].content, quote=False)
    is_in_link = i > 0 and (tokens[i - 1].type == "link_open" or tokens[i - 1].content.startswith("<a "))
    if is_in_link:
        return text
    return re.sub(r'https?://[^\s"&]{0,2000}[\w/]', r'<a href="\g<0>">\g<0></a>', text)


def _html_block(_: Any, tokens: Sequence[Token], i: int, *__: Any) -> str:
    """Render a block of HTML with its formulas marked, since Jupyter finds formulas there too."""

    def marked(formula: FoundFormula) -> str:
        if "<" in formula.tex:  # The two dollar signs then lie in different elements.
            return tokens[i].content[formula.start : formula.end]
        kind = "math-block" if formula.is_display else "math"
        return f'<span class="{kind}">{formula.tex}</span>'

    return replace_formulas(tokens[i].content, marked, loose=True)


def _heading(_: Any, tokens: Sequence[Token], i: int, *__: Any) -> str:
    """Render a heading's start tag with the id that Jupyter gives it, to which tables of contents link."""
    children = tokens[i + 1].children or ()
    words = "".join(child.content for child in children if child.type != "html_inline")
    anchor = "-".join(words.split())
    return f'<{tokens[i].tag} id="{escape(anchor)}">'
