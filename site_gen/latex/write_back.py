"""Writes what the demos give into the book: its numbers, and the files that its pictures are made from."""

import os
from collections.abc import Generator, Iterator, Mapping
from importlib.resources import files
from pathlib import Path

from site_gen.atomic import write_atomically
from site_gen.problems import Place, Problem, Problems
from site_gen.progress import Progress
from site_gen.publish.mkdocs.config import settings_in
from site_gen.read.dictionary import Reader
from site_gen.read.import_record import content_hash, file_hash, records
from site_gen.read.model import Dictionary
from site_gen.render import book_data, book_files
from site_gen.run.result import Result
from site_gen.run.runner import running

UNKNOWN = "no entry's demo ends with a value that fits {}; the book prints ?? for it"


def write_back(root: Path, progress: Progress, replaces_data: bool) -> Generator[str, None, bool]:
    """Run the demos that the book needs, write its files, and yield a line for each that has changed.

    Return whether a file was replaced that a picture is made from.
    """
    if not replaces_data and not _loads_demovalues(root):
        return False
    dictionary, _ = Reader(root).read(settings_in(root).demos, with_drafts=True, resolves=False)
    needed = _needed_demos(dictionary, replaces_data)
    with running(root, progress) as runner:
        runs = runner.run([demo for name, demo in dictionary.demos.items() if name in needed])
    if runs.problems:
        raise Problems(runs.problems)
    replacements = _replacements(dictionary, runs.results) if replaces_data else {}
    for path, content in replacements.items():
        write_atomically((root / path).resolve(), content)
        yield f"Replaced {path} with the file that its demo writes."
    yield from _write_numbers(dictionary, runs.results)
    return bool(replacements)


def _loads_demovalues(root: Path) -> bool:
    """Return whether any imported book loads the package demovalues."""
    for record in records(root).values():
        if any(imported.quotations is not None for imported in record.imports):
            return True
    return False


def _needed_demos(dictionary: Dictionary, replaces_data: bool) -> set[str]:
    """Return the names of the demos that the book quotes, or that could write its pictures' files."""
    needed: set[str] = set()
    for quotations in book_files.quotations_by_file(dictionary).values():
        needed.update(value["demo"] for _, value in quotations)
    if replaces_data:
        for folder in dictionary.latex_records:
            for file in book_data.picture_files(dictionary, folder):
                needed |= file.demos
    return needed


def _replacements(dictionary: Dictionary, results: Mapping[str, Result]) -> dict[str, bytes]:
    """Return the new content of each outdated file, keyed by path. Raise `Problems` if one is refused."""
    replacements = {}
    problems: list[Problem] = []
    for outdated in book_data.outdated_files(dictionary, results):
        replacements[outdated.file.path] = outdated.content
        if outdated.refusal:
            problems += outdated.problems()
    if problems:
        raise Problems(problems)
    return replacements


def _write_numbers(dictionary: Dictionary, results: Mapping[str, Result]) -> Iterator[str]:
    """Write each demovalues.sty that has changed, and raise a problem for each value that it lacks."""
    problems: list[Problem] = []
    quotations = book_files.quotations_by_file(dictionary)
    for file, definitions in book_files.value_definitions(dictionary, results).items():
        path = os.path.relpath(file, dictionary.root)
        package_code = (files(__package__) / file.name).read_bytes()
        content = package_code + "".join(f"{line}\n" for line in sorted(definitions.values())).encode()
        if file_hash(file) != content_hash(content):
            write_atomically(file, content)
            yield f"Wrote {path}."
        missing = {book_files.value_name(value) for _, value in quotations[file]} - definitions.keys()
        problems += (Problem(Place(path), UNKNOWN.format(name)) for name in missing)
    if problems:
        raise Problems(problems)
