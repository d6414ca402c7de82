"""Where things are on the site, from its root. Templates call these too."""

from functools import lru_cache
from urllib.parse import quote

HOME = "index.html"
A_TO_Z = "browse/a-z.html"
TOPICS = "browse/topics.html"
GALLERY = "browse/demos.html"
PATHS = "browse/paths.html"
MACROS = "macros.tex"
TERMS = "terms.json"
LLMS = "llms.txt"
SCHEMA = "entry.schema.json"
FIXED = (HOME, A_TO_Z, TOPICS, GALLERY, PATHS, MACROS, TERMS, LLMS, SCHEMA)


def entry(key: str) -> str:
    return f"terms/{key}.html"


def markdown(key: str) -> str:
    return f"terms/{key}.md"


def backlinks(key: str) -> str:
    return f"used-by/{key}.html"


def figure(path: str) -> str:
    return f"terms/figures/{path}"


def demo(name: str) -> str:
    return f"terms/{name}-demo.html"


def script(name: str) -> str:
    return f"terms/{name}.py"


def notebook(name: str) -> str:
    return f"terms/{name}.ipynb"


def folders_of(name: str) -> tuple[str, ...]:
    """For the files that a demo read and wrote, the figures that it showed, and inputs that it overwrote."""
    return tuple(f"terms/{name}-{kind}/" for kind in ("files", "shown", "inputs"))


def path(identifier: str) -> str:
    return f"paths/{identifier}.html"


@lru_cache(maxsize=100_000)
def url(address: str, root: str | None = "../") -> str:
    """Every page but the home page lies one folder below the root."""
    return (root or "") + quote(address, errors="surrogateescape")
