"""What a page fetches when a reader chooses another value of a parameter."""

from functools import partial

from site_gen import addresses
from site_gen.read.demos.parameters import Choice
from site_gen.render.context import Context
from site_gen.render.demo.notes import Notes
from site_gen.render.keys import Keys
from site_gen.render.recipe import Files, Recipe, constant
from site_gen.render.results.block_results import results_by_block


def variant_parts(context: Context) -> Files:
    """Yield the HTML file that fills the slots for each variant. Each language has its own."""
    for name, choices in context.variants.items():
        page_key = partial(Keys.of_demo, name=name)
        for choice in choices:
            render = partial(_variant_html, name, choice)
            yield addresses.variant(name, choice.id), Recipe(render, page_key)


def variant_files(context: Context) -> Files:
    """Yield the pictures and files of each variant, which all languages share."""
    for name in context.variants:
        for variant in context.showcases[name].variants.values():
            for artifact in variant.output_artifacts:
                yield artifact.address, constant(artifact.content)


def _variant_html(demo_name: str, choice: Choice, context: Context) -> str:
    """Return the HTML that a page swaps in when the reader makes this choice for a demo's parameter."""
    showcase = context.showcases[demo_name]
    variant = showcase.variants[choice]
    render_output = Notes(showcase, context, variant).output_html
    return context.templates.render(
        "run.html",
        run=variant,
        slots=showcase.slots,
        blocks=results_by_block(variant, showcase.slots),
        displayed=render_output,
    )
