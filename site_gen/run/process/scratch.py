"""The fresh folder in which one job runs."""

import errno
import json
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from site_gen.cache import user_cache
from site_gen.items import item_path
from site_gen.run.job import Job
from site_gen.run.worker.protocol import (
    DICTIONARY,
    HOME,
    MATPLOTLIB,
    REQUEST,
    RESERVED_SCRATCH_NAMES,
    TEMPORARY,
    Request,
    Sandbox,
)

SPARE_BYTES = 2**16  # A disk counts as full if it cannot take this much more.
# Matplotlib takes seconds to list the fonts. It does so here, where no demo can write, and each gets a copy.
FONT_LISTS = user_cache().resolve() / "font-lists"


class ScratchFolder:
    """A run's temporary `top_folder`, within which `folder` holds the script and is its working directory."""

    disk_was_full_at = 0.0  # This is the last time at which any run has found the disk full.

    def __init__(self, top_folder: Path, job: Job) -> None:
        self.top_folder = top_folder
        self.job = job
        script_path = top_folder / DICTIONARY / job.path
        self.folder = script_path.parent  # This is the demo's own folder, in which it runs.

    def populate(self, sandbox: Sandbox) -> Request:
        """Write the job's files, create its home and temp folders, and return the worker's request."""
        self.folder.mkdir(parents=True)
        for path, content in self.job.files.items():
            file = self.folder / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)

        for name in (HOME, TEMPORARY, MATPLOTLIB):
            (self.top_folder / name).mkdir()
        # Without a copy of its font cache, Matplotlib would take seconds to list the fonts again.
        for font_list in FONT_LISTS.glob("*.json"):
            shutil.copyfile(font_list, self.top_folder / MATPLOTLIB / font_list.name)
        self._link_declared_home_paths()

        request = self._request(sandbox)
        (self.top_folder / REQUEST).write_text(json.dumps(request))
        return request

    def _request(self, sandbox: Sandbox) -> Request:
        """Return what the worker has to know of the job, with a sandbox that adds this scratch folder."""
        writable_paths = [*sandbox["writable"], str(self.top_folder)]
        # Prose can quote an item like `scores["test"]`. Its path is the variable and the steps to the item.
        item_paths = {expression: item_path(expression) for expression in self.job.items}
        marker_token = secrets.token_hex(8)  # This tells the recorder's markers from what the demo prints.
        return Request(
            script=str(self.folder / self.job.filename),
            scratch=str(self.top_folder),
            block_lines=list(self.job.block_lines),
            is_notebook=self.job.is_notebook,
            uses_ipython=self.job.uses_ipython,
            cell_magics=list(self.job.cell_magics),
            defers_figures=list(self.job.defers_figures),
            has_value=list(self.job.blocks_with_value),
            may_raise=list(self.job.blocks_that_may_raise),
            items=item_paths,
            jupyter_input=self.job.jupyter_input,
            token=marker_token,
            sandbox={**sandbox, "writable": writable_paths},
        )

    def _link_declared_home_paths(self) -> None:
        """For each path like ~/data that the job may read, put a link to it into the demo's empty home."""
        for path in sorted(self.job.policy.reads):  # The order puts a folder before the paths below it.
            if not path.startswith("~/"):
                continue
            link = self.top_folder / HOME / path.removeprefix("~/")
            is_below_a_link = link.parent.resolve() != link.parent
            if os.path.lexists(link) or is_below_a_link:
                continue  # An earlier link covers this path already, as ~/data covers ~/data/a.csv.
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(os.path.expanduser(path))

    def output_files(self) -> Iterator[tuple[str, bytes]]:
        """Yield the relative path and content of each new or changed file in the demo's folder.

        A link that leads outside is skipped, since it could publish the builder's files.
        """
        if _real_path(self.folder) != self.folder:
            return  # The demo has put a link in the place of its folder.
        original_contents = self.job.files
        for file in sorted(self.folder.rglob("*")):
            path = file.relative_to(self.folder)
            if "__pycache__" in path.parts or ".git" in path.parts:
                continue
            leads_outside = not _real_path(file).is_relative_to(self.folder)
            if leads_outside or not _is_readable_file(file):
                continue
            content = file.read_bytes()
            if content != original_contents.get(str(path)):
                yield str(path), content

    def changed_files_outside(self) -> list[str]:
        """Return the files above the demo's folder that are new, changed or gone, by their paths from it."""
        inputs_outside = {
            path: content for path, content in self.job.inputs.items() if path.startswith("../")
        }
        files_by_path = {os.path.relpath(file, self.folder): file for file in self._files_outside()}

        changed_paths = [path for path in inputs_outside if path not in files_by_path]  # These were deleted.
        for path, file in files_by_path.items():
            is_new = path not in inputs_outside
            if is_new or not _has_content(file, inputs_outside[path]):
                changed_paths.append(path)
        return sorted(changed_paths)

    def _files_outside(self) -> Iterator[Path]:
        """Yield the files outside the demo's folder, apart from site-gen's own and Python's caches."""
        skipped_paths = {self.top_folder / name for name in RESERVED_SCRATCH_NAMES}
        skipped_paths.add(self.folder)
        for parent, subfolders, file_names in os.walk(self.top_folder):
            for name in list(subfolders):
                if name == "__pycache__" or Path(parent, name) in skipped_paths:
                    subfolders.remove(name)  # `os.walk` then does not enter it.
            for name in file_names:
                file = Path(parent, name)
                if file not in skipped_paths:
                    yield file


def _real_path(path: Path) -> Path:
    """Return the path without links. `Path.resolve` would raise an error for a link that leads to itself."""
    return Path(os.path.realpath(path))


def _has_content(file: Path, content: bytes) -> bool:
    """Return whether a path is a readable file with this content, and not a link."""
    return not file.is_symlink() and _is_readable_file(file) and file.read_bytes() == content


def _is_readable_file(file: Path) -> bool:
    return file.is_file() and os.access(file, os.R_OK)


@contextmanager
def scratch_for(job: Job) -> Iterator[ScratchFolder]:
    """Yield an empty scratch folder, then delete it. Raise an error if the disk filled up meanwhile.

    A demo can pass despite a full disk, since Python ignores the errors of files that it closes at exit.
    """
    start_time = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="site-gen-", ignore_cleanup_errors=True) as top:
        try:
            yield ScratchFolder(Path(top).resolve(), job)
        finally:
            # Deleting this folder frees space, which would hide a full disk from the runs beside this one.
            # So the time of a full disk is noted on the class, where all runs see it.
            if _is_disk_full():
                ScratchFolder.disk_was_full_at = time.monotonic()
            was_full_during_run = ScratchFolder.disk_was_full_at > start_time
            if was_full_during_run:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), tempfile.gettempdir())


def _is_disk_full() -> bool:
    """Return whether the disk for temporary files fails to take a small file."""
    try:
        with tempfile.TemporaryFile() as test_file:
            test_file.write(bytes(SPARE_BYTES))
    except OSError:
        return True
    return False
