"""Where a workflow can get the site-gen that is running now. The name on PyPI is someone else's."""

import base64
import hashlib
import io
import json
import re
import zipfile
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import unquote, urlsplit

from site_gen import layout
from site_gen.git import git, remote_url

PACKAGE = Path(__file__).parent.parent


@dataclass(frozen=True)
class InstallSource:
    """Where a workflow installs site-gen from."""

    requirement: str  # The argument for `pip install`.
    wheel: bytes | None = None  # The wheel to save at the path `requirement`, if no URL would do.


def installed_source() -> InstallSource:
    """Return a URL for the running version of site-gen if there is one, or else a wheel of it."""
    # PEP 610 describes this file.
    origin = json.loads(distribution("site-gen").read_text("direct_url.json") or "{}")
    url = origin.get("url", "")
    # A workflow has neither this machine's files nor its SSH keys, so only a web address is of use there.
    if url.startswith(("https://", "http://")):
        if vcs := origin.get("vcs_info"):
            below = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
            return InstallSource(f"{vcs['vcs']}+{_without_secrets(url)}@{vcs['commit_id']}{below}")
        return InstallSource(_without_secrets(url))
    if "dir_info" in origin:
        clone = Path(unquote(urlsplit(url).path))
        is_pushed = _is_pushed(clone)
        remote = remote_url(clone) or ""
        if is_pushed and remote.startswith("https://"):
            return InstallSource(f"git+{_without_secrets(remote)}@{git(clone, 'rev-parse', 'HEAD')}")
    return _repacked()


def _is_pushed(clone: Path) -> bool:
    """Return whether a remote branch has a clone's commit, and the clone has no uncommitted changes."""
    remote_branches = git(clone, "branch", "-r", "--contains", "HEAD")
    if not remote_branches:
        return False
    uncommitted = git(clone, "status", "--porcelain")
    return not uncommitted


def _without_secrets(url: str) -> str:
    """Return a URL without its user name, password and query."""
    return re.sub(r"^(https?://)[^/]*@", r"\1", url).partition("?")[0]


def _repacked() -> InstallSource:
    """Return the installed files packed as a wheel, since the one that they came from may be gone."""
    installed = distribution("site-gen")
    stem = f"site_gen-{installed.version}"
    files = {
        f"site_gen/{file.relative_to(PACKAGE)}": file.read_bytes() for file in layout.files_under(PACKAGE)
    }
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    record = [f"{path},sha256={_hash(content)},{len(content)}\n" for path, content in files.items()]
    files[f"{stem}.dist-info/RECORD"] = "".join([*record, f"{stem}.dist-info/RECORD,,\n"]).encode()
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return InstallSource(f"./vendor/{stem}-py3-none-any.whl", wheel.getvalue())


def _hash(content: bytes) -> str:
    """Return a SHA-256 hash as a wheel's RECORD file spells it."""
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
