"""The demos that entries list, with their inputs."""

import os
import shlex
import sys
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from glob import has_magic
from pathlib import Path, PurePosixPath

from packaging.requirements import InvalidRequirement, Requirement

from site_gen import layout
from site_gen.limits import MB, Limits, Policy
from site_gen.problems import Place, Problem, Problems, suggestion
from site_gen.read import files
from site_gen.read.demos.script import Script, parse_script
from site_gen.read.model import Demo, DemoDefaults
from site_gen.read.prose.parsed import parse_label
from site_gen.read.yaml.specs import DemoSpec
from site_gen.read.yaml.text import Text

LIMIT_MB_BY_SUFFIX = {".py": 1, ".ipynb": 100}  # A notebook also holds its old outputs.
SCRIPT_SUFFIXES = tuple(LIMIT_MB_BY_SUFFIX)
# These commands turn notebooks of other formats into Jupyter's.
CONVERT_COMMANDS = {".qmd": "quarto convert", ".md": "jupytext --to ipynb", ".Rmd": "jupytext --to ipynb"}


def script_path(typed_path: str, folder: str) -> str:
    """Return a script's path from the dictionary's root, given the folder of the demos.

    `linclass`, `linclass.py` and `demos/linclass.py` all give `demos/linclass.py`.
    """
    tidy_path = os.path.normpath(_with_forward_slashes(typed_path))
    path_in_folder = tidy_path.removeprefix(f"{folder}/")
    if not _has_file_extension(path_in_folder):
        path_in_folder += ".py"
    return os.path.normpath(PurePosixPath(folder, path_in_folder))


def _has_file_extension(path: str) -> bool:
    """Return whether a path ends in a dot and letters, as `a.ipynb` does and `05.04-features` does not."""
    after_last_dot = PurePosixPath(path).suffix.removeprefix(".")
    return after_last_dot.isalpha()


def _with_forward_slashes(typed_path: str) -> str:
    """Return a path from a YAML file without the space around it, and with `/` for each backslash."""
    return typed_path.strip().replace("\\", "/")


def hides_module(name: str) -> bool:
    """Return whether a script of this name would be imported in place of a module that most demos load."""
    return name in sys.stdlib_module_names or name in ("numpy", "matplotlib")


def read_demo(root: Path, listings: dict[str, DemoSpec], defaults: DemoDefaults) -> Demo:
    """Return the demo for one script, with its inputs, or raise `Problems`.

    `listings` holds how each entry lists the script, keyed by the entry's key.
    """
    entry_keys = _entry_keys_with_options_first(listings)
    spec = listings[entry_keys[0]]
    path = script_path(spec.script, defaults.folder)
    _require_script(root, spec, defaults)
    name = files.key_of(path, allows_dots=True)  # A demo is named after the stem of its file.

    problems: list[Problem] = []
    script, inputs = _read_script_and_inputs(root, spec, defaults, problems)
    problems += _name_problems(name, spec, script, inputs)
    problems += _varies_problems(spec, script)
    if problems:
        raise Problems(problems)

    script_file = _absolute_path(root, path)
    demos_folder = _absolute_path(root, defaults.folder)
    readable_paths = tuple(os.path.normpath(typed_path.strip()) for typed_path in spec.reads)
    return Demo(
        name=name,
        path=path,
        listed_path=str(script_file.relative_to(demos_folder)),
        title=parse_label(spec.title) if spec.title else None,
        script=script,
        inputs=inputs,
        limits=_limits(spec, defaults),
        policy=Policy(readable_paths, spec.network),
        varies=frozenset(map(str, spec.varies)),
        outputs=spec.outputs if "outputs" in spec.given else None,
        entries=entry_keys,
        has_options=_has_options(spec),
    )


def _read_script_and_inputs(
    root: Path, spec: DemoSpec, defaults: DemoDefaults, problems: list[Problem]
) -> tuple[Script, dict[str, bytes]]:
    """Return a demo's script and the contents of its inputs. Raise `Problems` if the script is unusable.

    Mistakes in the options `packages`, `reads` and `inputs` are added to `problems`.
    """
    packages = tuple(_valid_requirements(spec.packages, problems))
    shared_packages = tuple(_valid_requirements(defaults.packages, problems))
    problems += _problems_in_reads_option(root, spec)

    base_folder = defaults.common_ancestor(root)  # The script and its inputs have to lie below this folder.
    path_from_root = script_path(spec.script, defaults.folder)
    script_file = _absolute_path(root, path_from_root)
    input_patterns = _input_patterns(root, spec, defaults)
    demo_limits = _limits(spec, defaults)

    try:
        max_script_mb = LIMIT_MB_BY_SUFFIX[script_file.suffix]
        content = files.read_bytes(base_folder, script_file, max_script_mb, spec.script.place)
        script = parse_script(path_from_root, content, spec.style, packages, shared_packages)
    except Problems as script_error:
        # The author is told of the inputs' problems along with the script's.
        input_problems = _problems_in_inputs(base_folder, script_file, input_patterns, demo_limits)
        raise Problems(problems + input_problems + script_error.problems) from None

    input_patterns += _local_package_paths(script)
    return script, _read_inputs(base_folder, script_file, input_patterns, demo_limits, problems)


