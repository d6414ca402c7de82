"""Why a demo failed, as problems with a line and the likely fix."""

import json
import os
import re
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import yaml

from site_gen import layout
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
    all_refusals = dict.fromkeys(_about_refusal(demo, denied, root) for denied in result.denied_accesses)
    last_refusals = list(all_refusals)[-3:]
    for block, block_result in zip(demo.script.blocks, result.blocks, strict=True):
        for check in block_result.checks:
            # An `assert` that fails is reported below, with its traceback.
            if check.is_printed and not check.passed:
                heading = f"in block '{block.name}', a check failed: {check.name}"
                place = demo.script.place_of(check.line or block.line)
                yield Problem(place, "\n".join([heading, *last_refusals]))
    if result.failure:
        advice = last_refusals or list(_advice(demo, result.failure, root))
        failed_block = result.blocks[result.failure.block]
        yield _failure_problem(demo, result.failure, failed_block.printed, advice)


def _failure_problem(demo: Demo, failure: Failure, printed: str, advice: list[str]) -> Problem:
    """Return the problem for the error that ended a run, whose block has printed this text."""
    block = demo.script.blocks[failure.block]
    script_name = f"{demo.name}.py"
    file, line = failure.where or (script_name, block.line)
    if file == script_name:
        place = demo.script.place_of(line)
        heading = f"in block '{block.name}': {failure.summary}"
    else:
        place = Place(os.path.join(demo.folder, file), line)
        heading = f"in block '{block.name}' of {demo.path}: {failure.summary}"
    details = [_with_source_lines(demo, failure.traceback)] if failure.traceback else last_lines(printed)
    hint = demo.script.hint_for_error(demo.script.place_of(block.line).cell, failure.summary)
    return Problem(place, "\n".join([heading, *details, *advice, *hint]))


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
        cell = f"cell {place.cell}, " if place.cell else ""
        return f'File "{Path(place.path).name}", {cell}line {place.line}'

    return re.sub(rf'File "{re.escape(demo.name)}\.py", line (\d+)', located, traceback)


def missing_imports(dictionary: Dictionary) -> Iterator[Problem]:
    """Yield a problem for each import that is sure to fail, without running a demo."""
    for demo in dictionary.demos.values():
        for module in demo.script.required_imports - top_names(demo.inputs) - sys.stdlib_module_names:
            is_unlisted_helper = _local_module_path(demo, module, dictionary.root)
            may_be_installed = demo.script.header or find_spec(module)
            may_be_found = may_be_installed or _is_among_inputs(demo, module)
            if is_unlisted_helper or not may_be_found:
                place = demo.script.place_of(demo.script.imports[module])
                fix = _advice_for_module(demo, module, dictionary.root)
                yield Problem(place, f"no module named '{module}'; {fix}")


def _about_refusal(demo: Demo, refusal: DeniedAccess, root: Path) -> str:
    """Return a message that says what the sandbox denied, and how to allow or avoid that access."""
    target = refusal.target
    if refusal.action == "connect":
        action = f"connect to {target}" if target else "connect"
        return f"it may not {action}; to allow that, {_advice_to_add_option(demo, 'network: true')}"
    if refusal.action == "write":
        return f"it may not write {target}; a demo writes only into its own folder, by relative paths"
    if Path(target).is_relative_to(_base(demo, root)):
        path = os.path.relpath(target, root / demo.folder)
        advice = _advice_to_add_option(demo, f"inputs: [{_quoted(path)}]")
        return f"it may not read {target}; open it as {path}, and {advice}"
    paths = ", ".join(map(_quoted, [*demo.policy.reads, target]))
    return f"it may not read {target}; to allow that, {_advice_to_add_option(demo, f'reads: [{paths}]')}"


def _advice_to_add_option(demo: Demo, option: str) -> str:
    """Return the advice to give a demo an option, with all the lines that its entry needs for that."""
    entry = demo.entries[0]
    if demo.has_options:
        return f"add this line to its options in the entry '{entry}':\n  {option}"
    listing = f"demos:\n  - script: {_quoted(demo.listed_path)}\n    {option}"
    return f"list it like this in the entry '{entry}':\n{listing}"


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
        # Python quotes the path of a missing file, and NumPy writes "PATH not found".
        for quoted_path, bare_path in re.findall(r"'([^']+)'|: (\S+) not found", failure.summary):
            path = os.path.normpath(quoted_path or bare_path)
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
    if (folder / f"{module}.py").is_file():
        return f"{module}.py"
    if any(folder.glob(f"{module}/*.py")):
        return module
    return None


