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
        old_rights = _rights(old.dictionary.demos[name]) if name in old.dictionary.demos else []
        new_rights = _rights(demo)
        for right in new_rights:
            if right not in old_rights:
                yield f"{code(name)} **now has** {code(right)}"
        for right in old_rights:
            if right not in new_rights:
                yield f"{code(name)} no longer has {code(right)}"


def demos(old: Context, new: Context) -> Iterator[str]:
    """Yield a report item for each demo that was added or removed, or whose definition changed."""
    for name, before, after in side_by_side(old.dictionary.demos, new.dictionary.demos):
        if not (before and after):
            yield f"{code(name)}: {'added' if after else '**gone**'}"
            continue
        changes = []
        for part, change in differences(_parts(before), _parts(after)):
            changes.append(f"its {part} {change}")
        for path, change in differences(before.inputs, after.inputs):
            changes.append(f"the input {code(path)} {change}")
        if changes:
            yield f"{code(name)}: {', '.join(changes)}"


def outputs(old: Context, new: Context) -> Iterator[str]:
    """Yield a report item for each change in what a demo prints, displays or writes."""
    for name in sorted(old.evidence.results.keys() & new.evidence.results.keys()):
        if old.evidence.results[name] is new.evidence.results[name]:
            continue
        varying = old.dictionary.demos[name].varies | new.dictionary.demos[name].varies
        before = _blocks(name, old, varying)
        after = _blocks(name, new, varying)
        if lines := changed_lines(_printed(before), _printed(after), most=2_000):
            yield f"{code(name)} prints something else" + fenced(lines, "diff")
        for what, change in differences(_shown(before), _shown(after)):
            yield f"{code(name)}: {what} {change}"


def _rights(demo: Demo) -> list[str]:
    """Return a line for each `network`, `reads`, `outputs` and `varies` value that a demo sets."""
    lines = ["network: true"] if demo.policy.network else []
    lines += [f"reads: {path}" for path in demo.policy.reads]
    lines += [f"outputs: {pattern}" for pattern in demo.outputs or ()]
    lines += [f"varies: {block}" for block in sorted(demo.varies)]
    return lines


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
    blocks = context.dictionary.demos[name].script.blocks
    results = context.evidence.results[name].blocks
    return [result for block, result in zip(blocks, results, strict=True) if block.name not in varying]


def _printed(blocks: list[BlockResult]) -> list[str]:
    """Return the lines of plain-text output, including values that a notebook displays as text."""
    lines = []
    for block in blocks:
        for output in filter(_is_text, block.outputs):
            lines += on_screen(str(output.data["text/plain"])).splitlines()
    return lines


def _is_text(output: Output) -> bool:
    return output.data.keys() == {"text/plain"}


def _shown(blocks: list[BlockResult]) -> dict[str, object]:
    """Return the content of each file and rich display, keyed by its name in the report."""
    shown: dict[str, object] = {}
    counts = Counter[str]()
    for block in blocks:
        for path, content in block.files.items():
            mime_type, _ = guess_type(path)
            kind = _kind_of([mime_type or ""], "file")
            shown[f"the {kind} {code(path)}"] = content
        for display in filterfalse(_is_text, block.displays):
            kind = _kind_of(display.data, "display")
            counts[kind] += 1
            shown[f"{kind} {counts[kind]}"] = display.data
    return shown


def _kind_of(mime_types: Iterable[str], otherwise: str) -> str:
    """Return "figure" if any of the MIME types is an image, or else `otherwise`."""
    return "figure" if any(each.startswith("image/") for each in mime_types) else otherwise
