"""Asking git about a folder."""

import re
import shutil
import subprocess
from pathlib import Path


def git(folder: Path, *arguments: str) -> str | None:
    """What git prints; None if it fails, or is not installed."""
    if not shutil.which("git"):
        return None
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, text=True)
    return done.stdout.strip() if done.returncode == 0 else None


def remote_url(folder: Path, remote: str = "origin") -> str | None:
    return git(folder, "config", "--get", f"remote.{remote}.url")


def github_repository(url: str | None) -> str | None:
    """OWNER/REPO, from any form of a repository's address on GitHub."""
    match = re.search(r"(?:^|[/@]|www\.)github\.com(?::\d+/|[:/]+)([\w.-]+/[\w.-]+)", url or "")
    return match[1].removesuffix(".git") if match else None
