"""Where things lie in a dictionary's folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from site_gen.problems import SiteGenError

CONFIG = "mkdocs.yml"
ENTRIES = "entries"
FIGURES = "entries/figures"
PATHS = "entries/paths"
MACROS = "entries/macros.tex"
REFERENCES = "entries/references.bib"
DEMOS = "demos"
TEMPLATES = "templates"
SCHEMA = "entry.schema.json"

CACHE = ".cache/site-gen"
RESULTS = f"{CACHE}/results"
RESULTS_LOCK = f"{CACHE}/results.lock"
ENVIRONMENTS = f"{CACHE}/environments"
COMPILED_TEMPLATES = f"{CACHE}/templates"
BUILD = f"{CACHE}/build"
PREVIEW = f"{CACHE}/preview"
RUN_FILES = f"{CACHE}/files"


def find_root(start: Path) -> Path:
    """The dictionary that a folder belongs to."""
    for folder in (start, *start.parents):
        if (folder / CONFIG).is_file():
            return folder
    raise SiteGenError(f"no {CONFIG} here or in a folder above; 'site-gen init DIR' starts a dictionary")


def is_clutter(name: str) -> bool:
    """Whether an editor, a file manager or Python left this file or folder behind."""
    return name.startswith((".", "#")) or name.endswith("~") or name == "__pycache__"


def files_under(folder: Path) -> Iterator[Path]:
    """The files in a folder and its subfolders, in a fixed order. A link to a folder is entered once."""
    entered = {folder.resolve()}
    for parent, folders, names in os.walk(folder, followlinks=True):
        found = {Path(parent, name).resolve(): name for name in sorted(folders) if not is_clutter(name)}
        folders[:] = [name for target, name in found.items() if target not in entered]
        entered.update(found)
        yield from (Path(parent, name) for name in sorted(names) if not is_clutter(name))


def yaml_files(folder: Path) -> Iterator[Path]:
    return (file for file in files_under(folder) if file.suffix.lower() in (".yaml", ".yml"))


def entry_files(root: Path) -> Iterator[Path]:
    others = (f"{root}/{PATHS}/", f"{root}/{FIGURES}/")
    return (file for file in yaml_files(root / ENTRIES) if not str(file).startswith(others))
