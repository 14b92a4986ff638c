"""Reads what a person has stated as single facts: sentences, and replies to questions that were put to them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleout.language.asking import AUXILIARY, asks_yes_or_no, split_asked, split_sentence
from ruleout.language.conversation import is_pleasantry
from ruleout.language.grammar import content_words, is_negative, spelt_out
from ruleout.language.quantities import find_quantities
from ruleout.language.quotes import Passage, Quote, quoted
from ruleout.language.sentences import count_words, one_line, sentence_spans

_YES = r"yes|yeah|yep|yup|correct|true|it (?:is|does)(?=\W*$)|i (?:am|do|have|did|was)(?=\W*$)"
_NO = r"no(?=\W*$|[,.!;]| (?:I|it|we|they)\b)|nope|nah|false|not at all|(?:it|i) (?:\w+n['’]?t|\w+ not)(?=\W*$)"
_SPEAKER = r"(?:(?:Q|A|Question|Answer|User|Assistant|Me|Follow-up)\w*: *)?"
REPLY = re.compile(rf"[\s:=>→–—-]*{_SPEAKER}(?:({_YES})|({_NO}))\b[,.!;]?", re.I | re.M)
DOES_NOT_KNOW = re.compile(r"\b(?:(?:do ?n['’o]?t|not) (?:know|sure|remember)|no idea|dunno)\b", re.I)
_WAVERS = re.compile(rf" (?:I )?(?:{DOES_NOT_KNOW.pattern}|(?:mean|and) (?:yes|no)\b\W*$)", re.I | re.M)
_UNMARKED = re.compile(rf"^{_SPEAKER}((?:{AUXILIARY}) [^?\n]{{3,300}}?)(?=[ .:=>→–—-]+(?:yes|no)\W*$)", re.I | re.M)
_OPENS_A_QUESTION = re.compile(rf"(?:(?<=[.!] )|^){_SPEAKER}(?=(?:{AUXILIARY}|what|which|how|when|where)\b)", re.I)
CORRECTS = re.compile(
    r"\b(?:sorry|actually|correction|I was wrong|my mistake|I meant|in fact|scratch that|oops|update|no wait)\b", re.I
)
_ASKS_FOR_A_STATE = re.compile(r"(is|are) ((?:the|your|my) (?:[\w-]+ ){1,2}?)[\w-]+\?", re.I)
_NAMES_A_STATE = re.compile(r"(?:(it['’]?s|it is|they['’]?re|they are) )?((?:not )?[a-z-]+)\W*", re.I)
_HEDGES = re.compile(
    r"maybe|perhaps|probably|possibly|sometimes|sure|unsure|always|never|not (?:really|yet|always)", re.I
)
_STATES_NOTHING = re.compile(rf"{_SPEAKER}|according to(?: [\w'’.-]+){{1,3}}", re.I)
_SHORT_REPLY = 6
_LONGEST_REPLY = 600  # characters


class Fact(NamedTuple):
    quote: Quote
    revision: int
    """Rises with each turn and each correction. A later revision overrides an earlier one."""
    asked: str = ""
    """The question that it replies to."""
    reply: bool | None = None
    """If that reply was yes or no."""
    after: str = ""
    """The question that the fact before it replies to, as in "Is the LED red? No, it is green"."""

    @property
    def text(self) -> str:
        return one_line(quoted(self.quote))

    @property
    def statement(self) -> str:
        """As a model should read it: "Is the LED red? green" says that the LED is green."""
        asked = _ASKS_FOR_A_STATE.fullmatch(self.asked or self.after)
        state = _NAMES_A_STATE.fullmatch(self.text.removeprefix(self.asked).strip())
        if asked and state and self.reply is None and (self.asked or state[1]) and not _HEDGES.fullmatch(state[2]):
            return f"{asked[2]}{asked[1].lower()} {state[2].lower()}"
        return self.text


def read_facts(stated: Sequence[Passage]) -> list[Fact]:
    facts: list[Fact] = []
    revision = 0
    for passage in stated:
        revision += passage["source"] == "conversation"
        for start, end, asked, reply in _spans(passage["text"]):
            revision += bool(CORRECTS.search(passage["text"], start, end))
            after = facts[-1].asked if facts and facts[-1].quote["passage"] is passage else ""
            facts.append(Fact(Quote(passage=passage, start=start, end=end), revision, asked, reply, after))
        if passage["source"] == "question":
            facts += [Fact(quote, revision) for quote in _within_questions(passage)]
    return facts


def is_reply(message: str) -> bool:
    """Whether it makes sense only after the question that it answers."""
    return bool(REPLY.match(message)) or count_words(message) <= _SHORT_REPLY


def spoken_for(facts: Sequence[Fact]) -> str | None:
    """ "she" or "he", where the person tells of somebody else and not of themselves."""
    said = " ".join(fact.text for fact in facts)
    if re.search(r"\b(?:I['’]?m|I am)\b", said, re.I):
        return None
    another = re.search(r"(?:^|[.,] )(?:(she|my daughter)|he|my son)(?:['’]?s)?\b", said, re.I)
    return another and ("she" if another[1] else "he")


def does_not_know(fact: Fact) -> bool:
    return bool(fact.asked and fact.reply is None and DOES_NOT_KNOW.search(fact.text))


def _within_questions(passage: Passage) -> Iterator[Quote]:
    """What a question goes on to say, or else its part from a number on: "Can I borrow £600 for a car?"."""
    text = passage["text"]
    for start, end in sentence_spans(text):
        asked, given = split_asked(split_sentence(text[start:end])[1])
        if not given and asks_yes_or_no(asked) and (numbers := find_quantities(asked)):
            given = asked[asked.rfind(" ", 0, max(0, numbers[0].start - 1)) + 1 :].rstrip(" ?")
        if given:
            first = text.rindex(given, start, end)
            yield Quote(passage=passage, start=first, end=first + len(given))


def _spans(text: str) -> Iterator[tuple[int, int, str, bool | None]]:
    marks = sorted({*(m.end() for m in re.finditer(r"\?+", text)), *(m.end() for m in _UNMARKED.finditer(text))})
    done = previous = 0
    said: bool | None
    for mark in (mark for mark in marks if mark > done):
        line, previous = max(done, previous, text.rfind("\n", previous, mark) + 1), mark
        openings = [match.end() for match in _OPENS_A_QUESTION.finditer(text[line:mark])]
        start = line + (openings[-1] if openings else [0, *(a for a, _ in sentence_spans(text[line:mark]))][-1])
        asked, after = one_line(text[start:mark]), text[mark : mark + _LONGEST_REPLY].lstrip().partition("\n")[0]
        if (reply := REPLY.match(text, mark)) and _WAVERS.match(text, reply.end()):
            end, said = text.index(after, mark) + len(after), None
        elif reply:
            end, said = reply.end(), reply[1] is not None
        elif is_pleasantry(after, was_asked=True):
            continue
        elif after and "?" not in after and (count_words(after) <= _SHORT_REPLY or DOES_NOT_KNOW.search(after)):
            end, said = text.index(after, mark) + len(after), _echoed(asked, after)
        else:
            continue
        yield from _sentences(text, done, start)
        yield start, end, asked, said
        done = end
    yield from _sentences(text, done, len(text))


def _echoed(asked: str, reply: str) -> bool | None:
    """ "doesn't work" is a no to "Does it work?"."""
    reply, last = spelt_out(reply), content_words(asked.split()[-1])
    if asks_yes_or_no(asked) and " or " not in asked and last and last <= content_words(reply) <= content_words(asked):
        return is_negative(reply) == is_negative(asked)
    return None


def _sentences(text: str, first: int, last: int) -> Iterator[tuple[int, int, str, None]]:
    for start, end in sentence_spans(text[first:last]):
        sentence = text[first + start : first + end]
        stated = split_sentence(sentence)[0]
        if re.search(r"\w\w", stated) and not is_pleasantry(stated) and not _STATES_NOTHING.fullmatch(stated):
            yield first + start, first + start + len(stated), "", None
