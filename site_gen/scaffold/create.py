"""A new dictionary, and a new entry with its demo."""

import json
import os
import platform
import re
import shlex
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from itertools import count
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

MAX_KEY_BYTES = 100  # A file's name may have 255 bytes.
WEB_URL = re.compile(r"https?://\S+")  # This matches "https://example.org/terms/".
FOLDER_WORD_SEPARATOR = re.compile(r"[-_\s]+")  # This matches the "-" and the " " of "my-ml terms".
KEY_WORD_SEPARATOR = re.compile("[-_]+")  # This matches the "-" of "decision-tree".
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
    for url in (site_url, repo_url):
        if url and not WEB_URL.fullmatch(url):
            raise UsageError(f"'{url}' is no web address; it should start with https://")
    if (folder / layout.CONFIG).exists():
        raise SiteGenError(f"{folder} has a {layout.CONFIG} already; nothing was written")

    install_source = installed_source()
    folder.mkdir(parents=True, exist_ok=True)
    files = _project_files(folder, site_url, repo_url, install_source.requirement)
    files[layout.SCHEMA] = entry_schema().encode()
    files.update(sample_files())
    if install_source.wheel:
        wheel_path = install_source.requirement.removeprefix("./")
        files[wheel_path] = install_source.wheel

    lines = _write_missing_files(folder, files)
    return [*lines, f"Next: cd {shlex.quote(str(folder))} && site-gen serve"]


def _project_files(
    folder: Path, site_url: str | None, repo_url: str | None, requirement: str
) -> dict[str, bytes]:
    """Return the contents of a new dictionary's configuration, home page and workflow, keyed by path.

    `requirement` is the argument for `pip install` with which the workflow gets site-gen.
    """
    # This is the folder's path within its repository, such as "web/". It is empty at the top or outside one.
    subfolder = git(folder, "rev-parse", "--show-prefix") or ""
    templates_by_path = {
        layout.CONFIG: "mkdocs.yml",
        "docs/index.md": "index.md",
        "Makefile": "Makefile",
        ".gitignore": "gitignore",
        _workflow_path(folder, subfolder): "workflow.yml",
    }
    major_version, minor_version, _patch_level = platform.python_version_tuple()
    values = {
        "name": _site_name(folder.resolve(), subfolder),
        "site_url": site_url,
        "repo_url": repo_url,
        "source": requirement,
        "folder": subfolder,
        "python": f"{major_version}.{minor_version}",
    }
    return {path: _render(template, **values) for path, template in templates_by_path.items()}


def _workflow_path(folder: Path, subfolder: str) -> str:
    """Return the path for a dictionary's GitHub workflow, from its `folder`.

    `subfolder` is that folder's path within its repository, such as "web/", or else empty.
    """
    # GitHub looks for workflows only in the top of a repository, of which a dictionary may be a subfolder.
    path_to_top = "../" * subfolder.count("/")
    workflows_folder = f"{path_to_top}.github/workflows"
    usual_path = f"{workflows_folder}/site.yml"
    # A dictionary in a subfolder shares the repository, so an existing site.yml belongs to something else.
    if subfolder and (folder / usual_path).exists():
        return f"{workflows_folder}/site-{as_key(subfolder)}.yml"
    return usual_path


def sample_files() -> dict[str, bytes]:
    """Return the contents of the sample entry and its demo, keyed by path."""
    return _new_entry_contents(key="mean", demo_name="mean", demos_dir=layout.DEMOS, is_sample=True)


def _site_name(folder: Path, subfolder: str) -> str:
    """Return the title in CITATION.cff, or else a title made from the folder's name.

    `subfolder` is the folder's path within its repository, which is empty at the top or outside one.
    """
    with suppress(Problems):  # A build reports what is wrong with the file.
        title = read_credit(folder).title
        if title:
            return title

    # A subfolder's name such as "web" says nothing, so the repository's name is taken in its place.
    is_generic_subfolder = subfolder != "" and folder.name.casefold() in GENERIC_FOLDERS
    folder_name = top_of(folder).name if is_generic_subfolder else folder.name
    words = FOLDER_WORD_SEPARATOR.sub(" ", folder_name).strip()
    return words.capitalize() or "Dictionary"


