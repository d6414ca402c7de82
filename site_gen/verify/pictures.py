"""Compares two pictures, with a tolerance for how another machine draws the same text."""

import io
import re

from PIL import Image, ImageChops, ImageFilter, ImageSequence

BLUR_PIXELS = 2  # Blurring hides a letter that is smoothed differently, or that has moved by a pixel.
# After blurring, a pixel's brightness and its two colour values may differ by this much, out of 255.
# Text is mostly black, so the tolerance for colour is small enough to notice a faint curve.
CHANNEL_TOLERANCES = (40, 12, 12)
SIZE_TOLERANCE = 4  # A picture that is cropped to its labels may differ in size by this many pixels.
# Matplotlib gives an SVG random ids and a date, and the outlines of its letters come from the fonts.
SVG_NOISE = re.compile(
    rb"<metadata>.*?</metadata>"  # This holds the date.
    rb'|<path id="[^"]*-\w{1,4}" d="[^"]*"'  # A letter's outline, as in `<path id="DejaVuSans-41" d="..."`.
    rb'|(?:id="|#)\w{11,}',  # A random id or a reference to one, as in `#p1a2b3c4d5e`.
    re.DOTALL,
)


def look_alike(one: bytes, other: bytes) -> bool:
    """Return whether two pictures show the same thing. Each frame of an animation is compared."""
    # SVGs are compared as text, without the dates, ids and letter outlines that differ between runs.
    if SVG_NOISE.sub(b"", one) == SVG_NOISE.sub(b"", other):
        return True
    try:
        frame_pairs = zip(_frames_of(one), _frames_of(other), strict=True)
        return all(_frames_look_alike(frame, other_frame) for frame, other_frame in frame_pairs)
    except (OSError, ValueError, Image.DecompressionBombError):
        return False  # Pillow cannot read a picture, such as an SVG, or the numbers of frames differ.


def _frames_of(picture: bytes) -> ImageSequence.Iterator:
    """Return the frames of an animation, or the only frame of a still picture."""
    return ImageSequence.Iterator(Image.open(io.BytesIO(picture)))


def _frames_look_alike(one: Image.Image, other: Image.Image) -> bool:
    """Return whether two still images agree in size and, after blurring, in each pixel, within tolerances."""
    width_difference = abs(one.width - other.width)
    height_difference = abs(one.height - other.height)
    if width_difference > SIZE_TOLERANCE or height_difference > SIZE_TOLERANCE:
        return False

    difference = ImageChops.difference(_blur(one, one.size), _blur(other, one.size))
    for channel, tolerance in zip(difference.split(), CHANNEL_TOLERANCES, strict=True):
        pixel_counts = channel.histogram()  # The item at index N counts the pixels that differ by N.
        counts_beyond_tolerance = pixel_counts[tolerance + 1 :]
        if any(counts_beyond_tolerance):
            return False
    return True


def _blur(frame: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Return an image blurred at this size, with a channel for brightness and two for colour."""
    resized_frame = _put_on_white(frame).resize(size)
    blurred_frame = resized_frame.filter(ImageFilter.GaussianBlur(BLUR_PIXELS))
    return blurred_frame.convert("YCbCr")


def _put_on_white(frame: Image.Image) -> Image.Image:
    """Return an image on a white background, without transparency."""
    background = Image.new("RGBA", frame.size, "white")
    return Image.alpha_composite(background, frame.convert("RGBA")).convert("RGB")
