"""Where things lie in a dictionary's folder."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from site_gen.problems import SiteGenError

CONFIG = "mkdocs.yml"
ENTRIES = "entries"
FIGURES = "entries/figures"
PATHS = "entries/paths"
MACROS = "entries/macros.tex"
REFERENCES = "entries/references.bib"
CITATION = "CITATION.cff"
DEMOS = "demos"
TEMPLATES = "templates"
TRANSLATIONS = "translations"
LOCALES = "locales"
SYMBOLS = "symbols.yaml"
SCHEMA = "entry.schema.json"
# A site is made from these, from the hand-written pages, and from what `Dictionary.other_sources` names.
SOURCES = (CONFIG, ENTRIES, SYMBOLS, CITATION, DEMOS, TEMPLATES, TRANSLATIONS, LOCALES)

CACHE = ".cache/site-gen"
RESULTS = f"{CACHE}/runs"
VERIFIED = f"{CACHE}/verified"
AUDITS = f"{CACHE}/audits"
ENVIRONMENTS = f"{CACHE}/environments"
PAPERS = f"{CACHE}/papers"
IMPORTS = f"{CACHE}/imports"
BUILD = f"{CACHE}/build"
RUN_FILES = f"{CACHE}/files"

BACKUP_ENDINGS = (
    "~",
    ".bak",
    ".orig",
    ".rej",
    ".swp",
    ".swo",
    ".save",
    ".tmp",
    "___jb_tmp___",
    "___jb_old___",
)
# These start the names of hidden files, of Emacs's automatic saves, and of Microsoft Office's lock files.
CLUTTER_PREFIXES = (".", "#", "~$")
CLUTTER_NAMES = {"__pycache__", "Thumbs.db", "desktop.ini"}


def find_root(start: Path) -> Path:
    """Return the nearest folder at or above `start` that has a mkdocs.yml, or raise an error."""
    for folder in (start, *start.parents):
        if (folder / CONFIG).is_file():
            return folder
    raise SiteGenError(f"no {CONFIG} here or in a folder above; 'site-gen init DIR' starts a dictionary")


@cache  # A preview asks this of every file after each edit.
def is_clutter(name: str) -> bool:
    """Return whether a name is hidden, or one that an editor, a file manager or Python leaves behind."""
    is_backup = name.lower().endswith(BACKUP_ENDINGS)
    return is_backup or name.startswith(CLUTTER_PREFIXES) or name in CLUTTER_NAMES


def paths_under(folder: Path) -> Iterator[str]:
    """Yield the relative path of each file below a folder, in a fixed order and without clutter.

    Symbolic links to folders are followed, but no folder is entered twice.
    """
    entered_real_paths = {os.path.realpath(folder)}
    for parent, subfolder_names, file_names in os.walk(folder, followlinks=True):
        name_by_real_path = _subfolders_by_real_path(parent, subfolder_names)
        # `os.walk` enters only the folders that stay in this list.
        subfolder_names[:] = [
            name for real_path, name in name_by_real_path.items() if real_path not in entered_real_paths
        ]
        entered_real_paths.update(name_by_real_path.keys())

        # This is "" for `folder` itself, and has the form "a/b/" for a folder below it.
        relative_parent = f"{parent}/".removeprefix(f"{folder}/")
        for name in sorted(file_names):
            if not is_clutter(name):
                yield relative_parent + name


def _subfolders_by_real_path(parent: str, subfolder_names: list[str]) -> dict[str, str]:
    """Return one name for each real folder among the subfolders of `parent`, without clutter."""
    name_by_real_path: dict[str, str] = {}
    for name in sorted(subfolder_names):
        if is_clutter(name):
            continue
        path = f"{parent}/{name}"
        real_path = os.path.realpath(path)
        if real_path in name_by_real_path and os.path.islink(path):
            continue  # This symbolic link leads to a folder that has a name already.
        name_by_real_path[real_path] = name
    return name_by_real_path


def files_under(folder: Path) -> Iterator[Path]:
    """Yield each file below a folder, in a fixed order and without clutter."""
    for path in paths_under(folder):
        yield folder / path


def is_yaml(path: str) -> bool:
    return path.lower().endswith((".yaml", ".yml"))


@cache
def is_entry(path: str) -> bool:
    """Return whether a path below entries/, or below the folder of a translation, is that of an entry."""
    return is_yaml(path) and not path.startswith(("paths/", "figures/"))


def symbols_of(folder: str) -> str:
    """Return the path of a language's symbols.yaml: beside entries/, or inside a translation's folder."""
    return SYMBOLS if folder == ENTRIES else f"{folder}/{SYMBOLS}"


def entry_files(root: Path) -> Iterator[Path]:
    """Yield the file of each entry of the original language."""
    entries_folder = root / ENTRIES
    for path in paths_under(entries_folder):
        if is_entry(path):
            yield entries_folder / path
