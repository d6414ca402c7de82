"""The steps before publishing, joined: read, run, render."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from site_gen import layout
from site_gen.problems import Problem, Problems, UsageError, suggestion
from site_gen.read.dictionary import Reader
from site_gen.read.import_record import ImportTrial, changed_sources
from site_gen.read.model import Demo, DemoDefaults, Dictionary
from site_gen.read.placeholders import with_placeholders
from site_gen.render.book_files import outdated_numbers, outdated_pictures
from site_gen.render.model import Settings
from site_gen.render.site import Site
from site_gen.run.environment.interpreter import installation_cache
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


@dataclass(frozen=True)
class Preview:
    """A preview shows drafts, goes on in spite of problems, and does not wait long for demos."""

    reader: Reader
    wait_seconds: float  # The seconds to wait for the demos that an edit starts.


def check(root: Path, settings: Settings, import_trial: ImportTrial | None = None) -> Dictionary:
    """Return the dictionary, or raise all problems that show without running a demo, in drafts too."""
    reader = Reader(root)
    dictionary, problems = _read(reader, settings, import_trial, with_drafts=False)
    if dictionary.drafts or any(each.drafts for each in dictionary.translations.values()):
        problems += _read(reader, settings, import_trial, with_drafts=True)[1]
    if problems := [*problems, *missing_imports(dictionary)]:
        raise Problems(problems)
    return replace(
        dictionary, warnings=(*dictionary.warnings, *Site(dictionary, settings, Runs()).warnings())
    )


def make(
    runner: Runner,
    settings: Settings,
    preview: Preview | None = None,
    refresh_network: bool = False,
    import_trial: ImportTrial | None = None,
) -> Rendered:
    """Read the dictionary, run its demos and return the site, or raise all problems that stop a build."""
    reader = (
        preview.reader if preview else Reader(runner.root, installation_cache(runner.root / layout.SCRIPTS))
    )
    dictionary, problems = _read(
        reader, settings, import_trial, with_drafts=bool(preview), is_preview=bool(preview)
    )
    # A missing import alone holds up no other demo: its run will tell of it, beside their failures.
    if problems:
        problems += missing_imports(dictionary)
        if not preview:
            raise Problems(problems)
        dictionary = with_placeholders(dictionary, problems)

    def force(demo: Demo) -> bool:
        return refresh_network and demo.policy.network

    demos = dictionary.demos.values()
    if preview:
        runs = runner.run(demos, force, preview.wait_seconds)
    else:
        runs = runner.run(demos, force)
    if preview or not runs.problems:
        runs = with_variants(runs, demos, runner, force, waits=not preview)
    runner.drop_unwanted()
    site = Site(dictionary, settings, runs)
    # A preview does not show the book, so the book's numbers do not hold it up.
    numbers = () if preview else outdated_numbers(dictionary, runs.results)
    if later := [*problems_after(runs, site), *numbers]:
        if not preview:
            raise Problems(later)
        site = Site(dictionary := with_placeholders(dictionary, later), settings, runs)
    dictionary = replace(dictionary, warnings=(*dictionary.warnings, *site.warnings()))
    return Rendered(dictionary, runs, site, (*problems, *later))


def problems_after(runs: Runs, site: Site) -> list[Problem]:
    """Return all problems that stop a build once its demos have run."""
    return [*runs.problems, *site.problems(), *outdated_pictures(site.original.dictionary, runs.results)]


def _read(
    reader: Reader,
    settings: Settings,
    import_trial: ImportTrial | None,
    with_drafts: bool,
    is_preview: bool = False,
) -> tuple[Dictionary, list[Problem]]:
    """Return the dictionary, and the problems that show before any demo runs.

    With `is_preview`, the site's own problems, such as dead links, are looked for only if there are others.
    """
    dictionary, problems = reader.read(settings.demos, with_drafts)
    problems += changed_sources(dictionary.root, dictionary.latex_records, import_trial)
    # A site without results knows most of its addresses, so dead links can show before any demo runs.
    if problems or not is_preview:
        problems += Site(dictionary, settings, Runs()).problems()
    return dictionary, problems


def select(root: Path, defaults: DemoDefaults, names: Collection[str]) -> list[Demo]:
    """Return the demos with these names or paths, or all published demos if no name is given.

    Problems in the dictionary are raised only if no name is given or a name is unknown.
    """
    dictionary, problems = Reader(root).read(defaults, with_drafts=bool(names))
    wanted = [Path(name).name.removesuffix(".py").removesuffix(".ipynb") for name in names] or list(
        dictionary.demos
    )
    unknown = [name for name in wanted if name not in dictionary.demos]
    if problems and (unknown or not names):
        raise Problems(problems)
    if unknown:
        name = unknown[0]
        is_unlisted = any(Path(script).stem == name for script in dictionary.unused_scripts)
        fix = "; list it under 'demos' in an entry" if is_unlisted else suggestion(name, dictionary.demos)
        raise UsageError(f"no entry has a demo called '{name}'{fix}")
    return [dictionary.demos[name] for name in dict.fromkeys(wanted)]
