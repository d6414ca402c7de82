"""The dictionary as a commit has it, in a temporary folder."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from site_gen import layout
from site_gen.git import checked_out

# A checkout shares these caches with the working tree, so that it does not repeat work that was done there.
SHARED_CACHES = (
    layout.RESULTS,
    layout.ENVIRONMENTS,
    layout.PAPERS,
)


@contextmanager
def dictionary_at(root: Path, commit: str) -> Iterator[Path]:
    """Yield the dictionary's folder in a temporary checkout, which reads and writes `root`'s SHARED_CACHES.

    For a commit from before the dictionary began, the folder gets a minimal mkdocs.yml and no entries.
    """
    with checked_out(root, commit) as checkout:
        # Git keeps no empty folder, and MkDocs needs this one.
        (checkout / "docs").mkdir(parents=True, exist_ok=True)
        if not (checkout / layout.CONFIG).exists():
            (checkout / layout.CONFIG).write_text("{site_name: Empty, theme: material, plugins: [site-gen]}")
        shutil.rmtree(checkout / layout.CACHE, ignore_errors=True)
        (checkout / layout.CACHE).mkdir(parents=True)
        for cache in SHARED_CACHES:
            (root / cache).mkdir(parents=True, exist_ok=True)
            (checkout / cache).symlink_to(root / cache)
        yield checkout
