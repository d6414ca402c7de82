"""Waits until a file changes, by way of watchdog."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import psutil
from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.polling import PollingObserver

from site_gen import layout

QUIET_SECONDS = 0.01  # An editor saves in several steps, which follow each other more closely than this.
CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]
# These file systems report no change that another system makes, so they are polled. WSL's /mnt/c is 9p or
# drvfs.
SILENT_FILE_SYSTEMS = ("9p", "drvfs", "virtiofs", "vboxsf", "nfs", "cifs", "smb", "fuse")
VIM_PROBE = "4913"  # Vim makes and deletes a file of this name before it saves.


class _WatchedFolder(NamedTuple):
    folder: Path
    inode: int  # With the inode, a folder that is deleted and made again gets a new watch.
    is_recursive: bool


class Watcher(events.FileSystemEventHandler):
    """Collects the paths that change in a set of files and folders."""

    def __init__(self, root: Path) -> None:
        is_silent = _file_system_of(root).startswith(SILENT_FILE_SYSTEMS)
        self._observer = PollingObserver(timeout=0.5) if is_silent else Observer()
        self._observer.start()
        self._watches: dict[_WatchedFolder, Any] = {}
        self._sources: Collection[Path] = ()
        self._changes = SimpleQueue[Path]()

    def watch(self, trees: Collection[Path], tops: Collection[Path]) -> bool:
        """Replace the set of watched paths, and return whether any watch is new.

        `trees` are files or whole folders, and need not exist yet. `tops` are folders that are watched
        without their subfolders.
        """
        self._sources = [*trees, *tops]
        wanted = _watches_for(trees, tops)
        for unwanted in self._watches.keys() - wanted:
            with suppress(KeyError):
                self._observer.unschedule(self._watches.pop(unwanted))
        new = wanted - self._watches.keys()
        for watched in new:
            self._watches[watched] = self._observer.schedule(
                self, str(watched.folder), recursive=watched.is_recursive, event_filter=CHANGES
            )
        return bool(new)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for name in filter(None, (event.src_path, event.dest_path)):
            path = Path(os.fsdecode(name))
            if any(_concerns(path, source) for source in self._sources):
                self._changes.put(path)

    def changes(self, timeout: float | None) -> set[Path]:
        """Wait up to `timeout` for a change, and return its path with those of the changes right after it."""
        paths: set[Path] = set()
        with suppress(Empty):
            paths.add(self._changes.get(timeout=timeout))
            while len(paths) < 10_000:
                paths.add(self._changes.get(timeout=QUIET_SECONDS))
        return paths

    def close(self) -> None:
        self._observer.stop()


def _watches_for(trees: Collection[Path], tops: Collection[Path]) -> set[_WatchedFolder]:
    """Return the existing folders whose watches together cover `trees` and `tops`."""
    folders = {(top, False) for top in tops}
    for tree in trees:
        is_in_another_tree = any(parent in trees for parent in tree.parents)
        if is_in_another_tree:
            continue
        folders.add((tree, True))
        # The parent's watch reports when the tree itself is made or replaced.
        existing_parent = next(filter(Path.is_dir, tree.parents))
        folders.add((existing_parent, False))
    watches = set()
    for folder, is_recursive in folders:
        if folder.is_dir():
            watches.add(_WatchedFolder(folder, folder.stat().st_ino, is_recursive))
    return watches


def _file_system_of(folder: Path) -> str:
    """Return the type of the file system that holds a folder, such as ext4."""
    types = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    for ancestor in (folder, *folder.parents):
        if ancestor in types:
            return types[ancestor]
    return ""


def _concerns(path: Path, source: Path) -> bool:
    """Return whether a change at `path` affects `source`. Editors' temporary files and caches do not."""
    if not path.is_relative_to(source):
        return source.is_relative_to(path)
    if path == source:
        return True
    if layout.is_clutter(path.name) or path.name == VIM_PROBE:
        return False
    return {"__pycache__", ".cache"}.isdisjoint(path.relative_to(source).parts)
