"""Prose as HTML, with its links, citations, formulas and figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.footnote import footnote_plugin

from site_gen.read.prose.boxes import boxes_plugin
from site_gen.read.prose.parsed import PANEL, Prose, is_figure
from site_gen.render.prose.browser_math import for_browsers, with_punctuation
from site_gen.render.prose.evidence import ValueSource
from site_gen.render.prose.numbering import Numbering
from site_gen.render.prose.text import ProseText, as_plain

ENLARGEABLE = Markup('<a class="enlarge" href="{}">{}</a>')
EQUATION_LINK = re.compile(r"<a [^>]*>([^<]*)</a>")


class QuotedText(str):
    """A demo's value as it reads, and where it was computed."""

    source: ValueSource | None


@dataclass
class PageProse:
    """Writes the prose of one page, whose texts share the numbers of references and figures."""

    text: ProseText
    parts: Any  # The macros of templates/parts/prose.html.
    numbering: Numbering
    # The keys of the linked entries, in order of first use.
    linked: dict[str, None] = field(default_factory=dict)
    text_numbers: Iterator[int] = field(default_factory=count)

    def html(self, prose: Prose | None) -> Markup:
        """Return a text as HTML, and record the works that it cites and the entries that it links to."""
        if not prose:
            return Markup()
        self.numbering.add(prose)
        figures = {
            id(reference.token): self.text.links.picture(reference) for reference in prose.find("image")
        }
        env: dict[str, object] = {
            "page": replace(self, text=self.text.of(prose)),
            "formulas": self.text.formulas(prose),
            "figures": figures,
        }
        env["prose"], env["box_title"] = prose, self.parts.box_title
        env["docId"] = next(self.text_numbers)  # The id keeps the footnotes of two texts apart.
        html = Markup(with_punctuation(_MARKDOWN.renderer.render(prose.tokens, _MARKDOWN.options, env)))
        return self.text.with_language(html, prose, "div")


class _Renderer(RendererHTML):
    """The HTML renderer for the prose of entries.

    markdown-it calls the method that has the name of a token's type.
    """

    def _inner(self, token: Token, options: Any, env: Any) -> Markup:
        return Markup(self.renderInline(token.children or [], options, env))

    def math(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        mathml = env["formulas"][id(tokens[i])]
        if reference := EQUATION_LINK.fullmatch(
            mathml.removeprefix("<math><mtext>").removesuffix("</mtext></math>")
        ):
            return reference[0]
        mathml = EQUATION_LINK.sub(r"\1", str(mathml))  # Screen readers reach no link inside math.
        mathml = Markup(for_browsers(mathml))
        return str(env["page"].parts.display_math(mathml) if tokens[i].meta["display"] else mathml)

    def value(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        page: PageProse = env["page"]
        evidence, typed = page.text.evidence, tokens[i].markup
        text = QuotedText(evidence.in_text(typed))
        text.source = None if env.get("in_link") else evidence.source_of(typed)  # Links cannot nest.
        return str(page.parts.value(text))

    def claim(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        return f'<span class="claim">{self._inner(tokens[i], options, env)}</span>'

    def term(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        page: PageProse = env["page"]
        key = page.text.dictionary.names[tokens[i].content]
        shows_name = page.text.shows_name(tokens[i])
        inner = env | {"in_link": True}
        words = page.text.name_as_line(key) if shows_name else self._inner(tokens[i], options, inner)
        if key in page.text.dictionary.drafts:
            return str(words)
        page.linked[key] = None
        return str(page.parts.term(key, words))

    def link_open(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        href = env["page"].text.links.href(tokens[i].attrs["href"], env["prose"])
        env["in_link"] = href is not None
        link = tokens[i].copy(attrs=tokens[i].attrs | {"href": href})
        return "" if href is None else self.renderToken([link], 0, options, env)

    def link_close(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        return "</a>" if env.pop("in_link") else ""

    def citations(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        page: PageProse = env["page"]
        cited = [
            (*page.numbering.reference(citation.content), self._inner(citation, options, env))
            for citation in tokens[i].children or ()
        ]
        return str(page.parts.citations(cited))

    def image(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        page: PageProse = env["page"]
        alternative = as_plain(page.text.flatten([tokens[i]], env["formulas"]))
        source = page.text.links.url(env["figures"][id(tokens[i])])
        image = page.parts.image(source, alternative)
        return str(ENLARGEABLE.format(source, image) if env.get("in_figure") else image)

    def paragraph_open(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        env["in_figure"] = is_figure(tokens[i + 1])
        if env["in_figure"]:
            classes = "entry-figure" + " entry-panel" * bool(PANEL.match(tokens[i + 1].content))
            return f'<figure class="{classes}" id="{env["page"].numbering.figure_anchor(tokens[i + 1])}">'
        return self.renderToken(tokens, i, options, env)

    def paragraph_close(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        if not env.pop("in_figure"):
            return self.renderToken(tokens, i, options, env)
        images = (image for image in tokens[i - 1].children or () if image.children)
        caption = Markup(" ").join(self._inner(image, options, env) for image in images)
        return f"<figcaption>{caption}</figcaption></figure>\n" if caption else "</figure>\n"

    def table_open(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        return f'<table id="{env["page"].numbering.table_anchor(tokens[i])}">\n'

    def heading_open(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        return f"<{max(tokens[i].tag, 'h2')}>"  # The page has its one h1 already.

    def heading_close(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        return f"</{max(tokens[i].tag, 'h2')}>\n"


_MARKDOWN = MarkdownIt(renderer_cls=_Renderer).use(footnote_plugin).use(boxes_plugin)
# A footnote's number omits the plugin's brackets, which would make it look like a citation.
_MARKDOWN.add_render_rule("footnote_caption", lambda _, tokens, i, *rest: str(tokens[i].meta["id"] + 1))
