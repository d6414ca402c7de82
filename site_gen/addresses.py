"""The address of each page and file, which is its path from the site's root. Templates use these too."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote, unquote

HOME = "index.html"
NOT_FOUND = "404.html"
A_TO_Z = "browse/a-z.html"
TOPICS = "browse/topics.html"
GALLERY = "browse/demos.html"
PATHS = "browse/paths.html"
SYMBOLS = "browse/symbols.html"
SEARCH = "browse/search.html"
SEARCH_NAMES = "browse/search-names.json"
SEARCH_TEXTS = "browse/search-texts.json"
SEARCH_SYMBOLS = "browse/search-symbols.json"
MACROS = "macros.tex"
TERMS = "terms.json"
LLMS = "llms.txt"
SCHEMA = "entry.schema.json"
BOOK = "dictionary.pdf"
SITEMAP = "sitemap.xml"
FEED = "feed.xml"
ASSETS = "assets/site-gen"
BROWSER_PYTHON = f"{ASSETS}/python.zip"
BROWSER_SETTINGS = f"{ASSETS}/browser.json"  # Each language has its own.
OUTPUT_FOLDER = "files"  # Prose names a demo's output as `NAME-files/PATH`.
DEMO_FOLDERS = (OUTPUT_FOLDER, "shown", "inputs", "shared")
# A path in one of a demo's folders, such as `terms/gd-files/loss.csv`.
DEMO_FOLDER_START = re.compile(rf"terms/[^/]+-({'|'.join(DEMO_FOLDERS)})/")
# A manifest, a variant or a variant's folder: `terms/gd.browser.txt`, `terms/gd.a1.txt`,
# `terms/gd.a1-files/`.
MANIFEST_OR_VARIANT = re.compile(r"terms/[^/.]+\.\w+(\.txt$|-\w+/)")


def entry(key: str) -> str:
    return f"terms/{key}.html"


def markdown(key: str) -> str:
    return f"terms/{key}.md"


def pdf(key: str) -> str:
    return f"terms/{key}.pdf"


def tex(key: str) -> str:
    return f"terms/{key}.tex"


def tex_archive(key: str) -> str:
    return f"terms/{key}.tex.zip"


def backlinks(key: str) -> str:
    """Return the address of the page that lists what refers to an entry."""
    return f"used-by/{key}.html"


def figure(path: str) -> str:
    return f"terms/figures/{path}"


def table_anchor(number: int) -> str:
    return f"table-{number}"


def figure_anchor(number: int) -> str:
    return f"figure-{number}"


def demo(name: str) -> str:
    return f"terms/{name}-demo.html"


def embed(name: str) -> str:
    return f"terms/{name}-embed.html"


def script(name: str) -> str:
    return f"terms/{name}.py"


def notebook(name: str) -> str:
    return f"terms/{name}.ipynb"


def variant(name: str, choice: str) -> str:
    """Return the address of the HTML fragments that a demo shows for another value of a parameter.

    No key has a dot, so no other file has this name.
    """
    return f"terms/{name}.{choice}.txt"


def manifest(name: str) -> str:
    """Return the address of the file that tells a browser how to run a demo."""
    return f"terms/{name}.browser.txt"


def is_internal(address: str) -> bool:
    """Return whether an address is that of an asset, a manifest or a variant's output.

    The site's own pages load these files, so nobody else is expected to link to them.
    """
    is_asset = address.startswith("assets/")
    return is_asset or bool(MANIFEST_OR_VARIANT.search(address))


def archive(name: str) -> str:
    """Return the address of a demo's zip file."""
    return f"terms/{name}.zip"


def plotly_script(version: str) -> str:
    return f"{ASSETS}/plotly-{version}.js"


def folders_of(name: str) -> tuple[str, ...]:
    """Return the four folders of a demo. For the demo `gd`, they are these:

    - `terms/gd-files/` holds its inputs and the files that it wrote.
    - `terms/gd-shown/` holds what it displayed.
    - `terms/gd-inputs/` holds the originals of the inputs that it overwrote.
    - `terms/gd-shared/` holds its inputs from outside its own folder.
    """
    return tuple(f"terms/{name}-{kind}/" for kind in DEMO_FOLDERS)


def folders_of_all(names: Iterable[str]) -> tuple[str, ...]:
    """Return the folders of all the demos with these names."""
    folders: list[str] = []
    for name in names:
        folders += folders_of(name)
    return tuple(folders)


def is_in_demo_folder(address: str) -> bool:
    return bool(DEMO_FOLDER_START.match(address))


def demo_owning(address: str) -> str:
    """Return the name of the demo whose folder holds an address. `terms/gd-files/a.csv` gives `gd`.

    The result means nothing for an address outside the demos' folders.
    """
    _terms, demo_folder, *_ = address.split("/")
    name, _dash, _kind = demo_folder.rpartition("-")
    return name


def path(identifier: str) -> str:
    """Return the address of the page for a file in `entries/paths/`."""
    return f"paths/{identifier}.html"


def resolve_link(link: str, folder: str = "terms") -> str:
    """Return the address that a relative link in a page of `folder` leads to. `../a%20b` gives `a b`."""
    return posixpath.normpath(f"{folder}/{unquote(link)}")


@lru_cache(maxsize=100_000)
def url(address: str, root: str | None = "../") -> str:
    """Return an address as a percent-encoded URL, after the URL of the site's `root` if there is one.

    `terms/a b.html` gives `../terms/a%20b.html`. That default root suits any page that lies one folder deep.
    """
    encoded_address = quote(address, errors="surrogateescape")  # A file's name need not be valid UTF-8.
    return (root or "") + encoded_address
