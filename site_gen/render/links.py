"""Where the links of one language lead, and which lead nowhere."""

import posixpath
import re
from collections.abc import Collection, Iterator, Set
from urllib.parse import urlsplit

from site_gen import addresses, layout
from site_gen.problems import Problem, suggestion
from site_gen.read.model import Dictionary
from site_gen.read.prose.parsed import InlineReference, Prose
from site_gen.read.prose.references import figure_path
from site_gen.render.model import Settings

LEARNING_PATH = re.compile(rf"(?:{layout.ENTRIES}|{layout.TRANSLATIONS}/[^/]+)/paths/")


class Links:
    addresses: Set[str]  # `Site` fills these in once it has been offered all of the language's addresses.

    def __init__(
        self, dictionary: Dictionary, settings: Settings, finished: Collection[str], original: "Links | None"
    ) -> None:
        self.dictionary, self.settings, self.original = dictionary, settings, original
        self.translations: dict[str, Links] = {}  # They are named by their languages.
        self.unfinished = _demo_folders(dictionary.demos.keys() - set(finished))
        self.demo_folders = _demo_folders(dictionary.demos)
        # A link to docs/guide.md is written as ../guide.html, even where MkDocs makes it guide/index.html.
        self.documents = {
            address: document.url
            for document in settings.documents
            for address in (
                _as_page(document.source),
                document.address,
                document.address.removesuffix("/index.html"),
            )
        }

    def url(self, address: str, root: str | None = "../") -> str:
        """`root` leads to the language's folder. What that does not have is the original's."""
        if self.original and address not in self.addresses:
            root = self._above(root or "")
        return addresses.url(address, root)

    def href(self, typed: str, prose: Prose) -> str | None:
        """Where a Markdown link leads. One to a draft leads nowhere, and shows as plain words."""
        if not (address := _address_of(typed, prose)):
            return typed
        return self._href(address, typed[len(urlsplit(typed).path) :])

    def to(self, address: str) -> str | None:
        """Where a link to this address leads, if there is anything."""
        return self._href(address, "") if self._exists(address) else None

    def _href(self, address: str, ending: str) -> str | None:
        if self._is_draft(address):
            return None
        if address not in self.addresses and address in self.documents:
            return f"../{self.documents[address]}{ending}"
        if self.original and address not in self.addresses and address in self.original.documents:
            return f"../../{self.original.documents[address]}{ending}"
        return self.url(address) + ending

    def has(self, address: str) -> bool:
        return address in self.addresses or address in self.documents

    def picture(self, image: InlineReference) -> str:
        """The address of an image, which is a file of figures/ or of a demo."""
        address = addresses.resolved(str(image.token.attrs["src"]))
        return (
            address if address.startswith(self.demo_folders) else addresses.figure(figure_path(image) or "")
        )

    def problems(self) -> Iterator[Problem]:
        featured = self.settings.featured
        if featured and not self.original and (fault := self.dictionary.names.fault(featured)):
            yield Problem(featured.place, fault)
        yield from self._clashes()
        for prose in self.dictionary.texts("link_open"):
            for link in prose.find("link_open"):
                if address := _address_of(str(link.token.attrs["href"]), prose):
                    yield from self._dead(address, link, prose)
        for prose in self.dictionary.texts("image"):
            for image in prose.find("image"):
                if (address := self.picture(image)).startswith(self.demo_folders):
                    yield from self._dead(address, image, prose)

    def _clashes(self) -> Iterator[Problem]:
        folded = set(map(str.casefold, self.addresses))  # Many disks ignore case.
        for document in self.settings.documents:
            opens_home = document.address == addresses.HOME and document.markdown is not None
            wanted = {document.address.casefold(), _as_page(document.source).casefold()}
            if not opens_home and (wanted & folded or document.address.startswith(self.demo_folders)):
                yield Problem(document.place, "site-gen writes this address itself; rename the file")

    def _dead(self, address: str, reference: InlineReference, prose: Prose) -> Iterator[Problem]:
        if not (self._exists(address) or self._is_draft(address) or address.startswith(self.unfinished)):
            known = [*self.documents, *self.addresses, *(self.original.addresses if self.original else ())]
            name, folder = posixpath.basename(address), _folder_of(prose)
            namesakes = sorted(other for other in known if other.endswith((f"/{name}", _as_page(name))))
            near = namesakes or [
                other for other in known if posixpath.dirname(other) == posixpath.dirname(address)
            ]
            typed, advice = (
                posixpath.relpath(address, folder),
                "write [[key]] for an entry, or a whole address",
            )
            fix = suggestion(typed, (posixpath.relpath(other, folder) for other in near), advice)
            yield Problem(prose.place_of(reference), f"the link to {typed} leads nowhere{fix}")

    def _exists(self, address: str) -> bool:
        language, _, within = address.partition("/")
        if language in self.translations:
            return self.translations[language].has(within)
        return (
            self.has(address)
            or address == addresses.SITEMAP
            or bool(self.original and self.original._exists(address))
        )

    def _is_draft(self, address: str) -> bool:
        key = address.removeprefix("terms/").rpartition(".")[0]
        return key in self.dictionary.drafts and address in (addresses.entry(key), addresses.markdown(key))

    def _above(self, root: str) -> str:
        if "://" not in root:
            return f"{root}../"
        return str(self.original and self.original.settings.url) if root == self.settings.url else root


def _address_of(link: str, prose: Prose) -> str | None:
    """There is none for a link to another site, or to a place on the same page."""
    parts = urlsplit(link)
    if not parts.path or parts.scheme or parts.netloc or parts.path.startswith("/"):
        return None
    address = addresses.resolved(parts.path, _folder_of(prose))
    return addresses.HOME if address == "." else address


def _folder_of(prose: Prose) -> str:
    return "paths" if LEARNING_PATH.match(prose.text.place.path) else "terms"


def _demo_folders(names: Collection[str]) -> tuple[str, ...]:
    return tuple(folder for name in names for folder in addresses.folders_of(name))


def _as_page(source: str) -> str:
    return source.removesuffix(".md") + ".html" if source.endswith(".md") else source
