"""Chooses the few sentences that a claim is judged on: those that together cover what it says."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ruleout.language.claims import row_in_words
from ruleout.language.quotes import Passage, Quote, quoted, sentence_quotes
from ruleout.language.quoting import readable
from ruleout.language.sentences import count_words, one_line
from ruleout.language.terms import terms
from ruleout.retrieval.embedding import embed

_ITEM = re.compile(r"[-*+•] |\(?(?:\d+(?:\.\d+)*|[a-z]|[ivx]+)[.)] |\d+(?:\.\d+)+ |\(?[a-z]")
_REFERS_BACK = re.compile(r"(?:it|they|he|she|its|their|(?:this|these|that) (?:is|are|can|will|may|must))\b", re.I)
_LONGEST_LEAD = 40  # words
_SHORTLIST = 16
_MOST_SENTENCES = 6
_MEANING = 0.6
"""The weight of nearness in meaning, beside the share of the claim's words that a sentence has."""
_NEARLY_AS_GOOD = 0.8
_WORTH_ADDING = 0.05
"""The share of the claim's words that a further sentence must bring, unless it is nearly as good as the first."""
_LIKELIER_READING = 0.08


class Sentence(NamedTuple):
    quote: Quote
    lead: str
    """What it cannot be understood without: its list's lead-in, or the sentence that its pronoun refers to."""
    text: str
    """As the judge reads it: without markup, and with a row's cells named."""

    @property
    def in_full(self) -> str:
        return f"{self.quote['passage']['heading']} {self.lead} {self.text}".strip()


def sentences_of(passages: Sequence[Passage]) -> list[Sentence]:
    """In reading order. A sentence that recurs under the same heading is given once."""
    found: dict[str, Sentence] = {}
    for passage in passages:
        lead_in = previous = header = ""
        for quote in sentence_quotes([passage]):
            raw = quoted(quote)
            text = one_line(readable(raw, passage["source"], passage["text"])).removeprefix("• ")
            if raw.startswith("|") and re.match(r"\s*\|?[ :]*---", passage["text"][quote["end"] :]):
                header = raw
                continue
            is_row = raw.startswith("|")
            lead = lead_in if is_row or _ITEM.match(raw) else previous if _REFERS_BACK.match(text) else ""
            sentence = Sentence(quote, lead, row_in_words(header, raw) if is_row else text)
            found.setdefault(sentence.in_full, sentence)
            previous = " ".join(text.split()[-_LONGEST_LEAD:])
            lead_in = previous if text.endswith(":") else lead_in
    return list(found.values())


def likeliest_reading(readings: Sequence[str], sentences: Sequence[Sentence]) -> str:
    """Of the things that a pronoun may mean, the first, unless the sources clearly speak of another."""

    def fit(reading: str) -> float:
        own = terms(reading)
        shared = max((len(own & terms(sentence.in_full)) for sentence in sentences), default=0)
        return shared / (len(own) or 1) + _LIKELIER_READING * (reading == readings[0])

    return max(readings, key=fit)


def supporting(claim: str, sentences: Sequence[Sentence], most_words: int) -> list[Sentence]:
    """The best sentence, then those that add the claim's other words or are nearly as good. It blocks."""
    wanted = terms(claim)
    held = [wanted & terms(sentence.in_full) for sentence in sentences]
    spread = Counter(term for shared in held for term in shared)
    rarity = {term: math.log(1 + len(held) / (spread[term] + 0.5)) for term in wanted}

    def share(found: frozenset[str]) -> float:
        return math.fsum(rarity[term] for term in found) / (math.fsum(rarity.values()) or 1)

    shortlist = sorted(range(len(held)), key=lambda place: -share(held[place]))[:_SHORTLIST]
    scores = {p: share(held[p]) + _MEANING * float(embed(sentences[p].text) @ embed(claim)) for p in shortlist}
    best = max(scores.values(), default=0.0)
    chosen: list[Sentence] = []
    covered = frozenset[str]()
    while scores and len(chosen) < _MOST_SENTENCES:
        place = max(scores, key=lambda p: scores[p] + (2 * share(held[p] - covered) if chosen else 0))
        helps = scores.pop(place) >= _NEARLY_AS_GOOD * best or share(held[place] - covered) >= _WORTH_ADDING
        words = sum(count_words(excerpt["text"]) for excerpt in excerpts([*chosen, sentences[place]], sentences))
        if not chosen or (helps and words <= most_words):
            chosen.append(sentences[place])
            covered |= held[place]
    return chosen


def excerpts(chosen: Sequence[Sentence], sentences: Sequence[Sentence]) -> list[Passage]:
    """The chosen sentences in reading order, as passages for the judge. A lead that several need is given once."""
    shown: list[Passage] = []
    for sentence in sorted(chosen, key=sentences.index):
        needs_lead = not any(sentence.lead in excerpt["text"] for excerpt in shown)
        text = f"{sentence.lead} {sentence.text}".strip() if needs_lead else sentence.text
        shown.append({**sentence.quote["passage"], "text": text})
    return shown
