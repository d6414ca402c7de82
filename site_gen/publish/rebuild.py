"""A build by MkDocs in a staging folder, which takes the site's place only once it is whole."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mkdocs.commands.build import build as mkdocs_build

from site_gen import layout
from site_gen.publish import stamp, summary
from site_gen.publish.config import explained, is_self_contained, load
from site_gen.publish.order import Order
from site_gen.publish.plugin import with_folders
from site_gen.render import addresses
from site_gen.render.model import Site
from site_gen.render.templates import blaming_templates
from site_gen.run import executors
from site_gen.run.runner import Runner
from site_gen.store import Store, digest


def rebuild(order: Order) -> stamp.Stamp:
    root, store, staging = order.root, order.store, order.folder / "staging"
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    started_ns = staging.stat().st_ctime_ns  # by the disk's own clock

    config, plugin = load(root, order.preview_url)
    site_dir = order.folder / "site" if order.preview_url else Path(config.site_dir)
    config.site_dir = str(staging / "new")
    frame_sources = [str(root / layout.CONFIG), str(root / layout.TEMPLATES), config.docs_dir, *config.watch]
    frame_sources += filter(None, [config.theme.custom_dir])
    frame = stamp.state(frame_sources)

    with executors.cluster(order.scheduler) if order.scheduler else executors.local(order.jobs) as executor:
        made = plugin.prepare(config, Runner(root, executor, order.progress, is_remote=bool(order.scheduler)))
    digests = dict(_digests(made.site, frame))
    if is_self_contained(config):
        plugin.unchanged = _unchanged(digests, store, site_dir)
    with blaming_templates(root), explained(root):
        mkdocs_build(config)
    for address, file in with_folders(staging / "new", plugin.unchanged):
        os.link(f"{site_dir}/{address}", file)
    _swap(staging / "new", site_dir, staging / "old")
    site_state = stamp.state([str(site_dir)])
    store.set("outputs", (site_state, digests))

    sources = tuple(dict.fromkeys([*stamp.own_sources(root), *frame_sources]))
    result = stamp.Stamp(
        sources=sources,
        opened={
            path: known for r in made.runs.results.values() for path, known in r.provenance.opened.items()
        },
        remote_name=config.remote_name,
        before=stamp.state_of_sources(root, sources, config.remote_name),
        site_dir=str(site_dir),
        after=site_state,
        summary=summary.of_unchanged(made),
    )
    # A file that was saved during the build may or may not be in the site.
    is_certain = (
        is_self_contained(config) and not order.scheduler and not stamp.changed_since(sources, started_ns)
    )
    store.set("stamp", result if is_certain else None)
    return replace(result, summary=summary.of_build(made))


def _digests(site: Site, frame: str) -> Iterator[tuple[str, str]]:
    """Of all that decides each output. The home page has none, since its introduction may link anywhere."""
    yield from ((address, digest(content)) for address, content in site.files.items())
    for address, page in site.pages.items():
        if address != addresses.HOME:
            yield address, digest(page, page.html.encode(errors="replace"), site.menu, frame)


def _unchanged(digests: dict[str, str], store: Store, site_dir: Path) -> set[str]:
    """The outputs that can be linked from the last site, if nobody has touched that."""
    site_state, earlier = store.get("outputs") or (None, {})
    if site_state != stamp.state([str(site_dir)]) or site_dir.stat().st_dev != store.folder.stat().st_dev:
        return set()
    return {address for address, _ in digests.items() & earlier.items()}


def _swap(new: Path, site: Path, old: Path) -> None:
    """The folder itself stays, for a server that runs in it; so do its hidden files, as under MkDocs."""
    site.mkdir(parents=True, exist_ok=True)
    old.mkdir()
    names = {*os.listdir(new), *(name for name in os.listdir(site) if not name.startswith("."))}
    for name in names:
        if os.path.lexists(site / name):
            shutil.move(site / name, old / name)
        if os.path.lexists(new / name):
            shutil.move(new / name, site / name)
    shutil.rmtree(old)
