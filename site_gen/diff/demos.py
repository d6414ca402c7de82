"""What changed in the demos: their permissions, their sources and their outputs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from mimetypes import guess_type

from site_gen.diff.markdown import code, fenced
from site_gen.diff.pairs import differences, side_by_side
from site_gen.problems import changed_lines
from site_gen.read.model import Demo
from site_gen.render.context import Context
from site_gen.run.job import job_for
from site_gen.run.output.screen import on_screen
from site_gen.run.result import BlockResult, Output


def rights(old: Context, new: Context) -> Iterator[str]:
    """Yield a report item for each permission, such as `network`, that a demo gained or lost."""
    for name, demo in sorted(new.dictionary.demos.items()):
        had = _rights(old.dictionary.demos[name]) if name in old.dictionary.demos else []
        yield from (f"{code(name)} **now has** {code(right)}" for right in _rights(demo) if right not in had)
        yield from (
            f"{code(name)} no longer has {code(right)}" for right in had if right not in _rights(demo)
        )


def demos(old: Context, new: Context) -> Iterator[str]:
    """Yield a report item for each demo that was added or removed, or whose definition changed."""
    for name, before, after in side_by_side(old.dictionary.demos, new.dictionary.demos):
        if not (before and after):
            yield f"{code(name)}: {'added' if after else '**gone**'}"
            continue
        news = [f"its {part} {fate}" for part, fate in differences(_parts(before), _parts(after))]
        news += (f"the input {code(path)} {fate}" for path, fate in differences(before.inputs, after.inputs))
        if news:
            yield f"{code(name)}: {', '.join(news)}"


def outputs(old: Context, new: Context) -> Iterator[str]:
    """Yield a report item for each change in what a demo prints, displays or writes."""
    for name in sorted(old.evidence.results.keys() & new.evidence.results.keys()):
        if old.evidence.results[name] is new.evidence.results[name]:
            continue
        varying = old.dictionary.demos[name].varies | new.dictionary.demos[name].varies
        before, after = _blocks(name, old, varying), _blocks(name, new, varying)
        if (was := _printed(before)) != (now := _printed(after)):
            yield f"{code(name)} prints something else" + fenced(changed_lines(was, now, most=2_000), "diff")
        for what, fate in differences(_shown(before), _shown(after)):
            yield f"{code(name)}: {what} {fate}"


def _rights(demo: Demo) -> list[str]:
    """Return a line for each `network`, `reads`, `outputs` and `varies` value that a demo sets."""
    return [
        *["network: true"] * demo.policy.network,
        *(f"reads: {path}" for path in demo.policy.reads),
        *(f"outputs: {pattern}" for pattern in demo.outputs or ()),
        *(f"varies: {block}" for block in sorted(demo.varies)),
    ]


def _parts(demo: Demo) -> dict[str, object]:
    """Return the properties of a demo that are compared, keyed by their names in the report."""
    job = job_for(demo)
    return {
        "code": job.script,
        "title": demo.title and demo.title.text,
        "packages": job.requirements,
        "style": job.is_notebook,
        "limits": job.limits,
        "place": demo.path,
    }


def _blocks(name: str, context: Context, varying: frozenset[str]) -> list[BlockResult]:
    """Return the results of a demo's blocks, except for the blocks that are named in `varying`."""
    blocks = zip(
        context.dictionary.demos[name].script.blocks, context.evidence.results[name].blocks, strict=True
    )
    return [ran for block, ran in blocks if block.name not in varying]


def _printed(blocks: list[BlockResult]) -> list[str]:
    """Return the lines of plain-text output, including values that a notebook displays as text."""
    texts = (str(output.data["text/plain"]) for ran in blocks for output in ran.outputs if _is_text(output))
    return [line for text in texts for line in on_screen(text).splitlines()]


def _is_text(output: Output) -> bool:
    return output.data.keys() == {"text/plain"}


def _shown(blocks: list[BlockResult]) -> dict[str, object]:
    """Return the content of each file and rich display, keyed by its name in the report."""
    shown: dict[str, object] = {}
    numbers = Counter[str]()
    for ran in blocks:
        for path, content in ran.files.items():
            shown[f"the {_kind_of([guess_type(path)[0] or ''], 'file')} {code(path)}"] = content
        for display in filterfalse(_is_text, ran.displays):
            numbers[kind := _kind_of(display.data, "display")] += 1
            shown[f"{kind} {numbers[kind]}"] = display.data
    return shown


def _kind_of(mime_types: Iterable[str], otherwise: str) -> str:
    """Return "figure" if any of the MIME types is an image, or else `otherwise`."""
    return "figure" if any(each.startswith("image/") for each in mime_types) else otherwise
