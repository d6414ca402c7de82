"""What git knows of a dictionary's files."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from pathlib import Path

from site_gen import layout
from site_gen.git import GitError, git, run_git
from site_gen.read.files import stem


@dataclass(frozen=True)
class FileChange:
    """A commit that changed a file."""

    commit: str
    time: datetime
    authored: int  # A rebase changes a commit's time, but keeps these seconds since the epoch.


@dataclass(frozen=True)
class History:
    """The git history of a dictionary's entries and translations, which is read on first use."""

    root: Path
    head: str | None  # None outside a repository or in a shallow clone, whose dates would be wrong.
    is_shallow: bool = False

    @cached_property
    def changes(self) -> dict[str, list[FileChange]]:
        """The changes of each file of entries, newest first, keyed by its path, even if the file is gone.

        Moving a file is no change of it.
        """
        options = [
            "--format=%x01%H %ct %at",
            "--name-status",
            "--relative",
            "--find-renames=100%",
            "--no-show-signature",
            "-z",
        ]
        folders = layout.ENTRIES, layout.TRANSLATIONS
        log = self.head and git(self.root, "log", *options, self.head, "--", *folders)
        changes: dict[str, list[FileChange]] = {}
        # For each old path, these are the places to which its file was moved later.
        later_paths: dict[str, list[str]] = defaultdict(list)
        for record in (log or "").split("\x01")[1:]:
            heading, *listing = record.split("\0")
            commit, seconds, authored = heading.split()
            change = FileChange(commit, datetime.fromtimestamp(int(seconds), UTC), int(authored))
            # The listing has a status and a path for each file, and a second path for a renamed one.
            words = iter(listing)
            for status, path in zip(words, words, strict=False):
                is_renamed = status.lstrip().startswith("R")
                if is_renamed:
                    moved_to = next(words)
                    later_paths[path] += [moved_to, *later_paths.pop(moved_to, [])]
                else:
                    for name in (path, *later_paths.get(path, [])):
                        changes.setdefault(name, []).append(change)
        return changes

    @cached_property
    def entry_paths(self) -> dict[str, list[str]]:
        """Every path that an entry of the original language has had in a commit, keyed by the entry's key."""
        paths = defaultdict(list)
        for path in self.changes:
            if path.startswith(f"{layout.ENTRIES}/") and layout.is_entry(path.partition("/")[2]):
                paths[stem(path)].append(path)
        return dict(paths)

    def time_of(self, path: str) -> datetime | None:
        """Return the time of the last commit that changed a file, or None if there is none."""
        return self.changes[path][0].time if path in self.changes else None

    def contents(self, wanted: Sequence[tuple[str, str]]) -> list[bytes | None]:
        """Return the content for each pair of a commit and a path, or None where the file did not exist."""
        asked = "".join(f"{commit}:./{path}\n" for commit, path in wanted).encode()
        answers = run_git(self.root, "cat-file", "--batch", given=asked) if wanted else b""
        blobs: list[bytes | None] = []
        cursor = 0
        # Each answer is a line that ends in the file's size, then the content, and then a line break.
        for _ in wanted:
            start = answers.index(b"\n", cursor) + 1
            size = answers[cursor:start].split()[-1]
            if size.isdigit():
                end = start + int(size)
                blobs.append(answers[start:end])
                cursor = end + 1
            else:  # Git prints "missing" for a file that was not there.
                blobs.append(None)
                cursor = start
        return blobs


def history_of(root: Path) -> History:
    """Return a dictionary's history. Raise an error if git refuses its repository."""
    answer = git(root, "rev-parse", "--is-shallow-repository", "HEAD") or ""
    shallow_answer, _, head = answer.partition("\n")
    if not answer and any(map(_has_repository, (root, *root.parents))):
        try:
            run_git(root, "rev-parse", "--git-dir")  # This succeeds in a repository that has no commit yet.
        except GitError as error:
            raise GitError(f"the dates of pages come from git's history, but {error}") from None
    head_of_full_clone = head if shallow_answer == "false" else None
    return _remembered(root, head_of_full_clone, is_shallow=shallow_answer == "true")


def _has_repository(folder: Path) -> bool:
    """Return whether a folder is the top of a clone, or of a worktree, whose .git is a file."""
    return os.path.isfile(folder / ".git/HEAD") or os.path.isfile(folder / ".git")


# While the commit is the same, each read gets the same `History`, so git's log is read only once.
_remembered = lru_cache(maxsize=4)(History)
