"""The record that each deploy leaves on the branch, so that the next deploy knows which files are ours."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from site_gen import addresses
from site_gen.git import git, git_paths

RECORD = ".site-gen-files.json"
# A deploy by an earlier release, or by `mkdocs gh-deploy`, is known by the subject of its commit.
EARLIER_SUBJECTS = r"^((Deploy|Publish) ([0-9a-f]{4,}|the site)|Deployed .* with MkDocs version: .*)$"


@dataclass(frozen=True)
class Deployed:
    """What one deploy published."""

    commit: str | None = None  # The site was built from this commit of the sources.
    files: dict[str, str] = field(default_factory=dict)  # Git's id of each file, keyed by its address.

    def as_json(self) -> bytes:
        return json.dumps(asdict(self), indent=0, sort_keys=True).encode()


def blob_ids(root: Path, commit: str) -> dict[str, str]:
    """Return git's id of each file in a commit, keyed by the file's path."""
    rows = (line.split("\t", 1) for line in git_paths(root, "ls-tree", "-r", "--full-tree", commit))
    return {path: about.split()[2] for about, path in rows}


def last_deploy(root: Path, tip: str | None, folder: str) -> Deployed:
    """Return what was last published into a folder of the branch that ends in the commit `tip`."""
    if not tip:
        return Deployed()
    try:
        record = json.loads(git(root, "cat-file", "blob", f"{tip}:{folder}{RECORD}") or "")
    except ValueError:
        record = None
    if isinstance(record, dict) and record.keys() == {"commit", "files"}:
        return Deployed(**record)
    return _earlier_deploy(root, tip, folder, record if isinstance(record, list) else None)


def _earlier_deploy(root: Path, tip: str, folder: str, listed: list[str] | None) -> Deployed:
    """Migrate from format 2, which listed only addresses, and from format 1, which took the whole branch."""
    search = "-1", "--format=%H %s", "-E", f"--grep={EARLIER_SUBJECTS}"
    commit, *subject = (git(root, "log", *search, tip, "--", f":/{folder}") or "-").split()
    files = blob_ids(root, commit if subject else tip)
    if listed is None:
        is_ours = subject and not folder and any(path.startswith(f"{addresses.ASSETS}/") for path in files)
        listed = list(files.keys() - {"CNAME"}) if is_ours else []
    published = {address: files[folder + address] for address in listed if folder + address in files}
    return Deployed(subject[1] if subject and published and subject[1] != "the" else None, published)
