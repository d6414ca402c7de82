"""Adds our pages to the sitemap that MkDocs made of the hand-written ones."""

from html import escape

from site_gen import addresses
from site_gen.render.site import Site


def whole_sitemap(of_hand_written_pages: str, site: Site) -> bytes:
    """Return the XML of MkDocs's sitemap with our pages added, if the site has a URL."""
    root = site.original.settings.url
    dates = {
        folder + addresses.entry(key): f"<lastmod>{time.date()}</lastmod>"
        for folder, context in site.contexts.items()
        for key in context.dictionary.entries
        if (time := context.changed_at(key))
    }
    pages = sorted(page for page in site.pages if not site.original_of(page)) if root else []
    items = (
        f"<url><loc>{escape(addresses.url(page, root))}</loc>{dates.get(page, '')}</url>\n" for page in pages
    )
    return of_hand_written_pages.replace("</urlset>", "".join(items) + "</urlset>").encode()
