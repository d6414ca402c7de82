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
        frame_pairs = zip(_frames_of(one), _frames_of(other), strict=True)
        return all(_frames_look_alike(frame, other_frame) for frame, other_frame in frame_pairs)
    except (OSError, ValueError, Image.DecompressionBombError):  # An SVG, or another number of frames.
        return False


def _frames_of(picture: bytes) -> ImageSequence.Iterator:
    return ImageSequence.Iterator(Image.open(io.BytesIO(picture)))


def _frames_look_alike(one: Image.Image, other: Image.Image) -> bool:
    """Return whether two still images agree in size and, after blurring, in each pixel, within tolerances."""
    if max(abs(one.width - other.width), abs(one.height - other.height)) > SIZE_TOLERANCE:
        return False
    difference = ImageChops.difference(_blurred(one, one.size), _blurred(other, one.size))
    for channel, tolerance in zip(difference.split(), TOLERANCES, strict=True):
        pixel_counts = channel.histogram()  # The item at index N counts the pixels that differ by N.
        if any(pixel_counts[tolerance + 1 :]):
            return False
    return True


def _blurred(frame: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Return an image blurred at this size, with a channel for brightness and two for colour."""
    resized = _on_white(frame).resize(size)
    return resized.filter(ImageFilter.GaussianBlur(BLUR_PIXELS)).convert("YCbCr")


def _on_white(frame: Image.Image) -> Image.Image:
    """Return an image on a white background, without transparency."""
    white = Image.new("RGBA", frame.size, "white")
    return Image.alpha_composite(white, frame.convert("RGBA")).convert("RGB")
