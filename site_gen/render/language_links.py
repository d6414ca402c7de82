"""The links from a page to the same page in the other languages."""

from site_gen import addresses
from site_gen.render.site import Site


def language_links(site: Site, address: str) -> tuple[str, str]:
    """Return the HTML of a page's `hreflang` links and of its language switcher.

    A language that lacks the page links to its home page.
    """
    if len(site.contexts) == 1:
        return "", ""
    same_page = site.versions(address)
    relative_root = "../" * address.count("/")
    macros = site.context_of(address).templates.macros("parts/languages.html")

    def versions(root: str) -> list[tuple[object, str, bool]]:
        """Return each language, the URL to link to in it, and whether the page exists in that language."""
        links: list[tuple[object, str, bool]] = []
        for folder, context in site.contexts.items():
            target = same_page.get(context, folder + addresses.HOME)
            url = addresses.url(target, root)
            is_in_language = context in same_page and not site.original_of(target)
            links.append((context.language, url, is_in_language))
        return links

    alternates = macros.alternates(versions(site.original.settings.url or relative_root))
    switcher = macros.switcher(versions(relative_root))
    return str(alternates), str(switcher)
