"""Which of a site's sources differ from the last commit."""

import os
from collections.abc import Iterable
from pathlib import Path

from site_gen import layout
from site_gen.git import git, git_paths


def uncommitted(root: Path, source_files: Iterable[str]) -> list[str]:
    """Those that are modified, untracked, ignored or deleted, by their paths from the dictionary."""
    if not git(root, "rev-parse", "--verify", "HEAD"):
        return sorted(set(source_files))
    top = Path(str(git(root, "rev-parse", "--show-toplevel"))).resolve()
    changed = {top / path for path in git_paths(top, "diff", "--name-only", "--no-renames", "HEAD", "--")}
    committed = {top / path for path in git_paths(top, "ls-tree", "-r", "--name-only", "HEAD")} - changed

    def is_committed(file: Path) -> bool:
        """git lists a submodule, or a link to a folder, in place of the files below it."""
        return not committed.isdisjoint([file, *file.parents])

    files = {Path(os.path.normpath(root / path)) for path in source_files}
    differing = {file for file in files if not (is_committed(file) and is_committed(file.resolve()))}
    folders = [root / name for name in (*layout.SOURCES, "docs")]
    deleted = {
        file for file in changed if not os.path.lexists(file) and any(map(file.is_relative_to, folders))
    }
    return sorted(os.path.relpath(file, root) for file in differing | deleted)
