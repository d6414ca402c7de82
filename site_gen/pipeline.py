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
    """Return the dictionary, or raise all problems that show without running a demo, in drafts too."""
    reader = Reader(root)
    dictionary, problems = reader.read(settings.demos, with_drafts=False)
    problems += link_problems(dictionary, settings)
    languages = [dictionary, *dictionary.translations.values()]
    if any(language.drafts for language in languages):
        with_drafts, problems_with_drafts = reader.read(settings.demos, with_drafts=True)
        problems += problems_with_drafts
        problems += link_problems(with_drafts, settings)
    problems += book_problems(dictionary, results={})
    problems += missing_imports(dictionary)
    if problems:
        raise Problems(as_reported(problems, dictionary))
    return _with_warnings(dictionary, Site(dictionary, settings, Runs()))


def build(runner: Runner, settings: Settings, refresh_network: bool = False) -> Rendered:
    """Read the dictionary, run its demos and return the site, or raise all problems that stop a build."""
    dictionary, problems = Reader(runner.root).read(settings.demos, with_drafts=False)
    problems += link_problems(dictionary, settings)
    # A missing import alone holds up no other demo: its run will tell of it, beside their failures.
    if problems:
        problems += book_problems(dictionary, results={})
        problems += missing_imports(dictionary)
        raise Problems(as_reported(problems, dictionary))

    def force(demo: Demo) -> bool:
        return refresh_network and demo.policy.network

    demos = dictionary.demos.values()
    runs = runner.run(demos, force)
    if not runs.problems:
        runs = with_variants(runs, demos, runner, force, waits=True)
    site = Site(dictionary, settings, runs)
    problems = problems_after(runs, site, with_numbers=True)
    if problems:
        raise Problems(as_reported(problems, dictionary))
    return Rendered(_with_warnings(dictionary, site), runs, site)


def preview(runner: Runner, settings: Settings, reader: Reader, wait_seconds: float) -> Rendered:
    """Return the site with its drafts, and with a placeholder for each part that has a problem.

    The demos that this call starts get `wait_seconds` to finish, and the site lacks the results of the rest.
    """
    dictionary, problems = reader.read(settings.demos, with_drafts=True)
    if problems:
        problems += link_problems(dictionary, settings)
        problems += missing_imports(dictionary)
        dictionary = with_placeholders(dictionary, problems)

    demos = dictionary.demos.values()
    runs = runner.run(demos, wait_seconds=wait_seconds)
    runs = with_variants(runs, demos, runner, force=lambda _: False, waits=False)
    runner.drop_unwanted()
    site = Site(dictionary, settings, runs)
    if later_problems := problems_after(runs, site):
        dictionary = with_placeholders(dictionary, later_problems)
        site = Site(dictionary, settings, runs)
    reported = as_reported([*problems, *later_problems], dictionary)
    return Rendered(_with_warnings(dictionary, site), runs, site, tuple(reported))


def problems_after(runs: Runs, site: Site, with_numbers: bool = False) -> list[Problem]:
    """Return the problems of a site whose demos have run. `book_problems` explains `with_numbers`."""
    problems = [*runs.problems, *site.problems()]
    problems += book_problems(site.original.dictionary, runs.results, with_numbers)
    return problems


def as_reported(problems: Iterable[Problem], dictionary: Dictionary) -> list[Problem]:
    """Return the problems at the places where the author works, which for imported text is the LaTeX."""
    return at_latex_lines(problems, dictionary.root, dictionary.latex_origins)


def _with_warnings(dictionary: Dictionary, site: Site) -> Dictionary:
    warnings = as_reported([*dictionary.warnings, *site.warnings()], dictionary)
    return replace(dictionary, warnings=(*site.original.settings.theme_warnings, *warnings))
