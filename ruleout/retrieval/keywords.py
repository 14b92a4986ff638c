"""The keyword index (BM25), on tantivy. Its unit is a part: the passages of one document, under a key."""

import re
import shutil
from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate
from pathlib import Path

import tantivy

_HITS = 50
# Deleted passages count in BM25's statistics until the index is written anew.
_MOST_DELETED = 0.05

Texts = Callable[[str], Iterable[str]]


class Keywords:
    """A snapshot: what other processes do to the same folder afterwards does not reach it."""

    def __init__(self, sizes: Mapping[str, int], texts_of: Texts, folder: Path | None = None) -> None:
        """Holds exactly the parts in `sizes`, reusing what `folder` has. The caller holds the folder's lock."""
        self._starts = dict(zip(sizes, accumulate(sizes.values(), initial=0), strict=False))
        self._index = _open(folder)
        self._index.config_reader("manual")
        _update(self._index, sizes, texts_of)
        self._searcher = self._index.searcher()

    def search(self, query: str) -> list[tuple[int, float]]:
        """The best passages, by their position among those of all the parts, with their scores."""
        # Bare lower-case words, so that nothing in a question is taken for query syntax.
        if not (words := " ".join(re.findall(r"[^\W_]+", query.lower()))):
            return []
        hits = self._searcher.search(self._index.parse_query_lenient(words, ["text"])[0], _HITS, count=False).hits
        found = [(self._searcher.doc(address), score) for score, address in hits]
        return [(self._starts[document["part"][0]] + document["number"][0], score) for document, score in found]


def _open(folder: Path | None) -> tantivy.Index:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", tokenizer_name="en_stem", index_option="freq")
    builder.add_text_field("part", stored=True, tokenizer_name="raw", index_option="basic")
    builder.add_unsigned_field("number", stored=True)
    schema = builder.build()
    if folder is None:
        return tantivy.Index(schema)
    try:
        return tantivy.Index.open(str(folder))
    except ValueError:  # It is new, or some of its files are gone.
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(exist_ok=True)
        return tantivy.Index(schema, str(folder), reuse=False)


def _update(index: tantivy.Index, sizes: Mapping[str, int], texts_of: Texts) -> None:
    """Asks the index itself what it holds, so that no record elsewhere can disagree with it after a crash."""
    searcher = index.searcher()
    held = {part for part, count in searcher.terms_with_prefix("part", "", tantivy.Query.all_query()) if count}
    if held == sizes.keys():
        return
    written = sum(count for _, count in searcher.terms_with_prefix("part", ""))
    deleted = written - sum(sizes.get(part, 0) for part in held)
    writer = index.writer(num_threads=1)
    try:
        if deleted > _MOST_DELETED * sum(sizes.values()):
            writer.delete_all_documents()
            held = set()
        for part in held - sizes.keys():
            writer.delete_documents_by_term("part", part)
        for part in (part for part in sizes if part not in held):
            for number, text in enumerate(texts_of(part)):
                document = tantivy.Document(text=text, part=part)
                document.add_unsigned("number", number)
                writer.add_document(document)
        writer.commit()
    finally:
        writer.wait_merging_threads()  # Releases tantivy's own lock.
    index.reload()
