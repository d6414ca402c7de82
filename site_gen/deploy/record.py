"""The record that each deploy leaves on the branch, so that the next deploy knows which files are ours."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from site_gen import migrations
from site_gen.git import git

RECORD_FILE = ".site-gen-files.json"


@dataclass(frozen=True)
class DeployRecord:
    """What one deploy published."""

    commit: str | None = None  # The site was built from this commit of the sources.
    files: dict[str, str] = field(default_factory=dict)  # Git's id of each file, keyed by its address.
    time: int = 0  # That commit's time, in seconds since the epoch.

    def as_json(self) -> bytes:
        """Return the content of the record's file on the branch."""
        return json.dumps(asdict(self), indent=0, sort_keys=True).encode()


def last_deploy(root: Path, tip: str | None, folder: str) -> DeployRecord:
    """Return what was last published into a folder of the branch that ends in the commit `tip`.

    `tip` is None if the branch does not exist yet, and the record is then empty.
    """
    if not tip:
        return DeployRecord()

    record_json = git(root, "cat-file", "blob", f"{tip}:{folder}{RECORD_FILE}")
    try:
        stored_record = json.loads(record_json) if record_json else None
    except ValueError:
        stored_record = None  # A damaged record counts as a missing one.
    fields_in_current_format = migrations.deploy_record(stored_record, root, tip, folder)
    return DeployRecord(**fields_in_current_format)
