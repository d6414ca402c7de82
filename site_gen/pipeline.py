"""The steps before publishing, joined: read, run, render."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from site_gen.book import book_problems
from site_gen.problems import Problem, Problems
from site_gen.read.dictionary import Reader
from site_gen.read.latex_origins import at_latex_lines
from site_gen.read.model import Demo, Dictionary
from site_gen.read.placeholders import with_placeholders
from site_gen.render.model import Settings
from site_gen.render.outline import link_problems
from site_gen.render.site import Site
from site_gen.run.failures import missing_imports
from site_gen.run.runner import Runner, Runs
from site_gen.run.variants import with_variants


@dataclass(frozen=True)
class Rendered:
    """The outcome of reading a dictionary, running its demos and rendering its site."""

    dictionary: Dictionary
    runs: Runs
    site: Site
    problems: tuple[Problem, ...] = ()  # Only a preview goes on in spite of problems.


def check(root: Path, settings: Settings) -> Dictionary:
    """Return the dictionary without its drafts, or raise all problems that show without running a demo.

    The dictionary is checked as a build reads it, and then again with its drafts if it has any.
    """
    reader = Reader(root)
    dictionary, problems = reader.read(settings.demos, with_drafts=False)
    problems += link_problems(dictionary, settings)

    languages = [dictionary, *dictionary.translations.values()]
    has_drafts = any(language.drafts for language in languages)
    if has_drafts:
        dictionary_with_drafts, problems_with_drafts = reader.read(settings.demos, with_drafts=True)
        problems += problems_with_drafts
        problems += link_problems(dictionary_with_drafts, settings)

    problems += _problems_foreseen_without_runs(dictionary)
    if problems:
        raise Problems(as_reported(problems, dictionary))
    site_without_results = Site(dictionary, settings, Runs())
    return _with_warnings(dictionary, site_without_results)


def build(runner: Runner, settings: Settings, refresh_network: bool = False) -> Rendered:
    """Read the dictionary, run its demos and return the site, or raise all problems that stop a build.

    With `refresh_network`, the demos that use the network run again even if their results are cached.
    """
    reader = Reader(runner.root)
    dictionary, problems = reader.read(settings.demos, with_drafts=False)
    problems += link_problems(dictionary, settings)
    if problems:
        # No demo will run, so we report now as much as we can of what the runs would have shown.
        problems += _problems_foreseen_without_runs(dictionary)
        raise Problems(as_reported(problems, dictionary))

    def must_run_again(demo: Demo) -> bool:
        """Return whether a demo has to run even if its result is cached."""
        return refresh_network and demo.policy.network

    demos = dictionary.demos.values()
    runs = runner.run(demos, force=must_run_again)
    if not runs.problems:
        # Each demo also runs with the other values of its parameters, and a build waits for these runs.
        runs = with_variants(runs, demos, runner, force=must_run_again, wait_for_all=True)

    site = Site(dictionary, settings, runs)
    problems = problems_after_runs(runs, site, compare_book_numbers=True)
    if problems:
        raise Problems(as_reported(problems, dictionary))
    return Rendered(_with_warnings(dictionary, site), runs, site)


def preview(runner: Runner, settings: Settings, reader: Reader, wait_seconds: float) -> Rendered:
    """Return the site with its drafts, and with a placeholder for each part that has a problem.

    The demos that this call starts get `wait_seconds` to finish, and the site lacks the results of the rest.
    """
    dictionary, problems = reader.read(settings.demos, with_drafts=True)
    if problems:
        # An entry's broken links and missing modules must be found before a placeholder replaces it.
        problems += link_problems(dictionary, settings)
        problems += missing_imports(dictionary)
        dictionary = with_placeholders(dictionary, problems)

    demos = dictionary.demos.values()
    runs = runner.run(demos, wait_seconds=wait_seconds)
    # The runs with other values of the demos' parameters go on in the background.
    runs = with_variants(runs, demos, runner, force=_never_force, wait_for_all=False)
    runner.drop_unwanted()  # This stops the runs that only an earlier preview asked for.

    site = Site(dictionary, settings, runs)
    later_problems = problems_after_runs(runs, site)
    if later_problems:
        dictionary = with_placeholders(dictionary, later_problems)
        site = Site(dictionary, settings, runs)

    all_problems = as_reported([*problems, *later_problems], dictionary)
    return Rendered(_with_warnings(dictionary, site), runs, site, tuple(all_problems))


def problems_after_runs(runs: Runs, site: Site, compare_book_numbers: bool = False) -> list[Problem]:
    """Return the problems of a site whose demos have run: failed runs, false claims and broken links.

    With `compare_book_numbers`, the numbers in an imported LaTeX book must also agree with the results.
    """
    problems = [*runs.problems, *site.problems()]
    problems += book_problems(site.original.dictionary, runs.results, compare_book_numbers)
    return problems


def as_reported(problems: Iterable[Problem], dictionary: Dictionary) -> list[Problem]:
    """Return the problems at the places where the author works, which for imported text is the LaTeX."""
    return at_latex_lines(problems, dictionary.root, dictionary.latex_origins)


def _with_warnings(dictionary: Dictionary, site: Site) -> Dictionary:
    """Return the dictionary with the warnings about its theme and its site added to its own."""
    theme_warnings = site.original.settings.theme_warnings
    content_warnings = as_reported([*dictionary.warnings, *site.warnings()], dictionary)
    return replace(dictionary, warnings=(*theme_warnings, *content_warnings))


def _problems_foreseen_without_runs(dictionary: Dictionary) -> list[Problem]:
    """Return the outdated LaTeX imports and missing modules, which a build finds during or after its runs."""
    return [*book_problems(dictionary, results={}), *missing_imports(dictionary)]


def _never_force(_demo: Demo) -> bool:
    """Return False, as the `force` of a run that may reuse every cached result."""
    return False
