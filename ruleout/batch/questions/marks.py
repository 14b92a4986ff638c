"""Takes the marks that show a key out of the options: stars, ticks, "(correct)", and emphasis such as bold."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ruleout.batch.questions.bank import Entry
from ruleout.batch.questions.keys import readings_of
from ruleout.language.labels import label_of

TICKS = "✓✔✅☑🗸\uf0fc"
BOXES = "☐☒□◻⬜"
EMPHASES = ("highlight", "bold", "underline", "colour", "italic")
"""The likeliest to mark a key come first."""

_CROSSES = "❌✗✘✖"
_RIGHT = r"(?:the )?(?:correct|right(?= answer))(?: answer| option| one)?|correc?ta|richtig|bonne réponse"
_WRONG = r"incorrect|wrong|not correct|incorrecta|falsch"
_SURE = re.compile(
    rf"[(\[]? ?(?:(?P<tick>[{TICKS}])|[{_CROSSES}])\ufe0f? ?[)\]]?"
    rf"|[(\[] ?(?:(?P<word>{_RIGHT}|answer|ans|\*)|{_WRONG})(?: ?[)\]]|[:!.,]| [-–—] | because)"
    rf"|(?<=\S) (?P<crossed>(?-i:\[X\]))$"
    rf"|(?:<[-=]{{1,3}}|[←⬅👈])\ufe0f? ?(?P<arrow>{_RIGHT}|answer|this one|right|$)"
    rf"|(?:\s(?:[-–—]{{1,2}}|[-=]>|→|//|#)\s?|\t|\s(?=(?-i:CORRECT))|\s\s)"
    rf"(?:(?P<dash>{_RIGHT})|{_WRONG})(?:$|[:!.]| because)",
    re.I,
)
_BOX = re.compile(r"(?:\[(?:(?P<a>[xX*])| )\]|\((?:(?P<b>[xX*])| )\)|(?P<c>☒)|☐)\s+(?=\S)")
_STAR = re.compile(r"(?P<before>\*{1,3} ?)?(?P<text>[^*]+?)(?P<after>\*{1,3})?")
_SIGN = re.compile(r"[+=] ?(?P<a>[^\W\d].*)|(?P<b>.*\S) (?:\+|\((?:x|X|right|key)\)|\[[xX]\])", re.S)
_COULD_BE_CODE = re.compile(r"[a-z_]\w*|[^\W\d]{1,2}|(?i:select|import|char|int|void)\b.*|.*[=;{}(\[\\./+^].*", re.S)
_HAS_A_SIGN = re.compile(rf"[*+=(\[<←⬅👈\t☒☐{TICKS}{_CROSSES}]|(?i:correct|wrong)")


class Mark(NamedTuple):
    text: str
    """The option without the mark, and without any explanation after it."""
    right: bool | None = None
    """None if it has no mark."""
    sign: str = ""
    """For a mark that could be the option's own text, as the star of "*args" is: how it is written."""
    doubtful: bool = False
    """The rest looks like code, so that only the file's other questions can show that it is a mark."""


def is_ticked(mark: str) -> bool:
    """For what stands before an option's label."""
    return bool(re.search(rf"[{TICKS}☒xX]|[\[(][*•]", mark))


def find_mark(option: str) -> Mark:
    if not _HAS_A_SIGN.search(option):
        return Mark(option)
    if box := _BOX.match(option):
        rest = option[box.end() :]
        return Mark((_sure_mark(rest) or Mark(rest)).text, bool(box.lastgroup), "box", doubtful=rest[0] in "*+=/")
    if sure := _sure_mark(option):
        return sure
    if "*" in option and (star := _STAR.fullmatch(option)) and (star["before"] or star["after"]):
        text, sign = star["text"].strip(), f"{star['before'] or ''}x{star['after'] or ''}".replace(" ", "")
        return Mark(text, True, sign, bool(_COULD_BE_CODE.fullmatch(text.rstrip(".")))) if text else Mark(option)
    if option.count("*") > 1 and (option.startswith("*") != option.endswith("*")):  # As in "*2 * 3".
        return (
            Mark(option[1:].strip(), True, "*x", True)
            if option[0] == "*"
            else Mark(option[:-1].strip(), True, "x*", True)
        )
    if signed := _SIGN.fullmatch(option):
        return Mark(signed["a"] or signed["b"], True, option[0] if signed["a"] else option[-1], True)
    return Mark(option)


