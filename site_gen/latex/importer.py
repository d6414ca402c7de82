"""The import from start to end: scan, convert, draw, write, and check that the result builds."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from site_gen import layout
from site_gen.cache import locked
from site_gen.latex import imports
from site_gen.latex.convert import entries, symbol_list
from site_gen.latex.convert.entries import ImportedEntry
from site_gen.latex.convert.glossary import Findings, Glossary
from site_gen.latex.keys import assign_keys
from site_gen.latex.merge.bibtex import SourceBibliography
from site_gen.latex.merge.destination import ImportDestination
from site_gen.latex.merge.writer import ImportWriter
from site_gen.latex.pictures.builder import PictureBuilder
from site_gen.latex.pictures.engine import INSTALL
from site_gen.latex.scan.document import LatexDocument
from site_gen.latex.scan.folders import Folders, shown
from site_gen.latex.scan.scanner import scan
from site_gen.problems import Place, Problem, Problems, SiteGenError, UsageError, counted
from site_gen.progress import Progress
from site_gen.read.import_record import Import, records
from site_gen.read.translations import LANGUAGE


class Report(NamedTuple):
    """The result of an import: lines for the user to read, and the problems that were found."""

    summary: list[str]
    problems: list[Problem]  # Errors in the sources, and whatever was not converted or merged.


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
    # A preview imports by itself, and would take another import that is running for an interrupted one.
    with locked(root / layout.CACHE / "import-latex.lock"):
        return _import_all(root.resolve(), files, progress, draft, language, only_changed)


def _import_all(
    root: Path,
    files: Sequence[Path],
    progress: Progress,
    draft: bool,
    language: str | None,
    only_changed: bool,
) -> Report:
    """Do the work of `import_latex`, which holds the lock."""
    report = Report([], [])
    folder = f"{layout.TRANSLATIONS}/{language}" if language else layout.ENTRIES
    if files:
        writer = ImportWriter(root, folder)
        _import(writer, *imports.extended(writer, files, draft), draft, progress, report)
        return Report(report.summary, sorted(set(report.problems)))
    folder_records = records(root).items()
    earlier = [
        (name, recorded)
        for name, record in folder_records
        if name == folder or not language
        for recorded in record.imports
    ]
    if not earlier:
        raise SiteGenError(f"{folder}/ has no record of which files were imported; name them once")
    keys = _keys(root)
    for name, recorded in earlier:
        writer = ImportWriter(root, name)
        # A previous import in this loop may have absorbed this one, or taken some of its entries.
        current = next((other for other in writer.record.imports if other.files == recorded.files), None)
        try:
            # Links have to follow when an import before this one has added, renamed or deleted an entry.
            if current and (not only_changed or any(current.changes(root, name)) or _keys(root) != keys):
                _import(writer, replace(current), [current], draft or current.draft, progress, report)
        except Problems as failure:
            report.problems.extend(failure.problems)
    return Report(report.summary, sorted(set(report.problems)))


def _keys(root: Path) -> set[str]:
    """Return the stems of the dictionary's entry files."""
    return {file.stem for file in layout.entry_files(root)}


def _import(
    writer: ImportWriter, new: Import, earlier: list[Import], draft: bool, progress: Progress, report: Report
) -> None:
    """Run the import `new` in place of the `earlier` ones, and add its summary and problems to `report`."""
    problems = report.problems
    document = _scan(writer.root, new, earlier, problems)
    bibliography, keys = SourceBibliography(document), assign_keys(document.terms.values(), problems)
    read, names = document.folders.read, {f"{writer.folder}/{key}.yaml" for key in keys.values()}
    earlier = [*earlier, *imports.absorbed(writer, read, names)]
    writer.record.had_drafts = draft or writer.record.has_had_drafts
    imports.begin(writer, new, earlier, read)
    destination = ImportDestination(writer, draft)
    glossary = Glossary(
        document,
        keys=(all_keys := destination.keys(keys)),
        formulas=destination.formulas(document.macros, document.units, [all_keys[label] for label in keys]),
        works=bibliography.keys | destination.works,
    )
    builder = PictureBuilder(glossary, writer, problems)
    # As in LaTeX, each run learns what the next one needs: first the pictures, then their numbers.
    converted = _numbered([entries.convert(term, glossary) for term in document.terms.values()], glossary)
    builder.make(
        {art: place for entry in converted for art, place in entry.findings.artwork.items()}, progress
    )
    glossary.figures = builder.figures
    for _ in range(2):
        again = (entries.convert(e.term, glossary) if e.findings.looks_ahead else e for e in converted)
        converted = _numbered(list(again), glossary)
    symbols = symbol_list.convert(glossary, problems)

    findings = [each.findings for each in converted] + [each.findings for each in symbols]
    cited = {key for each in findings for key in each.cited}
    works = {key: bibliography.record(key) for key in sorted(cited & bibliography.keys)}
    problems += destination.write(converted, symbols, glossary.formulas.exported, works)
    imports.finish(writer, new, read)
    problems += [
        *writer.unmerged,
        *bibliography.problems(cited),
        *(p for each in findings for p in each.problems),
    ]
    what = counted(len(converted), "entry", "entries") + f" and {counted(len(symbols), 'symbol')}" * bool(
        symbols
    )
    report.summary.extend(_summary(what, findings, len(works), builder, writer))


def _scan(root: Path, new: Import, earlier: Sequence[Import], problems: list[Problem]) -> LatexDocument:
    """Return the scanned sources of an import.

    Raise `Problems` if a file has vanished or nothing is defined.
    """
    files = [(root / path).resolve() for path in new.files]
    known = [each.home(root) for record in records(root).values() for each in record.imports]
    scan_problems: list[Problem] = []
    document = scan([file for file in files if file.is_file()], Folders.of(files, known), scan_problems)
    # Without a file that is still asked for, all its entries would seem to have left the sources.
    was_read = {file for each in earlier for file, digest in each.source_files(root).items() if digest}
    lost = {file for file, digest in document.folders.read.items() if not digest and file in was_read}
    if lost := lost | {file for file in files if not file.is_file()}:
        message = "there is no such file, so nothing was imported; if the sources have moved, name them again"
        raise Problems(Problem(Place(shown(file)), message) for file in lost)
    if not document.terms and not document.symbol_lists:
        message = r"the sources define no entry with \newglossaryentry, \longnewglossaryentry or \newacronym"
        raise Problems([*scan_problems, Problem(Place(shown(files[0])), message)])
    problems += scan_problems
    return document


def _numbered(converted: list[ImportedEntry], glossary: Glossary) -> list[ImportedEntry]:
    """Rebuild `glossary.targets` from the labels of the converted entries, and return the same entries."""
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
    artwork = [art for each in findings for art in each.artwork]
    arrived = sum(art in builder.figures for art in artwork)
    return [
        f"Imported {what}, with {typeset:,} of {counted(formulas, 'formula')} typeset, "
        f"{arrived:,} of {counted(len(artwork), 'picture')} and {counted(works, 'cited work')}.",
        f"Wrote {counted(len(writer.changed), 'file')} for {writer.folder}/.",
        *sorted(set(writer.notes)),
        *([INSTALL] if builder.lacked_tex else []),
    ]
