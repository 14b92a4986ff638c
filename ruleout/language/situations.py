"""What a question about somebody's own case asks for, and which conditions in a text bear on it."""

import math
import re
from collections.abc import Sequence

from ruleout.language.asking import AUXILIARY, split_message
from ruleout.language.blocks import Block, Item, as_list, blocks_of, is_bare_list
from ruleout.language.conditions import Requirements, all_of, cut_clause, cut_list, negation
from ruleout.language.grammar import content_words, coverage, is_command, spelt_out, subject_of
from ruleout.language.quantities import find_quantities
from ruleout.language.quotes import Passage, Quote, quoted
from ruleout.language.rules import ELIGIBILITY, FORBIDS, Rule, cut_noun_phrase, denies, requirements_of, rules_in
from ruleout.language.symptoms import REMEDY, symptoms_in

_DIAGNOSIS = re.compile(
    r"\b(?:faults?|problems?|wrong|caus(?:e|es|ed|ing)|issue|the matter|going on|happening|diagnos\w+|diseases?|pests?"
    r"|culprit|to blame|have I done|broken|failed|up with)\b|^why\b|^wh(?:at|ich)\b.*\b(?:is it|it is|is this"
    r"|it be|it not be"
    r"|(?:have|has) \w+ got|ruled out)\b",
    re.I,
)
_ENTITLEMENT = re.compile(
    r"^wh(?:at|ich)\b(?!.*\b(?:time|day|date|form|address)\b).*"
    r"\b(?:get|claim|apply|applies|qualify|entitled|eligible|available|(?:there|is|right|best|open"
    r"|available) (?:for|to)"
    r"|have|join|choose|suits?|fits?)"
    r"(?: (?:for|to|back|me|us|here|now|today|in|my|our|this|case|situation|them|him|her))*\W*$",
    re.I,
)
_RULES_OUT = re.compile(r"\b(?:rul(?:ed?|es) (?:\w+ )?out|exclude[ds]?|eliminated?)\b", re.I)
_OBLIGES = re.compile(r"\b(?:must|needs?|ha(?:ve|s) to|required?|mandatory|should)\b", re.I)
_NEGATIVE_COLUMN = re.compile(r"\b(?:not|cannot|can['’]t|exclu\w+|except\w*|unless|ineligible)\b", re.I)
_BENEFIT_COLUMN = re.compile(
    r"\b(?:amount|apr|rate|interest|term|award|you (?:get|receive)|value|pays?|benefit|price|cost|fee|discount"
    r"|covers|offers?|for what)\b",
    re.I,
)
_NO_CONDITION = re.compile(
    r"\W*(?:any(?: \w+)?|none|n/?a|no (?:limit|minimum|maximum|requirement)|not (?:required|needed))?\W*", re.I
)
ABOUT_A_SUBJECT = content_words(
    "eligible qualify entitled apply claim receive given allowed join use take money help rule excluded barred right "
    "fault problem cause wrong likely think possible today now"
)
"""The words of a question that asks no more than whether a scheme applies, or a fault is the one."""
_BEARS_ON = 0.5


def asks_which_case(question: str) -> bool:
    """ "What is the fault?" or "Which grant can I get?", and not "Which form do I sign?"."""
    asked = split_message(question)[1] or question
    return bool(_DIAGNOSIS.search(asked) or _ENTITLEMENT.search(asked))


def asks_for_a_diagnosis(question: str) -> bool:
    return bool(_DIAGNOSIS.search(split_message(question)[1] or question))


def asks_what_one_may_do(asked: str) -> bool:
    """ "Can I book the hall?", and not "Is it the fuse?" or "Can I rule out the fuse?"."""
    about_a_person = re.match(
        r"(?:can|could|may|will|would|should|must|do|does) (?:I|we|he|she|they|you)\b", asked, re.I
    )
    return bool(about_a_person) and not _RULES_OUT.search(asked) and not re.search(r"\b(?:think|have|be)\b", asked)


