"""The runs as a reader may see them. A site, its downloads and `diff` are given nothing else."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from site_gen.problems import Place, Problem, indented_list, suggestion
from site_gen.read.model import Demo, Dictionary
from site_gen.render.results.privacy import Privacy, matches_glob
from site_gen.run.failures import problems_of
from site_gen.run.result import Result
from site_gen.run.runner import Runs

SECRET_FAILURE = "this demo fails; its messages may hold what the site hides, so build it to read them"

ResultFilter = Callable[[Privacy, Result], Result]


def privacy_of(demo: Demo) -> Privacy:
    """Return the rules for what a reader may see of a demo's output and files."""
    removed_blocks = []
    for index, block in enumerate(demo.script.blocks):
        if block.output_visibility == "removed":
            removed_blocks.append(index)
    output_patterns = None
    if demo.outputs is not None:
        output_patterns = tuple(str(pattern) for pattern in demo.outputs)
    return Privacy(tuple(removed_blocks), output_patterns, reads_private_data=bool(demo.policy.reads))


def public_runs(dictionary: Dictionary, runs: Runs) -> Runs:
    """Return the runs with only what a reader may see."""
    return _filter_runs(dictionary, runs, Privacy.public_result, Privacy.public_variant)


def runs_with_offered_files(dictionary: Dictionary, runs: Runs) -> Runs:
    """Return the runs without the files that their demos do not offer, but with all other output."""
    return _filter_runs(dictionary, runs, Privacy.with_offered_files, Privacy.with_offered_files)


def public_problems(dictionary: Dictionary, runs: Runs) -> list[Problem]:
    """Return the problems of the runs. Those of a demo that hides data or output get a neutral message."""
    problems_to_conceal: set[Problem] = set()
    for name, result in runs.results.items():
        demo = dictionary.demos[name]
        privacy = privacy_of(demo)
        hides_something = privacy.reads_private_data or privacy.removed_blocks
        if hides_something:
            problems_to_conceal.update(problems_of(demo, result, dictionary.root))

    problems = []
    for problem in runs.problems:
        if problem in problems_to_conceal:
            problems.append(Problem(problem.place, SECRET_FAILURE))
        else:
            problems.append(problem)
    return problems


def unwritten_outputs(demo: Demo, result: Result) -> Iterator[Problem]:
    """Yield a problem for each pattern in a demo's option `outputs` that matches no file which it wrote."""
    if not demo.outputs:
        return
    written_paths: list[str] = []
    for block in result.blocks:
        written_paths += [*block.files, *block.unoffered_paths]
    for pattern in demo.outputs:
        if not any(matches_glob(path, pattern) for path in written_paths):
            advice = suggestion(pattern, written_paths, otherwise="outputs are relative to the script")
            yield Problem(pattern.place, f"{demo.path} writes no file that matches {pattern}{advice}")


def held_back_warnings(demo: Demo, result: Result) -> Iterator[Problem]:
    """Yield a warning that names the files which are held back only because the demo has `reads`.

    Such a demo reads private data, and any file that it writes, except a figure, could be a copy of that.
    """
    if not demo.policy.reads:
        return
    if demo.outputs is not None:  # The author has chosen which files to offer.
        return
    private_paths: list[str] = []
    for block in result.blocks:
        # A figure among these paths was held back for another reason: a tag removes its block's output.
        private_paths += [path for path in block.unoffered_paths if path not in result.figure_files]
    if not private_paths:
        return

    file_list = indented_list(private_paths, most=10)
    first_entry = demo.entries[0]
    message = (
        f"this demo has 'reads', so the site does not offer these files:{file_list}\n"
        f"to offer some, list them in its options in the entry '{first_entry}': outputs: [NAME, …]"
    )
    yield Problem(Place(demo.path), message)


def _filter_runs(
    dictionary: Dictionary, runs: Runs, filter_default_run: ResultFilter, filter_variant: ResultFilter
) -> Runs:
    """Return the runs with one filter applied to each default run, and another to each variant."""
    results = {}
    for name, result in runs.results.items():
        privacy = privacy_of(dictionary.demos[name])
        results[name] = filter_default_run(privacy, result)

    variants = {}
    for name, result_by_choice in runs.variants.items():
        privacy = privacy_of(dictionary.demos[name])
        variants[name] = {
            choice: filter_variant(privacy, result) for choice, result in result_by_choice.items()
        }
    return replace(runs, results=results, variants=variants)
