"""Writes small PDFs with text exactly where it is put, in fonts that every reader has."""

import textwrap
from typing import NamedTuple

_FONTS = ["Courier", "Courier-Bold"]
# Codes 1 and 2 are the ligatures; the rest is Windows-1252.
_ENCODING = "<< /BaseEncoding /WinAnsiEncoding /Differences [1 /fi /fl] >>"
_LIGATURES = {0xFB01: 1, 0xFB02: 2}


class Text(NamedTuple):
    """`y` is measured down from the top of a page of 612 by 792 points. A character is 0.6 of its size wide."""

    text: str
    y: float
    x: float = 72
    size: float = 10
    bold: bool = False


class Rule(NamedTuple):
    y: float
    left: float
    right: float


class Field(NamedTuple):
    """A form's field, 14 points high. `entries` are those of its dictionary, such as "/FT /Tx /V (9)"."""

    entries: str
    y: float
    x: float
    width: float = 100


def column(lines, y=120, **style):
    return [Text(line, y + 12 * number, **style) for number, line in enumerate(lines) if line]


def wrapped(*paragraphs, width=75):
    """Lines, with an empty one after each paragraph."""
    return [line for text in paragraphs for line in [*textwrap.wrap(text, width), ""]]


def pdf(*pages, encrypted=False, sideways=False):
    fonts = " ".join(
        f"/F{n} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding {_ENCODING} >>"
        for n, name in enumerate(_FONTS)
    )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    box, turn = ("792 612] /Rotate 90", "0 1 -1 0 792 0 cm\n") if sideways else ("612 792]", "")
    objects = [
        "<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [] >> >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
    ]
    objects.append(f"<< /Font << {fonts} >> >>")
    for page in pages:
        stream = turn + "\n".join(_shown(part) for part in page if not isinstance(part, Field))
        fields = " ".join(_widget(part, n) for n, part in enumerate(page) if isinstance(part, Field))
        contents = len(objects) + 2
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {box} /Resources 3 0 R /Contents {contents} 0 R "
            f"/Annots [{fields}] >>"
        )
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    body, offsets = bytearray(b"%PDF-1.4\n"), []
    for number, content in enumerate(objects, 1):
        offsets.append(f"{len(body):010} 00000 n \n")
        body += f"{number} 0 obj\n{content}\nendobj\n".encode()
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>" if encrypted else ""
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {lock} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return bytes(body) + f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{''.join(offsets)}{trailer}".encode()


def _widget(field, number):
    box = f"{field.x} {788 - field.y} {field.x + field.width} {802 - field.y}"
    return f"<< /Type /Annot /Subtype /Widget /T (field{number}) /Rect [{box}] {field.entries} >>"


def _shown(text):
    if isinstance(text, Rule):
        return f"{text.left} {792 - text.y} {text.right - text.left} 0.5 re f"
    codes = text.text.translate(_LIGATURES).encode("cp1252").hex()
    return f"BT /F{int(text.bold)} {text.size} Tf {text.x} {792 - text.y} Td <{codes}> Tj ET"
