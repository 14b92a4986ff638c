"""Takes running headers, footers and page numbers off the pages."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from math import inf

from ruleout.language.sentences import count_words
from ruleout.retrieval.blocks import Block
from ruleout.retrieval.formats.layout.lines import Line, Page

_MARGIN = 0.13  # Of the page's height.
_PAGE_NUMBER = re.compile(r"\W{0,2}(?:page |p\. ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d{1,4})?\W{0,2}", re.I)


def without_margins(pages: list[Page]) -> tuple[list[Page], list[Block]]:
    """Also returns, once each, the sentences that were taken off: a footer may say whom a policy is for."""
    usual = usual_size(pages)
    outer = [line for page in pages for line in _outer_lines(page) if line.size <= 1.15 * usual]
    seen = Counter(key for _, key in {(line.page, key) for line in outer for key in _keys(line)})
    # A number beside other text may be a table's cell, unless it is seen to count the pages.
    company = Counter((line.page, round(line.y)) for line in outer)
    numbers = {line for line in outer if _PAGE_NUMBER.fullmatch(line.text)}
    running = {line for line in numbers if company[line.page, round(line.y)] == 1 or "page" in line.text.lower()}
    running |= {line for line in outer if any(seen[key] > 1 for key in _keys(line))}
    # A header that names the chapter changes, but its place does not.
    places = Counter(y for _, y in {(line.page, round(line.y)) for line in running})
    running |= {line for line in outer if 2 * places[round(line.y)] > len(pages) and not _is_sentence(line)}
    kept = [page._replace(lines=[line for line in page.lines if line not in running]) for page in pages]
    notices = {
        line.text: Block(line.text, line.page) for line in reversed(outer) if line in running and _is_sentence(line)
    }
    return kept, list(notices.values())


def usual_size(pages: list[Page]) -> float:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def _outer_lines(page: Page) -> Iterator[Line]:
    """Up to three rows at either end that lie in the margin, with a gap between them and the rest."""
    margin = _MARGIN * (page.bottom - page.top)
    for edge, inward in ((page.top, 1), (page.bottom, -1)):
        lines = sorted(page.lines, key=lambda line: inward * line.y)
        rows = [list(row) for _, row in groupby(lines, key=lambda line: round(line.y))]
        for count, (row, inner) in enumerate(pairwise([*rows, []][:4]), 1):
            if abs(row[0].y - edge) > margin:
                break
            gap = abs(inner[0].y - row[0].y) / row[0].size if inner else inf
            if gap > 1.6:
                in_a_table = len(row) == len(inner) > 1 and gap < 3
                yield from [] if in_a_table else chain(*rows[:count])
                break


def _keys(line: Line) -> Iterator[tuple[int, str]]:
    """What is the same from page to page: the text, or all of it but a number that counts the pages."""
    yield round(line.y), line.text
    if count_words(line.text) <= 16 and not _is_sentence(line):
        for number in re.finditer(r"\d{1,5}", line.text):
            yield (
                round(line.y),
                f"{line.text[: number.start()]}\0{int(number[0]) - line.page}{line.text[number.end() :]}",
            )


def _is_sentence(line: Line) -> bool:
    return line.text.endswith(".") and count_words(line.text) > 3
