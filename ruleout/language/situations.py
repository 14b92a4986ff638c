"""What a question about somebody's own case asks for, and which conditions in a text bear on it."""

import re
from collections.abc import Sequence

from ruleout.language.asking import AUXILIARY, split_asked, split_message
from ruleout.language.blocks import excerpt, shifted
from ruleout.language.conditions import Requirements
from ruleout.language.grammar import content_words, coverage, is_command, spelt_out
from ruleout.language.quotes import Quote, quoted
from ruleout.language.rules import ELIGIBILITY, FORBIDS, OBLIGES, Rule, denies, requirements_of, rules_in

_FAULT = re.compile(
    r"\b(?:faults?|problems?|wrong|caus(?:e|es|ed|ing)|issue|trouble|the matter|going on|happen(?:ing|ed)|diagnos\w+"
    r"|diseases?|pests?|culprit|to blame|have I done|broken|failed|up with|(?<=s )up(?=\W*$)|has gone(?=\W*$)"
    r"|(?<=what.s )making"
    r"|(?<=what is )making|needs? (?:fixing|replacing|mending)|did I do)\b|^why\b|, why\W*$",
    re.I,
)
_WHICH_ONE = re.compile(
    r"^wh(?:at|ich)\b.*\b(?:is (?:it|this|that)|(?:it|this) is|(?:it|this) (?:not )?be|(?:have|has) \w+ got"
    r"|does (?:s?he|it) have(?=\W*$)"
    r"|ruled out)\b"
    r"|^(?:any (?:ideas?|suggestions?|thoughts)|which(?: one)?)\W*$",
    re.I,
)
_ENTITLEMENT = re.compile(
    r"^(?:is there |are there )?an?y?\w* .*\b(?:get|claim|for (?:me|us)|(?:qualify|apply|eligible) for|and which)\W*$"
    r"|^any (?:\w+ )?(?:discount|scheme|grant|help|fare|concession|benefit|support)s?\W*$|^wh(?:at"
    r"|ich)\b(?!.*\b(?:time|day|date|form|address)\b)(?:"
    r"(?: of \w+(?: \w+)?)? (?:scheme|benefit|grant|award|help|support|option|service)s?\b"
    r"|.*\b(?:get|claim|apply|applies|qualify|entitled|eligible|available|(?:there|is|right|best|open) (?:for|to)"
    r"|have|use|join|choose|suits?|fits?|ask for|sign up|offer|helps?|covers?|options)"
    r"(?: (?:for|to|under|back|me|us|here|now|today|then|please|in|my|our|this|case|situation|them|him|her))*\W*$)",
    re.I,
)
_OF_A_RULE = re.compile(
    r"\b(?:ok|okay|fine|allowed|covered|required|necessary|needed|enough|paid|free|safe|normal|harmful|dangerous|serious|expensive|contagious|common|possible|true|(?!prob|c|t)\w+able)\b",
    re.I,
)
_LONGEST_NAME = 4
_WHICH_KIND = re.compile(r"wh(?:ich|at) (?:(?:kind|type|sort) of |of (?:the|your) )?((?:[\w-]+ ?){1,2})", re.I)
_RULES_OUT = re.compile(r"\b(?:rul(?:ed?|es) (?:\w+ )?out|exclude[ds]?|eliminated?)\b", re.I)
ABOUT_A_SUBJECT = content_words(
    "eligible qualify entitled apply claim receive given allowed join use take borrow say son daughter child money "
    "help rule excluded barred right fault problem cause wrong likely think possible today now sound look seem like "
    "suffer eligable reason blame go back rejoin again sign confirm"
)
"""The words of a question that asks no more than whether a scheme applies, or a fault is the one."""
_BEARS_ON = 0.5


def asks_which_case(question: str) -> bool:
    """ "What is the fault?" or "Which grant can I get?", and not "Which form do I sign?"."""
    return asks_for_a_diagnosis(question) or bool(_ENTITLEMENT.search(_asked(question)))


def asks_for_a_diagnosis(question: str) -> bool:
    return bool(_FAULT.search(_asked(question)) or _WHICH_ONE.search(_asked(question)))


def asks_only_what_fits(question: str) -> bool:
    """ "What went wrong with my bread?" or "Which grant can I get?", and not "Why was my claim refused?"."""
    asked = re.sub(r"\b(?:with|to|about) (?:my|our) .*", "", _asked(question))
    is_bare = not content_words(_FAULT.sub("", asked)) - content_words("went go think likely one whats")
    return (is_bare and asks_for_a_diagnosis(asked)) or bool(_ENTITLEMENT.search(asked))


def asks_for_any(question: str) -> bool:
    """ "Is there any help for me?" wants more than a yes."""
    return bool(re.search(r"\b(?:any\w*|something|which|is there an?|diagnose)\b", _asked(question), re.I))


def _asks_whether_it_is(asked: str) -> bool:
    """ "Is it scale?" or "Has the fuse blown?", and not "Is it allowed?" or "Can I?"."""
    about_a_thing = re.match(
        r"(?:is|are|was|has|have|could|might|did) (?:it|this|that|these|those|s?he|they|the|my|I got|I \w+ it)\b",
        asked,
        re.I,
    )
    return bool(about_a_thing) and not asks_how_it_is(asked) and len(content_words(asked)) <= _LONGEST_NAME


