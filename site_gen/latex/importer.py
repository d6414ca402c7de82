"""The import from start to end: scan, convert, draw, write, and check that the result builds."""

import os
import re
from collections.abc import Iterator, Sequence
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
from site_gen.latex.history import edit_times
from site_gen.latex.keys import assign_keys
from site_gen.latex.merge.bibtex import SourceBibliography
from site_gen.latex.merge.destination import ImportDestination
from site_gen.latex.merge.writer import ImportNeeded, ImportWriter
from site_gen.latex.pictures.builder import PictureBuilder
from site_gen.latex.pictures.engine import INSTALL
from site_gen.latex.quotations import quotations_in
from site_gen.latex.scan.document import LatexDocument
from site_gen.latex.scan.folders import Folders, shown
from site_gen.latex.scan.scanner import scan
from site_gen.locks import locked
from site_gen.problems import Place, Problem, Problems, SiteGenError, UsageError, counted, warning
from site_gen.progress import Progress
from site_gen.read.import_record import Import, content_hash, records
from site_gen.read.translations import LANGUAGE
from site_gen.run.environment.interpreter import installation_cache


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
    if language is not None and not LANGUAGE.fullmatch(language):
        raise UsageError(f"'{language}' is no code of a language, such as es or pt-BR")
    folder = f"{layout.TRANSLATIONS}/{language}" if language else layout.ENTRIES
    root = root.resolve()
    with _lock(root):
        if files:
            writer = ImportWriter(root, folder)
            report = Report([], [])
            new, earlier = imports.extended(writer, files, draft)
            _import(writer, new, earlier, draft, progress, report)
        else:
            only_folder = folder if language else None
            report = _repeat(root, progress, only_folder, draft, only_changed)
    return Report(report.summary, sorted(set(report.problems)))


def would_change(root: Path) -> bool:
    """Return whether repeating the imports would change the dictionary or find a new problem."""
    with _lock(root):
        try:
            report = _repeat(root, progress=lambda *_: None, only_changed=True, is_trial=True)
        except ImportNeeded:
            return True
    return bool(report.problems)


def _lock(root: Path) -> AbstractContextManager[None]:
    # A preview imports by itself, and would take another import that is running for an interrupted one.
    return locked(root / layout.CACHE / "import-latex.lock")


def _repeat(
    root: Path,
    progress: Progress,
    folder: str | None = None,
    draft: bool = False,
    only_changed: bool = False,
    is_trial: bool = False,
) -> Report:
    """Repeat the earlier imports into a folder, or into all, and return a report."""
    report = Report([], [])
    earlier: list[tuple[str, Import]] = []
    for name, record in records(root).items():
        if folder is None or folder == name:
            earlier += [(name, recorded) for recorded in record.imports]
    if not earlier:
        where = folder or layout.ENTRIES
        raise SiteGenError(f"{where}/ has no record of which files were imported; name them once")
    keys_at_start = _keys(root)
    for name, recorded in earlier:
        writer = ImportWriter(root, name, is_trial)
        # A previous import in this loop may have absorbed this one, or taken some of its entries.
        current = next((other for other in writer.record.imports if other.files == recorded.files), None)
        if not current:
            continue
        is_stale = any(current.unfinished(root, name)) or any(current.changes(root, name))
        # Links have to follow when an import before this one has added, renamed or deleted an entry.
        if only_changed and not is_stale and _keys(root) == keys_at_start:
            continue
        try:
            new = replace(current)  # The import changes this copy, and still reads the earlier record.
            _import(writer, new, [current], draft or current.draft, progress, report)
        except Problems as failure:
            report.problems.extend(failure.problems)
    return report


def _keys(root: Path) -> set[str]:
    """Return the stems of the dictionary's entry files."""
    return {file.stem for file in layout.entry_files(root)}


def _import(
    writer: ImportWriter, new: Import, earlier: list[Import], draft: bool, progress: Progress, report: Report
) -> None:
    """Run the import `new` in place of the `earlier` ones, and add its summary and problems to `report`."""
    problems: list[Problem] = []
    store = installation_cache(writer.root / layout.IMPORTS)
    cache_name = f"{writer.folder}/{hash_of(new.files[0])[:16]}"
    document = _scan(writer.root, new, earlier, problems)
    bibliography = SourceBibliography.of(document, store, f"{cache_name}-bibliography")
    keys = assign_keys(document.terms.values(), problems)
    read = document.folders.read
    entry_files = {f"{writer.folder}/{key}.yaml" for key in keys.values()}
    earlier = [*earlier, *imports.absorbed(writer, read, entry_files)]
    writer.record.had_drafts = draft or writer.record.has_had_drafts
    imports.begin(writer, new, earlier, read)

    destination = ImportDestination(writer, draft)
    all_keys = destination.keys(keys)
    formulas = destination.formulas(document.macros, document.units, [all_keys[label] for label in keys])
    citable = bibliography.records.keys() | destination.works
    glossary = Glossary(document, keys=all_keys, formulas=formulas, works=citable)
    builder = PictureBuilder(glossary, writer, problems)
    cache = ConversionCache(store, cache_name, glossary)
    converted = _converted_entries(cache, glossary, builder, progress)
    symbols = cache.symbols(problems)
    cache.save()

    findings = [each.findings for each in converted] + [each.findings for each in symbols]
    cited = set(chain.from_iterable(each.cited for each in findings))
    works = {key: bibliography.records[key] for key in sorted(cited & bibliography.records.keys())}
    problems += destination.write(converted, symbols, glossary.formulas.exported, works)
    problems += bibliography.problems(cited)
    notes = list(builder.notes)
    for each in findings:
        problems += each.problems
        notes += each.notes
    new.quotations = sorted(set(_quotations(document, findings))) if document.loads_demovalues else None
    is_translation = writer.folder != layout.ENTRIES
    writer.record.edited |= edit_times(converted, writer.record.edited, is_translation)
    new.definitions = destination.definitions(converted, symbols, new.home(writer.root))
    _report(new, earlier, problems, notes, report)
    imports.finish(writer, new, read)
    report.problems.extend(writer.unmerged)

    what = counted(len(converted), "entry", "entries")
    if symbols:
        what += f" and {counted(len(symbols), 'symbol')}"
    report.summary.extend(_summary(what, findings, len(works), builder, writer))


