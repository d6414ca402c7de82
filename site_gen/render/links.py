"""Resolves the links of one language to URLs, and reports the broken ones."""

import posixpath
import re
from collections.abc import Collection, Iterator
from urllib.parse import urlsplit

from site_gen import addresses, layout
from site_gen.problems import Problem, suggestion
from site_gen.read.model import Dictionary
from site_gen.read.prose.parsed import InlineReference, Prose
from site_gen.read.prose.references import figure_path
from site_gen.render.model import Settings

LEARNING_PATH = re.compile(rf"(?:{layout.ENTRIES}|{layout.TRANSLATIONS}/[^/]+)/paths/")


class Links:
    """The addresses that exist in one language, and the URLs that lead to them."""

    def __init__(
        self, dictionary: Dictionary, settings: Settings, known: set[str], original: "Links | None"
    ) -> None:
        """`known` has the addresses that exist before any demo has run."""
        self.dictionary = dictionary
        self.settings = settings
        self.addresses = known
        self.original = original
        self.translations: dict[str, Links] = {}  # The translations' links, keyed by language code.
        self.demo_folders = addresses.folders_of_all(dictionary.demos)
        self.unfinished = self.demo_folders  # We cannot tell yet whether a link into these is broken.
        # The URL of each file of docs/, by each way to write its address.
        self.documents: dict[str, str] = {}
        for document in settings.documents:
            # A link to docs/guide.md is written as ../guide.html, even where MkDocs makes it
            # guide/index.html.
            spellings = (
                _as_page(document.source),
                document.address,
                document.address.removesuffix("/index.html"),
            )
            self.documents |= dict.fromkeys(spellings, document.url)

    def add_results(self, finished: Collection[str], new_addresses: Collection[str]) -> None:
        """Note that the demos with these names have finished, and which addresses their runs have added."""
        self.unfinished = addresses.folders_of_all(self.dictionary.demos.keys() - finished)
        self.addresses.update(new_addresses)

    def url(self, address: str, root: str | None = "../") -> str:
        """Return the URL of an address, falling back to the original language if this one lacks it.

        `root` is the URL of this language's folder.
        """
        if self.original and address not in self.addresses:
            root = self._original_root(root or "")
        return addresses.url(address, root)

    def href(self, typed: str, prose: Prose) -> str | None:
        """Return the URL for a Markdown link, or None for a link to a draft, which shows as plain text."""
        address = _address_of(typed, prose)
        if not address:
            return typed
        query_and_fragment = typed[len(urlsplit(typed).path) :]
        return self._href(address, query_and_fragment)

    def to(self, address: str) -> str | None:
        """Return the URL of an address, or None if nothing is published there."""
        return self._href(address, "") if self._exists(address) else None

    def _href(self, address: str, ending: str) -> str | None:
        """Return the URL of an address with `ending` (a query or fragment) appended, or None for a draft."""
        if self._is_draft(address):
            return None
        if address not in self.addresses and address in self.documents:
            return f"../{self.documents[address]}{ending}"
        if self.original and address not in self.addresses and address in self.original.documents:
            return f"../../{self.original.documents[address]}{ending}"
        return self.url(address) + ending

    def has(self, address: str) -> bool:
        """Return whether this language has a generated or hand-written file at the address."""
        return address in self.addresses or address in self.documents

    def picture(self, image: InlineReference) -> str:
        """Return the address of an image, which is a file of figures/ or of a demo."""
        address = addresses.resolved(str(image.token.attrs["src"]))
        if address.startswith(self.demo_folders):
            return address
        return addresses.figure(figure_path(image) or "")

    def problems(self) -> Iterator[Problem]:
        """Yield a problem for an unknown featured entry, each address clash and each broken link."""
        featured = self.settings.featured
        if featured and not self.original and (message := self.dictionary.names.error_in(featured)):
            yield Problem(featured.place, message)
        yield from self._clashes()
        for prose in self.dictionary.texts("link_open"):
            for link in prose.find("link_open"):
                if address := _address_of(str(link.token.attrs["href"]), prose):
                    yield from self._broken_link_problems(address, link, prose)
        for prose in self.dictionary.texts("image"):
            for image in prose.find("image"):
                address = self.picture(image)
                if address.startswith(self.demo_folders):
                    yield from self._broken_link_problems(address, image, prose)

    def _clashes(self) -> Iterator[Problem]:
        """Yield a problem for each hand-written file whose address site-gen also writes."""
        folded = set(map(str.casefold, self.addresses))  # Many disks ignore case.
        for document in self.settings.documents:
            opens_home = document.address == addresses.HOME and document.markdown is not None
            wanted = {document.address.casefold(), _as_page(document.source).casefold()}
            is_taken = bool(wanted & folded) or document.address.startswith(self.demo_folders)
            if is_taken and not opens_home:
                yield Problem(document.place, "site-gen writes this address itself; rename the file")

    def _broken_link_problems(
        self, address: str, reference: InlineReference, prose: Prose
    ) -> Iterator[Problem]:
        """Yield a problem, with a suggested fix, if a link's target does not exist."""
        if self._exists(address) or self._is_draft(address) or address.startswith(self.unfinished):
            return
        known = [*self.documents, *self.addresses]
        if self.original:
            known += self.original.addresses
        target_folder, name = posixpath.split(address)
        near = sorted(other for other in known if other.endswith((f"/{name}", _as_page(name))))
        if not near:
            near = [other for other in known if posixpath.dirname(other) == target_folder]
        folder = _folder_of(prose)
        typed = posixpath.relpath(address, folder)
        alternatives = [posixpath.relpath(other, folder) for other in near]
        fix = suggestion(typed, alternatives, "write [[key]] for an entry, or a whole address")
        yield Problem(prose.place_of(reference), f"the link to {typed} leads nowhere{fix}")

    def _exists(self, address: str) -> bool:
        """Return whether an address is published in this language, the original, or one that it names."""
        language, _, within = address.partition("/")
        if language in self.translations:
            return self.translations[language].has(within)
        return (
            self.has(address)
            or address == addresses.SITEMAP
            or bool(self.original and self.original._exists(address))
        )

    def _is_draft(self, address: str) -> bool:
        """Return whether an address is that of a draft's page or Markdown."""
        key, _, _ = address.removeprefix("terms/").rpartition(".")
        return key in self.dictionary.drafts and address in (addresses.entry(key), addresses.markdown(key))

    def _original_root(self, root: str) -> str:
        """Return the URL of the original language's folder, given the URL of a translation's."""
        if "://" not in root:
            return f"{root}../"
        if self.original and root == self.settings.url:
            return str(self.original.settings.url)
        return root


def _address_of(link: str, prose: Prose) -> str | None:
    """Return the address that a relative link points to, or None for an absolute or same-page link."""
    parts = urlsplit(link)
    if not parts.path or parts.scheme or parts.netloc or parts.path.startswith("/"):
        return None
    address = addresses.resolved(parts.path, _folder_of(prose))
    return addresses.HOME if address == "." else address


def _folder_of(prose: Prose) -> str:
    """Return the folder of the site that the links in a text are relative to."""
    return "paths" if LEARNING_PATH.match(prose.text.place.path) else "terms"


def _as_page(source: str) -> str:
    """Return a path with `.md` replaced by `.html`."""
    return source.removesuffix(".md") + ".html" if source.endswith(".md") else source
