"""Math and [[links]] in the pages of docs/, as an extension of MkDocs's Markdown."""

import re
from dataclasses import dataclass, field
from typing import Any

from markdown import Extension, Markdown
from markdown.inlinepatterns import InlineProcessor

from site_gen.problems import Place, Problem
from site_gen.read.prose.parsed import Prose
from site_gen.read.prose.syntax import VALUE
from site_gen.read.yaml.text import Text
from site_gen.render.site import Site
from site_gen.tex.delimiters import formula_at
from site_gen.tex.typesetter import TexError

BETWEEN_ESCAPES_AND_CODE = 185  # Python-Markdown tries its patterns by such priorities.
LEFT_ALONE = (
    r"<(?P<tag>code|kbd|samp|script|style)\b.{0,4000}?</(?P=tag)>|</?[a-zA-Z][^<>]*>|\]\([^()]*\)|\\[\\$]"
)
LINK = r"\[\[[^\[\]\x02]{1,200}\]\](?![\](])"
# With no sign of math in it, as in \[1\], this is a pair of escaped brackets.
ESCAPED_BRACKETS = r"\\\[(?![^\]]{0,4000}(?:\\[a-zA-Z]|[\^_=]))"
PLACEHOLDER = "\x02"  # Python-Markdown has put this in the place of something else, such as code.
NO_MATCH = None, None, None
NO_VALUES = (
    "quote a value in an entry, and link to that with [[key]]; to show the braces, write them as `code`"
)
Snippet = tuple[str, str]  # A page's address, and a link or formula as it is typed there.


@dataclass(frozen=True)
class RenderedSnippet:
    """The HTML and hover cards of one link or formula, or the error that kept it from rendering."""

    html: str | None = None
    hover_cards: tuple[str, ...] = ()
    fault: str | None = None


def render_snippet(site: Site, address: str, typed: str) -> RenderedSnippet:
    """Render a link or formula for the page at `address`. The result has no HTML if the text is neither."""
    context = site.context_of(address)
    if VALUE.fullmatch(typed):
        return RenderedSnippet(fault=NO_VALUES)
    for value in VALUE.finditer(typed):
        if value["demo"] not in context.dictionary.demos:
            return RenderedSnippet(fault=f"no demo is called '{value['demo']}'")
    text = Prose(Text.at(Place(address), typed))
    page = context.page_prose()
    for link in text.find("term"):
        if fault := context.dictionary.names.error_in(link.token.content):
            return RenderedSnippet(fault=fault)
    if not text.inline_references:
        return RenderedSnippet()
    try:
        html = re.sub(r"^<p>|</p>$", "", str(page.html(text)).strip())
    except (TexError, LookupError) as error:
        return RenderedSnippet(fault=f"bad TeX: {error}")
    # The links were written for a page that lies one folder below its language's folder.
    depth = address.removeprefix(context.language.folder).count("/")
    to_language_folder = "../" * depth
    cards = tuple(str(context.hover_cards([key])) for key in page.linked)
    return RenderedSnippet(html.replace(' href="../', f' href="{to_language_folder}'), cards)


@dataclass
class MathAndLinks(Extension):
    """A Markdown extension that renders formulas and [[links]], and remembers how it rendered each."""

    site: Site
    answers: dict[Snippet, RenderedSnippet] = field(default_factory=dict)
    warnings: list[Problem] = field(default_factory=list)
    page: tuple[str, str, str] = ("", "", "")  # MkDocs is converting this address, path and text.

    def extendMarkdown(self, md: Markdown) -> None:
        md.inlinePatterns.register(_Processor(self, md), "site-gen", BETWEEN_ESCAPES_AND_CODE)

    def html_of(self, typed: str) -> str | None:
        """Return the HTML for a link or formula on the current page, or None. An error adds a warning."""
        address, path, text = self.page
        rendered = render_snippet(self.site, address, typed)
        self.answers[address, typed] = rendered
        if rendered.fault:
            offset = max(text.find(typed), 0)
            line = text.count("\n", 0, offset) + 1
            self.warnings.append(Problem(Place(path, line), f"{typed[:60]} stays text: {rendered.fault}"))
        return rendered.html

    def hover_cards(self, address: str) -> str:
        """Return a hidden element with the hover cards of a page's links, or "" if there are none."""
        cards: list[str] = []
        for (page_address, _), rendered in self.answers.items():
            if page_address == address:
                cards += rendered.hover_cards
        html = "".join(dict.fromkeys(cards))
        return f'<div class="previews" hidden>{html}</div>' if html else ""

    def is_current_for(self, site: Site) -> bool:
        """Return whether every remembered link and formula would render the same in another site."""
        return all(render_snippet(site, *snippet) == earlier for snippet, earlier in self.answers.items())


class _Processor(InlineProcessor):
    """The inline pattern that replaces links and formulas, and skips code, HTML tags and escapes."""

    def __init__(self, markdown_extension: MathAndLinks, md: Markdown) -> None:
        super().__init__(
            rf"{LEFT_ALONE}|{ESCAPED_BRACKETS}|(?<!\\)(?:(?P<link>{LINK}|{VALUE.pattern})|(?P<math>[$\\]))",
            md,
        )
        self.markdown_extension = markdown_extension

    def handleMatch(self, m: re.Match[str], data: str) -> Any:  # type: ignore[override]
        """Return the stashed HTML of a link or formula with its start and end, or else `NO_MATCH`."""
        formula = formula_at(data, m.start()) if m["math"] else None
        typed = data[formula.start : formula.end] if formula else m["link"]
        if not typed or PLACEHOLDER in typed:
            return NO_MATCH
        html = self.markdown_extension.html_of(typed)
        if not html:
            return NO_MATCH
        return self.md.htmlStash.store(html), m.start(), m.start() + len(typed)
