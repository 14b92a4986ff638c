"""What was filled into a PDF form, or typed onto a page, which is kept apart from the page's own text."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

from pypdfium2 import raw  # type: ignore[import-untyped]

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)

Bounds = tuple[float, float, float, float]
"""Left, bottom, right and top."""


def filled_fields(page: Any) -> Iterator[tuple[str, Bounds]]:
    for number in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation, box = raw.FPDFPage_GetAnnot(page.raw, number), raw.FS_RECTF()
        seen = not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN and raw.FPDFAnnot_GetRect(annotation, box)
        value = " ".join(_value(annotation, page.formenv).split()) if seen else ""
        raw.FPDFPage_CloseAnnot(annotation)
        if value:
            (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
            yield value, (left, bottom, right, top)


def _value(annotation: Any, form: Any) -> str:
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if subtype != raw.FPDF_ANNOT_WIDGET or not form:
        return ""
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _BOXES:
        return "☒" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
    if kind not in _TYPED or raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD:
        return ""
    # A choice shows a label, and stores a code.
    options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
    chosen = [option for option in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, option)]
    labels = [_string(raw.FPDFAnnot_GetOptionLabel, form, annotation, option) for option in chosen]
    return ", ".join(labels) or _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    getter(*arguments, buffer, size)
    return bytes(buffer).decode("utf-16-le", "ignore").rstrip("\0")
