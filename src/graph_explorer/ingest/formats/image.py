"""Pictures: when, where and with which camera they were taken, their captions, and the text that they show."""

import math
from contextlib import suppress
from typing import Any

from PIL import Image, UnidentifiedImageError
from PIL.ExifTags import GPS, IFD, Base

from graph_explorer.ingest.content import FileContent, FileMetadata, UnreadableError
from graph_explorer.ingest.formats.times import iso_time
from graph_explorer.ingest.ocr.images import add_image_text
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import message

# Pillow knows more formats, and would run Ghostscript for one of them.
_FORMATS = ["JPEG", "PNG", "GIF", "TIFF", "WEBP", "BMP", "JPEG2000", "AVIF", "PPM"]
_CAPTIONS = (Base.ImageDescription, Base.XPTitle, Base.XPComment)


def read_image(source: SourceFile, content: FileContent) -> None:
    if not source.options.with_text:
        return
    formats = [*_FORMATS, _heic_format()] if content.media_type == "image/heic" else _FORMATS
    try:
        with source.open() as file, Image.open(file, formats=formats) as image:
            with suppress(OSError, ValueError, SyntaxError):  # the picture does not depend on its EXIF
                exif = image.getexif()
                content.metadata = _metadata(exif)
                content.add_text(*(_text(exif.get(tag)) for tag in _CAPTIONS))
            add_image_text(source, content, image)
    except UnidentifiedImageError:
        raise UnreadableError("damaged", message("reading.not_as_named")) from None
    except Image.DecompressionBombError:
        limit = 2 * (Image.MAX_IMAGE_PIXELS or 0) // 1_000_000
        raise UnreadableError("too_large", message("reading.too_many_pixels", millions=limit)) from None


def _heic_format() -> str:
    try:
        from pi_heif import register_heif_opener
    except ImportError:
        raise UnreadableError("unavailable", message("reading.no_heic")) from None
    register_heif_opener()
    return "HEIF"


def _metadata(exif: Image.Exif) -> FileMetadata:
    details, gps = exif.get_ifd(IFD.Exif), exif.get_ifd(IFD.GPSInfo)
    make, model = _text(exif.get(Base.Make)), _text(exif.get(Base.Model))
    modified = _time(exif.get(Base.DateTime), details.get(Base.OffsetTime))
    latitude = _degrees(gps.get(GPS.GPSLatitude), gps.get(GPS.GPSLatitudeRef))
    longitude = _degrees(gps.get(GPS.GPSLongitude), gps.get(GPS.GPSLongitudeRef))
    has_place = (
        abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude)
    )  # with no fix, cameras write 0
    return FileMetadata(
        author=_text(exif.get(Base.Artist)),
        created=_time(details.get(Base.DateTimeOriginal), details.get(Base.OffsetTimeOriginal))
        or _time(details.get(Base.DateTimeDigitized), details.get(Base.OffsetTimeDigitized))
        or _time(exif.get(Base.DateTimeOriginal), None)
        or modified,
        modified=modified,
        camera=model if model.lower().startswith(make.lower().partition(" ")[0]) else f"{make} {model}",
        coordinates=(latitude, longitude) if has_place else None,
    )


def _text(value: Any) -> str:
    """Pillow gives Windows's tags as bytes, and reads the others as Latin-1, though most programs write UTF-8."""
    if isinstance(value, bytes):
        return value.decode("utf-16-le" if value.endswith(b"\0\0") else "utf-8", "replace").strip("\0 ")
    text = value.partition("\0")[0].strip() if isinstance(value, str) else ""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def _time(value: Any, offset: Any) -> str | None:
    text = _text(value)
    text = text[:10].replace(":", "-") + text[10:]
    return iso_time(text + _text(offset)) or iso_time(text)


def _degrees(parts: Any, hemisphere: Any) -> float:
    """NaN where the file gives none."""
    if not parts:
        return math.nan
    numbers = [float(each) for each in (parts if isinstance(parts, tuple) else (parts,))]
    degrees = numbers[0] + sum(each / 60**place for place, each in enumerate(numbers) if place and not math.isnan(each))
    return round(-degrees if _text(hemisphere).upper().startswith(("S", "W")) else degrees, 7)
