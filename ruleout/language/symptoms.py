"""Cuts what a guide says of a fault into its symptoms, leaving out the remedies and the asides."""

import re
from collections.abc import Sequence

from ruleout.language.asking import AUXILIARY
from ruleout.language.blocks import Block, Item, blocks_of
from ruleout.language.conditions import Condition, Requirements, agreeing, all_of, any_of, distinct, negation
from ruleout.language.diagnoses import diagnosis_in
from ruleout.language.grammar import (
    DETERMINER,
    PREPOSITION,
    PRONOUN,
    content_words,
    coverage,
    is_command,
    opens_with_verb,
    spelt_out,
    subject_in_brief,
    subject_of,
)
from ruleout.language.lexicon import can_be_a_noun, can_be_an_adjective, is_mostly_a_verb, is_plural, verb_form
from ruleout.language.quantities import find_quantities
from ruleout.language.quotes import Quote, quoted
from ruleout.language.sentences import sentences

REMEDY = re.compile(
    r"\b(?:fix(?:es)?|remed(?:y|ies)|solutions?|resolution|treatment|cure|action|correction|next time|repair"
    r"|prevention|what to do|how to"
    r"|(?:next )?steps?|advice|control|workaround|notes?|why|causes?|try)\b",
    re.I,
)
_LABEL = re.compile(r"([\w '’-]{3,30}): ")
_SIGNS = re.compile(r"\b(?:symptoms?|signs?|look|see|notice|recogni[sz]e|spot|indications?|happens|tell)\b", re.I)
_LEAD = re.compile(
    r"(?:.*?\b(?:you (?:(?:will|should|can|may|might|also|often|usually) )+(?:find|see|notice|hear|feel|smell|get)"
    r"|(?:the|another|one|telltale|\w+) (?:[\w-]+ )?(?:difference|giveaway|clue|sign|symptom)s? (?:is|are|include)"
    r"|look (?:out )?for|watch (?:out )?for|check (?:whether|if)|shows (?:itself|up) as|is a problem of"
    r"|(?:symptoms|signs) include)(?: that)?:? "
    r"|(?:un)?like [^,]+, |(?:with|in) (?:this|that) \w+,? |(?:here|again|also|typically|usually|often|sometimes"
    r"|in this case|this time|however|then"
    r"|but|and|so|finally|happily|luckily|(?:un)?fortunately|eventually|meanwhile|outside|[AQ]:)(?: too)?,? )+",
    re.I,
)
_PERCEIVED = re.compile(r"\bcan (?:also )?(?=see|hear|feel|smell)|(?<= )can be(?= (?:seen|heard|felt))")
_PERCEIVES = re.compile(r"\b(?:see|notice|hear|feel|smell) $")
_RULED_OUT_BY = re.compile(r".*\b(?:rule (?:this|it) out|can not be this) (?:if|when) (.+?)\.?")
_HEDGE = re.compile(r" (?:may|might|can|could|often|sometimes|occasionally)(?: also| even)? (?!not )", re.I)
_TELLS_OF_SIGNS = re.compile(
    r"\b[Yy]ou (?:\w+ ){1,3}(?:see|notice|hear|find|feel|smell)\b|\b(?:giveaway|clue|sign|symptom)s?\b|[Ll]ook|shows"
    r"|problem of"
)
_SEEN = re.compile(r"\b(?:look|smell|sound|feel|taste|read|show|appear|turn|stay|go|goe|come|leak|spread|is|are)s?\b")
_LOOK_AT = re.compile(r"(?:.* and )?(?:check|look at|feel|inspect|examine) (the [^,.;]+)\.$", re.I)
_SETTING = re.compile(r"^(?:when|where|if|once|because|as|since|with|in|under|over|after) [^,]+, ", re.I)
_HAS_A_VERB = re.compile(
    r"(?:\w+ and )?(?:(?! if | when | and | until |,).)* (?:is|are|has|have|was|were|\w+s (?:the|an?|up|out))\b"
)
_ASIDE = re.compile(
    r"(?:this|that|these|we|our|I|my \w+ \w+ was|the one|not every|most|some \w+s (?:like|prefer|find|say))\b"
    r"|you (?:will|would) (?:need|have)"
    r"|it (?:is(?! .*\d)|takes|will|sounds|happens|usually)\b|there is no (?:cure|need|fix|way)"
    r"|.*\b(?:we|us|should|must|costs?|common\w*|caused by|due to|happens when|mistaken|helps?|speaking|over time"
    r"|warranty|guarantee|recommend\w*|harm\w*|prone|culprits?|usual suspects?|worth|easy|easily (?:fixed|cured)|job"
    r"|trick|cure[sd]?|fix(?:es|ed)|sorts?|prevents?|repair\w*|replac\w+|treat\w*|outlook|dealer|engineer|technician"
    r"|not always|tends? to|not (?:cause|happen)|please|will usually|possibilit\w+|tell you|nothing is lost"
    r"|ought(?! to have)|needs \w+ing|follows an?|ha(?:s"
    r"|ve) to|offenders?|beginners?|people|plenty|a spare"
    r"|usual way|happiest)\b",
    re.I,
)
_JOINT = re.compile(
    r"; |,? (?:and|but|although|even though|while|whereas|yet|along with|together with) |, (?:though |then )?"
)
_CONSEQUENCE = re.compile(r"(?:, (?:so|which|because|as|since)| because|, especially| means? that) (?!the \w+ is\b).*")
_PADDING = re.compile(
    r", (?:on any|in any|often|sometimes|usually|typically) [^,]*"
    r"|,? (?:as well|too|whatever|as usual|for the same reason)$"
    r"| \((?:see )?note \w+\)|(?<= )as (?=\w+ as ever)| as ever| (?:itself|themselves)(?= (?:turn|stay|is|are|look"
    r"|remain))"
)
_EMPTY = re.compile(r"\W*(?:any|either|varies|n/?a|variable)?\W*", re.I)
_WHY = re.compile(rf"(?:so )?why (?:({AUXILIARY}) )(\w+ .*)\?", re.I)


