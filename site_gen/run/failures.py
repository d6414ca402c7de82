"""Why a demo failed, as problems with a line and the likely fix."""

import json
import os
import re
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import yaml

from site_gen.problems import Place, Problem, last_lines
from site_gen.read.demos.header import ALWAYS_THERE, OPENING, header_text
from site_gen.read.demos.parameters import Choice
from site_gen.read.model import Demo, DemoDefaults, Dictionary
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.environment.packages import packages_of
from site_gen.run.job import top_names
from site_gen.run.result import DeniedAccess, Failure, Result

# An exact opening that was not read as a header is only quoted, for instance in a docstring.
MISTYPED_OPENING = re.compile(rf"(?m)^(?!{OPENING} *$)#\s*///\s*script")
PACKAGE_OF_MODULE = {
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "cv2": "opencv-python",
    "PIL": "pillow",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
}


def problems_of(demo: Demo, result: Result, root: Path) -> Iterator[Problem]:
    """Yield a problem for each failed check and for the error that ended the run, with advice."""
    denied_accesses = list(
        dict.fromkeys(_about_refusal(demo, denied, root) for denied in result.denied_accesses)
    )[-3:]
    for block, ran in zip(demo.script.blocks, result.blocks, strict=True):
        # An `assert` that fails is reported below, with its traceback.
        for check in (check for check in ran.checks if check.is_printed and not check.passed):
            heading = f"in block '{block.name}', a check failed: {check.name}"
            yield Problem(
                demo.script.place_of(check.line or block.line), "\n".join([heading, *denied_accesses])
            )
    if failure := result.failure:
        block = demo.script.blocks[failure.block]
        file, line = failure.where or (f"{demo.name}.py", block.line)
        is_helper = file != f"{demo.name}.py"
        place = Place(os.path.join(demo.folder, file), line) if is_helper else demo.script.place_of(line)
        printed = result.blocks[failure.block].printed
        details = [_with_source_lines(demo, failure.traceback)] if failure.traceback else last_lines(printed)
        of_demo = "" if place.path == demo.path else f" of {demo.path}"
        heading = f"in block '{block.name}'{of_demo}: {failure.summary}"
        yield Problem(
            place, "\n".join([heading, *details, *(denied_accesses or _advice(demo, failure, root))])
        )


def interruption_problem(demo: Demo, choice: Choice, failure: Failure) -> Problem:
    """Return the problem for a parameter's value whose run was ended from outside."""
    return Problem(
        demo.script.place_of(demo.script.blocks[failure.block].line),
        f"the run with {choice.name} = {choice.label} was interrupted: {failure.summary}\n"
        "nothing of it was kept, so build again; if this value always ends so, for instance because the "
        "machine runs out of memory, take it out of the parameter's values",
    )


def _with_source_lines(demo: Demo, traceback: str) -> str:
    """Return a traceback with the file, cell and line numbers that the author sees."""

    def located(frame: re.Match[str]) -> str:
        place = demo.script.place_of(int(frame[1]))
        return (
            f'File "{Path(place.path).name}", {f"cell {place.cell}, " if place.cell else ""}line {place.line}'
        )

    return re.sub(rf'File "{re.escape(demo.name)}\.py", line (\d+)', located, traceback)


def missing_imports(dictionary: Dictionary) -> Iterator[Problem]:
    """Yield a problem for each import that is sure to fail, without running a demo."""
    for demo in dictionary.demos.values():
        for module in demo.script.required_imports - top_names(demo.inputs) - sys.stdlib_module_names:
            if _local_module_path(demo, module, dictionary.root) or not (
                demo.script.header or find_spec(module)
            ):
                fix = _advice_for_module(demo, module, dictionary.root)
                yield Problem(
                    demo.script.place_of(demo.script.imports[module]), f"no module named '{module}'; {fix}"
                )


def _about_refusal(demo: Demo, refusal: DeniedAccess, root: Path) -> str:
    """Return a message that says what the sandbox denied, and how to allow or avoid that access."""
    target, add = refusal.target, f"add this line to its options in the entry '{demo.entries[0]}':"
    if refusal.action == "connect":
        return f"it may not connect{f' to {target}' if target else ''}; to allow that, {add}\n  network: true"
    if refusal.action == "write":
        return f"it may not write {target}; a demo writes only into its own folder, by relative paths"
    if Path(target).is_relative_to(_base(demo, root)):
        path = os.path.relpath(target, root / demo.folder)
        return f"it may not read {target}; open it as {path}, and {add}\n  inputs: [{_quoted(path)}]"
    paths = ", ".join(map(_quoted, [*demo.policy.reads, target]))
    return f"it may not read {target}; to allow that, {add}\n  reads: [{paths}]"


