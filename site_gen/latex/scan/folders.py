"""The folders of the sources. Nothing from outside them is published."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from site_gen.latex.scan.source import Source
from site_gen.problems import Place, Problems
from site_gen.read.files import nfc
from site_gen.read.import_record import file_hash

ALLOWED_FOLDERS_TEXT = "the folders of the sources and their git repository"
# This matches a line up to "\usepackage[latin2]{inputenc}", unless that is commented out.
INPUTENC_STATEMENT = re.compile(r"^[^%\n]*\\usepackage\s*\[(?P<option>[\w-]+)\]\s*\{inputenc\}", re.M)
# Python's names for the options of inputenc. The default, cp1252, includes latin1.
ENCODINGS = {
    **{name: name for name in ("latin2", "latin5", "latin9", "iso-8859-7", "koi8-r")},
    **{name: name for name in ("cp437", "cp850", "cp1250", "cp1251", "cp1253")},
    "applemac": "mac-roman",
    "macgreek": "mac-greek",
}


@dataclass
class Folders:
    """The folders that source files may come from, and the files that have been looked up in them."""

    roots: list[Path]  # The resolved folders of the named files, which LaTeX searches.
    other_permitted: list[Path] = field(default_factory=list)  # Further folders that files may come from.
    graphics: list[str] = field(default_factory=list)  # \graphicspath names these folders.
    input_path: list[str] = field(default_factory=list)  # \input@path names these folders.
    # The hash of each file that was looked up, which is empty if the file is missing.
    file_hashes: dict[Path, str] = field(default_factory=dict)

    @classmethod
    def of(cls, files: Sequence[Path], known_folders: Iterable[Path]) -> "Folders":
        """Return the folders for these files, also allowing their git repositories and the `known_folders`.

        `known_folders` are those of the dictionary's other imports, such as a translation's original.
        """
        roots = list(dict.fromkeys(file.parent for file in files))
        repositories = []
        for root in roots:
            repository = _enclosing_repository(root)
            # A repository that holds the home folder would allow all of the user's files.
            if repository and not Path.home().resolve().is_relative_to(repository):
                repositories.append(repository)
        allowed_folders = list(dict.fromkeys([*repositories, *known_folders]))
        return cls(roots, allowed_folders)

    def permits(self, file: Path) -> bool:
        """Return whether a file is in one of the permitted folders."""
        return self.folder_containing(file) is not None

    def folder_containing(self, file: Path) -> Path | None:
        """Return the permitted folder that contains a file, or None.

        The `roots`, which hold the files that the user has named, permit any file. The other folders, such as
        the enclosing git repository, permit no hidden one.
        """
        real_file = Path(os.path.realpath(file))
        for root in self.roots:
            if real_file.is_relative_to(root):
                return root
        for folder in self.other_permitted:
            if real_file.is_relative_to(folder) and not _is_hidden(real_file.relative_to(folder)):
                return folder
        return None

    def find(self, name: str, suffixes: Sequence[str], asked_at: Place) -> Path | None:
        """Return the file that `name` refers to and record its hash, or return None if there is none.

        `suffixes` are those that the name may leave out. Pass none for a file that need not be among the
        sources, such as a package: its absence is then not recorded. `asked_at` is where the name was typed.
        """
        candidates = list(self._candidate_paths(name, suffixes, asked_at))
        for candidate in candidates:
            if os.path.isfile(candidate):
                self.record_hash(candidate)
                return candidate

        if suffixes:
            for missing_file in candidates:
                self.record_hash(missing_file)  # If the file appears later, that then counts as a change.
        return None

    def _candidate_paths(self, name: str, suffixes: Sequence[str], asked_at: Place) -> Iterator[Path]:
        """Yield the paths that `name` could refer to, in the order in which they are tried."""
        asking_folder = Path(asked_at.path).resolve().parent
        enclosing_roots = [root for root in self.roots if asking_folder.is_relative_to(root)]
        other_roots = [root for root in self.roots if root not in enclosing_roots]

        folders = (*enclosing_roots, *other_roots, asking_folder)
        subfolders = ("", *self.input_path, *self.graphics)  # The empty one stands for the folder itself.
        endings = (*suffixes, "")  # The name as it was typed is tried last.
        for folder, subfolder, ending in product(folders, subfolders, endings):
            yield Path(os.path.normpath(folder / subfolder / f"{name}{ending}"))

    def search_path(self) -> list[Path]:
        """Return the permitted folders in which TeX looks for a file."""
        subfolders = ("", *self.input_path)  # The empty one stands for the root itself.
        folders = [(root / subfolder).resolve() for root, subfolder in product(self.roots, subfolders)]
        return [folder for folder in folders if self.permits(folder)]

    def record_hash(self, file: Path) -> None:
        """Record a file's hash, unless it has one already.

        Call this before reading the file, so that an edit during the import is seen as a change afterwards.
        """
        if file not in self.file_hashes:
            self.file_hashes[file] = file_hash(file)

    def find_inside(self, name: Source, suffixes: Sequence[str]) -> Path:
        """Return the file that `name` refers to. Raise `Problems` if it is missing or outside the folders."""
        # TeX allows quotes around a name, which protect its spaces.
        file_name = name.collapsed_text.replace('"', "")
        file = self.find(file_name, suffixes, name.place)
        if not file:
            raise Problems.at(name.place, f"there is no file {name.collapsed_text}")
        if not self.permits(file):
            raise Problems.at(
                name.place, f"{name.collapsed_text} is outside {ALLOWED_FOLDERS_TEXT}; copy it in"
            )
        return file


def _is_hidden(relative_path: Path) -> bool:
    """Return whether any name in a path starts with a dot, as in `.git/config`."""
    return any(name.startswith(".") for name in relative_path.parts)


def _enclosing_repository(folder: Path) -> Path | None:
    """Return the top of the nearest git repository above a folder, or None if there is none."""
    for parent in folder.parents:
        if (parent / ".git").exists():
            return parent
    return None


def display_path(file: Path) -> str:
    """Return a file's path for messages, relative to the working directory if it is inside it."""
    path = Path(os.path.abspath(file))
    if path.is_relative_to(Path.cwd()):
        return str(path.relative_to(Path.cwd()))
    return str(path)


def read_text(file: Path, encoding: str = "cp1252") -> str:
    """Return a file's text, decoded as UTF-8, or else as the file declares, or else as `encoding`."""
    try:
        content = file.read_bytes()
    except OSError as error:
        raise Problems.at(Place(display_path(file)), f"this file cannot be read: {error.strerror}") from None
    try:
        return nfc(content.decode("utf-8-sig"))  # This codec also drops a byte order mark.
    except UnicodeDecodeError:
        return content.decode(_declared_encoding(content, default=encoding), errors="replace")


def _declared_encoding(content: bytes, default: str) -> str:
    """Return the encoding that a file declares by a byte order mark or with inputenc, or else `default`."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    statement = INPUTENC_STATEMENT.search(content.decode("latin1"))  # Any bytes are valid latin1.
    if statement:
        return ENCODINGS.get(statement["option"], default)
    return default


def read_source(file: Path, encoding: str = "cp1252") -> Source:
    """Return a LaTeX file as a `Source`. `encoding` applies if it is not UTF-8 and declares no other."""
    return Source.of_file(read_text(file, encoding), display_path(file))
