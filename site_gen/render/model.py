"""The site's settings, and the types that describe its pages and files."""

from dataclasses import dataclass, field
from urllib.parse import quote, urljoin

from site_gen import addresses
from site_gen.problems import Place, Problem
from site_gen.read.model import DemoDefaults
from site_gen.read.yaml.text import Text


@dataclass(frozen=True)
class DocsFile:
    """A hand-written page, or any other file in the docs folder."""

    place: Place
    source: str  # The path within the docs folder.
    address: str
    url: str  # The URL relative to the site's root.
    markdown: str | None
    is_searched: bool  # This is false if its front matter has `search: {exclude: true}`.


@dataclass(frozen=True)
class Logo:
    """The file of the theme's logo, and the place that names it."""

    name: str
    content: bytes = field(repr=False)
    place: Place


@dataclass(frozen=True)
class Settings:
    """The site-wide settings that rendering needs."""

    name: str
    description: str | None = None
    author: str | None = None
    license: str | None = None
    language: str = "en"
    url: str | None = None  # The site's public URL, which ends in a slash.
    colab_url: str | None = None  # The URL below which Colab opens the site's notebooks.
    sources_url: str | None = None  # The URL of the dictionary's folder in its repository's web view.
    featured: Text | None = None  # The entry that the home page shows.
    primary_color: str | None = None  # The theme's primary colour, such as "#009485".
    color_scheme: str | None = None  # Material's "default" or "slate", or None to follow the reader's system.
    theme_warnings: tuple[Problem, ...] = ()
    pdf: bool = False  # Whether the site also offers PDFs and LaTeX.
    pdf_logo: Logo | None = None
    pyodide: str | None = None  # The URL of Pyodide's folder, or None if no demo runs in the browser.
    documents: tuple[DocsFile, ...] = ()
    demos: DemoDefaults = field(default_factory=DemoDefaults)

    def source_url(self, path: str) -> str | None:
        """Return the web address of a source file, given by its path from the dictionary's folder.

        A file outside the repository has none.
        """
        if not self.sources_url:
            return None
        url = urljoin(self.sources_url, quote(path))
        # `sources_url` looks like `https://github.com/me/book/blob/HEAD/dictionary/`. A path with `..` may
        # lead out of `blob/HEAD/`, and so out of the repository.
        repository_url, separator, _dictionary_folder = self.sources_url.partition("/blob/HEAD/")
        is_in_repository = url.startswith(repository_url + separator)
        return url if is_in_repository else None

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
