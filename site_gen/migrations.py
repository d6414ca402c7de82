"""Reads the records of imports and deploys that earlier releases stored.

Format 1 is that of release 0.1.0, format 2 that of 0.2.0, and format 3 that of later releases. Entries,
demos, translations and mkdocs.yml need no migration. An import's record of format 1 has no hashes of single
fields, which `latex/merge/` allows for.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from site_gen import addresses
from site_gen.git import blob_ids, git

# Formats 1 and 2, and `mkdocs gh-deploy`, gave these subjects to their commits on the deployed branch.
# Examples are "Deploy 3f9c2ab", "Publish the site" and "Deployed 3f9c2ab with MkDocs version: 1.6.1".
DEPLOY_SUBJECTS = r"^((Deploy|Publish) ([0-9a-f]{4,}|the site)|Deployed .* with MkDocs version: .*)$"
# `init` wrote sample files with these hashes in formats 1 and 2. An import may replace an unedited sample.
SAMPLE_HASHES = {"entries/mean.yaml": "b65ac48a9a02fc9c", "demos/mean.py": "8f5fc737e73f3611"}


class _OldDeploy(NamedTuple):
    """A commit on the deployed branch that an earlier release, or `mkdocs gh-deploy`, made."""

    commit: str
    source_commit: str | None  # The commit that the site was built from, if the subject names one.


def import_record(stored_record: dict[str, Any]) -> dict[str, Any]:
    """Return `.latex-import.json` in today's format. Format 1 held only hashes, keyed by `path#item`."""
    is_current_format = "imports" in stored_record
    if is_current_format:
        return stored_record
    hashes_by_path: dict[str, dict[str, str]] = {}
    for path_and_item, imported_hash in stored_record.items():
        path, _, item = path_and_item.partition("#")
        hash_by_item = hashes_by_path.setdefault(path, {})
        hash_by_item[item] = imported_hash
    return {"imports": [], "written": hashes_by_path}


def deploy_record(stored_record: Any, root: Path, tip: str, folder: str) -> dict[str, Any]:
    """Return the record of the last deploy into a folder of a branch, in today's format.

    `tip` is the branch's last commit, and `folder` is "" for its top. Format 2 stored a list of addresses.
    Format 1 stored nothing, and took the whole branch.
    """
    if isinstance(stored_record, dict):  # Today's format needs no change.
        return stored_record

    last_deploy = _last_old_deploy(root, tip, folder)
    deployed_commit = last_deploy.commit if last_deploy else tip
    blob_by_path = blob_ids(root, deployed_commit)
    has_our_assets = any(path.startswith(f"{addresses.ASSETS}/") for path in blob_by_path)
    took_whole_branch = last_deploy and not folder and has_our_assets
    if isinstance(stored_record, list):
        deployed_addresses: Iterable[str] = stored_record
    elif took_whole_branch:
        deployed_addresses = blob_by_path.keys() - {"CNAME"}  # That file holds the site's own domain.
    else:
        deployed_addresses = []

    blob_by_address = {}
    for address in deployed_addresses:
        path = folder + address
        if path in blob_by_path:
            blob_by_address[address] = blob_by_path[path]
    source_commit = None
    if last_deploy and blob_by_address:
        source_commit = last_deploy.source_commit
    return {"commit": source_commit, "files": blob_by_address}


def _last_old_deploy(root: Path, tip: str, folder: str) -> _OldDeploy | None:
    """Return the last commit up to `tip` that changed `folder` and has a deploy's subject, or None."""
    log_options = ("--max-count=1", "--format=%H %s", "--extended-regexp", f"--grep={DEPLOY_SUBJECTS}")
    folder_from_top = f":/{folder}"  # Git reads a path after `:/` from the top of the repository.
    log_line = git(root, "log", *log_options, tip, "--", folder_from_top)
    if not log_line:
        return None

    commit, _, subject = log_line.partition(" ")
    subject_words = subject.split()
    if len(subject_words) < 2:
        return _OldDeploy(commit, source_commit=None)
    # The subject's second word is the commit of the sources, unless it reads "Publish the site".
    _verb, second_word, *_ = subject_words
    if second_word == "the":
        return _OldDeploy(commit, source_commit=None)
    return _OldDeploy(commit, source_commit=second_word)
