"""The dictionary as a commit has it, in a temporary folder."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from site_gen import layout
from site_gen.git import temporary_checkout

# A checkout shares these caches with the working tree, so that it does not repeat work that was done there.
SHARED_CACHES = (
    layout.RESULTS,
    layout.ENVIRONMENTS,
    layout.PAPERS,
)
MINIMAL_CONFIG = "{site_name: Empty, theme: material, plugins: [site-gen]}"


@contextmanager
def dictionary_at(root: Path, commit: str) -> Iterator[Path]:
    """Yield the dictionary's folder in a temporary checkout of a commit. It shares some caches with `root`.

    For a commit from before the dictionary began, the folder gets a minimal mkdocs.yml and no entries.
    """
    with temporary_checkout(root, commit) as checkout:
        # Git keeps no empty folder, and MkDocs needs this one.
        (checkout / "docs").mkdir(parents=True, exist_ok=True)
        config_file = checkout / layout.CONFIG
        if not config_file.exists():
            config_file.write_text(MINIMAL_CONFIG)
        _link_shared_caches(root, checkout)
        yield checkout


def _link_shared_caches(root: Path, checkout: Path) -> None:
    """Give a checkout an empty cache folder, in which each of `SHARED_CACHES` is a link to `root`'s."""
    cache_folder = checkout / layout.CACHE
    shutil.rmtree(cache_folder, ignore_errors=True)  # Somebody may have committed a cache.
    cache_folder.mkdir(parents=True)
    for cache in SHARED_CACHES:
        shared_folder = root / cache
        shared_folder.mkdir(parents=True, exist_ok=True)
        (checkout / cache).symlink_to(shared_folder)
