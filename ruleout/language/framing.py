"""Tells what a sentence of an answer asserts from its framing: courtesies, refusals and references to sources.

The rules are narrow on purpose. Framing that they miss is judged as a claim; a claim that they imagine to be framing
would go unchecked.
"""

import re

from ruleout.language.sentences import one_line

_GIVEN = r"(?:given|provided|above|available|retrieved|supplied|relevant|attached|three|two|first|second|third)"
_NUMBERS = r"#?\d+(?:(?:[,-]| ?&|,? and|,? or) (?:passage )?\d+){0,9}"
_SOURCE = (
    rf"(?:(?:(?:the|these|this|those|our|your|my|both|all) )?(?:{_GIVEN} ){{0,2}}"
    r"(?:(?:information|details|instructions) (?:provided |given )?(?:in|from) (?:the )?(?:\w+ )??)?"
    rf"(?:(?:passage|source|document|excerpt|snippet|result|context)s? {_NUMBERS}|passages?|excerpts?|search results?"
    r"|(?:(?<=the )|(?<=our )|(?<=my )|(?<=ded )|(?<=ven )|(?<=ble )|(?<=ese ))"
    r"(?:context|documents?|documentation|sources?|texts?|information|handbook|records|knowledge base))"
    r"(?: (?:provided|given|above|available|you (?:provided|gave|shared)|I (?:have|found)))?)"
)
_SAYS = (
    r"(?:(?:state|mention|suggest|note|explain|indicate|describe|highlight|show|add|confirm|argue|hint|emphasi[sz]e"
    r"|specif|sa)"
    r"(?:s|e?d|y|ys|id|ies|ied)?)"
)
_CITED = (
    r"(?:according to|based (?:solely |only |strictly )?on|(?:as )?per|as (?:\w+ed|seen|shown) (?:in|by)"
    r"|referenced in|refer to)"
)
_CITATION = re.compile(
    rf" ?\((?:(?:{_CITED}|see|from|sources?:|ref:) )?{_SOURCE}(?:, \w+ \d+)?\)| ?\(sources?: [^()]{{1,200}}\)"
    rf"| ?\[\^?(?:(?:passage|source|doc) ?)?{_NUMBERS}\]| ?【[^【】]{{1,80}}】"
    rf"|,? (?:{_CITED}|(?:mentioned|described|provided) in) {_SOURCE}(?: and {_SOURCE})?(?:,|(?=[.:;!)]|$))"
    rf"| {_SOURCE} (?:also |does )?{_SAYS} that\b| as {_SOURCE} {_SAYS},",
    re.I,
)
_OPENING = re.compile(
    rf"(?:(?:{_CITED}|from|in) {_SOURCE}(?:[,:]| (?=the |you |an? |it ))"
    rf"|{_SOURCE} (?:also )?{_SAYS}(?: that\b|:)|{_SOURCE} (?:also )?(?:says|states|mentions|suggests)\b"
    r"|it (?:also |does )?(?:mention|state|say)s? that\b"
    r"|(?:(?:this|the(?: \w+)?) passages?|passage \d+) (?:also )?(?:provides?|describes?|discuss(?:es)?|explains?"
    r"|highlights?)(?: (?:[\w-]+ ){0,3}(?:instructions|information|details|overview|guide) (?:for|on|of|about|to))?\b"
    rf"|(?:(?:passage|source|step) \d+|notes?|tip|answer|summary)(?::| [-–—])"
    r"|(?:as an AI(?: \w+){0,2}|absolutely"
    r"|sure(?: thing)?|certainly|of course|ok(?:ay)?|well|(?:hi|hello|hey)(?: there)?|(?:great|good) question"
    r"|thank(?:s| you)(?: for [^,]{1,60})?"
    r"|(?:I['’]m |I am )?sorry|I apologi[sz]e|unfortunately|however|additionally|also|therefore|thus|so|overall"
    r"|furthermore|moreover|finally|lastly|alternatively|similarly|specifically|next|then|first(?:ly)?|second(?:ly)?"
    r"|in (?:addition|summary|conclusion|short|contrast)|to summari[sz]e|for (?:example|instance)|on the other hand)"
    r"(?:,| ?[–—])|but\b"
    r"|(?:(?:it(?:['’]s| is) (?:also )?(?:important to note|worth (?:noting|mentioning))|(?:please )?note|keep in mind"
    r"|it (?:seems|appears|should be noted|can be (?:concluded|inferred|said))|(?:we|I) can (?:see|conclude|say|infer)"
    r"|I (?:understand|found|think|believe)) that\b|I['’]m afraid\b)"
    r'|the answer(?: to (?:the|your) question(?: ["“][^"”]{1,200}["”])?)? is(?: that\b|:)) *',
    re.I,
)
_COURTESY = re.compile(
    r"(?:(?:hi|hello|hey|dear|good (?:morning|afternoon|evening))(?: there| all| (?-i:[A-Z])[\w.]*){0,3}"
    r"|thx|absolutely"
    r"|(?:please|I (?:would )?(?:recommend|suggest)|you (?:may|might) want to) (?:contact|ask|consult|check|reach)"
    r"(?:ing)?(?: [a-z']+){1,5}?(?: (?:for|about|with) [a-z' ]{1,40})?"
    r"|sure(?: thing)?|certainly|of course|ok(?:ay)?|no problem|you['’]?re welcome|(?:I['’]m |I am )?sorry"
    r"|(?:(?:best|kind|warm) )?regards|best(?: wishes)?|(?:yours )?sincerely|cheers|good luck|enjoy(?: your[\w ]*)?"
    r"|(?:that['’]s |that is |what )?(?:an? )?(?:great|good|excellent) question|have a \w+ (?:day|weekend|trip)"
    r"|(?:many )?thank(?:s| you)(?: (?:so|very) much)?(?: for [^,;:\d]*)?|that['’]s it"
    r"|(?:I['’]m |I am )?(?:sorry|I apologi[sz]e) (?:for|about|to hear) [^,;:\d]*"
    r"|(?:I )?hope (?:this|that)(?: \w+)? (?:helps?|answers|is helpful)[^,;:\d]*"
    r"|(?:I['’]?(?:d be|m| am| would be| can) )?(?:(?:happy|glad|here) to )?(?:help|assist)(?: you)?(?: with [\w ]*)?"
    r"|(?:if (?:you|there)[^,;:\d]*, )?(?:please |just )?(?:let (?:me|us) know(?! by| within| before)"
    r"|(?:feel free|(?:do not|don['’]t)"
    r" hesitate) to (?:ask|reach out|let (?:me|us) know))[^;:\d]*"
    r"|let me (?:check|look|see|search|explain)[^,;:\d]*"
    r"|(?:please|if you(?: can| could)?) (?:provide|give me|clarify|rephrase)"
    r"(?: (?:me with )?(?:more|additional|further) (?:context|information|details)| (?:your|the) question)[^;:\d]*)"
    r"\W*",
    re.I,
)
_NOT = r"(?: not|n['’]t)"
_TELL = (
    r"(?:\w+ly )?(?:provide|contain|mention|say|state|specify|give|address|discuss|explain|cover|describe|answer"
    r"|indicate|offer|include|have|define)"
)
_IT_IS_SILENT = rf"(?:it|they)(?= do(?:es)?{_NOT} (?:\w+ ){{1,3}}(?:information|instructions|details)\b)"
_REFUSAL = re.compile(
    rf"(?:I(?: do{_NOT} (?:know|have (?:\w+ ){{0,3}}(?:information|access|details|answer|data))|['’]m not sure"
    r"| am not sure| have no (?:\w+ )?information| found no(?:thing)?)"
    rf"|(?:(?:I|we)(?: am| are| was|['’]m)? )?(?:unable to|not able to|can ?not|can['’]t|(?:could|did){_NOT})"
    r" (?:\w+ly )?(?:answer|find|say|tell|determine|confirm|verify|help|provide (?:\w+ ){0,3}(?:answer|information))"
    rf"|(?:{_SOURCE}|{_IT_IS_SILENT}) do(?:es)?{_NOT} {_TELL}"
    rf"|(?:none|neither) of {_SOURCE} {_TELL}s?|{_SOURCE} (?:is|are) (?:not |un|ir)(?:related|relevant|enough|clear)"
    rf"|there(?: is|['’]s)(?: no|{_NOT}) (?:\w+ ){{0,2}}(?:information|mention)"
    rf"|there(?: is|['’]s) nothing (?:about [^,;]{{1,80}} )?in {_SOURCE}"
    rf"|no (?:\w+ )?information (?:is|was|about|on)|if {_SOURCE} (?:do|does|did){_NOT}"
    r"|it(?: is|['’]s) (?:not possible|impossible|difficult) to (?:answer|say|determine)|it is (?:unclear|not clear)"
    rf"|[^,;]{{1,200}}(?: is| are|['’]s){_NOT} (?:\w+ly )?"
    rf"(?:mentioned|provided|specified|stated|given|covered|available) in {_SOURCE}"
    r")\b",
    re.I,
)
_GOES_ON = re.compile(
    r",? (?:but|although|though)\b,? |(?:;| [-–—]) ?|, (?=so\b|and (?:I|you|the|it)\b|however|(?:[a-z]+ ){2,6}\W?\d)",
    re.I,
)
_TAG_QUESTION = re.compile(r", (?:right|correct|ok(?:ay)?|\w+n['’]t \w+)\?$", re.I)
_POINTER = re.compile(
    r"(?:(?:this|that|these)(?: \w+)? (?:is|are|can be)"  # What is left of "This is described in passage 2".
    rf"|(?:see )?{_SOURCE}|(?:sources?|references?)(?:: \S+(?:, \S+){{0,9}})?)\W*",
    re.I,
)
_ANNOUNCES = re.compile(
    r"^here(?:['’]s| is| are)(?: some)? |(?: is| are)? as follows|\b(?:the )?following "
    r"|,? (?:you [\w ]+ )?follow these \w+|\bsteps (?=to|for)",
    re.I,
)
_PRESENTS = re.compile(r"here(?:['’]s| is| are) (?:how|what|(?:\w+ ){1,3}(?:answer|summary|steps))\b[^:]*", re.I)


