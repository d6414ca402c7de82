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

SITE_GEN_FOLDER = Path(__file__).parents[2]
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
        """Return an interpreter as it is now. `folders` are those that may hold its packages."""
        package_folders = tuple(folder for folder in folders if os.path.isdir(folder))
        folder_mtimes = tuple(os.stat(folder).st_mtime_ns for folder in package_folders)
        return cls(executable, version, standard_library, tuple(prefixes), package_folders, folder_mtimes)

    @classmethod
    def of_builder(cls) -> "Interpreter":
        """Return the interpreter that is running site-gen."""
        package_folders = site.getsitepackages()
        if site.ENABLE_USER_SITE:
            package_folders = [site.getusersitepackages(), *package_folders]
        return cls.at(
            executable=sys.executable,
            version=platform.python_version(),
            standard_library=os.path.dirname(os.__file__),
            prefixes=[sys.prefix, sys.base_prefix],
            folders=package_folders,
        )

    @property
    def editable_folders(self) -> tuple[str, ...]:
        """Return the folders from which editable installs are imported."""
        return _editable_installs(self).folders

    def editable_code(self) -> tuple[str, ...]:
        """Return the paths of the code of editable installs, which can change with no new installation."""
        return _editable_installs(self).code_paths

    def editable_state(self) -> str:
        """Return a hash that changes when a file of an editable install changes."""
        return stat_hash(*self.editable_code())


def installation_hash() -> str:
    """Return a hash that changes with site-gen's code, with Python, and with any installed package."""
    builder = Interpreter.of_builder()
    return hash_of(sys.version, builder, builder.editable_state(), stat_hash(SITE_GEN_FOLDER))


@lru_cache(maxsize=64)
def installation_cache(folder: Path) -> DiskCache:
    """Return a cache in this folder, whose values are dropped when `installation_hash` changes."""
    return DiskCache(folder, installation_hash())


class _EditableInstalls(NamedTuple):
    """The folders of the packages that `pip install -e` has installed, and the paths of their code."""

    folders: tuple[str, ...]
    code_paths: tuple[str, ...]


@lru_cache(maxsize=64)
def _editable_installs(interpreter: Interpreter) -> _EditableInstalls:
    """Return the folders of editable installs, and the paths of the code in them, apart from site-gen."""
    paths: list[str] = []
    for package_folder in interpreter.package_folders:
        paths += _editable_paths_named_in(Path(package_folder))
    editable_folders = sorted({path for path in paths if os.path.isdir(path)})

    code_paths = []
    for editable_folder in editable_folders:
        for path in _code_paths_in(Path(editable_folder)):
            if path != SITE_GEN_FOLDER:
                code_paths.append(str(path))
    return _EditableInstalls(tuple(editable_folders), tuple(code_paths))


def _editable_paths_named_in(package_folder: Path) -> Iterator[str]:
    """Yield the paths that the editable installs in a folder such as site-packages point to."""
    # Python adds each path in a .pth file to `sys.path`. Such a file can also have comments and imports.
    for file in package_folder.glob("*.pth"):
        for line in file.read_text(errors="replace").splitlines():
            if os.path.isabs(line):
                yield line

    # PEP 610 describes this file, which says where a package was installed from.
    for file in package_folder.glob("*.dist-info/direct_url.json"):
        origin = json.loads(file.read_bytes())
        is_editable = origin.get("dir_info", {}).get("editable")
        if is_editable:
            file_url = urlsplit(origin["url"])
            yield unquote(file_url.path)


def _code_paths_in(folder: Path) -> Iterator[Path]:
    """Yield the paths that hold the code in the folder of an editable install.

    A folder such as src/ is all code. In a project's top folder only the modules and packages are, since it
    also holds private files, and perhaps the dictionary.
    """
    is_project = any((folder / name).exists() for name in PROJECT_FILES)
    if is_project:
        modules = list(folder.glob("*.py"))
        packages = [file.parent for file in folder.glob("*/__init__.py")]
        yield from sorted(modules + packages)
    else:
        yield folder
