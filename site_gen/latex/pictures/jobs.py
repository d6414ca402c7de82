"""What it takes to make one figure's file."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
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
DVISVGM_FLAGS = (
    "--no-specials=ps,pdf,html",  # dvisvgm then ignores any PostScript, PDF or HTML in a picture.
    "--exact-bbox",  # The picture's size follows the outlines of its letters, so that none is cut off.
    "--bbox=2pt",  # This adds a margin.
    "--zoom=1.1",  # The zoom brings the small labels of print to the size of a page's text.
)


@dataclass(frozen=True)
class Drawing:
    """The input that TeX needs to draw one picture: its code, the document around it, and its files."""

    picture_tex: str
    page_tex: str
    images: dict[str, Path]  # The included images, keyed by their names in `picture_tex`.
    data_files: list[Path]  # The other files that the picture reads.

    @classmethod
    def of(cls, picture: LatexPicture, place: Place, glossary: Glossary) -> "Drawing":
        """Return the drawing for a picture, with its images located and its references resolved."""
        document = glossary.document
        tex, images = _self_contained_tex(picture, place, glossary)

        # A data file may also be named in the definitions before the picture, or in a macro that it uses.
        macro_bodies = " ".join(macro.body for macro in used_macros(tex, document.macros))
        all_tex = picture.setup + tex + macro_bodies
        data_files = list(_named_files(all_tex, document.folders, place, seen_files=set()))

        page_tex = page_document(tex, picture.setup, document, macro_bodies)
        return cls(tex, page_tex, images, data_files)

    @property
    def input_bytes(self) -> bytes:
        """Return all the input that the SVG depends on, besides the preamble."""
        files = [*self.images.values(), *self.data_files]
        file_contents = [file.read_bytes() for file in files]
        return b"\0".join([self.picture_tex.encode(), self.page_tex.encode(), *file_contents])

    def draw(self, engine: Engine, folder: Path, format_file: Path) -> bytes:
        """Run TeX in `folder` with the compiled preamble in `format_file`, and return the SVG."""
        engine.write(folder / "picture.tex", self.picture_tex)
        engine.write(folder / "page.tex", self.page_tex)
        (folder / format_file.name).symlink_to(format_file)
        for name, file in self.images.items():
            if file.suffix.lower() not in (".png", ".jpg", ".jpeg"):
                raise PictureError(f"{file.name} is inside a picture, where only PNG and JPEG work")
            shutil.copyfile(file, folder / name)
            # extractbb saves the image's size in a file. LaTeX would otherwise need a shell to measure it.
            engine.run(folder, "extractbb", name)

        engine.run_latex(folder, "page", f"-fmt={format_file.stem}", "page.tex")
        svg = engine.run_dvisvgm(folder, *DVISVGM_FLAGS, "page.dvi")
        return finish_svg(svg, self.images)


def _self_contained_tex(
    picture: LatexPicture, place: Place, glossary: Glossary
) -> tuple[str, dict[str, Path]]:
    """Return a picture's TeX with its references resolved, and the images that it includes.

    In the TeX, each image gets a name such as `image-0.png`, by which the returned images are keyed.
    """
    images: dict[str, Path] = {}
    resolve_call = partial(_resolve_call, entry_key=picture.key, glossary=glossary, images=images)
    resolved_source = substitute(Source(picture.text, place), COMMANDS_TO_RESOLVE, resolve_call)
    return resolved_source.text, images


def _resolve_call(call: Call, entry_key: str, glossary: Glossary, images: dict[str, Path]) -> str:
    r"""Return the TeX that replaces an `\includegraphics`, `\ref`, `\eqref` or `\cite` in a picture.

    An included image is added to `images`, under the name that its copy will have in TeX's working folder.
    """
    if call.name != "includegraphics":
        return _resolve_reference(call, entry_key, glossary)
    _star, options, image_name = call.args
    file = glossary.document.folders.find_inside(image_name, IMAGE_SUFFIXES)
    name_of_copy = f"image-{len(images)}{file.suffix.lower()}"
    images[name_of_copy] = file
    return rf"\includegraphics[{options.text}]{{{name_of_copy}}}"


def _resolve_reference(call: Call, entry_key: str, glossary: Glossary) -> str:
    r"""Return the TeX that a picture prints for a `\ref`, `\eqref` or `\cite`.

    That is the target's number. A citation, or a reference without a target, prints its label.
    """
    _star, _optional_argument, label = call.args
    # With \detokenize, TeX prints even a character such as _ as it is.
    literal_label = rf"\detokenize{{{label.collapsed_text}}}"
    if call.name == "cite":
        return "{[" + literal_label + "]}"  # In braces, [label] cannot be read as an optional argument.
    target = glossary.label_target(label.collapsed_text, entry_key)
    text = target.number if target else literal_label
    return f"({text})" if call.name == "eqref" else text


def _named_files(tex: str, folders: Folders, place: Place, seen_files: set[Path]) -> Iterator[Path]:
    r"""Yield each source file that some TeX names and that is not yet in `seen_files`, following `\input`."""
    for match in POSSIBLE_FILE_NAME.finditer(tex):
        name = match["name"]
        follows_input_command = bool(match["input_command"])
        if follows_input_command:
            file = folders.find(name, suffixes=[".tex"], asked_at=place)
        elif FILE_SUFFIX.search(name):
            file = folders.find(name, suffixes=[], asked_at=place)
        else:  # The braces hold ordinary text, such as {center}.
            continue
        if file and folders.permits(file) and file not in seen_files:
            seen_files.add(file)
            yield file
            if follows_input_command:
                yield from _named_files(read_text(file), folders, place, seen_files)


def convert_to_svg(file: Path, engine: Engine, folder: Path) -> bytes:
    """Return a PDF image as SVG.

    Any other format raises `PictureError`. Even EPS does, since it is a program that could read any file.
    """
    if file.suffix.lower() != ".pdf":
        raise PictureError("browsers do not show its format; save it as PDF, SVG or PNG")
    shutil.copyfile(file, folder / "image.pdf")
    return engine.run_dvisvgm(folder, "--pdf", "image.pdf")
