"""Runs one import: scans a book, converts it, writes the result, and reports on it."""

import os
import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from site_gen import layout
from site_gen.cache import DiskCache, hash_of
from site_gen.latex import imports
from site_gen.latex.causes import once_per_cause
from site_gen.latex.convert.cache import ConversionCache
from site_gen.latex.convert.entries import ImportedEntry
from site_gen.latex.convert.formulas import Formulas
from site_gen.latex.convert.glossary import Findings, Glossary
from site_gen.latex.convert.symbol_list import ImportedSymbol
from site_gen.latex.history import edit_times
from site_gen.latex.keys import assign_keys
from site_gen.latex.merge.bibtex import SourceBibliography
from site_gen.latex.merge.destination import ImportDestination
from site_gen.latex.merge.writer import ImportWriter
from site_gen.latex.pictures.builder import PictureBuilder
from site_gen.latex.pictures.engine import INSTALLATION_HINT
from site_gen.latex.quotations import quotations_in
from site_gen.latex.scan.document import LatexDocument
from site_gen.latex.scan.folders import Folders, display_path
from site_gen.latex.scan.scanner import scan
from site_gen.problems import Place, Problem, Problems, count_with_noun, warning
from site_gen.progress import Progress
from site_gen.read.import_record import Import, ImportRecord, content_hash, read_records
from site_gen.run.environment.interpreter import installation_cache

FILE_AND_LINE = re.compile(r"\S+:\d+")  # This matches `tex/main.tex:12`.
CACHE_NAME_HASH_LENGTH = 16


class Report(NamedTuple):
    """The result of an import: lines for the user to read, and the problems that were found."""

    summary: list[str]
    problems: list[Problem]  # Whatever could not be merged, and the new errors in the sources.


class _ScannedBook(NamedTuple):
    """The sources of an import, and where their conversions are cached."""

    document: LatexDocument
    bibliography: SourceBibliography
    key_by_label: dict[str, str]
    store: DiskCache
    cache_name: str


class _ConvertedBook(NamedTuple):
    """What the conversion of an import's sources has given."""

    entries: list[ImportedEntry]
    symbols: list[ImportedSymbol]
    all_findings: list[Findings]  # Those of the entries, and then those of the symbols.
    glossary: Glossary
    picture_builder: PictureBuilder

    def cited_keys(self) -> set[str]:
        """Return the BibTeX keys that the entries and symbols cite."""
        return set(chain.from_iterable(findings.cited_keys for findings in self.all_findings))


def run_import(
    writer: ImportWriter,
    new_import: Import,
    earlier_imports: list[Import],
    progress: Progress,
    report: Report,
    *,
    draft: bool,
) -> None:
    """Run an import in place of some earlier ones, and add its summary and problems to `report`."""
    problems: list[Problem] = []
    book = _scan_book(writer, new_import, earlier_imports, problems)
    replaced_imports = earlier_imports + _imports_taken_over(writer, book)
    _remember_draft_option(writer.record, draft=draft)
    imports.begin(writer, new_import, replaced_imports, book.document.folders.file_hashes)

    destination = ImportDestination(writer, draft)
    converted = _convert_book(book, destination, progress, problems)
    cited_work_count = _write_book(converted, book.bibliography, destination, problems)
    notes = list(converted.picture_builder.notes)
    for findings in converted.all_findings:
        problems += findings.problems
        notes += findings.notes

    _record_contents(new_import, book.document, converted, destination)
    _report_problems(problems, notes, replaced_imports, report)
    # The next import recognizes by these hashes what has been reported already.
    new_import.problems = sorted({_problem_hash(problem) for problem in problems})
    new_import.notes = _hashes_of_notes_ever_shown(notes, replaced_imports)
    imports.finish(writer, new_import, book.document.folders.file_hashes)

    # `_report_problems` makes a repeated problem a mere warning, but a failed merge always stays a problem.
    report.problems.extend(writer.merge_problems)
    report.summary.extend(_summary_lines(converted, cited_work_count, writer))


