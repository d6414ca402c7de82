"""A docs/404.md, which a server shows at any missing address, so that no link in it can be relative."""

import re
from functools import partial
from urllib.parse import urljoin, urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel

from site_gen import addresses

SOURCE_PATH = "404.md"
START_TAG = re.compile(r"<[a-zA-Z][^<>]*>")  # For example, `<a href="x.html">`.
# An attribute with its value, such as `href="x.html"`, `href='x.html'` or `href=x.html`.
ATTRIBUTE = re.compile(r"""(?P<name>[\w:-]+)=(?P<value>"[^"]*"|'[^']*'|[^\s>]+)""")
# The start of a URL that is no relative path, such as `/a`, `#top`, `https://a.org` or an empty one.
NOT_A_RELATIVE_PATH = re.compile(r"[/#]|[a-zA-Z][\w+.-]*:|$")
URL_ATTRIBUTES = {"href", "src", "action", "poster", "data"}


def assign_address(files: Files) -> None:
    """Give docs/404.md the address at which servers look for it, and keep it out of the navigation."""
    file = files.get_file_from_path(SOURCE_PATH)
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
    rewrite_attribute = partial(_absolute_attribute, base=site_path(config))

    def rewrite_tag(tag: re.Match[str]) -> str:
        return ATTRIBUTE.sub(rewrite_attribute, tag.group())

    return START_TAG.sub(rewrite_tag, html)


def _absolute_attribute(attribute: re.Match[str], base: str) -> str:
    """Return an attribute's HTML, with `base` before its value if that is a relative link to a file.

    With the base `/book/`, `href="a.html"` gives `href="/book/a.html"`.
    """
    name, value = attribute["name"], attribute["value"]
    if name.lower() not in URL_ATTRIBUTES:
        return attribute.group()

    if value.startswith(('"', "'")):
        quotation_mark = value[0]
        url = value.strip(quotation_mark)
    else:
        quotation_mark = ""
        url = value
    if NOT_A_RELATIVE_PATH.match(url):
        return attribute.group()
    absolute_url = urljoin(base, url)
    return f"{name}={quotation_mark}{absolute_url}{quotation_mark}"
