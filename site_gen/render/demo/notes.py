"""The prose and the HTML outputs of one demo, with their links, pictures and formulas resolved."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from html import escape, unescape
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from markupsafe import Markup

from site_gen import addresses
from site_gen.problems import Place, Problem
from site_gen.read.demos.block import Note
from site_gen.render.context import Context
from site_gen.render.demo.highlighting import highlight_python
from site_gen.render.demo.markup import markdown, safe
from site_gen.render.demo.markup.formulas import DemoFormulas
from site_gen.render.demo.markup.unrendered import unrendered_markup
from site_gen.render.demo.showcase import Showcase
from site_gen.render.prose.browser_math import adjust_for_browsers, wrap_inline_formulas
from site_gen.render.results.outputs import OutputItem
from site_gen.render.results.run_view import RunView
from site_gen.tex.delimiters import find_formulas
from site_gen.tex.typesetter import Formula, TexError

# This matches a heading of level 2 or 3. Markdown gives it an id, as in `<h2 id="a">Title</h2>`, and
# reStructuredText puts an empty element before it, as in `<span id="a"></span><h2>Title</h2>`.
HEADING = re.compile(
    r'(?:<span id="(?P<id_of_span_before>[^"]*)"></span>\s*)?'
    r'<h(?P<level>[23])(?: id="(?P<id>[^"]*)")?>(?P<content>.*?)</h(?P=level)>',
    re.S,
)
# This matches `note-results` in `<h2 id="note-results">`.
HEADING_ID = re.compile(rf'(?<=<h\d id="){safe.ID_PREFIX}[^"]*')
# This matches a link's start or end tag, such as `<a href="x">`, and an attribute such as ` id="x"` in any
# tag.
LINK_TAG_OR_ID = re.compile(r'</?a\b[^>]*>| id="[^"<>]*"(?=[^<>]*>)')
# This matches the first line break of `\n\n`, also if there are spaces between the two.
BREAK_BEFORE_BLANK_LINE = re.compile(r"\n(?=\s*\n)")
# This matches the start of an element that sanitizing removes, such as `<iframe`.
REMOVED_ELEMENT = re.compile(r"<(?:iframe|script|embed|object|svg)\b")
# This matches what `rst.py` writes in place of a box's default title, such as `<box-title warning>`.
BOX_TITLE_PLACEHOLDER = re.compile(r"<box-title (?P<kind>\w+)>")
DEMO_SUFFIXES = (".ipynb", ".py")


class Heading(NamedTuple):
    """One line of a page's table of contents."""

    anchor: str
    html: str
    is_nested: bool = False


class MarkupFault(NamedTuple):
    """A link, picture, formula or other markup that the page cannot show as its author meant it."""

    source_text: str  # The markup as it was typed, by which its line is found.
    message: str


