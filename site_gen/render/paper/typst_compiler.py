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
from site_gen.render.paper.pictures import PaperPicture, unusable_picture_error
from site_gen.render.paper.typst_notation import literal


class PdfCache:
    """A disk cache of PDFs and LaTeX archives, which holds the latest version for each address."""

    def __init__(self, root: Path) -> None:
        self.store = DiskCache(root / layout.PAPERS)

    def get_or_make(
        self, address: str, source: str, pictures: Collection[PaperPicture], make: Callable[[], bytes]
    ) -> bytes:
        """Return the cached file, or call `make` if the source, pictures, Typst or fonts have changed."""
        picture_contents = [picture.content for picture in pictures]
        key = hash_of(hash_of_typst_and_fonts(), source, *picture_contents)
        return self.store.get_or_make(address, key, make)


def document_as_pdf(source: str, pictures: Collection[PaperPicture], place: Place) -> bytes:
    """Return the PDF that Typst makes of a source. Raises `Problems` if it fails or a font is missing."""
    if letter := _letter_without_font(source):
        message = f"no installed font has the letter {letter} for the PDF; install one, such as Noto"
        raise Problems.at(place, message)
    try:
        return _compile(source, pictures)
    except typst.TypstError as error:
        for picture in pictures:
            picture_as_pdf(picture)  # If a picture causes the error, this call reports its place.
        raise Problems.at(place, f"Typst cannot make the PDF: {error.message}") from None


def picture_as_pdf(picture: PaperPicture) -> bytes:
    """Return a PDF of one page that is exactly as large as the picture."""
    page_setup = "#set document(date: none)\n#set page(width: auto, height: auto, margin: 0pt)\n"
    source = f'{page_setup}#image("{picture.name}")'
    try:
        return _compile(source, [picture])
    except typst.TypstError as error:
        raise unusable_picture_error(picture.place, error.message) from None


def _compile(
    source: str, pictures: Collection[PaperPicture] = (), standard: Literal["1.7", "a-2b"] = "1.7"
) -> bytes:
    """Return the PDF of a source, compiled in a temporary folder that is all that Typst can read.

    `standard` is PDF 1.7, or the stricter PDF/A-2b, under which a letter without a font is an error.
    """
    with TemporaryDirectory(prefix="site-gen-") as folder:
        for picture in pictures:
            Path(folder, picture.name).write_bytes(picture.content)
        main_file = Path(folder, "main.typ")
        main_file.write_text(source, "utf-8")
        # With a fixed timestamp, each build gives the same bytes.
        return typst.compile(
            str(main_file), root=folder, font_paths=_fonts(), pdf_standards=[standard], timestamp=0
        )


def _letter_without_font(source: str) -> str | None:
    """Return a letter of the source that no installed font has, or None if there is no such letter."""
    non_ascii_characters = [char for char in set(source) if not char.isascii()]
    letters = sorted(char for char in non_ascii_characters if char.isalpha())
    # Usually all letters can be drawn, which a single run of Typst tells.
    if not letters or _fonts_can_draw(" ".join(letters)):
        return None
    for letter in letters:
        if not _fonts_can_draw(letter):
            return letter
    return None


def _fonts_can_draw(text: str) -> bool:
    """Return whether the installed fonts have all letters of a text."""
    try:
        # Typst normally draws a box for a missing letter. Under the standard PDF/A-2b it raises an error.
        _compile(f"#{literal(text)}", standard="a-2b")
    except typst.TypstError:
        return False
    return True


@cache
def _fonts() -> typst.Fonts:
    """Return Typst's bundled fonts, and the system's, which fill in for other scripts."""
    return typst.Fonts()


@cache
def hash_of_typst_and_fonts() -> str:
    """Return a hash of Typst's version and the available font families."""
    font_families = sorted(_fonts().families())
    return hash_of(version("typst"), font_families)
