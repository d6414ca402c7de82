"""The steps of a deploy, each of which can refuse before anything is pushed."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from site_gen import addresses
from site_gen.cache import stat_hash
from site_gen.deploy.branch import Branch
from site_gen.deploy.committed import require_committed
from site_gen.git import commit_of
from site_gen.problems import SiteGenError, counted, indented_list
from site_gen.publish import site_folder
from site_gen.publish.build import build
from site_gen.publish.build_options import BuildOptions
from site_gen.publish.mkdocs.config import load_for_deploy
from site_gen.publish.mkdocs.options import destination_of
from site_gen.verify.verify import verify

MOST_LISTED = 10  # Of the addresses that vanish from one folder, at most this many are listed.


@dataclass(frozen=True)
class DeployFlags:
    """The flags of `site-gen deploy`."""

    built: bool
    no_verify: bool
    allow_dirty: bool
    allow_rollback: bool
    adopt: bool


def deploy(options: BuildOptions, flags: DeployFlags) -> Iterator[str]:
    """Publish the site, and yield lines for the user."""
    config = load_for_deploy(options.root)
    site_dir = Path(config.site_dir)
    # The branch is fetched first, since its CNAME can decide where Colab links lead.
    branch = Branch.fetched(destination_of(config))
    if not flags.allow_rollback:
        branch.refuse_rollback()
    if flags.built:
        checked_state = stat_hash(site_dir)
    else:
        checked_state = yield from _build_and_check(options, flags)
    with options.lock():
        if stat_hash(site_dir) != checked_state:
            raise SiteGenError("the site has changed since it was built; deploy again")
        files = _built_files(site_dir)
        _require_built_from_head(options.root, site_dir, flags)
        commit = branch.commit(files)
    if commit.replaced:
        listed = indented_list(commit.replaced, most=len(commit.replaced))
        if not flags.adopt:
            raise SiteGenError(
                "the site would replace or delete files that someone else wrote or edited on the branch:"
                f"{listed}\ncopy what you want to keep into the sources; "
                f"'git log -p {branch.destination.ref}' shows the edits\n"
                "pass --adopt to replace the rest, or give 'site_url' a subfolder to keep it"
            )
        yield f"Taking over these files on the branch:{listed}"
    gone = [address for address in commit.removed if not addresses.is_internal(address)]
    if gone:
        yield "These addresses vanish. An entry that was renamed keeps its old one with 'former_keys'."
        yield from _grouped(gone, config.site_url)
    yield branch.push(commit)
    if not config.site_url:
        yield "Set 'site_url' in mkdocs.yml, so that demo pages can offer 'uv run URL'."


def _grouped(gone: list[str], site_url: str | None) -> Iterator[str]:
    """Yield a line for each address, or one line for all in a top folder that has many."""
    for folder, group in groupby(sorted(gone), _top_folder):
        paths = list(group)
        if len(paths) <= MOST_LISTED:
            for address in paths:
                yield f"    {addresses.url(address, site_url)}"
        else:
            names = [path.removeprefix(folder) for path in paths]
            shortest_names = sorted(names, key=len)[:3]
            examples = ", ".join(shortest_names)
            yield f"    {addresses.url(folder, site_url)}: {len(paths):,} addresses, such as {examples}"


def _top_folder(address: str) -> str:
    """Return an address up to and with its first slash, or all of it if it has none."""
    name, slash, _ = address.partition("/")
    return name + slash


def _build_and_check(options: BuildOptions, flags: DeployFlags) -> Generator[str, None, str]:
    """Build and verify the site. Yield lines for the user, and return the state of the site's folder."""
    stamp = build(replace(options, refresh=True))
    yield from stamp.summary
    with options.lock():
        if not flags.allow_dirty:
            require_committed(options, stamp.site_dir)
        state = stat_hash(stamp.site_dir)
    if not flags.no_verify:
        demo_count = verify(options, names=(), built=stamp)
        yield f"{counted(demo_count, 'demo')} verified."
    return state


def _require_built_from_head(root: Path, site_dir: Path, flags: DeployFlags) -> None:
    """Raise an error if the site's list names another commit than HEAD or, with --built, names none."""
    _, commit = site_folder.last_build(site_dir)
    if commit and commit != commit_of(root, "HEAD"):
        raise SiteGenError(f"{site_dir.name}/ was built from another commit than HEAD; run 'site-gen build'")
    # Without --built, the site was compared with a build of HEAD, which is the more exact test.
    if flags.built and not commit and not flags.allow_dirty:
        raise SiteGenError(
            f"{site_dir.name}/ was built while its sources were not all committed; commit or remove what "
            "'git status --ignored' shows among them and run 'site-gen build', or pass --allow-dirty"
        )


def _built_files(site_dir: Path) -> dict[str, bytes]:
    """Return the content of each file that the last build wrote."""
    listed, _ = site_folder.last_build(site_dir)
    is_whole = listed is not None and listed == site_folder.own_files(site_dir)
    paths = listed or set()
    # A link is refused, since a site that comes from another job could use one to publish this job's files.
    if not is_whole or any((site_dir / path).is_symlink() for path in paths):
        raise SiteGenError(f"{site_dir.name}/ does not hold a whole site; run 'site-gen build'")
    return {path: (site_dir / path).read_bytes() for path in paths}
