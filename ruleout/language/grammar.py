"""The little English grammar that conditions need: finding a verb, a subject or a negation, and asking a question."""

import re

from anyascii import anyascii

from ruleout.language.asking import AUXILIARY

_VERBS = frozenset(
    [
        "accept",
        "add",
        "adopt",
        "affect",
        "agree",
        "allow",
        "appear",
        "apply",
        "arrive",
        "attend",
        "be",
        "bear",
        "become",
        "begin",
        "belong",
        "blink",
        "book",
        "borrow",
        "break",
        "bring",
        "build",
        "burn",
        "buy",
        "call",
        "cancel",
        "care",
        "carry",
        "cause",
        "change",
        "charge",
        "check",
        "choose",
        "claim",
        "click",
        "close",
        "collect",
        "come",
        "commit",
        "complete",
        "connect",
        "consume",
        "contain",
        "continue",
        "cost",
        "cover",
        "cross",
        "curl",
        "cut",
        "deal",
        "deduct",
        "depend",
        "die",
        "do",
        "drain",
        "dribble",
        "drip",
        "drive",
        "drop",
        "earn",
        "employ",
        "end",
        "enrol",
        "enter",
        "exceed",
        "expect",
        "expire",
        "export",
        "fail",
        "fall",
        "feel",
        "file",
        "find",
        "finish",
        "flash",
        "flicker",
        "flow",
        "follow",
        "get",
        "give",
        "glow",
        "go",
        "grow",
        "happen",
        "have",
        "hear",
        "help",
        "hire",
        "hold",
        "hum",
        "import",
        "include",
        "intend",
        "involve",
        "join",
        "keep",
        "know",
        "last",
        "leak",
        "leave",
        "let",
        "lift",
        "light",
        "live",
        "look",
        "lose",
        "make",
        "meet",
        "move",
        "need",
        "notice",
        "number",
        "occupy",
        "occur",
        "offer",
        "open",
        "operate",
        "own",
        "pass",
        "pay",
        "perform",
        "plan play",
        "pour",
        "provide",
        "purchase",
        "qualify",
        "raise",
        "rattle",
        "reach",
        "read",
        "receive",
        "reduce",
        "register",
        "remain",
        "rent",
        "reside",
        "return",
        "rise",
        "run",
        "say",
        "see",
        "seem",
        "sell",
        "send",
        "serve",
        "set",
        "share",
        "show",
        "sign",
        "sit",
        "smell",
        "sound",
        "speak",
        "spend",
        "spin",
        "stall",
        "stand",
        "start",
        "stay",
        "stop",
        "study",
        "submit",
        "suffer",
        "supply",
        "support",
        "sustain",
        "swing",
        "take",
        "tell",
        "travel",
        "trip",
        "try",
        "turn",
        "use",
        "visit",
        "want",
        "wear",
        "weigh",
        "wish",
        "work",
        "write",
    ]
)
_IRREGULAR = {
    past: base
    for pair in [
        "became:become",
        "began:begin",
        "bought:buy",
        "broke:break",
        "brought:bring",
        "built:build",
        "came:come",
        "chose:choose",
        "did:do",
        "drove:drive",
        "fell:fall",
        "felt:feel",
        "found:find",
        "gave:give",
        "got:get",
        "grew:grow",
        "had:have",
        "heard:hear",
        "held:hold",
        "kept:keep",
        "knew:know",
        "left:leave",
        "lost:lose",
        "made:make",
        "met:meet",
        "paid:pay",
        "ran:run",
        "rose:rise",
        "said:say",
        "saw:see",
        "sent:send",
        "sold:sell",
        "spent:spend",
        "took:take",
        "told:tell",
        "went:go",
        "wore:wear",
        "wrote:write",
        "has:have",
        "does:do",
        "goes:go",
    ]
    for past, base in [pair.split(":")]
}
_COMMANDS = frozenset(
    [
        "add",
        "adjust",
        "allow",
        "always",
        "apply",
        "ask",
        "avoid",
        "book",
        "bring",
        "call",
        "change",
        "check",
        "clean",
        "clear",
        "consult",
        "contact",
        "cut",
        "descale",
        "disconnect",
        "do",
        "don't",
        "drain",
        "dry",
        "email",
        "empty",
        "ensure",
        "feed",
        "fill",
        "find",
        "fit",
        "flush",
        "follow",
        "give",
        "go",
        "have",
        "hold",
        "increase",
        "inspect",
        "install",
        "keep",
        "leave",
        "let",
        "loosen",
        "lower",
        "make",
        "move",
        "never",
        "note",
        "open",
        "order",
        "phone",
        "pick",
        "please",
        "press",
        "prune pull burn destroy dig mist mulch",
        "put",
        "raise",
        "read",
        "reboot",
        "reconnect",
        "reduce",
        "refill",
        "refit",
        "reinstall",
        "remember",
        "remove",
        "renew",
        "repair",
        "replace",
        "report",
        "repot",
        "reseat",
        "reset",
        "restart",
        "return",
        "ring",
        "rinse",
        "run",
        "see",
        "send",
        "set",
        "soak",
        "speak",
        "spray",
        "stop",
        "swap",
        "switch",
        "take",
        "talk",
        "tell",
        "test",
        "tighten",
        "top",
        "treat",
        "trim",
        "try",
        "turn",
        "undo",
        "unplug",
        "update",
        "use",
        "visit",
        "wait",
        "wash",
        "water",
        "wipe",
    ]
)
_STOP_WORDS = frozenset(
    f"""a an the and or but if of to in on at for from by with as than then that this these those it its i me my we us
    our you your yours he she his her they them their there here who whom whose which what when where why how any some
    all each every also too very just still not no never nor be been being get got so such about into up out able
    currently already either both one other s t re ve ll m d don doesn didn isn aren wasn weren haven hasn won cannot
    true case yes {AUXILIARY.replace("|", " ")}""".split()
)
PRONOUN = "I|you|we|they|he|she|it|there|someone"
DETERMINER = "the|a|an|your|my|our|their|his|her|its|this|that|these|those|no|any|all|every|each|both|some"
_PREPOSITION = "of|to|in|on|at|for|from|by|with|without|under|over|within|between|as|than|through|during|after|before"
_ADVERB = r"(?:(?:also|ever|still|only|just|never|not|already|always|often|usually|either|\w+ly) )*"
_NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|none|neither|nobody|nothing)\b(?! (?:more|less|fewer|later|only) )|n't\b", re.I
)
_CONTRACTIONS = [
    (r"\bcan't\b|\bcannot\b|\bcant\b", "can not"),
    (r"\bwon't\b|\bwont\b", "will not"),
    (r"\b(do|does|did|is|are|was|were|has|have|had|could|would|should|must)n'?t\b", r"\1 not"),
    (r"\b(you|we|they)'re\b", r"\1 are"),
    (r"\b(I|you|we|they)'ve\b", r"\1 have"),
    (r"\b(I|you|we|they|it)'ll\b", r"\1 will"),
    (r"\bI'?m\b", "I am"),
    (r"\b(it|there|that|he|she)'s\b", r"\1 is"),
]


