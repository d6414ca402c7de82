"""Writes what the demos give into the book: its numbers, and the files that its pictures are made from."""

import os
from collections.abc import Generator, Iterable, Iterator, Mapping
from importlib.resources import files
from pathlib import Path

from site_gen.atomic import write_atomically
from site_gen.problems import Place, Problem, Problems
from site_gen.progress import Progress
from site_gen.publish.mkdocs.config import settings_in
from site_gen.read.dictionary import Reader
from site_gen.read.import_record import content_hash, file_hash, read_records
from site_gen.read.model import Dictionary
from site_gen.render import book_data, book_files
from site_gen.run.result import Result
from site_gen.run.runner import open_runner

UNKNOWN_VALUE_MESSAGE = "no entry's demo ends with a value that fits {}; the book prints ?? for it"


def write_back(root: Path, progress: Progress, replaces_data: bool) -> Generator[str, None, bool]:
    """Run the demos that the book needs, write its files, and yield a line for each that has changed.

    The values that the book quotes go into demovalues.sty. With `replaces_data`, the data files of the book's
    pictures are also replaced by those that the demos write. Return whether any data file was replaced.
    """
    if not replaces_data and not _loads_demovalues(root):
        return False

    demo_settings = settings_in(root).demos
    # Only the demos and the import records are needed, so the references in prose are not resolved.
    dictionary, _problems = Reader(root).read(demo_settings, with_drafts=True, resolves_references=False)
    needed_names = _needed_demos(dictionary, replaces_data=replaces_data)
    needed_demos = [demo for name, demo in dictionary.demos.items() if name in needed_names]
    with open_runner(root, progress) as runner:
        runs = runner.run(needed_demos)
    if runs.problems:
        raise Problems(runs.problems)

    new_contents = _new_contents_of_outdated_files(dictionary, runs.results) if replaces_data else {}
    for path, content in new_contents.items():
        write_atomically((root / path).resolve(), content)
        yield f"Replaced {path} with the file that its demo writes."
    yield from _write_demovalues(dictionary, runs.results)
    return bool(new_contents)


def _loads_demovalues(root: Path) -> bool:
    """Return whether any imported book loads the package demovalues."""
    for record in read_records(root).values():
        for recorded_import in record.imports:
            if recorded_import.quotations is not None:  # Without the package, an import records None.
                return True
    return False


def _needed_demos(dictionary: Dictionary, *, replaces_data: bool) -> set[str]:
    """Return the demos that the book quotes, and with `replaces_data` those that may write its data files."""
    demo_names: set[str] = set()
    for quotations in book_files.quotations_by_file(dictionary).values():
        demo_names.update(quotation.reference["demo"] for quotation in quotations)
    if replaces_data:
        for folder in dictionary.latex_records:
            for picture_file in book_data.picture_files(dictionary, folder):
                demo_names |= picture_file.demos
    return demo_names


def _new_contents_of_outdated_files(
    dictionary: Dictionary, results: Mapping[str, Result]
) -> dict[str, bytes]:
    """Return the new content of each outdated data file of the book, keyed by path.

    A data file is outdated if a demo now writes a different version of it.
    Raise `Problems` if one of these files must not be replaced, for example because a demo reads it.
    """
    content_by_path = {}
    problems: list[Problem] = []
    for outdated in book_data.outdated_files(dictionary, results):
        content_by_path[outdated.file.path] = outdated.content
        if outdated.refusal:
            problems += outdated.problems()
    if problems:
        raise Problems(problems)
    return content_by_path


def _write_demovalues(dictionary: Dictionary, results: Mapping[str, Result]) -> Iterator[str]:
    """Write each demovalues.sty that has changed, and yield a line that says so.

    At the end, raise `Problems` if the book quotes values that no demo has.
    """
    problems: list[Problem] = []
    quotations_by_file = book_files.quotations_by_file(dictionary)
    for file, definition_by_name in book_files.value_definitions(dictionary, results).items():
        path = os.path.relpath(file, dictionary.root)
        content = _package_content(file.name, definition_by_name.values())
        if file_hash(file) != content_hash(content):
            write_atomically(file, content)
            yield f"Wrote {path}."

        quoted_names = {book_files.value_name(quotation.reference) for quotation in quotations_by_file[file]}
        for missing_name in quoted_names - definition_by_name.keys():
            problems.append(Problem(Place(path), UNKNOWN_VALUE_MESSAGE.format(missing_name)))
    if problems:
        raise Problems(problems)


def _package_content(file_name: str, definitions: Iterable[str]) -> bytes:
    """Return the LaTeX package of this name that site-gen ships, followed by the definitions of values."""
    package_code = (files(__package__) / file_name).read_bytes()
    definition_lines = "".join(f"{definition}\n" for definition in sorted(definitions))
    return package_code + definition_lines.encode()
