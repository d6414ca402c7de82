"""A demo's page and its downloads."""

from collections.abc import Iterator

from site_gen import addresses
from site_gen.render.context import Context
from site_gen.render.model import Page
from site_gen.render.notebook import published_notebook
from site_gen.render.script import published_script
from site_gen.render.showcase import Showcase


def demo_outputs(showcase: Showcase, context: Context) -> Iterator[tuple[str, Page | str | bytes]]:
    name, site_url, templates = showcase.name, context.settings.url, context.templates
    html = templates.render("demo.html", showcase=showcase, prose=context.page_prose())
    introduction = showcase.demo.script.docstring.introduction
    yield addresses.demo(name), Page(showcase.title.plain, introduction[0].text if introduction else "", html)
    yield addresses.script(name), published_script(showcase, site_url, templates)
    yield addresses.notebook(name), published_notebook(showcase, site_url, templates)
    yield from ((artifact.address, artifact.content) for artifact in showcase.artifacts)
