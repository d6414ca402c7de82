"""What a page fetches when a reader chooses another value of a parameter."""

from dataclasses import replace
from functools import partial

from site_gen import addresses
from site_gen.read.demos.parameters import Choice, Parameter
from site_gen.render.context import Context
from site_gen.render.demo.notes import Notes
from site_gen.render.demo.outputs import Outputs
from site_gen.render.demo.sections import sections_of
from site_gen.render.demo.showcase import Showcase
from site_gen.render.model import Files, constant


def ready_parameters(name: str, context: Context) -> list[Parameter]:
    """Return the parameters of a demo whose values have all run. Only these get a control."""
    have_run = context.variants.get(name, {}).keys()
    parameters = context.dictionary.demos[name].script.parameters
    return [parameter for parameter in parameters if have_run >= set(parameter.others)]


def variant_parts(context: Context) -> Files:
    """Yield the HTML fragment of each variant.

    Fragments hold the site's words, so each language has its own.
    """
    for name in context.showcases.names:
        for choice in context.variants.get(name, ()):
            yield addresses.variant(name, choice.id), partial(_parts, name, choice, context)


def variant_files(context: Context) -> Files:
    """Yield the pictures and files of each variant, which all languages share."""
    for name, results in context.variants.items():
        for choice in results:
            artifacts = _showcase(name, choice, context).artifacts
            yield from ((artifact.address, constant(artifact.content)) for artifact in artifacts)


def _parts(name: str, choice: Choice, context: Context) -> str:
    """Return the HTML fragment that a page swaps in when the reader picks this value."""
    showcase = _showcase(name, choice, context)
    prose = Notes(showcase, context)
    return context.templates.render("variant.html", showcase=showcase, prose=prose, choice=choice)


def _showcase(name: str, choice: Choice, context: Context) -> Showcase:
    """Return the showcase of a demo as it ran with another value of one parameter."""
    written, result = context.showcases[name], context.variants[name][choice]
    demo = replace(written.demo, script=written.demo.script.variants[choice])
    files_at, shown_at, *_ = addresses.folders_of(f"{name}.{choice.id}")
    outputs = Outputs(result, files_at, shown_at, published=written.artifacts)
    return replace(
        written, demo=demo, result=result, sections=sections_of(demo, result, outputs), outputs=outputs
    )
