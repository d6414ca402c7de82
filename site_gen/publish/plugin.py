"""The MkDocs plugin. `site-gen build` drives it, and plain `mkdocs build` gives the same site."""

import os
from collections.abc import Callable, Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, get_plugin_logger
from mkdocs.structure.files import Files, get_files
from mkdocs.structure.pages import Page

from site_gen import layout, pipeline
from site_gen.problems import Problems, SiteGenError
from site_gen.publish import pages, theme
from site_gen.publish.options import Options, root_of, settings_from
from site_gen.run import executors
from site_gen.run.runner import Runner

log = get_plugin_logger("site-gen")


class SiteGenPlugin(BasePlugin[Options]):
    made: pipeline.Made

    def __init__(self) -> None:
        self.unchanged: set[str] = set()  # addresses that the caller takes from the last site

    def prepare(self, config: MkDocsConfig, runner: Runner) -> pipeline.Made:
        """All that can fail for the dictionary's sake, done before MkDocs empties the site's folder."""
        hand_written = [file for file in get_files(config) if file.inclusion.is_included()]
        settings = settings_from(config, self.config, [f for f in hand_written if f.is_documentation_page()])
        made = pipeline.make(runner, self.config.limits(), settings, theme.compiled_templates(config))
        docs = os.path.relpath(config.docs_dir, runner.root)
        if problems := list(pages.collisions(made.site, hand_written, docs)):
            raise Problems(problems)
        self.made = made
        return made

    def on_config(self, config: MkDocsConfig) -> None:
        require_fit(config)
        theme.fit(config)

    def on_pre_build(self, config: MkDocsConfig) -> None:
        if not hasattr(self, "made"):
            try:
                with executors.local() as executor:
                    self.prepare(config, Runner(root_of(config), executor, _log_progress))
            except SiteGenError as error:
                raise PluginError(f"\n{error}") from None

    def on_files(self, files: Files, config: MkDocsConfig) -> Files:
        self.sources = TemporaryDirectory(prefix="site-gen-")
        return pages.declare(self.made.site, files, config, self.sources.name)

    def on_page_content(self, html: str, page: Page, config: MkDocsConfig, files: Files) -> str:
        page.update_date = "1970-01-01"  # it would go into sitemap.xml.gz
        if not (rendered := self.made.site.pages.get(page.file.dest_uri)):
            return html
        page.meta = {
            "site_gen": True,
            "title": rendered.title,
            "description": rendered.description,
            **page.meta,
        }
        if page.file.dest_uri in self.unchanged:
            page.meta["template"] = "unchanged.html"
        return html + rendered.html

    def on_env(self, env: jinja2.Environment, config: MkDocsConfig, files: Files) -> None:
        env.globals["site_gen_menu"] = self.made.site.menu

    def on_post_build(self, config: MkDocsConfig) -> None:
        """MkDocs would make pages of `.md` files and drop dotfiles, so downloads go past it."""
        self.sources.cleanup()
        files = self.made.site.files
        for address, file in with_folders(Path(config.site_dir), files.keys() - self.unchanged):
            Path(file).write_bytes(files[address])

    def on_serve(self, server: Any, config: MkDocsConfig, builder: Callable[..., None]) -> None:
        for name in (layout.ENTRIES, layout.DEMOS, layout.TEMPLATES):
            if (folder := root_of(config) / name).is_dir():
                server.watch(str(folder))


def with_folders(site_dir: Path, addresses: Collection[str]) -> list[tuple[str, str]]:
    """Each address with its file, whose folder now exists."""
    for folder in set(map(os.path.dirname, addresses)):
        (site_dir / folder).mkdir(parents=True, exist_ok=True)
    return [(address, f"{site_dir}/{address}") for address in addresses]


def require_fit(config: MkDocsConfig) -> None:
    if config.theme.name != "material":
        raise PluginError("site-gen needs the line 'theme: material'")
    site, root = Path(config.site_dir).resolve(), root_of(config)
    for folder in (root / name for name in (layout.ENTRIES, layout.DEMOS, layout.TEMPLATES, ".git")):
        if folder.is_relative_to(site) or site.is_relative_to(folder):
            raise PluginError(f"a build empties 'site_dir', which overlaps {folder.name}/; choose another")


def _log_progress(done: int, total: int, line: str) -> None:
    if line:
        log.info(f"[{done}/{total}] {line}")
