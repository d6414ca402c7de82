"""Imports point one way."""

import ast
import sys
from importlib.util import resolve_name

import pytest
from support import REPOSITORY

PACKAGE = REPOSITORY / "site_gen"
# Each may import itself and those before it.
ORDER = [
    "problems",
    "atomic",
    "layout",
    "addresses",
    "limits",
    "store",
    "disk_state",
    "parallel",
    "git",
    "migrations",
    "console",
    "tex",
    "read",
    "run",
    "render",
    "drawn_data",
    "pipeline",
    "publish",
]
ORDER += ["report", "verify", "audit", "diff", "deploy", "scaffold", "latex"]
ORDER += ["commands", "cli", "__main__", "__init__"]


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


def test_a_step_imports_only_earlier_steps():
    for file in PACKAGE.rglob("*.py"):
        for name in (name for name in imports(file) if name.startswith("site_gen.")):
            assert ORDER.index(name.split(".")[1]) <= ORDER.index(step_of(file)), f"{file} imports {name}"


@pytest.mark.parametrize(("library", "step"), [("mkdocs", "publish"), ("citeproc", "read")])
def test_a_library_is_known_to_one_step(library, step):
    users = (
        file for file in PACKAGE.rglob("*.py") if any(name.startswith(library) for name in imports(file))
    )
    assert set(map(step_of, users)) == {step}


def test_the_demos_side_needs_the_standard_library_alone():
    used = {name for file in PACKAGE.glob("run/worker/**/*.py") for name in imports(file)}
    assert "site_gen.run.worker.protocol.Log" in used, "relative imports are seen"
    others = {name.partition(".")[0] for name in used if not name.startswith("site_gen.run.worker.")}
    assert others <= sys.stdlib_module_names
