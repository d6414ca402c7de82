"""A docs/404.md, which a server shows at any missing address, so that no link in it can be relative."""

import re
from functools import partial
from urllib.parse import urljoin, urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel

from site_gen import addresses

SOURCE = "404.md"
TAG = re.compile(r"<[a-zA-Z][^<>]*>")
ATTRIBUTE = re.compile(r"""(?P<name>[\w:-]+)=(?P<value>"[^"]*"|'[^']*'|[^\s>]+)""")
NEEDS_NO_BASE = re.compile(r"[/#]|[a-zA-Z][\w+.-]*:|$")
URL_ATTRIBUTES = {"href", "src", "action", "poster", "data"}


def place_page(files: Files) -> None:
    """Give the page the address at which servers look for it, and keep it out of the navigation."""
    file = files.get_file_from_path(SOURCE)
    if file and file.inclusion.is_included():
        file.use_directory_urls = False
        file.dest_uri = addresses.NOT_FOUND
        file.url = addresses.NOT_FOUND
        file.inclusion = InclusionLevel.NOT_IN_NAV


def site_path(config: MkDocsConfig) -> str:
    """Return the path of the site's root on its server. Without `site_url`, MkDocs too assumes "/"."""
    return urlsplit(config.site_url or "/").path


def with_absolute_links(html: str, config: MkDocsConfig) -> str:
    """Return the page's HTML with each relative link starting from the server's root."""
    rewrite = partial(_absolute_attribute, base=site_path(config))
    return TAG.sub(lambda tag: ATTRIBUTE.sub(rewrite, tag[0]), html)


def _absolute_attribute(attribute: re.Match[str], base: str) -> str:
    """Return an attribute's HTML, with `base` before its value if that is a relative link to a file."""
    name, value = attribute["name"], attribute["value"]
    quote = value[0] if value[0] in "\"'" else ""
    url = value.strip(quote)
    if name.lower() not in URL_ATTRIBUTES or NEEDS_NO_BASE.match(url):
        return attribute[0]
    return f"{name}={quote}{urljoin(base, url)}{quote}"
