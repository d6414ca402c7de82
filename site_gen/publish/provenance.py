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
SYMLINK_MODE = "120000"  # `git ls-files --stage` starts the line of a symbolic link with this.
# The cache has under this name the `stat_hash` of each file that an import of HEAD has changed.
IMPORTED_FILES = "imported"


@dataclass(frozen=True)
class Uncommitted:
    """A file, folder or submodule that differs from HEAD, or that git does not track."""

    path: Path
    status: str

    def affects(self, sources: Collection[Path]) -> bool:
        """Return whether this is one of the sources, lies in one, or holds one."""
        return self._lies_in(sources) or self._holds_any(sources)

    def _lies_in(self, sources: Collection[Path]) -> bool:
        """Return whether this is a source or lies in one.

        Untracked clutter within a source does not count, such as `demos/__pycache__/gd.pyc` within `demos`.
        """
        is_untracked = self.status in (UNTRACKED, IGNORED)
        for path in (self.path, *self.path.parents):
            if path in sources:
                return True
            if is_untracked and layout.is_clutter(path.name):
                return False
        return False

    def _holds_any(self, sources: Collection[Path]) -> bool:
        """Return whether this is a folder that holds one of the sources. Some of them may not exist."""
        if not self.path.is_dir():
            return False
        return any(source.is_relative_to(self.path) and source.exists() for source in sources)


def uncommitted_files(root: Path) -> list[Uncommitted]:
    """Return all that is not committed in a dictionary's repository, apart from its cache."""
    repository_root = top_of(root)
    cache_folder = root.resolve() / layout.CACHE
    options = "--porcelain", "--no-renames", "--untracked-files=all", "--ignored=matching"
    files = []
    for line in git_paths(repository_root, "status", *options):
        # A line has a status of two characters, a space and a path, as in "?? notes.txt".
        status = line[:2]
        path = repository_root / line[3:]
        if not path.is_relative_to(cache_folder):
            files.append(Uncommitted(path, status))
    return files


class Provenance:
    """The state of the working tree when a build starts, to be compared with the sources that it reads."""

    def __init__(self, root: Path, site_dir: Path) -> None:
        self.root = root
        self.site_dir = site_dir.resolve()
        self.head = commit_of(root, "HEAD")
        self.differences_at_start: set[Uncommitted] = set()
        try:
            self.differences_at_start = _differences_from(self.head, root)
        except GitError:  # If `git status` fails, the build goes on, and names no commit as its source.
            self.head = None

    def commit_holding(self, sources: Collection[Path], may_read_others: bool) -> str | None:
        """Return HEAD if no source had uncommitted changes, at the build's start or now. Else return None.

        With `may_read_others`, hooks or plugins may have read files beyond `sources`. Then a change to any
        file that git does not ignore gives None too.
        """
        if not self.head or commit_of(self.root, "HEAD") != self.head:
            return None
        real_sources = _with_link_targets(sources, self.root)
        differences_now = _differences_from(self.head, self.root)
        for difference in self.differences_at_start | differences_now:
            is_build_output = difference.path.is_relative_to(self.site_dir)
            if is_build_output:
                continue
            if difference.affects(real_sources):
                return None
            if may_read_others and _may_be_read(difference):
                return None
        return self.head


@contextmanager
def counting_import_as_committed(root: Path) -> Iterator[None]:
    """Record the files that a LaTeX import in the `with` block writes, so that they count as committed.

    They are recorded only if all of the import's sources are committed. A dictionary's GitHub workflow needs
    this, since it imports the LaTeX before it builds, and commits nothing.
    """
    head = commit_of(root, "HEAD")
    differences_before = _differences_from(head, root)
    yield
    if head and _import_sources_are_committed(root, differences_before):
        changed_by_import = set(uncommitted_files(root)) - differences_before
        stat_hashes = {file.path: stat_hash(file.path) for file in changed_by_import}
        cache = DiskCache(root / layout.BUILD)
        cache.set(IMPORTED_FILES, stat_hashes, version=head)


def _import_sources_are_committed(root: Path, differences: set[Uncommitted]) -> bool:
    """Return whether HEAD holds the LaTeX book and the dictionary, given all `differences` from HEAD."""
    import_records = import_record.read_records(root)
    book_files = set(import_record.watched_files(root, import_records))
    dictionary_sources = {root / name for name in layout.SOURCES}
    sources = _with_link_targets(book_files | dictionary_sources, root)
    if any(difference.affects(sources) for difference in differences):
        return False

    # `git status` says nothing of a file outside the repository, which no commit can hold.
    repository_root = top_of(root)
    existing_files = [file.resolve() for file in book_files if file.exists()]
    return all(file.is_relative_to(repository_root) for file in existing_files)


def _differences_from(head: str | None, root: Path) -> set[Uncommitted]:
    """Return the files that differ from the commit `head`.

    A file does not count if a LaTeX import wrote it from committed sources, and it has not changed since.
    """
    if not head:
        return set()
    cache = DiskCache(root / layout.BUILD)
    hashes_after_import = cache.get(IMPORTED_FILES, version=head) or {}
    differences = set()
    for file in uncommitted_files(root):
        was_imported = file.path in hashes_after_import
        if was_imported and stat_hash(file.path) == hashes_after_import[file.path]:
            continue
        differences.add(file)
    return differences


def _may_be_read(file: Uncommitted) -> bool:
    """Return whether a hook or plugin may read a file. We assume so, unless it is ignored or bytecode."""
    is_ignored = file.status == IGNORED
    is_bytecode = "__pycache__" in file.path.parts
    return not (is_ignored or is_bytecode)


def _with_link_targets(sources: Collection[Path], root: Path) -> set[Path]:
    """Return the real paths of the sources, and of whatever a committed link among them leads to."""
    real_sources = {Path(os.path.realpath(source)) for source in sources}
    link_targets = set()
    for link in _committed_symlinks(root):
        lies_in_a_source = any(folder in real_sources for folder in link.parents)
        if lies_in_a_source:
            link_targets.add(Path(os.path.realpath(link)))
    return real_sources | link_targets


def _committed_symlinks(root: Path) -> Iterator[Path]:
    """Yield the path of each symbolic link that git tracks in a dictionary's repository."""
    repository_root = top_of(root)
    for line in git_paths(repository_root, "ls-files", "--stage"):
        mode_and_hash, path = line.split("\t", maxsplit=1)
        if mode_and_hash.startswith(SYMLINK_MODE):
            yield repository_root / path
