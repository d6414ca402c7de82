"""Finds the commit to compare with, and the demos that have changed since."""

from contextlib import suppress
from pathlib import Path

from site_gen.git import commit_of
from site_gen.problems import Problems, SiteGenError, UsageError
from site_gen.publish.checkout import dictionary_at
from site_gen.publish.mkdocs.config import settings_in
from site_gen.read.dictionary import read_dictionary
from site_gen.read.history import history_of
from site_gen.read.model import Demo
from site_gen.run.job import job_for


def demos_changed_since(root: Path, revision: str, demos: list[Demo]) -> list[Demo]:
    """Return the demos whose jobs differ from a revision's. A demo that is unreadable there counts as new."""
    commit = resolve_commit(root, revision)
    old_job_keys: set[str] = set()
    with dictionary_at(root, commit) as old_folder, suppress(Problems):
        old_dictionary, _ = read_dictionary(old_folder, settings_in(old_folder).demos)
        old_job_keys = {job_for(demo).key for demo in old_dictionary.demos.values()}
    return [demo for demo in demos if job_for(demo).key not in old_job_keys]


def resolve_commit(root: Path, revision: str) -> str:
    """Return the id of a revision's commit, or raise an error that says why there is none."""
    commit = commit_of(root, revision)
    if commit:
        return commit

    history = history_of(root)
    if history.is_shallow:
        raise SiteGenError(
            f"this shallow clone lacks {revision}; get its history with 'git fetch --unshallow'"
        )
    if not history.head:
        raise SiteGenError("there is no history to compare with; commit the dictionary with git first")
    raise UsageError(f"git knows no commit '{revision}'; name one commit, such as HEAD~1 or origin/main")
