"""A document's pictures, as files that both Typst and LaTeX can name."""

import io
from dataclasses import dataclass

from site_gen.problems import Place, Problems
from site_gen.render.safe_svg import is_svg, safe_svg

SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpg"}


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
        from PIL import Image

        png = io.BytesIO()
        try:
            Image.open(io.BytesIO(content)).convert("RGBA").save(png, "png")
        except (OSError, ValueError, Image.DecompressionBombError):
            raise unusable(place, "its format is unknown") from None
        return cls(stem, "png", png.getvalue(), place)


def unusable(place: Place, reason: str) -> Problems:
    """Return the error to raise for a picture that cannot go into a PDF."""
    return Problems.at(
        place, f"this picture cannot go into a PDF: {reason}; save it again as SVG, PNG or JPEG"
    )
