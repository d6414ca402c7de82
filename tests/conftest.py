import gc
import os
import shutil
from pathlib import Path

import pytest
from support import PROGRAMS, Book

from site_gen.cli.main import OBJECTS_BETWEEN_COLLECTIONS


def pytest_configure(config):
    # The tests collect garbage as rarely as the program does. In Python 3.11.7, a collection during
    # `ast.parse` can let another thread parse meanwhile, which raises a `SystemError`.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    config.addinivalue_line("markers", "slow: takes too long for `make test-quick`")
    config.addinivalue_line("markers", "linux: needs what SITE_GEN_PORTABLE=1 turns off, such as Landlock")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"skipped: {report.longrepr}"
    return report


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path / "a dictionary")


@pytest.fixture
def python_at():
    """Return a function that gives the variables with which uv finds a Python from OTHER_PYTHONS."""

    def find(version):
        if not (python := shutil.which(f"python{version}", path=os.environ.get("OTHER_PYTHONS", ""))):
            pytest.skip(f"needs the folder of python{version} in OTHER_PYTHONS")
        return {"PATH": f"{PROGRAMS}:{os.path.dirname(python)}:{os.environ['PATH']}"}

    return find


@pytest.fixture(scope="session")
def pyodide_folder():
    folder = Path(os.environ.get("PYODIDE_FOLDER", ""))
    if not (folder / "pyodide.mjs").is_file():
        pytest.skip("needs the folder of a Pyodide release in PYODIDE_FOLDER")
    return folder.resolve()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        # Chromium would load these two pop-ups of its address bar for each page, which doubles a test's time.
        without_pop_ups = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"
        yield playwright.chromium.launch(executable_path=program, args=[without_pop_ups])
