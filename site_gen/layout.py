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
CLUTTER = {"__pycache__", "Thumbs.db", "desktop.ini"}


def find_root(start: Path) -> Path:
    """Return the nearest folder at or above `start` that has a mkdocs.yml, or raise an error."""
    for folder in (start, *start.parents):
        if (folder / CONFIG).is_file():
            return folder
    raise SiteGenError(f"no {CONFIG} here or in a folder above; 'site-gen init DIR' starts a dictionary")


@cache  # A preview asks this of every file after each edit.
def is_clutter(name: str) -> bool:
    """Return whether a name is hidden, or one that an editor, a file manager or Python leaves behind."""
    return name.startswith((".", "#", "~$")) or name.lower().endswith(BACKUP_ENDINGS) or name in CLUTTER


def paths_under(folder: Path) -> Iterator[str]:
    """Yield the relative path of each file below a folder, in a fixed order and without clutter.

    A folder with several names is entered once, and by its own name if a symbolic link beside it leads to it.
    """
    entered = {os.path.realpath(folder)}
    for parent, folders, names in os.walk(folder, followlinks=True):
        name_by_target: dict[str, str] = {}
        for name in sorted(folders):
            path = f"{parent}/{name}"
            target = os.path.realpath(path)
            is_second_name = target in name_by_target and os.path.islink(path)
            if not is_clutter(name) and not is_second_name:
                name_by_target[target] = name
        # `os.walk` enters only the folders that stay in this list.
        folders[:] = [name for target, name in name_by_target.items() if target not in entered]
        entered.update(name_by_target)
        below = f"{parent}/".removeprefix(f"{folder}/")
        yield from (below + name for name in sorted(names) if not is_clutter(name))


def files_under(folder: Path) -> Iterator[Path]:
    """Return the files of `paths_under`, each joined to the folder."""
    return (folder / path for path in paths_under(folder))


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
    return (root / ENTRIES / path for path in paths_under(root / ENTRIES) if is_entry(path))
