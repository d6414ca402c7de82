"""Which files an import reads, and how it takes the place of the earlier ones in the record."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from site_gen.latex.merge.writer import ImportWriter
from site_gen.read.import_record import Import


def extended(writer: ImportWriter, files: Sequence[Path], draft: bool) -> tuple[Import, list[Import]]:
    """Return the import of `files`, and the earlier imports that it replaces.

    Naming one file of an earlier import repeats all of it, because the entries of its other files would
    otherwise seem to be deleted.
    """
    root, resolved = writer.root, {file.resolve() for file in files if file.suffix != ".bib"}
    earlier = [each for each in writer.record.imports if resolved & _read_by(each, root)]
    named = [_recorded(file, root) for file in files]
    before = [path for each in earlier for path in each.files if (root / path).is_file()]
    return Import(list(dict.fromkeys(named if {*before} <= {*named} else before + named)), draft), earlier


def absorbed(writer: ImportWriter, read: Collection[Path], names: set[str]) -> list[Import]:
    """Return the recorded imports that the current one takes over.

    An import is taken over if all its files are among `read`, or if its sources are gone and it owns one of
    the entry files in `names`.
    """
    root, resolved = writer.root, {file.resolve() for file in read}
    return [
        each
        for each in writer.record.imports
        if {(root / path).resolve() for path in each.files} <= resolved
        or (not each.is_present(root) and names.intersection(each.owns))
    ]


def begin(writer: ImportWriter, new: Import, earlier: Sequence[Import], read: Mapping[Path, str]) -> None:
    """Put the import into the record in place of the earlier ones, as one that is not finished yet."""
    imports = writer.record.imports
    position = imports.index(earlier[0]) if earlier else len(imports)
    imports.insert(position, new)
    imports[:] = [each for each in imports if each is new or each not in earlier]
    writer.owned = {name for each in earlier for name in each.owns}
    new.sources, new.owns, new.is_finished = _sources(new, writer.root, read), sorted(writer.owned), False
    writer.begin(new)


def finish(writer: ImportWriter, new: Import, read: Mapping[Path, str]) -> None:
    """Save the record with all that the import has read and written."""
    new.sources, new.owns, new.is_finished = _sources(new, writer.root, read), sorted(writer.owns), True
    new.is_settled = not writer.unmerged
    for other in (each for each in writer.record.imports if each is not new):
        moved = [name for name in other.owns if name in writer.owns and name.endswith(".yaml")]
        other.owns = [name for name in other.owns if name not in moved]
        writer.notes += (
            f"{name} now comes from {new.files[0]}, not from {other.files[0]}." for name in moved
        )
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
