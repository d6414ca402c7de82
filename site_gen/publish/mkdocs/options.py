"""site-gen's options in `mkdocs.yml`, and what the earlier steps need to know of that file."""

import math
import os
import re
from collections.abc import Iterator
from dataclasses import fields
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml
from mkdocs.config import base
from mkdocs.config import config_options as option
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, get_files
from mkdocs.utils import meta

from site_gen import layout
from site_gen.git import git, top_of
from site_gen.limits import Limits
from site_gen.problems import Place, Problems, suggestion
from site_gen.publish.destination import Destination
from site_gen.publish.mkdocs import not_found, palette
from site_gen.publish.mkdocs.theme_warnings import theme_warnings
from site_gen.read.files import decode_text, require_file_inside
from site_gen.read.model import DemoDefaults
from site_gen.read.yaml.text import Text
from site_gen.render.model import DocsFile, Settings

DEFAULT_PYODIDE_URL = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"
# Python reads each byte of a file name that is not UTF-8 as a lone surrogate, such as "\udcff".
SURROGATE = re.compile("[\ud800-\udfff]")


class Amount(option.OptionallyRequired[float]):
    """An option whose value is a finite number above 0."""

    def run_validation(self, value: object) -> float:
        """Return the option's value as a float, or raise MkDocs's `ValidationError`."""
        is_boolean = isinstance(value, bool)  # Python counts True and False as integers.
        if isinstance(value, int | float) and not is_boolean and 0 < value < math.inf:
            return float(value)
        raise base.ValidationError("should be a number above 0, without a unit")


class PyodideFolder(option.OptionallyRequired[str | None]):
    """An option whose value is the URL of a folder, `true` for Pyodide's own, or `false` for none."""

    def run_validation(self, value: object) -> str | None:
        """Return the folder's URL with a slash at its end, or None if no demo is to run in the browser."""
        if value is True:
            return DEFAULT_PYODIDE_URL
        if value is False:
            return None
        if not isinstance(value, str) or not _is_web_or_relative_url(value):
            raise base.ValidationError(
                f"should be false, or the URL of a folder, such as {DEFAULT_PYODIDE_URL}"
            )
        if value.endswith((".js", ".mjs", ".json")):
            raise base.ValidationError("should name the folder that holds this file")
        return value.removesuffix("/") + "/"


def _is_web_or_relative_url(text: str) -> bool:
    return text != "" and urlsplit(text).scheme in ("", "http", "https")


class PluginOptions(base.Config):
    license = option.Optional(option.Type(str))
    featured = option.Optional(option.Type(str))
    pdf = option.Type(bool, default=False)
    pyodide = PyodideFolder(DEFAULT_PYODIDE_URL)
    demos_dir = option.Type(str, default=layout.DEMOS)
    inputs = option.ListOfItems(option.Type(str), default=[])
    packages = option.ListOfItems(option.Type(str), default=[])
    timeout = Amount(Limits.timeout)
    memory_gib = Amount(Limits.memory_gib)
    output_mb = Amount(Limits.output_mb)
    files_mb = Amount(Limits.files_mb)

    def validate(self) -> tuple[Any, Any]:
        """Return the errors in the options, and an empty list of warnings.

        MkDocs only warns of an unknown option. We make it an error, or a build would ignore a mistyped limit.
        """
        errors, _warnings = super().validate()
        option_names = [name for name, _option in self._schema]
        unknown_names = self.keys() - option_names
        for name in unknown_names:
            advice = suggestion(str(name), option_names, otherwise=f"use {', '.join(option_names)}")
            errors.append((name, base.ValidationError(f"unknown option{advice}")))
        return errors, []


def root_of(config: MkDocsConfig) -> Path:
    """Return the dictionary's folder, which is the one that holds mkdocs.yml."""
    return Path(config.config_file_path).parent.resolve()


def place_of(option: str, root: Path) -> Place:
    """Return the first line of mkdocs.yml that sets an option, or line 1 if none does."""
    option_as_key = re.compile(rf"\b{option}:")  # For example, `logo:`.
    lines = _read_text(root / layout.CONFIG).split("\n")
    for line_number, line in enumerate(lines, start=1):
        if option_as_key.search(line):
            return Place(layout.CONFIG, line_number)
    return Place(layout.CONFIG, 1)


def config_files(root: Path) -> Iterator[Path]:
    """Yield mkdocs.yml and each file that it inherits from. MkDocs does not tell which those are."""
    file = root / layout.CONFIG
    while True:
        yield file
        # Unlike the safe loader, the base loader accepts any tag, such as MkDocs's `!ENV`.
        settings = yaml.load(_read_text(file), yaml.CBaseLoader) or {}
        inherited_path = settings.get("INHERIT")
        if not inherited_path:
            return
        file = Path(os.path.normpath(file.parent / inherited_path))


def config_text(root: Path) -> str:
    """Return the joined text of mkdocs.yml and the files that it inherits from."""
    return "\n".join(_read_text(file) for file in config_files(root))


def _read_text(file: Path) -> str:
    return decode_text(file.read_bytes(), file.name)


def destination_of(config: MkDocsConfig) -> Destination:
    """Return where the site is published: its git remote and branch, its URLs and its own domain, if any."""
    cname_file = Path(config.docs_dir, "CNAME")  # GitHub Pages reads a site's own domain from this file.
    domain = None
    if cname_file.is_file():
        domain = cname_file.read_text("utf-8-sig").strip()
    return Destination(
        root_of(config), config.remote_name, config.remote_branch, config.site_url, config.repo_url, domain
    )


