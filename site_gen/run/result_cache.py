"""The cache of results on disk. Each is keyed by its job's hash, so that no other job can replace it."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import cast

from site_gen import layout
from site_gen.cache import DiskCache, code_version, stat_hash
from site_gen.run.job import Job
from site_gen.run.result import Result
from site_gen.run.wording import code_of, reworded

CACHE_VERSION = code_version(Path(__file__).parent)
SPARE_RESULTS = 3  # This many of each demo's earlier results stay, for `diff` and for an edit that is undone.
LINK = ".code"  # A link with this ending is named by a code's key, and leads to its latest result.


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
        """Return the job's result, which may be that of a job with the same code and other wording."""
        if stored := self._store.get(f"{job.name}/{job.key}"):
            own_result, _ = stored
            return cast(Result, own_result)
        code = code_of(job)
        with_same_code = self._store.get(f"{job.name}/{code.key}{LINK}")
        if not with_same_code:
            return None
        old_result, old_code = with_same_code
        if old_result.failure or old_result.could_see_wording:
            return None
        result = reworded(old_result, old_code, code, job)
        self.set(job, result)
        return result

    def set(self, job: Job, result: Result) -> None:
        code = code_of(job)
        self._store.set(f"{job.name}/{job.key}", (result, code))
        link = self.folder / job.name / f"{code.key}{LINK}"
        link.unlink(missing_ok=True)
        with suppress(FileExistsError):  # Another process has just stored a result of the same code.
            link.symlink_to(job.key)

    def forget(self, job: Job) -> None:
        for name in (job.key, code_of(job).key + LINK):
            (self.folder / job.name / name).unlink(missing_ok=True)

    def latest(self, name: str) -> Result | None:
        """Return the newest cached result of the demo with this name, whichever job produced it."""
        files = self._newest_first(name)
        if not files:
            return None
        stored = self._store.get(f"{name}/{files[0].name}")
        if not stored:
            return None
        result, _ = stored
        return cast(Result, result)

    def prune(self, in_use: Collection[Job]) -> None:
        """Delete the older results of these jobs' demos, except for the newest `SPARE_RESULTS` of each."""
        kept = {job.key for job in in_use}
        for name in {job.name for job in in_use}:
            unused = [file for file in self._newest_first(name) if file.name not in kept]
            if len(unused) <= SPARE_RESULTS:
                continue
            for file in unused[SPARE_RESULTS:]:
                os.remove(file)
            for link in (self.folder / name).glob(f"*{LINK}"):
                is_dangling = not link.exists()
                if is_dangling:
                    link.unlink()

    def _newest_first(self, name: str) -> list[os.DirEntry[str]]:
        with suppress(FileNotFoundError):
            files = (file for file in os.scandir(self.folder / name) if not file.name.endswith(LINK))
            return sorted(files, key=lambda file: -file.stat().st_mtime_ns)
        return []
