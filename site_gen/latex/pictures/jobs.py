"""What it takes to make one figure's file."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from site_gen.latex.convert.glossary import IMAGE_SUFFIXES, Glossary, LatexPicture
from site_gen.latex.pictures.engine import Engine, PictureError
from site_gen.latex.pictures.page import page
from site_gen.latex.pictures.svg import finished
from site_gen.latex.scan.expansion import used_macros
from site_gen.latex.scan.folders import Folders, read_text
from site_gen.latex.scan.source import Call, Source, substitute
from site_gen.problems import Place

# A picture that is drawn alone cannot resolve these commands.
OUTSIDE_TEX = ("includegraphics", "ref", "eqref", "cite")
ZOOM = "--zoom=1.1"  # The zoom brings the small labels of print to the size of a page's text.


@dataclass(frozen=True)
class Drawing:
    """The input that TeX needs to draw one picture: its code, the document around it, and its files."""

    tex: str
    page: str
    images: dict[str, Path]  # The included images, keyed by their names in `tex`.
    data: list[Path]  # The other files that the picture reads.

    @classmethod
    def of(cls, picture: LatexPicture, place: Place, glossary: Glossary) -> "Drawing":
        """Return the drawing for a picture, with its images located and its references resolved."""
        document = glossary.document
        images: dict[str, Path] = {}
        folders = document.folders

        def resolved(call: Call) -> str:
            *_, chosen, name = call.args
            if call.name == "includegraphics":
                file = folders.find_inside(name, IMAGE_SUFFIXES)
                staged = f"image-{len(images)}{file.suffix.lower()}"
                images[staged] = file
                return rf"\includegraphics[{chosen.text}]{{{staged}}}"
            typed_label = rf"\detokenize{{{name.word}}}"
            if call.name == "cite":
                return "{[" + typed_label + "]}"
            target = glossary.target(name.word, picture.key)
            words = target.number if target else typed_label
            return f"({words})" if call.name == "eqref" else words

        tex = substitute(Source(picture.text, place), dict.fromkeys(OUTSIDE_TEX, "*[{"), resolved).text
        macros = " ".join(macro.body for macro in used_macros(tex, document.macros))
        data = list(_named_files(picture.setup + tex + macros, folders, place, seen=set()))
        return cls(tex, page(tex, picture.setup, document, macros), images, data)

    @property
    def recipe(self) -> bytes:
        """Return all the input that the SVG depends on, besides the preamble."""
        files = (file.read_bytes() for file in (*self.images.values(), *self.data))
        return b"\0".join([self.tex.encode(), self.page.encode(), *files])

    def draw(self, engine: Engine, folder: Path, preamble: Path) -> bytes:
        """Run TeX in `folder` with the format file `preamble`, and return the SVG."""
        engine.write(folder / "picture.tex", self.tex)
        engine.write(folder / "page.tex", self.page)
        (folder / preamble.name).symlink_to(preamble)
        for name, file in self.images.items():
            if file.suffix.lower() not in (".png", ".jpg", ".jpeg"):
                raise PictureError(f"{file.name} is inside a picture, where only PNG and JPEG work")
            shutil.copyfile(file, folder / name)
            engine.run(folder, "extractbb", name)  # Otherwise LaTeX would ask a shell for the image's size.
        engine.latex(folder, "page", f"-fmt={preamble.stem}", "page.tex")
        svg = engine.svg(folder, "--no-specials=ps,pdf,html", "--exact-bbox", "--bbox=2pt", ZOOM, "page.dvi")
        return finished(svg, self.images)


def _named_files(tex: str, folders: Folders, place: Place, seen: set[Path]) -> Iterator[Path]:
    r"""Yield each source file that some TeX names, following `\input` recursively."""
    for is_input, name in re.findall(r"(\\input\s*)?\{([\w./ -]+)\}", tex):
        has_suffix = re.search(r"\w\.[a-zA-Z]+$", name)
        if not is_input and not has_suffix:
            continue
        file = folders.find(name, [".tex"] if is_input else [], place)
        if file and file in folders and file not in seen:
            seen.add(file)
            yield file
            if is_input:
                yield from _named_files(read_text(file), folders, place, seen)


def converted(file: Path, engine: Engine, folder: Path) -> bytes:
    """Return a PDF image as SVG.

    Other formats raise `PictureError`: EPS is a program that could read any file.
    """
    if file.suffix.lower() != ".pdf":
        raise PictureError("browsers do not show its format; save it as PDF, SVG or PNG")
    shutil.copyfile(file, folder / "image.pdf")
    return engine.svg(folder, "--pdf", "image.pdf")
