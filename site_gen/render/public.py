"""Decides which of the files that a demo wrote are public. A site is given no others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from posixpath import normpath, splitext

from site_gen.problems import Place, Problem, indented_list, suggestion
from site_gen.read.model import Demo, Dictionary
from site_gen.run.result import Output, Result
from site_gen.run.runner import Runs
from site_gen.run.worker.protocol import PICTURES, SAVED_AS


def public_runs(dictionary: Dictionary, runs: Runs) -> Runs:
    """Return the runs without the files that their demos do not offer."""
    demos = dictionary.demos
    results = {name: _public_result(demos[name], result) for name, result in runs.results.items()}
    variants = {
        name: {choice: _public_result(demos[name], result) for choice, result in by_choice.items()}
        for name, by_choice in runs.variants.items()
    }
    return replace(runs, results=results, variants=variants)


def unwritten_outputs(demo: Demo, result: Result) -> Iterator[Problem]:
    """Yield a problem for each of a demo's `outputs` that matches no file which it wrote."""
    written = [path for block in result.blocks for path in (*block.files, *block.held_back)]
    for pattern in demo.outputs or ():
        if not any(_matches(path, pattern) for path in written):
            fix = suggestion(pattern, written, "outputs are relative to the script")
            yield Problem(pattern.place, f"{demo.path} writes no file that matches {pattern}{fix}")


def held_back_warnings(demo: Demo, result: Result) -> Iterator[Problem]:
    """Yield a warning that names the files which are held back only because the demo has `reads`."""
    if demo.outputs is None and (paths := [path for block in result.blocks for path in block.held_back]):
        yield Problem(
            Place(demo.path),
            f"this demo has 'reads', so the site does not offer these files:{indented_list(paths, most=10)}\n"
            f"to offer some, list them in its options in the entry '{demo.entries[0]}': outputs: [NAME, …]",
        )


def _is_offered(path: str, demo: Demo, result: Result) -> bool:
    if demo.outputs is not None:
        return any(_matches(path, pattern) for pattern in demo.outputs)
    # Any other file could be a copy of the private data that the demo reads.
    return not demo.policy.reads or path in result.figure_files


def _public_result(demo: Demo, result: Result) -> Result:
    files = {path: content for block in result.blocks for path, content in block.files.items()}
    private = {path: content for path, content in files.items() if not _is_offered(path, demo, result)}
    if not private:
        return result
    blocks = (
        replace(
            block,
            outputs=tuple(_with_picture(output, private) for output in block.outputs),
            files={path: content for path, content in block.files.items() if path not in private},
            held_back=tuple(path for path in block.files if path in private),
        )
        for block in result.blocks
    )
    return replace(result, blocks=tuple(blocks))


def _with_picture(output: Output, private: dict[str, bytes]) -> Output:
    """Return a display that no longer needs a private file. A figure is shown even if its file is private."""
    path = str(output.data.get(SAVED_AS))
    kind = PICTURES.get(splitext(path)[1].lower())
    return replace(output, data={kind: private[path]} | output.data) if kind and path in private else output


def _matches(path: str, pattern: str) -> bool:
    """Return whether a glob matches a file or a folder above it. Only `**` reaches into subfolders."""
    return _match_parts(path.split("/"), normpath(pattern.strip().replace("\\", "/")).split("/"))


def _match_parts(names: Sequence[str], patterns: Sequence[str]) -> bool:
    if not patterns or not names:
        return not patterns
    if patterns[0] == "**":
        return any(_match_parts(names[start:], patterns[1:]) for start in range(len(names)))
    is_match = names[0] == patterns[0] or fnmatchcase(names[0], patterns[0])
    return is_match and _match_parts(names[1:], patterns[1:])
