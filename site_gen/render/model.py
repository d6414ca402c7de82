"""What `render` is told about the site, and what it hands to `publish`."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Document:
    """A hand-written page."""

    url: str  # from the site's root
    markdown: str


@dataclass(frozen=True)
class Settings:
    name: str
    description: str | None = None
    author: str | None = None
    license: str | None = None
    url: str | None = None  # ends in a slash
    colab_url: str | None = None  # under which Colab finds the site's files
    featured: str | None = None  # the key of the entry that the home page shows
    has_introduction: bool = False  # whether a hand-written page opens the home page
    documents: tuple[Document, ...] = ()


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