def _problems_in_inputs(
    base_folder: Path, script_file: Path, patterns: Sequence[Text], limits: Limits
) -> list[Problem]:
    """Return the problems that come up when a script's inputs are read, and discard their contents."""
    problems: list[Problem] = []
    _read_inputs(base_folder, script_file, patterns, limits, problems)
    return problems


def _limits(spec: DemoSpec, defaults: DemoDefaults) -> Limits:
    """Return the limits of all demos, overridden by those that an entry gives for this demo."""
    limit_names = [field.name for field in fields(Limits)]
    given_limits = {name: spec.given[name] for name in limit_names if name in spec.given}
    return replace(defaults.limits, **given_limits)


def _has_options(spec: DemoSpec) -> bool:
    """Return whether an entry gives more for a demo than the name of its script."""
    return spec.given.keys() != {"script"}


def _entry_keys_with_options_first(listings: dict[str, DemoSpec]) -> tuple[str, ...]:
    """Return the keys of the entries that list a demo, starting with those that give options.

    Raise `Problems` if two entries give different options.
    """
    keys_with_options = [key for key, spec in listings.items() if _has_options(spec)]
    keys_without_options = [key for key in listings if key not in keys_with_options]
    if keys_with_options:
        first_spec, *later_specs = [listings[key] for key in keys_with_options]
        for spec in later_specs:
            if spec.options != first_spec.options:
                message = f"{first_spec.script.place} gives this demo other options; keep them in one entry"
                raise Problems.at(spec.script.place, message)
    return (*keys_with_options, *keys_without_options)


def _require_script(root: Path, spec: DemoSpec, defaults: DemoDefaults) -> None:
    """Raise `Problems` unless a listed file is a script or a notebook in the folder of the demos."""
    path = script_path(spec.script, defaults.folder)
    file = _absolute_path(root, path)
    demos_folder = _absolute_path(root, defaults.folder)
    place = spec.script.place  # `spec.script` is a string that remembers where it was typed.
    if not file.is_relative_to(demos_folder):
        raise Problems.at(place, f"{spec.script} lies outside {defaults.folder}/; move it there")

    is_notebook_of_other_format = file.suffix in CONVERT_COMMANDS and file.is_file()
    if is_notebook_of_other_format:
        message = f"{path} is no Jupyter notebook; convert it, and list {file.stem}.ipynb here:"
        command = f"{CONVERT_COMMANDS[file.suffix]} {shlex.quote(path)}"
        raise Problems.at(place, f"{message}\n{command}")

    if file.suffix not in SCRIPT_SUFFIXES or not os.path.lexists(file):
        scripts = [name for name in layout.paths_under(demos_folder) if name.endswith(SCRIPT_SUFFIXES)]
        advice = suggestion(spec.script, scripts, "write it, or remove this")
        raise Problems.at(place, f"there is no script or notebook {path}{advice}")


def _name_problems(name: str, spec: DemoSpec, script: Script, inputs: dict[str, bytes]) -> Iterator[Problem]:
    """Yield a problem if an input has the demo's name, and one if the script would hide a module."""
    if f"{name}.py" in inputs:
        yield Problem(spec.script.place, f"it runs as {name}.py, so no input can have that name")
    would_import_itself = name in script.required_imports
    if hides_module(name) or would_import_itself:
        better_name = f"{name}_demo{PurePosixPath(script.path).suffix}"
        message = f"a script of this name hides the module '{name}'; rename it to {better_name}"
        yield Problem(Place(script.path), f"{message} and list that under 'demos' in its entry")


def _varies_problems(spec: DemoSpec, script: Script) -> Iterator[Problem]:
    """Yield a problem for each name under `varies` that is no block of the script."""
    block_names = [block.name for block in script.blocks]
    for name in spec.varies:
        if name not in block_names:
            advice = suggestion(name, block_names, f"use {', '.join(block_names)}")
            yield Problem(name.place, f"{script.path} has no block '{name}'{advice}")


def _problems_in_reads_option(root: Path, spec: DemoSpec) -> Iterator[Problem]:
    """Yield a problem for each path under `reads` that is not allowed."""
    for typed_path in spec.reads:
        message = _error_in_reads_path(root, typed_path)
        if message:
            yield Problem(typed_path.place, message)