def _converted_entries(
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


def _quotations(document: LatexDocument, findings: list[Findings]) -> Iterator[str]:
    """Yield each quotation of a demo's value, also in the parts of the book that are no entries."""
    for of_entry in findings:
        yield from of_entry.quotations
    yield from quotations_in(document)


def _report(
    new: Import, earlier: list[Import], problems: list[Problem], notes: list[Problem], report: Report
) -> None:
    """Add the new problems and notes to the report, and remember them in the import `new`.

    A problem that an earlier import has reported becomes a warning, and such a note is left out.
    """

    def digest(problem: Problem) -> str:
        # A problem stays the same when lines move, or when the command is run in another folder.
        message = re.sub(r"\S+:\d+", "", problem.message)
        return content_hash(f"{os.path.basename(problem.place.path)} {message}".encode())

    old_notes = set(chain.from_iterable(each.notes for each in earlier))
    old_problems = set(chain.from_iterable(each.problems for each in earlier))
    # Notes on TeX's packages arise only when a picture is drawn, so no note is ever forgotten.
    new.notes = sorted(old_notes.union(map(digest, notes)))
    new.problems = sorted(set(map(digest, problems)))
    new_problems = [each for each in problems if digest(each) not in old_problems]
    report.problems.extend(once_per_cause(new_problems))
    warnings = {each for each in problems if digest(each) in old_problems}
    warnings |= {each for each in notes if digest(each) not in old_notes}
    report.summary.extend(map(warning, once_per_cause(warnings)))


def _scan(root: Path, new: Import, earlier: Sequence[Import], problems: list[Problem]) -> LatexDocument:
    """Return the scanned sources of an import.

    Raise `Problems` if a file has vanished or nothing is defined.
    """
    files = [(root / path).resolve() for path in new.files]
    known_folders: list[Path] = []
    for record in records(root).values():
        known_folders += [imported.home(root) for imported in record.imports]
    scan_problems: list[Problem] = []
    existing_files = [file for file in files if file.is_file()]
    document = scan(existing_files, Folders.of(files, known_folders), scan_problems)
    # Without a file that is still asked for, all its entries would seem to have left the sources.
    was_read: set[Path] = set()
    for imported in earlier:
        was_read.update(file for file, digest in imported.source_files(root).items() if digest)
    missing = {file for file, digest in document.folders.read.items() if not digest}
    lost = missing & was_read
    lost |= {file for file in files if not file.is_file()}
    if lost:
        message = "there is no such file, so nothing was imported; if the sources have moved, name them again"
        raise Problems(Problem(Place(shown(file)), message) for file in lost)
    if not document.terms and not document.symbol_lists:
        message = r"the sources define no entry with \newglossaryentry, \newacronym or a similar command"
        raise Problems([*scan_problems, Problem(Place(shown(files[0])), message)])
    problems += scan_problems
    return document


def _convert_once(cache: ConversionCache, glossary: Glossary) -> list[ImportedEntry]:
    """Return the entries of one run of the conversion, and rebuild `glossary.targets` from their labels."""
    converted = cache.entries()
    glossary.targets = {}
    for entry in converted:
        for label, target in entry.findings.targets.items():
            glossary.targets.setdefault(label, {})[entry.key] = target
    return converted


def _summary(
    what: str, findings: list[Findings], works: int, builder: PictureBuilder, writer: ImportWriter
) -> list[str]:
    """Return the lines that tell the user what was imported and written."""
    typeset = sum(len(each.formulas) for each in findings)
    formulas = typeset + sum(each.failed_formulas for each in findings)
    artwork = list(chain.from_iterable(each.artwork for each in findings))
    arrived = sum(art in builder.figures for art in artwork)
    lines = [
        f"Imported {what}, with {typeset:,} of {counted(formulas, 'formula')} typeset, "
        f"{arrived:,} of {counted(len(artwork), 'picture')} and {counted(works, 'cited work')}.",
        f"Wrote {counted(len(writer.changed), 'file')} for {writer.folder}/.",
        *sorted(set(writer.notes)),
    ]
    if builder.lacked_tex:
        lines.append(INSTALL)
    return lines