class Notes:
    """Renders the prose and the HTML outputs of one demo, and collects warnings about them."""

    def __init__(self, showcase: Showcase, context: Context, run: RunView | None = None) -> None:
        """`run` is the variant whose outputs are to be rendered, if any. Links then lead to its files."""
        self.showcase = showcase
        self.context = context
        self.files = showcase.files
        if run:
            self.files = showcase.files | run.outputs.files
        self.script = showcase.demo.script
        self.notes = self.script.notes
        self.faults: list[MarkupFault] = []  # Rendering adds each broken link, picture and formula here.

    def html(self, note: Note) -> Markup:
        """Return a note as sanitized HTML, with its code highlighted and its formulas typeset."""
        return self._html_by_note[note]

    @cached_property
    def _html_by_note(self) -> dict[Note, Markup]:
        """The HTML of each note. A heading's id that occurs again gets a number, as in `note-results--2`."""
        counts = Counter[str]()

        def make_unique(heading_id: re.Match[str]) -> str:
            """Return an id as it is the first time, and later with the number of its occurrence."""
            anchor = heading_id.group()
            counts[anchor] += 1
            if counts[anchor] == 1:
                return anchor
            return f"{anchor}--{counts[anchor]}"

        html_by_note = {}
        for note in self.notes:
            html = self._render_note(note)
            html_by_note[note] = Markup(HEADING_ID.sub(make_unique, html))
        return html_by_note

    def _render_note(self, note: Note) -> Markup:
        """Return a note's HTML, in which ids may still repeat, and add its problems to `faults`."""
        html = safe.sanitize_html(self._unsafe_html(note), self._link_url, self._picture_url)
        return self._with_code_and_math(html)

    def with_math(self, text: str) -> Markup:
        """Return plain text, such as a paragraph of a docstring, as HTML with its formulas typeset."""
        is_doctest = ">>>" in text  # A doctest is code, in which a dollar sign opens no formula.
        formulas = [] if is_doctest else find_formulas(text)
        html_parts = []
        position = 0
        for formula in formulas:
            html_parts.append(escape(text[position : formula.start]))
            html_parts.append(self._formula_html(formula.tex, formula.is_display))
            position = formula.end
        html_parts.append(escape(text[position:]))
        return Markup(wrap_inline_formulas("".join(html_parts)))

    @property
    def headings(self) -> list[Heading]:
        """The headings of the blocks and of their notes, in the page's order."""
        headings = []
        for section in self.showcase.sections:
            if section.is_empty:
                continue
            block = section.block
            if block.heading:
                headings.append(Heading(section.anchor, self.with_math(block.heading)))
            if block.note:
                headings.extend(_headings_in(self._html_by_note.get(block.note, "")))
        return headings

    def output_html(self, item: OutputItem) -> Markup:
        """Return an HTML or Markdown output as sanitized HTML, with a notice if some of it is missing."""
        if item.kind == "html":
            html = item.text
        else:
            html = markdown.as_html(item.text, self._box_title)
        # Ids are dropped, since those of pandas's tables differ in each run.
        html = safe.sanitize_html(html, self._link_url, self._picture_url, keeps_ids=False)
        if item.is_incomplete:
            notice = self.context.templates.macros("parts/outputs.html").unavailable()
            html += str(notice)
        return self._with_code_and_math(html)

    def for_notebook(self, note: Note) -> str:
        """Return a note as the text of a Markdown cell.

        Jupyter does not know reStructuredText, so that is converted to HTML and TeX.
        """
        if not note.is_rst:
            return note.text.strip()
        html = safe.sanitize_html(self._unsafe_html(note), link_url=_url_as_typed, picture_url=_url_as_typed)
        html = safe.with_formulas(html, _formula_for_notebook)
        # In Markdown a blank line ends a block of HTML, so its line break becomes a character reference.
        return BREAK_BEFORE_BLANK_LINE.sub("&#10;", html.strip())

    def warnings(self) -> Iterator[Problem]:
        """Yield a warning for each link, picture, formula or other markup that fails in a Markdown note."""
        for note in self.notes:
            if note.is_rst:  # Its links and macros belong to the project that it came from.
                continue
            for fault in self._faults_in(note):
                yield Problem(self._place_of(fault.source_text, note), fault.message)

    def _faults_in(self, note: Note) -> list[MarkupFault]:
        """Return all that the page cannot show of a Markdown note as its author meant it."""
        self.faults.clear()
        self._render_note(note)  # Rendering adds the broken links, pictures and formulas to `faults`.
        faults = list(self.faults)

        html = self._unsafe_html(note)
        for source_text, message in unrendered_markup(html):
            faults.append(MarkupFault(source_text, message))
        if removed_element := REMOVED_ELEMENT.search(html):
            tag_start = removed_element.group()  # An example is `<iframe`.
            tag = f"{tag_start}>"
            faults.append(MarkupFault(tag_start, f"the page leaves out this {tag}; link to its content"))
        return faults

    def warnings_about_output(self, item: OutputItem) -> list[str]:
        """Return a message for each broken link, picture or formula in a Markdown or LaTeX output."""
        self.faults.clear()
        self.output_html(item)  # Rendering fills `faults`.
        return [fault.message for fault in self.faults]

    def _place_of(self, source_text: str, note: Note) -> Place:
        """Return where a note has the first line of a text, or else where the note starts."""
        first_line, _, _ = source_text.partition("\n")
        offset = note.text.find(first_line)
        if offset == -1:
            return self.script.place_of(note.line)
        lines_above = note.text.count("\n", 0, offset)
        return self.script.place_of(note.line + lines_above)

    def _unsafe_html(self, note: Note) -> str:
        """Return a note as HTML that is not sanitized yet."""
        if not note.is_rst:
            return markdown.as_html(note.text, self._box_title)
        return self._rst_as_html(note)

    def _rst_as_html(self, note: Note) -> str:
        """Return a note in reStructuredText as unsanitized HTML, with box titles in the page's language."""

        def box_title_html(placeholder: re.Match[str]) -> str:
            """Return the title that replaces a placeholder such as `<box-title warning>`."""
            return escape(self._box_title(placeholder["kind"]))

        # The notes are converted together, since they can refer to each other.
        all_rst_notes = tuple(other_note for other_note in self.notes if other_note.is_rst)
        html = _rst_notes_as_html(all_rst_notes)[note]
        return BOX_TITLE_PLACEHOLDER.sub(box_title_html, html)

    @property
    def _box_title(self) -> Callable[[str], str]:
        """The function that gives a kind of box, such as "warning", its title in the page's language."""
        return self.context.templates.inline.box_title  # type: ignore[no-any-return]

    @cached_property
    def _formulas(self) -> DemoFormulas:
        """The formulas of all notes, typeset together so that they share macros and equation numbers."""
        formulas: list[Formula] = []
        for note in self.notes:
            formulas += safe.formulas(self._unsafe_html(note))
        return DemoFormulas(formulas, self.context.dictionary)

    def _with_code_and_math(self, html: str) -> Markup:
        """Return sanitized HTML with its code highlighted and its formulas typeset."""
        html = safe.with_python_blocks_replaced(html, _code_block_html)
        html = safe.with_formulas(html, self._formula_html)
        return Markup(wrap_inline_formulas(html))

    def _formula_html(self, tex: str, is_display: bool) -> str:
        """Return a formula as MathML. If it is invalid, add that to `faults` and return the TeX as code."""
        mathml_or_error = self._formulas.typeset((tex, is_display))
        if isinstance(mathml_or_error, TexError):
            self.faults.append(MarkupFault(tex, f"this formula stays as text: {mathml_or_error}"))
            return f"<code>{_between_dollars(tex, is_display)}</code>"
        mathml = Markup(adjust_for_browsers(str(mathml_or_error)))
        if is_display and mathml:  # A formula that only defines macros has no MathML.
            return str(self.context.templates.inline.display_math(mathml))
        return str(mathml)

    def _link_url(self, href: str) -> str | None:
        """Return the URL for a link in a demo's prose, or None if it is malformed or leads nowhere."""
        try:
            parts = urlsplit(href)
        except ValueError:
            return None
        is_absolute = parts.scheme or parts.netloc or parts.path.startswith("/")
        if is_absolute:
            return href

        fragment = _page_fragment(parts.fragment)
        if not parts.path:
            return fragment or None
        if demo_name := self._demo_at(parts.path):
            return self.context.url(addresses.demo(demo_name)) + fragment
        if url := self._url_on_site(parts.path):
            query_and_fragment = href[len(parts.path) :]
            return url + query_and_fragment
        self._report_broken_link(href, parts.path)
        return None

    def _report_broken_link(self, href: str, path: str) -> None:
        """Add a link that leads nowhere to `faults`, unless an unfinished run may still write its file."""
        is_link_to_demo = path.endswith(DEMO_SUFFIXES)  # All demos are known before any of them has run.
        if self._has_run or is_link_to_demo:
            target = unquote(href)
            message = f"the link to {target} leads nowhere, so it stays as text"
            self.faults.append(MarkupFault(target, message))

    def _picture_url(self, src: str) -> str | None:
        """Return the URL for a picture in a demo's prose, or None if the site has no such picture.

        A missing picture is added to `faults`, but only after the demo's run, which might write it.
        """
        url = self._url_on_site(src)
        if not url and self._has_run:
            advice = "list it under 'inputs'"
            if src.startswith(("http:", "https:", "//")):
                advice = f"save it beside the demo, and {advice}"
            path = unquote(src)
            self.faults.append(MarkupFault(path, f"the picture {path[:200]} is left out; {advice}"))
        return url

    @property
    def _has_run(self) -> bool:
        """Whether the demo has finished without an error. Under `serve`, it may still be running."""
        return self.showcase.name in self.context.evidence.results

    def _demo_at(self, path: str) -> str | None:
        """Return the name of the demo that a path from this demo's folder leads to, or None.

        `a.ipynb` also finds `a.py`, as in Jupytext.
        """
        target = addresses.resolve_link(path, self.showcase.demo.folder)
        target_without_suffix, suffix = posixpath.splitext(target)
        if suffix not in DEMO_SUFFIXES:
            return None
        demo_name = posixpath.basename(target_without_suffix)
        demo = self.context.dictionary.demos.get(demo_name)
        if not demo:
            return None
        # The demo of that name may lie in another folder than the one that the path leads to.
        demo_without_suffix, _ = posixpath.splitext(demo.path)
        return demo.name if demo_without_suffix == target_without_suffix else None

    def _url_on_site(self, path: str) -> str | None:
        """Return the URL that a relative path in a demo's prose leads to, or None if there is nothing.

        The demo's own inputs, outputs and attachments come before the site's other pages and files.
        """
        artifact = self.files.get(posixpath.normpath(unquote(path)))
        if artifact:
            return self.context.url(artifact.address)
        return self.context.links.url_if_published(addresses.resolve_link(path))


