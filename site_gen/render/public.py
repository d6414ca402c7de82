"""Decides what a reader may see of a run. A site, its downloads and `diff` are given nothing else.

Three things are kept from readers: the files that a demo does not offer, the results of a block whose output
a tag removes, and the text of an error that may quote private data.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from posixpath import normpath, splitext

from site_gen.problems import Place, Problem, indented_list, suggestion
from site_gen.read.model import Demo, Dictionary
from site_gen.run.failures import problems_of
from site_gen.run.result import BlockResult, Failure, Output, Result
from site_gen.run.runner import Runs
from site_gen.run.worker.protocol import ERROR, ERROR_CLASS, PICTURES, PLOTLY_SCRIPT, SAVED_AS

SECRET_FAILURE = "this demo fails; its messages may hold what the site hides, so build it to read them"

Filter = Callable[[Demo, Result], Result]


def public_runs(dictionary: Dictionary, runs: Runs) -> Runs:
    """Return the runs with only what a reader may see."""
    return _filtered(dictionary, runs, _public_result, _public_variant)


def runs_with_offered_files(dictionary: Dictionary, runs: Runs) -> Runs:
    """Return the runs without the files that their demos do not offer, but with all other output."""
    return _filtered(dictionary, runs, _with_offered_files, _with_offered_files)


def public_problems(dictionary: Dictionary, runs: Runs) -> list[Problem]:
    """Return the problems of some runs, without the messages of a demo that hides data or output."""
    secret: set[Problem] = set()
    for name, result in runs.results.items():
        demo = dictionary.demos[name]
        if demo.policy.reads or _removed_blocks(demo):
            secret.update(problems_of(demo, result, dictionary.root))
    return [Problem(each.place, SECRET_FAILURE) if each in secret else each for each in runs.problems]


def unwritten_outputs(demo: Demo, result: Result) -> Iterator[Problem]:
    """Yield a problem for each of a demo's `outputs` that matches no file which it wrote."""
    paths: list[str] = []
    for block in result.blocks:
        paths += [*block.files, *block.held_back]
    for pattern in demo.outputs or ():
        if not any(_matches(path, pattern) for path in paths):
            fix = suggestion(pattern, paths, "outputs are relative to the script")
            yield Problem(pattern.place, f"{demo.path} writes no file that matches {pattern}{fix}")


def held_back_warnings(demo: Demo, result: Result) -> Iterator[Problem]:
    """Yield a warning that names the files which are held back only because the demo has `reads`."""
    if demo.outputs is not None:
        return
    paths: list[str] = []
    for block in result.blocks:
        paths += [path for path in block.held_back if not _is_offered(path, demo, result)]
    if paths:
        yield Problem(
            Place(demo.path),
            f"this demo has 'reads', so the site does not offer these files:{indented_list(paths, most=10)}\n"
            f"to offer some, list them in its options in the entry '{demo.entries[0]}': outputs: [NAME, …]",
        )


def _filtered(dictionary: Dictionary, runs: Runs, for_default: Filter, for_variant: Filter) -> Runs:
    """Return the runs with one filter applied to each default run, and another to each variant."""
    demos = dictionary.demos
    results = {name: for_default(demos[name], result) for name, result in runs.results.items()}
    variants = {}
    for name, by_choice in runs.variants.items():
        variants[name] = {choice: for_variant(demos[name], result) for choice, result in by_choice.items()}
    return replace(runs, results=results, variants=variants)


def _public_result(demo: Demo, result: Result) -> Result:
    """Return what a reader may see of a demo's default run."""
    result = _with_offered_files(demo, result)
    removed = _removed_blocks(demo)
    if not removed:
        return result
    # A removed block can save a figure that another block shows.
    shown_files: set[str | bytes | None] = set()
    for index, block in enumerate(result.blocks):
        if index not in removed:
            shown_files.update(output.data.get(SAVED_AS) for output in block.outputs)
    blocks = list(result.blocks)
    for index in removed:
        blocks[index] = _emptied(blocks[index], shown_files)
    failure = result.failure
    if failure and failure.block in removed:
        failure = _without_message(failure)
    return replace(result, blocks=tuple(blocks), failure=failure)


