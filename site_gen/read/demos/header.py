"""What a demo needs installed, as a PEP 723 header says it."""

import json
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from posixpath import isabs, normpath
from typing import Any

import tomli_w
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from site_gen.problems import Place, Problems

OPENING, CLOSING = "# /// script", "# ///"
ALWAYS_THERE = ("matplotlib", "numpy")  # A demo without a header of its own can count on these.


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
        return [normpath(source["path"]) for source in _local_sources(tomllib.loads(self.tools))]


def find_header(comments: Mapping[int, str], place_of: Callable[[int], Place]) -> Header | None:
    """Return the script's PEP 723 header, or None if it has none. Raise `Problems` if it is invalid."""
    openings = [line for line, comment in comments.items() if comment == OPENING]
    if not openings:
        return None
    first, *others = openings
    if others:
        raise Problems.at(place_of(others[0]), f"a second '{OPENING}' header; merge it into the first")
    last = first
    while last in comments and comments[last] != CLOSING:
        last += 1
    if last not in comments:
        raise Problems.at(place_of(first), f"this header needs a closing line '{CLOSING}'")
    try:
        fields = tomllib.loads("\n".join(comments[line][2:] for line in range(first + 1, last)))
        python, dependencies = fields.get("requires-python", ""), fields.get("dependencies", [])
        if not isinstance(dependencies, list):
            raise TypeError("dependencies should be a list")
        versions = str(SpecifierSet(python))
        requirements = sorted(str(Requirement(item)) for item in dependencies)
        list(_local_sources(fields))  # This raises an error if the table of sources has the wrong shape.
        tools = tomli_w.dumps({"tool": fields["tool"]} if fields.get("tool") else {})
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        example = '# dependencies = ["scipy>=1.14"]'
        raise Problems.at(place_of(first), f"bad header: {error}\nwrite it like: {example}") from None
    return Header(range(first, last + 1), versions, tuple(requirements), tools)


def with_packages(
    header: Header | None, packages: Sequence[str], indexes: Mapping[str, object]
) -> Header | None:
    """Return the header with these packages and indexes added, along with numpy and Matplotlib.

    With no packages to add, the header is returned unchanged.
    """
    if not packages:
        return header
    header = header or Header(range(0), "", (), "")
    named = {*header.dependencies, *(str(Requirement(package)) for package in packages)}
    names = {canonicalize_name(Requirement(package).name) for package in named}
    tables = tomllib.loads(header.tools)
    if indexes:
        tables.setdefault("tool", {}).setdefault("uv", {}).update(indexes)
    dependencies = tuple(sorted(named | (set(ALWAYS_THERE) - names)))
    return replace(header, dependencies=dependencies, tools=tomli_w.dumps(tables))


def with_sources_moved(tools: str, move: Callable[[str], dict[str, str]]) -> str:
    """Return the `[tool]` TOML with the location of each local package replaced.

    `move` takes a relative path, and returns the `path` or `url` at which that package is now.
    """
    tables = tomllib.loads(tools)
    for source in list(_local_sources(tables)):
        source.pop("editable", None)
        old_path = normpath(source.pop("path"))
        source.update(move(old_path))
    return tomli_w.dumps(tables)


def _local_sources(tables: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield each table in `[tool.uv.sources]` that has a relative `path`."""
    by_package = tables.get("tool", {}).get("uv", {}).get("sources", {})
    for listed in by_package.values():
        sources = listed if isinstance(listed, list) else [listed]
        for source in sources:
            path = source.get("path", "/")  # A source without a path is passed over, as an absolute one is.
            if not isabs(path):
                yield source


def header_text(python: str, dependencies: Sequence[str], tools: str) -> str:
    """Return a PEP 723 header as comment lines."""
    lines = [f"requires-python = {json.dumps(python)}"] if python else []
    lines += ["dependencies = [", *(f"    {json.dumps(item)}," for item in dependencies), "]"]
    if tools:
        lines += tools.strip().split("\n")
    comments = (f"# {line}".rstrip() for line in lines)
    return "\n".join([OPENING, *comments, CLOSING, ""])
