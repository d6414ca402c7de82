"""Zip files: a demo with its inputs, and the packages that its header takes from local folders."""

import io
import posixpath
from collections.abc import Iterator, Mapping

from site_gen import addresses
from site_gen.read.demos.header import with_sources_moved
from site_gen.render.demo.showcase import Showcase
from site_gen.render.recipe import Files, constant

# A zip entry has its Unix mode in the upper 16 bits. This mode means a regular file with rw-r--r--.
REGULAR_FILE_ATTRIBUTES = 0o100644 << 16


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Return a reproducible zip archive of the files, which are keyed by path."""
    import zipfile  # Few dictionaries need it.

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            # A new `ZipInfo` has a fixed date, so each build gives the same bytes.
            entry = zipfile.ZipInfo(path)
            entry.external_attr = REGULAR_FILE_ATTRIBUTES
            archive.writestr(entry, content, compress_type=zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def download_tools(showcase: Showcase, site_url: str | None) -> str:
    """Return the `[tool]` tables of a demo's header as its downloads have them, or "" if there are none.

    In `[tool.uv.sources]`, a line such as `mylib = {path = "../mylib"}` tells uv where a package's source is.
    Readers lack that folder, so the source becomes `{url = ...}` on the site or, without `site_url`,
    `{path = ...}` inside the download.
    """
    header = showcase.demo.script.header
    if not header or not header.tools:
        return ""
    address_of_package = dict(_local_packages(showcase))

    def uv_source_for_reader(path: str) -> dict[str, str]:
        """Return the fields that replace a package's `path` in `[tool.uv.sources]`."""
        if site_url:
            return {"url": addresses.url(address_of_package[path], site_url)}
        return {"path": showcase.demo.download_path(path)}

    return with_sources_moved(header.tools, uv_source_for_reader)


def package_archives(showcase: Showcase) -> Files:
    """Yield the address of a zip file for each local package folder, with the recipe that makes the file.

    The folders are zipped since uv cannot install a folder from a URL.
    """
    inputs = showcase.demo.inputs
    for package_path, address in _local_packages(showcase):
        is_single_file = package_path in inputs  # A file, such as a wheel, is published as an input.
        if not is_single_file:
            zip_bytes = _zipped_package(package_path, inputs)
            recipe = constant(zip_bytes)  # `constant` makes a recipe that returns the given bytes.
            yield address, recipe


def _zipped_package(package_folder: str, inputs: Mapping[str, bytes]) -> bytes:
    """Return a zip archive whose folder `package/` has the inputs that lie in a package's folder."""
    files = {}
    for input_path, content in inputs.items():
        is_in_package = package_folder == "." or input_path.startswith(f"{package_folder}/")
        if is_in_package:
            path_in_package = posixpath.relpath(input_path, package_folder)
            files[f"package/{path_in_package}"] = content
    return zipped(files)


def _local_packages(showcase: Showcase) -> Iterator[tuple[str, str]]:
    """Yield each local package of a demo's header, as its path from the script and its address."""
    header = showcase.demo.script.header
    if not header or not header.tools:  # Only a header's `[tool]` tables can name a local package.
        return
    for number, path in enumerate(header.local_sources, start=1):
        is_single_file = path in showcase.demo.inputs
        if is_single_file:
            yield path, showcase.inputs_by_path[path].address
        else:  # The package is a folder, which `package_archives` publishes as a zip file.
            yield path, f"{showcase.displays_folder}package-{number}.zip"
