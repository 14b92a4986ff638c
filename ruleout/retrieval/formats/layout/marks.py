"""What a PDF shows by drawing alone: struck-out words, fractions, and raised or lowered text."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from ruleout.retrieval.formats.layout.words import PageText, Rule, Word
from ruleout.retrieval.formats.notation import Look, fraction, resolved, shown

_LONGEST_TERM = 6  # words above or below a fraction's bar
_TOUCHING = 0.12  # A gap, in heights of the type, that is less than a space.


def without_struck(words: Sequence[Word], text: PageText) -> list[Word]:
    """A rule strikes out the letters that it runs through, if it begins and ends with them, as a chart's does not."""
    crossed: dict[Rule, list[Word]] = defaultdict(list)
    for word in words:
        for rule in _rules(text, word.y - 0.4 * word.height, word.y - 0.12 * word.height):
            if rule.left < word.right and word.left < rule.right and rule.thickness < 0.25 * word.height:
                crossed[rule].append(word)
    struck = set()
    for rule, run in crossed.items():
        if rule.left > min(word.left - word.height for word in run) and rule.right < max(
            word.right + word.height for word in run
        ):
            letters = (text.word(index, index + 1) for word in run for index in range(word.start, word.end))
            struck |= {letter.start for letter in letters if rule.left < (letter.left + letter.right) / 2 < rule.right}
    if not struck:
        return list(words)
    # A word keeps its width, so that the gap is not taken for that between two cells.
    kept = ("".join(text.characters[at] for at in range(word.start, word.end) if at not in struck) for word in words)
    return [word._replace(text=left) for word, left in zip(words, kept, strict=True)]


def with_fractions(words: Sequence[Word], text: PageText) -> Iterator[Word]:
    """Joins what stands above and below a bar that fits them closely."""
    position = 0
    while position < len(words):
        word, taken = words[position], 1
        for bar in _rules(text, word.y, word.y + 0.8 * word.height):
            if not bar.left - 1 <= word.left < bar.right:
                continue
            near = words[position : position + 2 * _LONGEST_TERM + 1]
            sides = [(side, list(run)) for side, run in groupby(near, key=lambda other: _side(other, bar))]
            if [side for side, _ in sides[:2]] == ["above", "below"] and _fits(sides[0][1], sides[1][1], bar):
                above, below = sides[0][1], sides[1][1]
                terms = fraction(*(resolved(joined_words(term, text)) for term in (above, below)))
                baseline = bar.y + 0.25 * word.height
                word = Word(f" {terms}", word.start, below[-1].end, bar.left, bar.right, baseline, word.height)
                taken = len(above) + len(below)
                break
        yield word
        position += taken


def _side(word: Word, bar: Rule) -> str:
    within = bar.left - 1 <= word.left and word.right <= bar.right + 1 and abs(word.y - bar.y) < 1.8 * word.height
    return "" if not within else "above" if word.y < bar.y else "below"


def _fits(above: list[Word], below: list[Word], bar: Rule) -> bool:
    height = above[0].height
    centred = all(abs(term[0].left + term[-1].right - bar.left - bar.right) < 0.3 * height for term in (above, below))
    widest = max(term[-1].right - term[0].left for term in (above, below))
    # Two centred lines of words, the upper one underlined, are no fraction.
    wordy = all(sum(map(str.isalpha, "".join(word.text for word in term))) > 3 for term in (above, below))
    return centred and not wordy and bar.right - bar.left < widest + 0.5 * height


def joined_words(words: Sequence[Word], text: PageText) -> str:
    """A line's text. A word is raised or lowered if it is smaller than the one before, and off its baseline."""
    parts = []
    base = words[1] if words[1:] and _position(words[0], words[1], text) == "superscript" else words[0]
    for before, word in pairwise([words[0], *words]):
        if not (position := _position(word, base, text)):
            base = word
        shifted = abs(word.y - before.y) > 1
        touches = word.start == before.end or (shifted and word.left - before.right < _TOUCHING * base.height)
        parts += ["" if touches else " ", shown(word.text, Look(position=position)) if position else word.text]
    return "".join(parts[1:])


def _position(word: Word, base: Word, text: PageText) -> str:
    shift = (base.y - word.y) / base.height
    if abs(shift) <= 0.08 or word.text[:1] == " " or text.size(word.start) >= 0.9 * text.size(base.start):
        return ""
    return "superscript" if shift > 0 else "subscript"


def _rules(text: PageText, top: float, bottom: float) -> list[Rule]:
    return text.rules[bisect_left(text.rules, (top,)) : bisect_left(text.rules, (bottom,))]
