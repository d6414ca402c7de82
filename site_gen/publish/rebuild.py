"""A build that has work to do, and the stamp that lets the next one skip it."""

from dataclasses import replace
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from site_gen import layout, pipeline
from site_gen.cache import DiskCache, is_newer_than, stat_hash
from site_gen.publish import built_keys, site_folder, summary
from site_gen.publish.build_options import BuildOptions
from site_gen.publish.mkdocs.config import build_frames, load
from site_gen.publish.mkdocs.options import destination_of, settings_from
from site_gen.publish.mkdocs.sources import all_sources, commit_of_sources, is_self_contained
from site_gen.publish.provenance import Provenance
from site_gen.publish.stamp import Stamp
from site_gen.read.files import stem
from site_gen.run.environment.virtualenvs import records_in
from site_gen.run.process.preload import preload_for
from site_gen.run.runner import Runner, running


def rebuild(options: BuildOptions, cache: DiskCache) -> Stamp:
    """Run all steps of a build, write the site, and return its stamp.

    The stamp is saved in `cache` only if it can tell the next build reliably that nothing has changed.
    """
    root = options.root
    cache.set("stamp", None)
    # The start is taken from the file that was just written, since the disk's clock can lag behind ours.
    started_ns = (options.folder / "stamp").stat().st_ctime_ns
    config, plugin = load(root, site_dir=options.site_dir and str(options.site_dir))
    site_dir = Path(config.site_dir)
    settings = settings_from(config, plugin.config)
    site_folder.refuse_unlisted_files(site_dir)
    provenance = Provenance(root, site_dir)

    with running(root, options.progress, options.jobs, options.scheduler) as runner:
        rendered = pipeline.build(runner, settings, options.refresh)
    _remember_preload(runner, cache)
    _prune_caches(runner, settings.demos.folder)

    site = rendered.site
    frames = build_frames(site, config, plugin)
    contents = frames.filled(site, commit_of_sources(provenance, config, site))
    keys = frames.keys(site)
    up_to_date = set() if options.refresh else built_keys.up_to_date(site_dir, keys, cache)
    site_folder.replace(site_dir, contents, up_to_date)
    built_keys.remember(site_dir, keys, cache)

    warnings = plugin.markdown_extension.warnings
    sources = all_sources(config, rendered.dictionary)
    stamp = _stamp(rendered, runner, config, sources, site_dir, summary.of_unchanged(rendered, warnings))
    # A file that was saved during the build may or may not be in the site.
    if is_self_contained(config) and not options.scheduler and not is_newer_than(started_ns, *sources):
        cache.set("stamp", stamp)
    return replace(stamp, summary=summary.of_build(rendered, warnings))


def _stamp(
    rendered: pipeline.Rendered,
    runner: Runner,
    config: MkDocsConfig,
    sources: list[Path],
    site_dir: Path,
    summary_lines: tuple[str, ...],
) -> Stamp:
    """Return the stamp of a build whose site has just been written."""
    jobs = [run.job for run in runner.started.values()]
    watched = [*map(str, sources), *map(runner.cache.file_of, jobs)]
    if any(job.requirements for job in jobs):
        watched += map(str, records_in(runner.root / layout.ENVIRONMENTS))
    programs = frozenset(run.future.result().programs for run in runner.started.values())
    return Stamp(
        root=runner.root,
        sources=tuple(watched),
        sources_state=stat_hash(*watched),
        programs=programs - {""},
        head=rendered.dictionary.history.head,
        destination=destination_of(config),
        colab_url=rendered.site.original.settings.colab_url,
        site_dir=site_dir,
        site_state=stat_hash(site_dir),
        summary=summary_lines,
    )


def _remember_preload(runner: Runner, cache: DiskCache) -> None:
    """Store what a demo of this build imports, since the next build is likely to run the same demo."""
    ran = [run.job for run in runner.started.values() if not run.was_reused]
    if ran:
        cache.set("preload", preload_for(ran[0]))


def _prune_caches(runner: Runner, demos_dir: str) -> None:
    """Delete old results, and all that is cached for demos whose scripts no longer exist."""
    root = runner.root
    if (root / layout.RESULTS).is_symlink():  # A checkout only borrows the working tree's caches.
        return
    runner.cache.prune([run.job for run in runner.started.values()])
    demo_names = set(map(stem, layout.paths_under(root / demos_dir)))

    def belongs_to_a_demo(cached_name: str) -> bool:
        demo_name, _, _ = cached_name.partition("/")
        return demo_name in demo_names

    for folder in (layout.RESULTS, layout.VERIFIED, layout.AUDITS):
        DiskCache(root / folder).keep_only(belongs_to_a_demo)
