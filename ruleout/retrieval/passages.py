"""Gathers a document's blocks into passages: a paragraph, a list with its lead-in, or a table with its header."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest
from math import ceil

from ruleout.language.blocks import CELL_BORDER
from ruleout.language.quotes import Passage
from ruleout.language.sentences import Span, count_words, lines, one_line, sentence_spans
from ruleout.retrieval.blocks import Block, as_heading, heading_trail, joined, table_header, table_row
from ruleout.retrieval.formats.markdown import markdown_blocks
from ruleout.retrieval.formats.plain import plain_blocks
from ruleout.retrieval.pages import PAGE_TURNS, part_of
from ruleout.retrieval.sections import sections

LONGEST_PASSAGE = 180
"""Words. About the 256 tokens that the embedder reads."""
_DEEPEST_INDENT = 8
_LETTERED = re.compile(r"\(?[a-z]\) ")
"""A clause's items are often typed as paragraphs."""
_FENCE = "```"

_Piece = tuple[str, Block]
"""What a passage adds to the trail of headings, and its text."""


def cut_passages(text: str, source: str, markdown: bool = False) -> list[Passage]:
    return passages_of(markdown_blocks(text) if markdown else plain_blocks(text), source)


def passages_of(blocks: Iterable[Block], source: str = "") -> list[Passage]:
    return [
        Passage(
            source=source,
            page=piece.page,
            heading=heading_trail(heading, lead),
            text=piece.text,
            metadata={PAGE_TURNS: [list(turn) for turn in piece.turns]} if piece.turns else {},
        )
        for heading, section in sections(blocks)
        for lead, piece in _section_pieces(section)
    ]


def pieces(text: str) -> list[str]:
    """A short text stays whole. A long one is a list of separate lines, or prose to cut between sentences."""
    return [piece.text for piece in _cut(Block(text))]


def _section_pieces(section: list[Block]) -> Iterator[_Piece]:
    waiting: list[Block] = []  # Paragraphs that may introduce what comes next.
    for _, run in groupby(section, key=lambda block: (bool(block.text), block.depth > 0, block.header, block.lead)):
        blocks = list(run)
        if blocks[0].is_paragraph:
            for block in blocks:
                if waiting and not waiting[-1].text.endswith(":") and not _LETTERED.match(block.text):
                    yield from _paragraph_pieces(waiting)
                    waiting = []
                waiting.append(block)
            continue
        last = waiting[-1].text if waiting else _FENCE
        introduced = not last.endswith(_FENCE) if blocks[0].depth else blocks[0].text and last.endswith(":")
        lead_in = joined(waiting) if introduced else None
        if not introduced:
            yield from _paragraph_pieces(waiting)
        if blocks[0].depth:
            yield from _list_pieces(lead_in, _marked(blocks))
        elif blocks[0].text:
            yield from _table_pieces(lead_in, blocks)
        waiting = []
    yield from _paragraph_pieces(waiting)


def _paragraph_pieces(paragraphs: Sequence[Block]) -> Iterator[_Piece]:
    return (("", piece) for piece in (_cut(joined(paragraphs)) if paragraphs else []))


def _marked(items: Sequence[Block]) -> list[Block]:
    """Each item on one line behind its marker, indented by its depth."""
    marked = []
    above: list[Block] = []
    for item in items:
        while above and above[-1].depth >= item.depth + (not item.marker):
            above.pop()
        indent = " " * sum(len(parent.marker) + 1 for parent in above[:_DEEPEST_INDENT])
        depth = min(len(above), _DEEPEST_INDENT) + 1
        if item.marker:
            text = _prefixed(f"{indent}{item.marker} ", replace(item, text=item.text.replace("\n", " ")))
            above.append(item)
        else:  # A blank line keeps a further paragraph from running on from the item's last sentence.
            text = _prefixed(f"\n{indent}", replace(item, text=item.text.replace("\n", f"\n{indent}")))
        marked.append(replace(text, depth=depth))
    return marked


def _prefixed(prefix: str, block: Block) -> Block:
    return joined([Block(prefix, block.page), block], "")


def _list_pieces(lead_in: Block | None, items: Sequence[Block]) -> Iterator[_Piece]:
    """Cuts between the outermost items. One that is too long alone is the lead-in of those nested in it."""
    families: list[list[Block]] = []
    for item in items:
        if not families or item.depth <= families[-1][0].depth:
            families.append([])
        families[-1].append(item)
    before, opening, lead = _split_lead_in(lead_in, _words(items))
    yield from before
    heading = ""
    for group in _filled([joined(family, "\n") for family in families], _words(opening)):
        blocks = [*opening, *(item for family in families[group] for item in family)]
        if _words(blocks) <= LONGEST_PASSAGE:
            yield heading, _trimmed(joined(blocks, "\n"))
        else:
            first, *nested = families[group][0]
            inner = _list_pieces(_trimmed(joined([*opening, first], "\n")), nested) if nested else None
            for under, piece in inner or (("", piece) for piece in _cut_item(opening, first)):
                yield heading_trail(heading, under), piece
                heading = lead
        opening, heading = [], lead


