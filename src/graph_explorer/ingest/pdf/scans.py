"""Deciding whether a page shows words that its text lacks, and drawing such a page for OCR."""

import ctypes
import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pypdfium2 import PdfMatrix, raw

from graph_explorer.ingest.pdf.garbled import is_garbled

if TYPE_CHECKING:
    from PIL.Image import Image

Box = tuple[float, float, float, float]  # left, bottom, right and top, in points
_LARGE_SHARE = 0.2  # of a page; logos and signatures are smaller
_MARGIN = 0.13  # of a picture, where stamps, headers and page numbers are put
_BODY_CHARACTERS = 300  # with more text on top of it, a picture is a background
_OUTLINE_SEGMENTS = 300  # about twenty letters, when letters are drawn as shapes
_MAX_PIXELS = 40_000_000


@dataclass
class PageObjects:
    pictures: list[tuple[Box, int]] = field(default_factory=list)  # each with its number of pixels
    texts: list[Any] = field(default_factory=list)
    paths: list[Any] = field(default_factory=list)

    def collect(self, handles: list[Any], matrix: PdfMatrix) -> None:
        for handle in handles:
            kind = raw.FPDFPageObj_GetType(handle)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.texts.append(handle)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self.paths.append(handle)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                width, height = ctypes.c_uint(), ctypes.c_uint()
                raw.FPDFImageObj_GetImagePixelSize(handle, width, height)
                self.pictures.append((_placed(handle, matrix).on_rect(0, 0, 1, 1), width.value * height.value))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                count = raw.FPDFFormObj_CountObjects(handle)
                self.collect([raw.FPDFFormObj_GetObject(handle, at) for at in range(count)], _placed(handle, matrix))


class PageScan:
    """Takes an open `pypdfium2.PdfPage`, its text page, and the text that was read from that."""

    def __init__(self, page: Any, textpage: Any, text: str) -> None:
        self._page, self._textpage, self._has_text = page, textpage, bool(text.strip())
        self._objects = PageObjects()
        handle = page.raw
        handles = [raw.FPDFPage_GetObject(handle, at) for at in range(raw.FPDFPage_CountObjects(handle))]
        self._objects.collect(handles, PdfMatrix())
        self.is_garbled = is_garbled(text, textpage)

    @property
    def needs_ocr(self) -> bool:
        return self.is_garbled or ((self._has_unread_picture() or self._has_outlines()) and not self._has_ocr_layer())

    def draw(self) -> "Image":
        """Sound text is left out, so that it is not read twice and no watermark covers the scan."""
        if not self.is_garbled:
            for handle in self._objects.texts:
                raw.FPDFPageObj_SetIsActive(handle, False)
        width, height = self._page.get_size()
        own_scale = max((math.sqrt(pixels / max(_area(box), 1)) for box, pixels in self._objects.pictures), default=0)
        scale = max(min(own_scale, 300 / 72), min(2400 / max(width, height), 300 / 72))
        scale = min(scale, math.sqrt(_MAX_PIXELS / (width * height)))
        bitmap = self._page.render(scale, grayscale=True, may_draw_forms=self.is_garbled, draw_annots=self.is_garbled)
        image: Image = bitmap.to_pil().copy()
        bitmap.close()
        return image

    def _has_unread_picture(self) -> bool:
        """Some scanners store a page as strips or tiles, so the areas add up."""
        boxes = [box for box, pixels in self._objects.pictures if pixels > 256]
        if not boxes or not self._has_text:
            return bool(boxes)
        large = _LARGE_SHARE * _area(self._page.get_bbox())
        if sum(map(_area, boxes)) < large:
            return self._body_characters(self._page.get_bbox()) == 0 and sum(map(_area, boxes)) > large / 5
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        whole = (min(lefts), min(bottoms), max(rights), max(tops))
        candidates = {whole, *(box for box in boxes if _area(box) >= large)}
        return any(self._body_characters(box) < _BODY_CHARACTERS for box in candidates)

    def _has_outlines(self) -> bool:
        if not self._objects.paths or self._body_characters(self._page.get_bbox()):
            return False
        return sum(map(raw.FPDFPath_CountSegments, self._objects.paths)) > _OUTLINE_SEGMENTS

    def _has_ocr_layer(self) -> bool:
        modes = map(raw.FPDFTextObj_GetTextRenderMode, self._objects.texts)
        return self._has_text and raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes

    def _body_characters(self, box: Box) -> int:
        left, bottom, right, top = box
        across, down = (right - left) * _MARGIN, (top - bottom) * _MARGIN
        text = self._textpage.get_text_bounded(left + across, bottom + down, right - across, top - down)
        return len("".join(text.split()))


def _placed(handle: Any, outer: PdfMatrix) -> PdfMatrix:
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, own)
    return PdfMatrix.from_raw(own).multiply(outer)


def _area(box: Box) -> float:
    return abs((box[2] - box[0]) * (box[3] - box[1]))
