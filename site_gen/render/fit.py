"""Whether a dictionary fits the site around it. This is known before any demo runs."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from site_gen import addresses
from site_gen.problems import Problem, suggestion
from site_gen.read.model import Dictionary
from site_gen.render.model import Settings


def misfits(dictionary: Dictionary, settings: Settings) -> Iterator[Problem]:
    if settings.featured and (fault := dictionary.names.fault(settings.featured)):
        yield Problem(settings.featured.place, fault)

    ours = set(_addresses(dictionary))
    folded = {address.casefold() for address in ours}
    demo_folders = tuple(folder for name in dictionary.demos for folder in addresses.folders_of(name))
    for document in settings.documents:
        # MkDocs knows each of our pages by the name of a Markdown file, too.
        wanted = {document.address.casefold(), document.source.casefold().replace(".md", ".html")}
        opens_home = document.address == addresses.HOME and document.markdown is not None
        if not opens_home and (wanted & folded or document.address.startswith(demo_folders)):
            yield Problem(document.place, "site-gen writes this address itself; rename the file")

    known = ours | {document.address for document in settings.documents}
    for prose in dictionary.texts():
        for link in prose.find("link_open"):
            parts = urlsplit(str(link.token.attrs["href"]))
            if parts.path and not (parts.scheme or parts.netloc or parts.path.startswith("/")):
                address = posixpath.normpath(f"terms/{unquote(parts.path)}")
                index = posixpath.normpath(f"{address}/index.html")
                if not {address, index} & known and not address.startswith(demo_folders):
                    advice = "write [[key]] for an entry, or a whole address with https://"
                    fix = suggestion(f"../{posixpath.basename(address)}", (f"../{a}" for a in known), advice)
                    yield Problem(prose.place_of(link), f"the link to {parts.path} leads nowhere{fix}")


def _addresses(dictionary: Dictionary) -> Iterator[str]:
    yield from addresses.FIXED
    for key in dictionary.entries:
        yield from (addresses.entry(key), addresses.markdown(key), addresses.backlinks(key))
    for name in dictionary.demos:
        yield from (addresses.demo(name), addresses.script(name), addresses.notebook(name))
    yield from map(addresses.path, dictionary.paths)
    yield from map(addresses.figure, dictionary.figures)
