"""Why a demo failed, as problems with a line and the likely fix."""

import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

import yaml

from site_gen import layout
from site_gen.problems import Place, Problem
from site_gen.read.header import header_text
from site_gen.read.model import Demo, Dictionary
from site_gen.run.interpreter import Interpreter
from site_gen.run.job import Failure, Result, top_names
from site_gen.run.packages import packages_of

LAST_LINES = 8
PACKAGE_OF_MODULE = {
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "cv2": "opencv-python",
    "PIL": "pillow",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
}


def problems_of(demo: Demo, result: Result, root: Path) -> Iterator[Problem]:
    for block, ran in zip(demo.script.blocks, result.blocks, strict=True):
        for check in (check for check in ran.checks if not check.passed):
            line = _line_with(check.name, demo.script.source, block.line)
            yield Problem(Place(demo.path, line), f"in block '{block.name}', a check failed: {check.name}")
    if failure := result.failure:
        block = demo.script.blocks[failure.block]
        file, line = failure.where or (PurePosixPath(demo.path).name, block.line)
        place = Place(str(PurePosixPath(demo.path).parent / file), line)
        last_words = result.blocks[failure.block].output.rstrip().splitlines()[-LAST_LINES:]
        details = [failure.traceback] if failure.traceback else [f"| {words[:200]}" for words in last_words]
        of_demo = "" if place.path == demo.path else f" of {demo.path}"
        heading = f"in block '{block.name}'{of_demo}: {failure.summary}"
        yield Problem(place, "\n".join([heading, *details, *_advice(demo, failure, root)]))


def missing_imports(dictionary: Dictionary) -> Iterator[Problem]:
    """Those that are sure to fail, found without running a demo."""
    for demo in dictionary.demos.values():
        for module in demo.script.required_imports - top_names(demo.inputs) - sys.stdlib_module_names:
            if _helper(demo, module, dictionary.root) or not (demo.script.header or find_spec(module)):
                fix = _how_to_get(demo, module, dictionary.root)
                yield Problem(
                    Place(demo.path, demo.script.imports[module]), f"no module named '{module}'; {fix}"
                )


def _line_with(words: str, source: str, first: int) -> int:
    lines = enumerate(source.split("\n")[first - 1 :], start=first)
    return next((number for number, line in lines if words and words in " ".join(line.split())), first)


def _advice(demo: Demo, failure: Failure, root: Path) -> Iterator[str]:
    if failure.missing_module:
        yield _how_to_get(demo, failure.missing_module.partition(".")[0], root)
    elif failure.summary.startswith(("FileNotFoundError", "OSError")):
        folder = (root / demo.path).parent
        beside = (str(file.relative_to(folder)) for file in layout.files_under(folder))
        if unlisted := [path for path in beside if path in failure.summary and path not in demo.inputs]:
            yield _list_it(demo, max(unlisted, key=len))


def _helper(demo: Demo, module: str, root: Path) -> str | None:
    folder = (root / demo.path).parent
    is_there = {
        f"{module}.py": (folder / f"{module}.py").is_file(),
        module: any(folder.glob(f"{module}/*.py")),
    }
    return next((name for name, found in is_there.items() if found), None)


def _list_it(demo: Demo, path: str) -> str:
    script = demo.path.removeprefix(f"{layout.DEMOS}/")
    listing = yaml.safe_dump(
        {"demos": [{"script": script, "inputs": [path]}]}, allow_unicode=True, sort_keys=False
    )
    advice = f"a demo sees only its inputs, so add {path} to its 'inputs' in the entry '{demo.entries[0]}'"
    return advice if demo.inputs else f"{advice}:\n{listing.rstrip()}"


def _how_to_get(demo: Demo, module: str, root: Path) -> str:
    if helper := _helper(demo, module, root):
        return _list_it(demo, helper)
    if demo.script.header:
        return f'add "{PACKAGE_OF_MODULE.get(module, module)}" to the dependencies in the script\'s header'
    installed = packages_of(Interpreter.of_builder())
    modules = {*demo.script.imports, module} - sys.stdlib_module_names
    packages = {
        package
        for name in modules
        if not _helper(demo, name, root)
        for package in installed.providers(name) or [PACKAGE_OF_MODULE.get(name, name)]
    }
    header = header_text("", sorted(packages), "").rstrip()
    return f"give the script an environment of its own, with this header:\n{header}"
