"""Replaces the site in a folder. Only changed files are written, and none until all of them are ready."""

import json
import os
import shutil
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from site_gen import addresses
from site_gen.parallel import map_on_cores
from site_gen.problems import SiteGenError, indented_list

Contents = Mapping[str, Callable[[], bytes]]

# This folder lies inside the site's folder, so that moving its files needs no space.
STAGING = ".site-gen-new"
# Each build lists its files here, so that the next build knows which files it may delete.
FILE_LIST = f"{addresses.ASSETS}/files.json"


class LastBuild(NamedTuple):
    """What a site's folder records of the build that wrote it. Both are None without a readable record."""

    files: set[str] | None
    commit: str | None  # This commit holds all of the build's sources, if any does.


def with_file_list(contents: Contents, commit: str | None) -> Contents:
    """Return the contents together with the file that lists them.

    `commit` is recorded in that file. It is the commit that holds all of the site's sources, if any does.
    """
    make_file_list = partial(_file_list_json, contents.keys(), commit)
    return {**contents, FILE_LIST: make_file_list}


def add_to_file_list(folder: Path, paths: Collection[str]) -> None:
    """Record that these files in a folder are ours, though they do not make a whole site yet."""
    earlier_paths = last_build(folder).files or set()
    file_list = _file_list_json(earlier_paths.union(paths), commit=None)
    write(f"{folder}/{FILE_LIST}", file_list)


def _file_list_json(paths: Collection[str], commit: str | None) -> bytes:
    """Return the content of `FILE_LIST`, which lists itself too."""
    all_paths = sorted({*paths, FILE_LIST})
    record = {"commit": commit, "files": all_paths}
    return json.dumps(record, indent=0).encode()


def last_build(folder: Path) -> LastBuild:
    """Return the files and the commit of a folder's last build. Both are None if its list cannot be read."""
    try:
        record = json.loads((folder / FILE_LIST).read_bytes())
        return LastBuild(files=set(record["files"]), commit=record["commit"])
    except (OSError, ValueError, TypeError, KeyError):
        return LastBuild(files=None, commit=None)


def own_files(folder: Path, new_addresses: Collection[str] = ()) -> set[str]:
    """Return the files in a folder that a build wrote. Raise an error if it holds other, visible ones.

    `new_addresses` are those of the build that is about to replace them.
    """
    existing_files = files_in(folder) if folder.exists() else set()
    built_files = last_build(folder).files
    if built_files is None:  # The folder has no list of built files, so any file in it may be the user's.
        visible_files = {path for path in existing_files if not is_hidden(path)}
        if visible_files:
            raise _no_list_error(folder, visible_files, new_addresses)
        return set()

    _refuse_foreign_files(folder, existing_files - built_files)
    return existing_files & built_files


def refuse_unlisted_files(folder: Path) -> None:
    """Raise an error if a folder holds visible files that are not on the last build's list.

    A folder with no list passes for now. `own_files` refuses it once the new site's addresses are known.
    """
    built_files = last_build(folder).files
    if built_files is not None:
        _refuse_foreign_files(folder, files_in(folder) - built_files)


def _refuse_foreign_files(folder: Path, foreign_files: set[str]) -> None:
    """Raise an error if any of these files, which no build wrote, is visible. Hidden ones may stay."""
    visible_files = sorted(path for path in foreign_files if not is_hidden(path))
    if visible_files:
        raise SiteGenError(
            f"a build would delete these files in {os.path.relpath(folder)}/, which site-gen did not write:"
            f"{indented_list(visible_files)}\n"
            "to publish them, put them into docs/; otherwise move them away, "
            "or set another 'site_dir' in mkdocs.yml"
        )


def _no_list_error(folder: Path, paths: set[str], new_addresses: Collection[str]) -> SiteGenError:
    """Return the error for a folder that has the files `paths`, but no list of those that a build wrote."""
    name = os.path.relpath(folder)
    files_to_delete = sorted(paths.difference(new_addresses))
    files_to_replace = sorted(paths.intersection(new_addresses))

    lines = [f"{name}/ has no readable list of what site-gen wrote there, so any of its files may be yours"]
    if files_to_delete:
        lines.append(f"a build would delete these:{indented_list(files_to_delete)}")
    if files_to_replace:
        lines.append(f"a build would replace these:{indented_list(files_to_replace, most=10)}")
    lines.append(
        f"put what you want to publish into docs/, and then move {name}/ away; "
        "or set another 'site_dir' in mkdocs.yml"
    )
    return SiteGenError("\n".join(lines))


