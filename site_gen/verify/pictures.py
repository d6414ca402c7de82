"""Compares two pictures, with a tolerance for how another machine draws the same text."""

import io
import re

from PIL import Image, ImageChops, ImageFilter, ImageSequence

BLUR_PIXELS = 2  # Blurring hides a letter that is smoothed differently, or that has moved by a pixel.
# After blurring, a pixel's brightness and its two colour values may differ by this much, out of 255.
# Text is mostly black, so the tolerance for colour is small enough to notice a faint curve.
TOLERANCES = (40, 12, 12)
SIZE_TOLERANCE = 4  # A picture that is cropped to its labels may differ in size by this many pixels.
# Matplotlib gives an SVG random ids and a date, and the outlines of its letters come from the fonts.
SVG_NOISE = re.compile(
    rb'<metadata>.*?</metadata>|<path id="[^"]*-\w{1,4}" d="[^"]*"|(?:id="|#)\w{11,}', re.S
)


def look_alike(one: bytes, other: bytes) -> bool:
    """Return whether two pictures show the same thing. Each frame of an animation is compared."""
    if SVG_NOISE.sub(b"", one) == SVG_NOISE.sub(b"", other):
        return True
    try:
        frames = (ImageSequence.Iterator(Image.open(io.BytesIO(content))) for content in (one, other))
        return all(_frames_look_alike(*pair) for pair in zip(*frames, strict=True))
    except (OSError, ValueError, Image.DecompressionBombError):  # An SVG, or another number of frames.
        return False


def _frames_look_alike(one: Image.Image, other: Image.Image) -> bool:
    """Return whether two still images agree in size and, after blurring, in each pixel, within tolerances."""
    if max(abs(one.width - other.width), abs(one.height - other.height)) > SIZE_TOLERANCE:
        return False
    blur = ImageFilter.GaussianBlur(BLUR_PIXELS)
    blurred = (_on_white(frame).resize(one.size).filter(blur).convert("YCbCr") for frame in (one, other))
    channels = ImageChops.difference(*blurred).split()
    return not any(
        any(channel.histogram()[limit + 1 :]) for channel, limit in zip(channels, TOLERANCES, strict=True)
    )


def _on_white(frame: Image.Image) -> Image.Image:
    """Return an image on a white background, without transparency."""
    white = Image.new("RGBA", frame.size, "white")
    return Image.alpha_composite(white, frame.convert("RGBA")).convert("RGB")
