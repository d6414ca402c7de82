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
    """A preview shows a control once all its values have run."""
    have_run = context.variants.get(name, {}).keys()
    parameters = context.dictionary.demos[name].script.parameters
    return [parameter for parameter in parameters if have_run >= set(parameter.others)]


def variant_parts(context: Context) -> Files:
    """They hold the site's words, so each language has its own."""
    for name in context.showcases.names:
        for choice in context.variants.get(name, ()):
            yield addresses.variant(name, choice.id), partial(_parts, name, choice, context)


def variant_files(context: Context) -> Files:
    """All languages share these."""
    for name, results in context.variants.items():
        for choice in results:
            artifacts = _showcase(name, choice, context).artifacts
            yield from ((artifact.address, constant(artifact.content)) for artifact in artifacts)


def _parts(name: str, choice: Choice, context: Context) -> str:
    showcase = _showcase(name, choice, context)
    prose = Notes(showcase, context)
    return context.templates.render("variant.html", showcase=showcase, prose=prose, choice=choice)


def _showcase(name: str, choice: Choice, context: Context) -> Showcase:
    written, result = context.showcases[name], context.variants[name][choice]
    demo = replace(written.demo, script=written.demo.script.variants[choice])
    files_at, shown_at, *_ = addresses.folders_of(f"{name}.{choice.id}")
    outputs = Outputs(result, files_at, shown_at, published=written.artifacts)
    return replace(
        written, demo=demo, result=result, sections=sections_of(demo, result, outputs), outputs=outputs
    )
