"""The keyword index (BM25), on tantivy. Its unit is a part: the passages of one document, under a key."""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

import tantivy

from ruleout.files.cache import unwritable_cache

_HITS = 50
_SEAL = "seal"

Texts = Callable[[str], Iterable[str]]


class Keywords:
    """A snapshot: what other processes do to the same folder afterwards does not reach it."""

    def __init__(self, sizes: Mapping[str, int], texts_of: Texts, folder: Path | None = None) -> None:
        """Holds exactly the parts in `sizes`, reusing what `folder` has. The caller holds the folder's lock."""
        self._starts = dict(zip(sizes, accumulate(sizes.values(), initial=0), strict=False))
        index = _open_if_sound(folder) if folder else None
        held = {part for part, _ in index.searcher().terms_with_prefix("part", "")} if index else set()
        # tantivy only marks what is deleted: its words would stay on disk, and count in BM25's statistics.
        if index is None or not held <= sizes.keys():
            index, held = _new(folder), set()
        if held != sizes.keys():
            _add(index, [part for part in sizes if part not in held], texts_of)
            if folder:
                (folder / _SEAL).write_bytes(_digest(folder))
        self._index, self._searcher = index, index.searcher()

    def search(self, query: str) -> list[tuple[int, float]]:
        """The best passages, by their position among those of all the parts, with their scores."""
        # Bare lower-case words, so that nothing in a question is taken for query syntax.
        if not (words := " ".join(re.findall(r"[^\W_]+", query.lower()))):
            return []
        hits = self._searcher.search(self._index.parse_query_lenient(words, ["text"])[0], _HITS, count=False).hits
        found = [(self._searcher.doc(address), score) for score, address in hits]
        return [(self._starts[document["part"][0]] + document["number"][0], score) for document, score in found]

    def words_beginning(self, prefix: str) -> dict[str, int]:
        """The words as they are written, in lower case, each with the number of passages that hold it."""
        return dict(self._searcher.terms_with_prefix("words", prefix))


def _open_if_sound(folder: Path) -> tantivy.Index | None:
    """None if it is new, unfinished or damaged. tantivy would panic over damage, or search wrongly."""
    with suppress(OSError, ValueError):
        if (folder / _SEAL).read_bytes() == _digest(folder):
            index = tantivy.Index.open(str(folder))
            index.config_reader("manual")
            return index
    return None


def _digest(folder: Path) -> bytes:
    digest = hashlib.sha256(Path(__file__).read_bytes())  # Other code may index differently.
    for path in sorted(path for path in folder.iterdir() if path.name != _SEAL and path.suffix != ".lock"):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.digest()


def _new(folder: Path | None) -> tantivy.Index:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", tokenizer_name="en_stem", index_option="freq")
    builder.add_text_field("words", tokenizer_name="default", index_option="basic")
    builder.add_text_field("part", stored=True, tokenizer_name="raw", index_option="basic")
    builder.add_unsigned_field("number", stored=True)
    if folder:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(0o700, exist_ok=True)
    index = tantivy.Index(builder.build(), str(folder) if folder else None, reuse=False)
    index.config_reader("manual")
    return index


def _add(index: tantivy.Index, parts: list[str], texts_of: Texts) -> None:
    writer = index.writer(num_threads=1)
    try:
        for part in parts:
            for number, text in enumerate(texts_of(part)):
                document = tantivy.Document(text=text, words=text, part=part)
                document.add_unsigned("number", number)
                writer.add_document(document)
        try:
            writer.commit()
        except ValueError as error:  # Its name for a full disk too.
            raise unwritable_cache(str(error)) from error
    finally:
        writer.wait_merging_threads()  # Releases tantivy's own lock.
    index.reload()
