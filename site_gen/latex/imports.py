"""Which files an import reads, and how it takes the place of the earlier ones in the record."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from site_gen.latex.merge.writer import ImportWriter
from site_gen.read.import_record import Import


def plan_import(writer: ImportWriter, files: Sequence[Path], *, draft: bool) -> tuple[Import, list[Import]]:
    """Return the import of `files`, and the earlier imports that it replaces.

    Naming one file of an earlier import repeats all of it, because the entries of its other files would
    otherwise seem to be deleted.
    """
    root = writer.root
    earlier_imports = _imports_that_read_any_of(files, writer)
    earlier_paths: list[str] = []
    for earlier_import in earlier_imports:
        earlier_paths += [path for path in earlier_import.files if (root / path).is_file()]

    named_paths = [_path_for_record(file, root) for file in files]
    if set(named_paths).issuperset(earlier_paths):  # Naming all the files again gives them a new order.
        paths = named_paths
    else:
        paths = earlier_paths + named_paths
    paths_without_repeats = list(dict.fromkeys(paths))
    return Import(paths_without_repeats, draft=draft), earlier_imports


def _imports_that_read_any_of(files: Sequence[Path], writer: ImportWriter) -> list[Import]:
    """Return the recorded imports that have read one of the `files`. A bibliography does not count."""
    latex_files = {file.resolve() for file in files if file.suffix != ".bib"}
    return [
        recorded_import
        for recorded_import in writer.record.imports
        if latex_files.intersection(_files_read_by(recorded_import, writer.root))
    ]


def imports_to_take_over(
    writer: ImportWriter, source_files: Collection[Path], entry_files: set[str]
) -> list[Import]:
    """Return the recorded imports that the current one takes over.

    The current import reads the `source_files`, and will write the `entry_files`.
    """
    root = writer.root
    current_sources = {file.resolve() for file in source_files}
    taken_over = []
    for recorded_import in writer.record.imports:
        its_sources = ((root / path).resolve() for path in recorded_import.files)
        is_included = all(source in current_sources for source in its_sources)
        # If its sources are gone and the current import writes one of its entries, those sources have moved.
        its_written_files = recorded_import.owns
        has_moved = not entry_files.isdisjoint(its_written_files) and not recorded_import.is_present(root)
        if is_included or has_moved:
            taken_over.append(recorded_import)
    return taken_over


def begin(
    writer: ImportWriter,
    new_import: Import,
    earlier_imports: Sequence[Import],
    hash_by_file: Mapping[Path, str],
) -> None:
    """Put the import into the record in place of the earlier ones, as one that is not finished yet."""
    _replace_imports(writer.record.imports, earlier_imports, new_import)

    # Until it has finished, the new import owns all that the earlier ones have created.
    writer.previously_owned_names = set()
    for earlier_import in earlier_imports:
        writer.previously_owned_names.update(earlier_import.owns)
    new_import.owns = sorted(writer.previously_owned_names)
    new_import.sources = _source_hashes(new_import, writer.root, hash_by_file)
    new_import.is_finished = False
    writer.begin(new_import)


def _replace_imports(imports: list[Import], earlier_imports: Sequence[Import], new_import: Import) -> None:
    """Remove the earlier imports from a list. The new one takes the place of the first, or else goes last."""
    position = imports.index(earlier_imports[0]) if earlier_imports else len(imports)
    kept_before = [other for other in imports[:position] if other not in earlier_imports]
    kept_after = [other for other in imports[position:] if other not in earlier_imports]
    imports[:] = [*kept_before, new_import, *kept_after]


def finish(writer: ImportWriter, new_import: Import, hash_by_file: Mapping[Path, str]) -> None:
    """Save the record with all that the import has read and written."""
    new_import.sources = _source_hashes(new_import, writer.root, hash_by_file)
    new_import.owns = sorted(writer.owned_names)
    new_import.is_finished = True
    new_import.is_settled = not writer.merge_problems  # An import is settled once all its changes are merged.
    for other_import in writer.record.imports:
        if other_import is not new_import:
            _take_over_entries(writer, new_import, other_import)
    writer.save()


def _take_over_entries(writer: ImportWriter, new_import: Import, other_import: Import) -> None:
    """Make another import give up each entry file that the new import now owns too, and tell the user."""
    moved_entries = [
        name for name in other_import.owns if name in writer.owned_names and name.endswith(".yaml")
    ]
    other_import.owns = [name for name in other_import.owns if name not in moved_entries]
    for name in moved_entries:
        writer.notes.append(f"{name} now comes from {new_import.files[0]}, not from {other_import.files[0]}.")


def _source_hashes(new_import: Import, root: Path, hash_by_file: Mapping[Path, str]) -> dict[str, str]:
    """Return the hash of each file that was read, keyed by its path from the book's folder."""
    book_folder = new_import.book_folder(root)
    return {os.path.relpath(file, book_folder): file_hash for file, file_hash in hash_by_file.items()}


def _files_read_by(recorded_import: Import, root: Path) -> set[Path]:
    return {file.resolve() for file in recorded_import.hashes_by_source_file(root)}


def _path_for_record(file: Path, root: Path) -> str:
    """Return a source file's path relative to `root`, as the record stores it.

    A symbolic link inside the dictionary is not resolved, since it may lead elsewhere in another clone.
    """
    real_path = file.resolve()
    unresolved_path = Path(os.path.abspath(file))
    # `abspath` shortens "link/../a.tex" to "a.tex", so its result may not be the same file.
    if unresolved_path.is_relative_to(root) and unresolved_path.resolve() == real_path:
        return os.path.relpath(unresolved_path, root)
    return os.path.relpath(real_path, root)
