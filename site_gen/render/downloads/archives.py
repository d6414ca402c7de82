"""Zip files: a demo with its inputs, and the packages that its header takes from local folders."""

import io
import posixpath
from collections.abc import Iterator, Mapping

from site_gen import addresses
from site_gen.read.demos.header import with_sources_moved
from site_gen.render.demo.showcase import Showcase
from site_gen.render.recipe import Files, constant


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Return a reproducible zip archive of the files, which are keyed by path."""
    import zipfile  # Few dictionaries need it.

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            # The entry's date is fixed, so that each build gives the same bytes.
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16  # These bits mean a regular file with the mode rw-r--r--.
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def download_tools(showcase: Showcase, site_url: str | None) -> str:
    """Return the [tool] tables of a demo's header, with local paths rewritten to work for a reader."""
    header = showcase.demo.script.header
    if not (header and header.tools):
        return ""
    published = dict(_local_packages(showcase))

    def move(path: str) -> dict[str, str]:
        if site_url:
            return {"url": addresses.url(published[path], site_url)}
        return {"path": showcase.demo.download_path(path)}

    return with_sources_moved(header.tools, move)


def package_archives(showcase: Showcase) -> Files:
    """Yield a zip file for each local package folder, since uv cannot install a folder from a URL."""
    for path, address in _local_packages(showcase):
        is_file = path in showcase.demo.inputs
        if is_file:
            continue
        files = {}
        for name, content in showcase.demo.inputs.items():
            if path == "." or name.startswith(f"{path}/"):
                files[f"package/{posixpath.relpath(name, path)}"] = content
        yield address, constant(zipped(files))


def _local_packages(showcase: Showcase) -> Iterator[tuple[str, str]]:
    """Yield the path from the script and the address of each local package in a demo's header."""
    header = showcase.demo.script.header
    if not header or not header.tools:
        return
    _, shown_at, *_ = addresses.folders_of(showcase.name)
    for number, path in enumerate(header.local_sources, start=1):
        is_file = path in showcase.demo.inputs
        if is_file:
            yield path, showcase.inputs_by_path[path].address
        else:
            yield path, f"{shown_at}package-{number}.zip"
