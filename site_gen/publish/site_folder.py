"""Replaces the site in a folder. Only changed files are written, and none until all of them are ready."""

import json
import os
import shutil
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from site_gen import addresses
from site_gen.parallel import for_each_on_cores
from site_gen.problems import SiteGenError

Contents = Mapping[str, Callable[[], bytes]]

STAGING = ".site-gen-new"  # It lies inside the site's folder, so that moving its files needs no space.
# Hidden files in the folder's top are the user's, as under MkDocs, unless this list says that we wrote them.
HIDDEN_FILES = f"{addresses.ASSETS}/hidden-files.json"


def require_ours(folder: Path) -> None:
    visible = sorted(name for name in os.listdir(folder) if name[0] != ".") if folder.exists() else []
    if visible and not (folder / addresses.ASSETS).is_dir():
        raise SiteGenError(
            f"{os.path.relpath(folder)}/ holds files that site-gen did not write, such as {visible[0]}"
            ", and a build would delete them; move them away, or set another 'site_dir' in mkdocs.yml"
        )


def list_of_hidden(paths: Collection[str]) -> Contents:
    hidden = sorted(path for path in paths if path.startswith("."))
    return {HIDDEN_FILES: json.dumps(hidden).encode} if hidden else {}


def our_hidden_files(folder: Path) -> set[str]:
    with suppress(OSError, ValueError):
        return set(json.loads((folder / HIDDEN_FILES).read_bytes())) & files_in(folder, hidden_too=True)
    return set()


def files_in(folder: Path, hidden_too: bool) -> set[str]:
    """A link counts as a file, so nothing is ever written or deleted through one."""
    found, waiting = set(), [""]
    while waiting:
        below = waiting.pop()
        for item in os.scandir(folder / below):
            if below or (item.name not in (STAGING, ".git") and (hidden_too or item.name[0] != ".")):
                if item.is_dir(follow_symlinks=False):
                    waiting.append(f"{below}{item.name}/")
                else:
                    found.add(below + item.name)
    return found


def replace(folder: Path, contents: Contents) -> None:
    """The folder itself stays, for a server that may be running in it."""
    require_ours(folder)
    staging = folder / STAGING
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        present = files_in(folder, hidden_too=False) | our_hidden_files(folder)

        def stage(address: str) -> None:
            content = contents[address]()
            if not (address in present and _holds(f"{folder}/{address}", content)):
                write(f"{staging}/{address}", content)

        for_each_on_cores(stage, list(contents))
        # Another thread moves the files, so that Ctrl-C cannot leave half a site.
        with ThreadPoolExecutor(1) as uninterrupted:
            uninterrupted.submit(_take_over, staging, folder, present - contents.keys()).result()
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def write(file: str, content: bytes) -> None:
    try:
        if not os.path.isdir(os.path.dirname(file)):
            os.makedirs(os.path.dirname(file), exist_ok=True)
        with open(file, "wb") as opened:
            opened.write(content)
    except OSError as error:
        error.filename = file  # The error of a full disk names none.
        raise


def remove(folder: Path, paths: Collection[str]) -> None:
    """Deletes these files, and the folders that become empty."""
    for path in paths:
        (folder / path).unlink()
    for emptied in sorted({parent for path in paths for parent in Path(path).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (folder / emptied).rmdir()


def _holds(file: str, content: bytes) -> bool:
    with suppress(OSError), open(os.open(file, os.O_RDONLY | os.O_NOFOLLOW), "rb", buffering=0) as opened:
        return opened.read() == content
    return False


def _take_over(staging: Path, folder: Path, gone: Collection[str]) -> None:
    remove(folder, gone)
    _move_into(str(staging), str(folder))


def _move_into(source: str, target: str) -> None:
    for item in list(os.scandir(source)):
        place = f"{target}/{item.name}"
        if not os.path.isdir(place) or os.path.islink(place):
            os.replace(item, place)
        elif item.is_dir():
            _move_into(item.path, place)
        else:
            shutil.rmtree(place)
            os.replace(item, place)
