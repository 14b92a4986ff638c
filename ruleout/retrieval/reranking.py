"""A cross-encoder that reads a query and a passage together, and says how well the passage answers it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ruleout.retrieval.bert import load_encoder

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def relevance(query: str, texts: Sequence[str]) -> list[float]:
    """The model's logit for each text, from about -11 (unrelated) to 11. It blocks, and any thread may call it.

    A pair is read up to 512 tokens; the longer of the two is cut first.
    """
    return [_logit(query, text) for text in texts]


@lru_cache(maxsize=16384)
def _logit(query: str, text: str) -> float:
    encoder = load_encoder(RERANKER)
    first_token = encoder.hidden_states(encoder.tokenizer.encode(query, text))[0]
    return float(encoder.head("classifier", np.tanh(encoder.head("pooler.dense", first_token)))[0])
