"""A demo's page and its downloads."""

from functools import partial

from site_gen import addresses
from site_gen.render.context import Context
from site_gen.render.model import Files, Page, Pages, given
from site_gen.render.notebook import published_notebook
from site_gen.render.script import published_script


def demo_pages(context: Context) -> Pages:
    for name in context.showcases.names:
        yield addresses.demo(name), partial(_page, name, context)


def demo_files(context: Context) -> Files:
    """All languages share these."""
    for name in context.showcases.names:
        showcase = context.showcases[name]
        yield addresses.script(name), partial(published_script, showcase, context)
        yield addresses.notebook(name), partial(published_notebook, showcase, context)
        yield from ((artifact.address, given(artifact.content)) for artifact in showcase.artifacts)


def _page(name: str, context: Context) -> Page:
    showcase = context.showcases[name]
    html = context.templates.render("demo.html", showcase=showcase, prose=context.page_prose())
    introduction = showcase.demo.script.docstring.introduction
    return Page(showcase.title.plain, introduction[0].text if introduction else "", html)
