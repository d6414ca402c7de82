"""A new dictionary, and a new entry with its demo."""

import json
import os
import platform
import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

import jinja2

from site_gen import layout
from site_gen.atomic import write_atomically
from site_gen.git import git, top_of
from site_gen.problems import Problems, SiteGenError, UsageError
from site_gen.read.demos.demo import hides_module
from site_gen.read.files import as_key, is_key, nfc
from site_gen.read.yaml.credit import read_credit
from site_gen.read.yaml.specs import entry_schema
from site_gen.scaffold.source import installed_source

LONGEST_KEY = 100  # A file's name may have 255 bytes.
GENERIC_FOLDERS = {"web", "website", "www", "site", "docs", "pages"}  # These names are no titles.

# The delimiters differ from Jinja's, since the files hold double braces of their own.
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "files"),
    variable_start_string="<<",
    variable_end_string=">>",
    keep_trailing_newline=True,
    trim_blocks=True,
)
_TEMPLATES.filters.update(quoted=lambda text: json.dumps(text, ensure_ascii=False), shell=shlex.quote)


def new_dictionary(folder: Path, site_url: str | None, repo_url: str | None) -> list[str]:
    """Write a new dictionary with a sample entry into a folder, and return lines for the user."""
    for url in filter(None, [site_url, repo_url]):
        if not re.fullmatch(r"https?://\S+", url):
            raise UsageError(f"'{url}' is no web address; it should start with https://")
    if (folder / layout.CONFIG).exists():
        raise SiteGenError(f"{folder} has a {layout.CONFIG} already; nothing was written")
    source = installed_source()
    folder.mkdir(parents=True, exist_ok=True)
    # GitHub looks for workflows only in the top of a repository, of which a dictionary may be a subfolder.
    subfolder = git(folder, "rev-parse", "--show-prefix") or ""
    way_to_top = "../" * subfolder.count("/")
    workflow = f"{way_to_top}.github/workflows/site.yml"
    if subfolder and (folder / workflow).exists():
        workflow = workflow.replace("site.yml", f"site-{as_key(subfolder)}.yml")
    values = {
        "name": _site_name(folder.resolve(), subfolder),
        "site_url": site_url,
        "repo_url": repo_url,
        "source": source.requirement,
        "folder": subfolder,
        "python": platform.python_version().rpartition(".")[0],
    }
    templates = {
        layout.CONFIG: "mkdocs.yml",
        "docs/index.md": "index.md",
        "Makefile": "Makefile",
        ".gitignore": "gitignore",
        workflow: "workflow.yml",
    }
    files = {path: _render(template, **values) for path, template in templates.items()}
    files |= {layout.SCHEMA: entry_schema().encode(), **sample_files()}
    if source.wheel:
        files[source.requirement.removeprefix("./")] = source.wheel
    return [*_write(folder, files), f"Next: cd {shlex.quote(str(folder))} && site-gen serve"]


def sample_files() -> dict[str, bytes]:
    """Return the contents of the sample entry and its demo, keyed by path."""
    return _entry_files("mean", "mean", layout.DEMOS, is_sample=True)


def _site_name(folder: Path, subfolder: str) -> str:
    """Return the title in CITATION.cff, or else the name of the folder's repository or of the folder.

    `subfolder` is the folder's path within its repository, which is empty at the top or outside one.
    """
    with suppress(Problems):  # A build reports what is wrong with the file.
        if title := read_credit(folder).title:
            return title
    is_generic = folder.name.casefold() in GENERIC_FOLDERS
    named_folder = top_of(folder) if subfolder and is_generic else folder
    words = re.split(r"[-_\s]+", named_folder.name)
    return " ".join(words).strip().capitalize() or "Dictionary"


def new_entry(root: Path, key: str, demos_dir: str) -> list[str]:
    """Write a new entry and a demo for it, and return lines for the user."""
    key = nfc(key)
    if not is_key(key) or len(key.encode()) > LONGEST_KEY:
        raise UsageError(f"'{key}' cannot be a key; use a few letters, digits and _ + -, as in decision-tree")
    entries = {_folded_stem(file): file for file in layout.entry_files(root)}
    scripts = {_folded_stem(file) for file in layout.files_under(root / demos_dir) if file.suffix == ".py"}
    if existing := entries.get(key.casefold()):
        raise SiteGenError(f"{existing.relative_to(root)} has this key already; nothing was written")
    if key.casefold().endswith("-demo") and key.casefold().removesuffix("-demo") in scripts:
        raise SiteGenError(f"a demo's page has the address terms/{key}.html already; choose another key")

    def is_free(name: str) -> bool:
        if hides_module(name) or f"{name}-demo".casefold() in entries:
            return False
        return name.casefold() not in scripts or _is_left_over(root, key, name, demos_dir)

    names = chain([key, f"{key}_demo"], (f"{key}_demo{number}" for number in count(2)))
    demo = next(filter(is_free, names))
    write_atomically(root / layout.SCHEMA, entry_schema().encode())  # A release can add fields.
    lines = _write(root, _entry_files(key, demo, demos_dir, is_sample=False))
    return [*lines, f"Next: site-gen run {demo}"]


def _is_left_over(root: Path, key: str, demo: str, demos_dir: str) -> bool:
    """Return whether a demo is the one that an interrupted `new_entry` wrote for this key."""
    path = f"{demos_dir}/{demo}.py"
    content = _entry_files(key, demo, demos_dir, is_sample=False)[path]
    return (root / path).is_file() and (root / path).read_bytes() == content


def _folded_stem(file: Path) -> str:
    """Return a file's stem in a form that ignores case and Unicode composition."""
    return nfc(file.stem).casefold()


def _entry_files(key: str, demo: str, demos_dir: str, is_sample: bool) -> dict[str, bytes]:
    """Return the contents of a new entry and its demo, keyed by path."""
    name = " ".join(re.split("[-_]+", key)).strip() or key
    values = {"name": name, "demo": demo, "is_sample": is_sample}
    return {
        f"{layout.ENTRIES}/{key}.yaml": _render("entry.yaml", key=key, **values),
        f"{demos_dir}/{demo}.py": _render("demo.py", **values),
    }


def _render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values).encode()


def _write(root: Path, files: Mapping[str, bytes]) -> list[str]:
    """Write the files that do not exist yet, and return a line for the user about each file.

    The first file is written last, since a command refuses to run once that file exists.
    """
    missing = [path for path in files if not os.path.lexists(root / path)]
    for path in reversed(missing):
        write_atomically(root / path, files[path])
    return [
        f"wrote {path}" if path in missing else f"kept  {path}, which was there already" for path in files
    ]
