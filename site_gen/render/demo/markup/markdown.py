"""Markdown as Jupyter reads it: with HTML, bare addresses as links, and a looser rule for math."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.myst_role import myst_role_plugin

from site_gen.read.prose import syntax
from site_gen.render.demo.markup.directives import directives_plugin
from site_gen.tex.delimiters import FoundFormula, replace_formulas

# This matches a bare URL up to its last letter, digit or slash, such as `https://example.org/a`.
BARE_URL = re.compile(r'https?://[^\s"&]{0,2000}[\w/]')
# This matches a command that Jupyter typesets without dollar signs, such as `\eqref{loss}` or `\LaTeX`.
BARE_COMMAND = re.compile(r"\\(?:eq)?ref\{[^{}\n]{1,200}\}|\\(?:La)?TeX\b(?:\{\})?")


def as_html(text: str, box_title: Callable[[str], str]) -> str:
    """Return a notebook's Markdown as unsanitized HTML. `box_title` gives a kind of box its default title."""
    parser = _jupyter_parser()
    environment = {"box_title": box_title}
    return str(parser.renderer.render(_parse(text), parser.options, environment))


@lru_cache(maxsize=20_000)
def _parse(text: str) -> list[Token]:
    return _jupyter_parser().parse(text)


@cache
def _jupyter_parser() -> MarkdownIt:
    """Return the Markdown parser that follows Jupyter's rules."""
    md = syntax.markdown(loose_math=True).use(directives_plugin).use(myst_role_plugin)
    md.options["html"] = True
    md.inline.ruler.after("math", "bare_command", _parse_bare_command)
    md.add_render_rule("myst_role", _render_role)
    md.add_render_rule("math", _render_math)
    md.add_render_rule("text", _render_text)
    md.add_render_rule("html_block", _render_html_block)
    md.add_render_rule("heading_open", _render_heading_start)
    return md


def _parse_bare_command(state: StateInline, silent: bool) -> bool:
    r"""Parse a command such as `\eqref{label}` as a formula, and return whether one starts here.

    markdown-it sets `silent` when it wants to skip the command and needs no token.
    """
    command = BARE_COMMAND.match(state.src, state.pos, state.posMax)
    if not command:
        return False
    if not silent:
        token = state.push("math", tag="math", nesting=0)
        token.content = command.group()
        token.meta = {"display": False}
    state.pos = command.end()
    return True


def _formula_span(escaped_tex: str, is_display: bool) -> str:
    """Return TeX inside the span by which `safe.py` finds a formula, to typeset it after sanitizing."""
    css_class = "math-block" if is_display else "math"
    return f'<span class="{css_class}">{escaped_tex}</span>'


def _render_math(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Render a formula as TeX inside a span, to be typeset after sanitizing."""
    formula = tokens[index]
    return _formula_span(escape(formula.content), is_display=formula.meta["display"])


def _render_role(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Render a MyST role such as {ref}`words <label>` as its words, or {math} and {eq} as a formula."""
    role = tokens[index]
    if role.meta["name"] == "math":
        return _formula_span(escape(role.content), is_display=False)
    if role.meta["name"] == "eq":
        return _formula_span(rf"\eqref{{{escape(role.content)}}}", is_display=False)
    words, _bracket, _label = role.content.partition(" <")
    return escape(words)


def _render_text(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Render text, turning bare URLs into links."""
    html = escape(tokens[index].content, quote=False)
    is_in_link = index > 0 and _opens_link(tokens[index - 1])
    if is_in_link:
        return html
    return BARE_URL.sub(r'<a href="\g<0>">\g<0></a>', html)


def _opens_link(token: Token) -> bool:
    """Return whether a token starts a link, in Markdown or in HTML."""
    return token.type == "link_open" or token.content.startswith("<a ")


def _render_html_block(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Render a block of HTML with its formulas marked, since Jupyter finds formulas there too."""
    html = tokens[index].content
    return replace_formulas(html, partial(_mark_formula, html), loose=True)


def _mark_formula(html: str, formula: FoundFormula) -> str:
    """Return the HTML that replaces a formula and its delimiters, which were found in `html`."""
    if "<" in formula.tex:  # The two dollar signs then lie in different elements, so this is no formula.
        return html[formula.start : formula.end]
    return _formula_span(formula.tex, formula.is_display)  # As part of HTML, the TeX is escaped already.


def _render_heading_start(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Render a heading's start tag with the id that Jupyter gives it, to which tables of contents link.

    `## Train the model` gives `<h2 id="Train-the-model">`.
    """
    heading_start = tokens[index]
    heading_content = tokens[index + 1]
    inline_tokens = heading_content.children or []
    text = "".join(token.content for token in inline_tokens if token.type != "html_inline")
    anchor = "-".join(text.split())
    return f'<{heading_start.tag} id="{escape(anchor)}">'
