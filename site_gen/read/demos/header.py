"""What a demo needs installed, as a PEP 723 header says it."""

import json
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from posixpath import isabs, normpath
from typing import Any

import tomli_w
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from site_gen.problems import Place, Problems

OPENING, CLOSING = "# /// script", "# ///"
DEFAULT_PACKAGES = ("matplotlib", "numpy")  # A demo without a header of its own can count on these.


@dataclass(frozen=True)
class Header:
    """The Python version and packages that a script requires."""

    lines: range  # The header's lines, or none if the packages were named in another way.
    python: str
    dependencies: tuple[str, ...]
    tools: str  # The [tool] tables as TOML, which can name indexes and the sources of packages.

    @property
    def local_sources(self) -> list[str]:
        """The packages that are installed from a wheel or a folder, by their paths from the script."""
        tables = tomllib.loads(self.tools)
        return [normpath(source["path"]) for source in _local_sources(tables)]


def find_header(comments: Mapping[int, str], place_of: Callable[[int], Place]) -> Header | None:
    """Return the script's PEP 723 header, or None if it has none. Raise `Problems` if it is invalid.

    `comments` holds the script's top-level comments, keyed by line number.
    """
    lines = _header_lines(comments, place_of)
    if lines is None:
        return None
    inner_lines = lines[1:-1]
    prefix_length = len("# ")
    toml = "\n".join(comments[line][prefix_length:] for line in inner_lines)
    try:
        return _parse_header(toml, lines)
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        example = '# dependencies = ["scipy>=1.14"]'
        raise Problems.at(place_of(lines.start), f"bad header: {error}\nwrite it like: {example}") from None


def _header_lines(comments: Mapping[int, str], place_of: Callable[[int], Place]) -> range | None:
    """Return the line numbers from `# /// script` to `# ///`, or None if the script has no header.

    Raise `Problems` if there are several headers, or if the header is not closed.
    """
    opening_lines = [line for line, comment in comments.items() if comment == OPENING]
    if not opening_lines:
        return None
    first_line, *later_openings = opening_lines
    if later_openings:
        message = f"a second '{OPENING}' header; merge it into the first"
        raise Problems.at(place_of(later_openings[0]), message)

    line = first_line
    while line in comments:
        if comments[line] == CLOSING:
            return range(first_line, line + 1)
        line += 1
    raise Problems.at(place_of(first_line), f"this header needs a closing line '{CLOSING}'")


def _parse_header(toml: str, lines: range) -> Header:
    """Return the header that some TOML describes. Invalid TOML or fields raise errors of several types."""
    fields = tomllib.loads(toml)
    dependencies = fields.get("dependencies", [])
    if not isinstance(dependencies, list):
        raise TypeError("dependencies should be a list")
    python_versions = str(SpecifierSet(fields.get("requires-python", "")))
    requirements = sorted(str(Requirement(dependency)) for dependency in dependencies)

    # The sources are read once here, so that a malformed `[tool.uv.sources]` is reported as a bad header.
    _local_sources(fields)

    tools = ""
    if fields.get("tool"):
        tools = tomli_w.dumps({"tool": fields["tool"]})
    return Header(lines, python_versions, tuple(requirements), tools)


def with_packages(
    header: Header | None, packages: Sequence[str], indexes: Mapping[str, object]
) -> Header | None:
    """Return the header with these packages added, along with numpy and Matplotlib.

    `indexes` are settings for `[tool.uv]`, such as `extra-index-url`. With no packages to add, the header is
    returned unchanged.
    """
    if not packages:
        return header
    if header is None:
        header = Header(lines=range(0), python="", dependencies=(), tools="")

    requirements = set(header.dependencies)
    requirements.update(str(Requirement(package)) for package in packages)
    package_names = {canonicalize_name(Requirement(requirement).name) for requirement in requirements}
    # A demo that merely adds packages still counts on the default ones.
    requirements.update(name for name in DEFAULT_PACKAGES if name not in package_names)

    tables = tomllib.loads(header.tools)
    if indexes:
        uv_settings = tables.setdefault("tool", {}).setdefault("uv", {})
        uv_settings.update(indexes)
    return replace(header, dependencies=tuple(sorted(requirements)), tools=tomli_w.dumps(tables))


def with_sources_moved(tools: str, move: Callable[[str], dict[str, str]]) -> str:
    """Return the `[tool]` TOML with the location of each local package replaced.

    `move` takes a relative path, and returns the `path` or `url` at which that package is now.
    """
    tables = tomllib.loads(tools)
    for source in _local_sources(tables):
        # The new location holds only a copy of the package, so the package is not installed in place.
        source.pop("editable", None)
        old_path = normpath(source.pop("path"))
        source.update(move(old_path))
    return tomli_w.dumps(tables)


def _local_sources(tables: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the tables in `[tool.uv.sources]` that have a relative `path`."""
    sources_by_package = tables.get("tool", {}).get("uv", {}).get("sources", {})
    local_sources = []
    for package_sources in sources_by_package.values():
        # uv lets a package have one source or a list of them.
        sources = package_sources if isinstance(package_sources, list) else [package_sources]
        for source in sources:
            path = source.get("path")
            if path is not None and not isabs(path):
                local_sources.append(source)
    return local_sources


def header_text(python: str, dependencies: Sequence[str], tools: str) -> str:
    """Return a PEP 723 header as comment lines. `python` and the TOML in `tools` may be empty."""
    toml_lines = []
    # `json.dumps` writes a string with the quotes and escapes that TOML has too.
    if python:
        toml_lines.append(f"requires-python = {json.dumps(python)}")
    toml_lines.append("dependencies = [")
    toml_lines += [f"    {json.dumps(dependency)}," for dependency in dependencies]
    toml_lines.append("]")
    if tools:
        toml_lines += tools.strip().split("\n")

    comments = [f"# {line}".rstrip() for line in toml_lines]
    return "\n".join([OPENING, *comments, CLOSING]) + "\n"
