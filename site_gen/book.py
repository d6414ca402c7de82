"""Checks that a dictionary still agrees with the LaTeX book that it was imported from."""

import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from site_gen.problems import Problem
from site_gen.read.import_record import broken_imports, reasons_to_import
from site_gen.read.model import Dictionary
from site_gen.render.book_files import outdated_numbers, outdated_pictures
from site_gen.run.result import Result


def book_problems(
    dictionary: Dictionary, results: Mapping[str, Result], compare_book_numbers: bool = False
) -> list[Problem]:
    """Return a problem for each LaTeX source and each picture that has to be imported again.

    With `compare_book_numbers`, the book's demovalues.sty is also compared with the results. All demos must
    have run for that.
    """
    problems = [*_outdated_imports(dictionary), *outdated_pictures(dictionary, results)]
    if compare_book_numbers:
        problems += outdated_numbers(dictionary, results)
    return problems


def _outdated_imports(dictionary: Dictionary) -> list[Problem]:
    """Return a problem for each changed LaTeX source, unless importing again would change no entry."""
    root = dictionary.root
    problems = list(reasons_to_import(root, dictionary.latex_records))
    if not problems:
        return []
    # An import that did not finish, or whose files have moved, has to be repeated in any case.
    if any(broken_imports(root, dictionary.latex_records)):
        return problems
    return problems if _import_would_change(root) else []


def _import_would_change(root: Path) -> bool:
    """Return whether a dry run of the LaTeX importer finds work to do, or fails."""
    # The importer depends on the code of a build, so a build starts it as a program to avoid importing it.
    # With -P, a file in the user's working folder cannot shadow a module that the program imports.
    dry_run = subprocess.run([sys.executable, "-P", "-m", "site_gen.latex.dry_run", root], check=False)
    return dry_run.returncode != 0
