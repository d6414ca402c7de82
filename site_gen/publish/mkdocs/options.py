"""site-gen's options in `mkdocs.yml`, and what the earlier steps need to know of that file."""

import math
import os
import re
from collections.abc import Iterator
from dataclasses import asdict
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
from site_gen.read.files import confine, decoded
from site_gen.read.model import DemoDefaults
from site_gen.read.yaml.text import Text
from site_gen.render.model import DocsFile, Settings

PYODIDE = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"


class Amount(option.OptionallyRequired[float]):
    """An option whose value is a finite number above 0."""

    def run_validation(self, value: object) -> float:
        if isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < math.inf:
            return float(value)
        raise base.ValidationError("should be a number above 0, without a unit")


class PyodideFolder(option.OptionallyRequired[str | None]):
    """An option whose value is the URL of a folder, `true` for Pyodide's own, or `false` for none."""

    def run_validation(self, value: object) -> str | None:
        if isinstance(value, bool):
            return PYODIDE if value else None
        if not isinstance(value, str) or not value or urlsplit(value).scheme not in ("", "http", "https"):
            raise base.ValidationError(f"should be false, or the URL of a folder, such as {PYODIDE}")
        if value.endswith((".js", ".mjs", ".json")):
            raise base.ValidationError("should name the folder that holds this file")
        return value.removesuffix("/") + "/"


class PluginOptions(base.Config):
    license = option.Optional(option.Type(str))
    featured = option.Optional(option.Type(str))
    pdf = option.Type(bool, default=False)
    pyodide = PyodideFolder(PYODIDE)
    demos_dir = option.Type(str, default=layout.DEMOS)
    inputs = option.ListOfItems(option.Type(str), default=[])
    packages = option.ListOfItems(option.Type(str), default=[])
    timeout = Amount(Limits.timeout)
    memory_gib = Amount(Limits.memory_gib)
    output_mb = Amount(Limits.output_mb)
    files_mb = Amount(Limits.files_mb)

    def validate(self) -> tuple[Any, Any]:
        """Return the errors and warnings, with an error for each unknown option.

        MkDocs only warns of an unknown option, so a mistyped limit would not hold.
        """
        errors, _ = super().validate()
        known = [name for name, _ in self._schema]
        for name in self.keys() - known:
            fix = suggestion(str(name), known, f"use {', '.join(known)}")
            errors.append((name, base.ValidationError(f"unknown option{fix}")))
        return errors, []


def root_of(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path).parent.resolve()


def place_of(option: str, root: Path) -> Place:
    """Return the first line of mkdocs.yml that sets an option, or line 1 if none does."""
    for number, line in enumerate(_text_of(root / layout.CONFIG).split("\n"), start=1):
        if re.search(rf"\b{option}:", line):
            return Place(layout.CONFIG, number)
    return Place(layout.CONFIG, 1)


def config_files(root: Path) -> Iterator[Path]:
    """Yield mkdocs.yml and each file that it inherits from. MkDocs does not tell which those are."""
    file = root / layout.CONFIG
    while True:
        yield file
        settings = yaml.load(_text_of(file), yaml.CBaseLoader) or {}
        if not settings.get("INHERIT"):
            return
        file = Path(os.path.normpath(file.parent / settings["INHERIT"]))


def config_text(root: Path) -> str:
    """Return the joined text of mkdocs.yml and the files that it inherits from."""
    return "\n".join(map(_text_of, config_files(root)))


def _text_of(file: Path) -> str:
    return decoded(file.read_bytes(), file.name)


def destination_of(config: MkDocsConfig) -> Destination:
    cname = Path(config.docs_dir, "CNAME")
    domain = cname.read_text("utf-8-sig").strip() if cname.is_file() else None
    return Destination(
        root_of(config), config.remote_name, config.remote_branch, config.site_url, config.repo_url, domain
    )