def settings_from(config: MkDocsConfig, options: PluginOptions) -> Settings:
    """Return the settings that reading, running and rendering need, including the files of docs/."""
    root = root_of(config)
    if options.pdf and not find_spec("typst"):
        message = "PDFs need Typst; it is the extra [pdf] of site-gen: pip install typst"
        raise Problems.at(place_of("pdf", root), message)

    files = _published_files(config)
    destination = destination_of(config)
    featured_entry = None
    if options.featured:
        featured_entry = Text.at(place_of("featured", root), options.featured)
    return Settings(
        name=config.site_name,
        description=config.site_description,
        author=config.site_author,
        license=options.license,
        language=str(config.theme.get("language") or "en"),
        url=config.site_url or None,
        colab_url=destination.colab_url(),
        sources_url=destination.sources_url(),
        featured=featured_entry,
        primary_color=palette.primary_color(config),
        color_scheme=palette.color_scheme(config),
        theme_warnings=tuple(theme_warnings(config, lambda setting: place_of(setting, root))),
        pyodide=options.pyodide,
        pdf=options.pdf,
        pdf_logo=palette.logo(config, place_of("logo", root)) if options.pdf else None,
        documents=tuple(_docs_file(file, root) for file in files),
        demos=_demo_defaults(options, root),
    )


def _published_files(config: MkDocsConfig) -> list[File]:
    """Return the files of docs/ that go into the site."""
    files = get_files(config)
    not_found.assign_address(files)
    return [file for file in files if file.inclusion.is_included() and not is_visible_clutter(file)]


def _demo_defaults(options: PluginOptions, root: Path) -> DemoDefaults:
    """Return what mkdocs.yml sets for all demos, or raise a problem if its `demos_dir` cannot be used."""
    limit_names = [limit.name for limit in fields(Limits)]
    limits = {name: float(options[name]) for name in limit_names}
    defaults = DemoDefaults(
        folder=os.path.relpath(root / options.demos_dir, root),
        inputs=tuple(Text.at(place_of("inputs", root), pattern) for pattern in options.inputs),
        packages=tuple(Text.at(place_of("packages", root), package) for package in options.packages),
        limits=Limits(**limits),
    )
    _check_demos_folder(defaults, root)
    return defaults


def _check_demos_folder(defaults: DemoDefaults, root: Path) -> None:
    """Raise a problem if `demos_dir` lies outside the repository, holds the dictionary, or is missing."""
    common_ancestor = defaults.common_ancestor(root)  # The nearest folder that holds `root` and the demos.
    is_outside_dictionary = common_ancestor != root
    place = place_of("demos_dir", root)
    # Demos are published and run, so they have to come from the repository that was reviewed.
    if is_outside_dictionary and not _is_in_repository(common_ancestor, root):
        raise Problems.at(place, "'demos_dir' has to lie in the git repository that holds the dictionary")

    demos_folder = root / defaults.folder
    if root.is_relative_to(os.path.normpath(demos_folder)):
        raise Problems.at(place, "'demos_dir' may not hold the dictionary itself; name a folder of scripts")
    is_custom_folder = defaults.folder != layout.DEMOS  # A dictionary without demos lacks the default one.
    if is_custom_folder and not demos_folder.is_dir():
        raise Problems.at(place, f"there is no folder {defaults.folder}; its path starts at {layout.CONFIG}")


def _is_in_repository(folder: Path, root: Path) -> bool:
    """Return whether `root` is in a git repository, and `folder` lies in that same repository."""
    git_folder = git(root, "rev-parse", "--git-dir")
    if not git_folder:
        return False
    return folder.is_relative_to(top_of(root))


def is_visible_clutter(file: File) -> bool:
    """Return whether a file or a folder above it is clutter, such as an editor's backup.

    Hidden names do not count, since MkDocs has its own rules for them.
    """
    names = file.src_uri.split("/")
    return any(layout.is_clutter(name) and not name.startswith(".") for name in names)


def _docs_file(file: File, root: Path) -> DocsFile:
    """Return a `DocsFile` for a file of MkDocs, or raise a problem for a bad name, place or encoding."""
    path = Path(file.abs_src_path or "")
    source_folder = Path(file.src_dir or "").resolve()
    place = Place(os.path.relpath(path, root))
    _require_utf8_name(place.path)

    # If the file is a symbolic link, its target has to lie in the dictionary. Where docs/ itself lies outside
    # the dictionary, the target has to lie in docs/.
    allowed_folder = root if source_folder.is_relative_to(root) else source_folder
    require_file_inside(allowed_folder, path, place)

    markdown = None
    if file.is_documentation_page():
        markdown = decode_text(file.content_bytes, place.path)
    return DocsFile(
        place=place,
        source=file.src_uri,
        address=file.dest_uri,
        url=file.url,
        markdown=markdown,
        is_searched=_is_searched(markdown or ""),
    )


def _require_utf8_name(path: str) -> None:
    """Raise a problem if a path has bytes that are not UTF-8, which Python decodes as surrogates."""
    if SURROGATE.search(path):
        printable_path = ascii(path)[1:-1]  # The slice drops the quotes that `ascii` adds.
        raise Problems.at(Place(printable_path), "this file's name is not UTF-8; rename the file")


def _is_searched(markdown: str) -> bool:
    """Return whether search covers a page. As in Material, `search: {exclude: true}` keeps it out."""
    _body, front_matter = meta.get_data(markdown)
    search_options = front_matter.get("search")
    if not isinstance(search_options, dict):
        return True
    return not search_options.get("exclude")