def symptoms_in(name: str, blocks: Sequence[Block]) -> Requirements:
    """They end where the remedy begins, unless a label says that they go on."""
    symptoms: Requirements = []
    rows: list[Requirements] = []
    skipped, has_ended, examined = None, False, "it"
    for block in blocks:
        text, passage = spelt_out(block.text), block.quote["passage"]
        if label := _LABEL.match(f"{text} "):
            are_signs = bool(_SIGNS.search(label[1]))
            skipped = passage if REMEDY.search(label[1]) and not are_signs else None
            has_ended = bool(skipped and symptoms and not re.search("cause|why", label[1], re.I))
            text = text[label.end() :] if are_signs else text
        if block.cells:
            rows.append(_row(name, block))
        elif skipped is passage or (has_ended and not _TELLS_OF_SIGNS.search(text) and not diagnosis_in(text)):
            continue
        elif block.items:
            symptoms += _listed(name, spelt_out(block.text), block.items, block.quote)
        else:
            found = _sentence(
                name, f"If {examined} {text[6:]}" if text.startswith("If it ") else text, block.quote, True
            )
            examined = looked[1] if (looked := _LOOK_AT.match(text)) else "it"
            has_ended |= bool(symptoms) and not found and not looked and _is_advice(text)
            symptoms += found
    return distinct(_without_its_cause(symptoms) + any_of(rows))


def _without_its_cause(symptoms: Requirements) -> Requirements:
    """A paragraph often opens with how the fault comes about: "Rust forms over the winter". That decides nothing."""
    if len(symptoms) < 3:
        return symptoms
    first = symptoms[0][0]
    own = [one for one in symptoms if one[0].origin == first.origin]
    is_alone = (
        len(own) + 2 <= len(symptoms)
        and not re.search(r"[|\n]", quoted(first.origin))
        and quoted(first.origin).endswith(".")
    )
    is_general = not re.match(r"(?:The|An?|Your|There|No|One|You)\b", quoted(first.origin))
    is_seen = _SEEN.search(quoted(first.origin)) or any(q.is_limit for q in find_quantities(first.text))
    if is_alone and is_general and not is_seen:
        return [[c._replace(optional=True) for c in one] if one in own else one for one in symptoms]
    return symptoms