def _distant_module_path(demo: Demo, module: str, root: Path) -> str | None:
    """Return the path from the script to the nearest file or package of a module's name, or None.

    It is looked for in each folder from the script's upwards, and in the folders that those hold.
    """
    start = Path(os.path.normpath(root / demo.folder))
    base = _base(demo, root)
    for ancestor in (start, *start.parents):
        if not ancestor.is_relative_to(base):
            break
        inner = [each for each in ancestor.iterdir() if each.is_dir() and not layout.is_clutter(each.name)]
        for folder in (ancestor, *sorted(inner)):
            if os.path.isfile(folder / f"{module}.py"):
                return os.path.relpath(folder / f"{module}.py", start)
            # A folder of demos may well be named after the package that they show.
            if os.path.isfile(folder / module / "__init__.py"):
                return os.path.relpath(folder / module, start)
    return None


def _is_among_inputs(demo: Demo, module: str) -> bool:
    """Return whether an input could provide a module, if the script puts its folder on `sys.path`."""
    for path in map(Path, demo.inputs):
        if path.suffix == ".py" and module in path.with_suffix("").parts:
            return True
    return False


def _advice_for_distant_module(demo: Demo, path: str) -> str:
    """Return the advice on how to import a module of the dictionary that is not beside the script."""
    line = f"import sys; sys.path.insert(0, {json.dumps(os.path.dirname(path), ensure_ascii=False)})"
    advice = f"to import {path}, the script needs its folder on the path, as with: {line}"
    if _is_among_inputs(demo, Path(path).stem):
        return advice
    return f"{advice}\n{_advice_to_add_input(demo, path)}"


def _advice_to_add_input(demo: Demo, path: str) -> str:
    """Return the advice to add a path to the demo's `inputs`."""
    script = demo.listed_path
    listing = yaml.safe_dump(
        {"demos": [{"script": script, "inputs": [path]}]}, allow_unicode=True, sort_keys=False
    )
    advice = f"a demo sees only its inputs, so add {path} to its 'inputs' in the entry '{demo.entries[0]}'"
    if demo.inputs:
        return advice  # The entry has a list of inputs already, so it needs no example of one.
    return f"{advice}:\n{listing.rstrip()}"


def _advice_for_module(demo: Demo, module: str, root: Path) -> str:
    """Return advice on how to make a missing module available to the demo."""
    if helper := _local_module_path(demo, module, root):
        return _advice_to_add_input(demo, helper)
    if helper := _distant_module_path(demo, module, root):
        return _advice_for_distant_module(demo, helper)
    if header := demo.script.header:
        where = "the dependencies in the script's header" if header.lines else "'packages' in its entry"
        listed = ", ".join(header.dependencies) or "none"
        return f'add "{PACKAGE_OF_MODULE.get(module, module)}" to {where}, which now has {listed}'
    packages = _packages_for(demo, module, root)
    extra_packages = sorted(packages - {*ALWAYS_THERE, "ipython"})
    option = f"packages: [{', '.join(extra_packages)}]"
    in_entry = _advice_to_add_option(demo, option)
    if demo.path.endswith(".ipynb"):
        return in_entry
    if MISTYPED_OPENING.search(demo.script.source):
        return f"its header is passed over, since it does not open with exactly '{OPENING}'"
    new_header = header_text("", sorted(packages), "").rstrip()
    return f"give the script an environment of its own, with this header:\n{new_header}\nor {in_entry}"


def _packages_for(demo: Demo, missing_module: str, root: Path) -> set[str]:
    """Return the packages that provide a demo's imports, and a module that it has failed to import."""
    installed = packages_of(Interpreter.of_builder())
    packages: set[str] = set()
    for module in {*demo.script.imports, missing_module} - sys.stdlib_module_names:
        if _local_module_path(demo, module, root) or _is_among_inputs(demo, module):
            continue
        if providers := installed.providers(module):
            packages.update(providers)
        elif not _distant_module_path(demo, module, root):
            packages.add(PACKAGE_OF_MODULE.get(module, module))
    return packages
