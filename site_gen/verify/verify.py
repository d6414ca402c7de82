"""Tries each demo's downloads that have not been verified yet, and gathers what differs from its page."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import as_completed
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

from site_gen import addresses, layout
from site_gen.cache import DiskCache, code_version, hash_of
from site_gen.problems import Place, Problem, Problems, UsageError
from site_gen.publish.build import build
from site_gen.publish.build_options import BuildOptions
from site_gen.publish.mkdocs.config import settings_in
from site_gen.publish.stamp import Stamp
from site_gen.read.demos.parameters import Choice
from site_gen.read.dictionary import read_dictionary
from site_gen.read.model import Demo, Dictionary
from site_gen.render.prose.evidence import format_spec_of, value_matches_in
from site_gen.render.public import runs_with_offered_files
from site_gen.run import executors, result_cache
from site_gen.run.process.run_job import Host
from site_gen.run.result import Result
from site_gen.run.runner import Runs, open_runner
from site_gen.run.variants import with_variants
from site_gen.run.variation import Variation
from site_gen.selection import selected_demos
from site_gen.verify.compare import QuotationPlaces, differences
from site_gen.verify.mirror import SiteMirror, serve_mirror
from site_gen.verify.replay import SCRIPT_VARIATION, VARIATIONS, replay_notebook, replay_script

CACHE_VERSION = code_version(Path(__file__).parent, result_cache.CACHE_VERSION)
# These functions give the address of each kind of download.
ADDRESS_FUNCTIONS = {"notebook": addresses.notebook, "script": addresses.script}


def verify(options: BuildOptions, names: Collection[str], built: Stamp | None = None) -> int:
    """Verify the downloads of the named demos, or of all, and return the number of demos.

    Raise `Problems` if a download differs from its page. The site is built first, unless `built` is the stamp
    of a build that has just finished.
    """
    settings = settings_in(options.root)
    demos = selected_demos(options.root, settings.demos, names)
    # The downloads are verified as they lie in the site, even if someone has edited them there.
    stamp = built or build(options, keeps_edited_site=True)
    published_dictionary, _ = read_dictionary(options.root, settings.demos)
    for demo in demos:
        if demo.name not in published_dictionary.demos:
            raise UsageError(f"'{demo.name}' belongs to a draft, so it has no downloads yet")

    runs = _runs_behind_pages(demos, published_dictionary, options)
    with serve_mirror(stamp.site_dir, settings.url) as mirror:
        downloads = _downloads(demos, runs, _quotation_places_by_demo(published_dictionary), mirror)
        problems = [*runs.problems, *_verify_downloads(downloads, options)]
    if problems:
        raise Problems(problems)
    return len(demos)


def _runs_behind_pages(demos: list[Demo], dictionary: Dictionary, options: BuildOptions) -> Runs:
    """Return the demos' default runs and variants, with only those files that their pages offer.

    A build returns no results, so we ask the runner, which normally finds them all in its cache.
    """
    with open_runner(options.root, options.progress, options.jobs, options.scheduler) as runner:
        default_runs = runner.run(demos)
        runs = with_variants(default_runs, demos, runner, force=lambda demo: False, wait_for_all=True)
    return runs_with_offered_files(dictionary, runs)


def _downloads(
    demos: list[Demo], runs: Runs, quotation_places: dict[str, QuotationPlaces], mirror: SiteMirror
) -> Iterator["_Download"]:
    """Yield each demo's notebook and script, and then its script at each other value of a parameter."""
    finished_demos = [demo for demo in demos if demo.name in runs.results]
    for kind in ("notebook", "script"):  # Notebooks are slower, so they start first.
        for demo in finished_demos:
            yield _Download(kind, demo, runs.results[demo.name], quotation_places[demo.name], mirror)
    for demo in finished_demos:
        yield from _scripts_at_other_values(demo, runs.variants.get(demo.name, {}), mirror)


def _scripts_at_other_values(
    demo: Demo, results_by_value: Mapping[Choice, Result], mirror: SiteMirror
) -> Iterator["_Download"]:
    """Yield a demo's script once for each other value of a parameter at which the page shows a result."""
    seeds_and_time_zones = cycle(VARIATIONS)  # The scripts take turns with these settings.
    for parameter_value, result in results_by_value.items():
        seed_and_time_zone = next(seeds_and_time_zones)
        # An exception leaves a traceback, so a failure without one is a crash or a stop at a limit.
        was_cut_off = result.failure and not result.failure.traceback
        if was_cut_off:
            continue  # Such a run has no definite output to compare with.
        yield _Download(
            "script",
            demo,
            result,
            quotation_places={},  # Quoted values are compared only for the default run.
            mirror=mirror,
            choice=parameter_value,
            script_variation=seed_and_time_zone,
        )