def _row(name: str, row: Block) -> Requirements:
    """A blank first cell stands for the one above it, where several causes share a problem."""
    above = [b.cells[0] for b in blocks_of(row.quote["passage"]) if b.cells and b.quote["start"] <= row.quote["start"]]
    cells = [next((cell for cell in reversed(above) if cell[1]), row.cells[0]), *row.cells[1:]]
    return all_of(_cell(name, header, cell, row.quote) for header, cell in cells if cell != name)


def _cell(name: str, header: str, cell: str, origin: Quote) -> Requirements:
    if _EMPTY.fullmatch(cell) or (REMEDY.search(header) and not _SIGNS.search(header)):
        return []
    if not header or _SIGNS.search(header) or re.search(r"\b(?:problem|description)\b", header, re.I):
        parts = [part for sentence in sentences(spelt_out(cell)) for part in sentence.split("; ")]
        ends = next((place for place, part in enumerate(parts) if is_command(part)), None)
        return all_of(_sentence("" if header else name, part, origin) for part in parts[:ends])
    if is_command(cell) and not subject_of(cell) and len(cell.split()) > 2:
        return []
    if cell.lower() in ("yes", "no"):
        return [[Condition(header.rstrip("?"), origin, denied=cell.lower() == "no")]]
    text, subject = _lowered(spelt_out(cell)), f"the {_lowered(header.rstrip('?'))}"
    first = text.split()[0]
    is_a_verb = is_mostly_a_verb(first) or re.match(r"\w+ (?:but|\w+ly)\b", text)
    if (verb_form(first) == "singular" and is_a_verb) or re.match(rf"(?:{AUXILIARY}) ", text):
        text = f"{subject} {text}"
    elif not subject_of(text.partition(",")[0]) and first != "no":
        text = agreeing(subject, f"be {text}")
    return [[Condition(_as_clause(clause), origin)] for clause in _clauses(text)]


def _listed(name: str, lead: str, items: Sequence[Item], origin: Quote) -> Requirements:
    if REMEDY.search(lead) and not _SIGNS.search(lead):
        return []
    parts = []
    for item in items:
        label = _LABEL.match(item.text)
        if item.items:
            parts.append(_listed(name, item.text, item.items, origin))
        else:
            parts.append(_cell(name, label[1] if label else "", item.text[label.end() if label else 0 :], origin))
    return any_of(parts) if re.search(r"\b(?:any|one|either) of\b", lead, re.I) else all_of(parts)


def _sentence(name: str, sentence: str, origin: Quote, in_prose: bool = False) -> Requirements:
    """In prose, a symptom has a verb or is announced. In a list or a cell, a phrase is enough."""
    sentence, named = re.sub(r" as (?:they|it) should\b", " normally", sentence), content_words(name)
    is_not_it = name and re.match(rf"If (.+?), (?:it|this) is not (?:an? |the )?{re.escape(name)}\b", sentence, re.I)
    if excluding := is_not_it or _RULED_OUT_BY.fullmatch(sentence):
        return negation([[Condition(excluding[1], origin)]])
    sentence = _PERCEIVED.sub(lambda can: "is" if can[0] == "can be" else "will ", sentence).replace(", however,", "")
    diagnosis, lead = diagnosis_in(sentence), _LEAD.match(sentence)
    signs = diagnosis.signs if diagnosis and coverage(named, content_words(diagnosis.name)) >= 0.5 else None
    is_announced = signs is not None or bool(lead and _TELLS_OF_SIGNS.search(lead[0])) or not in_prose
    parts = _observed(name, sentence) if signs is None else signs
    symptoms: Requirements = []
    for part, clause in ((one, clause) for one in parts for clause in _clauses(one)):
        if lead := lead or _LEAD.match(clause):
            clause = clause[again.end() :] if (again := _LEAD.match(clause)) else clause
        words, hedge = content_words(clause), _HEDGE.search(clause)
        has_a_limit = any(quantity.is_limit for quantity in find_quantities(clause))
        # "If it has run dry, air can get in" tells how the fault comes about.
        is_aside = signs is None and (_ASIDE.match(clause) or (hedge and _SETTING.match(sentence))) and not has_a_limit
        is_whole = is_announced or symptoms or subject_in_brief(clause) or re.match(r"(?:[Tt]he|On|[Aa]n?) ", sentence)
        is_a_step = is_command(clause) and not (lead and _PERCEIVES.search(lead[0]) and not symptoms)
        if words and is_whole and not is_aside and not is_a_step and coverage(words, named) < 1:
            plain = _without_hedge(clause[: hedge.start()], clause[hedge.end() :]) if hedge else clause
            optional = bool((hedge and not clause.startswith("no")) or (lead and _HEDGE.search(f" {lead[0]}"))) or (
                signs is None and part != parts[-1]
            )
            symptoms.append([Condition(_as_clause(plain), origin, optional=optional)])
    return symptoms


