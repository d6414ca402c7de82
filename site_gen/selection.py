"""Finds the demos that the arguments of a command name."""

from collections.abc import Collection
from pathlib import Path

from site_gen.pipeline import as_reported
from site_gen.problems import Problems, UsageError, suggestion
from site_gen.read.dictionary import Reader
from site_gen.read.model import Demo, DemoDefaults, Dictionary


def selected_demos(root: Path, defaults: DemoDefaults, arguments: Collection[str]) -> list[Demo]:
    """Return the demos that `arguments` give by name or path, or all published demos if there are none."""
    if not arguments:
        return _published_demos(root, defaults)
    names = [_demo_name(argument) for argument in arguments]
    return _demos_named(names, root, defaults)


def _published_demos(root: Path, defaults: DemoDefaults) -> list[Demo]:
    """Return the demos of all entries but drafts, or raise the dictionary's problems."""
    dictionary, problems = Reader(root).read(defaults, with_drafts=False)
    if problems:
        raise Problems(as_reported(problems, dictionary))
    return list(dictionary.demos.values())


def _demos_named(names: list[str], root: Path, defaults: DemoDefaults) -> list[Demo]:
    """Return the demos with these names, from drafts too. If all are found, any problems are ignored."""
    dictionary, problems = Reader(root).read(defaults, with_drafts=True)
    unknown_names = [name for name in names if name not in dictionary.demos]
    if unknown_names:
        if problems:  # One of the problems may be the reason why a name is unknown.
            raise Problems(as_reported(problems, dictionary))
        raise _unknown_demo_error(unknown_names[0], dictionary)
    unique_names = dict.fromkeys(names)
    return [dictionary.demos[name] for name in unique_names]


def _demo_name(argument: str) -> str:
    """Return the name of the demo that an argument means. `demos/gd.py` and `gd` both give `gd`."""
    file_name = Path(argument).name
    return file_name.removesuffix(".py").removesuffix(".ipynb")


def _unknown_demo_error(name: str, dictionary: Dictionary) -> UsageError:
    """Return the error for a name that no demo has, with advice."""
    is_unlisted_script = any(Path(script).stem == name for script in dictionary.unused_scripts)
    if is_unlisted_script:
        advice = "; list it under 'demos' in an entry"
    else:
        advice = suggestion(name, dictionary.demos)
    return UsageError(f"no entry has a demo called '{name}'{advice}")
