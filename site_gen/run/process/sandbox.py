"""Decides what a demo may reach: Python, its packages, the system, and what its entry declares."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from functools import lru_cache
from glob import glob
from pathlib import Path

from site_gen.limits import Policy
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.process.fork_servers import CERTIFICATES, WORKER
from site_gen.run.worker.protocol import Sandbox

# People keep projects in /usr/src and in environments, so only these parts of such a prefix are opened.
PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "etc", "ssl", "fonts")
SYSTEM = ["/proc", "/sys", "/etc/resolv.conf", "/dev/random", "/dev/urandom", "/var/cache/fontconfig"]
SYSTEM += ["/var/lib/texmf", "/usr/local/texlive", "/usr/local/cuda", "/nix/store", "/snap"]
SYSTEM += ["/System/Library", "/Library/Fonts", "/opt/homebrew", "/var/db/timezone"]
SYSTEM += ["~/.fonts", "~/.local/share/fonts", "~/Library/Fonts"]
DEVICES = ("null", "zero", "full", "tty", "ptmx", "shm", "nvidia*", "dri", "kfd", "dxg")


def sandbox_for(policy: Policy, interpreter: Interpreter, root: Path | None) -> Sandbox:
    """Return the paths and network access that a demo with this policy is allowed.

    `root` is the dictionary's folder, if it is on this machine. That folder is left out of the default paths.
    """
    readable, listable, writable = _usual_paths(interpreter, root)
    declared = [os.path.realpath(path) for path in policy.paths()]
    return Sandbox(
        readable=readable + declared,
        listable=listable,
        writable=writable,
        network=policy.network,
        local_port=policy.local_port,
    )


@lru_cache(maxsize=64)
def _usual_paths(interpreter: Interpreter, root: Path | None) -> tuple[list[str], list[str], list[str]]:
    """Return the paths that every demo may read, list and write, in that order."""
    needed = [*SYSTEM, str(WORKER), interpreter.standard_library, *interpreter.package_folders]
    needed += interpreter.editable_code()
    needed += filter(None, map(os.environ.get, CERTIFICATES))
    for prefix in ("/", "/usr", "/usr/local", *interpreter.prefixes):
        needed += [f"{prefix}/{part}" for part in (*PARTS, "pyvenv.cfg")]
    readable: list[Path] = []
    for folder in _real(needed):
        readable += _paths_excluding(folder, root)

    private = [path.resolve() for path in (root, Path.home(), Path(tempfile.gettempdir())) if path]
    program_folders = [*os.get_exec_path(), *os.environ.get("LD_LIBRARY_PATH", "").split(":")]
    library_folders = [f"{folder}/../lib" for folder in program_folders if folder.endswith("/bin")]
    for folder in _real(program_folders + library_folders):
        is_in_dictionary = root and folder.is_relative_to(root)
        if not _holds_any(folder, private) and not is_in_dictionary:
            readable.append(folder)

    editable_folders = _real(list(interpreter.editable_folders))
    listable = [folder for folder in editable_folders if not _holds_any(folder, private)]
    writable: list[Path] = []
    for name in DEVICES:  # /dev/shm is a folder, in which the dictionary itself could lie.
        writable += [device for device in _real(glob(f"/dev/{name}")) if not _holds_any(device, [root])]
    return sorted(set(map(str, readable))), list(map(str, listable)), list(map(str, writable))


def _holds_any(folder: Path, paths: Sequence[Path | None]) -> bool:
    return any(path and path.is_relative_to(folder) for path in paths)


def _real(paths: list[str]) -> list[Path]:
    """Return those of the paths that are absolute and exist, with `~` and links resolved."""
    absolute = filter(os.path.isabs, map(os.path.expanduser, paths))
    return [Path(path).resolve() for path in absolute if os.path.exists(path)]


def _paths_excluding(folder: Path, root: Path | None) -> Iterator[Path]:
    """Yield paths that cover `folder` except for `root`, since Landlock cannot exclude a subfolder."""
    if not root or not root.is_relative_to(folder):
        yield folder
    elif folder != root:
        for child in folder.iterdir():
            if not child.is_symlink():
                yield from _paths_excluding(child, root)