def _quoted(path: str) -> str:
    """Return a path as a YAML scalar, in quotes if it has unusual characters."""
    is_plain = all(char.isalnum() or char in "/._-" for char in path)
    return path if is_plain else json.dumps(path, ensure_ascii=False)


def _advice(demo: Demo, failure: Failure, root: Path) -> Iterator[str]:
    """Yield likely fixes for a missing module or a missing file."""
    if failure.missing_module:
        yield _advice_for_module(demo, failure.missing_module.partition(".")[0], root)
    elif failure.summary.startswith(("FileNotFoundError", "OSError")):
        folder = root / demo.folder
        for named in re.findall(r"'([^']+)'|: (\S+) not found", failure.summary):
            path = os.path.normpath("".join(named))
            if _is_within(folder / path, _base(demo, root)) and path not in demo.inputs:
                yield _advice_to_add_input(demo, path)
            elif _is_within(root / path, root) and not os.path.isabs(path):
                path = os.path.relpath(root / path, folder)
                yield f"a demo runs in its script's folder, so open it as {path}"
                if path not in demo.inputs:
                    yield _advice_to_add_input(demo, path)


def _base(demo: Demo, root: Path) -> Path:
    """Return the folder below which a demo's inputs may lie."""
    return DemoDefaults(demo.folder).base(root)


def _is_within(path: Path, root: Path) -> bool:
    """Return whether a path exists and resolves to a place below `root`."""
    return os.path.exists(path) and path.resolve().is_relative_to(root)


def _local_module_path(demo: Demo, module: str, root: Path) -> str | None:
    """Return the name of the file or package beside the script that provides a module, or None."""
    folder = (root / demo.path).parent
    is_there = {
        f"{module}.py": (folder / f"{module}.py").is_file(),
        module: any(folder.glob(f"{module}/*.py")),
    }
    return next((name for name, found in is_there.items() if found), None)


def _advice_to_add_input(demo: Demo, path: str) -> str:
    """Return the advice to add a path to the demo's `inputs`."""
    script = demo.listed_path
    listing = yaml.safe_dump(
        {"demos": [{"script": script, "inputs": [path]}]}, allow_unicode=True, sort_keys=False
    )
    advice = f"a demo sees only its inputs, so add {path} to its 'inputs' in the entry '{demo.entries[0]}'"
    return advice if demo.inputs else f"{advice}:\n{listing.rstrip()}"


def _advice_for_module(demo: Demo, module: str, root: Path) -> str:
    """Return advice on how to make a missing module available to the demo."""
    if helper := _local_module_path(demo, module, root):
        return _advice_to_add_input(demo, helper)
    if demo.script.header:
        where = (
            "the dependencies in the script's header"
            if demo.script.header.lines
            else "'packages' in its entry"
        )
        listed = f", which now has {', '.join(demo.script.header.dependencies) or 'none'}"
        return f'add "{PACKAGE_OF_MODULE.get(module, module)}" to {where}{listed}'
    installed = packages_of(Interpreter.of_builder())
    modules = {*demo.script.imports, module} - sys.stdlib_module_names
    packages = {
        package
        for name in modules
        if not _local_module_path(demo, name, root)
        for package in installed.providers(name) or [PACKAGE_OF_MODULE.get(name, name)]
    }
    header = header_text("", sorted(packages), "").rstrip()
    option = f"packages: [{', '.join(sorted(packages - {*ALWAYS_THERE, 'ipython'}))}]"
    in_entry = f"add this line to its options in the entry '{demo.entries[0]}':\n  {option}"
    if demo.path.endswith(".ipynb"):
        return in_entry
    if MISTYPED_OPENING.search(demo.script.source):
        return f"its header is passed over, since it does not open with exactly '{OPENING}'"
    return f"give the script an environment of its own, with this header:\n{header}\nor {in_entry}"
