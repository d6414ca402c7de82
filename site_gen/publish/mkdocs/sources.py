"""The files that a site is made from, as far as they can be known."""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from site_gen import layout
from site_gen.publish.mkdocs.options import config_files, config_text, root_of
from site_gen.publish.mkdocs.theme import own_folders
from site_gen.publish.provenance import Provenance
from site_gen.read.model import Dictionary
from site_gen.render.site import Site

READS_NO_FILES = re.compile(
    r"pymdownx\.(?!snippets|b64).+|(?:markdown\.extensions\.)?"
    r"(?:abbr|admonition|attr_list|codehilite|def_list|extra|fenced_code|footnotes|md_in_html|meta|nl2br"
    r"|sane_lists|smarty|tables|toc)"
)


def all_sources(config: MkDocsConfig, dictionary: Dictionary) -> list[Path]:
    """Return the files and folders that a site is known to be made from."""
    own_sources = [root_of(config) / name for name in layout.SOURCES]
    sources = [*own_sources, *theme_sources(config), *dictionary.other_sources]
    return list(dict.fromkeys(sources))


def commit_of_sources(provenance: Provenance, config: MkDocsConfig, site: Site) -> str | None:
    """Return the commit that holds all sources of a site, or None if there is none."""
    dictionary = site.original.dictionary
    sources = {source.resolve() for source in all_sources(config, dictionary)}
    # A page may be hidden and still be published, as those in .well-known/ are.
    sources.update(root_of(config) / document.place.path for document in site.original.settings.documents)
    for demo in dictionary.demos.values():
        # Private data is not meant to be committed.
        sources -= {Path(path).resolve() for path in demo.policy.paths()}
    return provenance.commit_holding(sources, may_read_others=not is_self_contained(config))


def theme_sources(config: MkDocsConfig) -> list[Path]:
    """Return the files and folders that can affect the header, footer and navigation of every page."""
    return [
        *config_files(root_of(config)),
        *own_folders(config),
        *map(Path, [config.docs_dir, *config.watch]),
    ]


def is_self_contained(config: MkDocsConfig) -> bool:
    """Return whether a stamp can cover all of the site's sources.

    Other plugins, unknown Markdown extensions and `!ENV` values may depend on anything.
    """
    extensions = [name for name in config.markdown_extensions if isinstance(name, str)]
    has_other_plugins = list(config.plugins) != ["site-gen"]
    has_unknown_extensions = not all(map(READS_NO_FILES.fullmatch, extensions))
    reads_environment = "!ENV" in config_text(root_of(config))
    return not (has_other_plugins or has_unknown_extensions or reads_environment)
