"""A build by MkDocs, and the notes that let the next one do less."""

from dataclasses import replace
from pathlib import Path

from mkdocs.commands.build import build as mkdocs_build

from site_gen.disk_state import changed_since, state_of
from site_gen.git import remote_url
from site_gen.publish import summary, theme
from site_gen.publish.config import explained, frame_sources, is_self_contained, load
from site_gen.publish.order import Order
from site_gen.publish.outputs import Outputs
from site_gen.publish.staging import Staging
from site_gen.publish.stamp import Stamp, own_sources
from site_gen.render.templates import blaming_templates
from site_gen.run import executors
from site_gen.run.runner import Runner
from site_gen.store import Store


def rebuild(order: Order, notes: Store) -> Stamp:
    root, staging = order.root, Staging(order.folder / "staging")
    config, plugin = load(root, order.preview_url)
    site_dir = order.folder / "site" if order.preview_url else Path(config.site_dir)
    config.site_dir = str(staging.new)
    remote = config.remote_name, remote_url(root, config.remote_name)
    frame = frame_sources(config)
    sources = tuple(dict.fromkeys([*own_sources(root), *frame]))

    with executors.cluster(order.scheduler) if order.scheduler else executors.local(order.jobs) as executor:
        made = plugin.prepare(config, Runner(root, executor, order.progress, is_remote=bool(order.scheduler)))
    outputs = Outputs.of(made.site, state_of(*frame))
    site_state, earlier = notes.get("outputs") or (None, None)
    if earlier and site_state == state_of(site_dir) and staging.can_link_from(site_dir):
        plugin.unchanged = outputs.shared_with(earlier)
    with blaming_templates(root, theme.own_folders(config)), explained(root):
        mkdocs_build(config)
    staging.link_from(site_dir, plugin.unchanged)
    built_names = staging.swap_into(site_dir)

    stamp = Stamp(
        root=root,
        sources=sources,
        sources_state=state_of(*sources),
        results_state=made.runs.stored_state,
        opened=frozenset(pair for result in made.runs.results.values() for pair in result.provenance.opened),
        remote=remote,
        site_dir=site_dir,
        site_state=state_of(site_dir),
        built_names=built_names,
        summary=summary.of_unchanged(made),
    )
    # A file that was saved during the build may or may not be in the site.
    is_certain = is_self_contained(config) and not changed_since(staging.made_at_ns, *sources)
    notes.set("outputs", (stamp.site_state, outputs) if is_certain else None)
    notes.set("stamp", stamp if is_certain and not order.scheduler else None)
    return replace(stamp, summary=summary.of_build(made))
