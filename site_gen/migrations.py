"""Reads the records of imports and deploys that earlier releases stored.

Format 1 is that of release 0.1.0, format 2 that of 0.2.0, and format 3 that of later releases. Entries,
demos, translations and mkdocs.yml need no migration. An import's record of format 1 has no hashes of single
fields, which `latex/merge/` allows for.
"""

import re
from collections.abc import Iterable, KeysView
from pathlib import Path
from typing import Any, NamedTuple

from site_gen import addresses
from site_gen.git import blob_ids, blob_ids_in_subfolder, git

# Formats 1 and 2, and `mkdocs gh-deploy`, gave these subjects to their commits on the deployed branch.
# Examples are "Deploy 3f9c2ab", "Publish the site" and "Deployed 3f9c2ab with MkDocs version: 1.6.1".
DEPLOY_SUBJECT = re.compile(r"(Deploy|Publish) ([0-9a-f]{4,}|the site)|Deployed .* with MkDocs version: .*")
# `init` wrote sample files with these hashes in formats 1 and 2. An import may replace an unedited sample.
SAMPLE_HASHES = {"entries/mean.yaml": "b65ac48a9a02fc9c", "demos/mean.py": "8f5fc737e73f3611"}


class _OldDeploy(NamedTuple):
    """A commit on the deployed branch that an earlier release, or `mkdocs gh-deploy`, made."""

    commit: str
    source_commit: str | None  # The commit that the site was built from, if the subject names one.


def import_record(stored_record: dict[str, Any]) -> dict[str, Any]:
    """Return `.latex-import.json` in today's format.

    Format 1 had no list of imports. It was a flat `{"path#item": hash}` of what had been written.
    """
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

    `tip` is the branch's last commit, and `folder` is "" for the top of the branch.
    """
    if isinstance(stored_record, dict):  # Today's format needs no change.
        return stored_record

    last_deploy = _last_old_deploy(root, tip, folder)
    blob_by_path = blob_ids(root, last_deploy.commit if last_deploy else tip)
    if isinstance(stored_record, list):  # Format 2 stored a list of addresses.
        deployed_addresses: Iterable[str] = stored_record
    elif last_deploy and folder == "":  # Format 1 stored nothing, and always deployed to the top.
        deployed_addresses = _addresses_of_format_1(blob_by_path.keys())
    else:  # No earlier release has deployed into this folder.
        deployed_addresses = []

    blob_by_address = blob_ids_in_subfolder(blob_by_path, folder, deployed_addresses)
    if not blob_by_address:
        return {"commit": None, "files": {}}
    source_commit = last_deploy.source_commit if last_deploy else None
    return {"commit": source_commit, "files": blob_by_address}


def _addresses_of_format_1(paths_on_branch: KeysView[str]) -> set[str]:
    """Return the files that a deploy of format 1 wrote, or none if the branch holds no site of ours."""
    is_our_site = any(path.startswith(f"{addresses.ASSETS}/") for path in paths_on_branch)
    if not is_our_site:
        return set()
    return paths_on_branch - {"CNAME"}  # That file holds the site's domain, and belongs to the user.


def _last_old_deploy(root: Path, tip: str, folder: str) -> _OldDeploy | None:
    """Return the last commit up to `tip` that changed `folder` and has a deploy's subject, or None."""
    folder_from_top = f":/{folder}"  # Git reads a path after `:/` from the top of the repository.
    log = git(root, "log", "--format=%H %s", tip, "--", folder_from_top) or ""
    for line in log.split("\n"):
        commit, _, subject = line.partition(" ")
        if DEPLOY_SUBJECT.fullmatch(subject):
            return _OldDeploy(commit, _source_commit_in(subject))
    return None


def _source_commit_in(subject: str) -> str | None:
    """Return the commit that a deploy's subject names, such as "3f9c2ab" in "Deploy 3f9c2ab", or None."""
    _verb, second_word, *_ = subject.split()
    if second_word == "the":  # The subjects "Deploy the site" and "Publish the site" name no commit.
        return None
    return second_word
