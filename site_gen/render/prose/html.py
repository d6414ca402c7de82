"""Prose as HTML, with its links, citations, formulas and figures."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.footnote import footnote_plugin

from site_gen.read.prose.boxes import boxes_plugin
from site_gen.read.prose.captions import is_figure, is_table
from site_gen.read.prose.parsed import PANEL, Prose
from site_gen.render.prose.browser_math import for_browsers, with_punctuation
from site_gen.render.prose.evidence import Support, ValueSource
from site_gen.render.prose.numbering import Numbering
from site_gen.render.prose.text import ProseText, as_plain, slot_of, with_value_slots

ENLARGEABLE = Markup('<a class="enlarge" href="{}">{}</a>')
CONTINUATIONS = {"math", "bullet_list_open", "ordered_list_open", "table_open", "fence", "code_block"}
LABEL = re.compile(r' id="[^"]*"(?=[^<]*>)')
EQUATION_LINK = re.compile(r"<a [^>]*>([^<]*)</a>")


class QuotedText(str):
    """A demo's value as it reads, and where it was computed."""

    source: ValueSource | None
    card: str | None  # The id of the card that shows the source, if the page has such cards.
    slot: Markup  # The attributes with which the value follows the run that the page shows.


@dataclass
class PageProse:
    """Writes the prose of one page, whose texts share the numbers of references and figures."""

    text: ProseText
    parts: Any  # The macros of `Templates.inline`.
    numbering: Numbering
    # The keys of the linked entries, in order of first use.
    linked: dict[str, None] = field(default_factory=dict)
    text_numbers: Iterator[int] = field(default_factory=count)
    # Only an entry's page has the following.
    supports: dict[int, Support] = field(default_factory=dict)  # See `Evidence.inline_supports`.
    quoted: dict[ValueSource, None] | None = None  # The values that need a card, in order of first use.
    # Returns a picture that follows its demo's runs, or else None. See `EntryFigures.demo_picture`.
    demo_picture: Callable[[str, str, bool], Markup | None] = lambda address, alternative, is_figure: None

    def html(self, prose: Prose | None, after_opening: str = "") -> Markup:
        """Return a text as HTML, and record the works, entries and values that it refers to.

        The HTML `after_opening` is inserted after the opening paragraph.
        """
        if not prose:
            return Markup()
        self.numbering.add(prose)
        env = {
            "page": replace(self, text=self.text.of(prose)),
            "prose": prose,
            "formulas": self.text.formulas(prose, marks_values=self.quoted is not None),
            "figures": {id(image.token): self.text.links.picture(image) for image in prose.find("image")},
            "box_title": self.parts.box_title,
            "docId": next(self.text_numbers),  # The id keeps the footnotes of two texts apart.
        }
        tokens = list(prose.tokens)
        if after_opening:
            tokens.insert(end_of_opening(prose), Token("html_block", "", 0, content=after_opening))
        html = Markup(with_punctuation(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, env)))
        return self.text.with_language(html, prose, "div")

    def card_for(self, source: ValueSource | None) -> str | None:
        """Note that a value needs a card and return the card's id, or return None if it can have none."""
        if self.quoted is None or source is None:
            return None
        self.quoted[source] = None
        return str(self.parts.value_id(source))


def end_of_opening(prose: Prose) -> int:
    """Return the index of the token after the first paragraph, and after whatever continues its sentence."""
    tokens = prose.tokens
    has_passed_paragraph = False
    for index, token in enumerate(tokens):
        is_nested = token.level != 0
        if is_nested:
            continue
        if token.type == "paragraph_close":
            has_passed_paragraph = True
        is_closing = token.nesting < 0
        if not has_passed_paragraph or is_closing or token.type in CONTINUATIONS:
            continue
        continues_sentence = token.type == "paragraph_open" and tokens[index + 1].content[:1].islower()
        if not continues_sentence:
            return index
    return len(tokens)


