"""Replaces the site in a folder. Only changed files are written, and none until all of them are ready."""

import json
import os
import shutil
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from site_gen import addresses
from site_gen.parallel import map_on_cores
from site_gen.problems import SiteGenError, indented_list

Contents = Mapping[str, Callable[[], bytes]]

# This folder lies inside the site's folder, so that moving its files needs no space.
STAGING = ".site-gen-new"
# Each build lists its files here, so that the next build knows which files it may delete.
FILE_LIST = f"{addresses.ASSETS}/files.json"


def with_file_list(contents: Contents, commit: str | None) -> Contents:
    """Return the contents together with the file that lists them.

    That file also names `commit`, which holds all of their sources, or is None if no commit does.
    """
    return {**contents, FILE_LIST: partial(_file_list, contents, commit)}


def add_to_file_list(folder: Path, paths: Collection[str]) -> None:
    """Record that these files in a folder are ours, though they do not make a whole site yet."""
    listed, _ = last_build(folder)
    all_paths = {*paths, *(listed or ())}
    write(f"{folder}/{FILE_LIST}", _file_list(all_paths, commit=None))


def _file_list(paths: Collection[str], commit: str | None) -> bytes:
    record = {"commit": commit, "files": sorted({*paths, FILE_LIST})}
    return json.dumps(record, indent=0).encode()


def last_build(folder: Path) -> tuple[set[str] | None, str | None]:
    """Return the files that the last build wrote into a folder, and its commit. Either may be unknown."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        record = json.loads((folder / FILE_LIST).read_bytes())
        return set(record["files"]), record["commit"]
    return None, None


def own_files(folder: Path, new_addresses: Collection[str] = ()) -> set[str]:
    """Return the files in a folder that a build wrote. Raise an error if it holds other, visible ones.

    `new_addresses` are those of the build that is about to replace them.
    """
    present = files_in(folder) if folder.exists() else set()
    visible = {path for path in present if not is_hidden(path)}
    listed, _ = last_build(folder)
    if listed is None:
        if visible:
            raise _no_list_error(folder, visible, new_addresses)
        return set()
    if others := sorted(visible - listed):
        raise SiteGenError(
            f"a build would delete these files in {os.path.relpath(folder)}/, which site-gen did not write:"
            f"{indented_list(others)}\nto publish them, put them into docs/; otherwise move them away, "
            "or set another 'site_dir' in mkdocs.yml"
        )
    return present & listed


def refuse_unlisted_files(folder: Path) -> None:
    """Raise an error if a folder has a list of our files, and holds others too.

    A folder without a list is refused later, since only the new site tells which files would be deleted.
    """
    listed, _ = last_build(folder)
    if listed is not None:
        own_files(folder)


def _no_list_error(folder: Path, paths: set[str], new_addresses: Collection[str]) -> SiteGenError:
    """Return the error for a folder that has files but no list. It names first what would be deleted."""
    name = os.path.relpath(folder)
    lines = [f"{name}/ has no readable list of what site-gen wrote there, so any of its files may be yours"]
    if deleted := sorted(paths.difference(new_addresses)):
        lines.append(f"a build would delete these:{indented_list(deleted)}")
    if replaced := sorted(paths.intersection(new_addresses)):
        lines.append(f"a build would replace these:{indented_list(replaced, most=10)}")
    lines.append(
        f"put what you want to publish into docs/, and then move {name}/ away; "
        "or set another 'site_dir' in mkdocs.yml"
    )
    return SiteGenError("\n".join(lines))


def is_hidden(path: str) -> bool:
    """Return whether any part of a relative path starts with a dot."""
    return "/." in f"/{path}"


def files_in(folder: Path) -> set[str]:
    """Return the paths of the files below a folder, apart from those of its own .git and staging folders.

    A link counts as a file, and is never followed.
    """
    relative_paths = set()
    unread_subfolders = [""]
    while unread_subfolders:
        subfolder = unread_subfolders.pop()
        is_top = subfolder == ""
        for item in os.scandir(folder / subfolder):
            if not item.is_dir(follow_symlinks=False):
                relative_paths.add(subfolder + item.name)
            elif not (is_top and item.name in (STAGING, ".git")):
                unread_subfolders.append(f"{subfolder}{item.name}/")
    return relative_paths


def replace(folder: Path, contents: Contents, up_to_date: Collection[str] = ()) -> None:
    """Make a folder hold these contents. The folder itself stays, for a server that may be running in it.

    The files at the addresses in `up_to_date` are known to be right, and are not made again.
    """
    present = own_files(folder, contents)
    staging = folder / STAGING
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)

    def stage(address: str) -> None:
        content = contents[address]()
        is_unchanged = address in present and _has_content(f"{folder}/{address}", content)
        if not is_unchanged:
            write(f"{staging}/{address}", content)

    try:
        map_on_cores(stage, [address for address in contents if address not in up_to_date])
        # Another thread moves the files, so that Ctrl-C cannot leave half a site.
        with ThreadPoolExecutor(1) as uninterrupted:
            uninterrupted.submit(_apply_staged, staging, folder, present - contents.keys()).result()
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def write(file: str, content: bytes) -> None:
    """Write a file, and create its folders if necessary."""
    try:
        if not os.path.isdir(os.path.dirname(file)):
            os.makedirs(os.path.dirname(file), exist_ok=True)
        with open(file, "wb") as opened:
            opened.write(content)
    except OSError as error:
        error.filename = file  # The error of a full disk names none.
        raise


def remove(folder: Path, paths: Collection[str]) -> None:
    """Delete these files, and the folders that become empty."""
    parents: set[Path] = set()
    for path in paths:
        (folder / path).unlink()
        parents.update(Path(path).parents[:-1])
    for parent in sorted(parents, reverse=True):
        with suppress(OSError):  # Only an empty folder can be removed.
            (folder / parent).rmdir()


def _has_content(file: str, content: bytes) -> bool:
    """Return whether a file exists, is no link, and has exactly this content."""
    try:
        descriptor = os.open(file, os.O_RDONLY | os.O_NOFOLLOW)
        with open(descriptor, "rb", buffering=0) as opened:
            return opened.read() == content
    except OSError:
        return False


def _apply_staged(staging: Path, folder: Path, gone: Collection[str]) -> None:
    """Delete the files that are `gone` from `folder`, and move the staged files into it."""
    remove(folder, gone)
    # The list moves first, so that it names every file of ours even if this process is killed halfway.
    if (staging / FILE_LIST).exists():
        (folder / FILE_LIST).parent.mkdir(parents=True, exist_ok=True)
        os.replace(staging / FILE_LIST, folder / FILE_LIST)
    _move_into(str(staging), str(folder))


def _move_into(source: str, target: str) -> None:
    """Move everything in `source` into `target`, merging folders and replacing files."""
    for item in list(os.scandir(source)):
        destination = f"{target}/{item.name}"
        meets_folder = os.path.isdir(destination) and not os.path.islink(destination)
        if not meets_folder:
            os.replace(item, destination)
        elif item.is_dir():
            _move_into(item.path, destination)
        else:
            shutil.rmtree(destination)
            os.replace(item, destination)
