"""Makes a model's short answer fit to show: of the kind asked for, stated by the text, and whole."""

import math
import re

from ruleout.language.asking import split_message
from ruleout.language.blocks import Block, as_list, blocks_of, in_words, is_bare_list, last_heading, whole
from ruleout.language.grammar import content_words, coverage
from ruleout.language.quantities import find_quantities
from ruleout.language.quotes import Quote, quoted
from ruleout.language.sentences import count_words, one_line

_AMOUNT = re.compile(
    r"\bhow (?:many|much|long|old|big|large|far|soon|fast|quickly)\b|\bwhat (?:percent\w*|time(?! of))\b", re.I
)
_UNCOUNTED = re.compile(
    r"\d|\b(?:unlimited|none|no|free|nothing|half|full|all|immediately|until|once|twice|as soon as|noon|midnight)\b",
    re.I,
)
_DAYS = re.compile(r"\bhow (?:long|soon|many (?:\w+ ){0,3}(?:hours|days|weeks|months|years))\b", re.I)
_MONEY = re.compile(r"\bhow many (?:dollars|pounds|euros)\b|\bhow much\b.*\b(?:cost|spend|pay|paid|charge|fee)\b", re.I)
_MOST = re.compile(r"\b(?:longest|biggest|largest|most|max(?:imum)?|highest|latest)\b", re.I)
_PLURAL = re.compile(
    r"^(?:wh(?:at|ich) (?!is\b|was\b|does\b|has\b)\w+s|wh(?:at|ich|en|o|ere) are|what \w+ (?:I|we) (?:put"
    r"|include|bring))\b",
    re.I,
)
_LONGEST_LIST = 130
_WHO = re.compile(r"^who\b", re.I)
_STEPS = re.compile(
    r"\b(?:steps?|procedure|process)\b|^how (?:do|can|should|to)\b|^what (?:do|should|must) (?:I|we) do\b"
    r"|\bwhat to do\b",
    re.I,
)
_SEVERAL = re.compile(r"^(?:who|what|which)\b|\blist\b", re.I)
_LONGEST_PHRASE = 12
_STATED = 0.75


def is_of_the_kind_asked(answer: str, question: str) -> bool:
    """An amount for "how much", and no bare amount for "who". Words of the question alone answer nothing."""
    asked, quantities = split_message(question)[1] or question, find_quantities(answer)
    dimensions = {quantity.dimension.partition(":")[0] for quantity in quantities}
    if content_words(answer) <= content_words(question) and " or " not in asked:
        return False
    if _MONEY.search(asked) and dimensions and not dimensions & {"£", "$", "€", "share", "number", "count"}:
        return False
    if _DAYS.search(asked) and dimensions and dimensions <= {"£", "$", "€", "share"}:
        return False
    if _MOST.search(asked) and quantities and all(quantity.high == math.inf for quantity in quantities):
        return False
    if _AMOUNT.search(asked):
        return bool(quantities or _UNCOUNTED.search(answer))
    return not (_WHO.match(asked) and re.fullmatch(r"[\W\d]*", answer))


def has_the_amount_asked(text: str, question: str) -> bool:
    """Whether it gives a sum for "how much", or a length of time for "how long"."""
    asked = split_message(question)[1] or question
    wanted = (
        {"duration"} if _DAYS.search(asked) else {"£", "$", "€"} if re.search(r"\bhow much\b", asked, re.I) else set()
    )
    return bool(wanted) and any(quantity.dimension in wanted for quantity in find_quantities(text))


def asks_for_steps(question: str) -> bool:
    return bool(_STEPS.search(split_message(question)[1] or question))


def states(text: str, answer: str) -> float:
    """The share of the answer that is in the text, or 0 if that is too little or a number is not."""
    wanted, had = content_words(answer), content_words(text)
    share = coverage(wanted, had) if all(word in had for word in wanted if word[0].isdigit()) else 0.0
    return share if share >= _STATED else 0.0


def made_whole(answer: str, question: str, quote: Quote) -> tuple[str, Quote]:
    """The answer as it is to be shown, and its quote: a list with all its items, a long phrase as its sentence."""
    block = block_at(quote)
    if block and block.items and _wants_the_list(answer, question, block):
        return quoted(block.quote), block.quote
    passage = quote["passage"]
    is_short_list = is_bare_list(passage) and count_words(passage["text"]) <= _LONGEST_LIST
    if is_short_list and _PLURAL.match(split_message(question)[1]):
        return passage["text"], whole(passage)
    if count_words(answer) > _LONGEST_PHRASE or asks_for_steps(question):
        return (in_words(block) if block and block.cells else one_line(quoted(quote)).lstrip("-• ")), quote
    return one_line(answer).strip("|* "), quote


def steps_at(quote: Quote) -> Block | None:
    """The list that the quote is in or introduces. A numbered one may have only its heading before it."""
    if (block := block_at(quote)) and block.items:
        return block
    return as_list(quote["passage"]) if quote["passage"]["text"].startswith("1. ") else None


def block_at(quote: Quote) -> Block | None:
    return next((b for b in blocks_of(quote["passage"]) if b.quote["start"] < quote["end"] <= b.quote["end"]), None)


def _wants_the_list(answer: str, question: str, block: Block) -> bool:
    """It asks what the lead-in announces, and not about one item more than the others."""
    asked = split_message(question)[1] or question
    if asks_for_steps(question) or _PLURAL.match(asked):
        return True
    words, lead = content_words(asked), content_words(f"{block.text} {last_heading(block.quote['passage'])}")
    about_one = any(states(item.text, answer) and (words - lead) & content_words(item.text) for item in block.items)
    return bool(_SEVERAL.search(asked)) and not _AMOUNT.search(asked) and bool(words & lead) and not about_one
