"""The import from start to end: scan, convert, draw, write, and check that the result builds."""

import os
import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from site_gen import layout
from site_gen.cache import hash_of
from site_gen.latex import imports
from site_gen.latex.causes import once_per_cause
from site_gen.latex.convert.cache import ConversionCache
from site_gen.latex.convert.entries import ImportedEntry
from site_gen.latex.convert.glossary import Findings, Glossary
from site_gen.latex.convert.symbol_list import ImportedSymbol
from site_gen.latex.history import edit_times
from site_gen.latex.keys import assign_keys
from site_gen.latex.merge.bibtex import SourceBibliography
from site_gen.latex.merge.destination import ImportDestination
from site_gen.latex.merge.writer import ImportNeeded, ImportWriter
from site_gen.latex.pictures.builder import PictureBuilder
from site_gen.latex.pictures.engine import INSTALLATION_HINT
from site_gen.latex.quotations import quotations_in
from site_gen.latex.scan.document import LatexDocument
from site_gen.latex.scan.folders import Folders, display_path
from site_gen.latex.scan.scanner import scan
from site_gen.locks import file_lock
from site_gen.problems import Place, Problem, Problems, SiteGenError, UsageError, count_with_noun, warning
from site_gen.progress import Progress
from site_gen.read.import_record import Import, content_hash, read_records
from site_gen.read.translations import LANGUAGE_CODE
from site_gen.run.environment.interpreter import installation_cache

FILE_AND_LINE = re.compile(r"\S+:\d+")  # This matches `tex/main.tex:12`.
CACHE_NAME_HASH_LENGTH = 16


class Report(NamedTuple):
    """The result of an import: lines for the user to read, and the problems that were found."""

    summary: list[str]
    problems: list[Problem]  # Whatever could not be merged, and the new errors in the sources.


def import_latex(
    root: Path,
    files: Sequence[Path],
    progress: Progress,
    draft: bool = False,
    language: str | None = None,
    only_changed: bool = False,
) -> Report:
    """Import LaTeX files into the dictionary at `root`, and return a report.

    With no files, repeat the earlier imports of `language`, or of all languages. `only_changed` then skips
    those that are up to date.
    """
    if language is not None and not LANGUAGE_CODE.fullmatch(language):
        raise UsageError(f"'{language}' is no code of a language, such as es or pt-BR")
    folder = f"{layout.TRANSLATIONS}/{language}" if language else layout.ENTRIES
    root = root.resolve()

    with _lock(root):
        if files:
            writer = ImportWriter(root, folder)
            report = Report(summary=[], problems=[])
            new_import, earlier_imports = imports.plan_import(writer, files, draft=draft)
            _run_import(writer, new_import, earlier_imports, progress, report, draft=draft)
        else:
            only_folder = folder if language else None
            report = _repeat_imports(root, progress, only_folder, draft=draft, only_changed=only_changed)
    return Report(report.summary, sorted(set(report.problems)))


def would_change(root: Path) -> bool:
    """Return whether repeating the imports would change the dictionary or find a new problem."""

    def ignore_progress(*_: object) -> None:
        pass

    with _lock(root):
        try:
            report = _repeat_imports(root, ignore_progress, only_changed=True, is_trial=True)
        except ImportNeeded:
            return True
    return bool(report.problems)


def _lock(root: Path) -> AbstractContextManager[None]:
    """Return a context manager that lets only one import at a time work on a dictionary."""
    # A preview imports by itself, and would take another import that is running for an interrupted one.
    return file_lock(root / layout.CACHE / "import-latex.lock")


def _repeat_imports(
    root: Path,
    progress: Progress,
    only_folder: str | None = None,
    *,
    draft: bool = False,
    only_changed: bool = False,
    is_trial: bool = False,
) -> Report:
    """Repeat the earlier imports into one folder, or into all, and return a report.

    A trial raises `ImportNeeded` where it would otherwise change the dictionary.
    """
    report = Report(summary=[], problems=[])
    recorded_imports = _recorded_imports(root, only_folder)
    keys_at_start = _entry_keys(root)
    for folder, recorded_import in recorded_imports:
        writer = ImportWriter(root, folder, is_trial)
        # A previous import in this loop may have absorbed this one, or taken some of its entries.
        earlier_import = _find_import(writer, recorded_import.files)
        if not earlier_import:
            continue
        is_stale = any(earlier_import.unfinished(root, folder)) or any(earlier_import.changes(root, folder))
        # Links have to follow when an import before this one has added, renamed or deleted an entry.
        if only_changed and not is_stale and _entry_keys(root) == keys_at_start:
            continue

        new_import = replace(earlier_import)  # The import changes this copy, and still reads the original.
        is_draft = draft or earlier_import.draft
        try:
            _run_import(writer, new_import, [earlier_import], progress, report, draft=is_draft)
        except Problems as failure:
            report.problems.extend(failure.problems)
    return report


