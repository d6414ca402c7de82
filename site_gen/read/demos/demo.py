"""The demos that entries list, with their inputs."""

import os
import shlex
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from glob import has_magic
from pathlib import Path, PurePosixPath

from packaging.requirements import InvalidRequirement, Requirement

from site_gen import layout
from site_gen.limits import MB, Limits, Policy
from site_gen.problems import Place, Problem, Problems, suggestion
from site_gen.read import files
from site_gen.read.demos.script import Script, parse_script
from site_gen.read.model import Demo, DemoDefaults
from site_gen.read.prose.parsed import label
from site_gen.read.yaml.specs import DemoSpec
from site_gen.read.yaml.text import Text

LIMITS_MB = {".py": 1, ".ipynb": 100}  # A notebook also holds its old outputs.
# These commands turn notebooks of other formats into Jupyter's.
CONVERTERS = {".qmd": "quarto convert", ".md": "jupytext --to ipynb", ".Rmd": "jupytext --to ipynb"}


def script_path(typed: str, folder: str) -> str:
    """Return a script's path from the dictionary's root, given the folder of the demos.

    `linclass`, `linclass.py` and `demos/linclass.py` all give `demos/linclass.py`.
    """
    path = os.path.normpath(typed.strip().replace("\\", "/")).removeprefix(f"{folder}/")
    has_suffix = PurePosixPath(path).suffix[1:].isalpha()  # The name `05.04-features` has none.
    return os.path.normpath(PurePosixPath(folder, path if has_suffix else f"{path}.py"))


def hides_module(name: str) -> bool:
    """Whether a script of this name would be imported in place of a module that most demos load."""
    return name in sys.stdlib_module_names or name in ("numpy", "matplotlib")


def read_demo(root: Path, listings: dict[str, DemoSpec], defaults: DemoDefaults) -> Demo:
    """Return the demo for one script, with its inputs, or raise `Problems`.

    `listings` holds how each entry lists the script, keyed by the entry's key.
    """
    keys = _owner_first(listings)
    spec = listings[keys[0]]
    path = script_path(spec.script, defaults.folder)
    file = _absolute(root, path)
    _require_script(root, spec, defaults)
    name = files.key_of(path, allows_dots=True)
    own_limits = {limit: spec.given[limit] for limit in spec.given.keys() & vars(defaults.limits)}
    limits = replace(defaults.limits, **own_limits)

    problems: list[Problem] = []
    packages = tuple(_requirements(spec.packages, problems))
    shared_packages = tuple(_requirements(defaults.packages, problems))
    for typed in spec.reads:
        if error := _reads_error(root, typed):
            problems.append(Problem(typed.place, error))
    base = defaults.base(root)
    patterns = _input_patterns(root, spec, defaults)
    try:
        content = files.read_bytes(base, file, LIMITS_MB[file.suffix], spec.script.place)
        script = parse_script(path, content, spec.style, packages, shared_packages)
    except Problems as found:
        _read_inputs(base, file, patterns, limits, problems)  # This call adds the problems of the inputs.
        raise Problems(problems + found.problems) from None
    inputs = _read_inputs(base, file, [*patterns, *_local_packages(script)], limits, problems)
    problems += _name_problems(name, spec, script, inputs)
    if problems:
        raise Problems(problems)
    return Demo(
        name=name,
        path=path,
        listed_path=str(file.relative_to(_absolute(root, defaults.folder))),
        title=label(spec.title) if spec.title else None,
        script=script,
        inputs=inputs,
        limits=limits,
        policy=Policy(tuple(os.path.normpath(typed.strip()) for typed in spec.reads), spec.network),
        varies=frozenset(map(str, spec.varies)),
        outputs=spec.outputs if "outputs" in spec.given else None,
        entries=keys,
        has_options=_has_options(spec),
    )


def _has_options(spec: DemoSpec) -> bool:
    return spec.given.keys() != {"script"}


def _owner_first(listings: dict[str, DemoSpec]) -> tuple[str, ...]:
    """Return the keys of a demo's entries, starting with those that give options, which have to agree."""
    with_options = [key for key, spec in listings.items() if _has_options(spec)]
    for key in with_options[1:]:
        first, other = listings[with_options[0]], listings[key]
        if other.options != first.options:
            message = f"{first.script.place} gives this demo other options; keep them in one entry"
            raise Problems.at(other.script.place, message)
    return tuple(dict.fromkeys([*with_options, *listings]))


