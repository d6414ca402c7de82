"""The prose and the HTML outputs of one demo, with their links, pictures and formulas resolved."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from html import escape
from urllib.parse import unquote, urlsplit

from markupsafe import Markup

from site_gen import addresses
from site_gen.problems import Place, Problem
from site_gen.read.demos.formats.blocks import Note
from site_gen.render.context import Context
from site_gen.render.demo.highlighting import highlighted
from site_gen.render.demo.markup import markdown, safe
from site_gen.render.demo.markup.formulas import DemoFormulas
from site_gen.render.demo.outputs import Shown
from site_gen.render.demo.showcase import Showcase
from site_gen.render.prose.browser_math import for_browsers, with_punctuation


class Notes:
    def __init__(self, showcase: Showcase, context: Context) -> None:
        self.showcase, self.context, self.script = showcase, context, showcase.demo.script
        self.notes = [
            note for note in (self.script.docstring.note, *(b.note for b in self.script.blocks)) if note
        ]
        self.faults: list[tuple[str, str]] = []  # Each has what was typed, and what is wrong with it.

    def html(self, note: Note) -> Markup:
        return self._finished(self._sanitized(self._unsafe_html(note)))

    def displayed(self, shown: Shown) -> Markup:
        html = shown.text if shown.kind == "html" else markdown.as_html(shown.text)
        # The ids of pandas's tables differ in each run.
        html = safe.sanitized(html, self._link, self._picture, keeps_ids=False)
        if not html.strip() and shown.output:  # It was all script.
            html = f'<pre class="demo-output">{escape(str(shown.output.data.get("text/plain", "")))}</pre>'
        return self._finished(html)

    def for_notebook(self, note: Note) -> str:
        """Jupyter does not know reStructuredText, but its Markdown may hold HTML and TeX."""
        if not note.is_rst:
            return note.text.strip()
        html = safe.sanitized(self._unsafe_html(note), link=str, picture=str)
        html = safe.with_formulas(html, lambda tex, display: _as_typed(" ".join(tex.split()), display))
        return re.sub(r"\n(?=\s*\n)", "&#10;", html.strip())  # A blank line would end the HTML.

    def warnings(self) -> Iterator[Problem]:
        for note in (note for note in self.notes if not note.is_rst):
            self.faults.clear()
            self.html(note)
            yield from (Problem(self._place_of(typed, note), message) for typed, message in self.faults)

    def _place_of(self, typed: str, note: Note) -> Place:
        offset = max(note.text.find(typed.partition("\n")[0]), 0)
        return self.script.place_of(note.line + note.text.count("\n", 0, offset))

    def _unsafe_html(self, note: Note) -> str:
        return self._rst[note] if note.is_rst else markdown.as_html(note.text)

    @cached_property
    def _rst(self) -> dict[Note, str]:
        notes = [note for note in self.notes if note.is_rst]
        from site_gen.render.demo.markup import rst  # docutils is slow to import.

        titles = self.context.templates.macros("parts/boxes.txt").title
        return dict(zip(notes, rst.as_html([note.text for note in notes], titles), strict=True))

    @cached_property
    def _formulas(self) -> DemoFormulas:
        formulas = [formula for note in self.notes for formula in safe.formulas(self._unsafe_html(note))]
        return DemoFormulas(formulas, self.context.dictionary)

    def _sanitized(self, html: str) -> str:
        return safe.sanitized(html, self._link, self._picture)

    def _finished(self, html: str) -> Markup:
        html = safe.with_code(
            html, lambda code: f'<pre class="highlight"><code>{highlighted(code)}</code></pre>'
        )
        return Markup(with_punctuation(safe.with_formulas(html, self._formula)))

    def _formula(self, tex: str, display: bool) -> str:
        mathml = self._formulas.typeset((tex, display))
        if isinstance(mathml, Markup):
            mathml = Markup(for_browsers(str(mathml)))
            return str(self.context.templates.inline.display_math(mathml) if display and mathml else mathml)
        self.faults.append((tex, f"this formula stays as text: {mathml}"))
        return f"<code>{_as_typed(tex, display)}</code>"

    def _link(self, typed: str) -> str | None:
        try:
            parts = urlsplit(typed)
        except ValueError:
            return None
        if parts.scheme or parts.netloc or parts.path.startswith("/"):
            return typed
        is_ours = not parts.fragment or parts.fragment.startswith("block-")
        place = f"#{'' if is_ours else safe.ID_PREFIX}{parts.fragment}".removesuffix("#")
        if not parts.path:
            return place or None
        if name := self._demo_at(parts.path):
            return self.context.url(addresses.demo(name)) + place
        if url := self._file_at(parts.path) or self.context.links.to(addresses.resolved(parts.path)):
            return url + typed[len(parts.path) :]
        # Until it has run, the demo might still write that file.
        if self.showcase.name in self.context.evidence.results or parts.path.endswith((".ipynb", ".py")):
            self.faults.append(
                (unquote(typed), f"the link to {unquote(typed)} leads nowhere, so it stays as text")
            )
        return None

    def _picture(self, typed: str) -> str | None:
        url = self._file_at(typed) or self.context.links.to(addresses.resolved(typed))
        if not url and self.showcase.name in self.context.evidence.results:
            is_remote = typed.startswith(("http:", "https:", "//"))
            fix = f"{'save it beside the demo, and ' * is_remote}list it under 'inputs'"
            self.faults.append((unquote(typed), f"the picture {unquote(typed)[:200]} is left out; {fix}"))
        return url

    def _demo_at(self, path: str) -> str | None:
        """A link to `a.ipynb` also finds `a.py`, since Jupytext pairs the two."""
        stem, suffix = posixpath.splitext(addresses.resolved(path, self.showcase.demo.folder))
        demo = self.context.dictionary.demos.get(posixpath.basename(stem))
        is_meant = demo and suffix in (".ipynb", ".py") and posixpath.splitext(demo.path)[0] == stem
        return demo.name if demo and is_meant else None

    def _file_at(self, path: str) -> str | None:
        artifact = self.showcase.files.get(posixpath.normpath(unquote(path)))
        return self.context.url(artifact.address) if artifact else None


def _as_typed(tex: str, display: bool) -> str:
    dollars = "$$" if display else "$"
    return f"{dollars}{escape(tex, quote=False)}{dollars}"
