"""What the steps are told about the site, and what `render` hands to `publish`."""

from dataclasses import dataclass, field

from site_gen import addresses
from site_gen.limits import Limits
from site_gen.problems import Place
from site_gen.read.text import Text


@dataclass(frozen=True)
class Document:
    """A hand-written page, or another file beside those."""

    place: Place
    source: str  # its path among the hand-written files
    address: str
    url: str  # from the site's root
    markdown: str | None


@dataclass(frozen=True)
class Settings:
    name: str
    description: str | None = None
    author: str | None = None
    license: str | None = None
    url: str | None = None  # ends in a slash
    colab_url: str | None = None  # under which Colab finds the site's files
    featured: Text | None = None  # the entry that the home page shows
    documents: tuple[Document, ...] = ()
    limits: Limits = field(default_factory=Limits)

    @property
    def has_introduction(self) -> bool:
        """Whether a hand-written page opens the home page."""
        return any(document.address == addresses.HOME for document in self.documents)


@dataclass(frozen=True)
class Page:
    """The part of a page that stands between the site's header and footer."""

    title: str
    description: str
    html: str = field(repr=False)


@dataclass(frozen=True)
class Site:
    pages: dict[str, Page]  # by path, like the files
    files: dict[str, bytes] = field(repr=False)
    menu: dict[str, str]  # the header's words, by the path that each leads to
