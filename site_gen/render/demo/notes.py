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
from site_gen.render.demo.highlighting import highlighted
from site_gen.render.demo.markup import markdown, safe
from site_gen.render.demo.markup.formulas import DemoFormulas
from site_gen.render.demo.markup.unrendered import unrendered_markup
from site_gen.render.demo.showcase import Showcase
from site_gen.render.prose.browser_math import for_browsers, with_punctuation
from site_gen.render.results.outputs import Shown
from site_gen.render.results.run_view import RunView
from site_gen.tex.delimiters import find_formulas
from site_gen.tex.typesetter import Formula

# Markdown gives a heading an id, and reStructuredText puts an empty element with the id before it.
HEADING = re.compile(r'(?:<span id="([^"]*)"></span>\s*)?<h([23])(?: id="([^"]*)")?>(.*?)</h\2>', re.S)


class Heading(NamedTuple):
    """One line of a page's table of contents."""

    anchor: str
    html: str
    is_nested: bool = False


class Notes:
    """Renders the prose and the HTML outputs of one demo, and collects warnings about them."""

    def __init__(self, showcase: Showcase, context: Context, run: RunView | None = None) -> None:
        """The links in the outputs of another `run` lead to that run's files."""
        self.showcase = showcase
        self.context = context
        self.files = showcase.files
        if run:
            self.files = showcase.files | run.outputs.files
        self.script = showcase.demo.script
        self.notes = self.script.notes
        self.faults: list[tuple[str, str]] = []  # Pairs of the typed text and its problem.

    def html(self, note: Note) -> Markup:
        """Return a note as sanitized HTML, with its code highlighted and its formulas typeset."""
        return self._html[note]

    @cached_property
    def _html(self) -> dict[Note | None, Markup]:
        """The HTML of each note. The id of a heading that occurs again gets a number."""
        counts = Counter[str]()

        def unique(match: re.Match[str]) -> str:
            anchor = match[0]
            counts[anchor] += 1
            return anchor if counts[anchor] == 1 else f"{anchor}--{counts[anchor]}"

        ids = re.compile(rf'(?<=<h\d id="){safe.ID_PREFIX}[^"]*')
        return {note: Markup(ids.sub(unique, self._rendered(note))) for note in self.notes}

    def _rendered(self, note: Note) -> Markup:
        """Return a note's HTML, in which ids may still repeat, and add its problems to `faults`."""
        return self._finished(safe.sanitized(self._unsafe_html(note), self._link, self._picture))

    def with_math(self, text: str) -> Markup:
        """Return plain text, such as a paragraph of a docstring, as HTML with its formulas typeset."""
        is_doctest = ">>>" in text
        formulas = [] if is_doctest else find_formulas(text)
        parts = []
        end = 0
        for formula in formulas:
            parts.append(escape(text[end : formula.start]))
            parts.append(self._formula(formula.tex, formula.is_display))
            end = formula.end
        parts.append(escape(text[end:]))
        return Markup(with_punctuation("".join(parts)))

    @property
    def headings(self) -> list[Heading]:
        """The headings of the blocks and of their notes, in the page's order."""
        headings = []
        for section in self.showcase.sections:
            if section.is_empty:
                continue
            if section.block.heading:
                headings.append(Heading(section.anchor, self.with_math(section.block.heading)))
            note_html = self._html.get(section.block.note, "")
            for id_before, level, own_id, html in HEADING.findall(note_html):
                if anchor := unescape(own_id or id_before):
                    words = Markup(re.sub(r'</?a\b[^>]*>| id="[^"<>]*"(?=[^<>]*>)', "", html))
                    headings.append(Heading(anchor, words, is_nested=level == "3"))
        return headings

    def displayed(self, shown: Shown) -> Markup:
        """Return an HTML or Markdown output as sanitized HTML, with a note if some of it is missing."""
        html = shown.text if shown.kind == "html" else markdown.as_html(shown.text, self._box_title)
        # The ids of pandas's tables differ in each run.
        html = safe.sanitized(html, self._link, self._picture, keeps_ids=False)
        if shown.is_incomplete:
            html += str(self.context.templates.macros("parts/outputs.html").unavailable())
        return self._finished(html)

    def for_notebook(self, note: Note) -> str:
        """Return a note as the text of a Markdown cell.

        Jupyter does not know reStructuredText, so that is converted to HTML and TeX.
        """
        if not note.is_rst:
            return note.text.strip()
        html = safe.sanitized(self._unsafe_html(note), link=str, picture=str)
        html = safe.with_formulas(html, lambda tex, display: _as_typed(" ".join(tex.split()), display))
        return re.sub(r"\n(?=\s*\n)", "&#10;", html.strip())  # A blank line would end the HTML.

    def warnings(self) -> Iterator[Problem]:
        """Yield a warning for each broken link, picture or formula in the Markdown notes, or raw markup."""
        markdown_notes = [note for note in self.notes if not note.is_rst]
        for note in markdown_notes:
            self.faults.clear()
            self._rendered(note)  # Rendering adds the broken links, pictures and formulas to `faults`.
            html = self._unsafe_html(note)
            self.faults += unrendered_markup(html)
            if removed := re.search(r"<(iframe|script|embed|object|svg)\b", html):
                tag = removed[0]
                self.faults.append((tag, f"the page leaves out this {tag}>; link to its content"))
            yield from (Problem(self._place_of(typed, note), message) for typed, message in self.faults)

    def warnings_about(self, shown: Shown) -> list[str]:
        """Return a message for each broken link, picture or formula in a Markdown or LaTeX output."""
        self.faults.clear()
        self.displayed(shown)  # Rendering fills `faults`.
        return [message for _, message in self.faults]

    def _place_of(self, typed: str, note: Note) -> Place:
        """Return the file and line at which `typed` first occurs in a note."""
        first_line, _, _ = typed.partition("\n")
        offset = max(note.text.find(first_line), 0)
        return self.script.place_of(note.line + note.text.count("\n", 0, offset))

    def _unsafe_html(self, note: Note) -> str:
        """Return a note as HTML that is not sanitized yet."""
        if not note.is_rst:
            return markdown.as_html(note.text, self._box_title)
        rst_notes = tuple(other for other in self.notes if other.is_rst)
        html = _converted_rst(rst_notes)[note]
        return re.sub(r"<box-title (\w+)>", lambda box: escape(self._box_title(box[1])), html)

    @property
    def _box_title(self) -> Callable[[str], str]:
        return self.context.templates.inline.box_title  # type: ignore[no-any-return]

    @cached_property
    def _formulas(self) -> DemoFormulas:
        formulas: list[Formula] = []
        for note in self.notes:
            formulas += safe.formulas(self._unsafe_html(note))
        return DemoFormulas(formulas, self.context.dictionary)

    def _finished(self, html: str) -> Markup:
        """Return sanitized HTML with its code highlighted and its formulas typeset."""
        html = safe.with_code(
            html, lambda code: f'<pre class="highlight"><code>{highlighted(code)}</code></pre>'
        )
        return Markup(with_punctuation(safe.with_formulas(html, self._formula)))

    def _formula(self, tex: str, display: bool) -> str:
        """Return a formula as MathML. If it is invalid, record a warning and return the TeX as code."""
        outcome = self._formulas.typeset((tex, display))
        if not isinstance(outcome, Markup):
            self.faults.append((tex, f"this formula stays as text: {outcome}"))
            return f"<code>{_as_typed(tex, display)}</code>"
        mathml = Markup(for_browsers(str(outcome)))
        if display and mathml:
            return str(self.context.templates.inline.display_math(mathml))
        return str(mathml)

    def _link(self, typed: str) -> str | None:
        """Return the URL for a link in a demo's prose, or None if the link leads nowhere."""
        try:
            parts = urlsplit(typed)
        except ValueError:
            return None
        if parts.scheme or parts.netloc or parts.path.startswith("/"):
            return typed
        fragment = _page_fragment(parts.fragment)
        if not parts.path:
            return fragment or None
        if name := self._demo_at(parts.path):
            return self.context.url(addresses.demo(name)) + fragment
        if url := self._file_at(parts.path) or self.context.links.to(addresses.resolved(parts.path)):
            query_and_fragment = typed[len(parts.path) :]
            return url + query_and_fragment
        # Until it has run, the demo might still write that file.
        has_run = self.showcase.name in self.context.evidence.results
        if has_run or parts.path.endswith((".ipynb", ".py")):
            target = unquote(typed)
            self.faults.append((target, f"the link to {target} leads nowhere, so it stays as text"))
        return None

    def _picture(self, typed: str) -> str | None:
        """Return the URL of a picture on the site, or None if the site does not have it."""
        url = self._file_at(typed) or self.context.links.to(addresses.resolved(typed))
        if not url and self.showcase.name in self.context.evidence.results:
            fix = "list it under 'inputs'"
            if typed.startswith(("http:", "https:", "//")):
                fix = f"save it beside the demo, and {fix}"
            self.faults.append((unquote(typed), f"the picture {unquote(typed)[:200]} is left out; {fix}"))
        return url

    def _demo_at(self, path: str) -> str | None:
        """Return the name of the demo at a relative path, if any.

        `a.ipynb` also finds `a.py`, as in Jupytext.
        """
        stem, suffix = posixpath.splitext(addresses.resolved(path, self.showcase.demo.folder))
        demo = self.context.dictionary.demos.get(posixpath.basename(stem))
        if not demo or suffix not in (".ipynb", ".py"):
            return None
        demo_stem, _ = posixpath.splitext(demo.path)
        return demo.name if demo_stem == stem else None

    def _file_at(self, path: str) -> str | None:
        """Return the URL of the demo's input, output or attachment at a path, if there is one."""
        artifact = self.files.get(posixpath.normpath(unquote(path)))
        return self.context.url(artifact.address) if artifact else None


def _as_typed(tex: str, display: bool) -> str:
    """Return HTML-escaped TeX between dollar signs."""
    dollars = "$$" if display else "$"
    return f"{dollars}{escape(tex, quote=False)}{dollars}"


@lru_cache(maxsize=64)
def _converted_rst(notes: tuple[Note, ...]) -> dict[Note, str]:
    """Return the unsanitized HTML of a demo's notes in reStructuredText, which can refer to each other."""
    from site_gen.render.demo.markup import rst  # docutils is slow to import.

    return dict(zip(notes, rst.as_html([note.text for note in notes]), strict=True))


def _page_fragment(typed: str) -> str:
    """Return the ending of a URL for a fragment in a demo's prose, whose own ids get a prefix on the page."""
    if not typed:
        return ""
    if typed.startswith("block-"):
        return f"#{typed}"
    return f"#{safe.ID_PREFIX}{typed}"
