"""The files that a site is made from, as far as they can be known."""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from site_gen import layout
from site_gen.publish.mkdocs.options import config_files, config_text, root_of
from site_gen.publish.mkdocs.theme import own_template_folders
from site_gen.publish.provenance import Provenance
from site_gen.read.model import Dictionary
from site_gen.render.site import Site

# The name of a Markdown extension such as `toc`, `markdown.extensions.toc` or `pymdownx.details`.
EXTENSION_THAT_READS_NO_FILES = re.compile(
    r"pymdownx\.(?!snippets|b64).+|(?:markdown\.extensions\.)?"
    r"(?:abbr|admonition|attr_list|codehilite|def_list|extra|fenced_code|footnotes|md_in_html|meta|nl2br"
    r"|sane_lists|smarty|tables|toc)"
)


def all_sources(config: MkDocsConfig, dictionary: Dictionary) -> list[Path]:
    """Return the files and folders that a site is known to be made from."""
    standard_sources = [root_of(config) / name for name in layout.SOURCES]
    sources = [*standard_sources, *theme_sources(config), *dictionary.other_sources]
    unique_sources = dict.fromkeys(sources)
    return list(unique_sources)


def commit_of_sources(provenance: Provenance, config: MkDocsConfig, site: Site) -> str | None:
    """Return the commit that holds all sources of a site, or None if there is none."""
    dictionary = site.original.dictionary
    sources = {source.resolve() for source in all_sources(config, dictionary)}
    # `commit_holding` overlooks an untracked hidden file in a source folder, such as docs/.well-known/a.md.
    # Such a file can be published, so each published file of docs/ becomes a source of its own.
    for document in site.original.settings.documents:
        sources.add(root_of(config) / document.place.path)
    # The private data that a demo's policy lets it read is left out, since it is not meant to be committed.
    for demo in dictionary.demos.values():
        private_paths = {Path(path).resolve() for path in demo.policy.readable_paths()}
        sources -= private_paths
    plugins_may_read_unlisted_files = not is_self_contained(config)
    return provenance.commit_holding(sources, may_read_others=plugins_may_read_unlisted_files)


def theme_sources(config: MkDocsConfig) -> list[Path]:
    """Return the files and folders that can affect the header, footer and navigation of every page."""
    return [
        *config_files(root_of(config)),
        *own_template_folders(config),
        Path(config.docs_dir),
        *map(Path, config.watch),
    ]


def is_self_contained(config: MkDocsConfig) -> bool:
    """Return whether the site depends on nothing but the sources that `all_sources` lists.

    Other plugins, unknown Markdown extensions and `!ENV` values may depend on anything.
    """
    # Our own extension is in the list as an object, and the others by their names.
    extension_names = [name for name in config.markdown_extensions if isinstance(name, str)]
    return (
        list(config.plugins) == ["site-gen"]
        and all(EXTENSION_THAT_READS_NO_FILES.fullmatch(name) for name in extension_names)
        and "!ENV" not in config_text(root_of(config))
    )
