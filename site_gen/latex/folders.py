"""The folders of the sources. Nothing from outside them is published."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from site_gen.latex.source import Source
from site_gen.problems import Place, Problems
from site_gen.read.files import composed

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
    roots: list[Path]  # resolved
    graphics: list[str] = field(default_factory=list)  # from \graphicspath

    def __contains__(self, file: Path) -> bool:
        return any(Path(os.path.realpath(file)).is_relative_to(root) for root in self.roots)

    def find(self, name: str, suffixes: Sequence[str], asked_at: Place) -> Path | None:
        """Look where LaTeX would, then beside the file that asks."""
        beside = Path(asked_at.path).resolve().parent
        nearest_first = sorted(self.roots, key=lambda root: not beside.is_relative_to(root))
        return _first_file(
            folder / prefix / f"{name}{suffix}"
            for folder in (*nearest_first, beside)
            for prefix in ("", *self.graphics)
            for suffix in (*suffixes, "")
        )

    def find_inside(self, name: Source, suffixes: Sequence[str]) -> Path:
        file = self.find(name.word.replace('"', ""), suffixes, name.place)
        if not file:
            raise Problems.at(name.place, f"there is no file {name.word}")
        if file not in self:
            raise Problems.at(name.place, f"{name.word} is outside the folders of the sources; copy it in")
        return file


def shown(file: Path) -> str:
    """A file's path as problems give it."""
    path = Path(os.path.abspath(file))
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def read_text(file: Path, encoding: str = "cp1252") -> str:
    """The file as UTF-8 if it is that, else in the encoding that it declares, or else in the one given."""
    try:
        content = file.read_bytes()
    except OSError as error:
        raise Problems.at(Place(shown(file)), f"this file cannot be read: {error.strerror}") from None
    try:
        return composed(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        if declared := INPUTENC.search(content.decode("latin1")):
            encoding = ENCODINGS.get(declared[1], encoding)
        return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else encoding, "replace")


def read_source(file: Path, encoding: str = "cp1252") -> Source:
    return Source.of_file(read_text(file, encoding), shown(file))


def _first_file(paths: Iterable[Path]) -> Path | None:
    return next(filter(os.path.isfile, paths), None)
