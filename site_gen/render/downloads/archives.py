"""Zip files: a demo with its inputs, and the packages that its header takes from local folders."""

import io
import posixpath
from collections.abc import Iterator, Mapping
from functools import partial

from site_gen import addresses
from site_gen.read.demos.header import with_sources_moved
from site_gen.render.demo.showcase import Showcase
from site_gen.render.model import Files


def zipped(files: Mapping[str, bytes]) -> bytes:
    import zipfile  # Few dictionaries need it.

    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)  # Its date is fixed, so that each build gives the same bytes.
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def readers_tools(showcase: Showcase, site_url: str | None) -> str:
    """The header's [tool] tables, where each relative path leads to what a reader has or can fetch."""
    header = showcase.demo.script.header
    if not (header and header.tools):
        return ""
    published = dict(_local_packages(showcase))

    def move(path: str) -> dict[str, str]:
        if site_url:
            return {"url": addresses.url(published[path], site_url)}
        return {"path": showcase.demo.readers_path(path)}

    return with_sources_moved(header.tools, move)


def package_archives(showcase: Showcase) -> Files:
    """uv can install a folder from an address only if it is packed."""
    for path, address in _local_packages(showcase):
        if path not in showcase.demo.inputs:
            files = {
                f"package/{posixpath.relpath(name, path)}": content
                for name, content in showcase.demo.inputs.items()
                if path == "." or name.startswith(f"{path}/")
            }
            yield address, partial(zipped, files)


def _local_packages(showcase: Showcase) -> Iterator[tuple[str, str]]:
    """The path of each from the script, and its address."""
    header, shown_at = showcase.demo.script.header, addresses.folders_of(showcase.name)[1]
    for number, path in enumerate(header.local_sources if header and header.tools else (), start=1):
        is_file = path in showcase.demo.inputs
        yield path, showcase.input_at[path].address if is_file else f"{shown_at}package-{number}.zip"
