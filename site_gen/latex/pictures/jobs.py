"""What it takes to make one figure's file."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from site_gen.latex.convert.glossary import IMAGE_SUFFIXES, Glossary, LatexPicture
from site_gen.latex.pictures.engine import Engine, PictureError
from site_gen.latex.pictures.page import page_document
from site_gen.latex.pictures.svg import finish_svg
from site_gen.latex.scan.expansion import used_macros
from site_gen.latex.scan.folders import Folders, read_text
from site_gen.latex.scan.source import Call, Source, substitute
from site_gen.problems import Place

# A picture that is drawn alone cannot resolve these commands.
COMMANDS_TO_RESOLVE = dict.fromkeys(["includegraphics", "ref", "eqref", "cite"], "*[{")
# This matches what may be a file's name in braces, such as `{data.csv}` or `\input{parts/axis}`.
POSSIBLE_FILE_NAME = re.compile(r"(?P<input_command>\\input\s*)?\{(?P<name>[\w./ -]+)\}")
FILE_SUFFIX = re.compile(r"\w\.[a-zA-Z]+$")  # This matches the end of `data.csv`, but not that of `0.5`.
ZOOM = "--zoom=1.1"  # The zoom brings the small labels of print to the size of a page's text.


@dataclass(frozen=True)
class Drawing:
    """The input that TeX needs to draw one picture: its code, the document around it, and its files."""

    tex: str
    page: str
    images: dict[str, Path]  # The included images, keyed by their names in `tex`.
    data_files: list[Path]  # The other files that the picture reads.

    @classmethod
    def of(cls, picture: LatexPicture, place: Place, glossary: Glossary) -> "Drawing":
        """Return the drawing for a picture, with its images located and its references resolved."""
        document = glossary.document
        images: dict[str, Path] = {}

        def resolve(call: Call) -> str:
            if call.name != "includegraphics":
                return _resolve_reference(call, picture.key, glossary)
            _star, options, image_name = call.args
            file = document.folders.find_inside(image_name, IMAGE_SUFFIXES)
            copy_name = (
                f"image-{len(images)}{file.suffix.lower()}"  # `draw` copies the image under this name.
            )
            images[copy_name] = file
            return rf"\includegraphics[{options.text}]{{{copy_name}}}"

        tex = substitute(Source(picture.text, place), COMMANDS_TO_RESOLVE, resolve).text
        macro_bodies = " ".join(macro.body for macro in used_macros(tex, document.macros))
        all_tex = picture.setup + tex + macro_bodies
        data_files = list(_named_files(all_tex, document.folders, place, seen_files=set()))
        page = page_document(tex, picture.setup, document, macro_bodies)
        return cls(tex, page, images, data_files)

    @property
    def recipe(self) -> bytes:
        """Return all the input that the SVG depends on, besides the preamble."""
        files = [*self.images.values(), *self.data_files]
        file_contents = [file.read_bytes() for file in files]
        return b"\0".join([self.tex.encode(), self.page.encode(), *file_contents])

    def draw(self, engine: Engine, folder: Path, format_file: Path) -> bytes:
        """Run TeX in `folder` with the compiled preamble in `format_file`, and return the SVG."""
        engine.write(folder / "picture.tex", self.tex)
        engine.write(folder / "page.tex", self.page)
        (folder / format_file.name).symlink_to(format_file)
        for name, file in self.images.items():
            if file.suffix.lower() not in (".png", ".jpg", ".jpeg"):
                raise PictureError(f"{file.name} is inside a picture, where only PNG and JPEG work")
            shutil.copyfile(file, folder / name)
            engine.run(folder, "extractbb", name)  # Otherwise LaTeX would ask a shell for the image's size.

        engine.run_latex(folder, "page", f"-fmt={format_file.stem}", "page.tex")
        flags = ("--no-specials=ps,pdf,html", "--exact-bbox", "--bbox=2pt", ZOOM)
        svg = engine.run_dvisvgm(folder, *flags, "page.dvi")
        return finish_svg(svg, self.images)


def _resolve_reference(call: Call, entry_key: str, glossary: Glossary) -> str:
    r"""Return the TeX that a picture prints for a `\ref`, `\eqref` or `\cite`.

    That is the target's number. A citation, or a reference without a target, prints its label.
    """
    label = call.args[-1].word
    literal_label = rf"\detokenize{{{label}}}"
    if call.name == "cite":
        return "{[" + literal_label + "]}"
    target = glossary.label_target(label, entry_key)
    text = target.number if target else literal_label
    return f"({text})" if call.name == "eqref" else text


def _named_files(tex: str, folders: Folders, place: Place, seen_files: set[Path]) -> Iterator[Path]:
    r"""Yield each source file that some TeX names and that is not yet in `seen_files`, following `\input`."""
    for match in POSSIBLE_FILE_NAME.finditer(tex):
        is_input = bool(match["input_command"])
        if not is_input and not FILE_SUFFIX.search(match["name"]):
            continue
        default_suffixes = [".tex"] if is_input else []
        file = folders.find(match["name"], default_suffixes, place)
        if not file or file not in folders or file in seen_files:
            continue
        seen_files.add(file)
        yield file
        if is_input:
            yield from _named_files(read_text(file), folders, place, seen_files)


def convert_to_svg(file: Path, engine: Engine, folder: Path) -> bytes:
    """Return a PDF image as SVG.

    Other formats raise `PictureError`: EPS is a program that could read any file.
    """
    if file.suffix.lower() != ".pdf":
        raise PictureError("browsers do not show its format; save it as PDF, SVG or PNG")
    shutil.copyfile(file, folder / "image.pdf")
    return engine.run_dvisvgm(folder, "--pdf", "image.pdf")
