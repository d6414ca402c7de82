"""Reads what earlier releases stored. No other module knows an older format.

Format 1 is that of release 0.1.0, and format 2 that of release 0.2.0. Entries, demos, translations and
mkdocs.yml need no migration, and neither do templates, since every name that they were given is still there.
"""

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
    written: dict[str, dict[str, str]] = {}
    for name, known in stored.items():
        path, _, item = name.partition("#")
        written.setdefault(path, {})[item] = known
    return {"imports": [], "written": written}


def deploy_record(stored: Any, root: Path, tip: str, folder: str) -> dict[str, Any]:
    """Return the record of the last deploy into a folder of a branch, in today's format.

    Format 2 stored a list of addresses. Format 1 stored nothing, and took the whole branch.
    """
    if isinstance(stored, dict):
        return stored
    search = "-1", "--format=%H %s", "-E", f"--grep={DEPLOY_SUBJECTS}"
    found = git(root, "log", *search, tip, "--", f":/{folder}")
    commit, *subject = (found or tip).split()
    files = blob_ids(root, commit)
    has_our_assets = any(path.startswith(f"{addresses.ASSETS}/") for path in files)
    if not isinstance(stored, list):
        took_whole_branch = subject and not folder and has_our_assets
        stored = files.keys() - {"CNAME"} if took_whole_branch else []
    published = {address: files[folder + address] for address in stored if folder + address in files}
    has_source = published and subject and subject[1] != "the"
    return {"commit": subject[1] if has_source else None, "files": published}
