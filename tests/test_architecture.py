"""Imports point one way."""

import ast
import sys
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
from support import REPOSITORY

PACKAGE = REPOSITORY / "site_gen"
# Each may import itself and those before it.
ORDER = """
    problems atomic layout addresses limits cache items locks parallel git migrations progress
    tex read run analysis
    render browser book pipeline selection publish
    verify audit diff deploy scaffold latex cli __main__ __init__
""".split()  # noqa: SIM905


def imports(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = ".".join(file.relative_to(REPOSITORY).parts[:-1])
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def step_of(file):
    return file.relative_to(PACKAGE).parts[0].removesuffix(".py")


@pytest.mark.slow
def test_a_step_imports_only_earlier_steps():
    for file in PACKAGE.rglob("*.py"):
        for name in (name for name in imports(file) if name.startswith("site_gen.")):
            assert ORDER.index(name.split(".")[1]) <= ORDER.index(step_of(file)), f"{file} imports {name}"


@pytest.mark.slow
@pytest.mark.parametrize(("library", "step"), [("mkdocs", "publish"), ("citeproc", "read")])
def test_a_library_is_known_to_one_step(library, step):
    users = (
        file for file in PACKAGE.rglob("*.py") if any(name.startswith(library) for name in imports(file))
    )
    assert set(map(step_of, users)) == {step}


def test_the_demos_side_needs_the_standard_library_alone_except_for_notebooks():
    files = (file for file in PACKAGE.glob("run/worker/**/*.py") if file.stem not in ("shell", "jupyter"))
    used = {name for file in files for name in imports(file)}
    assert "site_gen.run.worker.protocol.Log" in used, "relative imports are seen"
    others = {name.partition(".")[0] for name in used if not name.startswith("site_gen.run.worker.")}
    assert others <= sys.stdlib_module_names


@pytest.mark.slow
def test_no_modules_import_each_other_in_a_circle():
    modules = {".".join(f.relative_to(REPOSITORY).with_suffix("").parts): f for f in PACKAGE.rglob("*.py")}
    graph = {
        module: {part for name in imports(file) for part in (name, name.rpartition(".")[0])} & modules.keys()
        for module, file in modules.items()
    }
    assert any(graph.values()) and len(list(TopologicalSorter(graph).static_order())) == len(modules)


@pytest.mark.slow
def test_a_folder_is_small_and_no_two_classes_share_a_name():
    files = list(PACKAGE.rglob("*.py"))
    assert max(Counter(file.parent for file in files if file.stem[:2] != "__").values()) <= 15
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text())))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
