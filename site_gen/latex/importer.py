"""`site-gen import-latex`: decides which imports to run or to repeat, and runs them under a lock."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from copy import copy
from pathlib import Path

from site_gen import layout
from site_gen.latex import imports
from site_gen.latex.merge.writer import ImportNeeded, ImportWriter
from site_gen.latex.single_import import Report, run_import
from site_gen.locks import file_lock
from site_gen.problems import Problems, SiteGenError, UsageError
from site_gen.progress import Progress
from site_gen.read.import_record import Import, read_records
from site_gen.read.translations import LANGUAGE_CODE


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
            run_import(writer, new_import, earlier_imports, progress, report, draft=draft)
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
            report = _repeat_imports(root, ignore_progress, only_changed=True, is_dry_run=True)
        except ImportNeeded:  # A dry run raises this in place of making its first change.
            return True
    return bool(report.problems)


def _lock(root: Path) -> AbstractContextManager[None]:
    """Return a context manager that lets only one import at a time work on a dictionary.

    Without it, the import that `site-gen serve` starts would mistake a running import for an interrupted one.
    """
    return file_lock(root / layout.CACHE / "import-latex.lock")


def _repeat_imports(
    root: Path,
    progress: Progress,
    only_folder: str | None = None,
    *,
    draft: bool = False,
    only_changed: bool = False,
    is_dry_run: bool = False,
) -> Report:
    """Repeat the earlier imports into one folder, or into all, and return a report.

    `only_changed` skips the imports that are up to date. A dry run writes nothing, and raises `ImportNeeded`
    if the dictionary would change.
    """
    report = Report(summary=[], problems=[])
    folders_and_files = _imported_files(root, only_folder)

    keys_at_start = _entry_keys(root)
    for folder, files in folders_and_files:
        writer = ImportWriter(root, folder, is_dry_run)
        # Repeating one import may change or take over another, so each is looked up in the current record.
        earlier_import = _find_import(writer, files)
        if not earlier_import:
            continue
        if only_changed and _is_complete_and_unchanged(earlier_import, root, folder):
            # Even an unchanged import may need other links, if this loop has meanwhile added, renamed or
            # deleted an entry.
            has_same_entries = _entry_keys(root) == keys_at_start
            if has_same_entries:
                continue

        _repeat_import(earlier_import, writer, progress, report, draft=draft or earlier_import.draft)
    return report


def _repeat_import(
    earlier_import: Import, writer: ImportWriter, progress: Progress, report: Report, *, draft: bool
) -> None:
    """Run one earlier import again, and add its summary and problems to `report`."""
    new_import = copy(earlier_import)  # The run changes the new import, and still reads the earlier one.
    imports_to_replace = [earlier_import]
    try:
        run_import(writer, new_import, imports_to_replace, progress, report, draft=draft)
    except Problems as failure:
        report.problems.extend(failure.problems)


def _is_complete_and_unchanged(earlier_import: Import, root: Path, folder: str) -> bool:
    """Return whether an import was complete, and its sources have not changed since."""
    if any(earlier_import.unfinished_problems(root, folder)):
        return False
    return not any(earlier_import.change_problems(root, folder))


def _imported_files(root: Path, only_folder: str | None) -> list[tuple[str, list[str]]]:
    """Return the folder and the LaTeX files of each earlier import. Raise `SiteGenError` if there is none."""
    folders_and_files = []
    for folder, record in read_records(root).items():
        if only_folder is None or folder == only_folder:
            folders_and_files += [(folder, recorded_import.files) for recorded_import in record.imports]
    if not folders_and_files:
        folder = only_folder or layout.ENTRIES
        raise SiteGenError(f"{folder}/ has no record of which files were imported; name them once")
    return folders_and_files


def _find_import(writer: ImportWriter, files: list[str]) -> Import | None:
    """Return the import of exactly these files from the writer's record, or None."""
    for recorded_import in writer.record.imports:
        if recorded_import.files == files:
            return recorded_import
    return None


def _entry_keys(root: Path) -> set[str]:
    """Return the stems of the dictionary's entry files."""
    return {file.stem for file in layout.entry_files(root)}