def asks_for_the_excluded(question: str) -> bool:
    """ "Which of these is ruled out?" and "Which can I not get?"."""
    asked = spelt_out(split_message(question)[1])
    return bool(_RULES_OUT.search(asked) or re.match(rf"wh.*\b(?:{AUXILIARY})(?: I| we| it)? not\b", asked, re.I))


def asks_in_the_negative(question: str) -> bool:
    """ "Am I barred?" and "Is it true that I can't?". Yes to "Can't I apply?" still means that I can."""
    asked = re.split(r"\b(?:if|when|while|because|even|with|although)\b", spelt_out(split_message(question)[1]))[0]
    return denies(re.sub(rf"^(?:{AUXILIARY}) not\b", "", _RULES_OUT.sub("excluded", asked), flags=re.I))


def sets_conditions(quotes: Sequence[Quote]) -> bool:
    """Whether the text says who qualifies, as opposed to describing a fault."""
    text = " ".join(map(quoted, quotes))
    headers = " ".join(header for block in blocks_in(quotes) for header, _ in block.cells)
    return bool(
        ELIGIBILITY.search(f"{text} {headers}")
        or re.search(r"\bmust\b|\bwho can\b|\b(?:needed|required)\b|\bminimum\b", f"{text} {headers}", re.I)
    )


def conditions_of(name: str, quotes: Sequence[Quote], diagnosis: bool, question: str = "") -> Requirements:
    """What must hold for a fault to be the one, or a scheme to apply. Without a name, for what the question asks."""
    blocks = blocks_in(quotes)
    if diagnosis:
        return symptoms_in(name, blocks)
    in_rows = [_cell(h, cell, block) for block in blocks if name for h, cell in block.cells if cell != name]
    rules = [_at(rule, quote) for quote in quotes for rule in rules_in([_excerpt(quote)])]
    return all_of([*in_rows, requirements_of(rules_about(question, name, rules))])


def rules_about(question: str, name: str, rules: Sequence[Rule]) -> list[Rule]:
    """Those whose effect is the thing asked about. A section also says when to phone, and what happens if you do."""
    bearings = [bearing_of(rule, question, name) for rule in rules]
    best = max(bearings, default=0.0)
    kept = [rule for rule, bearing in zip(rules, bearings, strict=True) if bearing and bearing >= min(best, _BEARS_ON)]
    if name and any(ELIGIBILITY.search(rule.effect) and rule.role == "grants" for rule in kept):
        kept = [rule for rule in kept if rule.role != "grants" or ELIGIBILITY.search(rule.effect)]
    descriptions = [rule for rule in rules if rule.role == "describes" and not is_command(quoted(rule.origin))]
    worded_as_rules = [rule for rule in kept if rule.role != "describes"]
    if name and worded_as_rules:  # "Junior rate is for those under 18" sets a condition, though it has no "must".
        worded_as_rules += [rule._replace(role="requires") for rule in kept if _says_for_whom(rule, name)]
    if (
        descriptions
        and any(rule.role == "describes" and bearing == best for rule, bearing in zip(rules, bearings, strict=True))
        and best < _BEARS_ON
    ):
        return descriptions
    return worded_as_rules or descriptions or ([] if name else list(rules))


def _says_for_whom(rule: Rule, name: str) -> bool:
    is_for = re.search(r"\b(?:is|are) for $", rule.effect) and coverage(content_words(name), content_words(rule.effect))
    limits = (q.is_limit for part in rule.conditions for condition in part for q in find_quantities(condition.text))
    return rule.role == "describes" and bool(is_for) and any(limits)


