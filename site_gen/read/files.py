"""Reading a dictionary's own files, and no others."""

import os
import re
import unicodedata
from functools import cache
from pathlib import Path

from site_gen.limits import MB
from site_gen.problems import Place, Problems

# This matches the first line of a pointer file, "version https://git-lfs.github.com/spec/v1".
LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\r?\n")
CARRIAGE_RETURN = re.compile(r"\r\n?")  # This matches the line endings "\r\n" and "\r".
LETTER_MARK_OR_NUMBER = ("L", "M", "N")  # The names of these Unicode categories start with these letters.
YAML_LIMIT_MB = 1
NOT_UTF8 = "this file is not UTF-8; save it with that encoding"


def path_from_root(root: Path, file: Path) -> str:
    """Return a file's path from the root, or its whole path if it lies elsewhere."""
    return str(file).removeprefix(f"{root}/")


def require_file_inside(root: Path, file: Path, asked_at: Place) -> None:
    """Raise `Problems` unless `file` is a regular file below `root`, even after following symbolic links.

    A link could otherwise publish a secret. `asked_at` is the place that names the file.
    """
    name = path_from_root(root, file)
    if not os.path.realpath(file).startswith(f"{root}/"):
        raise Problems.at(asked_at, f"{name} leads outside the dictionary; copy the file into it")
    if not file.is_file():
        raise Problems.at(asked_at, f"{name} is not a file, or is a link to a file that is gone")


def read_bytes(root: Path, file: Path, limit_mb: float, asked_at: Place | None = None) -> bytes:
    """Return the content of a file in the dictionary, or raise `Problems`, placed at `asked_at` if given."""
    name = path_from_root(root, file)
    place = asked_at or Place(name)
    require_file_inside(root, file, place)
    if file.stat().st_size > limit_mb * MB:
        raise Problems.at(place, f"{name} is larger than the limit of {limit_mb:g} MB")
    try:
        content = file.read_bytes()
    except OSError as error:
        raise Problems.at(place, f"{name} cannot be read: {error.strerror}") from None
    refuse_lfs_pointer(content, name, place)
    return content


def refuse_lfs_pointer(content: bytes, name: str, asked_at: Place) -> None:
    """Raise a problem if this is the small text that Git LFS leaves in place of a file it has not fetched."""
    if LFS_POINTER.match(content):
        message = f"{name} is a Git LFS pointer, not the file itself; install Git LFS and run 'git lfs pull'"
        raise Problems.at(asked_at, message)


def read_text(root: Path, file: Path, limit_mb: float) -> str:
    """Return the text of a UTF-8 file in the dictionary, or raise `Problems`."""
    content = read_bytes(root, file, limit_mb)
    return decode_text(content, path_from_root(root, file))


def decode_text(content: bytes, path: str) -> str:
    """Return UTF-8 content as text with Unix line endings, or raise `Problems` that name the file `path`."""
    try:
        text = content.decode("utf-8-sig")  # This codec drops a byte order mark.
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Problems.at(Place(path, line), NOT_UTF8) from None
    return CARRIAGE_RETURN.sub("\n", text)


def nfc(text: str) -> str:
    """Return the text in Unicode form NFC, since macOS decomposes accented letters in file names."""
    return unicodedata.normalize("NFC", text)


def is_key(text: str) -> bool:
    """Return whether a text can be a key, which holds only letters, digits and `_ + -`."""
    return bool(text) and all(map(_is_key_character, text))


def _is_key_character(character: str) -> bool:
    """Return whether a character is one of `_ + -`, or a letter, accent or digit of any script."""
    return character in "_+-" or unicodedata.category(character).startswith(LETTER_MARK_OR_NUMBER)


def as_key(text: str) -> str:
    """Return a text as a key, with hyphens for what a key cannot hold: "a (b) c" gives "a-b-c"."""
    characters = [character if _is_key_character(character) else " " for character in text]
    words = "".join(characters).split()
    return "-".join(words)


@cache
def stem(path: str) -> str:
    """Return a file's name without its folder and suffix, in Unicode form NFC."""
    _, _, name = path.rpartition("/")
    without_suffix, _, _ = name.rpartition(".")
    return nfc(without_suffix)


def key_of(path: str, allows_dots: bool = False) -> str:
    """Return a file's stem, or raise `Problems` if the stem is not a valid key.

    With `allows_dots`, the stem may be several keys joined by dots, such as `05.04-features`.
    """
    key = stem(path)
    parts = key.split(".") if allows_dots else [key]
    if not all(map(is_key, parts)):
        _, _, suffix = path.rpartition(".")
        valid_name = f"{as_key(key)}.{suffix}"
        message = f"a name may hold letters, digits and _ + - only; rename the file to {valid_name}"
        raise Problems.at(Place(path), message)
    return key
