"""The links from a page to the same page in the other languages."""

from typing import NamedTuple

from site_gen import addresses
from site_gen.render.languages import Language
from site_gen.render.site import Site


class LanguageLinks(NamedTuple):
    """The HTML that leads from a page to the other languages."""

    alternates: str  # The `<link hreflang>` elements for the page's head.
    switcher: str  # The menu of languages.


NO_LANGUAGE_LINKS = LanguageLinks(alternates="", switcher="")


class _LanguageTarget(NamedTuple):
    """Where a page's link to one language leads. `parts/languages.html` unpacks the fields in this order."""

    language: Language
    url: str
    has_own_version: bool  # This is false if the language lacks the page, or only repeats the original.


def language_links(site: Site, address: str) -> LanguageLinks:
    """Return the HTML of a page's `hreflang` links and of its language switcher."""
    has_translations = len(site.contexts) > 1
    if not has_translations:
        return NO_LANGUAGE_LINKS

    relative_root = "../" * address.count("/")
    # Search engines want whole URLs in `hreflang` links, so those use the site's public URL if it has one.
    hreflang_root = site.original.settings.url or relative_root
    macros = site.context_of(address).templates.macros("parts/languages.html")
    alternates = macros.alternates(_language_targets(site, address, hreflang_root))
    switcher = macros.switcher(_language_targets(site, address, relative_root))
    return LanguageLinks(str(alternates), str(switcher))


def _language_targets(site: Site, address: str, root_url: str) -> list[_LanguageTarget]:
    """Return the page's version in each language, or the home page of a language that lacks the page.

    `root_url` is the URL of the site's root, with which each link starts.
    """
    address_by_context = site.versions(address)
    targets = []
    for folder, context in site.contexts.items():
        target_address = address_by_context.get(context, folder + addresses.HOME)
        url = addresses.url(target_address, root_url)
        has_page = context in address_by_context
        is_untranslated_copy = site.original_of(target_address) is not None
        has_own_version = has_page and not is_untranslated_copy
        targets.append(_LanguageTarget(context.language, url, has_own_version))
    return targets
