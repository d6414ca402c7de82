"""A script's own PEP 723 header."""

import json
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count, takewhile

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from site_gen.problems import Place, Problems

OPENING, CLOSING = "# /// script", "# ///"


@dataclass(frozen=True)
class Header:
    lines: range
    python: str
    dependencies: tuple[str, ...]
    tools: str  # the [tool] tables as TOML; they can name a package's source


def find_header(path: str, comments: Mapping[int, str]) -> Header | None:
    openings = [line for line, comment in comments.items() if comment == OPENING]
    if not openings:
        return None
    first, *others = openings
    if others:
        raise Problems.at(Place(path, others[0]), f"a second '{OPENING}' header; merge it into the first")
    following = takewhile(comments.__contains__, count(first))
    last = next((line for line in following if comments[line] == CLOSING), None)
    if last is None:
        raise Problems.at(Place(path, first), f"this header needs a closing line '{CLOSING}'")
    lines = [comments[line][2:] for line in range(first + 1, last)]
    try:
        fields = tomllib.loads("\n".join(lines))
        python, dependencies = fields.get("requires-python", ""), fields.get("dependencies", [])
        if not isinstance(dependencies, list):
            raise TypeError("dependencies should be a list")
        needs = str(SpecifierSet(python)), tuple(sorted(str(Requirement(each)) for each in dependencies))
    except (ValueError, TypeError) as error:
        example = '# dependencies = ["scipy>=1.14"]'
        raise Problems.at(Place(path, first), f"bad header: {error}\nwrite it like: {example}") from None
    tables = next((i for i, line in enumerate(lines) if line.lstrip("[").startswith("tool.")), len(lines))
    return Header(range(first, last + 1), *needs, tools="\n".join(lines[tables:]))


def header_text(python: str, dependencies: Sequence[str], tools: str) -> str:
    lines = [f"requires-python = {json.dumps(python)}"] if python else []
    lines += ["dependencies = [", *(f"    {json.dumps(each)}," for each in dependencies), "]"]
    comments = (f"# {line}".rstrip() for line in lines + tools.splitlines())
    return "\n".join([OPENING, *comments, CLOSING, ""])