def _public_variant(demo: Demo, result: Result) -> Result:
    """Return what a reader may see of a variant, whose errors may quote data that no author has seen."""
    result = _public_result(demo, result)
    if not demo.policy.reads:
        return result
    blocks = [
        replace(block, outputs=tuple(map(_without_error_text, block.outputs))) for block in result.blocks
    ]
    if not result.failure:
        return replace(result, blocks=tuple(blocks))
    # `sys.exit("…")` and a child process print their errors.
    failed = blocks[result.failure.block]
    blocks[result.failure.block] = replace(failed, outputs=tuple(failed.displays))
    return replace(result, blocks=tuple(blocks), failure=_without_message(result.failure))


def _removed_blocks(demo: Demo) -> set[int]:
    """Return the indexes of the blocks whose output a tag removes."""
    return {index for index, block in enumerate(demo.script.blocks) if block.output_visibility == "removed"}


def _emptied(block: BlockResult, shown_files: set[str | bytes | None]) -> BlockResult:
    """Return a removed block's result, with only what the page needs for other blocks and for claims."""
    plotly_scripts = []
    for output in block.outputs:
        if PLOTLY_SCRIPT in output.data:
            plotly_scripts.append(Output({PLOTLY_SCRIPT: output.data[PLOTLY_SCRIPT]}))
    files = {path: content for path, content in block.files.items() if path in shown_files}
    removed_files = [path for path in block.files if path not in files]
    return BlockResult(
        outputs=tuple(plotly_scripts),
        files=files,
        held_back=(*block.held_back, *removed_files),
        hidden_checks=block.checks,
        raised=block.raised,
    )


def _without_message(failure: Failure) -> Failure:
    """Return a failure that names only its exception's class. Any other failure is in our own words."""
    return replace(failure, summary=failure.exception or failure.summary, traceback="")


def _without_error_text(output: Output) -> Output:
    if ERROR not in output.data:
        return output
    return replace(output, data={ERROR: output.data[ERROR_CLASS]})


def _is_offered(path: str, demo: Demo, result: Result) -> bool:
    if demo.outputs is not None:
        return any(_matches(path, pattern) for pattern in demo.outputs)
    # Any other file could be a copy of the private data that the demo reads.
    return not demo.policy.reads or path in result.figure_files


def _with_offered_files(demo: Demo, result: Result) -> Result:
    """Return a result in which the files that the demo does not offer are held back."""
    private = {}
    for block in result.blocks:
        for path, content in block.files.items():
            if not _is_offered(path, demo, result):
                private[path] = content
    if not private:
        return result
    blocks = []
    for block in result.blocks:
        outputs = tuple(_with_picture(output, private) for output in block.outputs)
        offered = {path: content for path, content in block.files.items() if path not in private}
        held_back = tuple(path for path in block.files if path in private)
        blocks.append(replace(block, outputs=outputs, files=offered, held_back=held_back))
    return replace(result, blocks=tuple(blocks))


def _with_picture(output: Output, private: dict[str, bytes]) -> Output:
    """Return a display that no longer needs a private file. A figure is shown even if its file is private."""
    path = str(output.data.get(SAVED_AS))
    _, suffix = splitext(path)
    mime_type = PICTURES.get(suffix.lower())
    if not mime_type or path not in private:
        return output
    return replace(output, data={mime_type: private[path]} | output.data)


def _matches(path: str, pattern: str) -> bool:
    """Return whether a glob matches a file or a folder above it. Only `**` reaches into subfolders."""
    normalized = normpath(pattern.strip().replace("\\", "/"))
    return _match_parts(path.split("/"), normalized.split("/"))


def _match_parts(names: Sequence[str], patterns: Sequence[str]) -> bool:
    if not patterns:
        return True
    if not names:
        return False
    if patterns[0] == "**":
        return any(_match_parts(names[start:], patterns[1:]) for start in range(len(names)))
    is_match = names[0] == patterns[0] or fnmatchcase(names[0], patterns[0])
    return is_match and _match_parts(names[1:], patterns[1:])
