"""The MkDocs plugin. `site-gen build` drives it, and plain `mkdocs build` gives the same site."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs_gen_files.editor import FilesEditor

from site_gen import addresses, layout, pipeline
from site_gen.problems import Place, SiteGenError, error_message
from site_gen.publish import site_folder
from site_gen.publish.mkdocs import frames, not_found, theme
from site_gen.publish.mkdocs.frames import Frames
from site_gen.publish.mkdocs.markdown_extension import MarkdownPage, MathAndLinks
from site_gen.publish.mkdocs.options import (
    PluginOptions,
    config_text,
    is_visible_clutter,
    root_of,
    settings_from,
)
from site_gen.publish.mkdocs.plan import ThemePlan
from site_gen.publish.mkdocs.sources import commit_of_sources
from site_gen.publish.provenance import Provenance
from site_gen.read.files import refuse_lfs_pointer
from site_gen.render.language_links import NO_LANGUAGE_LINKS, LanguageLinks, language_links
from site_gen.render.site import Site
from site_gen.run.runner import open_runner

# We run first, so that other plugins see our pages, and last after the build, to see the files they add.
FIRST_PRIORITY, LAST_PRIORITY = 100, -1000
LFS_HEADER_BYTES = 100  # This much of a file's start shows whether it is a pointer of Git LFS.
SLASH_AFTER_HTML = re.compile(rb'\.html/(?=["#])')  # For example, `.html/` in `href="gd.html/"`.

log = get_plugin_logger("site-gen")


class SiteGenPlugin(BasePlugin[PluginOptions]):
    """Adds the frames to an MkDocs build. Under plain `mkdocs`, it also makes and writes the site."""

    site: Site
    is_run_by_site_gen = False  # Our own commands bring the site, and fill the frames themselves.
    frames: Frames

    def on_config(self, config: MkDocsConfig) -> None:
        """Check MkDocs's configuration, and add our templates and style sheets to its theme."""
        require_usable(config, self.config.demos_dir)
        theme.adapt(config)

    def on_pre_build(self, config: MkDocsConfig) -> None:
        """Plan the frames and add our Markdown extension. Under plain `mkdocs`, make the site first.

        MkDocs empties the site's folder after this event, so a demo that fails here spares the old site.
        """
        if not self.is_run_by_site_gen:
            with _errors_as_plugin_errors():
                self.site = self._make_site(config)
        self.plan = ThemePlan.of(self.site, config_text(root_of(config)))
        self.markdown_extension = MathAndLinks(self.site)
        config.markdown_extensions = [*config.markdown_extensions, self.markdown_extension]  # type: ignore[list-item]

    def _make_site(self, config: MkDocsConfig) -> Site:
        """Read the dictionary, run its demos and return the site, for plain `mkdocs build`."""
        root = root_of(config)
        site_dir = Path(config.site_dir)
        self.provenance = Provenance(root, site_dir)
        with open_runner(root, _log_progress) as runner:
            rendered = pipeline.build(runner, settings_from(config, self.config))
        # MkDocs is about to empty the folder. `own_files` raises an error if the user has files in it.
        last_build_files = site_folder.own_files(site_dir, _expected_addresses(rendered.site, config))
        for problem in rendered.dictionary.warnings:
            log.info(str(problem))

        # MkDocs spares hidden files when it empties the folder, so we remove those of the last build.
        hidden_files = [path for path in last_build_files if site_folder.is_hidden(path)]
        site_folder.remove(site_dir, hidden_files)
        return rendered.site

    @event_priority(FIRST_PRIORITY)
    def on_files(self, files: Files, config: MkDocsConfig) -> Files:
        """Prepare the files of docs/, and add a placeholder page for each frame that is not among them."""
        not_found.assign_address(files)
        clutter = [file for file in files if is_visible_clutter(file)]
        for file in clutter:
            files.remove(file)
        _refuse_lfs_pointers(files, config)

        self.source_file_addresses = _included_addresses(files)
        missing_frames = self.plan.frame_addresses - self.source_file_addresses
        for file in self._create_frame_sources(missing_frames, config):
            files.append(file)
        return files

    def _create_frame_sources(self, frame_addresses: frozenset[str], config: MkDocsConfig) -> Files:
        """Write and return a Markdown file for each frame. Its only text is the content's placeholder."""
        # This reference keeps the folder from being deleted before MkDocs has read it.
        self._frame_sources = TemporaryDirectory(prefix="site-gen-")
        editor = FilesEditor(Files([]), config, self._frame_sources.name)
        for address in frame_addresses:
            markdown_path = address.removesuffix(".html") + ".md"
            with editor.open(markdown_path, "w") as source:
                source.write(frames.CONTENT)

        frame_files = editor.files
        for file in frame_files:
            # A frame keeps its address whatever `use_directory_urls` says, and has no source to link to.
            file.dest_uri = file.src_uri.removesuffix(".md") + ".html"
            file.use_directory_urls = False
            file.inclusion = InclusionLevel.NOT_IN_NAV
            file.edit_uri = None
        return frame_files

    @event_priority(FIRST_PRIORITY)
    def on_page_markdown(self, markdown: str, page: Page, config: MkDocsConfig, files: Files) -> None:
        """Tell our Markdown extension which page comes next, and give a frame its placeholder metadata."""
        address = page.file.dest_uri
        if address == addresses.NOT_FOUND:
            page.canonical_url = None  # This also keeps the page out of the sitemap.
        path = f"{Path(config.docs_dir).name}/{page.file.src_uri}"
        self.markdown_extension.current_page = MarkdownPage(address, path, page.file.content_string)
        if address in self.plan.frame_addresses:
            self._set_title_in_nav(page, address)
            _add_frame_metadata(page)

    def _set_title_in_nav(self, page: Page, address: str) -> None:
        """Give a frame the title under which the navigation lists it, unless the authors have set one."""
        # `page.title` falls back on a default, so only `vars` shows whether `nav` has assigned a title.
        has_title_from_nav = "title" in vars(page)
        has_own_title = has_title_from_nav or "title" in page.meta
        if address in self.plan.titles and not has_own_title:
            page.title = escape(self.plan.titles[address])

    @event_priority(FIRST_PRIORITY)
    def on_page_content(self, html: str, page: Page, config: MkDocsConfig, files: Files) -> str:
        """Return the page's HTML with its hover cards and, in a frame, the placeholder for the content."""
        html += self.markdown_extension.hover_cards(page.file.dest_uri)
        if page.file.dest_uri not in self.plan.frame_addresses:
            return html
        # A frame's anchors arrive later with its content. None keeps MkDocs from checking links to them.
        page.present_anchor_ids = None
        # Markdown has wrapped the placeholder in a paragraph, which cannot hold a whole page's content.
        html = html.replace(f"<p>{frames.CONTENT}</p>", frames.CONTENT)
        if frames.CONTENT not in html:  # The frame is a hand-written page, and our content follows its text.
            html += frames.CONTENT
        return html

    def on_env(self, env: object, config: MkDocsConfig, files: Files) -> None:
        """Under plain `mkdocs`, add the files that it is about to write to the site's list of built files.

        If this build then fails, the next one does not mistake them for the user's files.
        """
        if not self.is_run_by_site_gen:
            planned_addresses = _included_addresses(files) | _template_addresses(config)
            site_folder.add_to_file_list(Path(config.site_dir), planned_addresses)

    def on_page_context(self, context: Any, page: Page, config: MkDocsConfig, nav: object) -> None:
        """Add our variables to the template context of a page."""
        address = page.file.dest_uri
        if address == addresses.NOT_FOUND:
            context["base_url"] = not_found.site_path(config)  # Material's scripts start from this address.

        language_count = len(self.site.contexts)
        if address in self.plan.frame_addresses and language_count > 1:
            # A frame gets placeholders, since each page that uses it links to its own translations.
            links = LanguageLinks(frames.ALTERNATES, frames.SWITCHER)
        else:
            links = language_links(self.site, address)
        context.update(theme.template_variables(self.site, self.plan, address, links))

    def on_template_context(self, context: Any, template_name: str, config: MkDocsConfig) -> None:
        """Add our variables to the context of a template such as 404.html, and hide the frames from it."""
        context.update(theme.template_variables(self.site, self.plan, template_name, NO_LANGUAGE_LINKS))
        context["pages"] = [
            file for file in context["pages"] if file.dest_uri not in self.plan.frame_addresses
        ]

    def on_post_page(self, output: str, page: Page, config: MkDocsConfig) -> str:
        """Return the page with absolute links if it is the 404 page, and with its direction on `<html>`.

        Material sets right-to-left only on `<body>`, so we set it on `<html>` too.
        """
        if page.file.dest_uri == addresses.NOT_FOUND:
            output = not_found.with_absolute_links(output, config)
        language = self.site.context_of(page.file.dest_uri).language
        if language.direction == "rtl":
            output = output.replace("<html ", '<html dir="rtl" ', 1)
        return output

    @event_priority(LAST_PRIORITY)
    def on_post_build(self, config: MkDocsConfig) -> None:
        """Read the frames, which are the pages that MkDocs has themed with placeholders for our content.

        Under plain `mkdocs build`, also fill them and write the site.
        """
        site_dir = Path(config.site_dir)
        built_addresses = self._built_addresses(site_dir)
        if "redirects" in config.plugins:
            # The redirects plugin writes pages that have no source file, and ends their targets in `.html/`.
            addresses_without_source = built_addresses - self.source_file_addresses
            _remove_slash_from_redirects(site_dir, addresses_without_source)
        self.frames = Frames.read_from(site_dir, set(self.plan.frame_addresses), built_addresses)
        if self.is_run_by_site_gen:
            return

        # `_write_site` refuses a folder with files that are not listed as built, since they may be the
        # user's own. So we first list all that MkDocs and the other plugins have just written.
        site_folder.add_to_file_list(site_dir, built_addresses)
        for problem in self.markdown_extension.warnings:
            log.warning(str(problem))
        with _errors_as_plugin_errors():
            self._write_site(config)

    def _built_addresses(self, site_dir: Path) -> set[str]:
        """Return the addresses of the files that MkDocs and other plugins have written in this build."""
        paths = site_folder.files_in(site_dir)
        if self.is_run_by_site_gen:  # The folder is then a new temporary one.
            return paths
        # MkDocs spares hidden files when it empties the folder. Those that it did not copy are leftovers.
        hidden_paths = {path for path in paths if path.startswith(".")}
        leftover_paths = hidden_paths - self.source_file_addresses
        return paths - leftover_paths

    def _write_site(self, config: MkDocsConfig) -> None:
        """Fill the frames and write the site, for plain `mkdocs build`."""
        commit = commit_of_sources(self.provenance, config, self.site)
        contents = self.frames.site_contents(self.site, commit)
        site_folder.replace(Path(config.site_dir), contents)

    def on_serve(self, server: Any, config: MkDocsConfig, builder: Callable[..., None]) -> None:
        """Have `mkdocs serve` watch the dictionary's sources."""
        sources = [root_of(config) / name for name in layout.SOURCES]
        sources += self.site.original.dictionary.other_sources
        for source in sources:
            if source.exists():
                server.watch(str(source))