def settings_from(config: MkDocsConfig, options: PluginOptions) -> Settings:
    """Return the settings that the earlier steps need, including the files of docs/."""
    root = root_of(config)
    if options.pdf and not find_spec("typst"):
        raise Problems.at(
            place_of("pdf", root), "PDFs need Typst; it is the extra [pdf] of site-gen: pip install typst"
        )
    all_files = get_files(config)
    not_found.place_page(all_files)
    files = [file for file in all_files if file.inclusion.is_included() and not is_backup(file)]
    destination = destination_of(config)
    return Settings(
        name=config.site_name,
        description=config.site_description,
        author=config.site_author,
        license=options.license,
        language=str(config.theme.get("language") or "en"),
        url=config.site_url or None,
        colab_url=destination.colab_url(),
        sources_url=destination.sources_url(),
        featured=Text.at(place_of("featured", root), options.featured) if options.featured else None,
        primary_color=palette.primary_color(config),
        color_scheme=palette.color_scheme(config),
        theme_warnings=tuple(theme_warnings(config, lambda setting: place_of(setting, root))),
        pyodide=options.pyodide,
        pdf=options.pdf,
        pdf_logo=palette.logo(config, place_of("logo", root)) if options.pdf else None,
        documents=tuple(_document(file, root) for file in files),
        demos=_demo_defaults(options, root),
    )


def _demo_defaults(options: PluginOptions, root: Path) -> DemoDefaults:
    defaults = DemoDefaults(
        folder=os.path.relpath(root / options.demos_dir, root),
        inputs=tuple(Text.at(place_of("inputs", root), pattern) for pattern in options.inputs),
        packages=tuple(Text.at(place_of("packages", root), package) for package in options.packages),
        limits=Limits(**{name: float(options[name]) for name in asdict(Limits())}),
    )
    # Demos are published and run, so they have to come from the repository that was reviewed.
    base = defaults.base(root)
    place = place_of("demos_dir", root)
    if base != root and not _is_in_repository(base, root):
        raise Problems.at(place, "'demos_dir' has to lie in the git repository that holds the dictionary")
    if root.is_relative_to(os.path.normpath(root / defaults.folder)):
        raise Problems.at(place, "'demos_dir' may not hold the dictionary itself; name a folder of scripts")
    if defaults.folder != layout.DEMOS and not (root / defaults.folder).is_dir():
        raise Problems.at(place, f"there is no folder {defaults.folder}; its path starts at {layout.CONFIG}")
    return defaults


def _is_in_repository(folder: Path, root: Path) -> bool:
    """Return whether a folder lies in the git repository that holds `root`, if there is one."""
    return bool(git(root, "rev-parse", "--git-dir")) and folder.is_relative_to(top_of(root))


def is_backup(file: File) -> bool:
    """Return whether a file is clutter, such as an editor's backup. MkDocs handles hidden files itself."""
    names = file.src_uri.split("/")
    return any(layout.is_clutter(name) and not name.startswith(".") for name in names)


def _document(file: File, root: Path) -> DocsFile:
    """Return a `DocsFile` for a file of MkDocs, or raise a problem for a bad name, place or encoding."""
    path = Path(file.abs_src_path or "")
    folder = Path(file.src_dir or "").resolve()
    place = Place(os.path.relpath(path, root))
    has_undecodable_bytes = re.search("[\ud800-\udfff]", place.path)  # Python reads them as surrogates.
    if has_undecodable_bytes:
        printable_path = ascii(place.path)[1:-1]
        raise Problems.at(Place(printable_path), "this file's name is not UTF-8; rename the file")
    allowed_folder = root if folder.is_relative_to(root) else folder
    confine(allowed_folder, path, place)
    markdown = decoded(file.content_bytes, place.path) if file.is_documentation_page() else None
    return DocsFile(place, file.src_uri, file.dest_uri, file.url, markdown, _is_searched(markdown or ""))


def _is_searched(markdown: str) -> bool:
    """Return whether a page's front matter lets it into the search, by the same option as in Material."""
    _, front_matter = meta.get_data(markdown)
    search = front_matter.get("search")
    return not (isinstance(search, dict) and search.get("exclude"))