def _scan_book(
    writer: ImportWriter, new_import: Import, earlier_imports: list[Import], problems: list[Problem]
) -> _ScannedBook:
    """Read an import's LaTeX and bibliography, and give each term an entry key."""
    store = installation_cache(writer.root / layout.IMPORTS)
    main_path_hash = hash_of(new_import.files[0])
    cache_name = f"{writer.folder}/{main_path_hash[:CACHE_NAME_HASH_LENGTH]}"

    document = _scan_sources(writer.root, new_import, earlier_imports, problems)
    bibliography = SourceBibliography.of(document, store, f"{cache_name}-bibliography")
    key_by_label = assign_keys(document.terms.values(), problems)
    return _ScannedBook(document, bibliography, key_by_label, store, cache_name)


def _imports_taken_over(writer: ImportWriter, book: _ScannedBook) -> list[Import]:
    """Return the recorded imports whose sources are part of this book, or have moved into it."""
    entry_files = {f"{writer.folder}/{key}.yaml" for key in book.key_by_label.values()}
    return imports.imports_to_take_over(writer, book.document.folders.file_hashes, entry_files)


def _remember_draft_option(record: ImportRecord, *, draft: bool) -> None:
    """Note in the record if the new import, or any recorded one, has the option `--draft`.

    Once the original language has had that option, translated entries without an original become drafts.
    That has to hold even after the import with the option is replaced by one without.
    """
    if draft or any(recorded_import.draft for recorded_import in record.imports):
        record.had_drafts = True


def _convert_book(
    book: _ScannedBook, destination: ImportDestination, progress: Progress, problems: list[Problem]
) -> _ConvertedBook:
    """Convert a book's entries and symbols, and draw the entries' pictures."""
    glossary = _make_glossary(book, destination)
    picture_builder = PictureBuilder(glossary, destination.writer, problems)
    cache = ConversionCache(book.store, book.cache_name, glossary)
    entries = _convert_entries_and_draw_pictures(cache, glossary, picture_builder, progress)
    symbols = cache.symbols(problems)
    cache.save()
    all_findings = [entry.findings for entry in entries] + [symbol.findings for symbol in symbols]
    return _ConvertedBook(entries, symbols, all_findings, glossary, picture_builder)


def _write_book(
    converted: _ConvertedBook,
    bibliography: SourceBibliography,
    destination: ImportDestination,
    problems: list[Problem],
) -> int:
    """Write the entries, symbols, macros and cited works into the dictionary. Return the number of works.

    Whatever goes wrong is added to `problems`.
    """
    cited_keys = converted.cited_keys()
    cited_works = {
        key: bibliography.records[key] for key in sorted(cited_keys) if key in bibliography.records
    }
    macros = converted.glossary.formulas.exported_macros
    problems += destination.write(converted.entries, converted.symbols, macros, cited_works)
    problems += bibliography.problems(cited_keys)
    return len(cited_works)


def _record_contents(
    new_import: Import, document: LatexDocument, converted: _ConvertedBook, destination: ImportDestination
) -> None:
    """Record which values the book quotes, when its entries were edited, and where it defines them."""
    writer = destination.writer
    new_import.quotations = _all_quotations(document, converted.all_findings)
    _record_edit_times(writer, converted.entries)
    book_folder = new_import.book_folder(writer.root)
    new_import.definitions = destination.definitions(converted.entries, converted.symbols, book_folder)


def _record_edit_times(writer: ImportWriter, entries: list[ImportedEntry]) -> None:
    """For each entry whose LaTeX has changed, record the hash of that LaTeX and the time of the edit."""
    # In a translation, a new comment counts as an edit too, since translators add one to confirm a text.
    is_translation = writer.folder != layout.ENTRIES
    hash_and_time_by_key = writer.record.edited
    hash_and_time_by_key.update(edit_times(entries, hash_and_time_by_key, is_translation=is_translation))


def _make_glossary(book: _ScannedBook, destination: ImportDestination) -> Glossary:
    """Return the entry keys, macros and works that conversions can use, from book and dictionary alike."""
    # A link may name a label of the book or an entry that the dictionary has already.
    link_targets = destination.link_targets(book.key_by_label)
    imported_keys = [link_targets[label] for label in book.key_by_label]
    formulas = _make_formulas(book.document, destination, imported_keys)
    citable_works = book.bibliography.records.keys() | destination.citable_keys
    return Glossary(book.document, keys=link_targets, formulas=formulas, works=citable_works)