def _sure_mark(option: str) -> Mark | None:
    sure = _SURE.search(option)
    # In "1 - correct, 2 - incorrect" the words are the option's own.
    if not sure or (re.search(r"(?i)correct\b", option[: sure.start()]) and sure[0][0].isspace()):
        return None
    text = option[: sure.start()].rstrip(" \t-–—*") or option[sure.end() :].strip()
    return Mark(text.lstrip("*"), sure.lastgroup is not None) if text.lstrip("*") else None


def shows_a_key(entry: Entry) -> bool:
    emphasised = len(set(entry.emphases)) > 1
    return bool(entry.key or entry.marked or emphasised or any(find_mark(option).right for option in entry.options))


def take_marks(entries: Sequence[Entry], notes: list[str]) -> None:
    """Strips each mark, and makes it the key of a question that has none."""
    choices = [entry for entry in entries if any(entry.options) and not (entry.verbatim and entry.key is not None)]
    found = {id(entry): marks for entry in choices if (marks := _marks_of(entry))}
    keyless = [entry for entry in choices if entry.key is None and not entry.right and not entry.marked]
    usual = {True: _usual_signs(keyless, found), False: _usual_signs(choices, found)}
    for entry in choices:
        if id(entry) in found:
            _strip(entry, found[id(entry)], usual[entry.key is None and not entry.right], notes)
    _take_emphasis([entry for entry in keyless if not entry.marked], notes)
    for entry in choices:
        if entry.marked and entry.key is None and not entry.right:
            entry.key, entry.keys_are, entry.key_header = [label_of(place) for place in entry.marked], "letter", ""


def _marks_of(entry: Entry) -> list[Mark]:
    """Empty where the signs are the options' own, since they would not differ without them."""
    marks = [find_mark(option) for option in entry.options]
    if all(mark.right is None for mark in marks):
        return []
    texts = [mark.text for mark in marks if mark.text]
    all_starred = all(mark.sign not in ("", "box") for mark in marks if mark.text)
    return [] if all_starred or len(set(texts)) < len(set(filter(None, entry.options))) else marks


def _usual_signs(entries: Sequence[Entry], found: dict[int, list[Mark]]) -> set[str]:
    counts = Counter(sign for entry in entries for sign in {mark.sign for mark in found.get(id(entry), [])})
    return {sign for sign, count in counts.items() if 2 * count > len(entries)}


def _strip(entry: Entry, marks: list[Mark], usual: set[str], notes: list[str]) -> None:
    has_key = entry.key is not None or bool(entry.right) or bool(entry.marked)
    starred = [place for place, mark in enumerate(marks) if mark.right and mark.sign]
    agrees = has_key and (starred == entry.marked or starred in readings_of(entry).values())
    for place, mark in enumerate(marks):
        plain = not mark.doubtful and (agrees or not has_key)
        counts = mark.sign in usual and not (mark.doubtful and has_key and not agrees)
        if mark.right is not None and ((mark.sign in ("", "box") and not mark.doubtful) or plain or counts):
            entry.key = entry.key and [mark.text if part == entry.options[place] else part for part in entry.key]
            entry.options[place] = mark.text
            entry.marked = sorted({*entry.marked, place}) if mark.right else entry.marked
            if mark.doubtful:
                notes.append("A sign such as * beside an option is read as marking the key.")


def _take_emphasis(entries: Sequence[Entry], notes: list[str]) -> None:
    """A style marks the key where some of a question's options have it and others do not."""
    styles = [*EMPHASES, *(f"{style} label" for style in EMPHASES)]
    found = [
        {style: places for style in styles if (places := _styled(entry, style))} for entry in entries if entry.emphases
    ]
    counts = Counter(style for styled in found for style in styled)
    for entry, styled in zip((entry for entry in entries if entry.emphases), found, strict=True):
        # Italics also set off titles and Latin names.
        usable = [style for style in styled if not style.startswith("italic") or 2 * counts[style] > len(entries)]
        if usable:
            style = max(usable, key=lambda style: counts[style])
            entry.marked = styled[style]
            notes.append(f"An option that stands out ({style}) is read as the key.")


def _styled(entry: Entry, style: str) -> list[int]:
    filled = [place for place, option in enumerate(entry.options[: len(entry.emphases)]) if option]
    places = [place for place in filled if style in entry.emphases[place]]
    return places if len(places) < len(filled) else []
