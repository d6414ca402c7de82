"""Makes sure that the site to be deployed is the one that a fresh checkout of HEAD builds."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from site_gen import layout
from site_gen.git import commit_of, environment_without_repository, git
from site_gen.problems import SiteGenError, indented_list, last_lines
from site_gen.publish import site_folder
from site_gen.publish.build_options import BuildOptions
from site_gen.publish.checkout import dictionary_at
from site_gen.publish.provenance import IGNORED, uncommitted_files


def require_committed(options: BuildOptions, site_dir: Path) -> None:
    """Raise an error unless HEAD builds the site in `site_dir`. Afterwards that folder holds HEAD's build."""
    with _site_of_head(options, site_dir) as committed:
        if differing := _differences(site_dir, committed):
            # A hook may write the time or its own folder into the pages. What two checkouts disagree on
            # says nothing about the working tree.
            with _site_of_head(options, site_dir) as committed_again:
                unexplained = differing - _differences(committed, committed_again)
            # A page that always differs could hide an edit, so then no tracked file may be modified.
            if unexplained or _has_modified_files(options.root):
                reason = f"it differs in these addresses:{indented_list(sorted(differing), most=10)}"
                raise _refusal(options.root, site_dir, reason)
            files = site_folder.own_files(committed)
            site_folder.replace(site_dir, {address: (committed / address).read_bytes for address in files})


def _has_modified_files(root: Path) -> bool:
    """Return whether a tracked file differs from HEAD."""
    return bool(git(root, "status", "--porcelain", "--untracked-files=no"))


@contextmanager
def _site_of_head(options: BuildOptions, site_dir: Path) -> Iterator[Path]:
    """Build HEAD in a temporary checkout, and yield the folder of its site."""
    head = commit_of(options.root, "HEAD")
    if not head:
        raise _refusal(options.root, site_dir, "there is no commit yet")
    with dictionary_at(options.root, head) as root:
        # A process of its own has none of the modules that the working tree's hooks have imported.
        built = root / layout.BUILD / "site"
        command = [sys.executable, "-P", "-m", "site_gen", "build", "--site-dir", str(built)]
        if options.jobs:
            command += ["--jobs", str(options.jobs)]
        if options.scheduler:
            command += ["--scheduler", options.scheduler]
        variables = environment_without_repository()  # A hook or plugin may start git itself.
        done = subprocess.run(
            command, cwd=root, env=variables, capture_output=True, text=True, errors="replace"
        )
        if done.returncode:
            raise _refusal(
                options.root, site_dir, f"it does not build:{indented_list(last_lines(done.stderr))}"
            )
        yield built


def _differences(one: Path, other: Path) -> set[str]:
    """Return the addresses that only one of two sites has, or at which they have different bytes."""
    in_one = site_folder.own_files(one)
    in_other = site_folder.own_files(other)
    in_both = in_one & in_other
    in_only_one = in_one ^ in_other
    changed = {path for path in in_both if (one / path).read_bytes() != (other / path).read_bytes()}
    return (changed | in_only_one) - {site_folder.FILE_LIST}


def _refusal(root: Path, site_dir: Path, reason: str) -> SiteGenError:
    """Return the error which says that HEAD does not give this site, and lists the uncommitted files."""
    paths = _uncommitted(root, site_dir)
    listed = f"these files are not committed:{indented_list(paths)}\n" if paths else ""
    return SiteGenError(
        f"a fresh checkout of HEAD does not give the site that the working tree builds; {reason}\n"
        f"{listed}commit what the site needs, or pass --allow-dirty"
    )


def _uncommitted(root: Path, site_dir: Path) -> list[str]:
    """Return the modified, deleted and untracked files, and then the ignored ones, by paths from `root`."""
    paths = []
    for file in uncommitted_files(root):
        is_ignored_folder = file.status == IGNORED and file.path.is_dir()
        is_clutter = is_ignored_folder and layout.is_clutter(file.path.name)
        if not is_clutter and not file.path.is_relative_to(site_dir):
            paths.append(os.path.relpath(file.path, root))
    return paths
