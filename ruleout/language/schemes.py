"""Reads what it takes to qualify for a named scheme, from its prose, its labelled parts or its row of a table.

Under a scheme's name, every condition is taken to be one of its own unless it is plainly about procedure. One that
was left out would turn a No into a Yes, where one too many only costs a question.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from ruleout.language.blocks import Block, Item, blocks_in, inline_list, last_heading
from ruleout.language.conditions import Requirements, agreeing, all_of, any_of, cut_clause, cut_list, distinct, negation
from ruleout.language.grammar import content_words, is_command, opens_with_verb, spelt_out, subject_of
from ruleout.language.lexicon import can_be_a_noun, is_a_person, is_plural, singular
from ruleout.language.phrases import RELATIVE, cut_noun_phrase, is_narrowed, split_subject
from ruleout.language.quantities import find_quantities
from ruleout.language.quotes import Quote, quoted
from ruleout.language.rules import ELIGIBILITY, Rule, denies, in_plain_form, read_rule, requirements_of
from ruleout.language.sentences import sentences

Part = Literal["requires", "denies", "other"]

_LABEL = re.compile(r"([\w '’?-]{3,30}): ")
_LEADS_IN = re.compile(r"\b(?:must|if|need|when)\b|\w who(?: are| have)?$")
_EXCLUDING = re.compile(r"\b(?:not|cannot|exclu\w+|except\w*|unless|ineligible)\b", re.I)
_REQUIRING = re.compile(r"\b(?:who|conditions?|criteria|requirements?|restrictions?|must|if)\b", re.I)
_OTHER = re.compile(
    r"\b(?:amount|apr|rate|interest|term|award|you (?:will )?(?:get|receive)|value|pays?|benefit|price|cost|fee"
    r"|discount|covers|offers?|for what|how|where|notes?|length|duration|valid|time|contact|code|ref|form|description"
    r"|purpose)\b",
    re.I,
)
_NO_CONDITION = re.compile(
    r"\W*(?:any(?: \w+)?|none|n/?a|no (?:limit|minimum|maximum|requirement)s?|not (?:required|needed))?\W*", re.I
)
_PROCEDURE = re.compile(
    r"\b(?:contact|call|phone|e-?mail|let us know|tell|write to|appeal|ask|reply|respond|remind|repay|pay (?:it )?back"
    r"|advise|explain|process|review)\b",
    re.I,
)
_FOR_ALL = re.compile(
    r"\b(?:all|any|each|none|neither) of (?:the|these|them|our)\b|^The(?:se)? \w+s (?:below |above "
    r"|here )?are (?:only )?for\b|"
    r"\b(?:all|any|every|each|no|none|neither|both|whichever)\b(?: (?:of|the|these|our|\w+ of))*(?: \w+)? "
    r"(?:applica|claim|scheme|type|kind|class|section|benefit|award|grant|permit|loan|program|discount|pass|fare|case"
    r"|offer|plan|licen[cs]e|option|membership|visa|fund|rebate|refund|leave"
    r"|person|one\b|above|below|following|these|them)",
    re.I,
)
_GENERAL_HEADING = re.compile(r"\b(?:general|all|every)\b", re.I)
_PAYS = re.compile(
    r"\b(?:we|the [A-Z]\w+) (?:will|can|may|shall)(?: not)? (?:\w+ly )?"
    r"(?:pay|refund|repay|reimburse|contribute|lend|replace|repair|cover|waive)\b",
    re.I,
)
_BENEFICIARY = re.compile(
    r"\b(?:of|for|on|to|from|by|towards|down|pay|fund|accept|cover|support|help|refuse|reject|consider) "
    r"((?!the person )(?:an? |any )?(?:[a-z-]+ ){1,2}(?:that|which|who|whose) .+"
    r"|(?:people|anyone|those) \w+ing .+)"
)
_ONLY = re.compile(
    r"\b(?:applies|available|valid|payable|paid|given|offered|open) "
    r"(?:only (?:to|for) ([^,;]+)|only ((?:on|in|at|during) [^,;]+)|((?:on|in|at|during) [^,;]+?) only\b)"
)
_NOT_ON = re.compile(
    r"\bnot (?:be )?(?:available|valid|offered|given|used|apply) ((?:on|at|during|before|after) [^,;]+)$"
)
_AN_AMOUNT = re.compile(r"^(?:Up to|\W?\d)|^(?:[\w-]+ ){1,3}of (?:up to )?[£$€]")
_CONDITIONAL = re.compile(r"\b(?:if|unless|when|provided)\b", re.I)
_MAY_NOT = re.compile(
    r"((?:the|your) [\w ]+?) (?:can|may|must) not (be (?!.* (?:if|unless|when|where) |granted|paid|given).+)", re.I
)
_SAYS_FOR_WHOM = re.compile(
    r"\b(?:who can|for anyone|free if|save \S+ (?:if|when)|who it is for|is for|provided (?:that|you)|(?:as"
    r"|so) long as)\b|\b(?:[Yy]ou may|we will) (?!see"
    r"|notice|find|hear)\w+ [^.]* (?:if|where)\b(?! necessary)",
    re.I,
)
_DEMANDS = re.compile(r"\b(?:must|shall|(?<!if )(?<!as )(?:needed|required)|minimum)\b", re.I)
_NO_ENTITLEMENT = re.compile(r"\b(?:get|have) (?:online|into|in|out|on|through|worse|hot|stuck|\w+ed|\w+en)\b")
_SECOND_RULE = re.compile(
    r", and (?=is (?:only )?(?:open|available) to)|"
    r"(?:,? (?:and|but)|;|, so) (?=(?:you|we|the [a-z]+) (?:can not|must|may not|will not|need)\b)|, so (?=if |any"
    r"|you can)"
    r"|, and (?=[\w -]{3,30} (?:is|are)(?: also| not)? (?:required|excluded|eligible)$|all of them)"
)
_SCHEME = re.compile(
    r"\w (?:grant|allowance|award|benefit|bursary|credit|discount|exemption|fund|licen[cs]e|loan|membership|pass"
    r"|payment"
    r"|fare|tariff|concession|assistance|advance|pension|permit|rebate|reduction|refund|relief|scheme|scholarship|transfer|subsidy|visa|voucher|waiver|warranty)$",
    re.I,
)
_RELIEF = re.compile(
    r"(?<!not )\bexempt\b|^[Yy]ou \w+ not (?:have to |need to )?(?:pay|be charged)\b|\bis no (?:charge|fee)\b"
)
_REASSURES = re.compile(
    r"\bnot (?:matter|affect|be excluded|excluded|barred|disqualified)\b|\b(?:can|may|will) still\b"
)
_DEADLINE = re.compile(r"(?:You|[A-Z]\w+s) (?:can|may) (?:be )?(?:return|cancel|exchang|claim|apply|send)")
_ANOTHER_WAY = re.compile(r"\b(?:also|alternatively|otherwise|instead|too)\b", re.I)


def is_a_scheme(name: str) -> bool:
    """Whether its name alone says that it is something to qualify for."""
    return bool(_SCHEME.search(name))


def offers_something(quotes: Sequence[Quote]) -> bool:
    """Whether the text speaks of qualifying for something, or of paying it."""
    text = _NO_ENTITLEMENT.sub("", _wording(quotes))
    return bool(ELIGIBILITY.search(text) or _PAYS.search(text) or _SAYS_FOR_WHOM.search(text))


def sets_conditions(quotes: Sequence[Quote]) -> bool:
    """Whether the text says who qualifies, as opposed to describing a fault."""
    return offers_something(quotes) or bool(_DEMANDS.search(_wording(quotes)))


def _wording(quotes: Sequence[Quote]) -> str:
    """With their headings and column headers, and without the questions of a FAQ."""
    headers = [header for block in blocks_in(quotes) for header, _ in block.cells]
    stated = [text for quote in quotes for text in (*sentences(quoted(quote)), last_heading(quote["passage"]))]
    return spelt_out(" ".join([*(text for text in stated if not text.endswith("?")), *headers]))


def applies_to_all(block: Block, introduces: bool) -> bool:
    """Whether a sentence outside the schemes sets a condition for each: it says so, or it `introduces` them."""
    is_general = (
        (introduces and " should" not in block.text)
        or _FOR_ALL.search(block.text)
        or _GENERAL_HEADING.search(last_heading(block.quote["passage"]))
    )
    return (
        bool(is_general)
        and not block.cells
        and any(rule.role in ("requires", "denies") for rule in _in_block(block, None))
    )


def scheme_conditions(name: str, quotes: Sequence[Quote]) -> Requirements:
    rules: list[Rule] = []
    part: Part | None = None
    passage = None
    for block in blocks_in(quotes):
        if block.cells:
            rules += [rule for header, cell in block.cells if cell != name for rule in _in_cell(header, cell, block)]
            continue
        if block.quote["passage"] != passage:
            passage, heading = block.quote["passage"], last_heading(block.quote["passage"])
            part = None if name.lower() in heading.lower() else _part_under(heading)
        label = _LABEL.match(f"{block.text} ")
        if label and not _LEADS_IN.search(label[1]) and (labelled := _part_under(label[1])):
            part, block = labelled, block._replace(text=block.text[label.end() :])
        found = list(_in_block(block._replace(text="") if block.text == heading else block, part))
        stated = (
            [block._replace(text=text) for item in block.items for text in sentences(item.text)]
            if block.text == heading and part is None
            else [block]
        )
        rules += [*found, *(rule for one in stated if part != "other" for rule in _limits_left(one, found))]
    return distinct(requirements_of(_as_one_scheme(list(_with_named_exceptions(name, rules)))))


def _with_named_exceptions(name: str, rules: Sequence[Rule]) -> Iterator[Rule]:
    """ "None is valid at Christmas, apart from the Boat Grant" spares that scheme, and binds the others outright."""
    for rule in rules:
        named = [c for one in rule.exceptions for c in one if re.match(r"the (?:[A-Z][\w'’-]+ ?){2,}", c.text)]
        if not any(name.lower() in c.text.lower() for c in named):
            yield rule._replace(exceptions=[]) if named and _FOR_ALL.search(quoted(rule.origin)) else rule


def _limits_left(block: Block, found: Sequence[Rule]) -> Iterator[Rule]:
    """However its sentence is worded, an age or a threshold is a condition: "any dog aged ten or over"."""
    text = in_plain_form(block.text)
    read = " ".join(c.text for rule in found for one in rule.conditions + rule.exceptions for c in one)
    if (
        _PROCEDURE.search(text)
        or _REASSURES.search(text)
        or re.match(r"(?:We|Most|Payments?|Decisions?) (?!will|can)", text)
    ):
        return
    for limit in find_quantities(text):
        words = text[limit.start : limit.end]
        is_a_threshold = limit.is_limit and not re.match(r"up to|within|by|until|from", words, re.I)
        thing = re.search(r"(\w+) (?:aged |of |is |are )?$", text[: limit.start])
        if _DEADLINE.match(text) and words.lower().startswith("within") and words not in read:
            yield Rule("", "requires", cut_clause(f"you claim {words}", block.quote), [], block.quote)
        is_a_term = re.search(r"\b(?:paid|repaid|pay|spread|split|payable)(?: back| off)? $", text[: limit.start])
        if is_a_term or not is_a_threshold or words in read:
            continue
        if thing and can_be_a_noun(thing[1]) and content_words(thing[1]):
            owner = "you" if is_a_person(thing[1]) else f"the {singular(thing[1])}"
            aged, rate = "aged " * ("aged" in thing[0]), f" a {limit.per}" if limit.per else ""
            conditions = cut_clause(agreeing(owner, f"be {aged}{words}{rate}"), block.quote)
            yield Rule("", "denies" if denies(text) else "requires", conditions, [], block.quote)


def _part_under(label: str) -> Part | None:
    label = spelt_out(label)
    if _EXCLUDING.search(label):
        return "denies"
    if ELIGIBILITY.search(label) or _REQUIRING.search(label):
        return "requires"
    return "other" if _OTHER.search(label) else None


def _in_block(block: Block, part: Part | None) -> Iterator[Rule]:
    text, origin = re.sub(r", which [^,]+$", "", in_plain_form(block.text)), block.quote
    if not text or _NO_CONDITION.fullmatch(text):
        yield from _in_list(block, part)
    elif (joint := _SECOND_RULE.search(text)) and not _CONDITIONAL.search(text, 0, joint.start()):
        yield from _in_block(Block(origin, text[: joint.start()], [], []), part)
        yield from _in_block(block._replace(text=text[joint.end() :]), part)
    elif spared := re.fullmatch(r"The (?:one|only|sole) exceptions? (?:is|are) (.+?), who can not .*", text):
        yield Rule("", "denies", cut_noun_phrase(spared[1], origin), [], origin)
    elif barred := _MAY_NOT.fullmatch(text):
        yield Rule("", "denies", cut_clause(agreeing(barred[1], barred[2]), origin), [], origin)
    elif block.items and not _leads_into_its_items(text, block.items):
        yield from _in_block(Block(origin, text, [], []), None)
        yield from _in_list(block, part)
    else:
        rule = read_rule(block)
        is_worded = rule is not None and rule.role != "describes"
        implied = [] if block.items else list(_implied(rule.effect if rule and is_worded else text, origin, part))
        yield from implied
        if rule and is_worded:
            yield from _for_the_scheme(rule)
        elif (part == "requires" or part == "denies") and not text.endswith("?") and not _is_no_condition(text):
            yield from [] if implied else [Rule("", part, _bare(text, block), [], origin)]
        elif rule and not implied:
            yield rule


def _for_the_scheme(rule: Rule) -> Iterator[Rule]:
    """What a rule means for getting the scheme, if anything."""
    duty = read_rule(Block(rule.origin, rule.effect, [], [])) if re.search(r"\w (?:must|need)\b", rule.effect) else None
    if _RELIEF.search(rule.effect):
        yield rule._replace(role="grants")
    elif _REASSURES.search(rule.effect) or _is_procedure(rule):
        return
    elif rule.role == "grants" and duty and duty.role == "requires":
        # "If you are under 18, you must have consent" asks nothing of an adult.
        yield duty._replace(conditions=any_of([negation(rule.conditions), duty.conditions]))
    else:
        yield rule


def _leads_into_its_items(text: str, items: Sequence[Item]) -> bool:
    """Under "Swap homes with another tenant" stand whole rules, each to be read alone."""
    are_rules = any(re.search(r"\b(?:must|if|eligible|excluded)\b", item.text) for item in items)
    if text.endswith(":"):
        return True
    is_open = re.search(r"\b(?:if|when|where|unless|must|who|following|these|need to)\b", text[-40:])
    return bool(is_open or ELIGIBILITY.search(text) or _REQUIRING.search(text)) or not are_rules


def _implied(text: str, origin: Quote, part: Part | None) -> Iterator[Rule]:
    """The conditions of a clause with no "if" or "must": whom or what it picks out, and what it is "only" for."""
    parts, text = split_subject(text), re.sub(r"\b(?:is|are) for ([^,;]+) only\b", r"is open only to \1", text)
    if (barred := _NOT_ON.search(text)) and not _CONDITIONAL.search(text):
        yield Rule("", "denies", cut_clause(f"it is {barred[1]}", origin), [], origin)
        return
    if only := _ONLY.search(text):
        phrase = only[2] or only[3]
        found = cut_noun_phrase(only[1], origin) if only[1] else cut_clause(f"it is {phrase}", origin)
        yield Rule("", "requires", found, [], origin)
    elif parts and not is_command(text) and _picks_out(*parts):
        is_barred = (denies(parts[1]) and not _RELIEF.search(parts[1])) or parts[0].startswith("No ")
        yield Rule(parts[1], "denies" if is_barred else "requires", cut_noun_phrase(parts[0], origin), [], origin)
    elif (
        not parts
        and re.match(r"(?:[\w-]+ ){1,2}who(?:se)? ", text)
        and is_a_person(RELATIVE.split(text)[0].split()[-1])
    ):
        yield Rule("", "denies" if part == "denies" else "requires", cut_noun_phrase(text, origin), [], origin)
        return
    if not only and (whom := _BENEFICIARY.search(text, len(parts[0]) if parts else 0)):
        effect = text[: whom.start(1)]
        if not is_command(effect) and (denies(effect) or _PAYS.search(effect) or re.search(" who(?:se)? ", whom[1])):
            yield Rule(effect, "denies" if denies(effect) else "requires", cut_noun_phrase(whom[1], origin), [], origin)


def _picks_out(subject: str, predicate: str) -> bool:
    is_refused = re.match(r"(?:can|may|will) not be \w+ed$", predicate) and is_plural(subject.rpartition(" ")[2])
    first = predicate.partition(" and ")[0]
    decides = ELIGIBILITY.search(predicate) or denies(first)
    is_a_remark = re.match(r"(?:is|are|was|were|has|have|must|should)\b", predicate) and not decides
    return bool(is_refused) or (is_narrowed(subject) and not is_a_remark and not _AN_AMOUNT.search(subject))


def _in_list(block: Block, part: Part | None) -> Iterator[Rule]:
    """A list with no lead-in of its own."""
    if part == "requires" and any(re.search(r"\bor$", item.text) for item in block.items):
        yield Rule("", "requires", cut_list("", block.items, block.quote, "any"), [], block.quote)
        return
    for item in block.items:
        *before, last = sentences(item.text) or [""]
        for text, items in [*map(inline_list, before), (last, item.items) if item.items else inline_list(last)]:
            yield from _in_block(Block(block.quote, text, items, []), part)


def _is_no_condition(text: str) -> bool:
    """ "Hold a permit" is a condition under "Eligibility", and "Call us" is not."""
    return bool(re.match(r"Th(?:ese|is|ey) ", text)) or (
        is_command(text) and not re.match(r"(?:be|have|hold|own|live|work|earn|receive|get|agree)\b", text, re.I)
    )


def _bare(text: str, block: Block) -> Requirements:
    """A condition that only its label or its column marks as one."""
    if block.items:
        return cut_list(text, block.items, block.quote, "all")
    text = re.sub(r"(?<=s) only$", "", text)
    if len(parts := re.split(r", on showing ", text)) == 2:
        return all_of([_bare(parts[0], block), cut_clause(f"you have {parts[1]}", block.quote)])
    relative = RELATIVE.search(text)
    if subject_of(text[: relative.start()] if relative else text) and not re.match(r"\w+s \w+(?:ed|ing) ", text):
        return cut_clause(text, block.quote)
    if opens_with_verb(text):
        return cut_list("you", [Item(text, [])], block.quote, "all")
    return cut_noun_phrase(text, block.quote)


def _is_procedure(rule: Rule) -> bool:
    """Or is about conduct, such as "Tyres must not be burned"."""
    sentence = quoted(rule.origin)
    if "\n" not in sentence and re.search(r"(?<![Yy]ou) must not be \w+ed\b", sentence):
        return not ELIGIBILITY.search(sentence)
    if (
        rule.role == "grants"
        and "\n" not in sentence
        and " while you " in sentence
        and not ELIGIBILITY.search(sentence)
    ):
        return True
    if re.search(
        r"\b(?:not have to|no need|need not|not required|sorry that)\b|^When the \w+ \w+,", spelt_out(sentence)
    ):
        return True
    if rule.role == "requires":
        return bool(re.search(r"\b(?:made|sent|submitted) (?:in writing|online|by post)", rule.conditions[0][0].text))
    if re.match(r"you (?:will )?pay (?:the difference|for|extra|more)\b", rule.effect):
        return True
    is_an_offer = ELIGIBILITY.search(rule.effect) or re.search(r"^(?:Get|Save)\b|\b(?:free|refund|off)\b", rule.effect)
    is_an_instruction = is_command(rule.effect) and not is_an_offer
    return is_an_instruction or bool(_PROCEDURE.search(rule.effect) and rule.role != "denies")


def _as_one_scheme(rules: list[Rule]) -> list[Rule]:
    """Two sentences that grant it are both needed, unless they are worded as two ways to qualify."""

    def has_a_limit(rule: Rule) -> bool:
        return any(q.is_limit for part in rule.conditions for c in part for q in find_quantities(c.text))

    grants = [rule for rule in rules if rule.role == "grants"]
    if any(ELIGIBILITY.search(rule.effect) for rule in grants):
        grants = [rule for rule in grants if ELIGIBILITY.search(rule.effect) or has_a_limit(rule) or rule.exceptions]
    ways = [
        rule
        for rule in grants
        if _ANOTHER_WAY.search(rule.effect) or content_words(rule.effect) == content_words(grants[0].effect)
    ]
    # "Junior rate is for those under 18" sets a condition, though it has no "must".
    says_for_whom = [
        rule
        for rule in rules
        if rule.role == "describes" and (has_a_limit(rule) or RELATIVE.search(quoted(rule.origin)))
        if re.search(r"\b(?:is|are)(?: only)? for $", rule.effect)
    ]
    kept = [
        rule._replace(role="requires") if rule in grants + says_for_whom and rule not in ways else rule
        for rule in rules
        if rule in grants + says_for_whom or rule.role in ("requires", "denies")
    ]
    return kept or rules


def _in_cell(header: str, cell: str, row: Block) -> Iterator[Rule]:
    """A table of schemes has a column for each condition, or one for them all."""
    header, part = header.rstrip("?:"), _part_under(header)
    if _NO_CONDITION.fullmatch(cell):
        return
    if part in ("requires", "denies") and cell.lower() not in ("yes", "no"):
        for text in (text for sentence in sentences(cell) for text in sentence.split("; ")):
            yield from _in_block(Block(row.quote, text, [], []), part)
    # "£500 to £3,000" limits what may be asked for, where "up to £3,000" only says what is given.
    elif part != "other" or any(-math.inf < q.low < q.high < math.inf for q in find_quantities(cell)):
        yield Rule("", "requires", _column(header, cell, row.quote), [], row.quote)


def _column(header: str, cell: str, origin: Quote) -> Requirements:
    if cell.lower() in ("yes", "no", "required"):
        needed = re.search(r"\b(?:required|needed)\b", header, re.I)
        conditions = cut_clause(re.sub(r" (?:required|needed|allowed|accepted)\b", "", header), origin)
        if re.search(r"\b(?:allowed|accepted|included)\b", header, re.I):
            return negation(conditions) if cell.lower() == "no" else []
        return conditions if cell.lower() != "no" else [] if needed else negation(conditions)
    bound = re.search(r"\b(?:(min(?:imum)?)|max(?:imum)?|limit|cap)\b\.? ?", header, re.I)
    if bound and not any(quantity.is_limit for quantity in find_quantities(cell)):
        header, cell = header.replace(bound[0], "").strip(), f"{'at least' if bound[1] else 'at most'} {cell}"
    owner, header = "the" if _OTHER.search(header) else "your", re.sub(r" (?:required|needed)\b", "", header.lower())
    return cut_clause(cell if subject_of(cell) else f"{owner} {header} is {cell[0].lower()}{cell[1:]}", origin)