def _observed(name: str, sentence: str) -> list[str]:
    """The parts of a sentence that may tell of something seen. One before the last may be only its cause."""
    if why := _WHY.search(sentence):
        return [f"{sentence[: why.start()].rstrip(' ,.')}; {_in_statement_order(why[1], why[2])}".lstrip("; ")]
    if lead := _LEAD.match(sentence):
        before = re.split(r",? and (?=(?:if )?you )", lead[0])[:-1]
        sentence = "; ".join([*(part for part in before if not _is_advice(part)), sentence[lead.end() :]])
    if name:
        sentence = re.sub(rf"^(?:with|in|during) (?:an? |the )?{re.escape(name)},? ", "", sentence, flags=re.I)
        sentence = re.sub(rf"^(?:an? |the )?{re.escape(name)}(?= )", "it", sentence, flags=re.I)
    if _is_advice(sentence) and not (lead and _PERCEIVES.search(lead[0])):
        return [supposing[1]] if (supposing := re.search(r" if (.+)", sentence)) and subject_of(supposing[1]) else []
    if sentence.endswith("?") or re.search(r"\bI (?:have|do|use)\b", sentence):
        return []
    # "If the test reads zero, your fish are short of oxygen" gives the symptom first.
    supposing = re.search(r"\b(?:if|when) (.+), ([^,]+)$", sentence, re.I)
    if supposing and name and coverage(content_words(name), content_words(supposing[2])) >= 0.5:
        return [supposing[1]]
    parts = re.split(r", (?:so|which is why) ", _SETTING.sub("", sentence), maxsplit=1)
    return parts[:1] if _is_advice(parts[-1]) or not subject_in_brief(parts[-1]) else parts


def _without_hedge(before: str, after: str) -> str:
    return f"{before} {after}" if subject_of(f"{before} ") and " " in before else agreeing(before, after)


def _is_advice(sentence: str) -> bool:
    """In prose, even "Polish with emery cloth" is a command, though "Smoke from the flue" in a list is none."""
    first, second, *_ = [*sentence.lower().split(), "", ""]
    opens_so = verb_form(first) == "base" and re.fullmatch(rf"{PREPOSITION}|and|two|both|up|off|out|\w+ing", second)
    return is_command(sentence) or bool(opens_so and sentence.endswith(".") and not _HAS_A_VERB.match(sentence))


def _in_statement_order(verb: str, rest: str) -> str:
    words = rest.split()
    place = 2 if re.fullmatch(DETERMINER, words[0]) else 1
    for word in words[place:-1]:
        if not can_be_a_noun(word) or verb_form(word) or can_be_an_adjective(word.strip(",")) or place == 1:
            break
        place += 1
    subject, predicate = " ".join(words[:place]), " ".join(words[place:])
    return agreeing(subject, predicate) if verb in ("do", "does") else f"{subject} {verb} {predicate}"


