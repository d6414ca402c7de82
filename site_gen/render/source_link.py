"""Where the link "Source" on an entry's page leads."""

from site_gen.read.latex_origins import origin_of
from site_gen.read.model import Dictionary, Entry
from site_gen.render.model import Settings


def source_link(entry: Entry, dictionary: Dictionary, settings: Settings) -> str | None:
    """Return the web address of an entry's LaTeX if the repository has that, or else that of its file."""
    original = dictionary.original or dictionary
    origin = origin_of(entry.place.path, original.latex_origins)
    if origin and not origin.is_in_own_repository:
        url = settings.source_url(origin.path)
        if url:
            return f"{url}#L{origin.lines.start}" if origin.is_current else url
    return settings.source_url(entry.place.path)