def bearing_of(rule: Rule, question: str, name: str = "") -> float:
    """From 0 to 1: how far its effect is what the question asks about. "You qualify" bears on any "Can I …?"."""
    wanted, words = content_words(name or split_message(question)[1] or question), content_words(rule.effect)
    overlap = max(coverage(wanted, words), coverage(words, wanted))
    is_general = ELIGIBILITY.search(rule.effect) or FORBIDS.search(rule.effect)
    # Under a scheme's own name, "you cannot borrow one if" is about that scheme, whatever its verb.
    if (
        name
        and (rule.role == "denies" or rule.exceptions)
        and re.match(r"(?:you|we) (?:can|may|will)\b", rule.effect, re.I)
    ):
        return max(overlap, _BEARS_ON)
    if rule.role == "requires" and not words and not name:
        # "Visitors must wear a badge" says nothing of reading email, though it stands in the same section.
        first = rule.conditions[0][0].text
        about = content_words(f"{first} {rule.origin['passage']['heading']}") & wanted
        return _BEARS_ON if about or re.match(r"(?:you|your|it|they|there)\b", first, re.I) else 0.0
    if not words or (is_general and not is_command(rule.effect) and (name or not _OBLIGES.search(question))):
        return max(overlap, _BEARS_ON)
    return overlap


def blocks_in(quotes: Sequence[Quote]) -> list[Block]:
    blocks = []
    for quote in quotes:
        passage, inside = quote["passage"], range(quote["start"], quote["end"])
        if quoted(quote).startswith("|"):
            blocks += [block for block in blocks_of(passage) if block.quote["start"] in inside]
        else:
            excerpt = _excerpt(quote)
            found = [as_list(excerpt)] if is_bare_list(excerpt) else blocks_of(excerpt)
            blocks += [block._replace(quote=_shifted(block.quote, quote)) for block in found]
    return blocks


def _excerpt(quote: Quote) -> Passage:
    return {**quote["passage"], "text": quoted(quote)}


def _shifted(inner: Quote, outer: Quote) -> Quote:
    return Quote(passage=outer["passage"], start=outer["start"] + inner["start"], end=outer["start"] + inner["end"])


def _at(rule: Rule, quote: Quote) -> Rule:
    """The rule of an excerpt, with its quotes back in the whole passage."""
    origin = _shifted(rule.origin, quote)
    conditions, exceptions = (
        [[c._replace(origin=origin) for c in one] for one in part] for part in (rule.conditions, rule.exceptions)
    )
    return rule._replace(conditions=conditions, exceptions=exceptions, origin=origin)


def _cell(header: str, cell: str, row: Block) -> Requirements:
    """A table of schemes has a column for each condition, or one for them all."""
    header = header.rstrip("?:")
    lists_them = ELIGIBILITY.search(header) or re.search(
        r"\b(?:who|conditions?|criteria|requirements?|must|if)\b", header, re.I
    )
    excludes = _NEGATIVE_COLUMN.search(header)
    # "£500 to £3,000" limits what may be asked for, where "up to £3,000" only says what is given.
    if _BENEFIT_COLUMN.search(header) and any(-math.inf < q.low < q.high < math.inf for q in find_quantities(cell)):
        return cut_clause(f"the {header.lower()} is {cell}", row.quote)
    if _NO_CONDITION.fullmatch(cell) or (
        not (lists_them or excludes) and (_BENEFIT_COLUMN.search(header) or REMEDY.search(header))
    ):
        return []
    if lists_them and re.search(r"\b(?:who|whose|anyone)\b", cell, re.I):
        return cut_noun_phrase(spelt_out(cell), row.quote)
    if lists_them or excludes:
        items = [Item(part, []) for part in re.split(r"; |(?<=\.) ", spelt_out(cell))]
        conditions = cut_list("", items, row.quote, "any" if excludes else "all")
        return negation(conditions) if excludes else conditions
    if cell.lower() in ("yes", "no", "required"):
        needed = re.search(r"\b(?:required|needed)\b", header, re.I)
        conditions = cut_clause(re.sub(r" (?:required|needed)\b", "", header), row.quote)
        return conditions if cell.lower() != "no" else [] if needed else negation(conditions)
    bound = re.search(r"\b(?:(min(?:imum)?)|max(?:imum)?|limit|cap)\b\.? ?", header, re.I)
    if bound and not any(quantity.is_limit for quantity in find_quantities(cell)):
        header, cell = header.replace(bound[0], "").strip(), f"{'at least' if bound[1] else 'at most'} {cell}"
    return cut_clause(cell if subject_of(cell) else f"your {header.lower()} is {cell[0].lower()}{cell[1:]}", row.quote)
