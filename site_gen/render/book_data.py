"""Pairs the files that a LaTeX book's pictures are made from with the files that the demos write."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import basename
from typing import NamedTuple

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
        return _path_parts(self.path)


@dataclass(frozen=True)
class OutdatedFile:
    """A file of the book that differs from what a demo writes."""

    file: BookFile
    content: bytes
    refusal: str  # The reason why `content` may not replace the file, or "" if it may.

    def problems(self) -> list[Problem]:
        """Return a problem for each picture that is made from the book's outdated version of the file."""
        path = self.file.path
        if self.refusal:
            # `--update` would refuse to replace this file. Its reason also tells the author what to do.
            advice = self.refusal
        else:
            advice = f"run 'site-gen import-latex --update' to replace {path}"
        message = f"this picture was made from another {basename(path)} than the demo writes; {advice}"
        return [Problem(place, message) for place in self.file.places]


class _PictureSource(NamedTuple):
    """A file that one picture was made from."""

    place: Place  # The picture's place in its entry.
    path: str
    imported_hash: str


def outdated_files(dictionary: Dictionary, results: Mapping[str, Result]) -> Iterator[OutdatedFile]:
    """Yield each of the book's data files and images of which a demo now writes a different version."""
    for folder in dictionary.latex_records:
        book_files = picture_files(dictionary, folder)
        for book_file in book_files:
            matching_demo_files = _best_matches(book_file, book_files, dictionary, results)
            new_content = _new_content(book_file, matching_demo_files)
            if new_content is None:
                continue
            refusal = _refusal_if_ambiguous(book_file, matching_demo_files, book_files)
            if not refusal:
                refusal = _refusal_if_read_by_demo(book_file, dictionary)
            yield OutdatedFile(book_file, new_content, refusal)


def _new_content(book_file: BookFile, matches: list[DemoFile]) -> bytes | None:
    """Return what the demos write in place of a book's file, or None if that is unknown or unchanged."""
    known_contents = [match.content for match in matches if match.content is not None]
    if not known_contents:
        return None
    is_unchanged = any(content_hash(content) == book_file.imported_hash for content in known_contents)
    return None if is_unchanged else known_contents[0]


def picture_files(dictionary: Dictionary, folder: str) -> list[BookFile]:
    """Return the files that one language's pictures are made from, if their entries have demos.

    A file that such a demo takes as its input is left out, since it is raw data and no result of the demo.
    `folder` is that of the language's entries, such as `entries` or `translations/de`.
    """
    record = dictionary.latex_records[folder]
    has_book = bool(record.imports)
    has_pictures_made_from_files = bool(record.drawn_from)
    if not has_book or not has_pictures_made_from_files:
        return []
    # A translation's folder is named by its language code. Any other folder is the original language's.
    dictionary_in_language = dictionary.translations.get(basename(folder), dictionary)
    entries_with_demos = [entry for entry in dictionary_in_language.entries.values() if entry.demos]
    book_files = _files_behind_pictures(entries_with_demos, folder, record, dictionary.root)
    return [file for file in book_files if not _is_raw_data(file, dictionary)]


def _files_behind_pictures(
    entries: list[Entry], folder: str, record: ImportRecord, root: Path
) -> list[BookFile]:
    """Return each file that the entries' pictures are made from, with those pictures' places and demos."""
    # The book's folder is that of the first LaTeX file that was imported.
    book_folder = record.imports[0].book_folder(root)
    file_by_path: dict[str, BookFile] = {}
    for entry in entries:
        for place, path, imported_hash in _picture_sources(entry, folder, record):
            if path not in file_by_path:
                path_in_book = os.path.relpath(root / path, book_folder)
                file_by_path[path] = BookFile(path, _path_parts(path_in_book), imported_hash)
            file_by_path[path].places.append(place)
            file_by_path[path].demos.update(entry.demos)
    return list(file_by_path.values())


def _picture_sources(entry: Entry, folder: str, record: ImportRecord) -> Iterator[_PictureSource]:
    """Yield the data files and images from which the LaTeX import has made an entry's pictures.

    `folder` is that of the language's entries, and `record` is the import's record in that folder.
    """
    for prose in entry.texts():
        for image in prose.find("image"):
            picture_path = f"{folder}/figures/{figure_path(image)}"
            hash_by_source = record.drawn_from.get(picture_path, {})
            for path, imported_hash in hash_by_source.items():
                yield _PictureSource(prose.place_of(image), path, imported_hash)


def _is_raw_data(file: BookFile, dictionary: Dictionary) -> bool:
    """Return whether one of the demos that belong to a file's pictures takes that file as an input."""
    real_path = (dictionary.root / file.path).resolve()
    demos = (dictionary.demos[name] for name in file.demos)
    return any(real_path in _input_files(demo, dictionary.root) for demo in demos)


def _input_files(demo: Demo, root: Path) -> set[Path]:
    """Return the resolved paths of a demo's inputs."""
    return {(root / demo.folder / path).resolve() for path in demo.inputs}


