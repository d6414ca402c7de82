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
from site_gen.read.demos.header import DEFAULT_PACKAGES, OPENING, header_text
from site_gen.read.demos.parameters import Choice
from site_gen.read.model import Demo, DemoDefaults, Dictionary
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.environment.packages import packages_of
from site_gen.run.job import top_level_module_names
from site_gen.run.result import DeniedAccess, Failure, Result

MAX_REPORTED_DENIALS = 3
# This matches "'a.csv'" in Python's message for a missing file, and ": a.csv not found" in NumPy's.
MISSING_PATH = re.compile(r"'(?P<quoted_path>[^']+)'|: (?P<bare_path>\S+) not found")
# This matches a line such as "#/// script". An exact opening that was not read as a header is only quoted,
# for instance in a docstring.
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
    # A file or connection that the sandbox denied may be why the demo failed, so each problem mentions those.
    sandbox_advice = _advice_for_denied_accesses(demo, result, root)

    for block, block_result in zip(demo.script.blocks, result.blocks, strict=True):
        for check in block_result.checks:
            # A check is a printed line or an `assert`. A failed `assert` is reported below, with its
            # traceback.
            if check.is_printed and not check.passed:
                heading = f"in block '{block.name}', a check failed: {check.name}"
                place = demo.script.place_of(check.line or block.line)
                yield Problem(place, "\n".join([heading, *sandbox_advice]))

    if result.failure:
        # Advice is guessed from the error's message only if the sandbox has denied nothing.
        advice = sandbox_advice or list(_advice_for_failure(demo, result.failure, root))
        failed_block = result.blocks[result.failure.block]
        yield _failure_problem(demo, result.failure, failed_block.printed, advice)


def _advice_for_denied_accesses(demo: Demo, result: Result, root: Path) -> list[str]:
    """Return a message for each of the last few reads, writes or connections that the sandbox denied."""
    messages = [_denial_message(demo, access, root) for access in result.denied_accesses]
    distinct_messages = list(dict.fromkeys(messages))
    return distinct_messages[-MAX_REPORTED_DENIALS:]


def _failure_problem(demo: Demo, failure: Failure, printed: str, advice: list[str]) -> Problem:
    """Return the problem for the error that ended a run. `printed` is the output of the block that failed."""
    block = demo.script.blocks[failure.block]
    script_name = f"{demo.name}.py"
    # A failure without a known file and line is reported at the start of its block.
    file, line = failure.where or (script_name, block.line)
    if file == script_name:
        place = demo.script.place_of(line)
        heading = f"in block '{block.name}': {failure.summary}"
    else:
        place = Place(os.path.join(demo.folder, file), line)
        heading = f"in block '{block.name}' of {demo.path}: {failure.summary}"

    details = _failure_details(demo, failure, printed)
    cell_number = demo.script.place_of(block.line).cell
    notebook_hints = demo.script.hint_for_error(cell_number, failure.summary)
    return Problem(place, "\n".join([heading, *details, *advice, *notebook_hints]))


def _failure_details(demo: Demo, failure: Failure, printed: str) -> list[str]:
    """Return a failure's traceback or, if it has none, the last lines that its block printed."""
    if failure.traceback:
        return [_with_source_lines(demo, failure.traceback)]
    return last_lines(printed)


def interruption_problem(demo: Demo, choice: Choice, failure: Failure) -> Problem:
    """Return the problem for a parameter's value whose run was ended from outside."""
    block = demo.script.blocks[failure.block]
    return Problem(
        demo.script.place_of(block.line),
        f"the run with {choice.name} = {choice.label} was interrupted: {failure.summary}\n"
        "nothing of it was kept, so build again; if this value always ends so, for instance because the "
        "machine runs out of memory, take it out of the parameter's values",
    )


def _with_source_lines(demo: Demo, traceback: str) -> str:
    """Return a traceback with the file, cell and line numbers that the author sees.

    For a notebook, `File "gd.py", line 40` may become `File "gd.ipynb", cell 3, line 2`.
    """

    def place_in_source(frame: re.Match[str]) -> str:
        """Return the text that replaces the file and line of one frame."""
        place = demo.script.place_of(int(frame["line"]))
        cell = f"cell {place.cell}, " if place.cell else ""
        return f'File "{Path(place.path).name}", {cell}line {place.line}'

    frame_in_script = rf'File "{re.escape(demo.name)}\.py", line (?P<line>\d+)'
    return re.sub(frame_in_script, place_in_source, traceback)


def missing_imports(dictionary: Dictionary) -> Iterator[Problem]:
    """Yield a problem for each import that is sure to fail, without running a demo."""
    for demo in dictionary.demos.values():
        input_modules = top_level_module_names(demo.inputs)
        external_modules = demo.script.required_imports - input_modules - sys.stdlib_module_names
        for module in external_modules:
            if _is_sure_to_be_missing(demo, module, dictionary.root):
                place = demo.script.place_of(demo.script.imports[module])
                advice = _advice_for_module(demo, module, dictionary.root)
                yield Problem(place, f"no module named '{module}'; {advice}")


