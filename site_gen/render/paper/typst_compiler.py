"""Runs Typst, and keeps what it made until the source or a picture changes."""

from collections.abc import Callable, Collection
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import typst

from site_gen import layout
from site_gen.cache import DiskCache, hash_of
from site_gen.problems import Place, Problems
from site_gen.render.paper.pictures import PaperPicture, unusable
from site_gen.render.paper.typst_notation import literal


class PdfCache:
    """A disk cache of PDFs and LaTeX archives, which holds the latest version for each address."""

    def __init__(self, root: Path) -> None:
        self.store = DiskCache(root / layout.PAPERS)

    def get_or_make(
        self, address: str, source: str, pictures: Collection[PaperPicture], make: Callable[[], bytes]
    ) -> bytes:
        """Return the cached file, or call `make` if the source, pictures, Typst or fonts have changed."""
        key = hash_of(typst_version(), source, *(picture.content for picture in pictures))
        return self.store.get_or_make(address, key, make)


def document_as_pdf(source: str, pictures: Collection[PaperPicture], place: Place) -> bytes:
    """Return the PDF that Typst makes of a source. Raises `Problems` if it fails or a font is missing."""
    if lacking := _letter_without_font(source):
        raise Problems.at(
            place, f"no installed font has the letter {lacking} for the PDF; install one, such as Noto"
        )
    try:
        return _compiled(source, pictures)
    except typst.TypstError as error:
        for picture in pictures:
            picture_as_pdf(picture)  # If a picture causes the error, this call reports its place.
        raise Problems.at(place, f"Typst cannot make the PDF: {error.message}") from None


def picture_as_pdf(picture: PaperPicture) -> bytes:
    """Return a PDF of one page that is exactly as large as the picture."""
    page = "#set document(date: none)\n#set page(width: auto, height: auto, margin: 0pt)\n"
    try:
        return _compiled(f'{page}#image("{picture.name}")', [picture])
    except typst.TypstError as error:
        raise unusable(picture.place, error.message) from None


def _compiled(
    source: str, pictures: Collection[PaperPicture] = (), standard: Literal["1.7", "a-2b"] = "1.7"
) -> bytes:
    """Return the PDF of a source, compiled in a temporary folder that is all that Typst can read."""
    with TemporaryDirectory(prefix="site-gen-") as folder:
        for picture in pictures:
            Path(folder, picture.name).write_bytes(picture.content)
        main = Path(folder, "main.typ")
        main.write_text(source, "utf-8")
        return typst.compile(
            str(main), root=folder, font_paths=_fonts(), pdf_standards=[standard], timestamp=0
        )


def _letter_without_font(source: str) -> str | None:
    """Return a letter of the source that no installed font has, or None.

    Typst normally draws a box for such a letter, and raises an error only under the PDF/A standard.
    """

    def can_draw(letters: str) -> bool:
        try:
            return bool(_compiled(f"#{literal(letters)}", standard="a-2b"))
        except typst.TypstError:
            return False

    letters = sorted(char for char in set(source) if char.isalpha() and not char.isascii())
    if not letters or can_draw(" ".join(letters)):
        return None
    return next((letter for letter in letters if not can_draw(letter)), None)


@cache
def _fonts() -> typst.Fonts:
    """Return Typst's bundled fonts, and the system's, which fill in for other scripts."""
    return typst.Fonts()


@cache
def typst_version() -> str:
    """Return a hash of Typst's version and the available font families."""
    return hash_of(version("typst"), sorted(_fonts().families()))
