"""A build that has work to do, and the stamp that lets the next one skip it."""

from dataclasses import replace
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from site_gen import layout, pipeline
from site_gen.cache import DiskCache, is_newer_than, stat_hash
from site_gen.publish import built_keys, site_folder, summary
from site_gen.publish.build_options import BuildOptions
from site_gen.publish.mkdocs.config import build_frames, load
from site_gen.publish.mkdocs.frames import Frames
from site_gen.publish.mkdocs.options import destination_of, settings_from
from site_gen.publish.mkdocs.sources import all_sources, commit_of_sources, is_self_contained
from site_gen.publish.provenance import Provenance
from site_gen.publish.stamp import Stamp
from site_gen.read.files import stem
from site_gen.render.model import Settings
from site_gen.render.site import Site
from site_gen.run.environment.virtualenvs import virtualenv_config_files
from site_gen.run.process.preload import preload_for
from site_gen.run.runner import Runner, open_runner


def rebuild(options: BuildOptions, cache: DiskCache) -> Stamp:
    """Run all steps of a build, write the site, and return its stamp.

    The stamp is also saved in `cache`, if it can tell the next build reliably that nothing has changed.
    The saved stamp has the summary for that later build, and the returned one has this build's.
    """
    root = options.root
    started_ns = _invalidate_stamp(cache)
    site_dir_override = str(options.site_dir) if options.site_dir else None
    config, plugin = load(root, site_dir=site_dir_override)
    settings = settings_from(config, plugin.config)
    site_dir = Path(config.site_dir)
    site_folder.refuse_unlisted_files(site_dir)
    provenance = Provenance(root, site_dir)

    rendered, runner = _run_pipeline(options, settings, cache)
    frames = build_frames(rendered.site, config, plugin)
    commit = commit_of_sources(provenance, config, rendered.site)
    _write_site(rendered.site, frames, commit, site_dir, cache, refresh=options.refresh)

    docs_warnings = plugin.markdown_extension.warnings
    sources = all_sources(config, rendered.dictionary)
    summary_if_unchanged = summary.of_unchanged(rendered, docs_warnings)
    stamp = _make_stamp(rendered, runner, config, sources, site_dir, summary_if_unchanged)
    if _is_stamp_reliable(options, config, sources, started_ns):
        cache.set("stamp", stamp)
    return replace(stamp, summary=summary.of_build(rendered, docs_warnings))


def _invalidate_stamp(cache: DiskCache) -> int:
    """Overwrite the last build's stamp, and return the current time in nanoseconds by the file system.

    The file system's clock can lag `time.time`, and the caller compares this time with those of files.
    """
    cache.set("stamp", None)
    stamp_file = cache.folder / "stamp"
    return stamp_file.stat().st_ctime_ns


def _run_pipeline(
    options: BuildOptions, settings: Settings, cache: DiskCache
) -> tuple[pipeline.Rendered, Runner]:
    """Read, run and render the dictionary, and update the caches. Return the result and the closed runner."""
    with open_runner(options.root, options.progress, options.jobs, options.scheduler) as runner:
        rendered = pipeline.build(runner, settings, options.refresh)
    _remember_preload(runner, cache)
    _prune_caches(runner, settings.demos.folder)
    return rendered, runner


def _is_stamp_reliable(
    options: BuildOptions, config: MkDocsConfig, sources: list[Path], started_ns: int
) -> bool:
    """Return whether a stamp of the sources as they are now covers all that the site was made from."""
    if not is_self_contained(config):
        return False
    if options.scheduler:  # The demos ran on a cluster, and a stamp cannot tell what changes there.
        return False
    # A file that was saved during the build may or may not be in the site.
    return not is_newer_than(started_ns, *sources)


def _write_site(
    site: Site, frames: Frames, commit: str | None, site_dir: Path, cache: DiskCache, refresh: bool
) -> None:
    """Write the site into its folder, by filling the `frames` that MkDocs has themed.

    A file's key is a hash of all that it is made from, its frame included. A file that still has its key
    from the last build is made again only with `refresh`.
    """
    keys_by_address = frames.keys(site)
    if refresh:
        addresses_to_skip = set()
    else:
        addresses_to_skip = built_keys.up_to_date(site_dir, keys_by_address, cache)
    contents = frames.site_contents(site, commit)
    site_folder.replace(site_dir, contents, addresses_to_skip)
    built_keys.remember(site_dir, keys_by_address, cache)


def _make_stamp(
    rendered: pipeline.Rendered,
    runner: Runner,
    config: MkDocsConfig,
    sources: list[Path],
    site_dir: Path,
    summary_lines: tuple[str, ...],
) -> Stamp:
    """Return the stamp of a build whose site has just been written."""
    watched_paths = [str(source) for source in sources] + _files_behind_results(runner)
    results = [run.future.result() for run in runner.runs_by_key.values()]
    programs_hashes = {result.programs_hash for result in results if result.programs_hash}
    return Stamp(
        root=runner.root,
        sources=tuple(watched_paths),
        sources_state=stat_hash(*watched_paths),
        programs_hashes=frozenset(programs_hashes),
        head=rendered.dictionary.history.head,
        destination=destination_of(config),
        colab_url=rendered.site.original.settings.colab_url,
        site_dir=site_dir,
        site_state=stat_hash(site_dir),
        summary=summary_lines,
    )


def _files_behind_results(runner: Runner) -> list[str]:
    """Return the files that change when a demo's cached result, or a virtual environment, is made again."""
    jobs = [run.job for run in runner.runs_by_key.values()]
    files = [runner.cache.file_of(job) for job in jobs]
    uses_virtual_environments = any(job.requirements for job in jobs)
    if uses_virtual_environments:
        config_files = virtualenv_config_files(runner.root / layout.ENVIRONMENTS)
        files += [str(file) for file in config_files]
    return files


def _remember_preload(runner: Runner, cache: DiskCache) -> None:
    """Store the imports of the first demo that had to run, since the next build will probably run it too."""
    jobs_that_ran = [run.job for run in runner.runs_by_key.values() if not run.was_reused]
    if jobs_that_ran:
        cache.set("preload", preload_for(jobs_that_ran[0]))


def _prune_caches(runner: Runner, demos_dir: str) -> None:
    """Delete old results, and all that is cached for demos whose scripts no longer exist."""
    root = runner.root
    # A temporary checkout links to the caches of the working tree, whose demos may still need them.
    if (root / layout.RESULTS).is_symlink():
        return
    current_jobs = [run.job for run in runner.runs_by_key.values()]
    runner.cache.prune(current_jobs)
    _forget_deleted_demos(root, demos_dir)


def _forget_deleted_demos(root: Path, demos_dir: str) -> None:
    """Delete the cached results and verdicts of the demos whose scripts no longer exist."""
    demo_names = {stem(path) for path in layout.paths_under(root / demos_dir)}

    def belongs_to_a_demo(cached_name: str) -> bool:
        demo_name, _, _ = cached_name.partition("/")  # Each value lies in a folder named after its demo.
        return demo_name in demo_names

    for folder in (layout.RESULTS, layout.VERIFIED, layout.AUDITS):
        DiskCache(root / folder).keep_only(belongs_to_a_demo)
