"""A build that has work to do, and the stamp that lets the next one skip it."""

from dataclasses import replace
from pathlib import Path

from site_gen import layout, pipeline
from site_gen.cache import DiskCache, is_newer_than, stat_hash
from site_gen.publish import site_folder, summary
from site_gen.publish.build_options import BuildOptions
from site_gen.publish.mkdocs.config import build_frames, load
from site_gen.publish.mkdocs.options import destination_of, settings_from
from site_gen.publish.mkdocs.sources import all_sources, commit_of_sources, is_self_contained
from site_gen.publish.provenance import Provenance
from site_gen.publish.stamp import Stamp
from site_gen.read.files import stem
from site_gen.run.environment.virtualenvs import records_in
from site_gen.run.process.preload import preload_for
from site_gen.run.runner import running


def rebuild(options: BuildOptions, stamps: DiskCache) -> Stamp:
    """Run all steps of a build, write the site, and return its stamp.

    The stamp is saved in `stamps` only if it can tell the next build reliably that nothing has changed.
    """
    root = options.root
    stamps.set("stamp", None)
    # The start is taken from the file that was just written, since the disk's clock can lag behind ours.
    started_ns = (options.folder / "stamp").stat().st_ctime_ns
    config, plugin = load(root, site_dir=options.site_dir and str(options.site_dir))
    site_dir, settings = Path(config.site_dir), settings_from(config, plugin.config)
    # Other people's files are refused before any demo runs. If the folder has no list, the refusal waits for
    # the new site, since only that tells which files would be deleted.
    listed, _ = site_folder.last_build(site_dir)
    if listed is not None:
        site_folder.own_files(site_dir)
    provenance = Provenance(root, site_dir)

    with running(root, options.progress, options.jobs, options.scheduler) as runner:
        rendered = pipeline.make(runner, settings, None, options.refresh_network, options.import_trial)
    jobs = [run.job for run in runner.started.values()]
    if ran := [run.job for run in runner.started.values() if not run.was_reused]:
        stamps.set("preload", preload_for(ran[0]))
    if not (root / layout.RESULTS).is_symlink():  # A checkout only borrows the working tree's caches.
        runner.cache.prune(jobs)
        _forget_deleted_demos(root, settings.demos.folder)
    frames = build_frames(rendered.site, config, plugin)
    commit = commit_of_sources(provenance, config, rendered.site)
    site_folder.replace(site_dir, frames.filled(rendered.site, commit))

    sources = all_sources(config, rendered.dictionary)
    environments = records_in(root / layout.ENVIRONMENTS) if any(job.requirements for job in jobs) else []
    with_results = (*map(str, [*sources, *environments]), *map(runner.cache.file_of, jobs))
    stamp = Stamp(
        root=root,
        sources=with_results,
        sources_state=stat_hash(*with_results),
        programs=frozenset(run.future.result().programs for run in runner.started.values()) - {""},
        head=rendered.dictionary.history.head,
        destination=destination_of(config),
        colab_url=settings.colab_url,
        site_dir=site_dir,
        site_state=stat_hash(site_dir),
        summary=summary.of_unchanged(rendered, plugin.markdown_extension.warnings),
    )
    # A file that was saved during the build may or may not be in the site.
    if is_self_contained(config) and not options.scheduler and not is_newer_than(started_ns, *sources):
        stamps.set("stamp", stamp)
    return replace(stamp, summary=summary.of_build(rendered, plugin.markdown_extension.warnings))


def _forget_deleted_demos(root: Path, demos_dir: str) -> None:
    """Delete all that is cached for demos whose scripts no longer exist."""
    names = set(map(stem, layout.paths_under(root / demos_dir)))
    for folder in (
        layout.RESULTS,
        layout.VERIFIED,
        layout.AUDITS,
        layout.SCRIPTS,
        layout.DEMO_HTML,
    ):
        DiskCache(root / folder).keep_only(lambda name: name.partition("/")[0] in names)