def require_usable(config: MkDocsConfig, demos_dir: str) -> None:
    """Raise an error if the theme is not Material, or if `site_dir` overlaps the dictionary's sources."""
    if config.theme.name not in ("material", "materialx"):
        raise PluginError("site-gen needs the line 'theme: material', or 'theme: materialx'")

    site_dir = Path(config.site_dir).resolve()
    for source in _sources_to_protect(root_of(config), demos_dir):
        if source.is_relative_to(site_dir) or site_dir.is_relative_to(source):
            raise PluginError(f"a build empties 'site_dir', which overlaps {source.name}/; choose another")


def _sources_to_protect(root: Path, demos_dir: str) -> set[Path]:
    """Return the real paths of the sources that `site_dir` may not overlap."""
    # mkdocs.yml is left out, since a `site_dir` that holds it would hold the other sources too.
    names = [name for name in layout.SOURCES if name != layout.CONFIG]
    names += [".git", demos_dir]
    sources = {(root / name).resolve() for name in names}
    # A `demos_dir` at or above the root is left out, since `_check_demos_folder` has a clearer error for it.
    root_and_above = {root, *root.parents}
    return sources - root_and_above


def _add_frame_metadata(page: Page) -> None:
    """Give a frame our default for each field of its metadata that the authors have not set."""
    default_metadata = {
        "site_gen": True,  # Our templates tell a generated page from a hand-written one by this field.
        # These two are placeholders, which each page that uses the frame replaces with its own text.
        "title": frames.TITLE,
        "description": frames.DESCRIPTION,
        "search": {"exclude": True},
        "hide": ["toc"],
    }
    page.meta = {**default_metadata, **page.meta}


