"""Finds the part of a message that asks, and tells whether it asks for a yes or a no."""

import re

from ruleout.language.lexicon import can_be_an_adjective
from ruleout.language.sentences import one_line, sentence_spans

AUXILIARY = "is|are|was|were|am|do|does|did|can|could|will|would|shall|should|may|might|must|has|have|had"
PREAMBLE = r"(?:[^,]{1,120}, )?"
WH = "what|which|who|whom|whose|where|when|why|how"

_ASIDE = re.compile(r"\W*(?:choose|select|pick|tick|mark|thanks?|thank you|cheers|please (?:help|advise))\b", re.I)
_VERB = rf"(?:(?:{AUXILIARY})(?:n['’]?t)?|can['’]?t|cannot|won['’]?t)"
_OPENING = rf"(?:{_VERB}|(?:{WH})(?:['’]?s)?|(?:in|on|at|to|for|by|from|with) (?:what|which|whom))\b"
_FILLER = r"(?:(?:so|and|but|ok|okay|well|also|then|hi|hey|hello|please|quick question)\b[ ,:!-]*)*"
_OPENS = re.compile(rf"{_FILLER}(?={_OPENING})", re.I)
_AFTER_A_PAUSE = re.compile(rf"(?:[,;:]| [-–—]) {_FILLER}(?={_OPENING})", re.I)
_RUNS_ON = re.compile(
    rf" {_FILLER}(?=(?:how (?:much|many|long|often) (?:\w+ ){{0,3}}|(?:what|which) (?:\w+ ){{0,2}}|(?:{WH}) )?"
    rf"(?:am I|(?:can|could|do|will|would|should|may|must) (?:I|we)|(?:is|was) (?:that|this|it) (?:ok|allowed))\b"
    r"|what(?:['’]?s| is) (?:wrong|the (?:fault|problem|cause))\b)",
    re.I,
)
# "The trouble is it leaks" only looks like these, so they count in a hurried sentence alone, and near its end.
_RUNS_ON_IN_HASTE = re.compile(
    r"(?<! problem)(?<! thing)(?<! issue)(?<! trouble)(?<! reason)(?<! point)(?<! what)(?<! which)(?<! why)(?<! how)"
    rf" {_FILLER}(?=(?:does (?:that|this) mean|could (?:it|this|that) be|(?:can|could|does|will|would) (?:s?he|they)"
    rf"|is (?:it|that|this|s?he)|are they|did (?:i|we)|is (?:my|our) \w+"
    rf"|is the(?= (?:\w+ ){{1,3}}(?:\w+ed|worn|broken|blown|dead|loose|stuck|flat|faulty)\W*$))"
    rf"(?: (?!{_VERB}\b)[\w'’-]+){{1,7}}\W*$)"
)
_SUBJECT = r"(?:I|we|you|he|she|they|it|that|this|these|the|an?|my|our|your|there|any\w*|\w+s)\b"
_CLAUSE = re.compile(
    rf"when (?!{_VERB}\b)|(?:do not|don['’]?t (?!I\b|we\b))|(?:do|have) (?:a|the following)\b"
    # A hurried statement leaves its subject out: "wont start", "have been ill".
    rf"|(?:won|can|doesn|didn|isn|hasn|haven)['’]?t (?!{_SUBJECT})|(?:have|has|had) (?:been|got|had|no)\b",
    re.I,
)
_GOES_ON = re.compile(
    r"(?:[,;:]| [-–—]) (?=(?:I|I['’]?m|I['’]?ve|we|my|our|its?|the)\b)"
    r"|,? (?:if|when|as|since|because|given that|now that|although|even though) (?=(?:I|I['’]?m|we|my|our|it|the)\b)",
    re.I,
)
_PAUSE = re.compile(rf"(?:[,;]| [-–—]) (?!(?:and|or|please|thanks|then|{WH})\b)(?!.* or )", re.I)
_NEEDS_NO_MORE = re.compile(r"\b(?:I|we)\b.* (?:get|claim|apply|qualify|eligible|entitled)(?: for| to)?$| wrong$", re.I)
_CLIPPED = re.compile(
    r"(?:been|got|had|no|never|aged|earn\w*|(?:work|live|livi)\w* (?:in|at|for|from|here|part|full|\d+))\b", re.I
)
_INVERTED = re.compile(
    rf"(?:(?:{WH})\b(?: \w+){{0,3}}? )?{_VERB} (?:I|we|you|he|she|they|it|that|this|the|my|our|there)\b|what['’]?s\b",
    re.I,
)
_YES_OR_NO = re.compile(rf"{_VERB} (?!(?:{WH}|be|been|not)\b)", re.I)
_MONTH = re.compile(r"may (?:\d+(?:st|nd|rd|th)? (?:is|was|falls|marks)|is|was|has)\b", re.I)
_REQUEST = re.compile(
    r"(?:can|could|would|will) (?:you|someone|anyone)(?: please)? "
    rf"(?:(?:tell|name|give|list|explain|say|show|find|look|check|remind|describe|let)|(?:\w+ ){{1,4}}(?:{WH}))\b"
    r"|is there (?:anything|any help|an?y? scheme) (?:for (?:me|us)|(?:I|we) c\w+ (?:get|claim|apply for))\W*$"
    r"|(?:do|does) (?:you|anyone) (?:know|remember|recall)|(?:may|can|could) I (?:ask (?:you |wh|how)|know)",
    re.I,
)
_ASKS_AT_THE_END = re.compile(r"(?:\b(?:is|was|are|were|in|at|on|of|by|for) (?:which|what)(?: \w+){0,2})\W*$", re.I)
_ALTERNATIVES = re.compile(r"\bor\b(?! (?:more|less|fewer|not|over|under|older|younger|above|below)\b)", re.I)
_ANY_WILL_DO = re.compile(
    rf"(?:can|could|may|am|do|does|will|would|must) (?!.*\bor (?:{AUXILIARY})\b)(?!you mean)", re.I
)


