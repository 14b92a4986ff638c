"""Reads the sentences that set conditions: what each grants, requires or denies, and when."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from ruleout.language.asking import AUXILIARY
from ruleout.language.blocks import Block, as_list, blocks_of, is_bare_list
from ruleout.language.conditions import (
    Joint,
    Requirements,
    agreeing,
    all_of,
    any_of,
    cut_clause,
    cut_enumeration,
    cut_list,
    negation,
)
from ruleout.language.grammar import opens_with_verb, spelt_out, subject_of
from ruleout.language.lexicon import is_a_person, is_mostly_a_verb, verb_form
from ruleout.language.phrases import RELATIVE, cut_noun_phrase, split_subject
from ruleout.language.quotes import Passage, Quote
from ruleout.language.slots import filled, has_a_blank, slot_in

ELIGIBILITY = re.compile(
    r"\b(?:(?:in)?eligib\w+|(?:dis)?qualif(?:y|ies|ied)|entitle\w*|payable|available|open to|awarded|granted|excluded"
    r"|(?:can|may|could|will|able to)(?: not| only| also| still)* (?:get|apply|claim|request|receive|have|join|use|take"
    r"|be (?:given|paid)))\b",
    re.I,
)
FORBIDS = re.compile(
    r"\b(?:banned|barred|prohibited|forbidden|ineligible|disqualified|excluded|exempt|ruled out|illegal|unable"
    r"|(?:is|are|be|becomes?|am I)(?: \w+ly| not)? (?:void|invalid|unavailable|refused|rejected|declined|denied"
    r"|forfeited"
    r"|withdrawn|revoked|lost|turned down|out(?= if|$))"
    r"|(?:will|may|shall|to|we|you|I) (?:refuse|reject|decline|lose|forfeit|turn down|withdraw|revoke)"
    r"|is your(?: own)? responsibility|(?:stops?|ends?|lapses?|expires?|fails?)$)\b",
    re.I,
)
OBLIGES = re.compile(r"\b(?:must|needs?|ha(?:ve|s) to|required?|mandatory|should)\b", re.I)
_NEGATED = re.compile(
    r"(?:no|none|nobody|nothing|neither|not|never)\b(?!-)|\w+ (?:will )?(?:get|receive)s? (?:no|nothing)\b(?!-)"
    rf"|(?:(?!\b(?:{AUXILIARY})\b| (?:I|that|which) ).)*\b(?:{AUXILIARY})(?: \w+ly| I| we)? (?:not|never|no)\b(?!-)",
    re.I,
)
_IF = re.compile(
    r"(?<!even )(?<!ask )(?<!check )(?<!see )(?<!find out )(?<!work out )(?<!know )(?<!except )(?<!as )(?<!not )"
    r"(?<!tell us )"
    r"\b(?:(?:only )?(?:if|(?:when|where|while)(?! \w+ing\b))|provided(?: that|(?= (?:your?|the|they|it)\b))"
    r"|once(?= (?:your?|the|it)\b)|providing|(?:as|so) long as"
    r"|on condition that)\b:? ?",
    re.I,
)
_UNLESS = re.compile(
    r",? ?\(?\b(?:unless|except(?: if| when| where| for)?|but not(?: if)?|excluding|other than|apart from)\b:? ?", re.I
)
_MUST = re.compile(
    r"(?<! not)(?<! no)(?: will| would)?(?: also)? (?:must|shall|needs? to|ha(?:ve|s) to|(?:is|are) required to"
    r"|should)\b(?: also\b)?(?! turn down| refuse| decline)",
    re.I,
)
_PURPOSE = re.compile(
    r"(?:in order )?(?:to|for) ([^,]+(?=, [^,]+$)|.+?),? "
    r"(?=(?<=, )|(?:you|your|they|the \w+|an? \w+|\w+s(?: and \w+s)?|\w+)$)",
    re.I,
)
_PREDICATE = re.compile(
    r",? (?:(?:is|are|will|would|shall|do|does)(?: not| also| only| be| generally| automatically)* "
    r"(?:(?:in)?eligible|entitled|exempt|considered|banned|barred|prohibited|allowed|permitted|covered|excluded|given"
    r"|qualify|get|receive|required|paid|accepted|able)|(?:can|may|could)(?! include)|shall|qualif(?:y|ies))\b",
    re.I,
)
_FOR_WHOM = re.compile(
    r"\b(?:(?:available|open|payable|granted|given|paid|awarded|offered|limited|restricted|reserved|intended|designed"
    r"|issued|valid|eligible|qualify|is|are)(?: only)? (?:to|for)|applies to|does not apply to)(?: only)? ",
    re.I,
)
_TO_WHOM = re.compile(
    r"\b(?:to|for) (?=(?:anyone|anybody|people|those|(?:an? )?[a-z]+) (?:who|whose|aged|(?:of|under|over) \d))", re.I
)
_INCLUDES = re.compile(r"\b(?:includ(?:es?|ing)|involves?|covers?|used for|such as|like)(?: things like)?:? ", re.I)
_HELPS = re.compile(
    r"\b(?:helps?|assists?|supports?|serves?) |\b(?:provides?|offers?|gives?|makes?) (?:.+? (?:to|for) )?", re.I
)
_ALLOWS = re.compile(r" (?:allows?|lets?|enables?|entitles?) ", re.I)
_OPENING = re.compile(
    r"(?:(?:(?:as(?! long| soon| an? )|since|because|in (?:thanks|recognition)) [^,]+(?=, (?:we|the \w+) )"
    r"|\d+(?:\.\d+)+\.?(?= [A-Z])|however|also|but|and|please (?:note|keep in mind)(?: that)?|note|in general"
    r"|generally|in (?:every|each|either) case|in (?:all|both) cases|unfortunately|sadly|(?:we are )?sorry|finally"
    r"|yes(?=,)|A(?=:))[,:]? )+",
    re.I,
)
_ASIDE = re.compile(
    r", (?:although|though|as(?! long| well| soon)|since|because|so(?! long| any| you (?:must|have|need|can))) .*"
)
_AS_MUST: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(r"^[Mm]ust "), "you must "),
    (
        re.compile(r"^(?![Nn]o )([^,]{3,80}?) (?:is|are) (?:also )?(?:required|needed|essential)$"),
        lambda m: f"you must have {m[1][0].lower()}{m[1][1:]}",
    ),
    (re.compile(r".*\b(?:requires?|ask(?: is)?|insist) that (you|(?:your|the) \w+) (?:must )?"), r"\1 must "),
    (re.compile(r".*\b(?:conditional (?:up)?on|subject to) (you|(?:your|the) \w+) (?=\w+ing\b)"), r"\1 must be "),
    (
        re.compile(
            r"\b(?:[Yy]ou|[Ww]e|^(?:Applicant|\w+er)s(?!.* to ))(?: will)?(?: also)? (?:need|require) (?!to\b|not |you "
            r"|the following)"
        ),
        "you must have ",
    ),
]
_MAIN_CLAUSE = re.compile(r"(?:you|they|we) (?:can|may|will|shall|qualify)\b")
_NONE_FOR = re.compile(
    r"(no (?:[\w-]+ ){0,3}?[\w-]+ (?:shall|will|can|is|are)(?: be)? \w+) (?:to|for|on) ((?!.* (?:if|unless) ).+)", re.I
)
_REFUSED_WITHOUT = re.compile(
    r"^\w+(?: \w+)? without ([^,]+?) (?:is|are|will be)"
    r" (?:refused|rejected|declined|turned (?:down|away)|not accepted)$"
)
_LONGEST = 600


class Rule(NamedTuple):
    """One sentence, or a list with its lead-in."""

    effect: str
    """What follows from the conditions, in the rule's words. Empty for a bare "you must"."""
    role: Literal["grants", "requires", "denies", "describes"]
    conditions: Requirements
    exceptions: Requirements
    """When these hold, the effect does not follow after all."""
    origin: Quote