def _verify_downloads(downloads: Iterable["_Download"], options: BuildOptions) -> list[Problem]:
    """Run the downloads that are not cached as matching, and return how they differ from their pages."""
    verdict_cache = DiskCache(options.root / layout.VERIFIED, CACHE_VERSION)
    cache_keys = {download: download.key() for download in downloads}
    # The cache holds True for a download that has matched its page.
    unverified_downloads = [
        download for download, key in cache_keys.items() if not verdict_cache.get(download.cache_name, key)
    ]

    # With `environments=None`, the virtual environments go into the user's cache, where all dictionaries
    # share them. That is safe, since downloads pin exact versions.
    host = Host(options.root, environments=None, build_id=secrets.token_hex(8))
    problems = []
    with executors.local(options.jobs) as executor:
        download_by_future = {
            executor.submit(download.problems, host): download for download in unverified_downloads
        }
        for finished_count, future in enumerate(as_completed(download_by_future), start=1):
            download = download_by_future[future]
            download_problems = future.result()
            problems += download_problems
            matches_page = not download_problems
            verdict_cache.set(download.cache_name, matches_page, cache_keys[download])
            outcome = "same" if matches_page else "DIFFERS"
            options.progress(finished_count, len(download_by_future), f"{outcome}: {download.name}")
    return problems


@dataclass(frozen=True, eq=False)
class _Download:
    """One download of one demo, which may be given another value of a parameter."""

    kind: str  # This is "notebook" or "script".
    demo: Demo
    page_result: Result  # The run that the page shows.
    quotation_places: QuotationPlaces
    mirror: SiteMirror
    choice: Choice | None = None  # The value of a parameter, if it is not the default.
    script_variation: Variation = SCRIPT_VARIATION  # A script runs with this hash seed and time zone.

    @property
    def name(self) -> str:
        return f"{self.demo.name} ({self.description})"

    @property
    def description(self) -> str:
        """What messages call this download, such as "notebook" or "script with N = 5"."""
        if self.choice:
            return f"{self.kind} with {self.choice.name} = {self.choice.label}"
        return self.kind

    @property
    def cache_name(self) -> str:
        """The name under which this download's verdict is cached."""
        if self.choice:
            return f"{self.demo.name}/{self.choice.id}"
        return f"{self.demo.name}/{self.kind}"

    @property
    def file(self) -> Path:
        """The path of this script or notebook in the built site."""
        address_of = ADDRESS_FUNCTIONS[self.kind]
        return self.mirror.site_dir / address_of(self.demo.name)

    def key(self) -> str:
        """Return the verdict's cache key: a hash of the published files, the run and what is compared."""
        paths = [self.file]
        for folder in addresses.folders_of(self.demo.name):
            paths += sorted((self.mirror.site_dir / folder).rglob("*"))
        file_contents = [path.read_bytes() for path in paths if path.is_file()]
        comparison_settings = (sorted(self.quotation_places), sorted(self.demo.varies), self.demo.outputs)
        return hash_of(self.page_result.run_id, comparison_settings, *file_contents)

    def problems(self, host: Host) -> list[Problem]:
        """Run this download, and return its differences from the page."""
        if not self.file.is_file():
            return [Problem(Place(self.demo.path), f"the site lacks its {self.kind}; run 'site-gen build'")]

        demo = self._demo_with_access_to_mirror()
        other_files = {}
        if not self.mirror.site_url:
            # A download cannot fetch its inputs from a site without a URL, so the reader supplies them.
            other_files = {demo.download_path(path): content for path, content in demo.inputs.items()}

        file_content = self.mirror.served_content(self.file)
        if self.kind == "notebook":
            replay = replay_notebook(demo, self.page_result, file_content, other_files, host)
        else:
            script = self._with_parameter_edited(file_content)
            replay = replay_script(demo, self.page_result, script, other_files, host, self.script_variation)
        return list(differences(demo, self.page_result, self.quotation_places, replay, self.description))

    def _demo_with_access_to_mirror(self) -> Demo:
        """Return the demo with a sandbox that lets the download fetch its inputs from the mirror."""
        policy = replace(self.demo.policy, local_port=self.mirror.server_port)
        return replace(self.demo, policy=policy)

    def _with_parameter_edited(self, script: bytes) -> bytes:
        """Return a downloaded script as a reader would edit it to give a parameter this download's value."""
        if not self.choice:
            return script
        for parameter in self.demo.script.parameters:
            if self.choice in parameter.choices:
                return script.replace(parameter.default.code.encode(), self.choice.code.encode())
        return script


def _quotation_places_by_demo(dictionary: Dictionary) -> dict[str, QuotationPlaces]:
    """Return the places where prose quotes values, keyed by demo, and then by variable and format.

    Of several quotations with the same keys, in whatever language, the first counts.
    """
    places_by_demo: dict[str, QuotationPlaces] = defaultdict(dict)
    for language in (dictionary, *dictionary.translations.values()):
        for prose in language.texts(with_reference="value"):
            for reference, quotation in value_matches_in(prose):
                places = places_by_demo[quotation["demo"]]
                variable_and_format = (quotation["variable"], format_spec_of(quotation))
                places.setdefault(variable_and_format, prose.place_of(reference))
    return places_by_demo
