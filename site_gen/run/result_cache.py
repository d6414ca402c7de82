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
from site_gen.run.wording import BareCode, code_of, with_new_wording

CACHE_VERSION = code_version(Path(__file__).parent)
SPARE_RESULTS = 3  # This many of each demo's earlier results stay, for `diff` and for an edit that is undone.
# A symbolic link with this suffix is named by the key of a `BareCode`, and leads to that code's latest
# result.
LINK_SUFFIX = ".code"


class ResultCache:
    """A dictionary's cached results, with a folder for each demo and a file for each job."""

    def __init__(self, root: Path) -> None:
        self.folder = root / layout.RESULTS
        self._store = DiskCache(self.folder, CACHE_VERSION)

    def file_of(self, job: Job) -> str:
        """Return the path of the file for a job's result, whether or not it exists."""
        return f"{self.folder}/{job.name}/{job.key}"

    def has(self, job: Job) -> bool:
        return os.path.exists(self.file_of(job))

    def stat_hash(self, job: Job) -> str:
        """Return a hash that changes when the job's cached result is written or deleted."""
        return stat_hash(self.file_of(job))

    def get(self, job: Job) -> Result | None:
        """Return the job's cached result, or None.

        It may come from an earlier version of the script that had other comments or docstrings.
        """
        result = self._read_result(f"{job.name}/{job.key}")
        return result or self._adopt_result_of_same_code(job)

    def _read_result(self, path_in_cache: str) -> Result | None:
        """Return the result in one of the cache's files, without the `BareCode` that is stored beside it."""
        stored_pair = self._store.get(path_in_cache)
        if not stored_pair:
            return None
        result, _bare_code = stored_pair
        return cast(Result, result)

    def _adopt_result_of_same_code(self, job: Job) -> Result | None:
        """Store and return the result of a job that differs only in comments and docstrings, if any."""
        bare_code: BareCode = code_of(job)  # This describes the script without its comments and docstrings.
        earlier = self._latest_result_of_code(job.name, bare_code)
        if not earlier:
            return None
        old_result, old_bare_code = earlier
        if old_result.failure:
            return None  # A failure has the old script's line numbers, and its traceback quotes those lines.
        if old_result.could_see_wording:
            # The old run may depend on its comments, for instance because it read its own script.
            return None

        result = with_new_wording(old_result, old_bare_code, bare_code, job)
        self.set(job, result)
        return result

    def _latest_result_of_code(self, demo_name: str, bare_code: BareCode) -> tuple[Result, BareCode] | None:
        """Return a demo's latest result for this code, and the `BareCode` stored with it, or None."""
        # `_link_code_to_result` has made a symbolic link of this name, which leads to the result's file.
        link_name = bare_code.key + LINK_SUFFIX
        return cast(tuple[Result, BareCode] | None, self._store.get(f"{demo_name}/{link_name}"))

    def set(self, job: Job, result: Result) -> None:
        """Store a job's result, so that it is found even after an edit of only comments or docstrings."""
        # A `BareCode` has the hash and the line numbers of the script without its comments and docstrings. It
        # is stored too, so that the result's line numbers can be adjusted after such an edit.
        bare_code: BareCode = code_of(job)
        self._store.set(f"{job.name}/{job.key}", (result, bare_code))
        self._link_code_to_result(job, bare_code)

    def _link_code_to_result(self, job: Job, bare_code: BareCode) -> None:
        """Make a symbolic link, named by the hash of a job's code, to the file that has the job's result."""
        demo_folder = self.folder / job.name  # This folder holds both the link and the result's file.
        result_file_name = job.key
        link = demo_folder / f"{bare_code.key}{LINK_SUFFIX}"
        link.unlink(missing_ok=True)
        with suppress(FileExistsError):  # Another process has just stored a result of the same code.
            link.symlink_to(result_file_name)

    def forget(self, job: Job) -> None:
        """Delete a job's cached result, and the link by which jobs with the same code find one."""
        link_name = code_of(job).key + LINK_SUFFIX
        for file_name in (job.key, link_name):
            (self.folder / job.name / file_name).unlink(missing_ok=True)

    def latest(self, name: str) -> Result | None:
        """Return the newest cached result of the demo with this name, whichever job produced it, or None."""
        files = self._result_files_newest_first(name)
        if not files:
            return None
        newest_file = files[0]
        return self._read_result(f"{name}/{newest_file.name}")

    def prune(self, in_use: Collection[Job]) -> None:
        """Delete the older results of these jobs' demos, except for the newest `SPARE_RESULTS` of each."""
        keys_in_use = {job.key for job in in_use}
        demo_names = {job.name for job in in_use}
        for demo_name in demo_names:
            result_files = self._result_files_newest_first(demo_name)
            unused_files = [file for file in result_files if file.name not in keys_in_use]
            surplus_files = unused_files[SPARE_RESULTS:]
            for file in surplus_files:
                os.remove(file)
            if surplus_files:
                self._delete_dangling_links(demo_name)

    def _delete_dangling_links(self, demo_name: str) -> None:
        for link in (self.folder / demo_name).glob(f"*{LINK_SUFFIX}"):
            if not link.exists():  # `exists` follows a link.
                link.unlink()

    def _result_files_newest_first(self, demo_name: str) -> list[os.DirEntry[str]]:
        """Return the files of a demo's cached results, without the links to them."""
        try:
            entries = os.scandir(self.folder / demo_name)
            files = [entry for entry in entries if not entry.name.endswith(LINK_SUFFIX)]
            return sorted(files, key=lambda file: file.stat().st_mtime_ns, reverse=True)
        except FileNotFoundError:
            return []
