"""The links from a page to the same page in the other languages."""

from site_gen import addresses
from site_gen.render.site import Site


def language_links(site: Site, address: str) -> tuple[str, str]:
    """The `hreflang` links and the switcher. A language that lacks the page offers its home page."""
    if len(site.contexts) == 1:
        return "", ""
    same_page, up = site.versions(address), "../" * address.count("/")
    macros = site.context_of(address).templates.macros("parts/languages.html")

    def versions(root: str) -> list[tuple[object, str, bool]]:
        return [
            (
                each.language,
                addresses.url(same_page.get(each, folder + addresses.HOME), root),
                each in same_page,
            )
            for folder, each in site.contexts.items()
        ]

    return str(macros.alternates(versions(site.original.settings.url or up))), str(
        macros.switcher(versions(up))
    )
