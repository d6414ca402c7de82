"""A document's pictures, as files that both Typst and LaTeX can name."""

import io
from dataclasses import dataclass

from site_gen.problems import Place, Problems
from site_gen.render.safe_svg import is_svg, safe_svg

SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpg"}  # A file of each kind starts with these bytes.


@dataclass(frozen=True)
class PaperPicture:
    """A picture in a format that a PDF can include."""

    stem: str
    kind: str  # "svg", "png" or "jpg".
    content: bytes
    place: Place  # The place in the prose that shows the picture.

    @property
    def name(self) -> str:
        return f"{self.stem}.{self.kind}"

    @property
    def name_for_latex(self) -> str:
        """The file name in a LaTeX archive, where an SVG becomes a PDF because LaTeX cannot read SVG."""
        return f"{self.stem}.pdf" if self.kind == "svg" else self.name

    @classmethod
    def of(cls, stem: str, address: str, content: bytes, place: Place) -> "PaperPicture":
        """Return the picture for a file. SVG is sanitized, and formats other than PNG and JPEG become PNG."""
        if is_svg(address):
            return cls(stem, "svg", safe_svg(content), place)
        for signature, kind in SIGNATURES.items():
            if content.startswith(signature):
                return cls(stem, kind, content, place)
        return cls(stem, "png", _convert_to_png(content, place), place)


def _convert_to_png(content: bytes, place: Place) -> bytes:
    """Return a picture as PNG. Raises `Problems` at `place` if Pillow cannot read it."""
    from PIL import Image

    png = io.BytesIO()
    try:
        image = Image.open(io.BytesIO(content))
        image.convert("RGBA").save(png, "png")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise unusable_picture_error(place, "its format is unknown") from None
    return png.getvalue()


def unusable_picture_error(place: Place, reason: str) -> Problems:
    """Return the error to raise for a picture that cannot go into a PDF."""
    return Problems.at(
        place, f"this picture cannot go into a PDF: {reason}; save it again as SVG, PNG or JPEG"
    )
