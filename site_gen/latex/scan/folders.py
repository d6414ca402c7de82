"""The folders of the sources. Nothing from outside them is published."""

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

ALLOWED = "the folders of the sources and their git repository"
INPUTENC = re.compile(r"^[^%\n]*\\usepackage\s*\[([\w-]+)\]\s*\{inputenc\}", re.M)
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
    allowed: list[Path] = field(default_factory=list)  # Further folders that files may come from.
    graphics: list[str] = field(default_factory=list)  # \graphicspath names these folders.
    input_path: list[str] = field(default_factory=list)  # \input@path names these folders.
    # The hash of each file that was looked up, which is empty if the file is missing.
    read: dict[Path, str] = field(default_factory=dict)

    @classmethod
    def of(cls, files: Sequence[Path], known: Iterable[Path]) -> "Folders":
        """Return the folders for these files, also allowing their git repositories and the `known` folders.

        `known` are the folders of the dictionary's other imports, such as a translation's original.
        """
        roots = list(dict.fromkeys(file.parent for file in files))
        repositories = []
        for root in roots:
            top = next((folder for folder in root.parents if (folder / ".git").exists()), None)
            # A repository that holds the home folder would allow all of the user's files.
            if top and not Path.home().resolve().is_relative_to(top):
                repositories.append(top)
        return cls(roots, list(dict.fromkeys([*repositories, *known])))

    def __contains__(self, file: Path) -> bool:
        return self.holder(file) is not None

    def holder(self, file: Path) -> Path | None:
        """Return the permitted folder that contains a file, or None.

        Hidden files count only under `roots`.
        """
        real = Path(os.path.realpath(file))
        for folder in (*self.roots, *self.allowed):
            if not real.is_relative_to(folder):
                continue
            if folder in self.roots:
                return folder
            is_hidden = "/." in f"/{real.relative_to(folder)}"
            if not is_hidden:
                return folder
        return None

    def find(self, name: str, suffixes: Sequence[str], asked_at: Place) -> Path | None:
        """Return the file that `name` refers to where LaTeX would look or beside `asked_at`, or None.

        The paths that were tried for a missing file are recorded too, unless `suffixes` is empty.
        """
        candidates = list(self._candidates(name, suffixes, asked_at))
        file = next(filter(os.path.isfile, candidates), None)
        if file:
            self.note(file)
        elif suffixes:
            for missing in candidates:
                self.note(missing)
        return file

    def _candidates(self, name: str, suffixes: Sequence[str], asked_at: Place) -> Iterator[Path]:
        """Yield the paths that `name` could refer to, in the order in which they are tried."""
        beside = Path(asked_at.path).resolve().parent
        # The roots that hold the asking file come before the others.
        roots = sorted(self.roots, key=lambda root: not beside.is_relative_to(root))
        prefixes = ("", *self.input_path, *self.graphics)
        for folder, prefix, suffix in product((*roots, beside), prefixes, (*suffixes, "")):
            yield Path(os.path.normpath(folder / prefix / f"{name}{suffix}"))

    def searched(self) -> list[Path]:
        """Return the permitted folders in which TeX looks for a file."""
        prefixes = ("", *self.input_path)
        folders = [(root / prefix).resolve() for root, prefix in product(self.roots, prefixes)]
        return [folder for folder in folders if folder in self]

    def note(self, file: Path) -> None:
        """Record a file's hash before it is read, so that a save during the import counts as a change."""
        if file not in self.read:
            self.read[file] = file_hash(file)

    def find_inside(self, name: Source, suffixes: Sequence[str]) -> Path:
        """Return the file that `name` refers to. Raise `Problems` if it is missing or outside the folders."""
        file = self.find(name.word.replace('"', ""), suffixes, name.place)
        if not file:
            raise Problems.at(name.place, f"there is no file {name.word}")
        if file not in self:
            raise Problems.at(name.place, f"{name.word} is outside {ALLOWED}; copy it in")
        return file


def shown(file: Path) -> str:
    """Return a file's path for messages, relative to the working directory if it is inside it."""
    path = Path(os.path.abspath(file))
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def read_text(file: Path, encoding: str = "cp1252") -> str:
    """Return a file's text, decoded as UTF-8, or else as the file declares, or else as `encoding`."""
    try:
        content = file.read_bytes()
    except OSError as error:
        raise Problems.at(Place(shown(file)), f"this file cannot be read: {error.strerror}") from None
    try:
        return nfc(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        if declared := INPUTENC.search(content.decode("latin1")):
            encoding = ENCODINGS.get(declared[1], encoding)
        has_utf16_mark = content.startswith((b"\xff\xfe", b"\xfe\xff"))
        return content.decode("utf-16" if has_utf16_mark else encoding, "replace")


def read_source(file: Path, encoding: str = "cp1252") -> Source:
    return Source.of_file(read_text(file, encoding), shown(file))
