r"""Assignments to `\input@path`, which lists further folders where LaTeX looks for a file."""

import re

from site_gen.latex.scan.folders import Folders
from site_gen.latex.scan.source import AT, Source, arguments

AT_SIGN = f"(?:@|{AT})"
NAME = rf"\\input{AT_SIGN}path(?![a-zA-Z])"
ASSIGNMENT = re.compile(
    rf"\\(?:[egx]?def|(?:re)?newcommand|(?P<provides>providecommand)"
    rf"|(?P<appends>g{AT_SIGN}addto{AT_SIGN}macro|g?appto))"
    rf"\*?\s*(?:{NAME}|\{{\s*{NAME}\s*\}})"
)
FOLDER_OR_OLD_LIST = re.compile(rf"\{{(?P<folder>[^{{}}]*)\}}|{NAME}")


def assign(folders: Folders, source: Source, assignment: re.Match[str]) -> int:
    """Apply a match of `ASSIGNMENT` to `folders.input_path`, and return the offset after its value."""
    (value,), end = arguments(source, assignment.end(), "{")
    listed: list[str] = []
    for item in FOLDER_OR_OLD_LIST.finditer(value.word):
        if item["folder"] is None:  # The item is \input@path itself, which stands for its old value.
            listed += folders.input_path
        else:
            listed.append(item["folder"])
    keeps_old_value = assignment["provides"] and folders.input_path
    if assignment["appends"]:
        folders.input_path += listed
    elif not keeps_old_value:
        folders.input_path = listed
    return end
