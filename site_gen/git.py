"""Asking git about a folder."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from site_gen.problems import SiteGenError

# These variables carry settings, such as credentials. Git too keeps them when it enters another repository.
SETTINGS_VARIABLES = {"GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT"}


class GitError(SiteGenError):
    """An error that says that git failed or is not installed."""


def environment_without_repository() -> dict[str, str]:
    """Return this process's environment, without the variables that tie git to one repository.

    Git gives its hooks variables such as GIT_INDEX_FILE. With those, a command that is meant for a temporary
    checkout would overwrite the user's own index or files.
    """
    dropped = _repository_variables()
    return {name: value for name, value in os.environ.items() if name not in dropped}


@cache
def _repository_variables() -> set[str]:
    """Return the names of the variables that tell the installed git where a repository's parts are."""
    listed = subprocess.run(["git", "rev-parse", "--local-env-vars"], capture_output=True, text=True)
    if listed.returncode:
        raise GitError(f"git rev-parse failed: {listed.stderr.strip()}")
    return set(listed.stdout.split()) - SETTINGS_VARIABLES


def run_git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    """Run git in a folder and return its output, or raise `GitError`. `given` is its standard input."""
    if not shutil.which("git"):
        raise GitError("this needs git, which is not installed")
    # An optional lock, which `git status` takes, could make a commit fail that the user starts meanwhile.
    command = ["git", "--no-optional-locks", "-C", str(folder), *arguments]
    done = subprocess.run(command, input=given, capture_output=True, env=environment_without_repository())
    if done.returncode:
        raise GitError(f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def git(folder: Path, *arguments: str) -> str | None:
    """Run git in a folder and return its stripped output, or None if git fails or is not installed."""
    try:
        return os.fsdecode(run_git(folder, *arguments)).strip()
    except GitError:
        return None


def git_paths(folder: Path, command: str, *arguments: str) -> list[str]:
    """Run a git command with `-z`, and return the paths or records that it lists."""
    return os.fsdecode(run_git(folder, command, "-z", *arguments)).split("\0")[:-1]


def blob_ids(folder: Path, commit: str) -> dict[str, str]:
    """Return git's id of each file in a commit, keyed by the file's path."""
    ids = {}
    for line in git_paths(folder, "ls-tree", "-r", "--full-tree", commit):
        description, path = line.split("\t", 1)
        _mode, _kind, object_id = description.split()
        ids[path] = object_id
    return ids


def top_of(folder: Path) -> Path:
    """Return the top folder of the working tree that holds this folder."""
    return Path(os.fsdecode(run_git(folder, "rev-parse", "--show-toplevel")).removesuffix("\n")).resolve()


def commit_of(folder: Path, revision: str) -> str | None:
    """Return the id of the commit that a revision names, or None if git knows no such commit."""
    return git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")


@contextmanager
def checked_out(folder: Path, commit: str) -> Iterator[Path]:
    """Check a commit of a folder's repository out into a temporary folder, and yield that folder's twin.

    The checkout is a git worktree, so it has the repository's history, remotes and LFS files.
    """
    top = top_of(folder)
    with TemporaryDirectory(prefix="site-gen-") as temporary, ExitStack() as cleanup:
        checkout = Path(temporary).resolve() / top.name
        _add_worktree(top, commit, checkout, cleanup)
        yield checkout / folder.resolve().relative_to(top)


def _add_worktree(top: Path, commit: str, checkout: Path, cleanup: ExitStack) -> None:
    """Check out a commit, and each submodule that is initialized below `top`, without using the network."""
    # Checking out in a second step avoids the post-checkout hook, and the limits of a sparse checkout.
    run_git(top, "worktree", "add", "--detach", "--no-checkout", str(checkout), commit)
    cleanup.callback(git, top, "worktree", "remove", "--force", str(checkout))
    run_git(checkout, "read-tree", "--reset", "-u", "--no-sparse-checkout", "--no-recurse-submodules", commit)
    _copy_line_endings(top, commit, checkout)
    for line in git_paths(checkout, "ls-tree", "-r", commit):
        _, kind, object_id, path = re.split(r"\s", line, maxsplit=3)
        is_submodule = kind == "commit"
        if is_submodule and (top / path / ".git").exists():
            if not commit_of(top / path, object_id):
                raise GitError(f"the submodule {path} lacks the commit {object_id}; run 'git fetch' in it")
            _add_worktree(top / path, object_id, checkout / path, cleanup)


def _copy_line_endings(top: Path, commit: str, checkout: Path) -> None:
    """Give each file of a checkout the line endings of the working tree, if git sees no change in it.

    With `core.autocrlf` or an `eol` attribute, git checks out other bytes than an editor has saved.
    """
    paths = git_paths(checkout, "ls-files")
    converted = {path for path in paths if _differ_in_line_endings(top / path, checkout / path)}
    if not converted:
        return
    changed = git_paths(top, "diff", "--name-only", "--no-renames", commit, "--")
    for path in converted.difference(changed):
        shutil.copyfile(top / path, checkout / path)


def _differ_in_line_endings(one: Path, other: Path) -> bool:
    """Return whether two regular files differ, and only in that one has CRLF where the other has LF."""
    for file in (one, other):
        if os.path.islink(file) or not os.path.isfile(file):
            return False
    if one.stat().st_size == other.stat().st_size:
        return False
    return one.read_bytes().replace(b"\r\n", b"\n") == other.read_bytes().replace(b"\r\n", b"\n")


def remote_url(folder: Path, remote: str = "origin") -> str | None:
    return git(folder, "config", "--get", f"remote.{remote}.url")


def github_repository(url: str | None) -> str | None:
    """Return OWNER/REPO from any form of a GitHub repository's URL, or None for another URL."""
    match = re.search(r"(?:^|[/@]|www\.)github\.com(?::\d+/|[:/]+)([\w.-]+/[\w.-]+)", url or "")
    return match[1].removesuffix(".git") if match else None