def _is_sure_to_be_missing(demo: Demo, module: str, root: Path) -> bool:
    """Return whether a demo is sure to lack a module that is neither Python's own nor a top-level input."""
    if _local_module_path(demo, module, root):
        return True  # The module lies beside the script, but a demo sees only its inputs.
    if demo.script.header:
        return False  # The script gets an environment of its own, which may have any module.
    is_installed = find_spec(module) is not None
    return not is_installed and not _is_among_inputs(demo, module)


def _denial_message(demo: Demo, access: DeniedAccess, root: Path) -> str:
    """Return a message that says what the sandbox denied, and how to allow or avoid that access."""
    target = access.target
    if access.action == "connect":
        action = f"connect to {target}" if target else "connect"
        advice = _advice_to_add_option(demo, "network: true")
        return f"it may not {action}; to allow that, {advice}"

    if access.action == "write":
        return f"it may not write {target}; a demo writes only into its own folder, by relative paths"

    can_be_input = Path(target).is_relative_to(_inputs_base_folder(demo, root))
    if can_be_input:
        path = os.path.relpath(target, root / demo.folder)
        advice = _advice_to_add_option(demo, f"inputs: [{_yaml_scalar(path)}]")
        return f"it may not read {target}; open it as {path}, and {advice}"

    paths = ", ".join(_yaml_scalar(path) for path in [*demo.policy.reads, target])
    advice = _advice_to_add_option(demo, f"reads: [{paths}]")
    return f"it may not read {target}; to allow that, {advice}"


def _advice_to_add_option(demo: Demo, option: str) -> str:
    """Return the advice to give a demo an option like "network: true", with the YAML that its entry needs."""
    entry = demo.entries[0]
    if demo.has_options:
        return f"add this line to its options in the entry '{entry}':\n  {option}"
    listing = f"demos:\n  - script: {_yaml_scalar(demo.listed_path)}\n    {option}"
    return f"list it like this in the entry '{entry}':\n{listing}"


def _yaml_scalar(path: str) -> str:
    """Return a path as a YAML scalar, in quotes if it has unusual characters."""
    is_plain = all(char.isalnum() or char in "/._-" for char in path)
    if is_plain:
        return path
    return json.dumps(path, ensure_ascii=False)  # A JSON string is valid YAML too.


def _advice_for_failure(demo: Demo, failure: Failure, root: Path) -> Iterator[str]:
    """Yield likely fixes for a missing module or a missing file."""
    if failure.missing_module:
        top_module, _, _ = failure.missing_module.partition(".")
        yield _advice_for_module(demo, top_module, root)
    elif failure.summary.startswith(("FileNotFoundError", "OSError")):
        for match in MISSING_PATH.finditer(failure.summary):
            path = match["quoted_path"] or match["bare_path"]
            yield from _advice_for_missing_file(demo, os.path.normpath(path), root)


def _advice_for_missing_file(demo: Demo, path: str, root: Path) -> Iterator[str]:
    """Yield advice for a path that the demo could not open, if the dictionary has a file of that path."""
    demo_folder = root / demo.folder
    exists_from_script = _exists_below(demo_folder / path, _inputs_base_folder(demo, root))
    if exists_from_script and path not in demo.inputs:
        yield _advice_to_add_input(demo, path)
        return

    exists_from_root = _exists_below(root / path, root) and not os.path.isabs(path)
    if exists_from_root:
        path_from_script = os.path.relpath(root / path, demo_folder)
        yield f"a demo runs in its script's folder, so open it as {path_from_script}"
        if path_from_script not in demo.inputs:
            yield _advice_to_add_input(demo, path_from_script)


def _inputs_base_folder(demo: Demo, root: Path) -> Path:
    """Return the folder below which inputs may lie: the nearest that holds both `root` and the demo."""
    return DemoDefaults(demo.folder).common_ancestor(root)


def _exists_below(path: Path, folder: Path) -> bool:
    """Return whether a path exists and resolves to a place below `folder`."""
    return os.path.exists(path) and path.resolve().is_relative_to(folder)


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
    demo_folder = Path(os.path.normpath(root / demo.folder))
    base_folder = _inputs_base_folder(demo, root)
    for ancestor in (demo_folder, *demo_folder.parents):
        if not ancestor.is_relative_to(base_folder):
            break
        for folder in (ancestor, *_subfolders(ancestor)):
            if os.path.isfile(folder / f"{module}.py"):
                return os.path.relpath(folder / f"{module}.py", demo_folder)
            # A folder counts only with an __init__.py, since a folder of demos may well be named after the
            # package that they show.
            if os.path.isfile(folder / module / "__init__.py"):
                return os.path.relpath(folder / module, demo_folder)
    return None