def _best_matches(
    book_file: BookFile, all_book_files: list[BookFile], dictionary: Dictionary, results: Mapping[str, Result]
) -> list[DemoFile]:
    """Return the files written by demos whose paths end most like that of `book_file`."""
    written_files = []
    for name in sorted(book_file.demos):
        written_files += _written_files(dictionary.demos[name], results.get(name))

    candidates = [file for file in written_files if _may_stand_for(file, book_file, all_book_files)]
    if not candidates:
        return []
    greatest_similarity = max(_path_similarity(book_file, file) for file in candidates)
    return [file for file in candidates if _path_similarity(book_file, file) == greatest_similarity]


def _may_stand_for(demo_file: DemoFile, book_file: BookFile, all_book_files: list[BookFile]) -> bool:
    """Return whether a written file has the name of `book_file`, and fits no other book file better."""
    has_same_name = _path_similarity(book_file, demo_file) > 0
    return has_same_name and book_file in _closest_book_files(demo_file, all_book_files)


def _closest_book_files(demo_file: DemoFile, all_book_files: list[BookFile]) -> list[BookFile]:
    """Return the book's files whose paths end most like a written file's, among those of its demo."""
    candidates = [file for file in all_book_files if demo_file.demo in file.demos]
    greatest_similarity = max(_path_similarity(file, demo_file) for file in candidates)
    return [file for file in candidates if _path_similarity(file, demo_file) == greatest_similarity]


def _refusal_if_ambiguous(
    book_file: BookFile, matches: list[DemoFile], all_book_files: list[BookFile]
) -> str:
    """Return a message if it is unclear which written file is the new version of `book_file`, or else "".

    `matches` are the written files whose paths fit `book_file` best.
    """
    reason = _reason_for_ambiguity(book_file, matches, all_book_files)
    if not reason:
        return ""
    path_in_book = "/".join(book_file.parts)
    return f"{reason}, so write the right file as {path_in_book}, and any other under another name"


def _reason_for_ambiguity(
    book_file: BookFile, matches: list[DemoFile], all_book_files: list[BookFile]
) -> str:
    """Return why the written files in `matches` do not clearly stand for `book_file`, or "" if they do."""
    first_match = matches[0]
    if any(match.content != first_match.content for match in matches):
        alternatives = " or ".join(f"{match.path} of the demo {match.demo}" for match in matches)
        return f"{book_file.path} could be {alternatives}"

    closest_files = _closest_book_files(first_match, all_book_files)
    if len(closest_files) > 1:
        alternatives = " or ".join(file.path for file in closest_files)
        return f"the demo's {first_match.path} could be {alternatives}"

    if not _one_path_ends_with_other(book_file.parts, first_match.parts):
        return f"the demo's {first_match.path} is in another folder than {book_file.path}"
    return ""


def _one_path_ends_with_other(parts: tuple[str, ...], other_parts: tuple[str, ...]) -> bool:
    """Return whether the longer path ends with the shorter: a/b/c.csv ends with b/c.csv, but not x/c.csv."""
    shorter_length = min(len(parts), len(other_parts))
    return parts[-shorter_length:] == other_parts[-shorter_length:]


def _refusal_if_read_by_demo(file: BookFile, dictionary: Dictionary) -> str:
    """Return a message that forbids replacing the file if any demo reads it, or else ""."""
    real_path = (dictionary.root / file.path).resolve()
    for demo in dictionary.demos.values():
        # Apart from its inputs, a demo may read the files and folders that its option `reads` lists.
        readable_paths = (Path(path).resolve() for path in demo.policy.readable_paths())
        is_readable = any(real_path.is_relative_to(path) for path in readable_paths)
        if is_readable or real_path in _input_files(demo, dictionary.root):
            return f"the demo {demo.name} reads {file.path}, so replace it yourself, or rename one of the two"
    return ""


def _written_files(demo: Demo, result: Result | None) -> list[DemoFile]:
    """Return the files that a demo wrote, or none if it did not run to its end.

    A file that is held back, or that varies between runs, cannot be compared and so has the content None.
    """
    if not result or result.failure:
        return []
    # If several blocks write a file, the last one decides.
    content_by_path: dict[str, bytes | None] = {}
    for block, block_result in zip(demo.script.blocks, result.blocks, strict=True):
        for path in block_result.unoffered_paths:
            content_by_path[path] = None
        varies_between_runs = block.name in demo.varies
        for path, content in block_result.files.items():
            content_by_path[path] = None if varies_between_runs else content
    return [DemoFile(demo.name, path, content) for path, content in content_by_path.items()]


def _path_parts(path: str) -> tuple[str, ...]:
    """Return the names in a relative path, without any `..`. `../data/a.csv` gives `("data", "a.csv")`."""
    return tuple(part for part in Path(path).parts if part != "..")


def _path_similarity(book_file: BookFile, demo_file: DemoFile) -> int:
    """Return how many names at the ends of two paths are equal, which is 2 for a/b/c.csv and b/c.csv.

    Equal paths count one more, so that writing a file under the book's own path settles any tie.
    """
    if book_file.parts == demo_file.parts:
        return len(book_file.parts) + 1
    equal_names = 0
    for name_in_book, name_in_demo in zip(reversed(book_file.parts), reversed(demo_file.parts), strict=False):
        if name_in_book != name_in_demo:
            break
        equal_names += 1
    return equal_names