def _make_formulas(
    document: LatexDocument, destination: ImportDestination, imported_keys: list[str]
) -> Formulas:
    """Return the `Formulas` for a book's macros, keeping the macros that the dictionary's other texts use.

    `imported_keys` are the keys of the entries that the import is about to write.
    """
    # This call stores in `destination` the TeX commands of those other texts, which the next call reads.
    destination.find_commands_outside_import(imported_keys)
    return destination.formulas(document.macros, document.units)


def _all_quotations(document: LatexDocument, all_findings: list[Findings]) -> list[str] | None:
    """Return the quotations of demos' values in the whole book, or None if it does not load demovalues."""
    if not document.loads_demovalues:
        return None
    quotations = set(quotations_in(document))
    for findings in all_findings:
        quotations.update(findings.quotations)
    return sorted(quotations)


def _convert_entries_and_draw_pictures(
    cache: ConversionCache, glossary: Glossary, builder: PictureBuilder, progress: Progress
) -> list[ImportedEntry]:
    """Return the converted entries, after drawing their pictures. As with LaTeX, this takes three passes."""
    # The first pass finds the pictures that have to be drawn.
    place_by_picture = {}
    for entry in _conversion_pass(cache, glossary):
        place_by_picture.update(entry.findings.place_by_picture)
    builder.make(place_by_picture, progress)
    glossary.figures = builder.figures

    # The second pass makes figures of the drawn pictures, and so learns their anchors.
    _conversion_pass(cache, glossary)
    # The third pass links the references to those anchors.
    return _conversion_pass(cache, glossary)


def _conversion_pass(cache: ConversionCache, glossary: Glossary) -> list[ImportedEntry]:
    r"""Return all entries converted, and store what each `\label` marks in the glossary for the next pass."""
    entries = cache.entries()
    glossary.targets = {}
    for entry in entries:
        for label, target in entry.findings.targets.items():
            target_by_entry_key = glossary.targets.setdefault(label, {})
            target_by_entry_key[entry.key] = target
    return entries


def _report_problems(
    problems: list[Problem], notes: list[Problem], earlier_imports: list[Import], report: Report
) -> None:
    """Add problems and notes to the report.

    A problem that an earlier import has reported is only a warning now. A note is shown just once.
    """
    seen_note_hashes: set[str] = set()
    seen_problem_hashes: set[str] = set()
    for earlier_import in earlier_imports:
        seen_note_hashes.update(earlier_import.notes)
        seen_problem_hashes.update(earlier_import.problems)

    unseen_problems = [problem for problem in problems if _problem_hash(problem) not in seen_problem_hashes]
    seen_problems = [problem for problem in problems if _problem_hash(problem) in seen_problem_hashes]
    unseen_notes = [note for note in notes if _problem_hash(note) not in seen_note_hashes]
    report.problems.extend(once_per_cause(unseen_problems))
    for problem in once_per_cause(seen_problems + unseen_notes):
        report.summary.append(warning(problem))


def _hashes_of_notes_ever_shown(notes: list[Problem], earlier_imports: list[Import]) -> list[str]:
    """Return the sorted hashes of the current notes, and of those that the earlier imports have shown."""
    note_hashes = {_problem_hash(note) for note in notes}
    # An earlier note may be absent now and come back, since some arise only while a picture is drawn.
    for earlier_import in earlier_imports:
        note_hashes.update(earlier_import.notes)
    return sorted(note_hashes)


def _problem_hash(problem: Problem) -> str:
    """Return a hash of a problem that stays the same when lines move, or in another working directory."""
    file_name = os.path.basename(problem.place.path)
    message_without_places = FILE_AND_LINE.sub("", problem.message)
    return content_hash(f"{file_name} {message_without_places}".encode())


