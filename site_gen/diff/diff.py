"""Puts the report together, with what a reviewer must not miss at its top."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from site_gen.diff.built_files import address_changes
from site_gen.diff.checks import Checks
from site_gen.diff.demos import demo_changes, output_changes, permission_changes
from site_gen.diff.entries import claim_changes, entry_changes, value_changes
from site_gen.diff.expected import expected_site
from site_gen.diff.markdown import code_block, code_span, section
from site_gen.diff.revision import resolve_commit
from site_gen.pipeline import as_reported, problems_after_runs
from site_gen.problems import Problem, Problems, SiteGenError
from site_gen.publish.checkout import dictionary_at
from site_gen.publish.mkdocs.config import settings_in
from site_gen.read.dictionary import read_dictionary
from site_gen.read.import_record import read_records, reasons_to_import
from site_gen.render.public import public_problems
from site_gen.render.site import Site
from site_gen.run.runner import Runner, Runs


def diff(runner: Runner, revision: str, import_changes: Callable[[Path], object]) -> list[str]:
    """Return the lines of a Markdown report on what the working tree changes since a revision.

    `import_changes` imports the changed LaTeX of the dictionary in a folder.
    """
    commit = resolve_commit(runner.root, revision)
    with dictionary_at(runner.root, commit) as old_folder:
        new_site, new_runs, new_problems = _load_site(runner.root, runner)
        old_site, old_problems = _load_old_site(old_folder, revision, runner, import_changes)
        lines = [
            *section("The working tree does not build", _problem_items(new_problems)),
            *section(f"{code_span(revision)} does not build", _problem_items(old_problems)),
            *_content_sections(old_site, new_site),
        ]
        if not new_problems and not old_problems:
            lines += _addresses_section(old_site, new_site, new_runs, has_listed_changes=bool(lines))

    if not lines:
        return [f"Nothing on the site changes since {code_span(revision)}."]
    return [f"## Changes to the site since {code_span(revision)}", *lines]


def _load_old_site(
    folder: Path, revision: str, runner: Runner, import_changes: Callable[[Path], object]
) -> tuple[Site, list[Problem]]:
    """Return the site and the problems of the revision in `folder`. Raise an error if it cannot be read."""
    try:
        # A commit may hold LaTeX without its imported entries, since authors can leave importing to CI.
        has_unimported_latex = any(reasons_to_import(folder, read_records(folder)))
        if has_unimported_latex:
            import_changes(folder)
        site, _runs, problems = _load_site(folder, runner)
    except Problems as error:
        raise SiteGenError(f"{revision} does not build, so there is nothing to compare:\n{error}") from None
    return site, problems


def _addresses_section(
    old_site: Site, new_site: Site, new_runs: Runs, *, has_listed_changes: bool
) -> list[str]:
    """Return the report's last section, which lists the built files that are gone, new or changed.

    A changed file is left out if the earlier sections explain its change. To tell which files those are, the
    new site is compared with an expected one, which is the old site with only the new entries and demos.
    """
    expected = expected_site(old_site, new_site, new_runs) if has_listed_changes else None
    return section("Addresses", address_changes(old_site, new_site, expected))


def _content_sections(old_site: Site, new_site: Site) -> list[str]:
    """Return the report's lines on demos and entries, with what a reviewer must not miss first."""
    # Demos are compared in the original language, and prose in all languages.
    old_context, new_context = old_site.original, new_site.original
    checks = Checks(old_context, new_context)
    return [
        *section("What demos may do", permission_changes(old_context, new_context)),
        *section("Checks", checks.changes()),
        *section("Claims", claim_changes(old_site, new_site, checks)),
        *section("Quoted values", value_changes(old_site, new_site)),
        *section("Entries", entry_changes(old_site, new_site)),
        *section("Demos", demo_changes(old_context, new_context)),
        *section("Figures and outputs", output_changes(old_context, new_context)),
    ]


def _load_site(folder: Path, runner: Runner) -> tuple[Site, Runs, list[Problem]]:
    """Run the demos of the dictionary in a folder, and return its site, its runs and its problems."""
    settings = settings_in(folder)
    dictionary, read_problems = read_dictionary(folder, settings.demos)
    if read_problems:  # In the report, an unreadable file would look like a deleted one.
        raise Problems(as_reported(read_problems, dictionary))
    runs = runner.run(dictionary.demos.values())
    # CI publishes the report, so the errors of demos that hide data or output must not be quoted.
    runs = replace(runs, problems=tuple(public_problems(dictionary, runs)))
    site = Site(dictionary, settings, runs)
    problems = as_reported(problems_after_runs(runs, site), dictionary)
    return site, runs, sorted(set(problems))


def _problem_items(problems: list[Problem]) -> Iterator[str]:
    """Yield a report item for each problem: its place, and its message as a code block."""
    for problem in problems:
        yield code_span(problem.place) + code_block(problem.message.splitlines())