def is_hidden(path: str) -> bool:
    """Return whether any part of a relative path starts with a dot."""
    return path.startswith(".") or "/." in path


def files_in(folder: Path) -> set[str]:
    """Return the paths of the files below a folder, apart from those of its own .git and staging folders.

    A link counts as a file, and is never followed.
    """
    file_paths = set()
    unread_subfolders = [""]  # These are prefixes of paths, such as "terms/", or "" for the folder itself.
    while unread_subfolders:
        subfolder = unread_subfolders.pop()
        for item in os.scandir(folder / subfolder):
            path = subfolder + item.name
            if not item.is_dir(follow_symlinks=False):
                file_paths.add(path)
            elif path not in (STAGING, ".git"):
                unread_subfolders.append(f"{path}/")
    return file_paths


def replace(folder: Path, contents: Contents, up_to_date: Collection[str] = ()) -> None:
    """Make a folder hold these contents. The folder itself stays, for a server that may be running in it.

    The files at the addresses in `up_to_date` are known to be right, and are not made again.
    """
    old_files = own_files(folder, contents)
    obsolete_files = old_files - contents.keys()
    addresses_to_make = [address for address in contents if address not in up_to_date]

    staging = folder / STAGING
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)

    def stage(address: str) -> None:
        """Make a file, and write it into the staging folder unless the site has it already."""
        content = contents[address]()
        is_unchanged = address in old_files and _has_content(f"{folder}/{address}", content)
        if not is_unchanged:
            write(f"{staging}/{address}", content)

    try:
        map_on_cores(stage, addresses_to_make)
        # Ctrl-C stops only the main thread, so moving the files in another thread never leaves half a site.
        with ThreadPoolExecutor(max_workers=1) as other_thread:
            moving = other_thread.submit(_apply_staged, staging, folder, obsolete_files)
            moving.result()
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def write(file: str, content: bytes) -> None:
    """Write a file, and create its folders if necessary."""
    folder = os.path.dirname(file)
    try:
        if not os.path.isdir(folder):  # This test is much quicker than `makedirs`.
            os.makedirs(folder, exist_ok=True)
        with open(file, "wb") as stream:
            stream.write(content)
    except OSError as error:
        error.filename = file  # The error of a full disk names no file by itself.
        raise


def remove(folder: Path, paths: Collection[str]) -> None:
    """Delete the files at these relative paths, and the subfolders that become empty."""
    subfolders: set[Path] = set()
    for path in paths:
        (folder / path).unlink()
        subfolders.update(Path(path).parents)
    subfolders.discard(Path("."))

    innermost_first = sorted(subfolders, reverse=True)
    for subfolder in innermost_first:
        with suppress(OSError):  # Only an empty folder can be removed.
            (folder / subfolder).rmdir()


def _has_content(file: str, content: bytes) -> bool:
    """Return whether a file exists, is no link, and has exactly this content."""
    try:
        descriptor = os.open(file, os.O_RDONLY | os.O_NOFOLLOW)
        with open(descriptor, "rb", buffering=0) as stream:
            return stream.read() == content
    except OSError:
        return False


def _apply_staged(staging: Path, folder: Path, obsolete_files: Collection[str]) -> None:
    """Delete the obsolete files from `folder`, and move the staged files into it."""
    remove(folder, obsolete_files)
    # The list moves first, so that it names every file of ours even if this process is killed halfway.
    staged_list = staging / FILE_LIST
    if staged_list.exists():
        published_list = folder / FILE_LIST
        published_list.parent.mkdir(parents=True, exist_ok=True)
        os.replace(staged_list, published_list)
    _move_into(str(staging), str(folder))


def _move_into(source: str, target: str) -> None:
    """Move everything in `source` into `target`, merging folders and replacing files."""
    items = list(os.scandir(source))  # The folder is read to its end before the loop changes it.
    for item in items:
        destination = f"{target}/{item.name}"
        destination_is_folder = os.path.isdir(destination) and not os.path.islink(destination)
        if destination_is_folder and item.is_dir():
            _move_into(item.path, destination)
            continue
        if destination_is_folder:
            shutil.rmtree(destination)  # `os.replace` cannot put a file in place of a folder.
        os.replace(item, destination)
