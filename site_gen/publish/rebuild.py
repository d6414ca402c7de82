"""A build that has work to do, and the stamp that lets the next one skip it."""

from dataclasses import replace
from pathlib import Path

from site_gen import layout, pipeline
from site_gen.disk_state import is_newer_than, state_of
from site_gen.publish import closing_lines, site_folder
from site_gen.publish.config import is_self_contained, load, theme_sources, themed
from site_gen.publish.options import destination_of, settings_from
from site_gen.publish.order import Order
from site_gen.publish.stamp import Stamp
from site_gen.read.files import stem
from site_gen.run.environments import records_in
from site_gen.run.runner import running
from site_gen.store import Store


def rebuild(order: Order, stamps: Store) -> Stamp:
    root = order.root
    stamps.set("stamp", None)
    # The start is taken from the file that was just written, since the disk's clock can lag behind ours.
    started_ns = (order.folder / "stamp").stat().st_ctime_ns
    config, plugin = load(root, site_dir=order.site_dir and str(order.site_dir))
    site_dir, settings = Path(config.site_dir), settings_from(config, plugin.config)
    site_folder.own_files(site_dir)  # A folder with other files is refused before any demo runs.

    with running(root, order.progress, order.jobs, order.scheduler) as runner:
        made = pipeline.make(runner, settings, refresh_network=order.refresh_network)
    jobs = [run.job for run in runner.started.values()]
    if not (root / layout.RESULTS).is_symlink():  # A checkout only borrows the working tree's caches.
        runner.stored.prune(jobs)
        _forget_deleted_demos(root)
    files = themed(made.site, config, plugin).filled(made.site)
    site_folder.replace(site_dir, files)

    own_sources = (root / name for name in layout.SOURCES)
    sources = tuple(dict.fromkeys([*own_sources, *theme_sources(config), *made.dictionary.other_sources]))
    environments = records_in(root / layout.ENVIRONMENTS) if any(job.needs for job in jobs) else []
    with_results = (*map(str, [*sources, *environments]), *map(runner.stored.file_of, jobs))
    stamp = Stamp(
        root=root,
        sources=with_results,
        sources_state=state_of(*with_results),
        programs=frozenset(run.future.result().programs for run in runner.started.values()) - {""},
        head=made.dictionary.history.head,
        destination=destination_of(config),
        colab_url=settings.colab_url,
        site_dir=site_dir,
        site_state=state_of(site_dir),
        summary=closing_lines.of_unchanged(made, plugin.additions.warnings),
    )
    # A file that was saved during the build may or may not be in the site.
    if is_self_contained(config) and not order.scheduler and not is_newer_than(started_ns, *sources):
        stamps.set("stamp", stamp)
    return replace(stamp, summary=closing_lines.of_build(made, plugin.additions.warnings))


def _forget_deleted_demos(root: Path) -> None:
    names = set(map(stem, layout.paths_under(root / layout.DEMOS)))
    for folder in (layout.RESULTS, layout.VERIFIED, layout.AUDITS, layout.SCRIPTS, layout.HIGHLIGHTED):
        Store(root / folder).keep_only(lambda name: name.partition("/")[0] in names)