def asks_for_a_verdict(asked: str) -> bool:
    """Of a guide to faults: "Is it scale?", "Does my fern have rot?" or "Do I need a new belt?"."""
    asks_indirectly = re.match(
        r"does (?:(?:that|this) mean|.* have)\b|do (?:I|we) need an? |am I \w+ing\b", asked, re.I
    )
    return _asks_whether_it_is(asked) or bool(asks_indirectly and not asks_how_it_is(asked))


def asks_how_it_is(asked: str) -> bool:
    """ "Is scale harmful?" or "Is it covered?"."""
    return bool(_OF_A_RULE.search(re.sub(r"(?i)^is it (?:possible|true) ", "", asked)))


def asks_for_their_kind(question: str, names: Sequence[str]) -> bool:
    """ "Which permit?", where several of the names are permits."""
    return sum(bool(kind_asked_about(question) & content_words(name)) for name in names) > 1


def kind_asked_about(question: str) -> set[str]:
    """The words after its "which"."""
    kind = _WHICH_KIND.match(_asked(question))
    return content_words(kind[1]) if kind else set()


def _asked(question: str) -> str:
    return split_asked(split_message(question)[1])[0] or question


def asks_what_one_may_do(asked: str) -> bool:
    """ "Can I book the hall?", and not "Is it the fuse?" or "Can I rule out the fuse?"."""
    about_a_person = re.match(
        r"(?:can|could|may|will|would|should|must|do|does) (?:I|we|he|she|they|you)\b", asked, re.I
    )
    return (
        bool(about_a_person)
        and not _RULES_OUT.search(asked)
        and not re.search(r"(?i)\b(?:think|say|be|confirm)\b|^(?!can|may)\w+ \w+ have\b", asked)
    )


def asks_for_the_excluded(question: str) -> bool:
    """ "Which of these is ruled out?" and "Which can I not get?", but not "Why does it not start?"."""
    asked = spelt_out(split_asked(split_message(question)[1])[0])
    denied = rf"wh(?:at|ich)\b(?:(?! (?:{AUXILIARY}) ).)* (?:{AUXILIARY})(?: I| we| it)?(?: \w+ly)? not\b(?! \w+ing)"
    return bool(_RULES_OUT.search(asked) or re.match(denied, asked, re.I))


def asks_in_the_negative(question: str, name: str = "") -> bool:
    """ "Am I barred?" and "Is it true that I can't?". Yes to "Can't I apply?" still means that I can.

    `name` is that of the scheme asked about, which may itself be a "No Interest Loan" or an exemption.
    """
    asked = re.split(r"\b(?:if|when|while|because|even|with|although)\b", spelt_out(split_message(question)[1]))[0]
    if name:
        asked = re.sub(rf"{re.escape(name)}|\bexempt\b", "it", asked, flags=re.I)
    asked = re.sub(
        r"^(?:(?:is it|am I) (?:true|right|correct)|does (?:that|this) mean)(?: that)? ", "", asked, flags=re.I
    )
    return denies(re.sub(rf"^({AUXILIARY}) not\b", r"\1", _RULES_OUT.sub("excluded", asked), flags=re.I).rstrip(" ?"))


def conditions_of(quotes: Sequence[Quote], question: str) -> Requirements:
    """What the rules in the quotes require for the thing that the question asks about."""
    rules = [_at(rule, quote) for quote in quotes for rule in rules_in([excerpt(quote)])]
    return requirements_of(_rules_about(question, rules))


def _rules_about(question: str, rules: Sequence[Rule]) -> list[Rule]:
    """Those whose effect is the thing asked about. A section also says when to phone, and what happens if you do."""
    bearings = [_bearing_of(rule, question) for rule in rules]
    best = max(bearings, default=0.0)
    kept = [rule for rule, bearing in zip(rules, bearings, strict=True) if bearing and bearing >= min(best, _BEARS_ON)]
    descriptions = [rule for rule in rules if rule.role == "describes" and not is_command(quoted(rule.origin))]
    fits_best = any(rule.role == "describes" for rule, bearing in zip(rules, bearings, strict=True) if bearing == best)
    if descriptions and fits_best and best < _BEARS_ON:
        return descriptions
    return [rule for rule in kept if rule.role != "describes"] or descriptions or list(rules)


def _bearing_of(rule: Rule, question: str) -> float:
    """From 0 to 1: how far its effect is what the question asks about. "You qualify" bears on any "Can I …?"."""
    wanted, words = content_words(split_message(question)[1] or question), content_words(rule.effect)
    overlap = max(coverage(wanted, words), coverage(words, wanted))
    is_general = ELIGIBILITY.search(rule.effect) or FORBIDS.search(rule.effect)
    if rule.role == "requires" and not words:
        # "Visitors must wear a badge" says nothing of reading email, though it stands in the same section.
        first = rule.conditions[0][0].text
        about = content_words(f"{first} {rule.origin['passage']['heading']}") & wanted
        return _BEARS_ON if about or re.match(r"(?:you|your|it|they|there)\b", first, re.I) else 0.0
    if not words or (is_general and not is_command(rule.effect) and not OBLIGES.search(question)):
        return max(overlap, _BEARS_ON)
    return overlap


def _at(rule: Rule, quote: Quote) -> Rule:
    """The rule of an excerpt, with its quotes back in the whole passage."""
    origin = shifted(rule.origin, quote)
    conditions, exceptions = (
        [[c._replace(origin=origin) for c in one] for one in part] for part in (rule.conditions, rule.exceptions)
    )
    return rule._replace(conditions=conditions, exceptions=exceptions, origin=origin)
