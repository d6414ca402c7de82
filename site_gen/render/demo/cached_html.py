"""The HTML of a demo's code and reStructuredText, which is slow to make and needs no result."""

from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from site_gen import layout
from site_gen.read.demos.formats.blocks import Note
from site_gen.read.model import Demo
from site_gen.render.demo.highlighting import highlighted
from site_gen.run.environment.interpreter import installation_cache


@dataclass(frozen=True)
class ScriptHtml:
    """The HTML of one demo's blocks, and of its notes in reStructuredText."""

    code: dict[str, Markup]  # The keys are the blocks' code.
    notes: dict[Note, str]  # This HTML is not sanitized yet.


def script_html(demo: Demo, root: Path) -> ScriptHtml:
    """Return the HTML of a demo's script, from the cache on disk as far as possible."""
    script, store = demo.script, installation_cache(root / layout.DEMO_HTML)
    codes = {block.shown_code for block in script.blocks}
    notes = [note for note in script.notes if note.is_rst]
    texts = [note.text for note in notes]

    def convert() -> list[str]:
        from site_gen.render.demo.markup import rst  # docutils is slow to import.

        return rst.as_html(texts)

    code = store.get_or_make(f"{demo.name}/code", codes, lambda: {each: highlighted(each) for each in codes})
    converted = store.get_or_make(f"{demo.name}/notes", texts, convert) if notes else []
    return ScriptHtml(code, dict(zip(notes, converted, strict=True)))