def _require_script(root: Path, spec: DemoSpec, defaults: DemoDefaults) -> None:
    """Raise `Problems` unless a listed file is a script or a notebook in the folder of the demos."""
    path = script_path(spec.script, defaults.folder)
    file = _absolute(root, path)
    folder = _absolute(root, defaults.folder)
    if not file.is_relative_to(folder):
        raise Problems.at(spec.script.place, f"{spec.script} lies outside {defaults.folder}/; move it there")
    if file.suffix in CONVERTERS and file.is_file():
        message = f"{path} is no Jupyter notebook; convert it, and list {file.stem}.ipynb here:"
        raise Problems.at(spec.script.place, f"{message}\n{CONVERTERS[file.suffix]} {shlex.quote(path)}")
    if file.suffix not in LIMITS_MB or not os.path.lexists(file):
        scripts = [each for each in layout.paths_under(folder) if each.endswith(tuple(LIMITS_MB))]
        fix = suggestion(spec.script, scripts, "write it, or remove this")
        raise Problems.at(spec.script.place, f"there is no script or notebook {path}{fix}")


def _name_problems(name: str, spec: DemoSpec, script: Script, inputs: dict[str, bytes]) -> Iterator[Problem]:
    """Yield a problem if a demo's name is taken, and for each block under `varies` that it lacks."""
    if f"{name}.py" in inputs:
        yield Problem(spec.script.place, f"it runs as {name}.py, so no input can have that name")
    if hides_module(name) or name in script.required_imports:
        better_name = f"{name}_demo{PurePosixPath(script.path).suffix}"
        message = f"a script of this name hides the module '{name}'; rename it to {better_name}"
        yield Problem(Place(script.path), f"{message} and list that under 'demos' in its entry")
    blocks = [block.name for block in script.blocks]
    for typed in spec.varies:
        if typed not in blocks:
            fix = suggestion(typed, blocks, f"use {', '.join(blocks)}")
            yield Problem(typed.place, f"{script.path} has no block '{typed}'{fix}")


def _requirements(packages: Sequence[Text], problems: list[Problem]) -> Iterator[str]:
    """Yield each valid requirement in normalized form, and add a problem for each invalid one."""
    for package in packages:
        try:
            yield str(Requirement(package))
        except InvalidRequirement:
            problems.append(
                Problem(package.place, f"'{package}' is no package; write it like scipy or scipy>=1.14")
            )


def _local_packages(script: Script) -> Sequence[Text]:
    """Return the relative paths of the packages that a script's header installs from files.

    Such packages count as inputs, since readers need them too.
    """
    header = script.header
    if not header or not header.tools:
        return []
    place = script.place_of(header.lines.start)
    return [Text.at(place, path) for path in header.local_sources]


def local_packages_of(root: Path, demo: Demo) -> list[Path]:
    """Return the absolute paths of the packages that a demo installs from local files."""
    return [_absolute(root / demo.folder, path) for path in _local_packages(demo.script)]


def shared_sources(root: Path, defaults: DemoDefaults) -> list[Path]:
    """Return the folder of the demos, and the paths at or below which the inputs of all demos lie."""
    folder = _absolute(root, defaults.folder)
    inputs = (_fixed_part(folder, pattern) for pattern in defaults.inputs)
    return [folder, *(path for path in inputs if path.is_relative_to(defaults.base(root)))]


def _input_patterns(root: Path, spec: DemoSpec, defaults: DemoDefaults) -> list[Text]:
    """Return a demo's own inputs and those of all demos, as patterns from its script's folder."""
    script_folder = (root / script_path(spec.script, defaults.folder)).parent
    shared = []
    for pattern in defaults.inputs:
        absolute = _absolute(root / defaults.folder, pattern)
        shared.append(Text.at(pattern.place, os.path.relpath(absolute, script_folder)))
    return [*spec.inputs, *shared]


