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
    OWN_NAMES,
    REQUEST,
    TEMPORARY,
    Request,
    Sandbox,
)

SPARE_BYTES = 2**16
# Matplotlib takes seconds to list the fonts. It does so here, where no demo can write, and each gets a copy.
FONT_LISTS = user_cache().resolve() / "font-lists"


class ScratchFolder:
    """A run's temporary folder `top`, in which `folder` holds the script and is its working directory."""

    # All runs share this time. One that ends frees its space, so the others could not tell any more.
    disk_was_full_at = 0.0

    def __init__(self, top: Path, job: Job) -> None:
        self.top, self.job = top, job
        self.folder = (top / DICTIONARY / job.path).parent

    def populate(self, sandbox: Sandbox) -> Request:
        """Write the job's files, create its home and temp folders, and return the worker's request."""
        self.folder.mkdir(parents=True)
        for path, content in self.job.files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(content)
        for name in (HOME, TEMPORARY, MATPLOTLIB):
            (self.top / name).mkdir()
        for font_list in FONT_LISTS.glob("*.json"):
            shutil.copyfile(font_list, self.top / MATPLOTLIB / font_list.name)
        self._link_home()
        request = Request(
            script=str(self.folder / self.job.filename),
            scratch=str(self.top),
            block_lines=list(self.job.block_lines),
            is_notebook=self.job.is_notebook,
            uses_ipython=self.job.uses_ipython,
            cell_magics=list(self.job.cell_magics),
            defers_figures=list(self.job.defers_figures),
            has_value=list(self.job.has_value),
            may_raise=list(self.job.may_raise),
            items={typed: item_path(typed) for typed in self.job.items},
            jupyter_input=self.job.jupyter_input,
            token=secrets.token_hex(8),
            sandbox={**sandbox, "writable": [*sandbox["writable"], str(self.top)]},
        )
        (self.top / REQUEST).write_text(json.dumps(request))
        return request

    def _link_home(self) -> None:
        """Put links into the demo's own home folder, which lead to what it may read of the builder's."""
        for path in sorted(self.job.policy.reads):
            if not path.startswith("~/"):
                continue
            link = self.top / HOME / path.removeprefix("~/")
            is_below_a_link = link.parent.resolve() != link.parent
            if not os.path.lexists(link) and not is_below_a_link:
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(os.path.expanduser(path))

    def output_files(self) -> Iterator[tuple[str, bytes]]:
        """Yield the relative path and content of each new or changed file in the demo's folder.

        A link that leads outside is skipped, since it could publish the builder's files.
        """
        if _real(self.folder) != self.folder:
            return  # The demo has put a link in the place of its folder.
        given = self.job.files
        for file in sorted(self.folder.rglob("*")):
            path = file.relative_to(self.folder)
            if "__pycache__" in path.parts or ".git" in path.parts:
                continue
            if _real(file).is_relative_to(self.folder) and _is_readable(file):
                content = file.read_bytes()
                if content != given.get(str(path)):
                    yield str(path), content

    def changed_outside(self) -> list[str]:
        """Return the files above the demo's folder that are new, changed or gone, by their paths from it."""
        # The walk takes each input that it meets out of `unseen`, so those that remain were deleted.
        unseen = {path: content for path, content in self.job.inputs.items() if path.startswith("../")}
        skipped = {self.folder, *(self.top / name for name in OWN_NAMES)}
        changed = []
        for parent, folders, names in os.walk(self.top):
            folders[:] = [
                name for name in folders if name != "__pycache__" and Path(parent, name) not in skipped
            ]
            for name in names:
                file = Path(parent, name)
                if file in skipped:
                    continue
                path = os.path.relpath(file, self.folder)
                given = unseen.pop(path, None)  # A new file has no given content.
                if given is None or not _still_holds(file, given):
                    changed.append(path)
        return sorted([*changed, *unseen])


def _real(path: Path) -> Path:
    """Return the path without links. `Path.resolve` would raise an error for a link that leads to itself."""
    return Path(os.path.realpath(path))


def _still_holds(file: Path, content: bytes) -> bool:
    """Return whether a path is a readable file with this content, and not a link."""
    return not file.is_symlink() and _is_readable(file) and file.read_bytes() == content


def _is_readable(file: Path) -> bool:
    return file.is_file() and os.access(file, os.R_OK)


@contextmanager
def scratch_for(job: Job) -> Iterator[ScratchFolder]:
    """Yield an empty scratch folder, then delete it. Raise an error if the disk filled up meanwhile.

    The demo itself might not fail, since Python ignores the error of a file that it closes at exit.
    """
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="site-gen-", ignore_cleanup_errors=True) as top:
        try:
            yield ScratchFolder(Path(top).resolve(), job)
        finally:
            if _is_disk_full():
                ScratchFolder.disk_was_full_at = time.monotonic()
            if ScratchFolder.disk_was_full_at > started:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), tempfile.gettempdir())


def _is_disk_full() -> bool:
    try:
        with tempfile.TemporaryFile() as probe:
            probe.write(bytes(SPARE_BYTES))
    except OSError:
        return True
    return False
