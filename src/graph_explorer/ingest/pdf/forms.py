"""What was filled in on a PDF page. It is stored beside the page's text, not in it."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

from pypdfium2 import raw

from graph_explorer.ingest.content import remark

_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_NO_COMMENT = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)


def filled_in(page: Any, form: Any) -> Iterator[str]:
    """A line for each field that has a value, each comment, and each box of text typed onto the page."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            kind = raw.FPDFAnnot_GetSubtype(annotation)
            if kind == raw.FPDF_ANNOT_FREETEXT:
                yield _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
            elif kind not in _NO_COMMENT and (text := _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")):
                yield remark("Comment", _string(raw.FPDFAnnot_GetStringValue, annotation, b"T"), text)
            elif kind == raw.FPDF_ANNOT_WIDGET:
                name, value = _field(form, annotation)
                if value:
                    yield f"{name}: {value}" if name else value
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _field(form: Any, widget: Any) -> tuple[str, str]:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget) if form else -1
    if kind < 0:  # merging files often loses the list of fields, and keeps the fields
        name, value = (_string(raw.FPDFAnnot_GetStringValue, widget, key) for key in (b"T", b"V"))
        return name, "" if value == "Off" else value
    name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, widget).rstrip(":")
    name = name or _string(raw.FPDFAnnot_GetFormFieldName, form, widget)
    if kind in _BOXES and not raw.FPDFAnnot_IsChecked(form, widget):
        return name, ""
    options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
    chosen = [each for each in options if raw.FPDFAnnot_IsOptionSelected(form, widget, each)]
    labels = ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, widget, each) for each in chosen)
    return name, labels or _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)


def _string(read: Callable[..., int], *arguments: Any) -> str:
    size = read(*arguments, None, 0)
    buffer = (raw.FPDF_WCHAR * (size // 2))()
    read(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return "\n".join(bytes(buffer).decode("utf-16-le", "replace").rstrip("\0").strip().splitlines())
