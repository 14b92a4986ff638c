"""Rules for the text of a typed quiz that has no label: titles, passages, wrapped lines and bare questions."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ruleout.batch.questions.bank import Entry
from ruleout.batch.questions.typed.drafts import Draft, asks, looks_like_code, text_of
from ruleout.batch.questions.typed.lines import Line

_SECTION = re.compile(
    r"(?i)\W{0,4}(?:(?:part|section|chapter|unit|round|lesson|module|week|quiz|test)"
    r" (?:\d+|[A-Z]|[IVX]+|one|two|three)\b"
    r"(?:$|\s*[:.(–—-])|(?:[IVX]+\. )?"
    r"(?:multiple[ -]choice|true(?: or |/)false|short answer|essay|matching)(?: questions)?(?: \(.{0,40})?\W*$"
    r"|end of |good luck)"
)
_INSTRUCTION = re.compile(
    r"(?i)\W{0,4}(?:instructions?|directions?|name:|date:|time(?: allowed)?:|total marks"
    r"|(?:answer|attempt) (?:all|each|the)"
    r"|(?:choose|circle|select|tick|mark|pick) (?:the|one) (?:best|correct|right|letter)"
    r".{0,80}\b(?:each|every|questions)\b"
    r"|you have \d+|do not |don't |no calculators|write your|each question|read (?:each|all))"
)
_PASSAGE = re.compile(
    r"(?i)\W{0,4}(?:(?:reading )?(?:passage|context|case study|scenario)(?: \w{1,2})?(?::\s*|$)"
    r"|(?:read|use|refer to) (?:the|this) (?:following |short )?"
    r"(?:passage|text|paragraph|extract|story|information|case)"
    r"[^.:]{0,120}(?:[.:]\s*|$)|questions \d+.{1,7}\d+ (?:refer|relate|are based)[^.:]{0,120}(?:[.:]\s*|$))"
)
_RANGE = re.compile(r"(?i)questions \d+ ?(?:[-–]|to|and|through) ?(\d{1,6})")
_VERDICT = re.compile(
    r"(?i)\W{0,8}(?:(?:this|that)(?: is|['’]s)(?: the)? )?(?:(correct|right)|incorrect|wrong|not correct)"
    r"(?: answer)?(?:\s*[.!:,–—)-]|$| because)"
)
_BARE_KEY = re.compile(r"(?i)\W{0,3}(?:option )?\(?([a-h])\)?(?: is (?:the )?(?:correct|right|answer)\b.*)?")
_ASIDE = re.compile(r"(?i)\s*(?:[-*>(\[→#]|//|[^\W\d][\w' ]{1,30}:(?:\s|$)|`?because\b|this is\b|see\b)")
_DANGLES = re.compile(r"(?i)(?:,|\b(?:an?|the|of|to|in|on|at|by|for|from|with|and|or|that|than|is|are))$")


class Passage(NamedTuple):
    """A text that the questions after it are about."""

    text: str = ""
    last: int | None = None
    """The number of its last question, if it says."""

    def text_for(self, number: str) -> str:
        return "" if self.last and number.isdecimal() and int(number) > self.last else self.text


def find_passage(lines: Sequence[Line]) -> tuple[int, Passage] | None:
    """Where a passage is announced, as by "Read the following text", and the passage."""
    for place, line in enumerate(lines):
        if lead := _PASSAGE.match(line.text):
            text, last = text_of([line.cut(lead.end()), *lines[place + 1 :]]), _RANGE.search(lead[0])
            return (place, Passage(text, int(last[1]) if last else None)) if text.count(" ") > 3 else None
    return None


def is_section_title(line: Line) -> bool:
    return not line.code and bool(_SECTION.match(line.text) or _PASSAGE.match(line.text))


def are_instructions(drafts: Sequence[Draft]) -> bool:
    if any(draft.options or draft.answers or draft.asks for draft in drafts):
        return False
    return any(_INSTRUCTION.match(line.text) for draft in drafts for line in draft.stem)


def passed_over(lines: Sequence[Line]) -> str:
    more = f" and {len(lines) - 1} more" if len(lines) > 1 else ""
    return f"Line {lines[0].number} ({lines[0].text.strip()[:40]!r}){more}: passed over as a title or a remark."


def verdict_in(lines: Sequence[Line]) -> str:
    """A tick, if the text under an option begins "Correct!"."""
    verdict = _VERDICT.match(lines[0].text) if lines else None
    return "✓" if verdict and verdict[1] else ""


def bare_key(line: Line) -> str:
    """The letter of a line such as "B is correct.", or of one that has nothing else."""
    key = _BARE_KEY.fullmatch(line.text.strip())
    return key[1] if key else ""


def continuation(draft: Draft, lines: Sequence[Line], between_options: bool) -> int:
    """How many of the `lines` after the draft's last option go on with it."""
    above, count = draft.options[-1].token.text, 0
    others = draft.options[-10:-1]
    others_have_code = any(line.code for option in others for line in option.more)
    others_go_on = any(option.more for option in others)
    endings = [(option.more or [option.token.body])[-1].text[-1:] for option in others]
    others_end_in_a_stop = set(endings) == {"."}
    for place, line in enumerate(lines):
        text, adjacent = line.text.strip(), place == count
        if line.code:
            goes_on = (
                not above
                or others_have_code
                or len(draft.options) == 1
                or (place > 0 and adjacent and lines[place - 1].code)
            )
        elif not text:
            continue
        elif not above:
            goes_on = True
        elif not adjacent or bare_key(line) or _VERDICT.match(text) or _ASIDE.match(text):
            goes_on = False
        else:
            is_sentence = text.count(" ") > 2 and text.endswith((".", "!"))
            wrapped = text[0].islower() or (" " in above and bool(_DANGLES.search(above)))
            expected = between_options or (bool(line.indent) and (others_go_on or looks_like_code(text)))
            expected = expected or (len(above) > 44 and above[-1].isalnum() and not is_section_title(line))
            wrapped = wrapped or (others_end_in_a_stop and above[-1].isalnum())
            repeats = len(above) > 2 and above.lower() in text.lower() and not looks_like_code(text)
            goes_on = not repeats and (wrapped or (expected and not is_sentence))
        if not goes_on:
            break
        above, count = text or above, place + 1
    return count


