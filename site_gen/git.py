"""Asking git about a folder."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from site_gen.problems import SiteGenError

# These variables carry settings, such as credentials. Git too keeps them when it enters another repository.
SETTINGS_VARIABLES = {"GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT"}
# For example, `https://github.com/me/book`, `git@github.com:me/book.git` or `ssh://github.com:22/me/book`.
GITHUB_URL = re.compile(r"(?:^|[/@]|www\.)github\.com(?::\d+/|[:/]+)(?P<repository>[\w.-]+/[\w.-]+)")


class GitError(SiteGenError):
    """An error that says that git failed or is not installed."""


class _GitTreeEntry(NamedTuple):
    """A file or submodule of a commit."""

    kind: str  # This is "blob" for a file, and "commit" for a submodule.
    object_id: str
    path: str


def environment_without_repository() -> dict[str, str]:
    """Return this process's environment, without the variables that tie git to one repository.

    Git gives its hooks variables such as GIT_INDEX_FILE. With those, a command that is meant for a temporary
    checkout would overwrite the user's own index or files.
    """
    repository_variables = _repository_variables()
    return {name: value for name, value in os.environ.items() if name not in repository_variables}


@cache
def _repository_variables() -> set[str]:
    """Return the names of the variables that tell the installed git where a repository's parts are."""
    process = subprocess.run(["git", "rev-parse", "--local-env-vars"], capture_output=True, text=True)
    if process.returncode != 0:
        raise GitError(f"git rev-parse failed: {process.stderr.strip()}")
    # Git's list also has the variables that carry settings, such as credentials, which suit any repository.
    return set(process.stdout.split()) - SETTINGS_VARIABLES


def run_git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    """Run git in a folder and return its output, or raise `GitError`. `given` is its standard input."""
    if not shutil.which("git"):
        raise GitError("this needs git, which is not installed")
    # An optional lock, which `git status` takes, could make a commit fail that the user starts meanwhile.
    command = ["git", "--no-optional-locks", "-C", str(folder), *arguments]
    process = subprocess.run(command, input=given, capture_output=True, env=environment_without_repository())
    if process.returncode != 0:
        subcommand = arguments[0]
        error_text = process.stderr.decode(errors="replace").strip()
        raise GitError(f"git {subcommand} failed: {error_text}")
    return process.stdout


def git(folder: Path, *arguments: str) -> str | None:
    """Run git in a folder and return its stripped output, or None if git fails or is not installed."""
    try:
        return os.fsdecode(run_git(folder, *arguments)).strip()
    except GitError:
        return None


def git_paths(folder: Path, command: str, *arguments: str) -> list[str]:
    """Run a git command with `-z`, and return the paths or records that it lists."""
    output = os.fsdecode(run_git(folder, command, "-z", *arguments))
    # With -z, git ends each record with a NUL, so the piece after the last one is empty.
    return output.split("\0")[:-1]


def _list_tree(folder: Path, commit: str) -> Iterator[_GitTreeEntry]:
    """Yield each file and submodule of a commit, with its path from the top of the repository."""
    for record in git_paths(folder, "ls-tree", "-r", "--full-tree", commit):
        # A record looks like `100644 blob 5e1c3...<TAB>entries/gd.yaml`.
        description, path = record.split("\t", maxsplit=1)
        _mode, kind, object_id = description.split()
        yield _GitTreeEntry(kind, object_id, path)


def blob_ids(folder: Path, commit: str) -> dict[str, str]:
    """Return git's id of each file in a commit, keyed by the file's path."""
    return {tree_entry.path: tree_entry.object_id for tree_entry in _list_tree(folder, commit)}


def blob_ids_in_subfolder(
    blob_id_by_path: Mapping[str, str], subfolder: str, relative_paths: Iterable[str]
) -> dict[str, str]:
    """Return the ids of some files in a subfolder of a commit, keyed by their paths from that subfolder.

    `subfolder` is "" or ends in a slash. A path at which the commit has no file is left out.
    """
    blob_id_by_relative_path = {}
    for relative_path in relative_paths:
        path = subfolder + relative_path
        if path in blob_id_by_path:
            blob_id_by_relative_path[relative_path] = blob_id_by_path[path]
    return blob_id_by_relative_path


def top_of(folder: Path) -> Path:
    """Return the top folder of the working tree that holds this folder."""
    output = os.fsdecode(run_git(folder, "rev-parse", "--show-toplevel"))
    return Path(output.removesuffix("\n")).resolve()