class _Renderer(RendererHTML):
    """The HTML renderer for the prose of entries.

    markdown-it calls the method that has the name of a token's type.
    """

    def _inner(self, token: Token, options: Any, env: Any) -> Markup:
        return Markup(self.renderInline(token.children or [], options, env))

    def math(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        """Render a formula. One that only refers to an equation becomes an ordinary link."""
        mathml = env["formulas"][id(tokens[i])]
        only_text = mathml.removeprefix("<math><mtext>").removesuffix("</mtext></math>")
        if reference := EQUATION_LINK.fullmatch(only_text):
            return reference[0]
        mathml = EQUATION_LINK.sub(r"\1", str(mathml))  # Screen readers reach no link inside math.
        mathml = for_browsers(mathml)
        mathml = Markup(with_value_slots(mathml, tokens[i].content, partial(_card_attributes, env)))
        if not tokens[i].meta["display"]:
            return str(mathml)
        # A link to an equation's number would scroll the formula itself out of sight.
        html = str(env["page"].parts.display_math(Markup(LABEL.sub("", str(mathml)))))
        for label in LABEL.findall(mathml):
            html = f'<span class="equation"{label}>{html}</span>'
        return html

    def value(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        page: PageProse = env["page"]
        evidence, typed = page.text.evidence, tokens[i].markup
        text = QuotedText(evidence.in_text(typed, isolates=False))
        text.source = None if env.get("in_link") else evidence.source_of(typed)  # Links cannot nest.
        text.card = page.card_for(text.source)
        text.slot = slot_of(typed)
        return str(page.parts.value(text))

    def claim(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        page: PageProse = env["page"]
        support = None if env.get("in_link") else page.supports.get(id(tokens[i]))
        return str(page.parts.claim(self._inner(tokens[i], options, env), support))

    def term(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        page: PageProse = env["page"]
        key = page.text.dictionary.names[tokens[i].content]
        shows_name = page.text.shows_name(tokens[i])
        if shows_name:
            words = page.text.name_as_line(key)
        else:
            words = self._inner(tokens[i], options, env | {"in_link": True})
        if key in page.text.dictionary.drafts:
            return str(words)
        page.linked[key] = None
        return str(page.parts.term(key, words))

    def link_open(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        href = env["page"].text.links.href(tokens[i].attrs["href"], env["prose"])
        env["in_link"] = href is not None
        if href is None:  # A link to a draft shows as plain text.
            return ""
        link = tokens[i].copy(attrs=tokens[i].attrs | {"href": href})
        return self.renderToken([link], 0, options, env)

    def link_close(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        return "</a>" if env.pop("in_link") else ""

    def citations(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        page: PageProse = env["page"]
        cited = []
        for citation in tokens[i].children or ():
            number, work = page.numbering.reference(citation.content)
            locator = self._inner(citation, options, env)
            cited.append((number, work, locator))
        return str(page.parts.citations(cited))

    def mention(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        page: PageProse = env["page"]
        authors = page.text.mentioned(tokens[i])
        if not authors:
            return str(escape(tokens[i].markup))
        number, work = page.numbering.reference(tokens[i].content)
        citation = f"[{number}]" if env.get("in_link") else page.parts.citations([(number, work, "")])
        return f"{escape(authors)}\N{NO-BREAK SPACE}{citation}"

    def cross_reference(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        numbered = tokens[i].meta["numbered"]
        words = escape(env["page"].text.numbered_name(numbered))
        return str(words) if env.get("in_link") else f'<a href="#{numbered.label}">{words}</a>'

    def label(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        return ""

    def captioned_open(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        return self.renderToken(tokens, i, options, env) + _label_anchor(tokens[i])

    def panels_open(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        return self.captioned_open(tokens, i, options, env)

    def caption_open(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        start = env["page"].text.caption_start(tokens[i])
        return self.renderToken(tokens, i, options, env) + str(escape(start))

    def image(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        page: PageProse = env["page"]
        if is_table(tokens[i]):
            file = page.text.table_file(tokens[i])
            return str(page.parts.csv_table(file)) if file else ""
        alternative = as_plain(page.text.flatten([tokens[i]], env["formulas"]))
        address = env["figures"][id(tokens[i])]
        if figure := page.demo_picture(address, alternative, bool(env.get("in_figure"))):
            return str(figure)
        source = page.text.links.url(address)
        image = page.parts.image(source, alternative)
        return str(ENLARGEABLE.format(source, image) if env.get("in_figure") else image)

    def paragraph_open(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        env["in_figure"] = is_figure(tokens[i + 1])
        if env["in_figure"]:
            classes = "entry-figure entry-panel" if PANEL.match(tokens[i + 1].content) else "entry-figure"
            anchor = env["page"].numbering.figure_anchor(tokens[i + 1])
            return f'<figure class="{classes}" id="{anchor}">{_label_anchor(tokens[i])}'
        return self.renderToken(tokens, i, options, env)

    def paragraph_close(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        if not env.pop("in_figure"):
            return self.renderToken(tokens, i, options, env)
        opening, inline = tokens[i - 2], tokens[i - 1]
        images = (image for image in inline.children or () if image.children)
        words = Markup(" ").join(self._inner(image, options, env) for image in images)
        start = env["page"].text.caption_start(opening)
        if not words:
            start = start.removesuffix(": ")
        caption = escape(start) + words
        if not caption:
            return "</figure>\n"
        return f"<figcaption>{caption}</figcaption></figure>\n"

    def table_open(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        return f'<table id="{env["page"].numbering.table_anchor(tokens[i])}">\n'

    def heading_open(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        return f"<{_heading_tag(tokens[i])}>"

    def heading_close(self, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
        return f"</{_heading_tag(tokens[i])}>\n"


def _heading_tag(heading: Token) -> str:
    """Return a heading's tag, with h2 in place of h1, since the page has its one h1 already."""
    return "h2" if heading.tag == "h1" else heading.tag


def _label_anchor(opening: Token) -> str:
    """Return the element to which the references to a figure or table lead, if it has a label."""
    numbered = opening.meta.get("numbered")
    return f'<span class="label-anchor" id="{numbered.label}"></span>' if numbered else ""


def _card_attributes(env: Any, typed: str) -> str:
    """Return the attributes that tie a value in a formula to its card, if it can have one."""
    page: PageProse = env["page"]
    card = None if env.get("in_link") else page.card_for(page.text.evidence.source_of(typed))
    return f' tabindex="0" aria-describedby="{card}"' if card else ""


_MARKDOWN = MarkdownIt(renderer_cls=_Renderer).use(footnote_plugin).use(boxes_plugin)
# A footnote's number omits the plugin's brackets, which would make it look like a citation.
_MARKDOWN.add_render_rule("footnote_caption", lambda _, tokens, i, *rest: str(tokens[i].meta["id"] + 1))
