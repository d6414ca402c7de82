"""The runs as a reader may see them. A site, its downloads and `diff` are given nothing else."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from site_gen.problems import Place, Problem, indented_list, suggestion
from site_gen.read.model import Demo, Dictionary
from site_gen.render.results.privacy import (
    Privacy,
    matches_glob,
)
from site_gen.run.failures import problems_of
from site_gen.run.result import Result
from site_gen.run.runner import Runs

SECRET_FAILURE = "this demo fails; its messages may hold what the site hides, so build it to read them"

Filter = Callable[[Privacy, Result], Result]


def privacy_of(demo: Demo) -> Privacy:
    blocks = enumerate(demo.script.blocks)
    removed = tuple(index for index, block in blocks if block.output_visibility == "removed")
    outputs = None if demo.outputs is None else tuple(map(str, demo.outputs))
    return Privacy(removed, outputs, reads_private_data=bool(demo.policy.reads))


def public_runs(dictionary: Dictionary, runs: Runs) -> Runs:
    """Return the runs with only what a reader may see."""
    return _filtered(dictionary, runs, Privacy.public_result, Privacy.public_variant)


def runs_with_offered_files(dictionary: Dictionary, runs: Runs) -> Runs:
    """Return the runs without the files that their demos do not offer, but with all other output."""
    return _filtered(dictionary, runs, Privacy.with_offered_files, Privacy.with_offered_files)


def public_problems(dictionary: Dictionary, runs: Runs) -> list[Problem]:
    """Return the problems of some runs, without the messages of a demo that hides data or output."""
    secret: set[Problem] = set()
    for name, result in runs.results.items():
        demo = dictionary.demos[name]
        if demo.policy.reads or privacy_of(demo).removed_blocks:
            secret.update(problems_of(demo, result, dictionary.root))
    return [
        Problem(problem.place, SECRET_FAILURE) if problem in secret else problem for problem in runs.problems
    ]


def unwritten_outputs(demo: Demo, result: Result) -> Iterator[Problem]:
    """Yield a problem for each of a demo's `outputs` that matches no file which it wrote."""
    paths: list[str] = []
    for block in result.blocks:
        paths += [*block.files, *block.held_back]
    for pattern in demo.outputs or ():
        if not any(matches_glob(path, pattern) for path in paths):
            fix = suggestion(pattern, paths, "outputs are relative to the script")
            yield Problem(pattern.place, f"{demo.path} writes no file that matches {pattern}{fix}")


def held_back_warnings(demo: Demo, result: Result) -> Iterator[Problem]:
    """Yield a warning that names the files which are held back only because the demo has `reads`."""
    if demo.outputs is not None:
        return
    paths: list[str] = []
    for block in result.blocks:
        paths += [path for path in block.held_back if not privacy_of(demo).offers(path, result)]
    if paths:
        yield Problem(
            Place(demo.path),
            f"this demo has 'reads', so the site does not offer these files:{indented_list(paths, most=10)}\n"
            f"to offer some, list them in its options in the entry '{demo.entries[0]}': outputs: [NAME, …]",
        )


def _filtered(dictionary: Dictionary, runs: Runs, for_default: Filter, for_variant: Filter) -> Runs:
    """Return the runs with one filter applied to each default run, and another to each variant."""
    results, variants = {}, {}
    for name, result in runs.results.items():
        results[name] = for_default(privacy_of(dictionary.demos[name]), result)
    for name, by_choice in runs.variants.items():
        privacy = privacy_of(dictionary.demos[name])
        variants[name] = {choice: for_variant(privacy, result) for choice, result in by_choice.items()}
    return replace(runs, results=results, variants=variants)