def rules_in(passages: Sequence[Passage]) -> list[Rule]:
    rules = []
    for passage in passages:
        found = [rule for block in blocks_of(passage) if (rule := read_rule(block))]
        if is_bare_list(passage) and all(rule.role == "describes" for rule in found):
            found = [rule] if (rule := read_rule(as_list(passage))) else []
        rules += found
    return rules


def requirements_of(rules: Sequence[Rule]) -> Requirements:
    """What it takes for the effect to follow: one grant, every requirement, and no denial."""

    def applies(rule: Rule) -> Requirements:
        return all_of([rule.conditions, negation(rule.exceptions)])

    of_role = {
        role: [applies(rule) for rule in rules if rule.role == role] for role in ("grants", "requires", "denies")
    }
    if not any(of_role.values()):
        return any_of(map(applies, rules))
    return all_of([any_of(of_role["grants"]), *of_role["requires"], *map(negation, of_role["denies"])])


def denies(effect: str) -> bool:
    """Only the main verb's "not" counts: not one in "who do not work", nor the "nothing" of "and pay nothing"."""
    if re.search(r"\b(?:therefore|so) (?:ineligible|excluded|not eligible)\b", effect):
        return True
    if predicate := _PREDICATE.search(effect):
        subject = RELATIVE.split(effect[: predicate.start()])[0]
        effect = subject + re.split(r",? (?:and|but|so|with) |, ", effect[predicate.start() :].lstrip(","))[0]
    clauses = re.split(r" and (?=(?:you|your|the|they|it)\b)", effect)
    return any(_NEGATED.match(clause.strip()) for clause in clauses) != bool(FORBIDS.search(effect))


