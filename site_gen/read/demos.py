"""The demos that entries list, with their inputs."""

import os
import sys
from dataclasses import asdict, replace
from pathlib import Path, PurePosixPath

from site_gen import layout
from site_gen.limits import MB, Limits
from site_gen.problems import Place, Problem, Problems, suggestion
from site_gen.read import files
from site_gen.read.model import Demo
from site_gen.read.prose import label
from site_gen.read.script import parse_script
from site_gen.read.specs import DemoSpec
from site_gen.read.text import Text

SCRIPT_LIMIT_MB = 1


def script_path(typed: str) -> str:
    """`linclass`, `linclass.py` and `demos/linclass.py` all name one script."""
    path = os.path.normpath(typed.strip().replace("\\", "/")).removeprefix(f"{layout.DEMOS}/")
    return os.path.normpath(PurePosixPath(layout.DEMOS, path if PurePosixPath(path).suffix else f"{path}.py"))


def hides_module(name: str) -> bool:
    """Whether a script of this name would be imported in place of a module that most demos load."""
    return name in sys.stdlib_module_names or name in ("numpy", "matplotlib")


def read_demo(root: Path, listings: dict[str, DemoSpec], defaults: Limits) -> Demo:
    """One script, from how each entry lists it. One of them may give it options."""
    with_options = [key for key, spec in listings.items() if spec.model_fields_set != {"script"}]
    keys = tuple(dict.fromkeys([*with_options, *listings]))
    spec = listings[keys[0]]
    for other in (listings[key] for key in with_options):
        if other.model_copy(update={"script": spec.script}) != spec:
            message = f"{spec.script.place} gives this demo other options; keep them in one entry"
            raise Problems.at(other.script.place, message)

    path = script_path(spec.script)
    file = root / path
    if not path.startswith(f"{layout.DEMOS}/"):
        raise Problems.at(spec.script.place, f"{spec.script} lies outside {layout.DEMOS}/; move it there")
    if file.suffix != ".py" or not os.path.lexists(file):
        scripts = (files.relative(root / layout.DEMOS, f) for f in layout.files_under(root / layout.DEMOS))
        fix = suggestion(spec.script, (s for s in scripts if s.endswith(".py")), "write it, or remove this")
        raise Problems.at(spec.script.place, f"there is no Python script {path}{fix}")

    name = files.key_of(root, file)
    limits = replace(defaults, **spec.model_dump(include=set(asdict(defaults)), exclude_none=True))
    problems: list[Problem] = []
    inputs = _read_inputs(root, file, spec.inputs, limits, problems)
    try:
        script = parse_script(path, files.read_bytes(root, file, SCRIPT_LIMIT_MB, spec.script.place))
    except Problems as found:
        raise Problems(problems + found.problems) from None
    if hides_module(name) or name in script.required_imports:
        message = f"a script of this name hides the module '{name}'; rename it to {name}_demo.py"
        problems.append(Problem(Place(path), f"{message} and list that under 'demos' in its entry"))
    if problems:
        raise Problems(problems)
    return Demo(name, path, label(spec.title) if spec.title else None, script, inputs, limits, keys)


def _read_inputs(
    root: Path, script: Path, patterns: list[Text], limits: Limits, problems: list[Problem]
) -> dict[str, bytes]:
    inputs: dict[str, bytes] = {}
    size = 0
    for pattern in patterns:
        try:
            for file in _matches(script.parent, pattern):
                name = files.relative(script.parent, file)
                if file != script and name not in inputs:
                    inputs[name] = files.read_bytes(root, file, limits.files_mb, pattern.place)
                    size += len(inputs[name])
                if size > limits.files_mb * MB:
                    message = f"the inputs pass the limit of {limits.files_mb:g} MB; raise 'files_mb'"
                    raise Problems.at(pattern.place, message)
        except Problems as found:
            problems += found.problems
    return dict(sorted(inputs.items()))


def _matches(folder: Path, pattern: Text) -> list[Path]:
    path = PurePosixPath(os.path.normpath(pattern.strip().replace("\\", "/")))
    if path.is_absolute() or ".." in path.parts:
        message = f"the input {pattern} lies outside its script's folder; move it there"
        raise Problems.at(pattern.place, message)
    if os.path.lexists(folder / path):
        found = [folder / path]
    else:
        # Before Python 3.13, `**` cannot be part of a name.
        glob = "/".join(part if part == "**" else part.replace("**", "*") for part in path.parts)
        found = [f for f in folder.glob(glob) if not any(map(layout.is_clutter, f.relative_to(folder).parts))]
    if not (matches := [f for hit in found for f in (layout.files_under(hit) if hit.is_dir() else [hit])]):
        beside = (files.relative(folder, file) for file in layout.files_under(folder))
        fix = suggestion(pattern, beside, "inputs are relative to the script")
        raise Problems.at(pattern.place, f"no file matches the input {pattern}{fix}")
    return matches
