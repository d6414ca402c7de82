"""A demo's page and its downloads."""

from collections.abc import Callable, Iterator
from functools import partial

from site_gen import addresses
from site_gen.problems import Problem
from site_gen.read.model import Dictionary
from site_gen.render.context import Context
from site_gen.render.demo.block_views import block_views
from site_gen.render.demo.markup.unrendered import tex_in_plotly
from site_gen.render.demo.notes import Notes
from site_gen.render.downloads.archives import package_archives, zipped
from site_gen.render.downloads.notebook import published_notebook
from site_gen.render.downloads.script import published_script
from site_gen.render.keys import Keys
from site_gen.render.model import Page, Settings
from site_gen.render.recipe import Content, Files, Pages, Recipe, constant
from site_gen.render.results.block_results import results_by_block
from site_gen.render.results.outputs import OutputItem
from site_gen.run.worker.protocol import PLOTLY

INCOMPLETE_OUTPUT_WARNING = (
    "an output here needs a running notebook or another host, so the page has a note in its place; "
    "display a picture of it, or give the cell the tag remove-output"
)


def demo_pages(dictionary: Dictionary) -> Pages:
    """Yield the address and the recipe of each demo's page."""
    for name in dictionary.demos:
        yield addresses.demo(name), _recipe(_demo_page, name)


def embed_pages(dictionary: Dictionary) -> Files:
    """Yield the address and the recipe of each demo's HTML file for an iframe."""
    for name in dictionary.demos:
        yield addresses.embed(name), _recipe(_embed_page, name)


def demo_downloads(dictionary: Dictionary, settings: Settings) -> Files:
    """Yield each demo's script, notebook and zip file, which all languages share."""
    for name, demo in dictionary.demos.items():
        yield addresses.script(name), _recipe(_script, name)
        yield addresses.notebook(name), _recipe(_notebook, name)
        # If the site has a URL, the script and the notebook fetch their inputs from there.
        if demo.inputs and not settings.url:
            yield addresses.archive(name), _recipe(_archive, name)


def _recipe(make: Callable[[str, Context], Content], demo_name: str) -> Recipe[Content]:
    """Return the recipe of a demo's page or download, whose content is `make(demo_name, context)`."""
    return Recipe(make=partial(make, demo_name), key=partial(_demo_key, demo_name))


def _demo_key(name: str, keys: Keys) -> object:
    """Return the key that tells a build whether a demo's pages and downloads have to be made again."""
    return keys.of_demo(name)


def demo_files(context: Context) -> Files:
    """Yield the files that each demo read, wrote and displayed, which all languages share."""
    for name in context.dictionary.demos:
        showcase = context.showcases[name]
        for artifact in showcase.artifacts:
            yield artifact.address, constant(artifact.content)
        for file in showcase.inputs:  # The downloads need each input's bytes as they are, even an SVG's.
            yield file.exact_address, constant(file.content)
        yield from package_archives(showcase)


def demo_warnings(context: Context) -> Iterator[Problem]:
    """Yield the warnings about outputs that a page cannot show, and about the Markdown in demos."""
    for name, demo in context.dictionary.demos.items():
        showcase = context.showcases[name]
        notes = Notes(showcase, context)
        for section in showcase.sections:
            block = section.block
            first_code_line = block.statement_lines.start if block.statement_lines else block.line
            distinct_messages = dict.fromkeys(_output_warnings(section.output_items, notes))
            for message in distinct_messages:
                yield Problem(demo.script.place_of(first_code_line), message)
        yield from notes.warnings()


def _output_warnings(items: list[OutputItem], notes: Notes) -> Iterator[str]:
    """Yield a message for each part of a block's outputs that the page cannot show as Jupyter does."""
    for item in items:
        if item.is_incomplete:
            yield INCOMPLETE_OUTPUT_WARNING
        elif item.kind == "markdown":
            yield from notes.warnings_about_output(item)
        elif item.kind == "plotly" and item.output:
            label = tex_in_plotly(item.output.data[PLOTLY])
            if label:
                yield f"Plotly shows '{label[:60]}' as it is typed; write it in Unicode, with <sub> and <sup>"


def _script(name: str, context: Context) -> str:
    return published_script(context.showcases[name], context)


def _notebook(name: str, context: Context) -> str:
    return published_notebook(context.showcases[name], context)


def _archive(name: str, context: Context) -> bytes:
    """Return a zip file of a demo's script, notebook and inputs, for a site with no URL to fetch from."""
    files = {str(file.name): file.content for file in context.showcases[name].inputs}
    files[f"{name}.py"] = _script(name, context).encode()
    files[f"{name}.ipynb"] = _notebook(name, context).encode()
    return zipped(files)


def _embed_page(name: str, context: Context) -> str:
    """Return the whole HTML document that shows a demo in an iframe."""
    showcase = context.showcases[name]  # A showcase is the demo together with its default run.
    block_results = results_by_block(showcase, showcase.slots)
    notes = Notes(showcase, context)
    # The template calls `displayed(output)` to get the HTML of each HTML or Markdown output.
    return context.templates.render(
        "embed.html", showcase=showcase, blocks=block_results, displayed=notes.output_html
    )


def _demo_page(name: str, context: Context) -> Page:
    """Return a demo's page. The first paragraph of the script's docstring is the page's description."""
    showcase = context.showcases[name]
    notes = Notes(showcase, context)
    views = block_views(showcase)
    html = context.templates.render(
        "demo.html", showcase=showcase, prose=notes, views=views, parameters=showcase.parameters
    )
    paragraphs = showcase.demo.script.docstring.introduction
    description = paragraphs[0].text if paragraphs else ""
    return Page(showcase.title.plain, description, html)
