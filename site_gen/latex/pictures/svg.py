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


def finish_svg(svg: bytes, images: Mapping[str, Path]) -> bytes:
    r"""Return the SVG with a white background and its images embedded.

    Raise `PictureError` if it is empty or malformed, or holds a script or another file, which a `\special`
    can add.
    """
    try:
        root = ElementTree.fromstring(svg)
    except ElementTree.ParseError as error:
        raise PictureError(f"its SVG is not well formed: {error}") from None
    if len(root) == 0:
        raise PictureError("it is empty")

    _embed_images(root, images)
    root.set("style", "background: white")  # Black lines then stay legible on any page.
    finished_svg: bytes = ElementTree.tostring(root, encoding="utf-8") + b"\n"

    is_safe = safe_svg(finished_svg) == finished_svg  # `safe_svg` returns a harmless SVG unchanged.
    if not is_safe:
        raise PictureError("it holds a script, or a file from elsewhere")
    return finished_svg


def _embed_images(root: ElementTree.Element, images: Mapping[str, Path]) -> None:
    """Replace each link to one of the `images`, which are keyed by file name, with a data URL."""
    for element in root.iter():
        for attribute, value in element.items():
            is_link = attribute.endswith("href")  # The name may start with a namespace, as in xlink:href.
            linked_image = images.get(Path(value).name) if is_link else None
            if linked_image:
                element.set(attribute, _data_url(linked_image))
            elif "base64," in value:
                # TeX has embedded a file itself. That could be any file, and only `images` may be published.
                raise PictureError("it holds a file from elsewhere")


def _data_url(image: Path) -> str:
    """Return an image as a data URL."""
    mime_type, _ = mimetypes.guess_type(image)
    base64_content = base64.b64encode(image.read_bytes()).decode()
    return f"data:{mime_type};base64,{base64_content}"
