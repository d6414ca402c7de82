"""Finds out whether a site is built from a commit, so that `deploy --built` need not build it again."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from site_gen import layout
from site_gen.cache import DiskCache, stat_hash
from site_gen.git import GitError, commit_of, git_paths, top_of
from site_gen.read import import_record

UNTRACKED, IGNORED = "??", "!!"  # These are two of the codes of `git status --porcelain`.
LINK_MODE = "120000"
IMPORTED = "imported"  # The cache has under this name the state of each file that an import of HEAD changed.


@dataclass(frozen=True)
class Uncommitted:
    """A file, folder or submodule that differs from HEAD, or that git does not track."""

    path: Path
    status: str

    def affects(self, sources: Collection[Path]) -> bool:
        """Return whether this is one of the sources, lies in one, or holds one."""
        is_tracked = self.status not in (UNTRACKED, IGNORED)
        for path in (self.path, *self.path.parents):
            if path in sources:
                return True
            if layout.is_clutter(path.name) and not is_tracked:
                break  # A build passes over clutter in a folder of sources.
        if not self.path.is_dir():
            return False
        return any(source.is_relative_to(self.path) and source.exists() for source in sources)


def uncommitted_files(root: Path) -> list[Uncommitted]:
    """Return all that is not committed in a dictionary's repository, apart from its cache."""
    top = top_of(root)
    options = "--porcelain", "--no-renames", "--untracked-files=all", "--ignored=matching"
    found = []
    for line in git_paths(top, "status", *options):
        found.append(Uncommitted(path=top / line[3:], status=line[:2]))
    cache = root.resolve() / layout.CACHE
    return [file for file in found if not file.path.is_relative_to(cache)]


class Provenance:
    """The state of the working tree when a build starts, to be compared with the sources that it reads."""

    def __init__(self, root: Path, site_dir: Path) -> None:
        self.root = root
        self.site_dir = site_dir.resolve()
        self.head = commit_of(root, "HEAD")
        try:
            self.at_start = _differences_from(self.head, root)
        except GitError:
            self.head = None  # A build needs no working `git status`, but then it cannot name a commit.

    def commit_holding(self, sources: Collection[Path], may_read_others: bool) -> str | None:
        """Return HEAD if the sources were as it has them when the build started and still are, or else None.

        `may_read_others` says that a hook or plugin may have read any file that git does not ignore.
        """
        if not self.head or commit_of(self.root, "HEAD") != self.head:
            return None
        resolved = _with_link_targets(sources, self.root)
        for difference in self.at_start | _differences_from(self.head, self.root):
            if difference.path.is_relative_to(self.site_dir):
                continue
            if difference.affects(resolved):
                return None
            if may_read_others and _may_be_read(difference):
                return None
        return self.head


@contextmanager
def repeating_import(root: Path) -> Iterator[None]:
    """Let what an import in the `with` block writes count as committed, if all that it read is committed.

    The workflow imports the LaTeX before it builds, and commits nothing.
    """
    head = commit_of(root, "HEAD")
    before = _differences_from(head, root)
    yield
    if not head:
        return
    book_files = set(import_record.watched_files(root, import_record.records(root)))
    own_sources = {root / name for name in layout.SOURCES}
    sources = _with_link_targets(book_files | own_sources, root)
    if any(difference.affects(sources) for difference in before):
        return
    top = top_of(root)
    has_outside_files = any(file.exists() and not file.resolve().is_relative_to(top) for file in book_files)
    if has_outside_files:  # No commit of this repository holds such a file.
        return
    changed_by_import = set(uncommitted_files(root)) - before
    states = {file.path: stat_hash(file.path) for file in changed_by_import}
    DiskCache(root / layout.BUILD).set(IMPORTED, states, version=head)


def _differences_from(head: str | None, root: Path) -> set[Uncommitted]:
    """Return what is not committed, apart from files that are as an import of HEAD has left them."""
    if not head:
        return set()
    imported = DiskCache(root / layout.BUILD).get(IMPORTED, version=head) or {}
    differences = set()
    for file in uncommitted_files(root):
        is_as_imported = file.path in imported and imported[file.path] == stat_hash(file.path)
        if not is_as_imported:
            differences.add(file)
    return differences


def _may_be_read(difference: Uncommitted) -> bool:
    """Return whether a file could be the source of a hook or plugin. Python's bytecode is none."""
    return difference.status != IGNORED and "__pycache__" not in difference.path.parts


def _with_link_targets(sources: Collection[Path], root: Path) -> set[Path]:
    """Return the real paths of the sources, and of whatever a committed link among them leads to."""
    top = top_of(root)
    resolved = {Path(os.path.realpath(source)) for source in sources}
    targets = set()
    for line in git_paths(top, "ls-files", "--stage"):
        mode_and_hash, path = line.split("\t", 1)
        is_link = mode_and_hash.startswith(LINK_MODE)
        if is_link and resolved.intersection((top / path).parents):
            targets.add(Path(os.path.realpath(top / path)))
    return resolved | targets
