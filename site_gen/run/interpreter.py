"""A Python and its installed packages."""

import os
import platform
import site
import sys
from collections.abc import Iterator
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
        users = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
        folders = users + site.getsitepackages()
        return cls.at(sys.executable, platform.python_version(), str(Path(os.__file__).parent), folders)

    def editable_folders(self) -> Iterator[str]:
        """Those of packages that were installed in place."""
        for folder in self.package_folders:
            for file in Path(folder).glob("*.pth"):
                yield from filter(os.path.isabs, file.read_text(errors="replace").splitlines())
