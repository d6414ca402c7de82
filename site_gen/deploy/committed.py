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
from site_gen.publish.provenance import IGNORED, Uncommitted, uncommitted_files

MAX_LISTED_DIFFERENCES = 10


def require_committed(options: BuildOptions, site_dir: Path) -> None:
    """Raise an error unless HEAD builds the site in `site_dir`. Afterwards that folder holds HEAD's build."""
    with _site_of_head(options, site_dir) as head_site:
        differences = _differing_addresses(site_dir, head_site)
        if not differences:
            return

        # Some files differ in every build, such as a page into which a hook writes the time.
        # A second build of HEAD shows which files these are.
        with _site_of_head(options, site_dir) as second_head_site:
            unstable_addresses = _differing_addresses(head_site, second_head_site)
        unexplained_differences = differences - unstable_addresses
        # An uncommitted edit could hide in an unstable file, so modified sources are refused as well.
        if unexplained_differences or _has_modified_files(options.root):
            address_list = indented_list(sorted(differences), most=MAX_LISTED_DIFFERENCES)
            reason = f"it differs in these addresses:{address_list}"
            raise _not_committed_error(options.root, site_dir, reason)

        # Only the unstable files differ, and HEAD's versions of them cannot hold anything uncommitted.
        _copy_site(head_site, site_dir)


def _copy_site(source_dir: Path, target_dir: Path) -> None:
    """Replace the built files in one site's folder with those of another."""
    built_addresses = site_folder.own_files(source_dir)
    readers_by_address = {address: (source_dir / address).read_bytes for address in built_addresses}
    site_folder.replace(target_dir, readers_by_address)


def _has_modified_files(root: Path) -> bool:
    """Return whether a tracked file differs from HEAD."""
    return bool(git(root, "status", "--porcelain", "--untracked-files=no"))


@contextmanager
def _site_of_head(options: BuildOptions, site_dir: Path) -> Iterator[Path]:
    """Build HEAD in a temporary checkout, and yield the folder of its site.

    If that fails, raise an error that lists the uncommitted files, apart from the built ones in `site_dir`.
    """
    head = commit_of(options.root, "HEAD")
    if not head:
        raise _not_committed_error(options.root, site_dir, "there is no commit yet")

    with dictionary_at(options.root, head) as checkout_root:
        head_site = checkout_root / layout.BUILD / "site"
        # HEAD is built in a new process, since this one has imported the working tree's MkDocs hooks.
        process = subprocess.run(
            _build_command(options, head_site),
            cwd=checkout_root,
            env=environment_without_repository(),  # The MkDocs hooks and plugins may run git.
            capture_output=True,
            text=True,
            errors="replace",
        )
        if process.returncode != 0:
            error_lines = indented_list(last_lines(process.stderr))
            raise _not_committed_error(options.root, site_dir, f"it does not build:{error_lines}")
        yield head_site


def _build_command(options: BuildOptions, site_dir: Path) -> list[str]:
    """Return the command line of a `site-gen build` that writes into `site_dir`."""
    # With -P, Python imports no module from the working directory.
    command = [sys.executable, "-P", "-m", "site_gen", "build", "--site-dir", str(site_dir)]
    if options.jobs:
        command += ["--jobs", str(options.jobs)]
    if options.scheduler:
        command += ["--scheduler", options.scheduler]
    return command


def _differing_addresses(first_site: Path, second_site: Path) -> set[str]:
    """Return the addresses that only one of two sites has, or at which they have different bytes."""
    first_addresses = site_folder.own_files(first_site)
    second_addresses = site_folder.own_files(second_site)
    differences = first_addresses.symmetric_difference(second_addresses)
    for address in first_addresses & second_addresses:
        if (first_site / address).read_bytes() != (second_site / address).read_bytes():
            differences.add(address)
    # FILE_LIST may differ between equal sites, since it also records whether the sources were committed.
    return differences - {site_folder.FILE_LIST}


def _not_committed_error(root: Path, site_dir: Path, reason: str) -> SiteGenError:
    """Return the error which says that HEAD does not give this site, and lists the uncommitted files."""
    message = f"a fresh checkout of HEAD does not give the site that the working tree builds; {reason}\n"
    paths = _uncommitted_paths(root, site_dir)
    if paths:
        message += f"these files are not committed:{indented_list(paths)}\n"
    message += "commit what the site needs, or pass --allow-dirty"
    return SiteGenError(message)


def _uncommitted_paths(root: Path, site_dir: Path) -> list[str]:
    """Return the paths from `root` of the modified, deleted, untracked and ignored files.

    The built site in `site_dir` is left out, and so is clutter such as `__pycache__`.
    """
    paths = []
    for file in uncommitted_files(root):
        if _is_ignored_clutter_folder(file) or file.path.is_relative_to(site_dir):
            continue
        paths.append(os.path.relpath(file.path, root))
    return paths


def _is_ignored_clutter_folder(file: Uncommitted) -> bool:
    return file.status == IGNORED and file.path.is_dir() and layout.is_clutter(file.path.name)