def commit_of(folder: Path, revision: str) -> str | None:
    """Return the id of the commit that a revision names, or None if git knows no such commit."""
    as_commit = revision + "^{commit}"  # This suffix has git follow a tag, and refuse what is no commit.
    return git(folder, "rev-parse", "--verify", "--end-of-options", as_commit)


@contextmanager
def temporary_checkout(folder: Path, commit: str) -> Iterator[Path]:
    """Check out a commit of `folder`'s repository temporarily, and yield where `folder` is in that checkout.

    The checkout is a git worktree, so it has the repository's history, remotes and LFS files.
    """
    top = top_of(folder)
    with TemporaryDirectory(prefix="site-gen-") as temporary_folder, ExitStack() as cleanup:
        checkout = Path(temporary_folder).resolve() / top.name
        _add_worktree(top, commit, checkout, cleanup)
        path_in_repository = folder.resolve().relative_to(top)
        yield checkout / path_in_repository


def _add_worktree(repository: Path, commit: str, checkout: Path, cleanup: ExitStack) -> None:
    """Check out a commit of a repository into the folder `checkout`, without using the network.

    Each initialized submodule is checked out too. `cleanup` removes the worktrees when it closes.
    """
    run_git(repository, "worktree", "add", "--detach", "--no-checkout", str(checkout), commit)
    cleanup.callback(_remove_worktree, repository, checkout)
    # `read-tree` writes the files, since a checkout would run the post-checkout hook and might be sparse.
    run_git(checkout, "read-tree", "--reset", "-u", "--no-sparse-checkout", "--no-recurse-submodules", commit)
    _copy_line_endings(repository, commit, checkout)

    for path, submodule_commit in _submodules_of(checkout, commit):
        submodule = repository / path
        is_initialized = (submodule / ".git").exists()
        if not is_initialized:
            continue
        is_commit_fetched = bool(commit_of(submodule, submodule_commit))
        if not is_commit_fetched:
            raise GitError(f"the submodule {path} lacks the commit {submodule_commit}; run 'git fetch' in it")
        _add_worktree(submodule, submodule_commit, checkout / path, cleanup)


def _remove_worktree(repository: Path, checkout: Path) -> None:
    """Remove a repository's worktree. A failure of git is ignored."""
    git(repository, "worktree", "remove", "--force", str(checkout))


def _submodules_of(folder: Path, commit: str) -> Iterator[tuple[str, str]]:
    """Yield the path of each submodule of a commit, with the submodule's own commit."""
    for tree_entry in _list_tree(folder, commit):
        is_submodule = tree_entry.kind == "commit"
        if is_submodule:
            yield tree_entry.path, tree_entry.object_id


def _copy_line_endings(working_tree: Path, commit: str, checkout: Path) -> None:
    """Give the files of a fresh checkout of `commit` the line endings that they have in the user's tree.

    They can differ, since git converts line endings for `core.autocrlf` or an `eol` attribute. A file that
    the user has edited since the commit is left alone.
    """
    paths = git_paths(checkout, "ls-files")
    converted_paths = {
        path for path in paths if _differ_only_in_line_endings(working_tree / path, checkout / path)
    }
    if not converted_paths:
        return
    edited_paths = git_paths(working_tree, "diff", "--name-only", "--no-renames", commit, "--")
    for path in converted_paths.difference(edited_paths):
        shutil.copyfile(working_tree / path, checkout / path)


def _differ_only_in_line_endings(first_file: Path, second_file: Path) -> bool:
    """Return whether two regular files differ, and only in that one has CRLF where the other has LF."""
    for file in (first_file, second_file):
        if os.path.islink(file) or not os.path.isfile(file):
            return False
    # Converting line endings changes a file's size, so most files need not be read.
    if first_file.stat().st_size == second_file.stat().st_size:
        return False
    first_with_lf = first_file.read_bytes().replace(b"\r\n", b"\n")
    second_with_lf = second_file.read_bytes().replace(b"\r\n", b"\n")
    return first_with_lf == second_with_lf


def remote_url(folder: Path, remote: str = "origin") -> str | None:
    return git(folder, "config", "--get", f"remote.{remote}.url")


def github_repository(url: str | None) -> str | None:
    """Return OWNER/REPO from any form of a GitHub repository's URL, or None for another URL."""
    match = GITHUB_URL.search(url or "")
    if not match:
        return None
    return match["repository"].removesuffix(".git")
