"""A Python and its installed packages."""

import os
import platform
import site
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Interpreter:
    """Equal as long as nothing is installed or removed, which changes a package folder's time."""

    executable: str
    version: str
    standard_library: str
    package_folders: tuple[str, ...]
    changed_at: tuple[int, ...]

    @classmethod
    def at(cls, executable: str, version: str, standard_library: str, folders: list[str]) -> "Interpreter":
        present = tuple(filter(os.path.isdir, folders))
        return cls(
            executable, version, standard_library, present, tuple(os.stat(f).st_mtime_ns for f in present)
        )

    @classmethod
    def of_builder(cls) -> "Interpreter":
        folders = [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE) + site.getsitepackages()
        return cls.at(sys.executable, platform.python_version(), str(Path(os.__file__).parent), folders)
