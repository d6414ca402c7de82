"""Reads the records of imports and deploys that earlier releases stored.

Format 1 is that of release 0.1.0, format 2 that of 0.2.0, and format 3 that of later releases. Entries,
demos, translations and mkdocs.yml need no migration. An import's record of format 1 has no hashes of single
fields, which `latex/merge/` allows for.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from site_gen import addresses
from site_gen.git import blob_ids, git

# Formats 1 and 2, and `mkdocs gh-deploy`, gave these subjects to their commits on the deployed branch.
DEPLOY_SUBJECTS = r"^((Deploy|Publish) ([0-9a-f]{4,}|the site)|Deployed .* with MkDocs version: .*)$"
# `init` wrote sample files with these hashes in formats 1 and 2. An import may replace an unedited sample.
SAMPLE_HASHES = {"entries/mean.yaml": "b65ac48a9a02fc9c", "demos/mean.py": "8f5fc737e73f3611"}


def import_record(stored: dict[str, Any]) -> dict[str, Any]:
    """Return `.latex-import.json` in today's format. Format 1 held only hashes, keyed by `path#item`."""
    if "imports" in stored:
        return stored
    hashes: dict[str, dict[str, str]] = {}
    for name, imported_hash in stored.items():
        path, _, item = name.partition("#")
        hashes.setdefault(path, {})[item] = imported_hash
    return {"imports": [], "written": hashes}


def deploy_record(stored: Any, root: Path, tip: str, folder: str) -> dict[str, Any]:
    """Return the record of the last deploy into a folder of a branch, in today's format.

    Format 2 stored a list of addresses. Format 1 stored nothing, and took the whole branch.
    """
    if isinstance(stored, dict):
        return stored
    search = "-1", "--format=%H %s", "-E", f"--grep={DEPLOY_SUBJECTS}"
    last_deploy = git(root, "log", *search, tip, "--", f":/{folder}")
    commit, *subject = (last_deploy or tip).split()
    files = blob_ids(root, commit)
    has_our_assets = any(path.startswith(f"{addresses.ASSETS}/") for path in files)
    took_whole_branch = last_deploy and not folder and has_our_assets
    if isinstance(stored, list):
        deployed: Iterable[str] = stored
    elif took_whole_branch:
        deployed = files.keys() - {"CNAME"}
    else:
        deployed = []
    published = {address: files[folder + address] for address in deployed if folder + address in files}
    # The subject's second word is the commit of the sources, unless it reads "Publish the site".
    names_sources = published and subject and subject[1] != "the"
    return {"commit": subject[1] if names_sources else None, "files": published}
