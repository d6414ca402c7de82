"""Puts the report together, with what a reviewer must not miss at its top."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from site_gen.diff import built_files, demos, entries
from site_gen.diff.checks import Checks
from site_gen.diff.expected import expected_site
from site_gen.diff.markdown import code, fenced, section
from site_gen.diff.revision import commit_named
from site_gen.pipeline import as_reported, problems_after
from site_gen.problems import Problem, Problems, SiteGenError
from site_gen.publish.checkout import dictionary_at
from site_gen.publish.mkdocs.config import settings_in
from site_gen.read.dictionary import read_dictionary
from site_gen.read.import_record import changed_sources, records
from site_gen.render.public import public_problems
from site_gen.render.site import Site
from site_gen.run.runner import Runner, Runs


def diff(runner: Runner, revision: str, import_changes: Callable[[Path], object]) -> list[str]:
    """Return the lines of a Markdown report on what the working tree changes since a revision.

    The revision's LaTeX is imported with `import_changes`, since a workflow does not commit its imports.
    """
    with dictionary_at(runner.root, commit_named(runner.root, revision)) as folder:
        after, runs, problems = _site(runner.root, runner)
        try:
            if any(changed_sources(folder, records(folder))):
                import_changes(folder)
            before, _, old_problems = _site(folder, runner)
        except Problems as found:
            raise SiteGenError(
                f"{revision} does not build, so there is nothing to compare:\n{found}"
            ) from None
        old, new = before.original, after.original
        checks = Checks(old, new)
        both_build = not problems and not old_problems
        lines = [
            *section("The working tree does not build", _listed(problems)),
            *section(f"{code(revision)} does not build", _listed(old_problems)),
            *section("What demos may do", demos.rights(old, new)),
            *section("Checks", checks.changes()),
            *section("Claims", entries.claims(before, after, checks)),
            *section("Quoted values", entries.values(before, after)),
            *section("Entries", entries.entries(before, after)),
            *section("Demos", demos.demos(old, new)),
            *section("Figures and outputs", demos.outputs(old, new)),
        ]
        if both_build:
            expected = expected_site(before, after, runs) if lines else None
            lines += section("Addresses", built_files.changes(before, after, expected))
    if not lines:
        return [f"Nothing on the site changes since {code(revision)}."]
    return [f"## Changes to the site since {code(revision)}", *lines]


def _site(folder: Path, runner: Runner) -> tuple[Site, Runs, list[Problem]]:
    """Run the demos of the dictionary in a folder, and return its site, its runs and its problems.

    A failed run leaves the rest to compare. Problems in reading are raised, since an unreadable file would
    look like a deleted one.
    """
    settings = settings_in(folder)
    dictionary, problems = read_dictionary(folder, settings.demos)
    if problems:
        raise Problems(as_reported(problems, dictionary))
    runs = runner.run(dictionary.demos.values())
    # A workflow publishes the report, so it may show only what is public of a failure.
    runs = replace(runs, problems=tuple(public_problems(dictionary, runs)))
    site = Site(dictionary, settings, runs)
    problems = as_reported(problems_after(runs, site), dictionary)
    return site, runs, sorted(set(problems))


def _listed(problems: list[Problem]) -> Iterator[str]:
    """Return a Markdown item for each problem."""
    return (code(problem.place) + fenced(problem.message.splitlines()) for problem in problems)