def stem_start(lines: Sequence[Line], after_question: bool, in_remark: bool) -> int:
    """Where a question without a number begins, in the text before its options or its key."""
    paragraphs = _paragraphs(lines)
    if not paragraphs:
        return len(lines)
    if after_question and paragraphs[0].start == 0:  # It goes on from the question before.
        if len(paragraphs) > 1 and (in_remark or not asks(lines[0].text)):
            paragraphs = paragraphs[1:]
        elif in_remark or (lines[0].text.lstrip()[:1].islower() and not asks(lines[0].text)):
            asking = (place for place in paragraphs[0] if lines[place].text.endswith("?"))
            start = next(asking, paragraphs[-1][-1])
            while start and lines[start].text.lstrip()[:1].islower() and not lines[start - 1].text.endswith("."):
                start -= 1
            return start
    if in_remark:  # An explanation may have several paragraphs.
        while len(paragraphs) > 1 and all(lines[p].code or looks_like_code(lines[p].text) for p in paragraphs[-1]):
            paragraphs.pop()
        return paragraphs[-1].start
    while len(paragraphs) > 1 and (
        _is_title([lines[p] for p in paragraphs[0]]) or _PASSAGE.match(lines[paragraphs[0].start].text)
    ):
        if _PASSAGE.match(lines[paragraphs[0].start].text):
            return paragraphs[-1].start
        paragraphs = paragraphs[1:]
    start = paragraphs[0].start
    while start + 1 < paragraphs[0].stop and (
        _SECTION.match(lines[start].text) or _INSTRUCTION.match(lines[start].text)
    ):
        start += 1
    return start


def _paragraphs(lines: Sequence[Line]) -> list[range]:
    runs = groupby(range(len(lines)), key=lambda place: bool(lines[place].text) or lines[place].code)
    return [range(places[0], places[-1] + 1) for places in (list(run) for filled, run in runs if filled)]


def _is_title(paragraph: Sequence[Line]) -> bool:
    if any(_INSTRUCTION.match(line.text) or _SECTION.match(line.text) for line in paragraph):
        return True
    return not any(
        line.code or asks(line.text) or looks_like_code(line.text) or line.text.endswith((".", ":", '"', "”"))
        for line in paragraph
    )


def plain_questions(lines: Sequence[Line], notes: list[str]) -> list[Draft]:
    """For a file without labels: a question a line, or a question with its options or its key in each paragraph."""
    paragraphs = [lines[places.start : places.stop] for places in _paragraphs(lines)]
    notes.clear()
    filled = [line for paragraph in paragraphs for line in paragraph]
    titles = 0
    if len(paragraphs) > 1 and _is_title(paragraphs[0]):
        titles = len(paragraphs[0])
    elif filled[1:] and _is_title(filled[:1]) and all(line.text.endswith("?") for line in filled[1:3]):
        titles = 1
    body = [line for line in filled[titles:] if not line.heading and not _SECTION.match(line.text)]
    asking = sum(asks(line.text) for line in body)
    drafts: list[Draft] = []
    grouped = sum(not asks(line.text) and not line.text.endswith(".") for line in body) >= asking - 1 and asking < len(
        body
    )
    if body and asks(body[0].text) and grouped and len(body) <= 11 * asking:
        for line in body:
            ended = not drafts or len(drafts[-1].stem) > 1 or "?" in drafts[-1].stem[0].text
            if not drafts or (ended and asks(line.text) and (line.text.endswith("?") or "___" in line.text)):
                drafts.append(Draft(line.number, []))
            drafts[-1].stem.append(line)
    elif 2 * asking >= len(body) or (len(paragraphs) <= 1 + titles and _are_statements(body)):
        drafts = [Draft(line.number, [line]) for line in body]
    if drafts and titles:
        notes.append(passed_over(filled[:titles]))
    return drafts


def _are_statements(lines: Sequence[Line]) -> bool:
    """Short lines that each stand alone, unlike the lines of wrapped prose."""
    wrapped = sum(len(a.text) > 50 and a.text[-1] not in ".!?" and b.text[0].islower() for a, b in pairwise(lines))
    return len(lines) > 1 and not wrapped and all(len(line.text) < 200 and not line.code for line in lines)


def take_keys_after_questions(entries: Sequence[Entry], notes: list[str]) -> None:
    """As in "What is the capital of Peru? Lima", where most of the open questions end so."""
    bare = [entry for entry in entries if not (entry.options or entry.key or entry.fault)]
    keyed = []
    for entry in bare:
        question, mark, key = entry.fields["question"].rpartition("?")
        key = key.strip(" \t:=>→–—").removeprefix("- ")
        if mark and key and key.count(" ") < 6 and key[0] not in "([_\"”'" and "\n" not in key and not asks(key):
            keyed.append((entry, question + mark, key))
    if 2 * len(keyed) > len(bare):
        notes.append("The words after a question's question mark are read as its key.")
        for entry, question, key in keyed:
            entry.fields["question"], entry.key = question, [key]
