"""Runs Typst, and keeps what it made until the source or a picture changes."""

from collections.abc import Callable, Collection
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import typst

from site_gen import layout
from site_gen.problems import Place, Problems
from site_gen.render.paper.pictures import Picture, unusable
from site_gen.render.paper.typst_notation import literal
from site_gen.store import Store, digest


class Press:
    """Each address has one place in the store, so a new version takes the place of the old one."""

    def __init__(self, root: Path) -> None:
        self.store = Store(root / layout.PAPERS)

    def kept(
        self, address: str, source: str, pictures: Collection[Picture], make: Callable[[], bytes]
    ) -> bytes:
        key = digest(_edition(), source, *(picture.content for picture in pictures))
        return self.store.kept(address, key, make)


def document_as_pdf(source: str, pictures: Collection[Picture], place: Place) -> bytes:
    if lacking := _letter_without_font(source):
        raise Problems.at(
            place, f"no installed font has the letter {lacking} for the PDF; install one, such as Noto"
        )
    try:
        return _compiled(source, pictures)
    except typst.TypstError as error:
        for picture in pictures:
            picture_as_pdf(picture)  # If a picture is at fault, this says where it stands.
        raise Problems.at(place, f"Typst cannot make the PDF: {error.message}") from None


def picture_as_pdf(picture: Picture) -> bytes:
    page = "#set document(date: none)\n#set page(width: auto, height: auto, margin: 0pt)\n"
    try:
        return _compiled(f'{page}#image("{picture.name}")', [picture])
    except typst.TypstError as error:
        raise unusable(picture.place, error.message) from None


def _compiled(
    source: str, pictures: Collection[Picture] = (), standard: Literal["1.7", "a-2b"] = "1.7"
) -> bytes:
    """Typst can read only the folder that is made here."""
    with TemporaryDirectory(prefix="site-gen-") as folder:
        for picture in pictures:
            Path(folder, picture.name).write_bytes(picture.content)
        (main := Path(folder, "main.typ")).write_text(source, "utf-8")
        return typst.compile(
            str(main), root=folder, font_paths=_fonts(), pdf_standards=[standard], timestamp=0
        )


def _letter_without_font(source: str) -> str | None:
    """Typst draws a box for such a letter. Only for the archival standard does it refuse to."""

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
    """Typst brings the fonts that we ask for. Those of the system fill in for other scripts."""
    return typst.Fonts()


@cache
def _edition() -> str:
    return digest(version("typst"), sorted(_fonts().families()))