def _included_addresses(files: Files) -> set[str]:
    """Return the addresses of the files that MkDocs does not exclude from the site."""
    return {file.dest_uri for file in files if file.inclusion.is_included()}


def _template_addresses(config: MkDocsConfig) -> set[str]:
    """Return the addresses of the files that MkDocs makes from templates alone, such as the sitemap."""
    return {*config.theme.static_templates, *config.extra_templates, f"{addresses.SITEMAP}.gz"}


def _expected_addresses(site: Site, config: MkDocsConfig) -> set[str]:
    """Return the addresses that a build will write, as far as they are known before other plugins run."""
    docs_addresses = [document.address for document in site.original.settings.documents]
    # Jinja lists every file of the theme as a template, including the style sheets and scripts.
    theme_files = config.theme.get_env().list_templates()
    return {*site.pages, *site.files, *docs_addresses, *theme_files, *_template_addresses(config)}


def _refuse_lfs_pointers(files: Files, config: MkDocsConfig) -> None:
    """Raise a problem for a file of docs/ or of the dictionary's own theme that Git LFS has not fetched."""
    own_folders = (config.docs_dir, config.theme.custom_dir)
    for file in files:
        is_own_published_file = file.src_dir in own_folders and file.inclusion.is_included()
        if is_own_published_file and file.abs_src_path:  # A file that is generated in memory has no path.
            with open(file.abs_src_path, "rb") as stream:
                first_bytes = stream.read(LFS_HEADER_BYTES)
            place = Place(os.path.relpath(file.abs_src_path, root_of(config)))
            refuse_lfs_pointer(first_bytes, "this file", place)


def _remove_slash_from_redirects(site_dir: Path, generated_addresses: set[str]) -> None:
    """Remove the slash after `.html` in the targets of redirect pages.

    With `use_directory_urls`, the redirects plugin ends every target in a slash, as in `terms/gd.html/`.
    """
    for address in generated_addresses:
        if not address.endswith(".html"):
            continue
        file = site_dir / address
        html = file.read_bytes()
        is_redirect = b'http-equiv="refresh"' in html
        if is_redirect:
            file.write_bytes(SLASH_AFTER_HTML.sub(b".html", html))


def _log_progress(done: int, total: int, line: str) -> None:
    """Write a line about a finished demo to MkDocs's log, with a count such as `[2/5]` before it."""
    if line:  # The runner's first call has no line, and only announces the total.
        log.info(f"[{done}/{total}] {line}")


@contextmanager
def _errors_as_plugin_errors() -> Iterator[None]:
    """Re-raise our errors and `OSError` as `PluginError`, which MkDocs prints without a traceback."""
    try:
        yield
    except (SiteGenError, OSError) as error:
        raise PluginError(f"\n{error_message(error)}") from None