def _clauses(sentence: str) -> list[str]:
    """Cut only where a verb follows, so that "wired and wireless devices fail" stays whole."""
    sentence = re.sub(r"\b(and|but) (?:because|as|since) [^,]+, ", r"\1 ", _PADDING.sub("", sentence))
    sentence = re.sub(r", which [^,]+(?=, and )", "", sentence)
    sentence = re.sub(r"^[Aa]n? (?=(?:[\w-]+ ){1,2}\w+s and (?:is|has) )", "the ", sentence)
    sentence = _lowered(_CONSEQUENCE.sub("", sentence)).rstrip(" .!")
    sentence = re.sub(r"^((?:an? )?[\w-]+) (?:that|which) (.*)", _as_a_main_clause, sentence)
    if not subject_in_brief(sentence.partition(" with ")[0]):
        sentence = re.sub(r"(?<!together)(?<!along)(?<!even) with (?=[^,]*\d)", "; ", sentence, count=1)
    first, *others = _JOINT.split(sentence)
    clauses = [first]
    for joint, other in zip(_JOINT.findall(sentence), others, strict=True):
        subject = subject_in_brief(clauses[-1])
        opens = (
            re.match(rf"(?:{DETERMINER}|{PRONOUN}|nothing)\b", other)
            or joint != " and "
            or (subject and subject_of(other) and " " in clauses[-1][len(subject) + 1 :])
        )
        is_sure = joint == "; " or "with " in joint or (joint == ", and " and other.startswith("the "))
        if subject and other.startswith("with ") and joint == ", ":
            clauses.append(other.removeprefix("with "))
        elif is_sure or (opens and subject_in_brief(other) and (subject or _is_a_sign(clauses[-1]))):
            # "Water flows, but it is cold" says that the water is.
            noun = "" if not subject or re.fullmatch(rf"{PRONOUN}|no\b.*", subject, re.I) else subject.split()[-1]
            stands_for = noun and re.match(r"they\b" if is_plural(noun) else r"it\b", other)
            clauses.append(f"{subject}{other[stands_for.end() :]}" if stands_for else other)
        elif subject and joint != ", " and (opens_with_verb(other) or "but" in joint) and _agrees(subject, other):
            clauses.append(f"{subject} {other}")
        else:
            clauses[-1] += joint + other
    return [re.sub(r"^my\b", "the", _PADDING.sub("", clause)) for clause in clauses]


def _is_a_sign(phrase: str) -> bool:
    """ "Blue smoke" is one. "The display" is only the first part of a subject."""
    return " " in phrase and not re.fullmatch(r"the [\w-]+", phrase)


def _as_a_main_clause(phrase: re.Match[str]) -> str:
    """ "the loaf sinks, and the loaf smells" for "a loaf that sinks, and which smells"."""
    subject = f"the {phrase[1].split()[-1]}"
    return f"{subject} {re.sub(r'(?<= and )(?:which|that)(?= )', subject, phrase[2])}"


def _agrees(subject: str, predicate: str) -> bool:
    """Whether it can be said of the subject, and is no command or participle."""
    is_finite = opens_with_verb(predicate) or verb_form(predicate.split(" ")[0]) == "singular"
    return (
        is_finite
        and verb_form(predicate.split()[0]) != "past"
        and agreeing(subject, predicate) == f"{subject} {predicate}"
    )


def _as_clause(text: str) -> str:
    """In full, so that it can be judged and asked about: "the bit smokes", "there is blue smoke"."""
    text = re.sub(r"^when (?=the [^,]*$)", "", _lowered(text))
    if subject := subject_in_brief(text):
        is_whole = re.match(
            rf"(?:{DETERMINER}|{PRONOUN}|{PREPOSITION}|another|nothing|neither|something|one|little|few)\b",
            subject,
            re.I,
        )
        return text if is_whole or (subject_of(text) and is_plural(subject.split()[-1])) else f"the {text}"
    if opens_with_verb(text) and verb_form(text.split()[0]) != "base" and not can_be_a_noun(text.split()[0]):
        return f"it {text}"
    noun = re.split(rf" (?:{PREPOSITION}|or|when) ", text)[0].rpartition(" ")[2]
    return text if text.startswith("the ") else f"there {'are' if is_plural(noun) else 'is'} {text}"


def _lowered(text: str) -> str:
    return text[0].lower() + text[1:] if re.match(r"[A-Z](?:[a-z]*\b)(?!-[A-Z])", text) and text[:2] != "I " else text
