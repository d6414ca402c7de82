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
from site_gen.read.prose.parsed import PANEL_CAPTION_START, Prose
from site_gen.render.prose.browser_math import adjust_for_browsers, wrap_inline_formulas
from site_gen.render.prose.evidence import LocatedCheck, ValueSource
from site_gen.render.prose.numbering import Numbering
from site_gen.render.prose.text import ProseText, as_plain, slot_of, with_value_slots

ENLARGEABLE_IMAGE = Markup('<a class="enlarge" href="{}">{}</a>')
BLOCKS_THAT_CONTINUE_A_SENTENCE = {
    "math",
    "bullet_list_open",
    "ordered_list_open",
    "table_open",
    "fence",
    "code_block",
}
ID_ATTRIBUTE = re.compile(r' id="[^"]*"(?=[^<]*>)')  # This matches ` id="loss"` inside a tag.
EQUATION_LINK = re.compile(r"<a [^>]*>(?P<text>[^<]*)</a>")  # This matches `<a href="#loss">(1)</a>`.


class QuotedText(str):
    """A demo's value as it reads, and where it was computed."""

    source: ValueSource | None
    card: str | None  # The id of the card that shows the source, if the page has such cards.
    slot: Markup  # The attributes with which the value follows the run that the page shows.


@dataclass
class PageProse:
    """Writes the prose of one page, whose texts share the numbers of references and figures."""

    converter: ProseText
    parts: Any  # The macros of `Templates.inline`.
    numbering: Numbering
    # The keys of the linked entries, in order of first use.
    linked_keys: dict[str, None] = field(default_factory=dict)
    text_numbers: Iterator[int] = field(default_factory=count)
    # Only an entry's page has the following.
    supports: dict[int, LocatedCheck] = field(default_factory=dict)  # See `Evidence.checks_of_inline_claims`.
    # The values that need a card, in order of first use. This is None on a page that has no such cards.
    value_sources: dict[ValueSource, None] | None = None
    # Returns a picture that follows its demo's runs, or else None. See `EntryFigures.demo_picture`.
    demo_picture: Callable[[str, str, bool], Markup | None] = lambda address, alternative, is_figure: None

    def html(self, prose: Prose | None, after_opening: str = "") -> Markup:
        """Return a text as HTML, and record the works, entries and values that it refers to.

        `after_opening` is HTML, such as a figure, to insert after the text's opening paragraph.
        """
        if not prose:
            return Markup()
        self.numbering.add(prose)
        env = self._renderer_env(prose)

        tokens = list(prose.tokens)
        if after_opening:
            inserted_html = Token("html_block", tag="", nesting=0, content=after_opening)
            tokens.insert(end_of_opening(prose), inserted_html)
        html = _MARKDOWN_IT.renderer.render(tokens, _MARKDOWN_IT.options, env)
        html = Markup(wrap_inline_formulas(html))
        return self.converter.with_language(html, prose, tag="div")

    def _renderer_env(self, prose: Prose) -> dict[str, Any]:
        """Return the `env` that markdown-it passes to each method of `_Renderer` while it renders a text.

        Its "page" is a copy of this `PageProse` that writes names in the language of that text.
        """
        page_in_language_of_prose = replace(self, converter=self.converter.for_language_of(prose))
        # A card is a box that shows where a demo computed a value. A value inside a formula can point to its
        # card only if it can be found in the MathML, so it is typeset in a temporary colour that marks it.
        has_value_cards = self.value_sources is not None
        formulas = self.converter.formulas(prose, with_value_colours=has_value_cards)
        return {
            "page": page_in_language_of_prose,
            "prose": prose,
            "formulas": formulas,
            "image_addresses": {
                id(image.token): self.converter.links.picture(image) for image in prose.find("image")
            },
            "box_title": self.parts.box_title,
            "docId": next(self.text_numbers),  # The id keeps the footnotes of two texts apart.
        }

    def check_cited_by(self, claim: Token) -> LocatedCheck | None:
        """Return the check that a claim in the text cites, or None if this page does not have that check."""
        check_by_token_id = self.supports
        return check_by_token_id.get(id(claim))  # A token is not hashable, so its `id()` is the key.

    def card_for(self, source: ValueSource | None) -> str | None:
        """Note that a value needs a card and return the card's id, or return None if it can have none."""
        if self.value_sources is None or source is None:
            return None
        self.value_sources[source] = None  # This dict serves as an ordered set.
        return str(self.parts.value_id(source))


