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
    for demo_name, choices in context.variants.items():
        get_file_key = partial(Keys.of_demo, name=demo_name)  # A file is made again when its key changes.
        for choice in choices:
            make_html = partial(_variant_html, demo_name, choice)
            yield addresses.variant(demo_name, choice.id), Recipe(make_html, get_file_key)


def variant_files(context: Context) -> Files:
    """Yield the pictures and files of each variant, which all languages share."""
    for name in context.variants:
        for variant in context.showcases[name].variants.values():
            for artifact in variant.output_artifacts:
                yield artifact.address, constant(artifact.content)


def _variant_html(demo_name: str, choice: Choice, context: Context) -> str:
    """Return the HTML that a page swaps in when the reader makes this choice for a demo's parameter."""
    demo_with_default_run = context.showcases[demo_name]
    variant_run = demo_with_default_run.variants[choice]
    # A slot is an element of the page whose content depends on the run, such as a picture or a value.
    slots = demo_with_default_run.slots
    # Besides a demo's prose, `Notes` renders the outputs that the demo displayed, such as a pandas table.
    html_of_output = Notes(demo_with_default_run, context, variant_run).output_html
    return context.templates.render(
        "run.html",
        run=variant_run,
        slots=slots,
        blocks=results_by_block(variant_run, slots),
        displayed=html_of_output,
    )
