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
from typing import Any
from urllib.parse import unquote, urlsplit

from site_gen import layout
from site_gen.git import git, remote_url

PACKAGE_FOLDER = Path(__file__).parent.parent
# This matches the start of a URL that has a user name or password, such as "https://eva:secret@".
SCHEME_AND_CREDENTIALS = re.compile(r"^(?P<scheme>https?://)[^/]*@")


@dataclass(frozen=True)
class InstallSource:
    """Where a workflow installs site-gen from."""

    requirement: str  # The argument for `pip install`.
    wheel: bytes | None = None  # The wheel to save at the path `requirement`, if no URL would do.


def installed_source() -> InstallSource:
    """Return a URL for the running version of site-gen if there is one, or else a wheel of it."""
    # In this file, pip records where a package came from if not from an index. PEP 610 describes it.
    direct_url_json = distribution("site-gen").read_text("direct_url.json")
    direct_url = json.loads(direct_url_json) if direct_url_json else {}
    url = direct_url.get("url", "")

    # A workflow has neither this machine's files nor its SSH keys, so only a web address is of use there.
    if url.startswith(("https://", "http://")):
        return InstallSource(_requirement_from_web(direct_url))

    is_from_local_folder = "dir_info" in direct_url
    if is_from_local_folder:
        clone = Path(unquote(urlsplit(url).path))  # The URL is one such as "file:///home/eva/site-gen".
        clone_remote_url = remote_url(clone) or ""
        if _is_pushed(clone) and clone_remote_url.startswith("https://"):
            commit = git(clone, "rev-parse", "HEAD")
            return InstallSource(f"git+{_without_secrets(clone_remote_url)}@{commit}")
    return _repack_as_wheel()


def _requirement_from_web(direct_url: dict[str, Any]) -> str:
    """Return the argument for `pip install` that fetches the archive or commit in a `direct_url.json`."""
    url = _without_secrets(direct_url["url"])
    version_control = direct_url.get("vcs_info")
    if not version_control:
        return url

    requirement = f"{version_control['vcs']}+{url}@{version_control['commit_id']}"
    if "subdirectory" in direct_url:
        requirement += f"#subdirectory={direct_url['subdirectory']}"
    return requirement


def _is_pushed(clone: Path) -> bool:
    """Return whether a remote branch has a clone's commit, and the clone has no uncommitted changes."""
    remote_branches = git(clone, "branch", "-r", "--contains", "HEAD")
    if not remote_branches:
        return False
    uncommitted_changes = git(clone, "status", "--porcelain")
    return not uncommitted_changes


def _without_secrets(url: str) -> str:
    """Return a URL without its user name, password and query."""
    without_credentials = SCHEME_AND_CREDENTIALS.sub(r"\g<scheme>", url)
    without_query, _, _ = without_credentials.partition("?")
    return without_query


def _repack_as_wheel() -> InstallSource:
    """Return the installed files packed as a wheel, since the one that they came from may be gone."""
    installation = distribution("site-gen")
    name_and_version = f"site_gen-{installation.version}"
    metadata_folder = f"{name_and_version}.dist-info"

    files = {}
    for file in layout.files_under(PACKAGE_FOLDER):
        files[f"site_gen/{file.relative_to(PACKAGE_FOLDER)}"] = file.read_bytes()
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        text = installation.read_text(name) or ""
        files[f"{metadata_folder}/{name}"] = text.encode()
    record_path = f"{metadata_folder}/RECORD"
    files[record_path] = _wheel_record(files, record_path)

    wheel = io.BytesIO()  # A wheel is a ZIP archive.
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return InstallSource(f"./vendor/{name_and_version}-py3-none-any.whl", wheel.getvalue())


def _wheel_record(files: dict[str, bytes], record_path: str) -> bytes:
    """Return a wheel's RECORD file, which lists the path, hash and size of each of its other `files`."""
    lines = [f"{path},sha256={_wheel_hash(content)},{len(content)}\n" for path, content in files.items()]
    lines.append(f"{record_path},,\n")  # The record lists itself too, without a hash or a size.
    return "".join(lines).encode()


def _wheel_hash(content: bytes) -> str:
    """Return a SHA-256 hash as a wheel's RECORD file spells it, in URL-safe base64 without padding."""
    digest = hashlib.sha256(content).digest()
    return base64.urlsafe_b64encode(digest).decode().rstrip("=")