def _scan_sources(
    root: Path, new_import: Import, earlier_imports: Sequence[Import], problems: list[Problem]
) -> LatexDocument:
    """Return the scanned sources of an import.

    Raise `Problems` if a file has vanished or nothing is defined.
    """
    named_files = [(root / path).resolve() for path in new_import.files]
    folders = Folders.of(named_files, _recorded_book_folders(root))
    existing_files = [file for file in named_files if file.is_file()]
    scan_problems: list[Problem] = []
    document = scan(existing_files, folders, scan_problems)

    missing_files = {file for file in named_files if not file.is_file()}
    missing_files |= _vanished_files(root, document, earlier_imports)
    if missing_files:  # If the import went on, it would take the entries of these files for deleted.
        message = "there is no such file, so nothing was imported; if the sources have moved, name them again"
        raise Problems(Problem(Place(display_path(file)), message) for file in missing_files)
    if not document.terms and not document.symbol_lists:
        message = r"the sources define no entry with \newglossaryentry, \newacronym or a similar command"
        main_file_place = Place(display_path(named_files[0]))
        raise Problems([*scan_problems, Problem(main_file_place, message)])
    problems += scan_problems
    return document


def _recorded_book_folders(root: Path) -> list[Path]:
    """Return the folder of each earlier import's main file, in all languages."""
    book_folders: list[Path] = []
    for record in read_records(root).values():
        book_folders += [recorded_import.book_folder(root) for recorded_import in record.imports]
    return book_folders


def _vanished_files(root: Path, document: LatexDocument, earlier_imports: Sequence[Import]) -> set[Path]:
    """Return the files that the LaTeX includes and an earlier import has found, but that are missing now."""
    # An import notes a hash for each file that it looks for, and that hash is empty if the file is missing.
    missing_now = {file for file, file_hash in document.folders.file_hashes.items() if not file_hash}
    found_before: set[Path] = set()
    for earlier_import in earlier_imports:
        hash_by_file = earlier_import.hashes_by_source_file(root)
        found_before.update(file for file, file_hash in hash_by_file.items() if file_hash)
    return missing_now & found_before


def _count_entries_and_symbols(entries: list[ImportedEntry], symbols: list[ImportedSymbol]) -> str:
    """Return a phrase such as "1 entry" or "3 entries and 2 symbols"."""
    phrase = count_with_noun(len(entries), "entry", "entries")
    if symbols:
        phrase += f" and {count_with_noun(len(symbols), 'symbol')}"
    return phrase


def _summary_lines(converted: _ConvertedBook, cited_work_count: int, writer: ImportWriter) -> list[str]:
    """Return the lines that tell the user what was imported and written."""
    entries_text = _count_entries_and_symbols(converted.entries, converted.symbols)
    formulas_text = _count_typeset_formulas(converted.all_findings)
    pictures_text = _count_made_pictures(converted.all_findings, converted.picture_builder)
    works_text = count_with_noun(cited_work_count, "cited work")
    lines = [
        f"Imported {entries_text}, with {formulas_text} typeset, {pictures_text} and {works_text}.",
        f"Wrote {count_with_noun(len(writer.changed_paths), 'file')} for {writer.folder}/.",
        *sorted(set(writer.notes)),
    ]
    if converted.picture_builder.lacked_tex:
        lines.append(INSTALLATION_HINT)
    return lines


def _count_typeset_formulas(all_findings: list[Findings]) -> str:
    """Return a phrase such as "9 of 10 formulas"."""
    typeset_count = sum(len(findings.formulas) for findings in all_findings)
    failed_count = sum(findings.failed_formula_count for findings in all_findings)
    return f"{typeset_count:,} of {count_with_noun(typeset_count + failed_count, 'formula')}"


def _count_made_pictures(all_findings: list[Findings], builder: PictureBuilder) -> str:
    """Return a phrase such as "2 of 3 pictures", which says how many could be drawn or copied."""
    pictures = list(chain.from_iterable(findings.place_by_picture for findings in all_findings))
    file_name_by_picture = builder.figures
    made_pictures = [picture for picture in pictures if picture in file_name_by_picture]
    return f"{len(made_pictures):,} of {count_with_noun(len(pictures), 'picture')}"
