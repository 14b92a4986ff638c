"""What a reader returns: a document's passages, and what had to be left out of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ruleout.language.quotes import Passage
from ruleout.language.sentences import one_line, sentence_spans
from ruleout.retrieval.blocks import BREAK, Block
from ruleout.retrieval.formats.headings import with_headings
from ruleout.retrieval.formats.notation import UNREADABLE
from ruleout.retrieval.pages import part_of
from ruleout.retrieval.passages import passages_of

_MOST_PLACES = 5


@dataclass(frozen=True)
class Reading:
    """Knows nothing of the file's name, so that it outlasts a rename."""

    passages: list[Passage]
    left_out: str = ""


def reading_of(parts: Iterable[Iterable[Block]], *left_out: str, guess_headings: bool = True) -> Reading:
    """The passages of each part, such as a slide or a sheet. No heading reaches from one part into the next."""
    passages: list[Passage] = []
    places: list[str] = []
    for part in parts:
        blocks = list(_readable(part, places))
        passages += passages_of(with_headings(blocks) if guess_headings else blocks)
    if places:
        more = f" and {len(places) - _MOST_PLACES} more" if places[_MOST_PLACES:] else ""
        named = ", ".join(places[:_MOST_PLACES])
        left_out = (*left_out, f"sentences with a symbol or formula that cannot be read are left out ({named}{more})")
    return Reading(passages, "; ".join(filter(None, left_out)))


def _readable(blocks: Iterable[Block], places: list[str]) -> Iterator[Block]:
    """Leaves out each sentence or row with something unreadable in it, which would say something else without."""
    for block in blocks:
        if block.header or block.lead:
            header, lead = (text and text.replace(UNREADABLE, "…") for text in (block.header, block.lead))
            block = replace(block, header=header, lead=lead)
        if UNREADABLE not in block.text:
            if block.text or block is BREAK:
                yield block
            continue
        spans = list(sentence_spans(block.text)) if block.level is None else [(0, len(block.text))]
        for unreadable, run in groupby(spans, key=lambda span: UNREADABLE in block.text[slice(*span)]):
            sentences = list(run)
            part = part_of(block, sentences[0][0], sentences[-1][1])
            if unreadable:
                opening = one_line(part.text[:200].replace(UNREADABLE, "…"))[:40]
                places.append(f'"{opening}"' + (f" on page {part.page}" if part.page else ""))
            if not unreadable or block.level is not None:  # Without its heading, a section would fall under another.
                yield replace(part, text=part.text.replace(UNREADABLE, "…"))


def textless(kind: str, numbers: Sequence[int]) -> str:
    """Names pages or slides in runs, as "pages 2, 7-9 have no text"."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])]
    named = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"{kind}s {named} have no text" if numbers[1:] else f"{kind} {named} has no text" if numbers else ""


def hidden_note(kind: str, names: Sequence[object]) -> str:
    return f"hidden {kind} are not read ({', '.join(map(str, names))})" if names else ""
