"""Adds our pages to the sitemap that MkDocs made of the hand-written ones."""

from html import escape

from site_gen import addresses
from site_gen.render.site import Site


def whole_sitemap(of_hand_written_pages: str, site: Site) -> bytes:
    """Return the XML of MkDocs's sitemap with our pages added, if the site has a URL."""
    site_url = site.original.settings.url
    if not site_url:
        return of_hand_written_pages.encode()
    dates = {}
    for folder, context in site.contexts.items():
        for key in context.dictionary.entries:
            if time := context.changed_at(key):
                dates[folder + addresses.entry(key)] = f"<lastmod>{time.date()}</lastmod>"
    items = []
    for page in sorted(site.pages):
        if not site.original_of(page):
            url = escape(addresses.url(page, site_url))
            items.append(f"<url><loc>{url}</loc>{dates.get(page, '')}</url>\n")
    return of_hand_written_pages.replace("</urlset>", "".join(items) + "</urlset>").encode()
