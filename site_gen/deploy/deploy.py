"""The steps of a deploy, each of which can refuse before anything is pushed."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from site_gen import addresses
from site_gen.cache import stat_hash
from site_gen.deploy.branch import Branch, Commit
from site_gen.deploy.committed import require_committed
from site_gen.git import commit_of
from site_gen.problems import SiteGenError, count_with_noun, indented_list
from site_gen.publish import site_folder
from site_gen.publish.build import build
from site_gen.publish.build_options import BuildOptions
from site_gen.publish.mkdocs.config import load_for_deploy
from site_gen.publish.mkdocs.options import destination_of
from site_gen.verify.verify import verify

MAX_LISTED_ADDRESSES = 10  # Of the addresses that vanish from one folder, at most this many are listed.
EXAMPLE_COUNT = 3  # Of a folder that has more, this many are named as examples.


@dataclass(frozen=True)
class DeployFlags:
    """The flags of `site-gen deploy`."""

    built: bool  # Push the site as it was built, and run nothing.
    no_verify: bool  # Do not run the downloads first.
    allow_dirty: bool  # Publish what is not committed too.
    allow_rollback: bool  # Publish even from a commit that is older than the last deploy's.
    adopt: bool  # Take over other people's files on the branch.


def deploy(options: BuildOptions, flags: DeployFlags) -> Iterator[str]:
    """Publish the site, and yield lines for the user."""
    config = load_for_deploy(options.root)
    site_dir = Path(config.site_dir)
    # The branch is fetched before the build, since the site's Colab links depend on the domain in its CNAME.
    branch = Branch.fetch(destination_of(config))
    if not flags.allow_rollback:
        branch.refuse_rollback()

    if flags.built:  # With --built, the site is published as an earlier build left it.
        site_hash = stat_hash(site_dir)
    else:
        site_hash = yield from _build_and_check(options, flags)

    with options.lock():
        # Another build may have written the site while the lock was not held.
        if stat_hash(site_dir) != site_hash:
            raise SiteGenError("the site has changed since it was built; deploy again")
        files = _built_files(site_dir)
        _require_built_from_head(options.root, site_dir, flags)
        commit = branch.commit(files)

    yield from _check_overwritten_files(commit, branch, may_overwrite=flags.adopt)
    vanishing_addresses = [
        address for address in commit.removed_addresses if not addresses.is_internal(address)
    ]
    if vanishing_addresses:
        yield "These addresses vanish. An entry that was renamed keeps its old one with 'former_keys'."
        yield from _address_lines(vanishing_addresses, config.site_url)

    yield branch.push(commit)
    if not config.site_url:
        yield "Set 'site_url' in mkdocs.yml, so that demo pages can offer 'uv run URL'."


def _check_overwritten_files(commit: Commit, branch: Branch, may_overwrite: bool) -> Iterator[str]:
    """Yield a list of other people's files that the commit overwrites, or raise an error if it may not."""
    paths = commit.overwritten_paths
    if not paths:
        return
    path_list = indented_list(paths, most=len(paths))
    if not may_overwrite:
        raise SiteGenError(
            "the site would replace or delete files that someone else wrote or edited on the branch:"
            f"{path_list}\ncopy what you want to keep into the sources; "
            f"'git log -p {branch.destination.ref}' shows the edits\n"
            "pass --adopt to replace the rest, or give 'site_url' a subfolder to keep it"
        )
    yield f"Taking over these files on the branch:{path_list}"


def _address_lines(all_addresses: list[str], site_url: str | None) -> Iterator[str]:
    """Yield a line with the URL of each address, or one line for all in a top folder that has many."""
    for folder, group in groupby(sorted(all_addresses), key=_top_folder):
        folder_addresses = list(group)
        if len(folder_addresses) <= MAX_LISTED_ADDRESSES:
            for address in folder_addresses:
                yield f"    {addresses.url(address, site_url)}"
        else:
            names = [address.removeprefix(folder) for address in folder_addresses]
            shortest_names = sorted(names, key=len)[:EXAMPLE_COUNT]
            examples = ", ".join(shortest_names)
            folder_url = addresses.url(folder, site_url)
            yield f"    {folder_url}: {len(folder_addresses):,} addresses, such as {examples}"


def _top_folder(address: str) -> str:
    """Return "terms/" for an address such as "terms/gd.html", or the whole address if it has no slash."""
    name, slash, _ = address.partition("/")
    return name + slash


def _build_and_check(options: BuildOptions, flags: DeployFlags) -> Generator[str, None, str]:
    """Build and verify the site. Yield lines for the user, and return the `stat_hash` of its folder."""
    finished_build = build(replace(options, refresh=True))
    yield from finished_build.summary

    # The lock keeps other builds out of the site's folder, so that the hash is that of the checked site.
    with options.lock():
        if not flags.allow_dirty:
            require_committed(options, finished_build.site_dir)
        # The caller compares this hash later, to notice a build that writes the site during `verify`.
        site_hash = stat_hash(finished_build.site_dir)

    if not flags.no_verify:
        demo_count = verify(options, names=(), built=finished_build)  # Without names, all demos are verified.
        yield f"{count_with_noun(demo_count, 'demo')} verified."
    return site_hash


def _require_built_from_head(root: Path, site_dir: Path, flags: DeployFlags) -> None:
    """Raise an error if the site was built from another commit than HEAD, or from uncommitted sources."""
    build_commit = site_folder.last_build(site_dir).commit
    if build_commit and build_commit != commit_of(root, "HEAD"):
        raise SiteGenError(f"{site_dir.name}/ was built from another commit than HEAD; run 'site-gen build'")

    publishes_earlier_build = flags.built
    # Only an earlier build has to be checked here, since a fresh one has been through `require_committed`.
    must_check_sources = publishes_earlier_build and not flags.allow_dirty
    # A build records its commit only if all of its sources were committed.
    had_uncommitted_sources = not build_commit
    if must_check_sources and had_uncommitted_sources:
        raise SiteGenError(
            f"{site_dir.name}/ was built while its sources were not all committed; commit or remove what "
            "'git status --ignored' shows among them and run 'site-gen build', or pass --allow-dirty"
        )


def _built_files(site_dir: Path) -> dict[str, bytes]:
    """Return the content of each file of the last build, by address. Raise an error if any is missing."""
    built_addresses, _commit = site_folder.last_build(site_dir)
    if built_addresses is None or not _has_all_files(site_dir, built_addresses):
        raise SiteGenError(f"{site_dir.name}/ does not hold a whole site; run 'site-gen build'")
    return {address: (site_dir / address).read_bytes() for address in built_addresses}


def _has_all_files(site_dir: Path, built_addresses: set[str]) -> bool:
    """Return whether a site's folder has each file that its build wrote, and none as a symbolic link."""
    if built_addresses != site_folder.own_files(site_dir):
        return False
    # The site may have been built by another CI job. A link in it could point to a private file on this
    # machine, which would then be published.
    return not any((site_dir / address).is_symlink() for address in built_addresses)