def in_plain_form(sentence: str) -> str:
    """Without its number, its asides and its contractions, and with "must", "not" and "unless" for their likes."""
    text = spelt_out(sentence).rstrip(" .").replace("he or she", "that person")
    text = _ASIDE.sub("", text[opening.end() :] if (opening := _OPENING.match(text)) else text)
    if (nobody := re.match(r"(?:No[ -]one|Nobody|No person) ", text)) and (parts := split_subject(text)):
        verb, _, rest = parts[1].partition(" ")
        text = f"Anyone {parts[0][nobody.end() :]} {verb} not {rest}" if parts[0][nobody.end() :] else text
    text = _REFUSED_WITHOUT.sub(r"you are refused without \1", text)
    if (limit := re.search(r" (without|until) ", text)) and denies(text[: limit.start()]):
        rest = text[limit.end() :]
        if subject_of(rest) or (limit[1] == "without" and verb_form(rest.split(" ")[0]) != "gerund"):
            text = f"{text[: limit.start()]} unless {'' if subject_of(rest) else 'you have '}{rest}"
    for wording, plain in [] if _IF.search(text) or " if " in text else _AS_MUST:
        text = wording.sub(plain, text)
    return text


def read_rule(block: Block) -> Rule | None:
    rule = (slot := slot_in(block)) and _read(block._replace(text=slot.sentence, items=[]))
    if slot and rule and has_a_blank(rule.conditions + rule.exceptions):
        return rule._replace(conditions=filled(rule.conditions, slot), exceptions=filled(rule.exceptions, slot))
    return _read(block)