def _subfolders(folder: Path) -> list[Path]:
    """Return the folders directly inside a folder, sorted, and without those that count as clutter."""
    subfolders = [path for path in folder.iterdir() if path.is_dir()]
    return sorted(path for path in subfolders if not layout.is_clutter(path.name))


def _is_among_inputs(demo: Demo, module: str) -> bool:
    """Return whether an input could provide a module, if the script puts its folder on `sys.path`.

    The input "lib/tools/plots.py" could provide `lib`, `tools` and `plots`.
    """
    for path in map(Path, demo.inputs):
        if path.suffix == ".py" and module in path.with_suffix("").parts:
            return True
    return False


def _advice_for_distant_module(demo: Demo, path: str) -> str:
    """Return the advice on how to import a module of the dictionary that is not beside the script."""
    folder_literal = json.dumps(os.path.dirname(path), ensure_ascii=False)
    code = f"import sys; sys.path.insert(0, {folder_literal})"
    advice = f"to import {path}, the script needs its folder on the path, as with: {code}"
    module = Path(path).stem
    if _is_among_inputs(demo, module):
        return advice
    return f"{advice}\n{_advice_to_add_input(demo, path)}"


def _advice_to_add_input(demo: Demo, path: str) -> str:
    """Return the advice to add a path to the demo's `inputs`."""
    advice = f"a demo sees only its inputs, so add {path} to its 'inputs' in the entry '{demo.entries[0]}'"
    if demo.inputs:
        return advice  # The entry has a list of inputs already, so it needs no example of one.
    example = {"demos": [{"script": demo.listed_path, "inputs": [path]}]}
    example_yaml = yaml.safe_dump(example, allow_unicode=True, sort_keys=False)
    return f"{advice}:\n{example_yaml.rstrip()}"


def _advice_for_module(demo: Demo, module: str, root: Path) -> str:
    """Return advice on how to make a missing module available to the demo."""
    local_path = _local_module_path(demo, module, root)
    if local_path:
        return _advice_to_add_input(demo, local_path)

    distant_path = _distant_module_path(demo, module, root)
    if distant_path:
        return _advice_for_distant_module(demo, distant_path)

    header = demo.script.header
    if not header:
        return _advice_to_declare_packages(demo, module, root)

    package = PACKAGE_OF_MODULE.get(module, module)
    # site-gen also makes up a header from an entry's 'packages', and that one has no lines in the script.
    is_in_script = bool(header.lines)
    package_list = "the dependencies in the script's header" if is_in_script else "'packages' in its entry"
    current_packages = ", ".join(header.dependencies) or "none"
    return f'add "{package}" to {package_list}, which now has {current_packages}'


def _advice_to_declare_packages(demo: Demo, missing_module: str, root: Path) -> str:
    """Return how to declare the packages of a demo that has no valid `# /// script` header (PEP 723)."""
    is_notebook_file = demo.path.endswith(".ipynb")
    if not is_notebook_file and MISTYPED_OPENING.search(demo.script.source):
        return f"its header is passed over, since it does not open with exactly '{OPENING}'"

    packages = _packages_for(demo, missing_module, root)
    entry_advice = _advice_to_name_packages_in_entry(demo, packages)
    if is_notebook_file:
        return entry_advice
    new_header = header_text(python="", dependencies=sorted(packages), tools="").rstrip()
    return f"give the script an environment of its own, with this header:\n{new_header}\nor {entry_advice}"


def _advice_to_name_packages_in_entry(demo: Demo, packages: set[str]) -> str:
    """Return the advice to give a demo the option `packages`, without those that site-gen adds by itself."""
    implied_packages = {*DEFAULT_PACKAGES, "ipython"}
    package_list = ", ".join(sorted(packages - implied_packages))
    return _advice_to_add_option(demo, f"packages: [{package_list}]")


def _packages_for(demo: Demo, missing_module: str, root: Path) -> set[str]:
    """Return the packages that a demo needs for its imports, including `missing_module`."""
    installed_packages = packages_of(Interpreter.of_builder())
    modules = {*demo.script.imports, missing_module} - sys.stdlib_module_names
    packages: set[str] = set()
    for module in modules:
        is_helper = _local_module_path(demo, module, root) or _is_among_inputs(demo, module)
        if is_helper:
            continue
        providers = installed_packages.providers(module)
        if providers:
            packages.update(providers)
            continue
        is_helper_in_other_folder = _distant_module_path(demo, module, root) is not None
        if is_helper_in_other_folder:
            continue
        guessed_package = PACKAGE_OF_MODULE.get(module, module)
        packages.add(guessed_package)
    return packages
