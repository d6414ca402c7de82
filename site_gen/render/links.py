"""Resolves the links of one language to URLs, and reports the broken ones."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from urllib.parse import urlsplit

from site_gen import addresses, layout
from site_gen.problems import Problem, suggestion
from site_gen.read.model import Dictionary
from site_gen.read.prose.captions import image_address
from site_gen.read.prose.parsed import InlineReference, Prose
from site_gen.read.prose.references import figure_path
from site_gen.render.model import DocsFile, Settings

# The folder of a learning path's file: `entries/paths/`, or for example `translations/de/paths/`.
LEARNING_PATH_FOLDER = re.compile(rf"(?:{layout.ENTRIES}|{layout.TRANSLATIONS}/[^/]+)/paths/")


class Links:
    """The addresses that exist in one language, and the URLs that lead to them."""

    def __init__(
        self,
        dictionary: Dictionary,
        settings: Settings,
        generated_addresses: set[str],
        original: "Links | None",
    ) -> None:
        """`generated_addresses` are those of the pages and files that exist before any demo has run.

        `original` has the links of the original language if this one is a translation.
        """
        self.dictionary = dictionary
        self.settings = settings
        self.generated_addresses = generated_addresses
        self.original = original
        self.translations: dict[str, Links] = {}  # The translations' links, keyed by language code.
        self.demo_folders = addresses.folders_of_all(dictionary.demos)
        # Every demo counts as unfinished until `record_finished_demos` says otherwise.
        self.unfinished_demo_folders = self.demo_folders
        self.document_urls = _document_urls(settings.documents)

    @property
    def is_translation(self) -> bool:
        return self.original is not None

    def record_finished_demos(self, finished_demos: Collection[str], new_addresses: Collection[str]) -> None:
        """Note that the demos with these names have finished, and which addresses their runs have added."""
        unfinished_demos = self.dictionary.demos.keys() - finished_demos
        self.unfinished_demo_folders = addresses.folders_of_all(unfinished_demos)
        self.generated_addresses.update(new_addresses)

    def url(self, address: str, root: str | None = "../") -> str:
        """Return the URL of an address, falling back to the original language if this one lacks it.

        `root` is the URL of this language's folder, which the result starts with. It may be None, so that
        callers can pass `settings.url` even if the site has no public URL.
        """
        root = root or ""
        if self.is_translation and address not in self.generated_addresses:
            root = self._original_root(root)
        return addresses.url(address, root)

    def href(self, link_target: str, prose: Prose) -> str | None:
        """Return the URL for a Markdown link in `prose`, or None for a draft, whose link shows as text."""
        address = _address_of(link_target, prose)
        if not address:  # The link is absolute, or stays on its page as `#top` does.
            return link_target
        url = self._url_unless_draft(address)
        if url is None:
            return None
        path_length = len(urlsplit(link_target).path)
        query_and_fragment = link_target[path_length:]
        return url + query_and_fragment

    def url_if_published(self, address: str) -> str | None:
        """Return the URL of an address, or None if nothing is published there."""
        if not self._exists(address):
            return None
        return self._url_unless_draft(address)

    def _url_unless_draft(self, address: str) -> str | None:
        """Return the URL that leads to an address from a page one folder deep, or None for a draft."""
        if self._is_draft(address):
            return None
        # MkDocs chooses the URL of a file of docs/, such as `guide/` for the address `guide/index.html`.
        if address not in self.generated_addresses and (document_url := self._url_of_document(address)):
            return document_url
        return self.url(address)  # Any other file's URL follows from its address.

    def _url_of_document(self, address: str) -> str | None:
        """Return the URL of a file of docs/ from a page one folder deep, or None if there is no such file."""
        if address in self.document_urls:
            return f"../{self.document_urls[address]}"
        # A translation falls back to the original language's files, which lie one folder further up.
        if self.original and address in self.original.document_urls:
            return f"../../{self.original.document_urls[address]}"
        return None

    def has_address(self, address: str) -> bool:
        """Return whether this language has a generated or hand-written file at the address."""
        return address in self.generated_addresses or address in self.document_urls

    def picture(self, image: InlineReference) -> str:
        """Return the address of an image, which is a file of figures/ or of a demo."""
        address = image_address(image.token)
        if address.startswith(self.demo_folders):
            return address
        # The path is None only for an image outside figures/, which reading the dictionary has reported.
        path_in_figures = figure_path(image) or ""
        return addresses.figure(path_in_figures)

    def problems(self) -> Iterator[Problem]:
        """Yield a problem for an unknown featured entry, each address clash and each broken link."""
        yield from self._featured_entry_problems()
        yield from self._address_clashes()

        for prose in self.dictionary.texts("link_open"):
            for link in prose.find("link_open"):
                address = _address_of(str(link.token.attrs["href"]), prose)
                if address:
                    yield from self._broken_link_problems(address, link, prose)

        for prose in self.dictionary.texts("image"):
            for image in prose.find("image"):
                address = self.picture(image)
                # The pictures in figures/ were checked when they were read, which leaves those of the demos.
                if address.startswith(self.demo_folders):
                    yield from self._broken_link_problems(address, image, prose)

    def _featured_entry_problems(self) -> Iterator[Problem]:
        """Yield a problem if the option `featured` names no entry. Only the original language reports it."""
        featured_entry = self.settings.featured
        if not featured_entry or self.is_translation:
            return
        message = self.dictionary.names.error_in(featured_entry)
        if message:
            yield Problem(featured_entry.place, message)

    def _address_clashes(self) -> Iterator[Problem]:
        """Yield a problem for each hand-written file whose address site-gen also writes."""
        # Many disks ignore case.
        taken_addresses = {address.casefold() for address in self.generated_addresses}
        for document in self.settings.documents:
            is_introduction = document.address == addresses.HOME and document.markdown is not None
            if is_introduction:  # The text of docs/index.md goes at the top of our own home page.
                continue
            # A link may name docs/guide.md as `guide.html`, even if its address is `guide/index.html`.
            spellings = (document.address, _with_html_suffix(document.source))
            is_taken = any(spelling.casefold() in taken_addresses for spelling in spellings)
            if is_taken or document.address.startswith(self.demo_folders):
                yield Problem(document.place, "site-gen writes this address itself; rename the file")

    def _broken_link_problems(
        self, address: str, reference: InlineReference, prose: Prose
    ) -> Iterator[Problem]:
        """Yield a problem, with a suggested fix, if a link's target does not exist."""
        may_still_be_written = address.startswith(self.unfinished_demo_folders)
        if self._exists(address) or self._is_draft(address) or may_still_be_written:
            return

        # The message spells each address as the author would have to write it.
        base_folder = _base_folder_of(prose)
        link_target = posixpath.relpath(address, base_folder)
        alternatives = [posixpath.relpath(other, base_folder) for other in self._similar_addresses(address)]
        advice = suggestion(
            link_target, alternatives, otherwise="write [[key]] for an entry, or a whole address"
        )
        yield Problem(prose.place_of(reference), f"the link to {link_target} leads nowhere{advice}")

    def _similar_addresses(self, missing_address: str) -> list[str]:
        """Return the addresses that have the missing file's name, or else those in the same folder."""
        all_addresses = [*self.document_urls, *self.generated_addresses]
        if self.original:
            all_addresses += self.original.generated_addresses

        folder, file_name = posixpath.split(missing_address)
        # A link to `guide.md` may mean a file in another folder, `help/guide.md`, or the page `guide.html`.
        file_names = (file_name, _with_html_suffix(file_name))
        addresses_with_same_name = sorted(
            address for address in all_addresses if posixpath.basename(address) in file_names
        )
        if addresses_with_same_name:
            return addresses_with_same_name
        return [address for address in all_addresses if posixpath.dirname(address) == folder]

    def _exists(self, address: str) -> bool:
        """Return whether an address is published in this language or in the original.

        An address that starts with a translation's folder, as `de/index.html` does, is looked up there.
        """
        first_folder, _, address_in_folder = address.partition("/")
        if first_folder in self.translations:
            return self.translations[first_folder].has_address(address_in_folder)
        # The sitemap is added only when the site is published, so no language lists its address.
        if self.has_address(address) or address == addresses.SITEMAP:
            return True
        return self.original is not None and self.original._exists(address)

    def _is_draft(self, address: str) -> bool:
        """Return whether an address is that of a draft's page or Markdown."""
        file_name = address.removeprefix("terms/")
        key, _, _extension = file_name.rpartition(".")
        if key not in self.dictionary.drafts:
            return False
        return address in (addresses.entry(key), addresses.markdown(key))

    def _original_root(self, root: str) -> str:
        """Return the URL of the original language's folder, given the URL `root` of this translation's.

        For example, `../` gives `../../`, and `https://a.org/de/` gives `https://a.org/`.
        """
        is_relative = "://" not in root
        if is_relative:  # A translation's folder, such as `de/`, lies directly inside the original's.
            return f"{root}../"
        is_public_url = root == self.settings.url
        if is_public_url and self.original:
            return str(self.original.settings.url)
        return root  # Any other URL, such as Colab's, is the same for all languages.