def _recorded_imports(root: Path, only_folder: str | None) -> list[tuple[str, Import]]:
    """Return the folder and the record of each earlier import. Raise `SiteGenError` if there is none."""
    recorded_imports = []
    for folder, record in read_records(root).items():
        if only_folder is None or folder == only_folder:
            recorded_imports += [(folder, recorded_import) for recorded_import in record.imports]
    if not recorded_imports:
        folder = only_folder or layout.ENTRIES
        raise SiteGenError(f"{folder}/ has no record of which files were imported; name them once")
    return recorded_imports


def _find_import(writer: ImportWriter, files: list[str]) -> Import | None:
    """Return the import of exactly these files from the writer's record, or None."""
    for recorded_import in writer.record.imports:
        if recorded_import.files == files:
            return recorded_import
    return None


def _entry_keys(root: Path) -> set[str]:
    """Return the stems of the dictionary's entry files."""
    return {file.stem for file in layout.entry_files(root)}


def _run_import(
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
    store = installation_cache(writer.root / layout.IMPORTS)
    main_file_hash = hash_of(new_import.files[0])
    cache_name = f"{writer.folder}/{main_file_hash[:CACHE_NAME_HASH_LENGTH]}"

    # Read the sources.
    document = _scan_sources(writer.root, new_import, earlier_imports, problems)
    bibliography = SourceBibliography.of(document, store, f"{cache_name}-bibliography")
    key_by_label = assign_keys(document.terms.values(), problems)
    hash_by_file = document.folders.file_hashes  # This grows as the conversion reads further files.

    # Record the import as unfinished, in case it is interrupted.
    entry_files = {f"{writer.folder}/{key}.yaml" for key in key_by_label.values()}
    replaced_imports = earlier_imports + imports.imports_to_take_over(writer, hash_by_file, entry_files)
    writer.record.had_drafts = draft or writer.record.has_had_drafts
    imports.begin(writer, new_import, replaced_imports, hash_by_file)

    # Convert the entries and symbols.
    destination = ImportDestination(writer, draft)
    glossary = _make_glossary(document, key_by_label, bibliography, destination)
    builder = PictureBuilder(glossary, writer, problems)
    cache = ConversionCache(store, cache_name, glossary)
    entries = _convert_entries_and_draw_pictures(cache, glossary, builder, progress)
    symbols = cache.symbols(problems)
    cache.save()
    all_findings = [entry.findings for entry in entries] + [symbol.findings for symbol in symbols]

    # Write them into the dictionary, with the macros and the works that they cite.
    cited_keys = set(chain.from_iterable(findings.cited_keys for findings in all_findings))
    cited_works = {
        key: bibliography.records[key] for key in sorted(cited_keys) if key in bibliography.records
    }
    problems += destination.write(entries, symbols, glossary.formulas.exported_macros, cited_works)
    problems += bibliography.problems(cited_keys)
    notes = list(builder.notes)
    for findings in all_findings:
        problems += findings.problems
        notes += findings.notes

    # Complete the record and the report.
    new_import.quotations = _all_quotations(document, all_findings)
    is_translation = writer.folder != layout.ENTRIES
    writer.record.edited |= edit_times(entries, writer.record.edited, is_translation=is_translation)
    new_import.definitions = destination.definitions(entries, symbols, new_import.home(writer.root))
    _report_new_problems(new_import, replaced_imports, problems, notes, report)
    imports.finish(writer, new_import, hash_by_file)
    report.problems.extend(writer.merge_problems)
    subject = _count_entries_and_symbols(entries, symbols)
    report.summary.extend(_summary_lines(subject, all_findings, len(cited_works), builder, writer))


def _make_glossary(
    document: LatexDocument,
    key_by_label: dict[str, str],
    bibliography: SourceBibliography,
    destination: ImportDestination,
) -> Glossary:
    """Return the entry keys, macros and works that conversions can use, from sources and dictionary alike."""
    linkable_keys = destination.link_targets(key_by_label)
    imported_keys = [linkable_keys[label] for label in key_by_label]
    formulas = destination.formulas(document.macros, document.units, imported_keys)
    citable_works = bibliography.records.keys() | destination.works
    return Glossary(document, keys=linkable_keys, formulas=formulas, works=citable_works)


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
    """Return the converted entries, after drawing their pictures.

    As in LaTeX, each run learns what the next one needs: first the pictures, then their numbers.
    """
    artwork = {}
    for entry in _convert_once(cache, glossary):
        artwork.update(entry.findings.artwork)
    builder.make(artwork, progress)
    glossary.figures = builder.figures
    _convert_once(cache, glossary)  # This run gives the figures their anchors, which the last one links to.
    return _convert_once(cache, glossary)


def _report_new_problems(
    new_import: Import,
    earlier_imports: list[Import],
    problems: list[Problem],
    notes: list[Problem],
    report: Report,
) -> None:
    """Add the new problems and notes to the report, and remember their hashes in `new_import`.

    A problem that an earlier import has reported becomes a warning, and such a note is left out.
    """
    old_note_hashes: set[str] = set()
    old_problem_hashes: set[str] = set()
    for earlier_import in earlier_imports:
        old_note_hashes.update(earlier_import.notes)
        old_problem_hashes.update(earlier_import.problems)

    # Notes on TeX's packages arise only when a picture is drawn, so no note is ever forgotten.
    new_import.notes = sorted(old_note_hashes | {_problem_hash(note) for note in notes})
    new_import.problems = sorted({_problem_hash(problem) for problem in problems})

    new_problems = [problem for problem in problems if _problem_hash(problem) not in old_problem_hashes]
    old_problems = [problem for problem in problems if _problem_hash(problem) in old_problem_hashes]
    new_notes = [note for note in notes if _problem_hash(note) not in old_note_hashes]
    report.problems.extend(once_per_cause(new_problems))
    for problem in once_per_cause(old_problems + new_notes):
        report.summary.append(warning(problem))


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
    known_folders: list[Path] = []
    for record in read_records(root).values():
        known_folders += [recorded_import.home(root) for recorded_import in record.imports]

    scan_problems: list[Problem] = []
    existing_files = [file for file in named_files if file.is_file()]
    document = scan(existing_files, Folders.of(named_files, known_folders), scan_problems)

    # Without a file that is still asked for, all its entries would seem to have left the sources.
    lost_files = _vanished_files(root, document, earlier_imports)
    lost_files |= {file for file in named_files if not file.is_file()}
    if lost_files:
        message = "there is no such file, so nothing was imported; if the sources have moved, name them again"
        raise Problems(Problem(Place(display_path(file)), message) for file in lost_files)
    if not document.terms and not document.symbol_lists:
        message = r"the sources define no entry with \newglossaryentry, \newacronym or a similar command"
        main_file_place = Place(display_path(named_files[0]))
        raise Problems([*scan_problems, Problem(main_file_place, message)])
    problems += scan_problems
    return document


def _vanished_files(root: Path, document: LatexDocument, earlier_imports: Sequence[Import]) -> set[Path]:
    """Return the missing files that the sources ask for, and that an earlier import could still read."""
    # A file that was looked for and not found has an empty hash.
    files_read_before: set[Path] = set()
    for earlier_import in earlier_imports:
        files_read_before.update(file for file, digest in earlier_import.source_files(root).items() if digest)
    missing_files = {file for file, digest in document.folders.file_hashes.items() if not digest}
    return missing_files & files_read_before


def _convert_once(cache: ConversionCache, glossary: Glossary) -> list[ImportedEntry]:
    """Return the entries of one run of the conversion, and rebuild `glossary.targets` from their labels."""
    entries = cache.entries()
    glossary.targets = {}
    for entry in entries:
        for label, target in entry.findings.targets.items():
            target_by_entry_key = glossary.targets.setdefault(label, {})
            target_by_entry_key[entry.key] = target
    return entries


def _count_entries_and_symbols(entries: list[ImportedEntry], symbols: list[ImportedSymbol]) -> str:
    """Return a phrase such as "1 entry" or "3 entries and 2 symbols"."""
    phrase = count_with_noun(len(entries), "entry", "entries")
    if symbols:
        phrase += f" and {count_with_noun(len(symbols), 'symbol')}"
    return phrase


def _summary_lines(
    subject: str, all_findings: list[Findings], work_count: int, builder: PictureBuilder, writer: ImportWriter
) -> list[str]:
    """Return the lines that tell the user what was imported and written. A `subject` is "3 entries", say."""
    typeset_count = sum(len(findings.formulas) for findings in all_findings)
    failed_count = sum(findings.failed_formula_count for findings in all_findings)
    formula_count = typeset_count + failed_count
    pictures = list(chain.from_iterable(findings.artwork for findings in all_findings))
    pictures_with_file = [picture for picture in pictures if picture in builder.figures]

    formulas_text = f"{typeset_count:,} of {count_with_noun(formula_count, 'formula')}"
    pictures_text = f"{len(pictures_with_file):,} of {count_with_noun(len(pictures), 'picture')}"
    works_text = count_with_noun(work_count, "cited work")
    lines = [
        f"Imported {subject}, with {formulas_text} typeset, {pictures_text} and {works_text}.",
        f"Wrote {count_with_noun(len(writer.changed_paths), 'file')} for {writer.folder}/.",
        *sorted(set(writer.notes)),
    ]
    if builder.lacked_tex:
        lines.append(INSTALLATION_HINT)
    return lines
