"""Describes a Python installation and the folders of its packages."""

import json
import os
import platform
import site
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from site_gen.cache import DiskCache, hash_of, stat_hash

TOOL = Path(__file__).parents[2]
PROJECT_FILES = ("pyproject.toml", "setup.py", "mkdocs.yml", ".git")


@dataclass(frozen=True)
class Interpreter:
    """A Python executable with its version and package folders.

    Two instances are equal as long as nothing is installed or removed, which changes a folder's modification
    time.
    """

    executable: str
    version: str
    standard_library: str
    prefixes: tuple[str, ...]
    package_folders: tuple[str, ...]
    changed_at: tuple[int, ...]

    @classmethod
    def at(
        cls, executable: str, version: str, standard_library: str, prefixes: list[str], folders: list[str]
    ) -> "Interpreter":
        """Return an interpreter with those of `folders` that exist, and their current modification times."""
        present = tuple(filter(os.path.isdir, folders))
        changed_at = tuple(os.stat(folder).st_mtime_ns for folder in present)
        return cls(executable, version, standard_library, tuple(prefixes), present, changed_at)

    @classmethod
    def of_builder(cls) -> "Interpreter":
        """Return the interpreter that is running site-gen."""
        package_folders = site.getsitepackages()
        if site.ENABLE_USER_SITE:
            package_folders = [site.getusersitepackages(), *package_folders]
        library = os.path.dirname(os.__file__)
        prefixes = [sys.prefix, sys.base_prefix]
        return cls.at(sys.executable, platform.python_version(), library, prefixes, package_folders)

    @property
    def editable_folders(self) -> tuple[str, ...]:
        """Return the folders from which editable installs are imported."""
        return _editable(self).folders

    def editable_code(self) -> tuple[str, ...]:
        """Return the paths of the code of editable installs, which can change with no new installation."""
        return _editable(self).code

    def editable_state(self) -> str:
        """Return a hash that changes when a file of an editable install changes."""
        return stat_hash(*self.editable_code())


def installation_hash() -> str:
    """Return a hash that changes with site-gen's code, with Python, and with any installed package."""
    builder = Interpreter.of_builder()
    return hash_of(sys.version, builder, builder.editable_state(), stat_hash(TOOL))


@lru_cache(maxsize=64)
def installation_cache(folder: Path) -> DiskCache:
    """Return a cache in this folder, whose values are dropped when `installation_hash` changes."""
    return DiskCache(folder, installation_hash())


class _EditableInstalls(NamedTuple):
    folders: tuple[str, ...]
    code: tuple[str, ...]


@lru_cache(maxsize=64)
def _editable(interpreter: Interpreter) -> _EditableInstalls:
    """Return the folders of editable installs, and the paths of the code in them, apart from site-gen."""
    paths: list[str] = []
    for folder in map(Path, interpreter.package_folders):
        for file in folder.glob("*.pth"):
            paths += filter(os.path.isabs, file.read_text(errors="replace").splitlines())
        for file in folder.glob("*.dist-info/direct_url.json"):  # PEP 610 describes this file.
            origin = json.loads(file.read_bytes())
            if origin.get("dir_info", {}).get("editable"):
                paths.append(unquote(urlsplit(origin["url"]).path))
    folders = tuple(sorted(set(filter(os.path.isdir, paths))))
    code: list[str] = []
    for editable_folder in folders:
        code += [str(path) for path in _code_in(Path(editable_folder)) if path != TOOL]
    return _EditableInstalls(folders, tuple(code))


def _code_in(folder: Path) -> Iterator[Path]:
    """Yield the modules and packages in a project's top folder. Yield any other folder whole.

    A project's top folder also holds private files, and perhaps the dictionary.
    """
    is_project = any((folder / name).exists() for name in PROJECT_FILES)
    if is_project:
        modules = list(folder.glob("*.py"))
        packages = [file.parent for file in folder.glob("*/__init__.py")]
        yield from sorted(modules + packages)
    else:
        yield folder
