"""What changed in the demos: their permissions, their sources and their outputs."""

from collections import Counter
from collections.abc import Iterator
from mimetypes import guess_type

from site_gen.diff.markdown import code_block, code_span
from site_gen.diff.pairs import changed_keys, values_by_key
from site_gen.problems import changed_lines
from site_gen.read.model import Demo
from site_gen.render.context import Context
from site_gen.run.job import job_for
from site_gen.run.output.screen import on_screen
from site_gen.run.result import BlockResult, Output

MAX_COMPARED_LINES = 2_000  # A diff compares so many lines of output, from the first that differs.


def permission_changes(old: Context, new: Context) -> Iterator[str]:
    """Yield a report item for each permission, such as `network`, that a demo gained or lost."""
    for name, new_demo in sorted(new.dictionary.demos.items()):
        old_demo = old.dictionary.demos.get(name)
        old_permissions = _permissions_of(old_demo) if old_demo else []
        new_permissions = _permissions_of(new_demo)
        for permission in new_permissions:
            if permission not in old_permissions:
                yield f"{code_span(name)} **now has** {code_span(permission)}"
        for permission in old_permissions:
            if permission not in new_permissions:
                yield f"{code_span(name)} no longer has {code_span(permission)}"


def demo_changes(old: Context, new: Context) -> Iterator[str]:
    """Yield a report item for each demo that was added or removed, or whose definition changed."""
    for name, old_demo, new_demo in values_by_key(old.dictionary.demos, new.dictionary.demos):
        if not old_demo:
            yield f"{code_span(name)}: added"
            continue
        if not new_demo:
            yield f"{code_span(name)}: **gone**"
            continue

        phrases = []
        for label, change in changed_keys(_compared_properties(old_demo), _compared_properties(new_demo)):
            phrases.append(f"its {label} {change}")
        for path, change in changed_keys(old_demo.inputs, new_demo.inputs):
            phrases.append(f"the input {code_span(path)} {change}")
        if phrases:
            yield f"{code_span(name)}: {', '.join(phrases)}"


def output_changes(old: Context, new: Context) -> Iterator[str]:
    """Yield a report item for each change in what a demo prints, displays or writes."""
    old_results, new_results = old.evidence.results, new.evidence.results
    for name in sorted(old_results.keys() & new_results.keys()):
        if old_results[name] is new_results[name]:  # Both versions share one run.
            continue
        varying_blocks = old.dictionary.demos[name].varies | new.dictionary.demos[name].varies
        old_blocks = _non_varying_results(name, old, varying_blocks)
        new_blocks = _non_varying_results(name, new, varying_blocks)

        diff_lines = changed_lines(
            _printed_lines(old_blocks), _printed_lines(new_blocks), most=MAX_COMPARED_LINES
        )
        if diff_lines:
            yield f"{code_span(name)} prints something else" + code_block(diff_lines, language="diff")
        for label, change in changed_keys(_files_and_displays(old_blocks), _files_and_displays(new_blocks)):
            yield f"{code_span(name)}: {label} {change}"


def _permissions_of(demo: Demo) -> list[str]:
    """Return a line for each `network`, `reads`, `outputs` and `varies` value that a demo sets."""
    permissions = []
    if demo.policy.network:
        permissions.append("network: true")
    permissions += [f"reads: {path}" for path in demo.policy.reads]
    if demo.outputs is not None:
        permissions += [f"outputs: {pattern}" for pattern in demo.outputs]
    permissions += [f"varies: {block}" for block in sorted(demo.varies)]
    return permissions


def _compared_properties(demo: Demo) -> dict[str, object]:
    """Return the properties of a demo that are compared, keyed by their names in the report."""
    job = job_for(demo)
    return {
        "code": job.script,
        "title": demo.title.text if demo.title else None,
        "packages": job.requirements,
        "style": "notebook" if job.is_notebook else "script",
        "limits": job.limits,
        "place": demo.path,
    }


def _non_varying_results(
    demo_name: str, context: Context, varying_blocks: frozenset[str]
) -> list[BlockResult]:
    """Return the results of a demo's blocks, except for those whose names are in `varying_blocks`."""
    blocks = context.dictionary.demos[demo_name].script.blocks
    results = context.evidence.results[demo_name].blocks
    return [result for block, result in zip(blocks, results, strict=True) if block.name not in varying_blocks]


def _printed_lines(blocks: list[BlockResult]) -> list[str]:
    """Return the lines of plain-text output, including values that a notebook displays as text."""
    lines = []
    for block in blocks:
        for output in block.outputs:
            if _is_plain_text(output):
                screen_text = on_screen(str(output.data["text/plain"]))
                lines += screen_text.splitlines()
    return lines


def _is_plain_text(output: Output) -> bool:
    """Return whether an output has no other form than plain text."""
    return output.data.keys() == {"text/plain"}


def _files_and_displays(blocks: list[BlockResult]) -> dict[str, object]:
    """Return the content of each file and rich display, keyed by a label such as "figure 2"."""
    content_by_label: dict[str, object] = {}
    display_counts = Counter[str]()
    for block in blocks:
        for path, content in block.files.items():
            mime_type, _ = guess_type(path)
            kind = "figure" if _is_image_type(mime_type) else "file"
            content_by_label[f"the {kind} {code_span(path)}"] = content
        for display in block.displays:
            if _is_plain_text(display):
                continue
            has_image = any(_is_image_type(mime_type) for mime_type in display.data)
            kind = "figure" if has_image else "display"
            display_counts[kind] += 1
            content_by_label[f"{kind} {display_counts[kind]}"] = display.data
    return content_by_label


def _is_image_type(mime_type: str | None) -> bool:
    return mime_type is not None and mime_type.startswith("image/")
