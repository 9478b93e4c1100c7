"""Making an image fit for OCR: grey, of a workable size, and level."""

import math
from itertools import pairwise

from PIL import Image, ImageOps

MAX_PIXELS = 40_000_000
_MAX_SIDE = 32_000  # Tesseract's coordinates have 16 bits
_SMALL_SIDE = 1500  # the letters of screenshots and small scans are read better at twice their size
_SKEW_ANGLES = [half / 2 for half in range(-24, 25)]


def prepared(image: Image.Image) -> Image.Image:
    image = _grey(image)
    wanted = 2 if max(image.size) < _SMALL_SIDE else 1
    scale = min(wanted, math.sqrt(MAX_PIXELS / (image.width * image.height)), _MAX_SIDE / max(image.size))
    if scale != 1:
        image = image.resize(
            (math.ceil(image.width * scale), math.ceil(image.height * scale)), Image.Resampling.LANCZOS
        )
    return _level(image)


def is_blank(image: Image.Image) -> bool:
    """Takes a prepared image. The shrinking evens out the grain of scanned paper."""
    shades = [shade for shade, count in enumerate(image.reduce(3).histogram()) if count]
    return shades[-1] - shades[0] < 24


def _grey(image: Image.Image) -> Image.Image:
    if image.mode[0] in "IF":  # Pillow would clip 16 bits to 8, which leaves a white page
        image = image.convert("F")
        brightest = max(image.getextrema()) or 1
        return image.point(lambda value: value * (255 / brightest)).convert("L")  # type: ignore[operator]
    if image.has_transparency_data:
        grey, opacity = image.convert("RGBA").convert("LA").split()
        is_light = sum(grey.histogram(opacity)[:200]) == 0  # white letters need a dark ground
        return Image.composite(grey, Image.new("L", grey.size, 0 if is_light else 255), opacity)
    return image.getchannel("L") if image.mode == "LAB" else image.convert("L")


def _level(image: Image.Image) -> Image.Image:
    """Tesseract mixes up the lines of a page that lies a few degrees askew, and is still sure of its words."""
    small = image.reduce(math.ceil(max(image.size) / 700))
    counts = small.histogram()
    paper = counts.index(max(counts))
    small = ImageOps.autocontrast(small.point(lambda shade: abs(shade - paper)))
    sharpness = {angle: _line_sharpness(small.rotate(angle)) for angle in _SKEW_ANGLES}
    best = max(sharpness, key=sharpness.__getitem__)
    if abs(best) < 1 or sharpness[best] <= 1.5 * sharpness[0]:
        return image
    return image.rotate(best, Image.Resampling.BICUBIC, expand=True, fillcolor=paper)


def _line_sharpness(ink: Image.Image) -> int:
    """Level lines of text make the ink differ most from one row to the next, or column if the page is on its side."""
    profiles = (ink.resize(size, Image.Resampling.BOX).tobytes() for size in ((1, ink.height), (ink.width, 1)))
    return max(sum((one - other) ** 2 for one, other in pairwise(profile)) for profile in profiles)
