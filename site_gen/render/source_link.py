"""Where the link "Source" on an entry's page leads."""

from site_gen.read.latex_origins import origin_of
from site_gen.read.model import Dictionary, Entry
from site_gen.render.model import Settings


def source_link(entry: Entry, dictionary: Dictionary, settings: Settings) -> str | None:
    """Return the web address of an entry's LaTeX if the repository has that, or else that of its file."""
    original = dictionary.original or dictionary
    latex_origin = origin_of(entry.place.path, original.latex_origins)
    # LaTeX that has a git repository of its own is missing from the web view of the dictionary's.
    if latex_origin and not latex_origin.is_in_own_repository:
        latex_url = settings.source_url(latex_origin.path)
        if latex_url and latex_origin.is_current:
            return f"{latex_url}#L{latex_origin.lines.start}"
        if latex_url:  # The LaTeX has changed since its import, so its line numbers may be wrong.
            return latex_url
    return settings.source_url(entry.place.path)