def _read(block: Block) -> Rule | None:
    if (
        block.cells
        or (re.match(r"except as\b", block.text, re.I) and not block.items)
        or len(block.text) > _LONGEST
        or (block.text.endswith("?") and not block.items)
    ):
        return None
    text = in_plain_form(block.text)
    if barred := _NONE_FOR.fullmatch(text):
        return Rule(barred[1], "denies", cut_noun_phrase(barred[2], block.quote), [], block.quote)
    conditional: object = (cue := _IF.search(text)) and not cue[0].lower().startswith("while")
    # "Passengers must wear belts unless …" sets a duty with exceptions, and no condition for anything else.
    whom, is_given = _TO_WHOM.search(text), re.search(r" shall be (?:made|paid|given|granted|awarded) to ", text)
    conditional = conditional or (whom and (is_given or not _MUST.search(text, 0, whom.start())))
    conditional = conditional or (
        (block.items or " should " in text) and _UNLESS.search(text) and not _PURPOSE.match(text)
    )
    if (
        (must := _MUST.search(text))
        and not conditional
        and not (text.endswith(" and", 0, must.start()) and _PREDICATE.search(text, 0, must.start()))
        and not re.match(r"no(?:ne|body)?\b|neither", text, re.I)
        and not RELATIVE.search(text[: must.start()] if not block.items else "")
    ):
        return _requirement(text[: must.start()], text[must.end() :], block)
    exceptions: Requirements = []
    text = re.sub(r"^except as [^,]+, ", "", text, flags=re.I)
    unless = _UNLESS.search(text)
    # In "If you chose a school other than the nearest, …" the exception is part of the condition.
    if unless and not (cue and cue.start() == 0 and "," not in text[: unless.end()] and "," in text[unless.end() :]):
        text, rest = text[: unless.start()], text[unless.end() :].rstrip(")")
        if not text and "," in rest:
            rest, _, text = rest.partition(", ")
        if block.items and unless.start():
            exceptions, block = cut_list(rest, block.items, block.quote, "any"), block._replace(items=[])
        else:
            is_a_clause = subject_of(rest) or not is_a_person(rest.rpartition(" ")[2])
            exceptions = (cut_clause if is_a_clause else cut_noun_phrase)(rest, block.quote)
    effect, conditions, explicit = _conditional(text, block)
    if not conditions and not exceptions:
        return None
    if denies(effect):
        return Rule(effect, "denies", conditions, exceptions, block.quote)
    if cue and cue[0].lower().startswith("only") and ELIGIBILITY.search(effect):
        return Rule(effect, "requires", conditions, exceptions, block.quote)
    return Rule(effect, "grants" if explicit or exceptions else "describes", conditions, exceptions, block.quote)


def _requirement(before: str, after: str, block: Block) -> Rule | None:
    """ "To qualify, you must …"."""
    purpose = _PURPOSE.match(before)
    effect, subject = (purpose[1], before[purpose.end() :]) if purpose else ("", before.rpartition(", ")[2])
    subject = re.sub(r"^(?:so|and|but) |^.* (?=you$)", "", subject, flags=re.I)
    if trailing := re.search(r",? (?:in order )?to (?=be eligible|qualify|apply|claim|get|receive)(.*)", after):
        effect, after = trailing[1], after[: trailing.start()]
    if len(subject.split()) > 4 and block.items:
        effect, subject = subject, "you"
    subject = re.sub(
        r"^(?:The|Your|You|A|An)\b|^(?:Every|Each|All)\b",
        lambda m: "the" if m[0] in ("Every", "Each", "All") else m[0].lower(),
        subject,
    )
    if purpose and re.fullmatch(r"(?:the )?(?:\w+s(?: and \w+s)?|person|applicant|claimant)", subject):
        subject = "you"
    if block.items:
        conditions = cut_list(f"{subject}{after}", block.items, block.quote, "all")
    elif not purpose and re.match(r" not be \w+ed$", after):
        return Rule(f"{subject} must{after}", "denies", cut_enumeration(subject, block.quote), [], block.quote)
    else:
        # What follows ", and the" is another statement, which the "must" does not govern.
        after = re.sub(r", and (?:the|it|we(?! need| require))\b(?!.*\bmust\b).*", "", after)
        conditions = cut_clause(_without_must(f"{subject} must{after}"), block.quote)
    return Rule(effect, "requires", conditions, [], block.quote) if conditions else None


def _without_must(text: str) -> str:
    """What holds once the duty is met: "you are 18 and your car is taxed"."""
    clauses = re.split(r"(,? (?:and|or) )(?=(?:you|your|the|it|they)\b(?:(?! and | or ).)*? must\b)", text)
    parts = (re.split(r" must(?: also)? ", clause) for clause in clauses)
    return "".join(agreeing(subject, " ".join(rest)) if rest else subject for subject, *rest in parts)


