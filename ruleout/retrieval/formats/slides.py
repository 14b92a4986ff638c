"""PPTX, opened by python-pptx: each slide under its title, in reading order, with its tables and notes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from ruleout.files.archives import packed, parse_xml, read_members
from ruleout.retrieval.blocks import TITLE, Block, list_marker, tidy
from ruleout.retrieval.formats.notation import Look, counted, resolved, shown
from ruleout.retrieval.formats.placement import Box, reading_order
from ruleout.retrieval.formats.reading import Reading, hidden_note, reading_of, textless
from ruleout.retrieval.formats.rows import Row, row_blocks, row_of
from ruleout.retrieval.formats.word import equation_text
from ruleout.retrieval.sections import could_be_heading

_ON_EVERY_SLIDE = {PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER}


def read(path: Path) -> Reading:
    slides, empty, hidden, charts = [], [], [], []
    deck = Block("")
    for number, slide in enumerate(Presentation(BytesIO(packed(read_members(path)))).slides, 1):
        if slide.element.get("show") in ("0", "false"):
            hidden.append(number)
            continue
        _take_first_choices(slide.element)
        shape = slide.shapes.title
        title = Block(_text(shape.element) if shape is not None else "", number, 1)
        blocks = [*_shapes((other for other in slide.shapes if other != shape), number), *_diagrams(slide, number)]
        if blocks and not could_be_heading(title.text):  # A slide's title often states its main fact.
            blocks.insert(0, Block(title.text, number))
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
            blocks += [Block(_line(paragraph), number) for paragraph in notes.element.iter("{*}p")]
        if title.text or any(block.text for block in blocks):
            slides.append([deck, title, *blocks])
        else:
            empty.append(number)
        if number == 1 and title.text and shape.placeholder_format.type == PP_PLACEHOLDER.CENTER_TITLE:
            deck = Block(title.text, level=TITLE)
        charts += [str(number)] if any(link.reltype.endswith("/chart") for link in slide.part.rels.values()) else []
    unread = f"charts are not read (slide {', '.join(charts)})" if charts else ""
    return reading_of(slides, textless("slide", empty), hidden_note("slides", hidden), unread, guess_headings=False)


def _take_first_choices(slide: Any) -> None:
    """A box with an equation is stored twice: as it is, and as a picture for old programs."""
    for choices in list(slide.iter("{*}AlternateContent")):
        parent = choices.getparent()
        place = parent.index(choices)
        parent[place : place + 1] = choices.findall("{*}Choice[1]/*")


def _shapes(shapes: Iterable[Any], number: int) -> Iterator[Block]:
    boxes = []
    for shape in shapes:
        if blocks := list(_shape(shape, number)):
            left, top, width, height = (side or 0 for side in (shape.left, shape.top, shape.width, shape.height))
            boxes.append(Box(left, top, left + width, top + height, blocks, one_line=len(blocks) == 1))
    grid: list[Row] = []
    for row in [*reading_order(boxes), []]:
        if len(row) > 1:
            grid.append(Row([box.content[0].text for box in row], number))
            continue
        yield from row_blocks(grid)
        yield from (block for box in row for block in box.content)
        grid = []


def _shape(shape: Any, number: int) -> Iterator[Block]:
    if shape.element.find("*/{*}cNvPr[@hidden='1']") is not None:
        return
    if isinstance(shape, GroupShape):
        yield from _shapes(shape.shapes, number)
    elif getattr(shape, "has_table", False):
        yield from row_blocks(_rows(shape.table, number))
    elif shape.has_text_frame and not (shape.is_placeholder and shape.placeholder_format.type in _ON_EVERY_SLIDE):
        yield from _items(shape.element, number)


def _items(shape: Any, number: int) -> Iterator[Block]:
    """A slide's lines are too short to stand alone, so they are kept together as a list."""
    counts: Counter[int] = Counter()
    for paragraph in shape.iter("{*}p"):
        if not (text := _line(paragraph)):
            continue
        depth = 1 + int(next((style.get("lvl", 0) for style in paragraph.iterfind("{*}pPr")), 0))
        numbering = paragraph.find("{*}pPr/{*}buAutoNum")
        counts = Counter({level: count for level, count in counts.items() if level < depth + (numbering is not None)})
        label = "-"
        if numbering is not None:
            label = _label(int(numbering.get("startAt", 1)) + counts[depth], numbering.get("type", "arabic"))
            counts[depth] += 1
        marker, prefix = list_marker(label)
        yield Block(prefix + text, number, depth=depth, marker=marker)


def _label(count: int, scheme: str) -> str:
    """`scheme` is such as "arabicPeriod" or "alphaLcParenR"."""
    if not scheme.startswith(("alpha", "roman")):
        return f"{count}."
    return counted(count, f"{'upper' if 'Uc' in scheme else 'lower'}_{scheme[:5]}") + ".)"["Paren" in scheme]


def _rows(table: Any, number: int) -> list[Row]:
    grid = [list(row.cells) for row in table.rows]
    texts = [[_text(cell._tc) for cell in cells] for cells in grid]
    for top, cells in enumerate(grid):
        for left, cell in enumerate(cells):
            if cell.is_merge_origin:
                for row in texts[top : top + cell.span_height]:
                    row[left : left + cell.span_width] = [texts[top][left]] * len(row[left : left + cell.span_width])
    rows = []
    for cells, row in zip(grid, texts, strict=True):
        # A new table has its first row marked, whatever is then typed into it, so only bold tells of a header.
        bold = [all(run.font.bold for line in cell.text_frame.paragraphs for run in line.runs) for cell in cells]
        rows.append(row_of(row[:1] if cells[0].span_width == len(cells) else row, bold, number))
    return rows


def _diagrams(slide: Any, number: int) -> Iterator[Block]:
    """SmartArt keeps its text in a part of its own."""
    for link in slide.part.rels.values():
        if link.reltype.endswith("/diagramData"):
            yield from _items(parse_xml(link.target_part.blob), number)


def _text(element: Any) -> str:
    return tidy("\n".join(map(_line, element.iter("{*}p"))))


def _line(paragraph: Any) -> str:
    parts = []
    for child in paragraph:
        if child.tag.endswith("}br"):
            parts.append("\n")
        elif child.tag.endswith("}m"):
            parts += [f" {equation_text(deepcopy(equation))}" for equation in child]
        elif text := child.findtext("{*}t"):
            parts.append(shown(text, _look(child.find("{*}rPr"), text)))
    return tidy(resolved("".join(parts)))


def _look(style: Any, text: str) -> Look:
    if style is None:
        return Look()
    shift = float(style.get("baseline", "0").rstrip("%"))
    # The font for symbols draws only the codes of its own range; the Latin font draws the rest.
    kind = "sym" if any("\uf020" <= character <= "\uf0ff" for character in text) else "latin"
    font = next((found.get("typeface", "") for found in style.iterfind(f"{{*}}{kind}")), "")
    position = "superscript" if shift > 0 else "subscript" if shift < 0 else ""
    return Look(style.get("strike", "noStrike") != "noStrike", position, font)
