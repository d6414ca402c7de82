"""The whole site."""

from collections.abc import Iterator
from pathlib import Path

import jinja2

from site_gen import addresses, layout
from site_gen.read.model import Dictionary
from site_gen.read.specs import entry_schema
from site_gen.render.context import Context
from site_gen.render.demo_pages import demo_outputs
from site_gen.render.entry_pages import entry_outputs
from site_gen.render.evidence import Evidence
from site_gen.render.feeds import feed_outputs
from site_gen.render.index_pages import index_outputs, menu
from site_gen.render.model import Page, Settings, Site
from site_gen.render.showcase import highlighted
from site_gen.render.templates import blaming_templates

ASSETS = Path(__file__).parent / "assets"


def prepare(dictionary: Dictionary) -> None:
    """Do ahead what needs no results, and is remembered."""
    entry_schema()
    for demo in dictionary.demos.values():
        for block in demo.script.blocks:
            highlighted(block.code)


def render_site(evidence: Evidence, settings: Settings, compiled: jinja2.BytecodeCache | None = None) -> Site:
    """`evidence` holds the dictionary and its results, and has no problems."""
    context = Context(evidence, settings, compiled)
    site = Site({}, {}, menu(context))
    with blaming_templates(context.dictionary.root, [context.dictionary.root / layout.TEMPLATES]):
        for address, output in _outputs(context):
            if isinstance(output, Page):
                site.pages[address] = output
            else:
                site.files[address] = output.encode(errors="replace") if isinstance(output, str) else output
    return site


def _outputs(context: Context) -> Iterator[tuple[str, Page | str | bytes]]:
    for term in context.terms.values():
        yield from entry_outputs(term, context)
    for showcase in context.showcases.values():
        yield from demo_outputs(showcase, context)
    yield from index_outputs(context)
    yield from feed_outputs(context)
    yield from ((addresses.figure(path), content) for path, content in context.dictionary.figures.items())
    if context.dictionary.macros:
        yield addresses.MACROS, context.dictionary.macros
    for file in layout.files_under(ASSETS):
        yield f"assets/site-gen/{file.relative_to(ASSETS)}", file.read_bytes()
