"""The steps of a deploy, each of which can refuse before anything is pushed."""

from collections.abc import Iterator
from dataclasses import replace

from site_gen import addresses
from site_gen.deploy.branch import Branch
from site_gen.deploy.uncommitted import uncommitted
from site_gen.git import git
from site_gen.problems import SiteGenError, counted
from site_gen.publish.build import build
from site_gen.publish.config import load
from site_gen.publish.options import destination_of
from site_gen.publish.order import Order
from site_gen.verify.verify import verify


def deploy(order: Order, should_verify: bool, allows_dirty: bool) -> Iterator[str]:
    config, _ = load(order.root)
    # The branch is fetched first, since its CNAME can decide where Colab links lead.
    branch = Branch.fetched(destination_of(config))
    stamp = build(replace(order, refresh_network=True))
    yield from stamp.summary
    if not allows_dirty and (paths := uncommitted(stamp)):
        listed = "".join(f"\n    {path}" for path in paths)
        raise SiteGenError(
            f"the site would hold changes that are not committed:{listed}\ncommit them, or pass --allow-dirty"
        )
    if should_verify:
        yield f"{counted(verify(order, (), built=stamp), 'demo')} verified."
    with order.lock():
        if not stamp.site_holds(may_be_edited=False):
            raise SiteGenError("the site has changed since it was built; deploy again")
        files = {address: stamp.site_dir / address for address in stamp.addresses}
        commit = branch.commit(
            files, f"Publish {git(order.root, 'rev-parse', '--short', 'HEAD') or 'the site'}"
        )
    if gone := [address for address in commit.removed if not addresses.is_for_pages_alone(address)]:
        yield "These addresses vanish. An entry that was renamed keeps its old one with 'former_keys'."
        yield from (f"    {addresses.url(address, config.site_url)}" for address in gone)
    yield branch.push(commit)
    if not config.site_url:
        yield "Set 'site_url' in mkdocs.yml, so that demo pages can offer 'uv run URL'."
