"""Finds the options that a person wrote into a message, and tells them from other lists."""

import re

from ruleout.language.asking import split_message
from ruleout.language.forms import Kind
from ruleout.language.lists import Listed, lists_in
from ruleout.language.sentences import sentences

_MOST_LISTS = 8
_LONGEST = 20_000

_WHICH_OF = r"\bwhich(?: \w+)? of (?:these|those|them|the (?:above|two|three|four))\b|\bwhich one\b(?! of)"
_POINTS_BACK = re.compile(_WHICH_OF, re.I)
_POINTS_AT_THEM = re.compile(
    rf"{_WHICH_OF}|\bwhich(?: \w+)? of the (?:following|below)\b"
    r"|^(?:please |now )?(?:choose|pick|select)\b|^(?:the |my |your |answer )?(?:options|choices)\b",
    re.I,
)
_ASKS = re.compile(r"\?[\"'”’)*]*$|__|^(?:wh(?:at|ich|o|ere)|is it|tell me wh\w+)\b|\bexcept\W{0,3}$", re.I)
_STEM = re.compile(r"^(?!.*\b(?:I|[Mm]y|problems?|issues?)\b).*\b(?:is|are|was|were) ?(?::|…|\.\.\.)$")
_REPORTS = re.compile(
    r"\b(?:I|we)(?:['’]ve| have| had)?(?: already| also| just)? (?:tried|attempted|did|done|followed|checked|tested)\b"
    r"|\b(?:already tried|so far|steps (?:taken|tried|to reproduce)|(?:these|troubleshooting) steps)\b|^tried\b",
    re.I,
)
_SEEKS_A_REMEDY = re.compile(
    r"\b(?:now|next|else|why|wrong|fix|help|ideas?|problem|issue|(?:I|we) (?:do|try)|to do|missing)\b", re.I
)
_DONE = re.compile(r"(?:I|we|already|\w{2,}[^e\W]ed|reset|(?:re)?(?:ran|did|took|made|sent|bought|went))\b", re.I)
_QUOTES = re.compile(r"\b(?:says?|said|states?|reads?|provides?|requires?|as follows)(?: that)?:?$", re.I)
_ALL_THAT_APPLY = re.compile(r"\ball that apply\b", re.I)
_IN_ORDER = re.compile(r"^(?:please )?(?:put|arrange|sort)\b.*\bin(?:to)? (?:the )?(?:\w+ )?order\b(?! to)", re.I)


def split_options(message: str) -> tuple[str, list[str]]:
    """The question and its options. Of several lists that offer a choice, a lettered one wins, and then the last."""
    found = sorted(
        lists_in(message) if len(message) <= _LONGEST else [],
        key=lambda listed: (not listed.lettered, -len(listed.before)),
    )
    for listed in found[:_MOST_LISTS]:
        if all(listed.items) and _offers_a_choice(listed):
            return f"{listed.before.strip()}\n{listed.after.strip()}".strip(), listed.items
    return message, []


def kind_asked_for(question: str) -> Kind:
    if any(_IN_ORDER.search(sentence) for sentence in sentences(question)):
        return "order"
    return "all" if _ALL_THAT_APPLY.search(question) else "one"


def _offers_a_choice(listed: Listed) -> bool:
    introduction, following = "".join(sentences(listed.before)[-1:]), sentences(listed.after)
    if not introduction and not following:
        return False
    asks = bool(_ASKS.search(introduction))
    if _REPORTS.search(introduction) and not _asks_to_choose(introduction) and not (asks and listed.lettered):
        return any(map(_POINTS_BACK.search, following))
    if any(map(_asks_to_choose, [introduction, *following])):
        return True
    if listed.lettered:
        # The clauses of a quoted rule are lettered too, and the question then comes after them.
        return asks or not ((_QUOTES.search(introduction) or introduction.endswith(":")) and _asks_anew(listed))
    # "My printer is broken. What now?" may be followed by what was done about it, or by further questions.
    mostly_done = 2 * sum(bool(_DONE.match(item)) for item in listed.items) > len(listed.items)
    if (mostly_done and _SEEKS_A_REMEDY.search(introduction)) or all(item.endswith("?") for item in listed.items):
        return False
    # With no question anywhere else, "The capital of Peru is:" is one.
    return asks or (bool(_STEM.search(introduction)) and "?" not in listed.before + listed.after)


def _asks_anew(listed: Listed) -> bool:
    """A question follows the list, and is not one like "Which is right?", which asks about the list."""
    asked = split_message(listed.after)[1] or split_message(listed.items[-1])[1]
    return bool(asked) and not re.search(r"\b(?:which (?:is|one|of)|answer|option|correct|right)\b", asked, re.I)


def _asks_to_choose(sentence: str) -> bool:
    return bool(_POINTS_AT_THEM.search(sentence)) or kind_asked_for(sentence) != "one"
