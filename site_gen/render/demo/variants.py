"""What a page fetches when a reader chooses another value of a parameter."""

from functools import partial

from site_gen import addresses
from site_gen.read.demos.parameters import Choice
from site_gen.render.context import Context
from site_gen.render.demo.block_views import block_views
from site_gen.render.demo.notes import Notes
from site_gen.render.keys import Keys
from site_gen.render.recipe import Files, Recipe, constant


def variant_parts(context: Context) -> Files:
    """Yield the HTML fragment of each variant. It holds the site's words, so each language has its own."""
    for name, choices in context.variants.items():
        key = partial(Keys.of_demo, name=name)
        for choice in choices:
            yield addresses.variant(name, choice.id), Recipe(partial(_parts, name, choice), key)


def variant_files(context: Context) -> Files:
    """Yield the pictures and files of each variant, which all languages share."""
    for name in context.variants:
        for variant in context.showcases[name].variants.values():
            yield from ((artifact.address, constant(artifact.content)) for artifact in variant.artifacts)


def _parts(name: str, choice: Choice, context: Context) -> str:
    """Return the HTML fragment that a page swaps in when the reader picks this value."""
    showcase = context.showcases[name].variants[choice]
    prose = Notes(showcase, context)
    claims = {claim.cited_words: support.check for claim, support in context.evidence.claims_on(name)}
    views = block_views(showcase, prose)
    return context.templates.render(
        "variant.html", showcase=showcase, prose=prose, views=views, claims=claims
    )
