"""Works out which options a key means: by letter, by text, or by a number that counts from 0 or from 1."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from ruleout.batch.questions.bank import Entry
from ruleout.batch.questions.headers import OPTION_WORDS, plain
from ruleout.batch.questions.shared_cells import without_labels
from ruleout.errors import InputError
from ruleout.language.labels import labels_for
from ruleout.language.sentences import one_line

Readings = dict[str, list[int]]
"""For each way of reading a key that fits, the places of the options that it names."""

_OTHER_BASE = {"from-0": "from-1", "from-1": "from-0"}
_WORDS = {"text": "an option's text", "from-0": "a position counted from 0", "from-1": "a position counted from 1"}
_TRUTHS = ({"true", "t", "yes"}, {"false", "f", "no"})
_MARK = re.compile(rf"(?:(?:{OPTION_WORDS})[ _:]*)?[(\[]?([a-z]{{1,2}}|\d{{1,3}})(?:\.0)?[)\].]?", re.I)
_BETWEEN_MARKS = re.compile(r"(?:[\s,;|&+>]|\band\b|(?<=[A-Za-z])[-/])+")
_LABELLED = re.compile(r"(?:(?i:option|choice) )?\(?([A-Z])([.):] | [-–] | \(| )(.+?)\)?", re.S)
_TYPO_ODDS = 4  # A reading is settled only if the keys that need it outnumber its exceptions this many times.


def readings_of(entry: Entry) -> Readings:
    if entry.key is None or not any(entry.options) or entry.fault:
        return {}
    found: Readings = {}
    if (places := _by_text(entry.key, entry.options)) is not None:
        found["text"] = places
    marks = _marks(entry, runs="text" not in found)
    count = len(entry.options)
    for reading, names in [("letter", labels_for(count)), ("from-1", range(1, count + 1)), ("from-0", range(count))]:
        spelt = {str(name): place for place, name in enumerate(names) if entry.options[place]}
        if marks and all(mark in spelt for mark in marks):
            found[reading] = [spelt[mark] for mark in marks]
    if not found and (place := _by_label(entry.key, entry.options)) is not None:
        return {"letter": [place]}
    named = plain(entry.key[0]) if len(entry.key) == 1 else ""
    if len(named) > 2 and named in entry.option_headers and "text" not in found:
        return {"letter": [entry.option_headers.index(named)]}
    return found


def _by_text(key: list[str], options: list[str]) -> list[int] | None:
    spellings = [options, without_labels(options), [f"{a}. {b}" for a, b in zip(labels_for(len(options)), options)]]  # noqa: B905

    @cache
    def place_of(part: str) -> int | None:
        for spell in (str, lambda text: re.sub(r"^\(?(\w)[).:] ", r"\1. ", one_line(text).casefold().rstrip("."))):
            for texts in spellings:
                places = [place for place, text in enumerate(texts) if options[place] and spell(text) == spell(part)]
                if places and len({options[place] for place in places}) == 1:
                    return places[0]
        truth = next((words for words in _TRUTHS if part.casefold() in words), set())
        return next((place for place, text in enumerate(spellings[1]) if text.casefold() in truth - {"t", "f"}), None)

    splits = [key[0].split(mark) for mark in "\n|;," if mark in key[0]] if len(key) == 1 else []
    for parts in (parts for parts in (key, *splits) if len(set(parts)) <= 2 * len(options)):
        places = [place_of(part.strip()) for part in parts]
        if None not in places:
            return [place for place in places if place is not None]
    return None


def _by_label(key: list[str], options: list[str]) -> int | None:
    """As in "B - Oslo" or "B. See page 2", unless the rest points to another option."""
    labels = labels_for(len(options))
    if len(key) != 1 or not (match := _LABELLED.fullmatch(one_line(key[0]))) or match[1] not in labels:
        return None
    place = labels.index(match[1])
    others = set(re.findall(r"\w+", match[3])) & set(labels) - {match[1]}
    named = _by_text([match[3]], options)
    return place if options[place] and (named == [place] if named else not others and match[2] != " ") else None


def _marks(entry: Entry, runs: bool) -> list[str]:
    """The key's letters or numbers, if it has nothing else."""
    key, ordered = entry.key or [], entry.fields.get("kind") == "order"
    if len(key) == 1:
        text = key[0]
        if runs and re.fullmatch("[A-Z]{2,}", text) and len(entry.options) <= 26:
            key = list(text) if ordered or list(text) == sorted(set(text)) else []
        elif not _MARK.fullmatch(text):
            key = _BETWEEN_MARKS.split((text.replace("-", " ") if ordered else text).strip("[], ;"))
    matches = [_MARK.fullmatch(part.strip("'\"")) for part in key]
    return [match[1].upper() for match in matches if match] if all(matches) else []


class KeyReader:
    """A file's other keys settle how an ambiguous one is meant."""

    def __init__(self, entries: Sequence[Entry], readings: Sequence[Readings], named: str | None) -> None:
        self._named = named
        self._fits: dict[str | None, Counter[frozenset[str]]] = defaultdict(Counter)
        for entry, fitting in zip(entries, readings, strict=True):
            # True and False are spelt out even in files that number their other keys.
            if entry.key and not any(entry.key[0].casefold() in words for words in _TRUTHS):
                for scope in (entry.sheet, None):
                    self._fits[scope][frozenset(fitting)] += 1
        self.inferred: set[str] = set()

    def places(self, entry: Entry, fitting: Readings) -> list[int] | None:
        """None if the key names no option. Raises InputError if it could name different ones."""
        standing = {
            reading: places
            for reading, places in fitting.items()
            if not any(self._beats(rival, reading, entry) for rival in {*fitting, _OTHER_BASE.get(reading, reading)})
        }
        if len({tuple(places) for places in standing.values()}) > 1:
            meanings = [f"{_WORDS[reading]} (--keys {reading})" for reading in standing]
            raise InputError(
                f"{entry.where}: the key {', '.join(entry.key or [])[:80]!r} could be {' or '.join(meanings)}, "
                "and the other keys do not settle which."
            )
        if len(standing) == 1 and not self._named:
            self.inferred |= standing.keys() & _OTHER_BASE.keys()
        return next(iter(standing.values()), None)

    def notes(self) -> list[str]:
        return [f"A number as a key is read as {_WORDS[reading]} (see --keys)." for reading in sorted(self.inferred)]

    def _beats(self, reading: str, rival: str, entry: Entry) -> bool:
        pair = {reading, rival}
        if reading == rival:
            return False
        if self._named in pair:
            return reading == self._named
        if "letter" in pair and entry.keys_are in pair:
            return reading == entry.keys_are
        # One key is too little to make a sheet differ from the rest of its file.
        for scope, least in ((entry.sheet, 2), (None, 1)):
            ours, theirs = self._only(scope, reading, rival), self._only(scope, rival, reading)
            if max(ours, theirs) >= least and max(ours, theirs) > _TYPO_ODDS * min(ours, theirs):
                return ours > theirs
        if "letter" in pair:
            return reading == "letter"
        if pair == _OTHER_BASE.keys() and (first := entry.option_headers[:1]) in (("0",), ("1",)):
            return reading == f"from-{first[0]}"
        return reading == entry.keys_are and not self._only(None, rival, reading)

    def _only(self, scope: str | None, reading: str, rival: str) -> int:
        return sum(count for fits, count in self._fits[scope].items() if reading in fits and rival not in fits)
