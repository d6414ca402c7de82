"""Adds our pages to the sitemap that MkDocs made of the hand-written ones."""

from html import escape

from site_gen import addresses
from site_gen.render.site import Site


def whole_sitemap(sitemap_of_docs: str, site: Site) -> bytes:
    """Return the XML of MkDocs's sitemap with our pages added, if the site has a URL."""
    site_url = site.original.settings.url
    if not site_url:
        return sitemap_of_docs.encode()

    lastmod_elements = _lastmod_elements(site)
    url_elements = []
    for address in sorted(site.pages):
        is_untranslated_copy = site.original_of(address) is not None
        if is_untranslated_copy:
            continue
        url = escape(addresses.url(address, site_url))
        lastmod = lastmod_elements.get(address, "")
        url_elements.append(f"<url><loc>{url}</loc>{lastmod}</url>\n")
    new_ending = "".join(url_elements) + "</urlset>"
    return sitemap_of_docs.replace("</urlset>", new_ending).encode()


def _lastmod_elements(site: Site) -> dict[str, str]:
    """Return a `<lastmod>` element with the date of each entry's last commit, by the entry's address."""
    elements = {}
    for folder, context in site.contexts.items():
        for key in context.dictionary.entries:
            commit_time = context.changed_at(key)
            if commit_time:
                elements[folder + addresses.entry(key)] = f"<lastmod>{commit_time.date()}</lastmod>"
    return elements
