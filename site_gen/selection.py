"""Finds the demos that the arguments of a command name."""

from collections.abc import Collection
from pathlib import Path

from site_gen.pipeline import as_reported
from site_gen.problems import Problems, UsageError, suggestion
from site_gen.read.dictionary import Reader
from site_gen.read.model import Demo, DemoDefaults, Dictionary


def selected_demos(root: Path, defaults: DemoDefaults, names: Collection[str]) -> list[Demo]:
    """Return the demos with these names or paths, or all published demos if no name is given.

    Problems in the dictionary are raised only if no name is given or a name is unknown.
    """
    dictionary, problems = Reader(root).read(defaults, with_drafts=bool(names))
    wanted = [Path(name).name.removesuffix(".py").removesuffix(".ipynb") for name in names]
    unknown = [name for name in wanted if name not in dictionary.demos]
    if problems and (unknown or not names):
        raise Problems(as_reported(problems, dictionary))
    if unknown:
        raise _unknown_demo(unknown[0], dictionary)
    return [dictionary.demos[name] for name in dict.fromkeys(wanted or dictionary.demos)]


def _unknown_demo(name: str, dictionary: Dictionary) -> UsageError:
    is_unlisted = any(Path(script).stem == name for script in dictionary.unused_scripts)
    fix = "; list it under 'demos' in an entry" if is_unlisted else suggestion(name, dictionary.demos)
    return UsageError(f"no entry has a demo called '{name}'{fix}")