def asking_sentence(question: str) -> tuple[str, str]:
    """What leads up to the sentence that asks, and that sentence. A closing "Choose one." is left off."""
    spans = list(sentence_spans(question))
    start, end = ([span for span in spans if not _ASIDE.match(question, span[0])] or spans)[-1]
    asking = re.sub(r" \((?:choose|select|pick|tick|mark)\b[^)]*\)\W*$", "", one_line(question[start:end]), flags=re.I)
    return question[:start], asking


def split_sentence(sentence: str) -> tuple[str, str]:
    """What one sentence states, and what it asks: "im 19, can i apply". Either may be empty."""
    marked = sentence.rstrip(" \"'”’)!").endswith("?")
    if not marked and sentence.endswith((".", ":", "…")) and not _RUNS_ON.search(f" {sentence}"):
        return sentence, ""
    if (opening := _OPENS.match(sentence)) and not _CLAUSE.match(sentence, opening.end()):
        return "", sentence[opening.end() :]
    pauses = (pause for pause in _AFTER_A_PAUSE.finditer(sentence) if not _CLAUSE.match(sentence, pause.end()))
    pauses = (pause for pause in pauses if marked or _INVERTED.match(sentence, pause.end()))
    joints = [*list(pauses)[-1:], *_RUNS_ON.finditer(sentence)]
    if not joints and sentence[:1].islower():
        joints = [joint for joint in _RUNS_ON_IN_HASTE.finditer(sentence) if sentence.count(" ", 0, joint.start()) > 1]
    if joint := min(joints, key=lambda joint: joint.start(), default=None):
        return sentence[: joint.start()].rstrip(" ,;:-–—"), sentence[joint.end() :]
    return ("", sentence) if marked else (sentence, "")


def split_asked(asked: str) -> tuple[str, str]:
    """The question itself, and the facts that it goes on to give: "can i apply, im 19", "Can I if I am 19?"."""
    joints = [_GOES_ON.search(asked), *filter(_opens_a_clipped_fact, list(_PAUSE.finditer(asked))[:1])]
    joint = min(filter(None, joints), key=re.Match.start, default=None)
    return (asked[: joint.start()], asked[joint.end() :].rstrip(" ?")) if joint else (asked, "")


def _opens_a_clipped_fact(pause: re.Match[str]) -> bool:
    """ "can i get the loan, retired, no car", and not "Can I claim for meals, taxis and hotels?"."""
    before, after = pause.string[: pause.start()], pause.string[pause.end() :]
    if _NEEDS_NO_MORE.search(before):
        return True
    first = re.match(r"([a-z-]+)(?:,| and |\W*$)", after)
    is_a_state = first and can_be_an_adjective(first[1]) and not can_be_an_adjective(before.rpartition(" ")[2])
    return bool(re.search(r"\b(?:I|we)\b", before, re.I) and (is_a_state or _CLIPPED.match(after)))


def split_message(message: str) -> tuple[list[str], str]:
    """The sentences that a message states, and the last thing that it asks."""
    parts = [split_sentence(one_line(message[start:end])) for start, end in sentence_spans(message)]
    # Beside a question mark, "…, had it since June" only looks like a question.
    asked = sorted(
        (asked for _, asked in parts if asked), key=lambda asked: "?" in asked or bool(re.match(WH, asked, re.I))
    )
    return [stated for stated, _ in parts if stated], asked[-1] if asked else ""


def asks_yes_or_no(question: str) -> bool:
    asked = split_message(question)[1]
    if not _YES_OR_NO.match(asked) or _MONTH.match(asked) or _REQUEST.match(asked) or _ASKS_AT_THE_END.search(asked):
        return False
    return not _ALTERNATIVES.search(asked) or bool(_ANY_WILL_DO.match(asked))
