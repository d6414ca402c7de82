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
from site_gen.render import book_files
from site_gen.run.result import Result
from site_gen.run.runner import running

UNKNOWN = "no entry's demo ends with a value that fits {}; the book prints ?? for it"


def write_back(root: Path, progress: Progress, replaces_data: bool) -> Generator[str, None, bool]:
    """Run the demos that the book needs, write its files, and yield a line for each that has changed.

    Return whether a file was replaced that a picture is made from.
    """
    imports = [each for record in records(root).values() for each in record.imports]
    if not replaces_data and all(each.quotations is None for each in imports):
        return False
    dictionary, _ = Reader(root).read(settings_in(root).demos, with_drafts=True, resolves=False)
    quotations = book_files.quotations_by_file(dictionary)
    needed = {value["demo"] for in_file in quotations.values() for _, value in in_file}
    if replaces_data:
        needed |= {name for entry, *_ in book_files.pictures_from_files(dictionary) for name in entry.demos}
    with running(root, progress) as runner:
        runs = runner.run([demo for name, demo in dictionary.demos.items() if name in needed])
    if runs.problems:
        raise Problems(runs.problems)
    outdated = book_files.outdated_data(dictionary, runs.results) if replaces_data else ()
    for path, content in (replaced := {path: content for _, path, content in outdated}).items():
        write_atomically((root / path).resolve(), content)
        yield f"Replaced {path} with the file that its demo writes."
    yield from _write_numbers(dictionary, runs.results)
    return bool(replaced)


def _write_numbers(dictionary: Dictionary, results: Mapping[str, Result]) -> Iterator[str]:
    """Write each demovalues.sty that has changed, and raise a problem for each value that it lacks."""
    problems: list[Problem] = []
    quotations = book_files.quotations_by_file(dictionary)
    for file, definitions in book_files.value_definitions(dictionary, results).items():
        path, lines = os.path.relpath(file, dictionary.root), sorted(definitions.values())
        content = (files(__package__) / file.name).read_bytes() + "".join(f"{x}\n" for x in lines).encode()
        if file_hash(file) != content_hash(content):
            write_atomically(file, content)
            yield f"Wrote {path}."
        missing = {book_files.value_name(value) for _, value in quotations[file]} - definitions.keys()
        problems += (Problem(Place(path), UNKNOWN.format(name)) for name in missing)
    if problems:
        raise Problems(problems)
