"""Asking git about a folder."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from site_gen.problems import SiteGenError


class GitError(SiteGenError):
    pass


def run_git(folder: Path, *arguments: str, given: bytes = b"", **variables: str) -> bytes:
    """What git prints. `given` is its standard input, and `variables` are added to its environment."""
    if not shutil.which("git"):
        raise GitError("this needs git, which is not installed")
    command = ["git", "-C", str(folder), *arguments]
    done = subprocess.run(command, input=given, env=os.environ | variables, capture_output=True)
    if done.returncode:
        raise GitError(f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def git(folder: Path, *arguments: str) -> str | None:
    """What git prints; None if it fails, or is not installed."""
    try:
        return os.fsdecode(run_git(folder, *arguments)).strip()
    except GitError:
        return None


def git_paths(folder: Path, command: str, *arguments: str) -> list[str]:
    """The paths that a command lists, whatever characters they hold."""
    return os.fsdecode(run_git(folder, command, "-z", *arguments)).split("\0")[:-1]


def remote_url(folder: Path, remote: str = "origin") -> str | None:
    return git(folder, "config", "--get", f"remote.{remote}.url")


def github_repository(url: str | None) -> str | None:
    """OWNER/REPO, from any form of a repository's address on GitHub."""
    match = re.search(r"(?:^|[/@]|www\.)github\.com(?::\d+/|[:/]+)([\w.-]+/[\w.-]+)", url or "")
    return match[1].removesuffix(".git") if match else None
