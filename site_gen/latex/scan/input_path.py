r"""Assignments to `\input@path`, which lists further folders where LaTeX looks for a file."""

import re

from site_gen.latex.scan.folders import Folders
from site_gen.latex.scan.source import SPELLED_AT_SIGN, Source, arguments

AT_SIGN = f"(?:@|{SPELLED_AT_SIGN})"  # This matches "@", also as it is spelled out in a package's commands.
INPUT_PATH_COMMAND = rf"\\input{AT_SIGN}path(?![a-zA-Z])"  # This matches "\input@path".
# This matches an assignment up to its value, such as "\def\input@path" or "\g@addto@macro{\input@path}".
ASSIGNMENT = re.compile(
    rf"\\(?:[egx]?def|(?:re)?newcommand|(?P<provides>providecommand)"
    rf"|(?P<appends>g{AT_SIGN}addto{AT_SIGN}macro|g?appto))"
    rf"\*?\s*(?:{INPUT_PATH_COMMAND}|\{{\s*{INPUT_PATH_COMMAND}\s*\}})"
)
# This matches each item of a value such as "{chapters/}\input@path".
FOLDER_OR_OLD_LIST = re.compile(rf"\{{(?P<folder>[^{{}}]*)\}}|{INPUT_PATH_COMMAND}")


def assign(folders: Folders, source: Source, assignment: re.Match[str]) -> int:
    """Apply a match of `ASSIGNMENT` to `folders.input_path`, and return the offset after its value."""
    (value,), end = arguments(source, assignment.end(), "{")
    new_folders: list[str] = []
    for item in FOLDER_OR_OLD_LIST.finditer(value.collapsed_text):
        if item["folder"] is None:  # The item is \input@path itself, which stands for its old value.
            new_folders += folders.input_path
        else:
            new_folders.append(item["folder"])

    # In LaTeX, \providecommand does nothing to a command that is defined already.
    keeps_old_value = assignment["provides"] and folders.input_path
    if assignment["appends"]:
        folders.input_path += new_folders
    elif not keeps_old_value:
        folders.input_path = new_folders
    return end
