"""Decides what a demo may reach: Python, its packages, the system, and what its entry declares."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from functools import lru_cache
from glob import glob
from pathlib import Path
from typing import NamedTuple

from site_gen.limits import Policy
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.process.fork_servers import CERTIFICATE_VARIABLES, WORKER
from site_gen.run.worker.protocol import Sandbox

# People keep projects in /usr/src and in environments, so only these parts of such a prefix are opened.
PREFIX_SUBFOLDERS = (
    "bin",
    "sbin",
    "lib",
    "lib32",
    "lib64",
    "libexec",
    "include",
    "share",
    "etc",
    "ssl",
    "fonts",
)
SYSTEM_PATHS = (
    "/proc",
    "/sys",
    "/etc/resolv.conf",
    "/dev/random",
    "/dev/urandom",
    "/var/cache/fontconfig",
    "/var/lib/texmf",
    "/usr/local/texlive",
    "/usr/local/cuda",
    "/nix/store",
    "/snap",
    "/System/Library",
    "/Library/Fonts",
    "/opt/homebrew",
    "/var/db/timezone",
    "~/.fonts",
    "~/.local/share/fonts",
    "~/Library/Fonts",
)
DEVICES = ("null", "zero", "full", "tty", "ptmx", "shm", "nvidia*", "dri", "kfd", "dxg")


class _DefaultPaths(NamedTuple):
    """The paths that every demo may read, list and write."""

    readable: list[str]
    listable: list[str]
    writable: list[str]


def sandbox_for(policy: Policy, interpreter: Interpreter, root: Path | None) -> Sandbox:
    """Return the paths and network access that a demo with this policy is allowed.

    `root` is the dictionary's folder, if it is on this machine. That folder is left out of the default paths.
    """
    default_paths = _default_paths(interpreter, root)
    declared_paths = [os.path.realpath(path) for path in policy.readable_paths()]
    return Sandbox(
        readable=default_paths.readable + declared_paths,
        listable=default_paths.listable,
        writable=default_paths.writable,
        network=policy.network,
        local_port=policy.local_port,
    )


@lru_cache(maxsize=64)
def _default_paths(interpreter: Interpreter, root: Path | None) -> _DefaultPaths:
    """Return the paths that every demo may reach. `root` is the dictionary's folder, which is left out."""
    private_folders = _private_folders(root)
    readable_paths: list[Path] = []
    for path in _python_and_system_paths(interpreter):
        readable_paths += _paths_excluding(path, root)
    for folder in _program_and_library_folders():
        is_in_dictionary = root is not None and folder.is_relative_to(root)
        would_expose_private_files = is_in_dictionary or _contains_any(folder, private_folders)
        if not would_expose_private_files:
            readable_paths.append(folder)

    # Python has to list the folder of an editable install in order to import from it.
    editable_folders = _existing_real_paths(interpreter.editable_folders)
    listable_folders = [folder for folder in editable_folders if not _contains_any(folder, private_folders)]
    return _DefaultPaths(
        readable=sorted({str(path) for path in readable_paths}),
        listable=[str(folder) for folder in listable_folders],
        writable=[str(device) for device in _writable_devices(root)],
    )


def _private_folders(root: Path | None) -> list[Path]:
    """Return the folders that no demo may see as a whole: the home, the temp folder and the dictionary."""
    folders = [Path.home().resolve(), Path(tempfile.gettempdir()).resolve()]
    if root:
        folders.append(root.resolve())
    return folders


def _python_and_system_paths(interpreter: Interpreter) -> list[Path]:
    """Return the paths of Python, its packages, our worker, and the system's software and fonts."""
    paths = [*SYSTEM_PATHS, str(WORKER), interpreter.standard_library, *interpreter.package_folders]
    paths += interpreter.editable_code()
    paths += [os.environ[name] for name in CERTIFICATE_VARIABLES if name in os.environ]
    for prefix in ("/", "/usr", "/usr/local", *interpreter.prefixes):
        paths += [f"{prefix}/{subfolder}" for subfolder in PREFIX_SUBFOLDERS]
        paths.append(f"{prefix}/pyvenv.cfg")
    return _existing_real_paths(paths)


def _program_and_library_folders() -> list[Path]:
    """Return the folders on PATH and LD_LIBRARY_PATH, and the `lib` beside each that is called `bin`."""
    search_folders = [*os.get_exec_path(), *os.environ.get("LD_LIBRARY_PATH", "").split(":")]
    sibling_folders = [f"{folder}/../lib" for folder in search_folders if folder.endswith("/bin")]
    return _existing_real_paths(search_folders + sibling_folders)


def _writable_devices(root: Path | None) -> Iterator[Path]:
    """Yield those of `DEVICES` that this machine has, except for one that holds the dictionary at `root`."""
    for name_pattern in DEVICES:
        for device in _existing_real_paths(glob(f"/dev/{name_pattern}")):
            # /dev/shm is a folder, in which the dictionary itself could lie.
            holds_dictionary = root is not None and root.is_relative_to(device)
            if not holds_dictionary:
                yield device


def _contains_any(folder: Path, paths: Sequence[Path]) -> bool:
    """Return whether any of the paths is this folder or lies below it."""
    return any(path.is_relative_to(folder) for path in paths)


def _existing_real_paths(paths: Sequence[str]) -> list[Path]:
    """Return those of the paths that are absolute and exist, with `~` and links resolved."""
    real_paths = []
    for path in map(os.path.expanduser, paths):
        if os.path.isabs(path) and os.path.exists(path):
            real_paths.append(Path(path).resolve())
    return real_paths


def _paths_excluding(folder: Path, excluded_folder: Path | None) -> Iterator[Path]:
    """Yield paths that cover `folder` apart from `excluded_folder`, since Landlock's rules can only allow.

    For /usr/share without /usr/share/book, these are the other files and folders directly in /usr/share.
    """
    if folder == excluded_folder:
        return
    holds_excluded_folder = excluded_folder is not None and excluded_folder.is_relative_to(folder)
    if not holds_excluded_folder:
        yield folder
        return
    for child in folder.iterdir():
        if not child.is_symlink():  # A rule for a link would open its target, which can lie anywhere.
            yield from _paths_excluding(child, excluded_folder)