def _valid_requirements(packages: Sequence[Text], problems: list[Problem]) -> Iterator[str]:
    """Yield each valid requirement in normalized form, and add a problem for each invalid one."""
    for package in packages:
        try:
            yield str(Requirement(package))
        except InvalidRequirement:
            message = f"'{package}' is no package; write it like scipy or scipy>=1.14"
            problems.append(Problem(package.place, message))


def _local_package_paths(script: Script) -> Sequence[Text]:
    """Return the relative paths of the packages that a script's header installs from files.

    Such packages count as inputs, since readers need them too.
    """
    header = script.header
    if not header or not header.tools:  # Only a header's `[tool]` tables can name a local package.
        return []
    place = script.place_of(header.lines.start)
    return [Text.at(place, path) for path in header.local_sources]


def local_packages_of(root: Path, demo: Demo) -> list[Path]:
    """Return the absolute paths of the packages that a demo installs from local files."""
    return [_absolute_path(root / demo.folder, path) for path in _local_package_paths(demo.script)]


def shared_sources(root: Path, defaults: DemoDefaults) -> list[Path]:
    """Return the folder of the demos, and the paths at or below which the inputs of all demos lie."""
    demos_folder = _absolute_path(root, defaults.folder)
    return [demos_folder, *_input_sources(defaults.common_ancestor(root), demos_folder, defaults.inputs)]


def _input_sources(base_folder: Path, folder: Path, patterns: Sequence[Text]) -> list[Path]:
    """Return the paths at or below which inputs lie, given their patterns from `folder`."""
    paths = [_path_before_wildcard(folder, pattern) for pattern in patterns]
    # An input outside `base_folder` is refused, so no change there can affect a demo.
    return [path for path in paths if path.is_relative_to(base_folder)]


def _input_patterns(root: Path, spec: DemoSpec, defaults: DemoDefaults) -> list[Text]:
    """Return a demo's own inputs and those of all demos, as patterns from its script's folder."""
    script_folder = _script_folder(root, spec, defaults)
    patterns = list(spec.inputs)
    for shared_pattern in defaults.inputs:
        absolute_pattern = _absolute_path(root / defaults.folder, shared_pattern)
        pattern_from_script = os.path.relpath(absolute_pattern, script_folder)
        patterns.append(Text.at(shared_pattern.place, pattern_from_script))
    return patterns


def _script_folder(root: Path, spec: DemoSpec, defaults: DemoDefaults) -> Path:
    """Return the absolute path of the folder that holds a demo's script."""
    script_file = root / script_path(spec.script, defaults.folder)
    return script_file.parent


def sources_of(root: Path, spec: DemoSpec, defaults: DemoDefaults) -> list[Path]:
    """Return the paths at or below which a change can affect what a demo reads. Some may not exist yet."""
    script_folder = _script_folder(root, spec, defaults)
    sources = _input_sources(defaults.common_ancestor(root), script_folder, spec.inputs)
    for typed_path in spec.reads:
        is_allowed = not _error_in_reads_path(root, typed_path)
        if is_allowed:
            sources.append(Path(os.path.expanduser(typed_path.strip())))
    return sources


def _error_in_reads_path(root: Path, typed_path: str) -> str | None:
    """Return the error message for a path under `reads`, or None if the path is allowed."""
    if not typed_path.strip().startswith(("/", "~/")):
        advice = f"if {typed_path} is in the dictionary, list it under 'inputs'"
        return f"a path in 'reads' starts with / or ~/; {advice}"
    path = Path(typed_path.strip()).expanduser().resolve()
    if path.is_relative_to(root):
        return f"{typed_path} lies inside the dictionary; list it under 'inputs', by its path from the script"
    if root.is_relative_to(path):
        return f"{typed_path} holds the dictionary; name what the demo reads more closely"
    return None


def _read_inputs(
    base_folder: Path, script_file: Path, patterns: Sequence[Text], limits: Limits, problems: list[Problem]
) -> dict[str, bytes]:
    """Return the contents of the files that match the patterns, keyed by path from the script's folder.

    The files have to lie below `base_folder`. The problems of each pattern are added to `problems`.
    """
    script_folder = script_file.parent
    inputs: dict[str, bytes] = {}
    total_size = 0
    for pattern in patterns:
        try:
            for file in _matching_files(base_folder, script_folder, pattern):
                path = os.path.relpath(file, script_folder)
                is_new_input = file != script_file and path not in inputs
                if is_new_input:
                    inputs[path] = files.read_bytes(base_folder, file, limits.files_mb, pattern.place)
                    total_size += len(inputs[path])
                if total_size > limits.files_mb * MB:
                    message = f"the inputs pass the limit of {limits.files_mb:g} MB; raise 'files_mb'"
                    raise Problems.at(pattern.place, message)
        except Problems as error:
            problems += error.problems
    return dict(sorted(inputs.items()))