def _cut_item(opening: Sequence[Block], item: Block) -> Iterator[Block]:
    """An item too long for a passage is cut as prose, and its lead-in stays with the first part."""
    first, *rest = _cut(_trimmed(item), LONGEST_PASSAGE - _words(opening))
    yield joined([*opening, first], "\n")
    yield from rest


def _table_pieces(lead_in: Block | None, rows: Sequence[Block]) -> Iterator[_Piece]:
    header, caption = rows[0].header or "", rows[0].lead or ""
    size = count_words(header)
    before, opening, lead = _split_lead_in(lead_in, size + _words(rows))
    yield from before
    if opening and _words([*opening, rows[0]]) + size > LONGEST_PASSAGE:
        yield "", opening.pop()
    for group in _filled(rows, _words(opening), size):
        heading = heading_trail("" if opening else lead, caption)
        table = _prefixed(header and f"{header}\n", joined(rows[group], "\n"))
        if count_words(table.text) <= LONGEST_PASSAGE:
            yield heading, joined([*opening, table], "\n")
        else:
            yield from ((heading, piece) for piece in _cut_row(rows[group][0]))
        opening = []


def _cut_row(row: Block) -> Iterator[Block]:
    """A row too long for a passage is cut between columns. Each part keeps the first cell, which is its subject."""
    names, cells = (
        [cell.strip().replace("\\|", "|") for cell in CELL_BORDER.split(line)[1:-1]]
        for line in ((row.header or "").split("\n")[0], row.text)
    )
    columns = [(name, cell) for name, cell in zip_longest(names, cells, fillvalue="")]
    subject = columns[:1] if columns[1:] and count_words(" ".join(columns[0])) <= LONGEST_PASSAGE // 4 else []

    def table(part: list[tuple[str, str]]) -> str:
        header = table_header([name for name, _ in subject + part])
        return f"{header}\n{table_row([cell for _, cell in subject + part])}".lstrip()

    part: list[tuple[str, str]] = []
    for name, cell in columns[len(subject) :]:
        name = " ".join(name[:400].split()[: LONGEST_PASSAGE // 8])
        for piece in _cut(Block(cell), LONGEST_PASSAGE - count_words(table([(name, "")]))) if cell else []:
            if part and count_words(table([*part, (name, piece.text)])) > LONGEST_PASSAGE:
                yield Block(table(part), row.page)
                part = []
            part.append((name, piece.text))
    yield Block(table(part), row.page)


def _split_lead_in(lead_in: Block | None, following: int) -> tuple[list[_Piece], list[Block], str]:
    """What of a paragraph stands alone, what opens the list or table after it, and its last sentence as a heading."""
    if lead_in is None or not (spans := list(sentence_spans(lead_in.text))):
        return [], [], ""
    last = part_of(lead_in, *spans[-1])
    lead = as_heading(re.sub(r"^(?:-|\d+\.) ", "", one_line(last.text)))
    size = count_words(lead_in.text)
    if size + following <= LONGEST_PASSAGE or (following > LONGEST_PASSAGE and size <= LONGEST_PASSAGE // 3):
        return [], [lead_in], lead
    if count_words(last.text) > 2 * LONGEST_PASSAGE // 3:
        return list(_paragraph_pieces([lead_in])), [], lead
    return list(_paragraph_pieces([part_of(lead_in, 0, spans[-2][1])] if spans[1:] else [])), [last], lead


def _filled(blocks: Sequence[Block], opening: int, repeated: int = 0) -> Iterator[slice]:
    """Runs of blocks that fit a passage beside `repeated` words, and the first run beside `opening` more."""
    start, words = 0, opening + repeated
    for position, block in enumerate(blocks):
        size = count_words(block.text)
        if position > start and words + size > LONGEST_PASSAGE:
            yield slice(start, position)
            start, words = position, repeated
        words += size
    yield slice(start, len(blocks))


def _words(blocks: Iterable[Block]) -> int:
    return sum(count_words(block.text) for block in blocks)


def _trimmed(block: Block) -> Block:
    """Without leading white space, and with every line moved left as far as the first."""
    text = block.text.lstrip("\n")
    indent = text[: len(text) - len(text.lstrip(" "))]
    if indent and not block.turns:
        return replace(block, text=text.lstrip(" ").replace(f"\n{indent}", "\n"))
    return part_of(block, len(block.text) - len(block.text.lstrip()), len(block.text))


def _cut(block: Block, most: int = LONGEST_PASSAGE) -> Iterator[Block]:
    if count_words(block.text) <= most:
        yield block
        return
    spans = lines(block.text)
    if block.text.endswith(_FENCE):  # Lines of code mean little alone.
        runs = _filled([Block(block.text[start:end]) for start, end in spans], 0, LONGEST_PASSAGE - most)
        spans = [(spans[run][0][0], spans[run][-1][1]) for run in runs]
    for first, last in spans:
        for start, end in _even_runs(block.text[first:last], most):
            yield part_of(block, first + start, first + end)


def _even_runs(prose: str, most: int) -> Iterator[Span]:
    total = count_words(prose)
    aim = total / ceil(total / most)
    first = last = words = 0
    for start, end in sentence_spans(prose, most):
        length = count_words(prose[start:end])
        if words and (words >= aim or words + length > most):
            yield first, last
            first, words = start, 0
        last, words = end, words + length
    if words:
        yield first, last
