"""What the steps are told about the site, and what a page is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from site_gen import addresses
from site_gen.limits import Limits
from site_gen.problems import Place
from site_gen.read.yaml.text import Text


@dataclass(frozen=True)
class DocsFile:
    """A hand-written page, or another file beside those."""

    place: Place
    source: str  # This is its path among the hand-written files.
    address: str
    url: str  # This leads to it from the site's root.
    markdown: str | None


@dataclass(frozen=True)
class Settings:
    name: str
    description: str | None = None
    author: str | None = None
    license: str | None = None
    language: str = "en"
    url: str | None = None  # It ends in a slash.
    colab_url: str | None = None  # Colab finds the site's files below this.
    featured: Text | None = None  # The home page shows this entry.
    pdf: bool = False  # With this, the site also has the dictionary on paper.
    documents: tuple[DocsFile, ...] = ()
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


# A part of the site offers addresses, each with a function that makes what is there. Offering must be cheap,
# since a preview asks for all addresses after each edit, and then calls one function.
Pages = Iterator[tuple[str, Callable[[], Page]]]
Files = Iterator[tuple[str, Callable[[], str | bytes]]]


def constant(content: str | bytes) -> Callable[[], str | bytes]:
    """The function for a file whose content is at hand."""
    return lambda: content
