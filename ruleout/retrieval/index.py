"""Searches passages by their words (BM25) and their meaning (MiniLM) together."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import tantivy

from ruleout.models.embedder import Vector, embed
from ruleout.records import Passage

# Adding scores found the right paragraph first far more often than merging ranks, which forgets how clear a lead is.
_KEYWORD_WEIGHT = 0.25
_KEYWORD_HITS = 50


class Index:
    def __init__(self, passages: Sequence[Passage], vectorize: Callable[[list[str]], Vector]) -> None:
        self._passages = passages
        texts = [f"{passage['heading']}\n{passage['text']}".strip() for passage in passages]
        self._vectors = vectorize(texts)
        schema = tantivy.SchemaBuilder()
        schema.add_text_field("text", tokenizer_name="en_stem", index_option="freq")
        schema.add_unsigned_field("position", stored=True)
        self._keywords = tantivy.Index(schema.build())
        writer = self._keywords.writer(num_threads=1)
        for position, text in enumerate(texts):
            document = tantivy.Document(text=text)
            document.add_unsigned("position", position)
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        self._keywords.reload()

    def search(self, query: str, count: int) -> list[tuple[Passage, float]]:
        scores = self._vectors @ embed(query)
        # Bare lower-case words, so that nothing in a question is taken for query syntax.
        if words := " ".join(re.findall(r"[^\W_]+", query.lower())):
            searcher = self._keywords.searcher()
            hits = searcher.search(self._keywords.parse_query_lenient(words, ["text"])[0], _KEYWORD_HITS).hits
            for score, address in hits:
                scores[searcher.doc(address)["position"][0]] += _KEYWORD_WEIGHT * score / hits[0][0]
        best = np.argsort(-scores, kind="stable")[:count]
        return [(self._passages[position], float(scores[position])) for position in best]