def new_entry(root: Path, key: str, demos_dir: str) -> list[str]:
    """Write a new entry and a demo for it, and return lines for the user."""
    key = nfc(key)
    if not is_key(key) or len(key.encode()) > MAX_KEY_BYTES:
        raise UsageError(f"'{key}' cannot be a key; use a few letters, digits and _ + -, as in decision-tree")

    # Names are compared casefolded, since some file systems take Mean.yaml and mean.yaml for the same file.
    folded_key = key.casefold()
    entry_files_by_folded_key = {_folded_stem(file): file for file in layout.entry_files(root)}
    demo_files = layout.files_under(root / demos_dir)
    folded_demo_names = {_folded_stem(file) for file in demo_files if file.suffix == ".py"}
    if folded_key in entry_files_by_folded_key:
        existing_path = entry_files_by_folded_key[folded_key].relative_to(root)
        raise SiteGenError(f"{existing_path} has this key already; nothing was written")
    # The page of the demo NAME has the same address as an entry with the key NAME-demo.
    if folded_key.endswith("-demo") and folded_key.removesuffix("-demo") in folded_demo_names:
        raise SiteGenError(f"a demo's page has the address terms/{key}.html already; choose another key")

    demo_name = _free_demo_name(root, key, demos_dir, entry_files_by_folded_key.keys(), folded_demo_names)
    # The schema is written anew, since this release of site-gen may know more fields than the last one.
    write_atomically(root / layout.SCHEMA, entry_schema().encode())
    lines = _write_missing_files(root, _new_entry_contents(key, demo_name, demos_dir, is_sample=False))
    return [*lines, f"Next: site-gen run {demo_name}"]


def _free_demo_name(
    root: Path, key: str, demos_dir: str, entry_keys: Container[str], demo_names: Container[str]
) -> str:
    """Return the first of KEY, KEY_demo, KEY_demo2 and so on that a new entry's demo can have as its name.

    `entry_keys` and `demo_names` are those that the dictionary has already, casefolded.
    """
    candidates = _demo_name_candidates(key)
    while True:
        name = next(candidates)
        # The page of the demo NAME has the same address as an entry with the key NAME-demo.
        if hides_module(name) or f"{name}-demo".casefold() in entry_keys:
            continue
        if name.casefold() not in demo_names:
            return name
        # An interrupted attempt to add this very entry may have written its demo, which is then used.
        if _is_from_interrupted_attempt(root, key, name, demos_dir):
            return name


def _demo_name_candidates(key: str) -> Iterator[str]:
    """Yield KEY, KEY_demo, KEY_demo2, KEY_demo3 and so on, without end."""
    yield key
    yield f"{key}_demo"
    for number in count(2):
        yield f"{key}_demo{number}"


def _is_from_interrupted_attempt(root: Path, key: str, demo_name: str, demos_dir: str) -> bool:
    """Return whether a demo is the one that an interrupted `new_entry` wrote for this key."""
    path = f"{demos_dir}/{demo_name}.py"
    new_files = _new_entry_contents(key, demo_name, demos_dir, is_sample=False)
    script = root / path
    return script.is_file() and script.read_bytes() == new_files[path]


def _folded_stem(file: Path) -> str:
    """Return a file's stem in a form that ignores case and Unicode composition."""
    return nfc(file.stem).casefold()


def _new_entry_contents(key: str, demo_name: str, demos_dir: str, is_sample: bool) -> dict[str, bytes]:
    """Return the contents of a new entry and its demo, keyed by path."""
    words_of_key = KEY_WORD_SEPARATOR.sub(" ", key).strip()
    values = {"name": words_of_key or key, "demo": demo_name, "is_sample": is_sample}
    return {
        f"{layout.ENTRIES}/{key}.yaml": _render("entry.yaml", key=key, **values),
        f"{demos_dir}/{demo_name}.py": _render("demo.py", **values),
    }


def _render(template_name: str, **values: object) -> bytes:
    """Return the content that the template `files/NAME.jinja` gives with these values."""
    template = _TEMPLATES.get_template(f"{template_name}.jinja")
    return template.render(values).encode()


def _write_missing_files(root: Path, files: Mapping[str, bytes]) -> list[str]:
    """Write the files that do not exist yet, and return a line for the user about each file."""
    missing_paths = [path for path in files if not os.path.lexists(root / path)]
    # `init` and `new` refuse to run once the first of their files exists: mkdocs.yml, or the new entry.
    # Writing in reverse order leaves that file for last, so an interrupted command can be run again.
    for path in reversed(missing_paths):
        write_atomically(root / path, files[path])

    lines = []
    for path in files:
        if path in missing_paths:
            lines.append(f"wrote {path}")
        else:
            lines.append(f"kept  {path}, which was there already")
    return lines
