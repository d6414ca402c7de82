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
CHANGE_EVENTS: list[type[events.FileSystemEvent]] = [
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
POLLED_FILE_SYSTEMS = ("9p", "drvfs", "virtiofs", "vboxsf", "nfs", "cifs", "smb", "fuse")
VIM_PROBE = "4913"  # Vim makes and deletes a file of this name before it saves.
POLL_SECONDS = 0.5
MAX_CHANGED_PATHS = 10_000  # One call of `Watcher.changes` collects no more than this.
CACHE_FOLDER_NAMES = {"__pycache__", ".cache"}


class _WatchedFolder(NamedTuple):
    folder: Path
    inode: int
    is_recursive: bool


class Watcher(events.FileSystemEventHandler):
    """Collects the paths that change in a set of files and folders."""

    def __init__(self, root: Path) -> None:
        needs_polling = _file_system_of(root).startswith(POLLED_FILE_SYSTEMS)
        self._observer = PollingObserver(timeout=POLL_SECONDS) if needs_polling else Observer()
        self._observer.start()
        self._watches: dict[_WatchedFolder, Any] = {}  # The values are watchdog's handles.
        self._watched_sources: Collection[Path] = ()
        self._changed_paths = SimpleQueue[Path]()

    def watch(self, trees: Collection[Path], flat_folders: Collection[Path]) -> bool:
        """Replace the set of watched paths, and return whether any watch is new.

        A tree is a file, or a folder with everything below it, and need not exist yet. A flat folder is
        watched without its subfolders.
        """
        self._watched_sources = [*trees, *flat_folders]
        needed_watches = _watches_for(trees, flat_folders)

        obsolete_watches = self._watches.keys() - needed_watches
        for watch in obsolete_watches:
            handle = self._watches.pop(watch)
            with suppress(KeyError):  # Watchdog raises this for a watch that it no longer has.
                self._observer.unschedule(handle)

        new_watches = needed_watches - self._watches.keys()
        for watch in new_watches:
            self._watches[watch] = self._observer.schedule(
                event_handler=self,
                path=str(watch.folder),
                recursive=watch.is_recursive,
                event_filter=CHANGE_EVENTS,
            )
        return bool(new_watches)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        """Queue each path of an event that affects a source. Watchdog calls this from its own thread."""
        for raw_path in (event.src_path, event.dest_path):
            if not raw_path:  # Only a move has a destination.
                continue
            path = Path(os.fsdecode(raw_path))
            if any(_affects(path, source) for source in self._watched_sources):
                self._changed_paths.put(path)

    def changes(self, timeout: float | None) -> set[Path]:
        """Wait for a change, and return its path with those of the changes that follow at once.

        The set is empty if nothing changes within `timeout` seconds. None waits without a limit.
        """
        paths: set[Path] = set()
        with suppress(Empty):  # The queue raises this when a wait times out.
            paths.add(self._changed_paths.get(timeout=timeout))
            while len(paths) < MAX_CHANGED_PATHS:
                paths.add(self._changed_paths.get(timeout=QUIET_SECONDS))
        return paths

    def close(self) -> None:
        self._observer.stop()


def _watches_for(trees: Collection[Path], flat_folders: Collection[Path]) -> set[_WatchedFolder]:
    """Return the watches that are needed to notice changes to these paths.

    A tree is a file, or a folder with everything below it. A flat folder is watched without its subfolders.
    """
    recursive_paths = set()
    flat_paths = set(flat_folders)
    for tree in trees:
        is_in_another_tree = any(parent in trees for parent in tree.parents)
        if is_in_another_tree:
            continue
        recursive_paths.add(tree)
        # The parent's watch reports when the tree itself is made or replaced.
        nearest_existing_parent = next(parent for parent in tree.parents if parent.is_dir())
        flat_paths.add(nearest_existing_parent)

    recursive_watches = _watches_of_folders(recursive_paths, is_recursive=True)
    flat_watches = _watches_of_folders(flat_paths, is_recursive=False)
    return recursive_watches | flat_watches


def _watches_of_folders(paths: Collection[Path], *, is_recursive: bool) -> set[_WatchedFolder]:
    """Return a watch for each of the paths that is an existing folder."""
    folders = [path for path in paths if path.is_dir()]
    # The inode tells a folder from a deleted one of the same path, whose watch no longer works.
    return {_WatchedFolder(folder, folder.stat().st_ino, is_recursive) for folder in folders}


def _file_system_of(folder: Path) -> str:
    """Return the type of the file system that holds a folder, such as "ext4", or "" if it is not known."""
    mounts = psutil.disk_partitions(all=True)
    type_by_mount_point = {Path(mount.mountpoint): mount.fstype for mount in mounts}
    for ancestor in (folder, *folder.parents):
        if ancestor in type_by_mount_point:
            return type_by_mount_point[ancestor]
    return ""


def _affects(changed_path: Path, source: Path) -> bool:
    """Return whether a change affects a source, which is a file or a folder.

    A source is affected by a change to itself, to a folder above it, or to anything inside it. Editors'
    temporary files and caches inside it do not count.
    """
    if source.is_relative_to(changed_path):
        return True
    if not changed_path.is_relative_to(source):
        return False
    if layout.is_clutter(changed_path.name) or changed_path.name == VIM_PROBE:
        return False
    names_below_source = changed_path.relative_to(source).parts
    return not any(name in CACHE_FOLDER_NAMES for name in names_below_source)
