"""A scripted model for situations, which knows only what a fact says in so many words, and a guide to try it on."""

import re

from scripted import CONTRADICTED, ENTAILED, UNKNOWN, Scripted

from ruleout.language.grammar import content_words

FAULTS = {
    "Overheated boiler": "No coffee comes out and the display is red.",
    "Empty tank": "No coffee comes out and the display is blue.",
    "Blocked filter": "No coffee comes out and the display is orange. The pump is humming.",
    "Broken pump": "No coffee comes out and the display is orange. The pump is silent.",
}
GUIDE = "# Coffee machine\n\n" + "\n\n".join(f"## {fault}\n{symptoms}" for fault, symptoms in FAULTS.items())

_EXCLUSIVE = [content_words("red blue orange"), content_words("humming silent")]
_DENIAL = re.compile(r"\bnot\b|n't\b")


def literal_model():
    return Scripted(verdicts=_verdict)


def _verdict(condition, facts):
    wanted = content_words(condition)
    for fact in facts:
        asked, _, reply = fact["text"].rpartition("?")
        said = content_words(reply)
        if any(wanted & values and said & (values - wanted) for values in _EXCLUSIVE):
            return CONTRADICTED
        if wanted <= said | content_words(asked):
            return CONTRADICTED if bool(_DENIAL.search(reply)) != bool(_DENIAL.search(condition)) else ENTAILED
    return UNKNOWN


def standing(result):
    return [candidate.text for candidate in result.candidates if candidate.outcome != "ruled_out"]