def spelt_out(text: str) -> str:
    """Without contractions."""
    text = text.replace("’", "'")
    for short, long in _CONTRACTIONS:
        text = re.sub(short, long, text, flags=re.I)
    return text


def content_words(text: str) -> set[str]:
    """The stems of the words that carry its meaning."""
    words = re.findall(r"[a-z]+|\d+(?:[,.]\d+)*", anyascii(text).lower())
    return {_stem(word) for word in words if word not in _STOP_WORDS}


def coverage(words: set[str], by: set[str]) -> float:
    return len(words & by) / len(words) if words else 0.0


def is_negative(text: str) -> bool:
    return len(_NEGATION.findall(text.replace("’", "'"))) % 2 == 1


def base_form(word: str) -> str | None:
    """Of a word that may be a verb."""
    word = word.lower()
    if word in _VERBS or word in _IRREGULAR:
        return _IRREGULAR.get(word, word)
    stems = re.sub(r"ie[sd]$", "y", word), word.removesuffix("s"), word.removesuffix("es")
    past = (word[:-1], word[:-2], word[:-3]) if word.endswith("ed") else ()
    return next((stem for stem in (*stems, *past) if stem in _VERBS), None)


def opens_with_verb(text: str) -> bool:
    match = re.match(rf"{_ADVERB}([a-z]+)\b( \w+)?", text, re.I)
    if match is None or re.fullmatch(r" (?:of|is|are|was|were|has)", match[2] or ""):
        return False
    return bool(re.fullmatch(AUXILIARY, match[1], re.I) or (match[2] and base_form(match[1])))


def subject_of(clause: str) -> str | None:
    """The words before its main verb, or None if it seems to have no subject and verb."""
    if pronoun := re.match(rf"(?:{PRONOUN})\b(?= )", clause, re.I):
        return pronoun[0]
    words = clause.split()[:12]
    for only_sure in (True, False):
        for place, word in enumerate(words[1:], 1):
            if re.fullmatch(rf"who|which|that|whose|where|when|if|{PRONOUN}", word):
                break
            before = words[place - 1]
            finite = re.fullmatch(AUXILIARY, word) or (
                not only_sure
                and word.islower()
                and base_form(word.strip(",.;"))
                and (word.endswith(("s", "ed")) or word in _IRREGULAR or before.endswith("s") or before == "both")
            )
            if finite and _is_participle(words[place:]):
                continue
            if finite and not re.fullmatch(
                rf"{DETERMINER}|{_PREPOSITION}|and|or|.*'s".replace("|both", ""), before, re.I
            ):
                return re.sub(rf" {_ADVERB}$", "", " ".join(words[:place]) + " ").strip()
    return None


