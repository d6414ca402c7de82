"""Math and [[links]] in the pages of docs/, as an extension of MkDocs's Markdown."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markdown import Extension, Markdown
from markdown.inlinepatterns import InlineProcessor

from site_gen.problems import Place, Problem
from site_gen.read.model import Dictionary
from site_gen.read.prose.parsed import Prose
from site_gen.read.prose.syntax import VALUE
from site_gen.read.yaml.text import Text
from site_gen.render.site import Site
from site_gen.tex.delimiters import formula_at
from site_gen.tex.typesetter import TexError

BETWEEN_ESCAPES_AND_CODE = 185  # Python-Markdown tries its patterns by such priorities.
# Text in which nothing is replaced: `<code>$x$</code>`, an HTML tag, a link's `](target)`, `\\` or `\$`.
PROTECTED_TEXT = (
    r"<(?P<tag>code|kbd|samp|script|style)\b.{0,4000}?</(?P=tag)>|</?[a-zA-Z][^<>]*>|\]\([^()]*\)|\\[\\$]"
)
# A link such as `[[gd]]`, unless it is the start of a Markdown link such as `[[1]](notes.md)`.
ENTRY_LINK = r"\[\[[^\[\]\x02]{1,200}\]\](?![\](])"
# With no sign of math in it, as in \[1\], this is a pair of escaped brackets.
ESCAPED_BRACKETS = r"\\\[(?![^\]]{0,4000}(?:\\[a-zA-Z]|[\^_=]))"
# A link, a quoted value, or a `$` or backslash that may start a formula, with no backslash before it.
SNIPPET_START = rf"(?<!\\)(?:(?P<link>{ENTRY_LINK}|{VALUE.pattern})|(?P<math>[$\\]))"
OUTER_PARAGRAPH_TAGS = re.compile(r"^<p>|</p>$")  # The two tags of `<p>text</p>`.
STASH_MARK = "\x02"  # Python-Markdown has put this in the place of something else, such as code.
NO_MATCH = None, None, None  # This tells Python-Markdown to leave the matched text as it is.
MAX_QUOTED_CHARACTERS = 60  # A warning quotes this much of a link or formula.
VALUE_IN_DOCS_MESSAGE = (
    "quote a value in an entry, and link to that with [[key]]; to show the braces, write them as `code`"
)


class Snippet(NamedTuple):
    """A link or formula as it is written in a page of docs/, with that page's address."""

    address: str
    source: str


class MarkdownPage(NamedTuple):
    """A page of docs/ that MkDocs converts."""

    address: str
    path: str  # The path of its file from the dictionary's root.
    markdown: str


@dataclass(frozen=True)
class RenderedSnippet:
    """The HTML and hover cards of one link or formula, or the error that kept it from rendering."""

    html: str | None = None
    hover_cards: tuple[str, ...] = ()
    error: str | None = None


def render_snippet(site: Site, snippet: Snippet) -> RenderedSnippet:
    """Render a link or formula for its page. The result has no HTML if the snippet is neither."""
    context = site.context_of(snippet.address)
    prose = Prose(Text.at(Place(snippet.address), snippet.source))
    dictionary = context.dictionary
    source_error = _error_in_quoted_values(snippet.source, dictionary) or _error_in_links(prose, dictionary)
    if source_error:
        return RenderedSnippet(error=source_error)
    if not prose.inline_references:  # The text has turned out to hold no link or formula.
        return RenderedSnippet(html=None)

    html_writer = context.page_prose()
    try:
        paragraph = str(html_writer.html(prose)).strip()
    except (TexError, LookupError) as error:  # A formula may quote a value that its demo has not recorded.
        return RenderedSnippet(error=f"bad TeX: {error}")
    html = OUTER_PARAGRAPH_TAGS.sub("", paragraph)
    # Links stay within the page's language, so only the page's depth below that language's folder counts.
    address_in_language = snippet.address.removeprefix(context.language.folder)
    html = _with_links_relative_to(html, address_in_language)
    hover_cards = tuple(str(context.hover_cards([key])) for key in html_writer.linked_keys)
    return RenderedSnippet(html, hover_cards)


def _error_in_quoted_values(source: str, dictionary: Dictionary) -> str | None:
    """Return an error if a snippet is nothing but a demo's value, or if it quotes an unknown demo."""
    if VALUE.fullmatch(source):
        return VALUE_IN_DOCS_MESSAGE
    for value in VALUE.finditer(source):
        if value["demo"] not in dictionary.demos:
            return f"no demo is called '{value['demo']}'"
    return None