def _conditional(text: str, block: Block) -> tuple[str, Requirements, bool]:
    """The effect, its conditions, and whether the sentence is worded as a rule."""
    origin, cue = block.quote, _IF.search(text)
    lists_the_subjects = block.items and re.search(
        r"\b(?:following|these)\b", text[: cue.start()] if cue else text, re.I
    )
    if block.items and (cue is None or lists_the_subjects):
        whom = _TO_WHOM.search(text)
        head = cut_noun_phrase(RELATIVE.split(text[whom.end() :])[0], origin) if whom else []
        return f"{text} available" if whom else text, all_of([head, _listed(text, block)]), True
    predicate = _PREDICATE.search(text)
    if cue is None or (
        not block.items and predicate and RELATIVE.search(text, 0, cue.start()) and cue.end() < predicate.start()
    ):
        return _unconditional(text, origin)
    effect, clause = text[: cue.start()].rstrip(" ,("), text[cue.end() :]
    if not effect:
        clause, effect = _condition_first(clause)
    further: Requirements = []
    if cue.start() == 0 and not block.items and (second := _IF.search(effect)):
        effect, further = effect[: second.start()].rstrip(" ,"), cut_clause(effect[second.end() :], origin)
    elif (
        (must := _MUST.search(effect))
        and (also := _requirement(effect[: must.start()], effect[must.end() :], block._replace(items=[])))
        and also.effect
    ):
        effect, further = also.effect, also.conditions
    if block.items and cue.start() == 0 and (second := _IF.search(effect)) and not effect[second.end() :].strip():
        listed = cut_list("", block.items, origin, "any" if denies(effect) else "all")
        return effect[: second.start()].rstrip(" ,"), all_of([cut_clause(clause, origin), listed]), True
    if block.items and effect and cue.start() == 0 and not re.search(r"\b(?:following|these)\b", clause):
        return effect, all_of([cut_clause(clause, origin), _listed(effect, block)]), True
    if block.items and (
        reasons := re.fullmatch(r"(.+?),? (?:for|in) ((?:any |one )+of (?:these|the following)\b.*)", clause)
    ):
        return effect, all_of([cut_clause(reasons[1], origin), cut_list(reasons[2], block.items, origin, "any")]), True
    if block.items:
        return effect, cut_list(clause, block.items, origin, _joint_of(clause, effect, block)), True
    if opens_with_verb(clause) and not subject_of(clause):
        clause = f"it is {clause}"
    return (
        effect,
        all_of([_subject_conditions(effect, origin, relative_only=True), cut_clause(clause, origin), further]),
        True,
    )


def _condition_first(text: str) -> tuple[str, str]:
    """Parts "you are ill, you may stay at home" at the comma, or the "you", that opens the main clause."""
    joints = [
        *re.finditer(r", (?:then )?| then ", text),
        *re.finditer(r" (?=(?:you|they|we) (?:can|may|will|must|should|qualify|need|are|have|do)\b)", text),
    ]
    main = [
        j
        for j in joints
        if not re.match(r"(?:or|and|but) ", text[j.end() :]) and not text[: j.start()].endswith((" and", " or"))
    ]
    clauses = [j for j in main if subject_of(text[j.end() :].partition(", or")[0])]
    # The first comma may be inside a list, or the last before a "provided that".
    addressed = [j for j in sorted(clauses, key=re.Match.start) if _MAIN_CLAUSE.match(text, j.end())]
    joint = next(iter(addressed or clauses or main), None)
    return (text[: joint.start()], text[joint.end() :]) if joint else (text, "")


