"""The steps before publishing, joined: read, run, render."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import jinja2

from site_gen.limits import Limits
from site_gen.problems import Problems, UsageError, suggestion
from site_gen.read.dictionary import read_dictionary
from site_gen.read.model import Demo, Dictionary
from site_gen.render.evidence import Evidence
from site_gen.render.fit import misfits
from site_gen.render.model import Settings, Site
from site_gen.render.site import prepare, render_site
from site_gen.run.failures import missing_imports
from site_gen.run.runner import Runner, Runs


@dataclass(frozen=True)
class Made:
    dictionary: Dictionary
    runs: Runs
    site: Site


def check(root: Path, settings: Settings) -> Dictionary:
    """Raises all problems that can be found without running a demo."""
    dictionary, problems = read_dictionary(root, settings.limits)
    if problems := [*problems, *misfits(dictionary, settings), *missing_imports(dictionary)]:
        raise Problems(problems)
    return dictionary


def make(runner: Runner, settings: Settings, compiled: jinja2.BytecodeCache) -> Made:
    dictionary, problems = read_dictionary(runner.root, settings.limits)
    # A missing import alone holds up no other demo: its run will tell of it, beside their failures.
    if problems := [*problems, *misfits(dictionary, settings)]:
        raise Problems([*problems, *missing_imports(dictionary)])
    with ThreadPoolExecutor(1) as aside:  # a core is often idle while demos run
        prepared = aside.submit(prepare, dictionary)
        runs = runner.run(dictionary.demos.values())
        prepared.result()
    evidence = Evidence(dictionary, runs.results)
    if problems := [*runs.problems, *evidence.problems()]:
        raise Problems(problems)
    return Made(dictionary, runs, render_site(evidence, settings, compiled))


def select(root: Path, limits: Limits, names: Collection[str]) -> list[Demo]:
    """The demos with these names or paths, whatever else is at fault; without names, all demos."""
    dictionary, problems = read_dictionary(root, limits)
    wanted = [Path(name).name.removesuffix(".py") for name in names] or list(dictionary.demos)
    unknown = [name for name in wanted if name not in dictionary.demos]
    if problems and (unknown or not names):
        raise Problems(problems)
    if unknown:
        name = unknown[0]
        is_unlisted = any(Path(script).stem == name for script in dictionary.unused_scripts)
        fix = "; list it under 'demos' in an entry" if is_unlisted else suggestion(name, dictionary.demos)
        raise UsageError(f"no entry has a demo called '{name}'{fix}")
    return [dictionary.demos[name] for name in dict.fromkeys(wanted)]