def _error_in_links(prose: Prose, dictionary: Dictionary) -> str | None:
    """Return the error of the first [[link]] that means no entry or several, or else None."""
    for link in prose.find(kind="term"):
        error = dictionary.names.error_in(link.token.content)
        if error:
            return error
    return None


def _with_links_relative_to(html: str, address_in_language: str) -> str:
    """Return HTML whose links, which were written for a page one folder deep, fit the page at an address.

    For `guide/a/b.html`, `href="../terms/gd.html"` becomes `href="../../terms/gd.html"`.
    """
    to_language_folder = "../" * address_in_language.count("/")
    return html.replace(' href="../', f' href="{to_language_folder}')


@dataclass
class MathAndLinks(Extension):
    """A Markdown extension that renders formulas and [[links]], and remembers how it rendered each."""

    site: Site
    rendered_snippets: dict[Snippet, RenderedSnippet] = field(default_factory=dict)
    warnings: list[Problem] = field(default_factory=list)
    current_page: MarkdownPage = field(default=MarkdownPage(address="", path="", markdown=""))

    def extendMarkdown(self, md: Markdown) -> None:
        """Register our inline pattern. Python-Markdown calls this for each page."""
        processor = _SnippetProcessor(self, md)
        md.inlinePatterns.register(processor, "site-gen", priority=BETWEEN_ESCAPES_AND_CODE)

    def html_of(self, source: str) -> str | None:
        """Return the HTML for a link or formula on the current page, or None if it stays plain text.

        An error in it adds a warning.
        """
        snippet = Snippet(self.current_page.address, source)
        rendering = render_snippet(self.site, snippet)
        self.rendered_snippets[snippet] = rendering
        if rendering.error:
            message = f"{source[:MAX_QUOTED_CHARACTERS]} stays text: {rendering.error}"
            self.warnings.append(Problem(self._place_of(source), message))
        return rendering.html

    def _place_of(self, source: str) -> Place:
        """Return the first line of the current page that has this text, or line 1 if none has."""
        page = self.current_page
        offset = page.markdown.find(source)
        if offset == -1:
            return Place(page.path)
        line_breaks_before = page.markdown.count("\n", 0, offset)
        return Place(page.path, line_breaks_before + 1)

    def hover_cards(self, address: str) -> str:
        """Return a hidden element with the hover cards of a page's links, or "" if there are none."""
        cards: list[str] = []
        for snippet, rendering in self.rendered_snippets.items():
            if snippet.address == address:
                cards += rendering.hover_cards
        unique_cards = dict.fromkeys(cards)  # Unlike a set, a dictionary keeps their order.
        html = "".join(unique_cards)
        if not html:
            return ""
        return f'<div class="previews" hidden>{html}</div>'

    def is_current_for(self, site: Site) -> bool:
        """Return whether every remembered link and formula would render the same in another site."""
        return all(
            render_snippet(site, snippet) == earlier_rendering
            for snippet, earlier_rendering in self.rendered_snippets.items()
        )


class _SnippetProcessor(InlineProcessor):
    """The inline pattern that replaces links and formulas, and skips code, HTML tags and escapes."""

    def __init__(self, markdown_extension: MathAndLinks, md: Markdown) -> None:
        # The first two alternatives match only so that the search passes over their text.
        super().__init__(f"{PROTECTED_TEXT}|{ESCAPED_BRACKETS}|{SNIPPET_START}", md)
        self.markdown_extension = markdown_extension

    def handleMatch(self, m: re.Match[str], data: str) -> Any:  # type: ignore[override]
        """Return the replacement for a link or formula with its start and end, or else `NO_MATCH`.

        Python-Markdown calls this for each match `m` of our pattern in the text `data`.
        """
        if m["link"]:
            source = m["link"]
        elif m["math"] and (formula := formula_at(data, m.start())):
            source = data[formula.start : formula.end]
        else:  # The match is text to pass over, or a `$` or backslash that starts no formula.
            return NO_MATCH
        if STASH_MARK in source:  # Python-Markdown has already taken a part of this text, such as code.
            return NO_MATCH

        html = self.markdown_extension.html_of(source)
        if not html:
            return NO_MATCH
        # Python-Markdown leaves stashed HTML alone, and puts it back in at the end.
        replacement = self.md.htmlStash.store(html)
        return replacement, m.start(), m.start() + len(source)
