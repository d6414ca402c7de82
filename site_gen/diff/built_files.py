"""Compares the files that two versions of a dictionary build, with their themes, hooks and plugins."""

from collections.abc import Iterator

from site_gen.cache import hash_of
from site_gen.diff.markdown import code
from site_gen.parallel import map_in_forks
from site_gen.publish.mkdocs.config import build_frames, load
from site_gen.publish.site_folder import FILE_LIST
from site_gen.render.site import Site

MOST_ADDRESSES = 50  # Only this many new or changed addresses are listed. All that are gone are listed.


def changes(before: Site, after: Site, expected: Site | None) -> Iterator[str]:
    """Yield a line for each address that is gone or new, or that changed and differs from `expected`."""
    # Each version has a fork of its own, since its hooks may import modules of the same names.
    # A fork inherits both sites and is sent only an index, so no site has to be pickled.
    sites = before, after
    old, new = map_in_forks(lambda index: _hashes(sites[index]), [0, 1], forks=2)
    changed = {address for address in old.keys() & new.keys() if old[address] != new[address]}
    if expected and changed:
        # The expected site needs a fork too, so the list has one item, whose value does not matter.
        [expected_hashes] = map_in_forks(lambda _: _hashes(expected, only=changed), [0], forks=2)
        changed = {address for address in changed if expected_hashes.get(address) != new[address]}
    for address in sorted(old.keys() - new.keys()):
        yield f"**gone**: {code(address)}"
    yield from _listed("added", new.keys() - old.keys())
    yield from _listed("changed", changed)


def _listed(word: str, addresses: set[str]) -> Iterator[str]:
    """Yield a line for each of the first addresses, with pages before other files, and count the rest."""
    pages_first = sorted(addresses, key=lambda address: (not address.endswith(".html"), address))
    for address in pages_first[:MOST_ADDRESSES]:
        yield f"{word}: {code(address)}"
    if len(addresses) > MOST_ADDRESSES:
        yield f"{word}: {len(addresses) - MOST_ADDRESSES:,} more"


def _hashes(site: Site, only: set[str] | None = None) -> dict[str, str]:
    """Return the hash of each built file, or of those at `only` these addresses, keyed by address."""
    frames = build_frames(site, *load(site.original.dictionary.root))
    files = frames.filled(site)
    wanted = files.keys() - {FILE_LIST}
    if only is not None:
        wanted &= only
    return {address: hash_of(make()) for address, make in files.items() if address in wanted}
