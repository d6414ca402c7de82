"""Tries each demo's downloads that have not been verified yet, and gathers what differs from its page."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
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
from site_gen.render.prose.evidence import form_of, quotations
from site_gen.render.public import runs_with_offered_files
from site_gen.run import executors, result_cache
from site_gen.run.process.run_job import Host
from site_gen.run.result import Result
from site_gen.run.runner import Runs, running
from site_gen.run.variants import with_variants
from site_gen.run.variation import Variation
from site_gen.selection import selected_demos
from site_gen.verify.compare import Quoted, differences
from site_gen.verify.mirror import SiteMirror, served
from site_gen.verify.replay import VARIATIONS, replay_notebook, replay_script

CACHE_VERSION = code_version(Path(__file__).parent, result_cache.CACHE_VERSION)
KINDS = {"notebook": addresses.notebook, "script": addresses.script}  # The slower kind starts first.


def verify(options: BuildOptions, names: Collection[str], built: Stamp | None = None) -> int:
    """Verify the downloads of the named demos, or of all, and return the number of demos.

    Raise `Problems` if a download differs from its page. The site is built first, unless `built` is the stamp
    of a build that has just finished.
    """
    settings = settings_in(options.root)
    demos = selected_demos(options.root, settings.demos, names)
    stamp = built or build(options, keeps_edited_site=True)
    published, _ = read_dictionary(options.root, settings.demos)
    for demo in demos:
        if demo.name not in published.demos:
            raise UsageError(f"'{demo.name}' belongs to a draft, so it has no downloads yet")
    with running(options.root, options.progress, options.jobs, options.scheduler) as runner:
        runs = with_variants(runner.run(demos), demos, runner, force=lambda _: False, waits=True)
    runs = runs_with_offered_files(published, runs)
    with served(stamp.site_dir, settings.url) as mirror:
        downloads = _downloads(demos, runs, _quoted_values(published), mirror)
        problems = [*runs.problems, *_differences(downloads, options)]
    if problems:
        raise Problems(problems)
    return len(demos)


def _downloads(
    demos: list[Demo], runs: Runs, quoted: dict[str, Quoted], mirror: SiteMirror
) -> Iterator["_Download"]:
    """Yield each demo's notebook and script, and then its script at each other value of a parameter."""
    finished = [demo for demo in demos if demo.name in runs.results]
    for kind in KINDS:
        for demo in finished:
            yield _Download(kind, demo, runs.results[demo.name], quoted[demo.name], mirror)
    for demo in finished:
        variants = runs.variants.get(demo.name, {})
        for (choice, result), variation in zip(variants.items(), cycle(VARIATIONS)):
            # A run that was stopped at a limit, or that crashed, has no definite output to compare with.
            if not result.failure or result.failure.traceback:
                yield _Download("script", demo, result, {}, mirror, choice, variation)


def _differences(downloads: Iterable["_Download"], options: BuildOptions) -> list[Problem]:
    """Run the downloads that are not cached as matching, and return how they differ from their pages."""
    verdicts = DiskCache(options.root / layout.VERIFIED, CACHE_VERSION)
    keys = {download: download.key() for download in downloads}
    unverified = [download for download, key in keys.items() if not verdicts.get(download.stored_name, key)]
    # Downloads pin exact versions, so all dictionaries of a machine can share their environments.
    host = Host(options.root, environments=None, build_id=secrets.token_hex(8))
    problems = []
    with executors.local(options.jobs) as executor:
        started = {executor.submit(download.problems, host): download for download in unverified}
        for done, future in enumerate(as_completed(started), start=1):
            download = started[future]
            differing = future.result()
            problems += differing
            is_same = not differing
            verdicts.set(download.stored_name, is_same, keys[download])
            word = "same" if is_same else "DIFFERS"
            options.progress(done, len(started), f"{word}: {download.name}")
    return problems


@dataclass(frozen=True, eq=False)
class _Download:
    """One download of one demo, which may be given another value of a parameter."""

    kind: str
    demo: Demo
    page: Result
    quoted: Quoted
    mirror: SiteMirror
    choice: Choice | None = None
    variation: Variation = VARIATIONS[0]

    @property
    def name(self) -> str:
        return f"{self.demo.name} ({self.description})"

    @property
    def description(self) -> str:
        return f"{self.kind} with {self.choice.name} = {self.choice.label}" if self.choice else self.kind

    @property
    def stored_name(self) -> str:
        """The name under which this download's verdict is cached."""
        return f"{self.demo.name}/{self.choice.id if self.choice else self.kind}"

    def key(self) -> str:
        """Return the verdict's cache key: a hash of the published files, the run and what is compared."""
        site, name = self.mirror.site_dir, self.demo.name
        address_of = KINDS[self.kind]
        files = [site / address_of(name)]
        for folder in addresses.folders_of(name):
            files += sorted((site / folder).rglob("*"))
        published = (file.read_bytes() for file in files if file.is_file())
        demanded = sorted(self.quoted), sorted(self.demo.varies), self.demo.outputs
        return hash_of(self.page.run_id, demanded, *published)

    def problems(self, host: Host) -> list[Problem]:
        """Run this download, and return its differences from the page."""
        demo = self.demo
        address_of = KINDS[self.kind]
        file = self.mirror.site_dir / address_of(demo.name)
        if not file.is_file():
            return [Problem(Place(demo.path), f"the site lacks its {self.kind}; run 'site-gen build'")]
        beside = {}
        if not self.mirror.site_url:  # The page then tells the reader to download the inputs.
            beside = {demo.download_path(path): content for path, content in demo.inputs.items()}
        demo = replace(demo, policy=replace(demo.policy, local_port=self.mirror.server_port))
        if self.kind == "notebook":
            replay = replay_notebook(demo, self.page, self.mirror.download(file), beside, host)
        else:
            script = self._with_choice(self.mirror.download(file))
            replay = replay_script(demo, self.page, script, beside, host, self.variation)
        return list(differences(demo, self.page, self.quoted, replay, self.description))

    def _with_choice(self, script: bytes) -> bytes:
        """Return a downloaded script as a reader would edit it to get the chosen value."""
        for parameter in self.demo.script.parameters:
            if self.choice and self.choice in parameter.choices:
                return script.replace(parameter.default.code.encode(), self.choice.code.encode())
        return script


def _quoted_values(dictionary: Dictionary) -> dict[str, Quoted]:
    """Return the values that prose quotes in any language, keyed by demo name."""
    quoted: dict[str, Quoted] = defaultdict(dict)
    for language in (dictionary, *dictionary.translations.values()):
        for prose in language.texts("value"):
            for reference, value in quotations(prose):
                key = value["variable"], form_of(value)
                quoted[value["demo"]].setdefault(key, prose.place_of(reference))
    return quoted