def _is_participle(words: list[str]) -> bool:
    """Whether the first word only describes the subject, as in "connected by cable works"."""
    match = re.fullmatch(rf"\w+ed (?:by|to|with|in|on) (?:(?:{DETERMINER}) )?([\w-]+) (\w+s)\W*", " ".join(words))
    return bool(match and not re.fullmatch(DETERMINER, match[1]) and base_form(match[2]))


def is_command(sentence: str) -> bool:
    """Whether it tells the reader to do something."""
    first, second, *_ = [
        *re.findall(r"[\w']+", re.sub(rf" {_ADVERB}", " ", sentence.lower().replace("’", "'"))),
        "",
        "",
    ]
    if first in ("please", "do", "don't"):
        return True
    if re.fullmatch(AUXILIARY, second) or (base_form(second) and second.endswith("s")):
        return False
    takes_an_object = re.fullmatch(r"the|your|it|them|us", second) and first not in _STOP_WORDS
    adverb = re.fullmatch(
        rf"{_PREPOSITION}|while|because|although|though|once|sometimes|often|only|now|\w+(?:ly|ing)", first
    )
    return first in _COMMANDS or bool(takes_an_object and not adverb)


def without_not(statement: str) -> str | None:
    """The statement that "you do not own it" denies."""
    subject = subject_of(statement)
    match = subject and re.match(rf" ({AUXILIARY}) not ", statement[len(subject) :])
    if not (subject and match):
        return None
    verb = "" if match[1] == "do" else f"{match[1]} "
    return f"{subject} {verb}{statement[len(subject) + match.end() :]}"


def in_first_person(text: str) -> str:
    """A rule speaks to "you", and the person says "I"."""
    for said, meant in [
        (r"^they\b", "you"),
        (r"\byou are\b", "I am"),
        (r"\bare you\b", "am I"),
        (r"\byou were\b", "I was"),
        (rf"\b({_PREPOSITION}|gives?|pays?|tells?|helps?) you\b", r"\1 me"),
        (r"\byou\b", "I"),
        (r"\byour\b", "my"),
    ]:
        text = re.sub(said, meant, text, flags=re.I)
    return text


def as_question(statement: str) -> str:
    """ "Do you own your home?" for "you own your home"."""
    statement = statement.rstrip(" .")
    if (subject := subject_of(statement)) is None:
        return f"Does this apply: {statement}?"
    verb, _, rest = statement[len(subject) :].strip().partition(" ")
    if re.match(rf"(?:{DETERMINER}|{PRONOUN})\b", subject, re.I) or subject[1:].islower():
        subject = subject if subject == "I" else subject[0].lower() + subject[1:]
    owns = verb in ("have", "has", "had") and not re.match(rf"{_ADVERB}(?:\w+e[dn]|{'|'.join(_IRREGULAR)})\b", rest)
    if re.fullmatch(AUXILIARY, verb) and not owns and not subject.lower().startswith("no "):
        return f"{verb.capitalize()} {subject} {rest}?"
    plain = subject.lower() in ("you", "they", "we") and not verb.endswith(("ed", "ly"))
    if (
        base := base_form(verb) or (verb if plain and verb not in _STOP_WORDS else None)
    ) and not subject.lower().startswith("no "):
        helper = "Do" if base == verb else "Does" if verb.endswith("s") else "Did"
        rest = (
            re.sub(r"\b(and|or|then) ([a-z]+s)\b", lambda m: f"{m[1]} {base_form(m[2]) or m[2]}", rest)
            if helper == "Does"
            else rest
        )
        return f"{helper} {subject} {base} {rest}".rstrip() + "?"
    return f"Is it true that {subject} {verb} {rest}".rstrip() + "?"


def _stem(word: str) -> str:
    word = _IRREGULAR.get(word) or {"children": "child", "people": "person", "women": "woman", "men": "man"}.get(
        word, word
    )
    if len(word) > 3 and word.isalpha():
        word = re.sub(r"(?:ie[sd]|y|ing|e[sd]|(?<!s)s|e)$", "", word) or word
    return re.sub(r"([a-z])\1$", r"\1", word)[:6] if word.isalpha() else word.replace(",", "")


def in_statement_order(question: str) -> str:
    """ "I can apply" for "Can I apply?", where the subject is a pronoun. Otherwise the question as it is."""
    return re.sub(
        rf"^({AUXILIARY}) ({PRONOUN}|this|that)\b",
        lambda m: f"{m[2]} {m[1].lower()}",
        question.rstrip(" ?"),
        flags=re.I,
    )


def as_sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")


def as_hypothesis(condition: str) -> str:
    """A condition as the person would state it."""
    whole = subject_of(condition) or ": " in condition or opens_with_verb(condition)
    return as_sentence(in_first_person(condition) if whole else f"this is about {in_first_person(condition)}")
