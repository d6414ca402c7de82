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
from site_gen.deploy.record import RECORD
from site_gen.git import git
from site_gen.problems import SiteGenError, indented_list

OFF_SWITCH = ".nojekyll"
CONFIG = "_config.yml"
MARKDOWN_ENDINGS = (".md", ".markdown", ".mkdown", ".mkdn", ".mkd")
FRONT_MATTER = re.compile(rb"---[ \t]*\r?\n")
LIQUID = re.compile(rb"\{[{%]")
END_OF_RAW = re.compile(rb"\{%-?\s*endraw")
TURN_OFF = f"if the branch's other pages do not need Jekyll, add an empty file {OFF_SWITCH} to its root"


def is_needed_by(paths: Collection[str], root: Path, tip: str) -> bool:
    """Return whether Jekyll converts or hides any of these files of the commit `tip`."""
    for path in paths:
        is_record = PurePosixPath(path).name == RECORD
        is_hidden = bool(_special_names(path)) and not is_record
        if is_hidden or _is_markdown(path):
            return True
    if not paths:
        return False
    with_front_matter = _files_with_front_matter(root, tip)
    return any(path in with_front_matter for path in paths)


def adapted(files: Mapping[str, bytes], folder: str, root: Path, tip: str) -> dict[str, bytes]:
    """Return a site's files in a form that passes through Jekyll, or raise an error if some have none.

    `files` are keyed by address, and go into `folder` on top of the commit `tip`.
    """
    _refuse_dropped([folder + address for address in files], _included_patterns(root, tip))
    protected_files = {}
    unprotectable = []
    for address, content in files.items():
        protected = _protected(address, content)
        if protected is None:
            unprotectable.append(address)
        else:
            protected_files[address] = protected
    if unprotectable:
        raise SiteGenError(
            "the branch has a Jekyll site, and Jekyll would take these files for templates, since they start "
            f"with '---' or are Markdown with '{{{{' or '{{%' in it:{indented_list(sorted(unprotectable))}\n"
            f"change that, or keep a demo's file off the site with 'outputs'; {TURN_OFF}"
        )
    return protected_files


def _protected(address: str, content: bytes) -> bytes | None:
    """Return a file's content such that Jekyll finds no Liquid in it, or None if that is impossible."""
    if FRONT_MATTER.match(content):
        return None
    if not _is_markdown(address) or not LIQUID.search(content):
        return content
    # A demo's file is data, which has to reach the reader byte for byte.
    if addresses.is_in_demo_folder(address):
        return None
    # The file's own `endraw` would end the protection that is added below.
    if END_OF_RAW.search(content):
        return None
    # TeX such as \frac{{a}+b}{c} is faulty Liquid. Readers of the Markdown do not see these comments.
    return b"<!-- {% raw %} -->\n" + content + b"\n<!-- {% endraw %} -->\n"


def _refuse_dropped(paths: Collection[str], included: list[str]) -> None:
    """Raise an error if Jekyll would leave out any of these files. `included` are its exceptions."""
    dropped_paths, dropped_names = set(), set()
    for path in paths:
        for name in _special_names(path):
            # Jekyll takes each pattern both as a glob and as the start of a name.
            if not any(fnmatchcase(name, pattern) or name.startswith(pattern) for pattern in included):
                dropped_paths.add(path)
                dropped_names.add(name)
    if dropped_paths:
        names = yaml.safe_dump(sorted({*included, *dropped_names}), default_flow_style=True, width=10**6)
        raise SiteGenError(
            "the branch has a Jekyll site, and Jekyll would drop these files for their names:"
            f"{indented_list(sorted(dropped_paths))}\n"
            f"write 'include: {names.strip()}' into {CONFIG} in the branch's root; {TURN_OFF}"
        )


def _special_names(path: str) -> list[str]:
    """Return the parts of a path for which Jekyll drops the file, unless its configuration includes them."""
    return [name for name in path.split("/") if name.startswith(("_", ".", "#", "~")) or name.endswith("~")]


def _is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_ENDINGS)


def _included_patterns(root: Path, tip: str) -> list[str]:
    """Return the setting `include` of the Jekyll site in a commit."""
    text = git(root, "cat-file", "blob", f"{tip}:{CONFIG}") or ""
    try:
        config = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise SiteGenError(f"correct {CONFIG} on the branch, which is not valid YAML: {error}") from None
    if not isinstance(config, dict) or "include" not in config:
        return [".htaccess"]  # This is Jekyll's default.
    included = config["include"]
    if not isinstance(included, list):
        included = str(included).split(",")
    return [str(pattern).strip() for pattern in included if pattern]


def _files_with_front_matter(root: Path, tip: str) -> set[str]:
    """Return the paths of a commit's files whose first line is `---`."""
    options = "-I", "-z", "--line-number", "--no-column", "--no-color", "--full-name"
    found = git(root, "grep", *options, "-E", "-e", "^---[[:space:]]*$", tip, "--", ":/") or ""
    # Git prints each match as COMMIT:PATH, its line number and its text, with a null byte between them.
    match_in_first_line = f"{tip}:([^\0]+)\0" + "1\0"
    return set(re.findall(match_in_first_line, found))