def end_of_opening(prose: Prose) -> int:
    """Return the index of the first block after a text's opening paragraph, or else the number of tokens.

    A formula, list or paragraph that continues the opening's sentence still belongs to the opening.
    """
    tokens = prose.tokens
    has_passed_paragraph = False
    for index, token in enumerate(tokens):
        if token.level != 0:  # This token lies inside another block, such as a list.
            continue
        if token.type == "paragraph_close":
            has_passed_paragraph = True
        starts_block = token.nesting >= 0  # Only a token that closes a block has a negative `nesting`.
        if has_passed_paragraph and starts_block and not _continues_sentence(tokens, index):
            return index
    return len(tokens)


def _continues_sentence(tokens: Sequence[Token], index: int) -> bool:
    """Return whether the block at an index continues the sentence before it, as "where x is…" does."""
    if tokens[index].type == "paragraph_open":
        paragraph_text = tokens[index + 1].content
        return paragraph_text[:1].islower()
    return tokens[index].type in BLOCKS_THAT_CONTINUE_A_SENTENCE


class _Renderer(RendererHTML):
    """The HTML renderer for the prose of entries.

    markdown-it calls the method that has the name of a token's type, and that method returns the HTML for
    `tokens[index]`. `env` holds what `PageProse.html` puts there, and the flags "in_link" and "in_figure".
    """

    def _render_children(self, token: Token, options: Any, env: Any) -> Markup:
        """Return the HTML of the inline tokens inside a token."""
        return Markup(self.renderInline(token.children or [], options, env))

    def math(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render a formula. One that only refers to an equation becomes an ordinary link."""
        token = tokens[index]
        mathml = env["formulas"][id(token)]
        if link := _link_alone_in(mathml):
            return link

        mathml = _without_links(mathml)
        mathml = adjust_for_browsers(mathml)
        mathml = with_value_slots(mathml, token.content, get_card_attributes=partial(_card_attributes, env))
        if token.meta["display"]:
            return _display_formula(mathml, env["page"])
        return str(mathml)

    def value(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render a `{{ demo.variable }}` as its value, which links to the block that computed it."""
        page: PageProse = env["page"]
        evidence = page.converter.evidence
        markup = tokens[index].markup
        # In right-to-left text, the value's own element stops -3.5 from reading 3.5-. The invisible
        # characters that `isolates_direction` would add for that purpose are therefore not needed.
        value_text = evidence.fill_values_in_text(markup, isolates_direction=False)
        source = None if env.get("in_link") else evidence.source_of(markup)  # Links cannot nest.

        quoted_text = QuotedText(value_text)
        quoted_text.source = source
        quoted_text.card = page.card_for(source)  # A card is a box that shows where the value was computed.
        quoted_text.slot = slot_of(markup)  # These attributes let the browser swap in another run's value.
        return str(page.parts.value(quoted_text))

    def claim(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render a claim's statement, with a link to its check if the page has that check."""
        page: PageProse = env["page"]
        token = tokens[index]
        cited_check = None if env.get("in_link") else page.check_cited_by(token)  # Links cannot nest.
        statement = self._render_children(token, options, env)
        return str(page.parts.claim(statement, cited_check))

    def term(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render a `[[link]]`, and note that the page links to its entry. A link to a draft is only text."""
        page: PageProse = env["page"]
        token = tokens[index]
        key = page.converter.dictionary.names[token.content]
        if page.converter.shows_name(token):
            link_text = page.converter.name_as_line(key)
        else:
            link_text = self._render_children(token, options, env | {"in_link": True})

        if key in page.converter.dictionary.drafts:
            return str(link_text)
        page.linked_keys[key] = None  # This dict serves as an ordered set.
        return str(page.parts.term(key, link_text))

    def link_open(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render the start tag of an ordinary link, with its URL adapted to this page."""
        page: PageProse = env["page"]
        token = tokens[index]
        href = page.converter.links.href(str(token.attrs["href"]), env["prose"])
        # The methods for the tokens inside the link read this flag, so that they nest no other link in it.
        env["in_link"] = href is not None
        if href is None:  # A link to a draft shows as plain text.
            return ""
        adapted_token = token.copy(attrs=token.attrs | {"href": href})
        return f"<a{self.renderAttrs(adapted_token)}>"

    def link_close(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render the end tag of an ordinary link. A link to a draft is plain text, and has none."""
        has_start_tag = env.pop("in_link")  # `link_open` notes here whether it has written an `<a>`.
        return "</a>" if has_start_tag else ""

    def citations(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render `[@a, p. 2; @b]` as "[1, p. 2; 2]", with links to the list of references."""
        page: PageProse = env["page"]
        citations = []
        for citation_token in tokens[index].children or ():
            number, work = page.numbering.reference(citation_token.content)
            locator = self._render_children(citation_token, options, env)
            citations.append((number, work, locator))
        return str(page.parts.citations(citations))

    def mention(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render `@Key` as the work's authors and its number, or as it was typed if no work has that key."""
        page: PageProse = env["page"]
        token = tokens[index]
        authors = page.converter.authors_of_mention(token)
        if not authors:
            return str(escape(token.markup))

        number, work = page.numbering.reference(token.content)
        if env.get("in_link"):  # Links cannot nest.
            citation = f"[{number}]"
        else:
            locator = ""
            citation = page.parts.citations([(number, work, locator)])
        return f"{escape(authors)}\N{NO-BREAK SPACE}{citation}"

    def cross_reference(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render `@fig-loss` as a link that reads, for example, "Figure 1"."""
        page: PageProse = env["page"]
        target = tokens[index].meta["numbered"]
        name = escape(page.converter.numbered_name(target))
        if env.get("in_link"):  # Links cannot nest.
            return str(name)
        return f'<a href="#{target.label}">{name}</a>'

    def label(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render `{#fig-loss}` as nothing, since its anchor stands at the start of the figure or table."""
        return ""

    def captioned_open(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render the start tag of a table with a caption, and the anchor for its label."""
        start_tag = self.renderToken(tokens, index, options, env)
        return start_tag + _label_anchor(tokens[index])

    def panels_open(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render the start tag of a figure with panels, and the anchor for its label."""
        start_tag = self.renderToken(tokens, index, options, env)
        return start_tag + _label_anchor(tokens[index])

    def caption_open(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render the start tag of a caption, and words such as "Table 1: " if it has a number."""
        page: PageProse = env["page"]
        caption_start = page.converter.caption_start(tokens[index])
        start_tag = self.renderToken(tokens, index, options, env)
        return start_tag + str(escape(caption_start))

    def image(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render `![words](path)` as a table for a CSV file, as a demo's changing picture, or as an image."""
        page: PageProse = env["page"]
        token = tokens[index]
        if is_table(token):
            csv_file = page.converter.table_file(token)
            return str(page.parts.csv_table(csv_file)) if csv_file else ""

        alt_text = as_plain(page.converter.flatten([token], env["formulas"]))
        address = env["image_addresses"][id(token)]
        is_in_figure = bool(env.get("in_figure"))
        demo_picture = page.demo_picture(address, alt_text, is_in_figure)
        if demo_picture:
            return str(demo_picture)

        url = page.converter.links.url(address)
        image = page.parts.image(url, alt_text)
        if is_in_figure:
            return str(ENLARGEABLE_IMAGE.format(url, image))
        return str(image)

    def paragraph_open(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render the start tag of a paragraph, or of a figure if the paragraph holds only pictures."""
        opening, inline = tokens[index], tokens[index + 1]
        env["in_figure"] = is_figure(inline)  # The methods `image` and `paragraph_close` read this flag.
        if not env["in_figure"]:
            return self.renderToken(tokens, index, options, env)

        page: PageProse = env["page"]
        classes = "entry-figure"
        if PANEL_CAPTION_START.match(inline.content):
            classes += " entry-panel"
        # Every figure has an id such as "figure-2". One labelled `{#fig-loss}` also has the id "fig-loss".
        numbered_id = page.numbering.figure_anchor(inline)
        span_with_label_id = _label_anchor(opening)
        return f'<figure class="{classes}" id="{numbered_id}">{span_with_label_id}'

    def paragraph_close(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render the end tag of a paragraph, or the caption and the end tag of a figure."""
        closes_figure = env.pop("in_figure")
        if not closes_figure:
            return self.renderToken(tokens, index, options, env)

        page: PageProse = env["page"]
        # A paragraph is always three tokens: its opening, its inline content and its closing.
        opening, inline = tokens[index - 2], tokens[index - 1]
        # The children of an image token are the words in its brackets.
        images_with_words = [image for image in inline.children or () if image.children]
        words = Markup(" ").join(self._render_children(image, options, env) for image in images_with_words)
        caption_start = page.converter.caption_start(opening)
        if not words:  # "Figure 1: " needs no colon if nothing follows it.
            caption_start = caption_start.removesuffix(": ")

        caption = escape(caption_start) + words
        if not caption:
            return "</figure>\n"
        return f"<figcaption>{caption}</figcaption></figure>\n"

    def table_open(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        """Render the start tag of a table, with an id to which a link can lead."""
        page: PageProse = env["page"]
        anchor = page.numbering.table_anchor(tokens[index])
        return f'<table id="{anchor}">\n'

    def heading_open(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        return f"<{_heading_tag(tokens[index])}>"

    def heading_close(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        return f"</{_heading_tag(tokens[index])}>\n"


def _heading_tag(heading: Token) -> str:
    """Return a heading's tag, with h2 in place of h1, since the page has its one h1 already."""
    return "h2" if heading.tag == "h1" else heading.tag


def _link_alone_in(mathml: Markup) -> str | None:
    r"""Return the link to an equation if a formula holds nothing else, as `$\eqref{loss}$` does, or None."""
    content = mathml.removeprefix("<math><mtext>").removesuffix("</mtext></math>")
    link = EQUATION_LINK.fullmatch(content)
    return link.group() if link else None


def _without_links(mathml: Markup) -> str:
    """Return MathML with only the text of each link, since screen readers reach no link inside math."""
    return EQUATION_LINK.sub(r"\g<text>", str(mathml))


def _display_formula(mathml: str, page: PageProse) -> str:
    """Return the HTML of a formula on lines of its own, with its equations' ids moved to spans around it.

    A link to an equation's number would otherwise scroll the formula itself out of sight.
    """
    mathml_without_ids = Markup(ID_ATTRIBUTE.sub("", mathml))
    html = str(page.parts.display_math(mathml_without_ids))
    for id_attribute in ID_ATTRIBUTE.findall(mathml):
        html = f'<span class="equation"{id_attribute}>{html}</span>'
    return html


def _label_anchor(opening: Token) -> str:
    """Return the element to which the references to a figure or table lead, or "" if it has no label."""
    numbered = opening.meta.get("numbered")
    if not numbered:
        return ""
    return f'<span class="label-anchor" id="{numbered.label}"></span>'


def _card_attributes(env: Any, markup: str) -> str:
    """Return the attributes that tie a `{{ demo.variable }}` in a formula to its card.

    The result is "" for a value that stands inside a link, or that has no card.
    """
    if env.get("in_link"):
        return ""
    page: PageProse = env["page"]
    source = page.converter.evidence.source_of(markup)
    card_id = page.card_for(source)
    if not card_id:
        return ""
    return f'tabindex="0" aria-describedby="{card_id}"'


def _render_footnote_number(
    renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any
) -> str:
    """Return a footnote's number without the plugin's brackets, which would make it look like a citation."""
    return str(tokens[index].meta["id"] + 1)  # The plugin counts from 0.


_MARKDOWN_IT = MarkdownIt(renderer_cls=_Renderer).use(footnote_plugin).use(boxes_plugin)
_MARKDOWN_IT.add_render_rule("footnote_caption", _render_footnote_number)
