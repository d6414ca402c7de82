"""A demo's page and its downloads."""

from collections.abc import Iterator
from functools import partial

from site_gen import addresses
from site_gen.problems import Problem
from site_gen.render.context import Context
from site_gen.render.demo.notes import Notes
from site_gen.render.demo.showcase import Showcase
from site_gen.render.downloads.archives import package_archives, zipped
from site_gen.render.downloads.notebook import published_notebook
from site_gen.render.downloads.script import published_script
from site_gen.render.model import Files, Page, Pages, constant

INCOMPLETE = (
    "an output here needs a running notebook or another host, so the page has a note in its place; "
    "display a picture of it, or give the cell the tag remove-output"
)


def demo_pages(context: Context) -> Pages:
    for name in context.dictionary.demos:
        yield addresses.demo(name), partial(_page, name, context)


def embed_pages(context: Context) -> Files:
    """Yield each demo's page for an iframe. Such a page is a plain file, since it lacks the site's frame."""
    for name in context.dictionary.demos:
        yield addresses.embed(name), partial(_embed, name, context)


def demo_files(context: Context) -> Files:
    """Yield each demo's script, notebook, files and archives, which all languages share."""
    for name in context.dictionary.demos:
        showcase = context.showcases[name]
        yield addresses.script(name), partial(published_script, showcase, context)
        yield addresses.notebook(name), partial(published_notebook, showcase, context)
        yield from ((artifact.address, constant(artifact.content)) for artifact in showcase.artifacts)
        yield from ((file.exact_address, constant(file.content)) for file in showcase.inputs)
        yield from package_archives(showcase)
        if showcase.inputs and not context.settings.url:
            yield addresses.archive(name), partial(_archive, showcase, context)


def demo_warnings(context: Context) -> Iterator[Problem]:
    """Yield the warnings about the Markdown in demos, and about outputs that a page cannot show.

    reStructuredText gets none, since its links and macros belong to the project that it came from.
    """
    for name in context.dictionary.demos:
        script = context.dictionary.demos[name].script
        for section in context.showcases[name].sections:
            if any(item.is_incomplete for item in section.shown):
                line = section.block.statements.start or section.block.line
                yield Problem(script.place_of(line), INCOMPLETE)
        if any(block.note and not block.note.is_rst for block in script.blocks):
            yield from Notes(context.showcases[name], context).warnings()


def _archive(showcase: Showcase, context: Context) -> bytes:
    """Return a zip file of a demo's script, notebook and inputs, for a site with no URL to fetch from."""
    files = {str(file.name): file.content for file in showcase.inputs}
    files[f"{showcase.name}.py"] = published_script(showcase, context).encode()
    files[f"{showcase.name}.ipynb"] = published_notebook(showcase, context).encode()
    return zipped(files)


def _embed(name: str, context: Context) -> str:
    """Return the whole HTML document that shows a demo in an iframe."""
    showcase = context.showcases[name]
    return context.templates.render("embed.html", showcase=showcase, prose=Notes(showcase, context))


def _page(name: str, context: Context) -> Page:
    showcase = context.showcases[name]
    prose, parameters = Notes(showcase, context), showcase.parameters
    html = context.templates.render("demo.html", showcase=showcase, prose=prose, parameters=parameters)
    introduction = showcase.demo.script.docstring.introduction
    return Page(showcase.title.plain, introduction[0].text if introduction else "", html)
