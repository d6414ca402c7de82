"""All that pages are made from, worked out once for a build."""

from collections.abc import Iterable

import jinja2
from markupsafe import Markup

from site_gen.render.evidence import Evidence
from site_gen.render.model import Settings
from site_gen.render.prose_html import PageProse
from site_gen.render.prose_text import ProseText
from site_gen.render.showcase import showcase
from site_gen.render.templates import Templates
from site_gen.render.terms import relate


class Context:
    def __init__(self, evidence: Evidence, settings: Settings, compiled: jinja2.BytecodeCache | None) -> None:
        self.dictionary, self.evidence, self.settings = evidence.dictionary, evidence, settings
        self.text = ProseText(self.dictionary, evidence)
        self.terms, self.routes = relate(self.text)
        names = dict.fromkeys(name for term in self.terms.values() for name in term.entry.demos)
        demos, results = self.dictionary.demos, evidence.results
        self.showcases = {name: showcase(demos[name], results[name], self.text) for name in names}
        self.templates = Templates(
            self.dictionary.root, compiled, site=settings, terms=self.terms, showcases=self.showcases
        )

    def page_prose(self) -> PageProse:
        return PageProse(self.text, self.templates.inline)

    def previews(self, keys: Iterable[str]) -> Markup:
        return Markup(
            "\n".join(self.templates.inline.preview(self.terms[key]) for key in dict.fromkeys(keys))
        )
