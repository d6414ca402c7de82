"""Pairs the files that a LaTeX book's pictures are made from with the files that the demos write."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import basename

from site_gen.problems import Place, Problem
from site_gen.read.import_record import ImportRecord, content_hash
from site_gen.read.model import Demo, Dictionary, Entry
from site_gen.read.prose.references import figure_path
from site_gen.run.result import Result


@dataclass
class BookFile:
    """A data file or image that pictures are made from."""

    path: str  # The path from the dictionary's root.
    parts: tuple[str, ...]  # The parts of the path from the book's main file.
    imported_hash: str
    places: list[Place] = field(default_factory=list)  # The places of the pictures.
    demos: set[str] = field(default_factory=set)  # The demos of the entries that show those pictures.


@dataclass(frozen=True)
class DemoFile:
    """A file that a demo wrote."""

    demo: str
    path: str
    content: bytes | None  # This is None if the content varies between runs, or is not offered.

    @property
    def parts(self) -> tuple[str, ...]:
        return _parts(self.path)


@dataclass(frozen=True)
class OutdatedFile:
    """A file of the book that differs from what a demo writes."""

    file: BookFile
    content: bytes
    refusal: str  # The reason why `content` may not replace the file, or "" if it may.

    def problems(self) -> list[Problem]:
        """Return a problem for each picture that is made from the file."""
        path = self.file.path
        remedy = self.refusal or f"run 'site-gen import-latex --update' to replace {path}"
        message = f"this picture was made from another {basename(path)} than the demo writes; {remedy}"
        return [Problem(place, message) for place in self.file.places]


def outdated_files(dictionary: Dictionary, results: Mapping[str, Result]) -> Iterator[OutdatedFile]:
    """Yield each file that a picture is made from, and that its entry's demo writes with other content."""
    for folder in dictionary.latex_records:
        files = picture_files(dictionary, folder)
        for file in files:
            matches = _best_matches(file, files, dictionary, results)
            contents = [match.content for match in matches if match.content is not None]
            if not contents:
                continue
            is_current = file.imported_hash in map(content_hash, contents)
            if not is_current:
                refusal = _doubt(file, matches, files) or _use_as_input(file, dictionary)
                yield OutdatedFile(file, contents[0], refusal)


def picture_files(dictionary: Dictionary, folder: str) -> list[BookFile]:
    """Return the files of one language's pictures that a demo could write.

    An input of the entry's own demo is left out, since a picture of it shows raw data and no result.
    """
    record = dictionary.latex_records[folder]
    if not record.drawn_from or not record.imports:
        return []
    language = dictionary.translations.get(basename(folder), dictionary)
    home = record.imports[0].home(dictionary.root)
    files: dict[str, BookFile] = {}
    for entry in language.entries.values():
        if not entry.demos:
            continue
        for place, path, imported_hash in _picture_sources(entry, folder, record):
            parts = _parts(os.path.relpath(dictionary.root / path, home))
            file = files.setdefault(path, BookFile(path, parts, imported_hash))
            file.places.append(place)
            file.demos.update(entry.demos)
    return [file for file in files.values() if not _is_raw_data(file, dictionary)]


def _picture_sources(entry: Entry, folder: str, record: ImportRecord) -> Iterator[tuple[Place, str, str]]:
    """Yield the place of each of an entry's pictures, with the path and hash of a file it was made from."""
    for prose in entry.texts():
        for image in prose.find("image"):
            sources = record.drawn_from.get(f"{folder}/figures/{figure_path(image)}", {})
            for path, imported_hash in sources.items():
                yield prose.place_of(image), path, imported_hash


def _is_raw_data(file: BookFile, dictionary: Dictionary) -> bool:
    """Return whether a file is an input of a demo whose entry shows it."""
    real_file = (dictionary.root / file.path).resolve()
    return any(real_file in _inputs(dictionary.demos[name], dictionary.root) for name in file.demos)


def _inputs(demo: Demo, root: Path) -> set[Path]:
    """Return the resolved paths of a demo's inputs."""
    return {(root / demo.folder / path).resolve() for path in demo.inputs}


def _best_matches(
    file: BookFile, files: list[BookFile], dictionary: Dictionary, results: Mapping[str, Result]
) -> list[DemoFile]:
    """Return the written files whose paths end most like `file`'s, unless they fit another file better."""
    by_length: dict[int, list[DemoFile]] = {}
    for name in sorted(file.demos):
        for demo_file in _written_files(dictionary.demos[name], results.get(name)):
            length = _shared_ending(file, demo_file)
            if length and file in _closest(demo_file, files):
                by_length.setdefault(length, []).append(demo_file)
    if not by_length:
        return []
    longest = max(by_length)
    return by_length[longest]


def _closest(demo_file: DemoFile, files: list[BookFile]) -> list[BookFile]:
    """Return those files of the demo's entries whose paths end most like the written file's."""
    shown = [file for file in files if demo_file.demo in file.demos]
    longest = max(_shared_ending(file, demo_file) for file in shown)
    return [file for file in shown if _shared_ending(file, demo_file) == longest]


def _doubt(file: BookFile, matches: list[DemoFile], files: list[BookFile]) -> str:
    """Return why it is not known that `matches` is the new version of `file`, or "" if that is known."""
    first = matches[0]
    rivals = _closest(first, files)
    if any(other.content != first.content for other in matches):
        names = " or ".join(f"{match.path} of the demo {match.demo}" for match in matches)
        reason = f"{file.path} could be {names}"
    elif len(rivals) > 1:
        names = " or ".join(rival.path for rival in rivals)
        reason = f"the demo's {first.path} could be {names}"
    elif _shared_ending(file, first) < min(len(file.parts), len(first.parts)):
        reason = f"the demo's {first.path} is in another folder than {file.path}"
    else:
        return ""
    return f"{reason}, so write the right file as {'/'.join(file.parts)}, and any other under another name"


def _use_as_input(file: BookFile, dictionary: Dictionary) -> str:
    """Return a refusal if any demo reads the file, or else ""."""
    real_file = (dictionary.root / file.path).resolve()
    for demo in dictionary.demos.values():
        is_read = any(real_file.is_relative_to(Path(path).resolve()) for path in demo.policy.paths())
        if is_read or real_file in _inputs(demo, dictionary.root):
            return f"the demo {demo.name} reads {file.path}, so replace it yourself, or rename one of the two"
    return ""


def _written_files(demo: Demo, result: Result | None) -> list[DemoFile]:
    """Return the files that a demo wrote, or none if it did not run to its end."""
    if not result or result.failure:
        return []
    contents: dict[str, bytes | None] = {}
    for block, ran in zip(demo.script.blocks, result.blocks, strict=True):
        for path in ran.held_back:
            contents[path] = None
        for path, content in ran.files.items():
            contents[path] = None if block.name in demo.varies else content
    return [DemoFile(demo.name, path, content) for path, content in contents.items()]


def _parts(path: str) -> tuple[str, ...]:
    """Return the names in a relative path, without any `..`."""
    return tuple(part for part in Path(path).parts if part != "..")


def _shared_ending(file: BookFile, demo_file: DemoFile) -> int:
    """Return how many names at the ends of two paths are equal, which is 2 for a/b/c.csv and b/c.csv.

    Equal paths count one more, so that writing a file under the book's own path settles any tie.
    """
    if file.parts == demo_file.parts:
        return len(file.parts) + 1
    count = 0
    for in_book, in_demo in zip(reversed(file.parts), reversed(demo_file.parts), strict=False):
        if in_book != in_demo:
            break
        count += 1
    return count
