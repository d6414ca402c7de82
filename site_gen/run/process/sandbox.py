"""Decides what a demo may reach: Python, its packages, the system, and what its entry declares."""

import os
import tempfile
from collections.abc import Iterator
from functools import lru_cache
from glob import glob
from pathlib import Path

from site_gen.read.model import Policy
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
    private = [path.resolve() for path in (root, Path.home(), Path(tempfile.gettempdir())) if path]

    def is_harmless(folder: Path) -> bool:
        """Return whether the dictionary, the home folder and the temp folder all lie outside a folder."""
        return not any(path.is_relative_to(folder) for path in private)

    prefixes = ("/", "/usr", "/usr/local", *interpreter.prefixes)
    needed = [f"{prefix}/{part}" for prefix in prefixes for part in (*PARTS, "pyvenv.cfg")]
    needed += [*SYSTEM, str(WORKER), interpreter.standard_library, *interpreter.package_folders]
    needed += [*interpreter.editable_code(), *filter(None, map(os.environ.get, CERTIFICATES))]
    readable = [part for folder in _real(needed) for part in _paths_excluding(folder, root)]

    programs = [*os.get_exec_path(), *os.environ.get("LD_LIBRARY_PATH", "").split(":")]
    programs += [f"{folder}/../lib" for folder in programs if folder.endswith("/bin")]
    readable += [f for f in _real(programs) if is_harmless(f) and not (root and f.is_relative_to(root))]

    listable = filter(is_harmless, _real(list(interpreter.editable_folders)))
    devices = _real([path for name in DEVICES for path in glob(f"/dev/{name}")])
    writable = [device for device in devices if not (root and root.is_relative_to(device))]
    return sorted(set(map(str, readable))), list(map(str, listable)), list(map(str, writable))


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
            yield from () if child.is_symlink() else _paths_excluding(child, root)
