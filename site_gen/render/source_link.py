"""Where the link "Source" on an entry's page leads."""

from site_gen.read.latex_origins import origin_of
from site_gen.read.model import Dictionary, Entry
from site_gen.render.model import Settings


def source_link(entry: Entry, dictionary: Dictionary, settings: Settings) -> str | None:
    """Return the web address of the LaTeX that an entry was imported from, or else of its YAML file."""
    return _latex_url(entry, dictionary, settings) or settings.source_url(entry.place.path)


def _latex_url(entry: Entry, dictionary: Dictionary, settings: Settings) -> str | None:
    """Return the web address of an entry's LaTeX, or None if the dictionary's repository lacks that."""
    original_dictionary = dictionary.original or dictionary
    origin = origin_of(entry.place.path, original_dictionary.latex_origins)
    if not origin or origin.is_in_other_repository:
        return None
    file_url = settings.source_url(origin.path)
    # The line number is reliable only while the LaTeX is as it was imported.
    if file_url and origin.is_current:
        return f"{file_url}#L{origin.lines.start}"
    return file_url