def _document_urls(documents: Iterable[DocsFile]) -> dict[str, str]:
    """Return the URL of each file of docs/, keyed by each address with which a link may name it."""
    urls = {}
    for document in documents:
        # The examples are for docs/guide.md, if MkDocs gives it the URL `guide/`.
        spellings = (
            _with_html_suffix(document.source),  # guide.html
            document.address,  # guide/index.html
            document.address.removesuffix("/index.html"),  # guide
        )
        for spelling in spellings:
            urls[spelling] = document.url
    return urls


def _address_of(href: str, prose: Prose) -> str | None:
    """Return the address that a relative link in `prose` points to, or None for any other link.

    In an entry, `gd.html#top` gives `terms/gd.html`, while `#top` and `https://a.org` give None.
    """
    url = urlsplit(href)
    is_on_same_page = not url.path
    is_absolute = url.scheme or url.netloc or url.path.startswith("/")
    if is_on_same_page or is_absolute:
        return None
    address = addresses.resolve_link(url.path, _base_folder_of(prose))
    is_site_root = address == "."
    return addresses.HOME if is_site_root else address


def _base_folder_of(prose: Prose) -> str:
    """Return the folder of the site that the links in a text are relative to."""
    is_in_learning_path = LEARNING_PATH_FOLDER.match(prose.text.place.path)
    return "paths" if is_in_learning_path else "terms"


def _with_html_suffix(path: str) -> str:
    """Return a path with `.md` replaced by `.html`. Any other path stays as it is."""
    if not path.endswith(".md"):
        return path
    return path.removesuffix(".md") + ".html"