def _headings_in(html: str) -> Iterator[Heading]:
    """Yield each heading of level 2 or 3 in a note's HTML that has an id to link to."""
    for heading in HEADING.finditer(html):
        # Markdown gives the heading itself an id, and reStructuredText an empty span before it.
        escaped_anchor = heading["id"] or heading["id_of_span_before"] or ""
        anchor = unescape(escaped_anchor)
        if anchor:
            # The table of contents copies the content into a link, where other links and ids are not allowed.
            content = Markup(LINK_TAG_OR_ID.sub("", heading["content"]))
            yield Heading(anchor, content, is_nested=heading["level"] == "3")


def _code_block_html(code: str) -> str:
    """Return Python code as a block of highlighted HTML."""
    return f'<pre class="highlight"><code>{highlight_python(code)}</code></pre>'


def _url_as_typed(url: str) -> str:
    return url


def _formula_for_notebook(tex: str, is_display: bool) -> str:
    """Return a formula on one line and between dollar signs, as Jupyter finds it inside HTML."""
    one_line = " ".join(tex.split())
    return _between_dollars(one_line, is_display)


def _between_dollars(tex: str, is_display: bool) -> str:
    """Return HTML-escaped TeX between dollar signs."""
    dollars = "$$" if is_display else "$"
    return f"{dollars}{escape(tex, quote=False)}{dollars}"


@lru_cache(maxsize=64)
def _rst_notes_as_html(notes: tuple[Note, ...]) -> dict[Note, str]:
    """Return the unsanitized HTML of a demo's notes in reStructuredText, which can refer to each other."""
    from site_gen.render.demo.markup import rst  # docutils is slow to import.

    html_of_notes = rst.as_html([note.text for note in notes])
    return dict(zip(notes, html_of_notes, strict=True))


def _page_fragment(fragment: str) -> str:
    """Return the `#…` of a URL on the page, for a link's fragment as it was typed in a demo's prose.

    The prose's own ids have a prefix on the page, so `results` gives `#note-results`. Those of blocks do not.
    """
    if not fragment:
        return ""
    if fragment.startswith("block-"):
        return f"#{fragment}"
    return f"#{safe.ID_PREFIX}{fragment}"
