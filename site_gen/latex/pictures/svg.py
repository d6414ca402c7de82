"""Makes the SVG of dvisvgm fit to publish."""

import base64
import mimetypes
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

from site_gen.latex.pictures.engine import PictureError
from site_gen.render.safe_svg import safe_svg

SVG, XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
ElementTree.register_namespace("", SVG)
ElementTree.register_namespace("xlink", XLINK)


def finished(svg: bytes, images: Mapping[str, Path]) -> bytes:
    r"""Return the SVG with a white background and its images embedded.

    Raise `PictureError` if it is empty or malformed, or holds a script or another file, which a `\special`
    can add.
    """
    try:
        root = ElementTree.fromstring(svg)
    except ElementTree.ParseError as error:
        raise PictureError(f"its SVG is not well formed: {error}") from None
    if not len(root):
        raise PictureError("it is empty")
    for element in root.iter():
        for name, value in element.items():
            if name.endswith("href") and Path(value).name in images:
                element.set(name, _embedded(images[Path(value).name]))
            elif "base64," in value:  # dvisvgm has embedded a file that is not among the sources' images.
                raise PictureError("it holds a file from elsewhere")
    root.set("style", "background: white")  # Black lines then stay legible on any page.
    whole: bytes = ElementTree.tostring(root, encoding="utf-8") + b"\n"
    if safe_svg(whole) != whole:
        raise PictureError("it holds a script, or a file from elsewhere")
    return whole


def _embedded(image: Path) -> str:
    """Return an image as a data URL."""
    mime_type, _ = mimetypes.guess_type(image)
    encoded = base64.b64encode(image.read_bytes()).decode()
    return f"data:{mime_type};base64,{encoded}"
