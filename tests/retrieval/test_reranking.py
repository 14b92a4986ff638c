from concurrent.futures import ThreadPoolExecutor

import pytest

from ruleout.retrieval.reranking import _logit, relevance

QUERY = "How many people live in Berlin?"
POPULATION = "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers."
MUSEUMS = "Berlin is well known for its museums."


def test_scores_are_those_on_the_model_card_but_for_int8_rounding():
    assert relevance(QUERY, [POPULATION, MUSEUMS]) == pytest.approx([8.607138, -4.320078], abs=0.3)


def test_a_score_depends_on_neither_neighbours_nor_threads():
    texts = [POPULATION, MUSEUMS, "", "The wall fell in 1989. " * 200]
    together = relevance(QUERY, texts)
    _logit.cache_clear()

    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: relevance(QUERY, [text])[0], texts))

    assert alone == together
    assert relevance(QUERY, []) == []
