"""A build by MkDocs in a staging folder, which takes the site's place only once it is whole."""

import os
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mkdocs.commands.build import build as mkdocs_build

from site_gen import layout
from site_gen.publish import stamp, summary
from site_gen.publish.config import explained, is_self_contained, load
from site_gen.publish.order import Order
from site_gen.render import addresses
from site_gen.render.model import Page, Site
from site_gen.render.templates import blaming_templates
from site_gen.run import executors
from site_gen.run.runner import Runner
from site_gen.store import digest

Framed = dict[str, tuple[str, str]]  # by address: digests of what went into a page, and of what came out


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
    inputs = {address: _digest(page, made.site, frame) for address, page in made.site.pages.items()}
    if is_self_contained(config):
        plugin.unchanged = _unchanged(inputs, store.get("framed") or {}, site_dir)
    with blaming_templates(root), explained(root):
        mkdocs_build(config)
    _swap(staging / "new", site_dir, staging / "old")
    store.set("framed", {page: (inputs[page], digest((site_dir / page).read_bytes())) for page in inputs})

    sources = tuple(dict.fromkeys([*stamp.own_sources(root), *frame_sources]))
    result = stamp.Stamp(
        sources=sources,
        opened={
            path: known for r in made.runs.results.values() for path, known in r.provenance.opened.items()
        },
        remote_name=config.remote_name,
        before=stamp.state_of_sources(root, sources, config.remote_name),
        site_dir=str(site_dir),
        after=stamp.state([str(site_dir)]),
        summary=summary.of_unchanged(made),
    )
    # A file that was saved during the build may or may not be in the site.
    is_certain = (
        is_self_contained(config) and not order.scheduler and not stamp.changed_since(sources, started_ns)
    )
    store.set("stamp", result if is_certain else None)
    return replace(result, summary=summary.of_build(made))


def _digest(page: Page, site: Site, frame: str) -> str:
    return digest(page, page.html.encode(errors="replace"), site.menu, frame)


def _unchanged(inputs: dict[str, str], framed: Framed, site_dir: Path) -> dict[str, bytes]:
    found = {}
    for address, (went_in, came_out) in framed.items():
        if inputs.get(address) == went_in and address != addresses.HOME:  # which may link to any page
            with suppress(OSError):
                if digest(content := (site_dir / address).read_bytes()) == came_out:
                    found[address] = content
    return found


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
