"""Shuffles sentences whose right order is known."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from markdown_it import MarkdownIt

from ruleout.errors import InputError
from ruleout.evals.loaders.items import DataSet, Item, as_rows
from ruleout.evals.loaders.text_sets import table_rows
from ruleout.language.labels import label_of
from ruleout.language.sentences import lines, one_line, sentences
from ruleout.question import MOST_SENTENCES

STORY_SENTENCES = 5
_FEWEST_SENTENCES = 3


def rocstories(text: str, seed: int) -> DataSet:
    items = []
    for number, (line, story) in enumerate(table_rows(text, "\t"), 1):
        if len(story) != STORY_SENTENCES:
            raise InputError(f"line {line}: expected {STORY_SENTENCES} sentences between tabs, not {len(story)}")
        items.append(_jumbled(str(number), story, seed))
    return DataSet(as_rows(items))


def paragraphs(texts: Mapping[str, str], seed: int) -> DataSet:
    """One parajumble for each paragraph of the named texts."""
    found = {
        f"{name}:{number}": sentences(one_line(paragraph))
        for name, text in texts.items()
        for number, paragraph in enumerate(_paragraphs_of(name, text), 1)
    }
    items = [
        _jumbled(identifier, ordered, seed)
        for identifier, ordered in found.items()
        if _FEWEST_SENTENCES <= len(ordered) <= MOST_SENTENCES
    ]
    wanted = f"{_FEWEST_SENTENCES} to {MOST_SENTENCES} sentences"
    if not items:
        raise InputError(f"no paragraph has {wanted}; separate paragraphs with a blank line")
    left_out = len(found) - len(items)
    notes = [f"Paragraphs left out for not having {wanted}: {left_out} of {len(found)}."] if left_out else []
    return DataSet(as_rows(items), notes=notes)


def _paragraphs_of(name: str, text: str) -> Iterator[str]:
    if name.lower().endswith((".md", ".markdown")):
        # Prose only: headings, code and list items do not lead on from one another.
        tokens = MarkdownIt().enable("table").parse(text)
        for opening, inline in pairwise(tokens):
            if opening.type == "paragraph_open" and opening.level == 0:
                yield inline.content
    elif len(blocks := re.split(r"\n\s*\n", text.strip())) > 1:
        yield from blocks
    else:
        yield from (text[start:end] for start, end in lines(text))


def _jumbled(identifier: str, ordered: Sequence[str], seed: int) -> Item:
    """Every order is as likely, the right one too, so the order shown says nothing of the key."""
    ordered = [one_line(sentence) for sentence in ordered]
    places = list(range(len(ordered)))
    random.Random(f"{seed} {' '.join(ordered)}").shuffle(places)
    return {
        "id": identifier,
        "question": "Put the sentences in the right order.",
        "options": [ordered[place] for place in places],
        "kind": "order",
        "answer": [label_of(places.index(place)) for place in range(len(ordered))],
    }
