"""Which files an import reads, and how it takes the place of the earlier ones in the record."""

import os
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from pathlib import Path

from site_gen.latex.merge.writer import ImportWriter
from site_gen.read.import_record import Import


def extended(writer: ImportWriter, files: Sequence[Path], draft: bool) -> tuple[Import, list[Import]]:
    """Return the import of `files`, and the earlier imports that it replaces.

    Naming one file of an earlier import repeats all of it, because the entries of its other files would
    otherwise seem to be deleted.
    """
    root = writer.root
    resolved = {file.resolve() for file in files if file.suffix != ".bib"}
    earlier = [imported for imported in writer.record.imports if resolved & _read_by(imported, root)]
    paths = [_recorded(file, root) for file in files]
    earlier_paths: list[str] = []
    for imported in earlier:
        earlier_paths += [path for path in imported.files if (root / path).is_file()]
    if not set(earlier_paths).issubset(paths):
        paths = earlier_paths + paths
    return Import(list(dict.fromkeys(paths)), draft), earlier


def absorbed(writer: ImportWriter, read: Collection[Path], names: set[str]) -> list[Import]:
    """Return the recorded imports that the current one takes over.

    An import is taken over if all its files are among `read`, or if its sources are gone and it owns one of
    the entry files in `names`.
    """
    root = writer.root
    resolved = {file.resolve() for file in read}
    taken_over = []
    for imported in writer.record.imports:
        is_included = all((root / path).resolve() in resolved for path in imported.files)
        has_moved = not imported.is_present(root) and names.intersection(imported.owns)
        if is_included or has_moved:
            taken_over.append(imported)
    return taken_over


def begin(writer: ImportWriter, new: Import, earlier: Sequence[Import], read: Mapping[Path, str]) -> None:
    """Put the import into the record in place of the earlier ones, as one that is not finished yet."""
    imports = writer.record.imports
    position = imports.index(earlier[0]) if earlier else len(imports)
    imports.insert(position, new)
    # Imports compare by value, so `new` may equal one of those that it replaces.
    imports[:] = [each for each in imports if each is new or each not in earlier]
    writer.owned = set(chain.from_iterable(imported.owns for imported in earlier))
    new.sources = _sources(new, writer.root, read)
    new.owns = sorted(writer.owned)
    new.is_finished = False
    writer.begin(new)


def finish(writer: ImportWriter, new: Import, read: Mapping[Path, str]) -> None:
    """Save the record with all that the import has read and written."""
    new.sources = _sources(new, writer.root, read)
    new.owns = sorted(writer.owns)
    new.is_finished = True
    new.is_settled = not writer.unmerged
    for other in writer.record.imports:
        if other is new:
            continue
        moved = [name for name in other.owns if name in writer.owns and name.endswith(".yaml")]
        other.owns = [name for name in other.owns if name not in moved]
        for name in moved:
            writer.notes.append(f"{name} now comes from {new.files[0]}, not from {other.files[0]}.")
    writer.save()


def _sources(new: Import, root: Path, read: Mapping[Path, str]) -> dict[str, str]:
    """Return the hash of each file that was read, keyed by its path from the import's home folder."""
    home = new.home(root)
    return {os.path.relpath(file, home): digest for file, digest in read.items()}


def _read_by(earlier: Import, root: Path) -> set[Path]:
    return {file.resolve() for file in earlier.source_files(root)}


def _recorded(file: Path, root: Path) -> str:
    """Return a source file's path relative to `root`, as the record stores it.

    A symbolic link inside the dictionary is not resolved, since it may lead elsewhere in another clone.
    """
    typed = Path(os.path.abspath(file))
    is_inside = typed.is_relative_to(root) and typed.resolve() == file.resolve()
    return os.path.relpath(typed if is_inside else file.resolve(), root)
