"""The links from a page to the same page in the other languages."""

from site_gen import addresses
from site_gen.render.site import Site


def language_links(site: Site, address: str) -> tuple[str, str]:
    """Return the HTML of a page's `hreflang` links and of its language switcher.

    A language that lacks the page links to its home page.
    """
    if len(site.contexts) == 1:
        return "", ""
    same_page, up = site.versions(address), "../" * address.count("/")
    macros = site.context_of(address).templates.macros("parts/languages.html")

    def versions(root: str) -> list[tuple[object, str, bool]]:
        """Return each language, the URL to link to in it, and whether the page exists in that language."""
        return [
            (
                context.language,
                addresses.url(same_page.get(context, folder + addresses.HOME), root),
                context in same_page and not site.original_of(same_page[context]),
            )
            for folder, context in site.contexts.items()
        ]

    alternates = macros.alternates(versions(site.original.settings.url or up))
    return str(alternates), str(macros.switcher(versions(up)))
