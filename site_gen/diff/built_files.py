"""Compares the files that two versions of a dictionary build, with their themes, hooks and plugins."""

from collections.abc import Iterator

from site_gen.cache import hash_of
from site_gen.diff.markdown import code
from site_gen.parallel import map_in_forks
from site_gen.publish.mkdocs.config import build_frames, load
from site_gen.publish.site_folder import FILE_LIST
from site_gen.render.site import Site

MOST_ADDRESSES = 50  # Only this many new or changed addresses are listed. All that are gone are listed.


def changes(before: Site, after: Site) -> Iterator[str]:
    """Yield a line for each address that is gone, new or changed."""
    # Each version has a fork of its own, since its hooks may import modules of the same names.
    old, new = map_in_forks(lambda side: _hashes((before, after)[side]), [0, 1], forks=2)
    yield from (f"**gone**: {code(address)}" for address in sorted(old.keys() - new.keys()))
    changed = {address for address in old.keys() & new.keys() if old[address] != new[address]}
    for word, addresses in (("added", new.keys() - old.keys()), ("changed", changed)):
        pages_first = sorted(addresses, key=lambda address: (not address.endswith(".html"), address))
        yield from (f"{word}: {code(address)}" for address in pages_first[:MOST_ADDRESSES])
        if len(addresses) > MOST_ADDRESSES:
            yield f"{word}: {len(addresses) - MOST_ADDRESSES:,} more"


def _hashes(site: Site) -> dict[str, str]:
    """Return the hash of each built file, keyed by its address."""
    files = build_frames(site, *load(site.original.dictionary.root)).filled(site)
    return {address: hash_of(make()) for address, make in files.items() if address != FILE_LIST}
