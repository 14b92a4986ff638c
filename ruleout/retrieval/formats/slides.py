"""PPTX: each slide under its title, with its tables and the speaker's notes."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml import parse_xml
from pptx.shapes.group import GroupShape

from ruleout.files.archives import check_unpacked_size
from ruleout.retrieval.formats.blocks import Block, passages_of, tidy
from ruleout.retrieval.formats.registry import Reading, textless
from ruleout.retrieval.formats.rows import Row, row_blocks
from ruleout.retrieval.sections import could_be_heading

_ON_EVERY_SLIDE = {PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER}


def read(path: Path) -> Reading:
    check_unpacked_size(path)
    passages, empty, hidden = [], [], []
    deck = Block("")
    for number, slide in enumerate(Presentation(BytesIO(path.read_bytes())).slides, 1):
        if slide.element.get("show") in ("0", "false"):
            hidden.append(str(number))
            continue
        shape = slide.shapes.title
        title = Block(tidy(shape.text_frame.text) if shape is not None and shape.has_text_frame else "", number, 1)
        others = [other for other in slide.shapes if other != shape]
        blocks = [*_shapes(others, number), *_diagrams(slide, number)]
        if blocks and not could_be_heading(title.text):  # A slide's title often states its main fact.
            blocks.insert(0, Block(title.text, number, depth=1))
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
            blocks += [Block(tidy(paragraph.text), number) for paragraph in notes.paragraphs]
        if title.text or any(block.text for block in blocks):
            passages += passages_of([deck, title, *blocks])
        else:
            empty.append(number)
        if number == 1 and title.text and shape.placeholder_format.type == PP_PLACEHOLDER.CENTER_TITLE:
            deck = Block(title.text, level=0)
    faults = [textless("slide", empty), f"hidden slides are not read ({', '.join(hidden)})" if hidden else ""]
    return Reading(passages, "; ".join(filter(None, faults)))


def _shapes(shapes: Iterable[Any], number: int) -> Iterator[Block]:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes, number)
        elif getattr(shape, "has_table", False):
            yield from row_blocks(_rows(shape.table, number), headed=shape.table.first_row)
        elif shape.has_text_frame and not (shape.is_placeholder and shape.placeholder_format.type in _ON_EVERY_SLIDE):
            paragraphs = [paragraph for paragraph in shape.text_frame.paragraphs if paragraph.text.strip()]
            # A slide's lines are too short to stand alone, so they are kept together like a list.
            yield from (Block(tidy(paragraph.text), number, depth=paragraph.level + 1) for paragraph in paragraphs)


def _rows(table: Any, number: int) -> list[Row]:
    grid = [list(row.cells) for row in table.rows]
    texts = [[cell.text for cell in cells] for cells in grid]
    for top, cells in enumerate(grid):
        for left, cell in enumerate(cells):
            if cell.is_merge_origin:
                for row in texts[top : top + cell.span_height]:
                    row[left : left + cell.span_width] = [cell.text] * len(row[left : left + cell.span_width])
    return [
        Row(row[:1] if cells[0].span_width == len(cells) else row, number)
        for cells, row in zip(grid, texts, strict=True)
    ]


def _diagrams(slide: Any, number: int) -> Iterator[Block]:
    """SmartArt keeps its text in a part of its own."""
    for link in slide.part.rels.values():
        if link.reltype.endswith("/diagramData"):
            for paragraph in parse_xml(link.target_part.blob).iter("{*}p"):
                yield Block(tidy("".join(run.text or "" for run in paragraph.iter("{*}t"))), number, depth=1)
