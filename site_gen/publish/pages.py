"""Rendered pages as MkDocs knows them."""

from pathlib import PurePosixPath

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs_gen_files.editor import FilesEditor

from site_gen.render.model import Site


class GeneratedPage(Page):
    """Skips MkDocs's Markdown pass, which would rewrite what a demo printed."""

    def read_source(self, config: MkDocsConfig) -> None:
        self.markdown = ""

    def render(self, config: MkDocsConfig, files: Files) -> None:
        self.content = ""


def declare(site: Site, files: Files, config: MkDocsConfig, folder: str) -> Files:
    """Each page gets an empty Markdown file in `folder`, so that hand-written pages can link to it."""
    editor = FilesEditor(files, config, folder)
    hand_written = {file.dest_uri for file in files}
    generated = {_source(address): address for address in site.pages if address not in hand_written}
    for source in generated:
        editor.open(source, "w").close()
    declared = editor.files
    for source, address in generated.items():
        file = declared.src_uris[source]
        # With every entry in the navigation, a build's time would grow with the square of their number.
        file.inclusion = InclusionLevel.NOT_IN_NAV
        file.dest_uri, file.use_directory_urls, file.edit_uri = address, False, None
        GeneratedPage(site.pages[address].title, file, config)
    return declared


def _source(address: str) -> str:
    return str(PurePosixPath(address).with_suffix(".md"))
