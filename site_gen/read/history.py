"""What git knows of a dictionary's files."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from site_gen import layout
from site_gen.git import GitError, git, run_git
from site_gen.read.files import stem

COMMIT_SEPARATOR = "\x01"
LOG_OPTIONS = (
    "--format=%x01%H %ct %at",  # This gives the separator, the hash, the commit time and the author time.
    "--name-status",
    "--relative",
    "--find-renames=100%",
    "--no-show-signature",
    "-z",
)


@dataclass(frozen=True)
class FileChange:
    """A commit that changed a file."""

    commit: str
    time: datetime
    author_timestamp: int  # A rebase changes a commit's time, but keeps these seconds since the epoch.


class FileAtCommit(NamedTuple):
    """A file as one commit has it."""

    commit: str
    path: str


@dataclass(frozen=True)
class History:
    """The git history of a dictionary's entries and translations, which is read on first use."""

    root: Path
    head: str | None  # None outside a repository or in a shallow clone, whose dates would be wrong.
    is_shallow: bool = False

    @cached_property
    def changes(self) -> dict[str, list[FileChange]]:
        """The commits that changed each file, newest first, keyed by path. Deleted files are included.

        A move does not count as a change. A moved file keeps the changes that it had under earlier paths.
        """
        changes: dict[str, list[FileChange]] = {}
        # This maps a file's path at the commit being read to the paths to which it was moved afterwards.
        # The log starts with the newest commit, so those moves have all been read already.
        later_paths: dict[str, list[str]] = {}
        for record in self._log_records():
            heading, *file_fields = record.split("\0")
            change = _parse_log_heading(heading)
            for path, moved_to in _touched_files(file_fields):
                if moved_to is not None:
                    _trace_move_back(later_paths, old_path=path, new_path=moved_to)
                    continue
                paths_of_file = [path, *later_paths.get(path, [])]
                for changed_path in paths_of_file:
                    changes.setdefault(changed_path, []).append(change)
        return changes

    def _log_records(self) -> list[str]:
        """Return what `git log` prints for each commit to the entries or translations, newest first."""
        if not self.head:
            return []
        log = git(self.root, "log", *LOG_OPTIONS, self.head, "--", layout.ENTRIES, layout.TRANSLATIONS)
        if not log:
            return []
        return log.split(COMMIT_SEPARATOR)[1:]  # The log starts with a separator, so the first part is empty.

    @cached_property
    def entry_paths(self) -> dict[str, list[str]]:
        """Every path that an entry of the original language has had in a commit, keyed by the entry's key."""
        prefix = f"{layout.ENTRIES}/"
        paths = defaultdict(list)
        for path in self.changes:
            if path.startswith(prefix) and layout.is_entry(path.removeprefix(prefix)):
                paths[stem(path)].append(path)
        return dict(paths)

    def time_of(self, path: str) -> datetime | None:
        """Return the time of the last commit that changed a file, or None if there is none."""
        if path not in self.changes:
            return None
        latest_change = self.changes[path][0]
        return latest_change.time

    def contents(self, files: Sequence[FileAtCommit]) -> list[bytes | None]:
        """Return the content of each file at its commit, or None where the file did not exist."""
        if not files:
            return []
        requests = "".join(f"{file.commit}:./{file.path}\n" for file in files)
        output = BytesIO(run_git(self.root, "cat-file", "--batch", given=requests.encode()))
        return [_read_next_content(output) for _ in files]


def _read_next_content(output: BytesIO) -> bytes | None:
    """Read one file from the output of `git cat-file --batch`, and return its content, or None if missing."""
    heading = output.readline()  # This line ends in the file's size, or in the word "missing".
    last_word = heading.split()[-1]
    if not last_word.isdigit():
        return None
    content = output.read(int(last_word))
    output.readline()  # Git adds a line break after the content.
    return content


def _parse_log_heading(heading: str) -> FileChange:
    """Return the commit that the first line of a log record describes, in the format of `LOG_OPTIONS`."""
    commit, commit_timestamp, author_timestamp = heading.split()
    commit_time = datetime.fromtimestamp(int(commit_timestamp), UTC)
    return FileChange(commit, commit_time, int(author_timestamp))


def _touched_files(fields: list[str]) -> Iterator[tuple[str, str | None]]:
    """Yield the path of each file that `git log --name-status` lists, and its new path if it was renamed.

    `["M", "a", "R100", "b", "c"]` gives `("a", None)` and `("b", "c")`.
    """
    remaining_fields = iter(fields)
    for status in remaining_fields:
        path = next(remaining_fields, None)
        if path is None:  # Git ends each field with a null byte, so a last, empty field is left over.
            return
        is_renamed = status.lstrip().startswith("R")  # Git puts a line break before a commit's first status.
        if is_renamed:
            yield path, next(remaining_fields)
        else:
            yield path, None


def _trace_move_back(later_paths: dict[str, list[str]], old_path: str, new_path: str) -> None:
    """Update `later_paths`, which maps a file's path to those that it gets later, to the time before a move.

    For a move from a to b, `{"b": ["c"]}` becomes `{"a": ["b", "c"]}`.
    """
    # Before the move, any file at the new path was another file, so that path is removed as a key.
    paths_after_new_path = later_paths.pop(new_path, [])
    # The old path is a key already if a later file was created there, and was moved away too.
    later_paths.setdefault(old_path, []).extend([new_path, *paths_after_new_path])


def history_of(root: Path) -> History:
    """Return a dictionary's history. Raise `GitError` if it lies in a repository that git refuses to read."""
    output = git(root, "rev-parse", "--is-shallow-repository", "HEAD")
    if not output:
        _raise_if_git_refuses(root)
        return _shared_history(root, head=None, is_shallow=False)

    # Git prints its answer on one line, and the commit's hash on the next.
    is_shallow_answer, _, head = output.partition("\n")
    if is_shallow_answer == "false":
        return _shared_history(root, head, is_shallow=False)

    # An incomplete log would give wrong dates. `head=None` keeps the `History` from reading the log.
    if is_shallow_answer == "true":
        return _shared_history(root, head=None, is_shallow=True)
    # A git that is too old to know the option prints it back, which leaves open whether the log is complete.
    return _shared_history(root, head=None, is_shallow=False)


def _raise_if_git_refuses(root: Path) -> None:
    """Raise `GitError` if a folder lies in a repository, and git cannot work there."""
    is_in_repository = any(_has_repository(folder) for folder in (root, *root.parents))
    if not is_in_repository:
        return
    try:
        run_git(root, "rev-parse", "--git-dir")  # This succeeds in a repository that has no commit yet.
    except GitError as error:
        raise GitError(f"the dates of pages come from git's history, but {error}") from None


def _has_repository(folder: Path) -> bool:
    """Return whether a folder is the top of a clone, or of a worktree, whose .git is a file."""
    return os.path.isfile(folder / ".git/HEAD") or os.path.isfile(folder / ".git")


@lru_cache(maxsize=4)
def _shared_history(root: Path, head: str | None, is_shallow: bool) -> History:
    """Return the same `History` while the commit is the same, so that git's log is read only once."""
    return History(root, head, is_shallow)
