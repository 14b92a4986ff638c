"""Follows a person's case through a conversation: which question is open, and which facts belong to it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ruleout.language.asking import AUXILIARY, WH, asks_yes_or_no, split_message
from ruleout.language.conversation import COURTESY, Case, Turn, is_pleasantry, new_case
from ruleout.language.facts import CORRECTS, DOES_NOT_KNOW, REPLY, is_reply, read_facts
from ruleout.language.listed_options import kind_asked_for, split_options
from ruleout.language.quotes import Passage
from ruleout.language.sentences import count_words, one_line
from ruleout.language.situations import asks_which_case

_OUR_REPLY = re.compile(r"(?:Answer|Unsure|Error): |No candidate survives\.")
_OUR_SITUATION = re.compile(r"^Unsure: a fact is missing\.|^\| Candidate ", re.M)
_REQUEST = re.compile(
    r"(?:^|[.!] )(?:(?:now|please|ok|also),? )*(?:tell me|explain|list|name|describe|give me|show me|true or false"
    r"|I (?:want|need|would like) to know)\b|__",
    re.I,
)
_ASKS_UNMARKED = re.compile(rf"(?:{WH})s?\b|\S+ (?:I|we|it|that|this|the|my|our|there|a|an)\b", re.I)
_HESITATION = re.compile(rf"(?:(?:\b(?:ok|okay|well|u+m+|h+m+|e+r+|oh|thanks)\b|{CORRECTS.pattern})\W*)+", re.I)
_TAKES_BACK = re.compile(r"\b(?:I meant|I was wrong|my mistake|correction|scratch that)\b", re.I)
_WHOLE_SENTENCE = re.compile(
    rf"(?:the|my|our|an?) (?:\S+ ){{1,3}}(?:(?:{AUXILIARY})(?:n['’]?t)?|works|fails|shows|says)\b", re.I
)


class Thread(NamedTuple):
    case: Case
    is_open: bool = False
    """It was answered as a situation, so a message that asks nothing adds to it."""
    background: tuple[str, ...] = ()
    """What was stated with earlier questions that were no situations. It is evidence, but no fact of this case."""


def since_the_last_ticket(turns: Sequence[Turn]) -> list[Turn]:
    """With fixed options, each message that we answered as no situation was a matter of its own."""
    start, is_open = 0, False
    for place, turn in enumerate(turns):
        if not turn.by_user and (turn.is_ours or _OUR_REPLY.match(turn.text)) and turn.text != COURTESY:
            is_open = bool(turn.case) if turn.is_ours else is_open or bool(_OUR_SITUATION.search(turn.text))
            start = start if is_open else place + 1
    return list(turns[start:])


def follow(turns: Sequence[Turn], has_options: bool) -> Thread:
    """The case as the person's last message leaves it. `has_options` turns off the search for options in messages."""
    last = max(place for place, turn in enumerate(turns) if turn.by_user)
    first = max((place for place, turn in enumerate(turns[:last]) if turn.case), default=0)
    thread = Thread(new_case(""))
    for place, turn in enumerate(turns[first : last + 1], first):
        if not turn.by_user:
            thread = _after_a_reply(thread, turn)
        elif place == last or not is_pleasantry(turn.text, bool(thread.case["follow_up"])):
            thread = _after_a_message(thread, turn.text, has_options)
    return thread


def stated_in(message: str) -> str:
    """The facts of a message, one to a line. Questions, requests and pleasantries state nothing."""
    facts = read_facts([said("conversation", message)])
    return "\n".join(fact.text for fact in facts if not _REQUEST.search(fact.text))


def said(source: str, text: str) -> Passage:
    return Passage(source=source, page=None, heading="", text=text, metadata={})


def _after_a_reply(thread: Thread, turn: Turn) -> Thread:
    if turn.case:
        return Thread(turn.case, is_open=True)
    if turn.text == COURTESY:
        return thread
    if turn.is_ours:
        return thread._replace(is_open=False)
    # It comes without our metadata, so the wording has to tell.
    case, is_ours = thread.case, _OUR_REPLY.match(turn.text)
    has_facts = bool(case["earlier"] or stated_in(case["question"]))
    is_own_case = has_facts and (asks_which_case(case["question"]) or asks_yes_or_no(case["question"]))
    is_open = bool(case["question"]) and (thread.is_open or is_own_case or bool(_OUR_SITUATION.search(turn.text)))
    asked = split_message(turn.text.partition("\n")[0] if is_ours else turn.text)[1]
    return Thread({**case, "follow_up": asked if asked.endswith("?") else None}, is_open, thread.background)


def _after_a_message(thread: Thread, message: str, has_options: bool) -> Thread:
    case = thread.case
    question, options = (message, []) if has_options else split_options(message)
    asks = bool(options) or _asks(question, case)
    if thread.is_open and not asks and message.strip():
        return thread._replace(case=_with(case, _as_fact(message, case)))
    own = " ".join(split_message(question)[0])
    adds = thread.is_open and bool(own) and bool(REPLY.match(own) or CORRECTS.search(own))
    if adds:  # "No. Is it the fuse?" answers the follow-up, and "Sorry, it is red. What now?" corrects.
        case, question = _with(case, _as_fact(own, case)), split_message(question)[1] or question
    if thread.is_open and not options and _asked(question) == _asked(case["question"]) and (adds or not own):
        return thread._replace(case=case)
    fresh = new_case(question, options, kind_asked_for(question) if options else "one")
    known = [*case["earlier"], *filter(None, [stated_in(case["question"])]), *case["later"]]
    if asks and stated_in(question) and (thread.is_open or _asks(case["question"], case)):
        return Thread(fresh, background=() if thread.is_open else (*thread.background, *known))
    return Thread({**fresh, "earlier": known, "context": case["context"]}, background=thread.background)


def _asks(message: str, case: Case) -> bool:
    asked = split_message(message)[1]
    # "doesnt work" opens as a question does.
    is_clipped = case["follow_up"] and "?" not in message and is_reply(message) and not _ASKS_UNMARKED.match(asked)
    return bool(asked and not is_clipped) or bool(_REQUEST.search(message))


def _asked(question: str) -> list[str]:
    return re.findall(r"\w+", split_message(question)[1].lower())


def _with(case: Case, fact: str) -> Case:
    return {**case, "later": [*case["later"], *filter(None, [fact])], "follow_up": None}


def _as_fact(message: str, case: Case) -> str:
    """The message, behind the follow-up that it answers if it makes no sense alone."""
    opening = _HESITATION.match(message := message.strip())
    reply, asked = message[opening.end() if opening else 0 :], case["follow_up"]
    is_yes_or_no = REPLY.match(reply)
    is_bare = is_yes_or_no and count_words(reply) <= 2
    if CORRECTS.search(message) and not is_bare and (opening or not is_yes_or_no):
        return stated_in(message)
    if CORRECTS.search(message) and (not asked or _TAKES_BACK.search(message)):
        earlier = read_facts([said("conversation", text) for text in case["later"]])
        asked = next((fact.asked for fact in reversed(earlier) if fact.asked), asked)
    needs_it = is_yes_or_no or DOES_NOT_KNOW.search(reply) or (is_reply(reply) and not _WHOLE_SENTENCE.match(reply))
    if asked and needs_it:
        return f"{asked} {one_line(reply)}"
    return "" if is_bare else stated_in(message)