def sources_of(root: Path, spec: DemoSpec, defaults: DemoDefaults) -> list[Path]:
    """Return the paths at or below which a change can affect what a demo reads. Some may not exist yet."""
    script_folder = (root / script_path(spec.script, defaults.folder)).parent
    sources = []
    for pattern in spec.inputs:
        path = _fixed_part(script_folder, pattern)
        if path.is_relative_to(defaults.base(root)):
            sources.append(path)
    for typed in spec.reads:
        if not _reads_error(root, typed):
            sources.append(Path(os.path.expanduser(typed.strip())))
    return sources


def _reads_error(root: Path, typed: str) -> str | None:
    """Return the error message for a path under `reads`, or None if the path is allowed."""
    if not typed.strip().startswith(("/", "~/")):
        return (
            f"a path in 'reads' starts with / or ~/; if {typed} is in the dictionary, list it under 'inputs'"
        )
    path = Path(typed.strip()).expanduser().resolve()
    if path.is_relative_to(root):
        return f"{typed} lies inside the dictionary; list it under 'inputs', by its path from the script"
    if root.is_relative_to(path):
        return f"{typed} holds the dictionary; name what the demo reads more closely"
    return None


def _read_inputs(
    root: Path, script: Path, patterns: Sequence[Text], limits: Limits, problems: list[Problem]
) -> dict[str, bytes]:
    """Return the contents of the files that match the patterns, keyed by path from the script's folder."""
    inputs: dict[str, bytes] = {}
    size = 0
    for pattern in patterns:
        try:
            for file in _matches(root, script.parent, pattern):
                name = os.path.relpath(file, script.parent)
                if file != script and name not in inputs:
                    inputs[name] = files.read_bytes(root, file, limits.files_mb, pattern.place)
                    size += len(inputs[name])
                if size > limits.files_mb * MB:
                    message = f"the inputs pass the limit of {limits.files_mb:g} MB; raise 'files_mb'"
                    raise Problems.at(pattern.place, message)
        except Problems as found:
            problems += found.problems
    return dict(sorted(inputs.items()))


def _absolute(folder: Path, pattern: str) -> Path:
    """Return a path or glob pattern joined to a folder and normalized."""
    return Path(os.path.normpath(folder / pattern.strip().replace("\\", "/")))


def _fixed_part(folder: Path, pattern: str) -> Path:
    """Return the part of a pattern before its first wildcard, at or below which any match appears."""
    path = _absolute(folder, pattern)
    for part in [*reversed(path.parents), path]:
        # A name such as `data[1]` is no wildcard if a file or folder has that very name.
        if has_magic(part.name) and not os.path.lexists(part):
            return part.parent
    return path


def _matches(root: Path, script_folder: Path, pattern: Text) -> list[Path]:
    """Return the files that an input pattern names. Raise `Problems` if there are none or it is refused."""
    whole = _absolute(script_folder, pattern)
    if os.path.isabs(pattern.strip()) or not whole.is_relative_to(root):
        message = f"the input {pattern} lies outside the dictionary; move it there, or list it under 'reads'"
        raise Problems.at(pattern.place, message)
    folder = script_folder if whole.is_relative_to(script_folder) else root
    path = whole.relative_to(folder)
    # Inputs are published, and hidden files such as .env and .git/config hold secrets.
    may_be_private = whole == root or any(part.startswith(".") for part in path.parts)
    if folder == root and may_be_private:
        raise Problems.at(pattern.place, f"the input {pattern} would publish private files; name others")
    matches: list[Path] = []
    for found in _globbed(folder, path):
        matches += layout.files_under(found) if found.is_dir() else [found]
    if not matches:
        near = _fixed_part(script_folder, pattern).parent if folder == root else folder
        beside = (os.path.relpath(file, script_folder) for file in layout.files_under(near))
        fix = suggestion(pattern, beside, "inputs are relative to the script")
        raise Problems.at(pattern.place, f"no file matches the input {pattern}{fix}")
    return matches


def _globbed(folder: Path, path: Path) -> Iterator[Path]:
    """Yield the file or folder with this very name, or else all that match it, apart from clutter."""
    if os.path.lexists(folder / path):
        yield folder / path
        return
    # Before Python 3.13, `**` cannot be part of a name.
    parts = [part if part == "**" else part.replace("**", "*") for part in path.parts]
    for found in folder.glob("/".join(parts)):
        if not any(map(layout.is_clutter, found.relative_to(folder).parts)):
            yield found