def _listed(lead: str, block: Block) -> Requirements:
    """A list with no "if": of kinds that count, of things that a "who" must do, or of criteria."""
    if who := re.search(r"\b(who|that|which)( are| have)?\W*$", lead):
        subject = f"you{who[2] or ''}" if who[1] == "who" else agreeing("it", (who[2] or "").strip())
        return cut_list(subject, block.items, block.quote, "any" if denies(lead) else "all")
    if lead.endswith("for:") and all(any(map(is_a_person, re.findall(r"\w+", item.text)[:2])) for item in block.items):
        return any_of(cut_noun_phrase(item.text.partition(", whatever")[0], block.quote) for item in block.items)
    criteria = re.search(
        r"\b(?:criteria|requirements?|conditions?|eligibility|need(?=\W*$)|must|who can)\b", lead, re.I
    )
    clauses = sum(bool(re.match(r"you\b", item.text, re.I) or opens_with_verb(item.text)) for item in block.items)
    joint: Joint = "all" if (criteria or clauses == len(block.items)) and not denies(lead) else "any"
    marked = re.search(r"\b(?:any|one|all|both|each|either) of (?:the following|these)", lead, re.I)
    # "A player who has done any of these" goes on with "passed an exam".
    did = " who " in lead and all(verb_form(item.text.split(" ")[0]) == "past" for item in block.items)
    items = [item._replace(text=f"you {item.text}") if did else item for item in block.items]
    return cut_list(marked[0] if marked else "", items, block.quote, joint)


def _joint_of(opening: str, effect: str, block: Block) -> Joint:
    """With no "and" or "or", the criteria for a benefit are all needed, and reasons or kinds are alternatives."""
    kinds = [re.match(r"(?:an?|your) |(?:[\w-]+ ){0,2}[a-z]+[^s]s$", item.text, re.I) for item in block.items]
    are_kinds = 2 * sum(
        bool(kind) and not opens_with_verb(item.text) and not subject_of(item.text)
        for kind, item in zip(kinds, block.items, strict=True)
    ) > len(kinds)
    last = opening.strip(" :").rpartition(" ")[2]
    fill_one_slot = re.fullmatch(r"an?|for|in|on|of|from|by|to|with", last) or (
        last != "have" and is_mostly_a_verb(last)
    )
    are_cases = re.search(r"\b(?:still|also|even)\b", effect)
    return (
        "any" if denies(effect) or are_cases or are_kinds or fill_one_slot or not ELIGIBILITY.search(effect) else "all"
    )


def _unconditional(text: str, origin: Quote) -> tuple[str, Requirements, bool]:
    """A sentence with no "if" may still say whom or what it is for."""
    if conditions := _subject_conditions(text, origin):
        predicate = _PREDICATE.search(text)
        return text[predicate.start() :] if predicate else text, conditions, True
    if whom := _TO_WHOM.search(text):
        phrase, _, also = text[whom.end() :].partition(", and the ")
        must = _MUST.search(also)
        further = cut_clause(_without_must(f"the {also}"), origin) if must else []
        return f"{text[: whom.start()]}available", all_of([cut_noun_phrase(phrase, origin), further]), True
    if (whom := _FOR_WHOM.search(text)) and denies(text[: whom.end()]) and not re.match("eligible|qualify", whom[0]):
        return text[: whom.end()], cut_noun_phrase(text[whom.end() :], origin), True
    if allows := _ALLOWS.search(text) if not denies(text) else None:
        return text[allows.start() :], cut_clause(f"you have {text[: allows.start()]}", origin), False
    for pattern in (_FOR_WHOM, _INCLUDES, _HELPS):
        if match := pattern.search(text):
            explicit = pattern is _FOR_WHOM and bool(ELIGIBILITY.search(text[: match.end()]))
            return text[: match.end()], cut_noun_phrase(text[match.end() :], origin), explicit
    return text, [], False


def _subject_conditions(text: str, origin: Quote, relative_only: bool = False) -> Requirements:
    """Those in "Drivers under 18 who hold a permit may …"."""
    predicate = _PREDICATE.search(text)
    subject = text[: predicate.start()] if predicate else ""
    if subject.endswith((" and", " but")) and (parts := split_subject(subject)):
        subject = parts[0]
    if not subject or re.match(r"(?:you|we|they|it|this|there|because|some|many|most|certain)\b", subject, re.I):
        return []
    of_people = re.search(
        r"\b(?:(?:in)?eligible|entitled|exempt|considered|banned|barred|excluded|not covered|qualif\w+|apply|claim"
        r"|request)\b",
        text,
    )
    if not RELATIVE.search(subject) and (relative_only or not of_people):
        return []
    return cut_noun_phrase(subject, origin)
