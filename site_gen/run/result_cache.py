"""The cache of results on disk. Each is keyed by its job's hash, so that no other job can replace it."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from site_gen import layout
from site_gen.cache import DiskCache, code_version, stat_hash
from site_gen.run.job import Job
from site_gen.run.result import Result

CACHE_VERSION = code_version(Path(__file__).parent)
SPARE_RESULTS = 3  # This many of each demo's earlier results stay, for `diff` and for an edit that is undone.


class ResultCache:
    """A dictionary's cached results, with a folder for each demo and a file for each job."""

    def __init__(self, root: Path) -> None:
        self.folder = root / layout.RESULTS
        self._store = DiskCache(self.folder, CACHE_VERSION)

    def file_of(self, job: Job) -> str:
        return f"{self.folder}/{job.name}/{job.key}"

    def has(self, job: Job) -> bool:
        return os.path.exists(self.file_of(job))

    def stat_hash(self, job: Job) -> str:
        """Return a hash that changes when the job's cached result is written or deleted."""
        return stat_hash(self.file_of(job))

    def get(self, job: Job) -> Result | None:
        result: Result | None = self._store.get(f"{job.name}/{job.key}")
        return result

    def set(self, job: Job, result: Result) -> None:
        self._store.set(f"{job.name}/{job.key}", result)

    def forget(self, job: Job) -> None:
        Path(self.file_of(job)).unlink(missing_ok=True)

    def latest(self, name: str) -> Result | None:
        """Return the newest cached result of the demo with this name, whichever job produced it."""
        return next((self._store.get(f"{name}/{file.name}") for file in self._newest_first(name)), None)

    def prune(self, in_use: Collection[Job]) -> None:
        """Delete the older results of these jobs' demos, except for the newest `SPARE_RESULTS` of each."""
        kept = {job.key for job in in_use}
        for name in {job.name for job in in_use}:
            for file in [file for file in self._newest_first(name) if file.name not in kept][SPARE_RESULTS:]:
                os.remove(file)

    def _newest_first(self, name: str) -> list[os.DirEntry[str]]:
        with suppress(FileNotFoundError):
            return sorted(os.scandir(self.folder / name), key=lambda file: -file.stat().st_mtime_ns)
        return []
