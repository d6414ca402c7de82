"""Which of a site's sources differ from the last commit."""

import os
from pathlib import Path

from site_gen import layout
from site_gen.git import git, git_paths
from site_gen.publish.stamp import Stamp
from site_gen.read.specs import is_draft


def uncommitted(stamp: Stamp) -> list[str]:
    """Those that are modified, untracked, ignored or deleted, by their paths from the dictionary."""
    root, source_files = stamp.root, stamp.source_files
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
    # The site would also differ from the commit's by lacking a file, or an entry that has become a draft.
    unused = (file for file in changed - files if any(map(file.is_relative_to, stamp.sources)))
    lacking = {file for file in unused if not os.path.lexists(file) or _was_published(root, file)}
    return sorted(os.path.relpath(file, root) for file in differing | lacking)


def _was_published(root: Path, file: Path) -> bool:
    path = os.path.relpath(file, root)
    is_entry = layout.is_yaml(path) and path.startswith((layout.ENTRIES, layout.TRANSLATIONS))
    committed = is_entry and git(root, "cat-file", "blob", f"HEAD:./{path}")
    return bool(committed and not is_draft(path, committed))
