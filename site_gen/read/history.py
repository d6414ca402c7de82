"""What git knows of a dictionary's files."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from pathlib import Path

from site_gen import layout
from site_gen.git import git, run_git


@dataclass(frozen=True)
class Change:
    commit: str
    time: datetime


@dataclass(frozen=True)
class History:
    root: Path
    head: str | None  # There is none outside a repository, or in a shallow clone, whose dates would be wrong.
    is_shallow: bool = False

    @cached_property
    def changes(self) -> dict[str, Change]:
        """The last change of each file of entries, by its path, including files that are gone.

        Moving a file is no change of it.
        """
        options = [
            "--format=%x01%H %ct",
            "--name-status",
            "--relative",
            "--find-renames=100%",
            "--no-show-signature",
            "-z",
        ]
        folders = layout.ENTRIES, layout.TRANSLATIONS
        log = self.head and git(self.root, "log", *options, self.head, "--", *folders)
        changes: dict[str, Change] = {}
        # For each old path, these are the places to which its file was moved and has not changed since.
        later_paths: dict[str, list[str]] = defaultdict(list)
        for record in (log or "").split("\x01")[1:]:
            heading, *listing = record.split("\0")
            commit, seconds = heading.split()
            change, words = Change(commit, datetime.fromtimestamp(int(seconds), UTC)), iter(listing)
            for status, path in zip(words, words, strict=False):
                if status.lstrip().startswith("R"):
                    moved_to = next(words)
                    later_paths[path] += [moved_to, *later_paths.pop(moved_to, [])]
                else:
                    for each in (path, *later_paths.pop(path, [])):
                        changes.setdefault(each, change)
        return changes

    def time_of(self, path: str) -> datetime | None:
        change = self.changes.get(path)
        return change.time if change else None

    def contents(self, wanted: Sequence[tuple[str, str]]) -> list[bytes | None]:
        """For each commit and path, what the file held then."""
        asked = "".join(f"{commit}:./{path}\n" for commit, path in wanted).encode()
        answers = run_git(self.root, "cat-file", "--batch", given=asked) if wanted else b""
        found: list[bytes | None] = []
        cursor = 0
        for _ in wanted:
            start = answers.index(b"\n", cursor) + 1
            size = answers[cursor:start].split()[-1]  # It reads "missing" for a file that was not there.
            cursor = start + int(size) + 1 if size.isdigit() else start
            found.append(answers[start : cursor - 1] if size.isdigit() else None)
        return found


def history_of(root: Path) -> History:
    shallow, _, head = (git(root, "rev-parse", "--is-shallow-repository", "HEAD") or "").partition("\n")
    return _remembered(root, head if shallow == "false" else None, shallow == "true")


_remembered = lru_cache(maxsize=4)(History)
