"""Rebuilds paragraphs, headings, lists and tables from a document's lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ruleout.language.sentences import count_words
from ruleout.retrieval.blocks import Block, joined, level_of_size, list_marker
from ruleout.retrieval.formats.layout.footnotes import with_notes, without_notes
from ruleout.retrieval.formats.layout.hyphens import Joiner
from ruleout.retrieval.formats.layout.lines import DOTTED, MARKER, Line, Page
from ruleout.retrieval.formats.layout.margins import usual_size
from ruleout.retrieval.formats.layout.tables import Band, Stack, bands_of, grouped, rows_of
from ruleout.retrieval.formats.rows import row_blocks
from ruleout.retrieval.pages import part_of
from ruleout.retrieval.sections import could_be_bold_heading, could_be_heading

_ENDS_A_SENTENCE = re.compile(r"[.!?:][\"'”“’)\]]*$")
_LONGEST_HEADING = 25  # words
_WIDEST_SPACING = 2.6  # Of lines, in sizes of their type.


def blocks_of(pages: list[Page]) -> Iterator[Block]:
    pages, notes = without_notes(pages)
    layout = _Layout(pages)
    return with_notes(_body_blocks(layout), notes, layout.joiner)


def _body_blocks(layout: "_Layout") -> Iterator[Block]:
    prose: list[Stack] = []
    for group in grouped(bands_of(layout.stacks())):
        if len(group) > 1:
            yield from layout.blocks(prose)
            yield from row_blocks(rows_of(group, layout.joiner))
            prose = []
        else:
            prose += _healed(group[0])
    yield from layout.blocks(prose)


def _as_item(block: Block, depth: int) -> Block:
    label = block.text.partition(" ")[0]
    marker, kept = list_marker(label)
    item = block if kept else part_of(block, len(label) + 1, len(block.text))
    return replace(item, depth=depth, marker=marker)


def _healed(band: Band) -> list[Stack]:
    """One row is no table: it is a number or a label with its text, or a line with a wide gap."""
    stacks = band[:1]
    for stack in band[1:]:
        line, after = stacks[-1][-1], stack[0]
        if abs(line.y - after.y) < line.size or len(stacks[-1]) == 1:
            whole = replace(after, text=f"{line.text} {after.text}", left=line.left, first_word=line.first_word)
            stacks[-1] = [*stacks[-1][:-1], whole, *stack[1:]]
        else:
            stacks.append(stack)
    return stacks


class _Layout:
    def __init__(self, pages: list[Page]) -> None:
        self._lines = list(_without_contents(pages))
        self._size = usual_size(pages)
        self.joiner = Joiner(self._lines)
        # Lines that break in the middle of a sentence show how far apart a paragraph's lines are.
        wrapped = [pair for pair in pairwise(self._lines) if _is_below(*pair) and _runs_on(*pair)]
        steps = Counter(round((after.y - line.y) / after.size, 1) for line, after in wrapped)
        self._spacing = min(steps.most_common(1)[0][0], _WIDEST_SPACING) if steps else 1.3
        self._steps = Counter(
            (line.page, round(after.y - line.y)) for line, after in wrapped if line.text.count(" ") > 6
        )
        self._wrapped: dict[int, list[Line]] = {}
        for line, _ in wrapped:
            self._wrapped.setdefault(line.page, []).append(line)
        self._lowest = max((line.y for line in self._lines), default=0)

    def stacks(self) -> list[Stack]:
        """Runs of lines of one style, each close under the last."""
        stacks = [[line] for line in self._lines[:1]]
        for line, after in pairwise(self._lines):
            if self._is_close(line, after) and _same_style(line, after):
                stacks[-1].append(after)
            else:
                stacks.append([after])
        return stacks

    def blocks(self, stacks: Sequence[Stack]) -> Iterator[Block]:
        labels: list[Block] = []
        list_left = 0.0
        for lines, following in pairwise([*self._whole_paragraphs(stacks), []]):
            block, first = self.joiner.paragraph(lines), lines[0]
            list_left = min(list_left or first.left, first.left) if _is_item(first) else 0.0
            level = level_of_size(first.size) + _number_depth(block.text)
            if self._is_bold(lines) and could_be_bold_heading(block.text):
                block = replace(block, bold=level)
            if self._is_heading(block.text, lines):
                block = replace(block, level=level)
            elif _is_item(first):
                block = _as_item(block, 1 + (first.left > list_left + 2))
            elif following and not block.bold and self._leads_to(lines, following):
                labels.append(block)
                continue
            yield joined([*labels, block], "\n")
            labels = []

    def _whole_paragraphs(self, stacks: Sequence[Stack]) -> list[list[Line]]:
        paragraphs: list[list[Line]] = []
        for before, stack in pairwise([[], *stacks]):
            first, *others = self._paragraphs(stack)
            if host := self._continued(paragraphs, before, first):
                host += first
            else:
                paragraphs.append(first)
            paragraphs += others
        return paragraphs

    def _leads_to(self, lines: list[Line], following: list[Line]) -> bool:
        """A term above its definition, or a line of an address or a program, says nothing alone."""
        line, after = lines[0], following[0]
        if lines[1:] or _ENDS_A_SENTENCE.search(line.text) or _is_item(after) or not _is_below(line, after):
            return False
        is_near = self._is_close(line, after) or after.left > line.left + line.size
        return is_near and not self._is_heading(self.joiner.paragraph(following).text, following)

    def _is_close(self, line: Line, after: Line) -> bool:
        spacing = self._spacing if after.size <= self._size else max(self._spacing, 1.3)
        step = after.y - line.y
        if self._steps[line.page, round(step)] > 1:  # A part of the document may be spaced more widely.
            spacing = _WIDEST_SPACING
        return _is_below(line, after) and step <= (spacing + 0.2) * after.size

    def _paragraphs(self, stack: Stack) -> list[list[Line]]:
        right = self._right_edge(stack)
        paragraphs = [[stack[0]]]
        for line, after in pairwise(stack):
            ended = bool(_ENDS_A_SENTENCE.search(line.text))
            shifted = after.left > line.left + 0.6 * after.size and len(paragraphs[-1]) > 1
            item = _is_item(after) and (ended or _is_item(paragraphs[-1][0]) or _has_room(line, after, right))
            half_full = 2 * (line.right + after.first_word) > line.left + right
            wraps = (half_full and _runs_on(line, after)) or (line.size > 1.1 * self._size and not ended)
            if item or (ended and shifted) or (_has_room(line, after, right) and not wraps):
                paragraphs.append([])
            paragraphs[-1].append(after)
        return paragraphs

    def _continued(self, paragraphs: list[list[Line]], before: Stack, lines: list[Line]) -> list[Line] | None:
        """The paragraph that these lines go on with, if they are the first of a page or a column."""
        first = lines[0]
        if not before or _is_item(first) or (first.page == before[-1].page and first.y > before[-1].y):
            return None
        # Footnotes may lie between its halves.
        host = next((host for host in reversed(paragraphs[-8:]) if host[-1].size > 0.93 * first.size), None)
        if not host or not _same_style(last := host[-1], first) or first.page - last.page > 1:
            return None
        if _runs_on(last, first):
            return host
        indented = len(lines) > 1 and first.left > lines[1].left + 0.6 * first.size
        ends_the_page = host is not paragraphs[-1] or last.y > self._lowest - 4 * self._spacing * last.size
        is_full = not _has_room(last, first, self._right_edge(host[-50:])) and count_words(last.text) > 4
        return host if is_full and ends_the_page and not indented else None

    def _right_edge(self, stack: Stack) -> float:
        """Of the column, which a short stack does not reach."""
        last = stack[-1]
        reached = max(line.right for line in stack)
        if len(stack) > 2 and any(
            _runs_on(line, after) and line.text.count(" ") > 2 for line, after in pairwise(stack)
        ):
            return reached
        alike = (line.right for line in self._wrapped.get(last.page, []) if abs(line.left - last.left) < last.size)
        # With no wrapped line to go by, only a long line is taken to be full.
        return max(reached, *alike, last.left + 25 * last.size * (last.page not in self._wrapped))

    def _is_heading(self, text: str, lines: list[Line]) -> bool:
        if lines[0].size > 1.1 * self._size:
            is_sentence = text.endswith(".") and count_words(text) > 3
            return count_words(text) <= _LONGEST_HEADING and not is_sentence and bool(re.search(r"[^\W\d]{2}", text))
        unnumbered = re.sub(r"^[\d.]+ ", "", text)
        return self._is_bold(lines) and not text.isdecimal() and could_be_heading(unnumbered)

    def _is_bold(self, lines: list[Line]) -> bool:
        return all(line.bold for line in lines) and lines[0].size >= self._size


def _without_contents(pages: list[Page]) -> Iterator[Line]:
    """A table of contents is told from a price list by its heading and its rising numbers."""
    in_contents = False
    for page in pages:
        split = {line: parts for line in page.lines if len(parts := DOTTED.split(line.text)) == 2 and all(parts)}
        numbers = [int(number) for _, number in split.values() if number.isdecimal() and len(number) < 6]
        announced = in_contents or any(line.text.lower().endswith("contents") for line in page.lines)
        in_contents = announced and len(numbers) > 1 and numbers == sorted(numbers)
        for line in page.lines:
            if line not in split:
                yield line
            elif not in_contents:
                yield replace(line, text=": ".join(split[line]))


def _number_depth(heading: str) -> int:
    """Heading 2.1 stands under heading 2 even where they look alike."""
    return int(bool(re.match(r"\d+\.\d", heading)))


def _is_below(line: Line, after: Line) -> bool:
    return line.page == after.page and after.y > line.y and after.left < line.right and line.left < after.right


def _same_style(line: Line, after: Line) -> bool:
    return abs(line.size - after.size) < 0.08 * line.size and (line.bold == after.bold or _runs_on(line, after))


def _runs_on(line: Line, after: Line) -> bool:
    return not _ENDS_A_SENTENCE.search(line.text) and after.text[0].islower() and not _is_item(after)


def _has_room(line: Line, after: Line, right: float) -> bool:
    """The next word would have fitted, so the line was ended on purpose."""
    return line.right + after.first_word + 0.7 * line.size < right


def _is_item(line: Line) -> bool:
    marker, _, rest = line.text.partition(" ")
    return bool(rest and MARKER.fullmatch(marker))
