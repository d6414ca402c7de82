"""Shares a branch with a site that needs Jekyll, which GitHub Pages runs unless the root has `.nojekyll`.

Jekyll drops some names, and turns each file with front matter into a page. On GitHub Pages it does so for
every Markdown file too, and a mistake in the Liquid of any page fails the build of the whole branch. Our
`terms/KEY.html` survives the page of `terms/KEY.md`, since Jekyll copies plain files after it writes pages.
"""

import re
from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

import yaml

from site_gen import addresses
from site_gen.deploy.record import RECORD_FILE
from site_gen.git import git
from site_gen.problems import SiteGenError, indented_list

NOJEKYLL_FILE = ".nojekyll"
CONFIG = "_config.yml"
MARKDOWN_ENDINGS = (".md", ".markdown", ".mkdown", ".mkdn", ".mkd")
FRONT_MATTER = re.compile(rb"---[ \t]*\r?\n")  # This matches the line "---", which opens front matter.
LIQUID_START = re.compile(rb"\{[{%]")  # This matches "{{" and "{%".
END_OF_RAW = re.compile(rb"\{%-?\s*endraw")  # This matches "{% endraw" and "{%- endraw".
UNLIMITED_WIDTH = 10**6  # With this width, PyYAML breaks no line.
TURN_OFF_ADVICE = (
    f"if the branch's other pages do not need Jekyll, add an empty file {NOJEKYLL_FILE} to its root"
)


def is_needed_by(paths: Collection[str], root: Path, tip: str) -> bool:
    """Return whether any of these files of the commit `tip` relies on Jekyll to convert or hide it."""
    if not paths:
        return False
    if any(_relies_on_being_hidden(path) or _is_markdown(path) for path in paths):
        return True
    paths_with_front_matter = _files_with_front_matter(root, tip)
    return any(path in paths_with_front_matter for path in paths)


def _relies_on_being_hidden(path: str) -> bool:
    """Return whether turning Jekyll off would publish a file that its owner may want to stay hidden."""
    if PurePosixPath(path).name == RECORD_FILE:  # Jekyll hides a deploy's record too, but it is no secret.
        return False
    return bool(_names_that_jekyll_drops(path))


def protect_files(files: Mapping[str, bytes], folder: str, root: Path, tip: str) -> dict[str, bytes]:
    """Return a site's files in a form that Jekyll leaves intact, or raise an error if some have no such form.

    `files` are keyed by address, and go into `folder` on top of the commit `tip`.
    """
    paths_on_branch = [folder + address for address in files]
    _refuse_dropped_files(paths_on_branch, _included_patterns(root, tip))

    protected_files = {}
    unprotectable_addresses = []
    for address, content in files.items():
        protected_content = _protect_content(address, content)
        if protected_content is None:
            unprotectable_addresses.append(address)
        else:
            protected_files[address] = protected_content

    if unprotectable_addresses:
        address_list = indented_list(sorted(unprotectable_addresses))
        raise SiteGenError(
            "the branch has a Jekyll site, and Jekyll would take these files for templates, since they start "
            "with '---' or are Markdown with '{{' or '{%' in it:"
            f"{address_list}\n"
            f"change that, or keep a demo's file off the site with 'outputs'; {TURN_OFF_ADVICE}"
        )
    return protected_files


def _protect_content(address: str, content: bytes) -> bytes | None:
    """Return a file's content such that Jekyll finds no Liquid in it, or None if that is impossible.

    Liquid is Jekyll's template language.
    """
    if FRONT_MATTER.match(content):  # Jekyll turns every file with front matter into a page.
        return None
    needs_protection = _is_markdown(address) and LIQUID_START.search(content)
    if not needs_protection:
        return content
    # A demo's file is data, which has to reach the reader byte for byte.
    if addresses.is_in_demo_folder(address):
        return None
    # The file's own `endraw` would end the protection that is added below.
    if END_OF_RAW.search(content):
        return None
    # The `raw` tag keeps Liquid from parsing TeX such as \frac{{a}+b}{c}. The tags stand in HTML comments,
    # so that they do not show where the Markdown is rendered without Jekyll.
    return b"<!-- {% raw %} -->\n" + content + b"\n<!-- {% endraw %} -->\n"


def _refuse_dropped_files(paths: Collection[str], included_patterns: list[str]) -> None:
    """Raise an error if Jekyll would leave out any of these files, despite its setting `include`."""
    dropped_paths = set()
    dropped_names = set()
    for path in paths:
        for name in _names_that_jekyll_drops(path):
            if not _is_included(name, included_patterns):
                dropped_paths.add(path)
                dropped_names.add(name)
    if not dropped_paths:
        return

    needed_patterns = sorted(dropped_names.union(included_patterns))
    patterns_yaml = yaml.safe_dump(needed_patterns, default_flow_style=True, width=UNLIMITED_WIDTH).strip()
    raise SiteGenError(
        "the branch has a Jekyll site, and Jekyll would drop these files for their names:"
        f"{indented_list(sorted(dropped_paths))}\n"
        f"write 'include: {patterns_yaml}' into {CONFIG} in the branch's root; {TURN_OFF_ADVICE}"
    )


def _is_included(name: str, included_patterns: list[str]) -> bool:
    """Return whether Jekyll's setting `include` covers the name of a file or folder."""
    # Jekyll takes each pattern both as a glob and as the start of a name.
    return any(fnmatchcase(name, pattern) or name.startswith(pattern) for pattern in included_patterns)


def _names_that_jekyll_drops(path: str) -> list[str]:
    """Return the parts of a path for which Jekyll drops the file, unless its configuration includes them.

    "_static/js/a.js" gives ["_static"].
    """
    names = path.split("/")
    return [name for name in names if name.startswith(("_", ".", "#", "~")) or name.endswith("~")]


def _is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_ENDINGS)


def _included_patterns(root: Path, tip: str) -> list[str]:
    """Return the patterns in the setting `include` of the Jekyll site in the commit `tip`."""
    config_text = git(root, "cat-file", "blob", f"{tip}:{CONFIG}") or ""
    try:
        config = yaml.load(config_text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise SiteGenError(f"correct {CONFIG} on the branch, which is not valid YAML: {error}") from None
    if not isinstance(config, dict) or "include" not in config:
        return [".htaccess"]  # This is Jekyll's default.

    patterns = config["include"]
    if not isinstance(patterns, list):  # The setting may also be one string with commas.
        patterns = str(patterns).split(",")
    return [str(pattern).strip() for pattern in patterns if pattern]


def _files_with_front_matter(root: Path, tip: str) -> set[str]:
    """Return the paths of those files of the commit `tip` whose first line is `---`."""
    output_options = "-z", "--line-number", "--no-column", "--no-color", "--full-name"
    line_of_dashes = "^---[[:space:]]*$"
    # With -I, git skips binary files. The path ":/" is the whole repository.
    output = git(root, "grep", "-I", *output_options, "-E", "-e", line_of_dashes, tip, "--", ":/") or ""

    # Git prints each match as COMMIT:PATH, its line number and its text, with a null byte between them.
    path_and_line = re.compile(rf"{tip}:(?P<path>[^\x00]+)\x00(?P<line>\d+)\x00")
    matches = path_and_line.finditer(output)
    return {match["path"] for match in matches if match["line"] == "1"}
