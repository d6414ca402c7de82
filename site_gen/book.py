"""Checks that a dictionary still agrees with the LaTeX book that it was imported from."""

import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from site_gen.problems import Problem
from site_gen.read.import_record import broken_imports, changed_sources
from site_gen.read.model import Dictionary
from site_gen.render.book_files import outdated_numbers, outdated_pictures
from site_gen.run.result import Result


def book_problems(
    dictionary: Dictionary, results: Mapping[str, Result], with_numbers: bool = False
) -> list[Problem]:
    """Return a problem for each LaTeX source and each picture that has to be imported again.

    `with_numbers` also compares the book's demovalues.sty with the results, for which all demos must have
    run.
    """
    problems = [*_outdated_imports(dictionary), *outdated_pictures(dictionary, results)]
    if with_numbers:
        problems += outdated_numbers(dictionary, results)
    return problems


def _outdated_imports(dictionary: Dictionary) -> list[Problem]:
    """Return a problem for each changed LaTeX source, unless importing again would change no entry."""
    root = dictionary.root
    problems = list(changed_sources(root, dictionary.latex_records))
    if not problems:
        return []
    has_broken_import = any(broken_imports(root, dictionary.latex_records))
    if has_broken_import or _import_would_change(root):
        return problems
    return []


def _import_would_change(root: Path) -> bool:
    """Return whether the importer's dry run finds work to do, or fails.

    The importer is a command of its own that uses the steps of a build, so a build runs it as a program.
    """
    # With -P, Python imports nothing from the working folder.
    dry_run = subprocess.run([sys.executable, "-P", "-m", "site_gen.latex.dry_run", root], check=False)
    return dry_run.returncode != 0
