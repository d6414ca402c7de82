"""How the page or file at one address is made."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from site_gen.render.context import Context
from site_gen.render.keys import Keys
from site_gen.render.model import Page

Content = TypeVar("Content", covariant=True)


@dataclass(frozen=True, slots=True)
class Recipe(Generic[Content]):
    """The function that makes a page or file, and the one that gives its key.

    A page or file with no key is made in every build, so it should be quick to make.
    """

    make: Callable[[Context], Content]
    key: Callable[[Keys], object] | None = None


# A part of the site offers addresses, each with its recipe. Offering must be cheap, since a preview asks for
# all addresses after each edit, and then makes one page.
Pages = Iterator[tuple[str, Recipe[Page]]]
Files = Iterator[tuple[str, Recipe[str | bytes]]]


def constant(content: str | bytes) -> Recipe[str | bytes]:
    """Return the recipe for a file whose content is at hand."""
    return Recipe(lambda _: content)
