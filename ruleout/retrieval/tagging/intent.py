"""Tells whether a question asks which fault or scheme fits a person's case, however it is worded."""

import re
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ruleout.language.asking import split_asked, split_message
from ruleout.language.grammar import spelt_out
from ruleout.language.situations import asks_which_case
from ruleout.retrieval.bert import Array
from ruleout.retrieval.embedding import embed
from ruleout.retrieval.tagging.inputs import SPELLINGS, hashed
from ruleout.retrieval.tagging.tagger import network

_LEAST_LOG_ODDS = 0.5


def question_inputs(asked: str) -> Array:
    """Its meaning, its words and pairs of words, and whether it has a usual wording. Training calls this too."""
    words = re.findall(r"\w+", spelt_out(asked).lower())
    wording = np.zeros(SPELLINGS, dtype=np.float32)
    wording[[hashed(part) for part in (*words, *map(" ".join, pairwise(["^", *words, "$"])))]] = 0.3
    return np.concatenate([2 * embed(" ".join(words)), wording, [asks_which_case(asked)]], dtype=np.float32)


@lru_cache(maxsize=256)
def asks_which_fits(message: str) -> bool:
    """ "whats broke" and "Is there any help for me?" do, and "Which form do I sign?" does not. It blocks."""
    # A hurried question has no mark: "wont start, why".
    asked = split_asked(split_message(message)[1])[0] or re.split(r"[,.;!]+ ", message.strip())[-1]
    return bool(asked) and bool(
        network("intent").run(None, {"question": question_inputs(asked)})[0][0] > _LEAST_LOG_ODDS
    )