def asserted(sentence: str) -> str:
    """The sentence without its framing, which is empty if it asserts nothing."""
    rest = _TAG_QUESTION.sub("", one_line(sentence))
    while True:
        if opening := _OPENING.match(rest):
            rest = rest[opening.end() :]
        elif (uncited := _CITATION.sub("", f" {rest}").strip()) != rest:
            rest = uncited
        elif refusal := _REFUSAL.match(rest.lstrip("\"“'")):
            goes_on = _GOES_ON.search(rest, refusal.end())
            rest = rest[goes_on.end() :].removeprefix("so ") if goes_on else ""
        elif (presents := _PRESENTS.match(rest)) and (":" in rest or not re.search(r"\d", rest)):
            rest = rest[presents.end() :].lstrip(": ")
        elif (but := _GOES_ON.search(rest)) and _REFUSAL.match(rest, but.end()):
            rest = f"{rest[: but.start()]}. {asserted(rest[but.end() :])}".strip()
        else:
            break
    asks = rest.rstrip("\"”')").endswith(("?", "？"))
    if asks or _COURTESY.fullmatch(rest) or _POINTER.fullmatch(rest) or not any(map(str.isalnum, rest)):
        return ""
    return rest


def topic_of(lead_in: str) -> str:
    """A list's lead-in without the words that only announce the list, such as "here are" and "as follows"."""
    return _ANNOUNCES.sub("", lead_in)
