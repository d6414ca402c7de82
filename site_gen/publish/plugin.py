"""The MkDocs plugin. `site-gen build` drives it, and plain `mkdocs build` gives the same site."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from site_gen import layout, pipeline
from site_gen.problems import SiteGenError
from site_gen.publish import pages, theme
from site_gen.publish.options import Options, root_of, settings_from
from site_gen.publish.staging import with_folders
from site_gen.render.model import Site
from site_gen.run import executors
from site_gen.run.runner import Runner

log = get_plugin_logger("site-gen")


class SiteGenPlugin(BasePlugin[Options]):
    def __init__(self) -> None:
        self.prepared: Site | None = None
        self.unchanged: set[str] = set()  # addresses that the caller takes from the last site

    @property
    def site(self) -> Site:
        assert self.prepared, "on_pre_build comes first"
        return self.prepared

    def prepare(self, config: MkDocsConfig, runner: Runner) -> pipeline.Made:
        """All that can fail for the dictionary's sake, done before MkDocs empties the site's folder."""
        settings = settings_from(config, self.config)
        made = pipeline.make(runner, settings, theme.compiled_templates(config, "pages"))
        self.prepared = made.site
        return made

    def on_config(self, config: MkDocsConfig) -> None:
        require_fit(config)
        theme.fit(config)

    def on_pre_build(self, config: MkDocsConfig) -> None:
        if not self.prepared:
            try:
                with executors.local() as executor:
                    self.prepare(config, Runner(root_of(config), executor, _log_progress))
            except SiteGenError as error:
                raise PluginError(f"\n{error}") from None

    def on_files(self, files: Files, config: MkDocsConfig) -> Files:
        self.sources = TemporaryDirectory(prefix="site-gen-")
        return pages.declare(self.site, files, config, self.sources.name)

    def on_page_content(self, html: str, page: Page, config: MkDocsConfig, files: Files) -> str:
        page.update_date = "1970-01-01"  # it would go into sitemap.xml.gz
        if not (rendered := self.site.pages.get(page.file.dest_uri)):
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
        env.globals["site_gen_menu"] = self.site.menu

    def on_post_build(self, config: MkDocsConfig) -> None:
        """MkDocs would make pages of `.md` files and drop dotfiles, so downloads go past it."""
        self.sources.cleanup()
        files = self.site.files
        for address, file in with_folders(Path(config.site_dir), files.keys() - self.unchanged):
            Path(file).write_bytes(files[address])

    def on_serve(self, server: Any, config: MkDocsConfig, builder: Callable[..., None]) -> None:
        for name in (layout.ENTRIES, layout.DEMOS, layout.TEMPLATES):
            if (folder := root_of(config) / name).is_dir():
                server.watch(str(folder))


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