def _absolute_path(folder: Path, pattern: str) -> Path:
    """Return a path or glob pattern joined to a folder and normalized."""
    return Path(os.path.normpath(folder / _with_forward_slashes(pattern)))


def _path_before_wildcard(folder: Path, pattern: str) -> Path:
    """Return the path at or below which a pattern's matches lie: `data/*.csv` gives `folder/data`."""
    whole_path = _absolute_path(folder, pattern)
    paths_from_top = [*reversed(whole_path.parents), whole_path]
    for path in paths_from_top:
        # A name such as `data[1]` is no wildcard if a file or folder has that very name.
        is_wildcard = has_magic(path.name) and not os.path.lexists(path)
        if is_wildcard:
            return path.parent
    return whole_path


def _matching_files(base_folder: Path, script_folder: Path, pattern: Text) -> list[Path]:
    """Return the files that an input pattern names. Raise `Problems` if there are none or it is refused."""
    search_folder, relative_pattern = _where_to_search(base_folder, script_folder, pattern)
    matching_files = _files_named_by(search_folder, relative_pattern)
    if not matching_files:
        message = _no_match_message(pattern, script_folder, was_sought_from_top=search_folder == base_folder)
        raise Problems.at(pattern.place, message)
    return matching_files


def _where_to_search(base_folder: Path, script_folder: Path, pattern: Text) -> tuple[Path, Path]:
    """Return the folder in which to search for an input, and the input's pattern from that folder.

    Raise `Problems` if the pattern leaves the dictionary, or would publish its private files.
    """
    absolute_pattern = _absolute_path(script_folder, pattern)
    is_typed_as_absolute = os.path.isabs(pattern.strip())  # `_absolute_path` strips the pattern too.
    if is_typed_as_absolute or not absolute_pattern.is_relative_to(base_folder):
        message = f"the input {pattern} lies outside the dictionary; move it there, or list it under 'reads'"
        raise Problems.at(pattern.place, message)

    search_folder = script_folder if absolute_pattern.is_relative_to(script_folder) else base_folder
    relative_pattern = absolute_pattern.relative_to(search_folder)
    # The top of the dictionary holds private files such as .env and .git, and all inputs get published.
    if search_folder == base_folder and _may_include_dotfiles(relative_pattern):
        raise Problems.at(pattern.place, f"the input {pattern} would publish private files; name others")
    return search_folder, relative_pattern


def _may_include_dotfiles(relative_pattern: Path) -> bool:
    """Return whether a pattern names a path such as .env or .git/config, or the whole folder around them."""
    names_whole_folder = relative_pattern == Path(".")
    return names_whole_folder or any(part.startswith(".") for part in relative_pattern.parts)


def _files_named_by(folder: Path, pattern: Path) -> list[Path]:
    """Return the files that match a pattern, and those under each folder that matches it."""
    matching_files: list[Path] = []
    for path in _expand_pattern(folder, pattern):
        if path.is_dir():
            matching_files += layout.files_under(path)
        else:
            matching_files.append(path)
    return matching_files


def _no_match_message(pattern: str, script_folder: Path, *, was_sought_from_top: bool) -> str:
    """Return the message for an input that matches nothing, which may suggest a file with a similar name.

    A pattern that leaves the script's folder, such as `../data/a.csv`, is sought from the dictionary's top.
    """
    if was_sought_from_top:
        # The suggestion comes from `../data`, both for `../data/a.csv` and for `../data/*.csv`.
        named_path = _path_before_wildcard(script_folder, pattern)
        nearby_folder = named_path if named_path.is_dir() else named_path.parent
    else:
        nearby_folder = script_folder
    nearby_paths = (os.path.relpath(file, script_folder) for file in layout.files_under(nearby_folder))
    advice = suggestion(pattern, nearby_paths, "inputs are relative to the script")
    return f"no file matches the input {pattern}{advice}"


def _expand_pattern(folder: Path, pattern: Path) -> Iterator[Path]:
    """Yield the file or folder whose very name is the pattern, or else all that match it as a glob.

    The glob passes over what `layout.is_clutter` names.
    """
    if os.path.lexists(folder / pattern):
        yield folder / pattern
        return
    # Before Python 3.13, `glob` refuses a `**` within a name, so `**.csv` becomes `*.csv`.
    parts = [part if part == "**" else part.replace("**", "*") for part in pattern.parts]
    for path in folder.glob("/".join(parts)):
        names = path.relative_to(folder).parts
        if not any(layout.is_clutter(name) for name in names):
            yield path
