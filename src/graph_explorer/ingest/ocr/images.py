"""The text of a photo, a screenshot or a scan."""

from PIL import Image, ImageOps

from graph_explorer.ingest.content import FileContent, TextPage
from graph_explorer.ingest.ocr.pages import OcrPages
from graph_explorer.ingest.source import SourceFile

_SMALLEST = (8, 33)  # in pixels; an icon, a rule or a tracking pixel has no room for a word
_SUBFILE_TYPE = 254  # a TIFF tag, whose lowest bit marks a preview of another page


def add_image_text(source: SourceFile, content: FileContent, image: Image.Image) -> None:
    """The frames of a TIFF are pages. In other formats they are an animation or previews, and the first is read."""
    if min(image.size) < _SMALLEST[0] or max(image.size) < _SMALLEST[1]:
        return
    first = len(content.pages)
    has_pages = image.format == "TIFF" and getattr(image, "is_animated", False)
    try:
        with OcrPages(source, content) as ocr:
            for frame in range(getattr(image, "n_frames", 1) if has_pages else 1):
                image.seek(frame)
                if frame and image.getexif().get(_SUBFILE_TYPE, 0) & 1:
                    continue
                content.pages.append(TextPage("", len(content.pages) - first + 1 if has_pages else None))
                ocr.read(len(content.pages) - 1, lambda: _as_shown(image))
    finally:
        content.pages = [page for page in content.pages if page.text or page.number]


def _as_shown(image: Image.Image) -> Image.Image:
    """A copy that is turned as its EXIF says, and has square pixels, which a fax has not."""
    shown = ImageOps.exif_transpose(image)
    across, down = map(float, image.info.get("dpi", (1, 1)))
    if shown.size == image.size and down > 0 and 1.2 < across / down < 3:
        return shown.resize((shown.width, round(shown.height * across / down)))
    return shown
