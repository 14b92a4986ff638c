"""Runs the embedded model on one thread, merging whatever requests are waiting into batches."""

import asyncio
import atexit
import hashlib
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from cachetools import LRUCache
from tokenizers import Tokenizer

from ruleout.errors import CallError
from ruleout.files.forking import in_forked_child, on_new_thread
from ruleout.models.embedded.device import first_logits, load_translator
from ruleout.models.meter import count_call, count_tokens

WINDOW = 1536
"""Tokens in a prompt. Attention over more would take the process past 2 GB."""
_BATCH_TOKENS = 1280  # Each holds 0.2 MB of attention state in flan-t5-large.
_GPU_ROOM = 4
_SCORES_KEPT = 4096
_GATHER_SECONDS = 0.004


@dataclass(frozen=True)
class Decoding:
    """Requests share a batch only if they decode alike."""

    length: int = 1
    beams: int = 1
    temperature: float = 0.0


@dataclass
class _Request:
    tokens: list[str]
    decoding: Decoding
    label_ids: list[int] = field(default_factory=list)
    target: list[str] = field(default_factory=list)
    reply: Future[Any] = field(default_factory=Future)

    @property
    def size(self) -> int:
        """A rated token counts double, for its logits."""
        return len(self.tokens) + 2 * len(self.target)

    @property
    def digest(self) -> bytes:
        return hashlib.sha256(repr((self.tokens, self.label_ids)).encode()).digest()


class Engine:
    def __init__(self, folder: Path) -> None:
        self._translator = on_new_thread(lambda: load_translator(folder))
        self._room = _GPU_ROOM if self._translator.device == "cuda" else 1
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.batches = 0
        self.busy_seconds = 0.0
        self.scores: LRUCache[bytes, Any] = LRUCache(_SCORES_KEPT)
        """Of recent prompts. Faults share symptoms, and each turn of a conversation tests the earlier facts again."""
        self._waiting: list[_Request] = []
        self._arrival = threading.Condition()
        self._running = threading.Lock()
        threading.Thread(target=self._serve, name="ruleout-engine", daemon=True).start()
        # An interpreter that exits in the middle of a batch aborts inside CTranslate2.
        atexit.register(wait := self._running.acquire)
        in_forked_child(lambda: atexit.unregister(wait))

    async def score(self, prompt: str, labels: list[str]) -> list[float]:
        """How likely the reply is to begin with each label, among those labels. Nothing is written."""
        label_ids = [self.tokenizer.encode(label).ids[0] for label in labels]
        logits = await self._submit(_Request(self._tokens(prompt), Decoding(), label_ids))
        count_tokens(0, 1)
        odds = np.exp(logits - logits.max())
        return [float(share) for share in odds / odds.sum()]

    async def generate(self, prompt: str, decoding: Decoding) -> list[tuple[str, float]]:
        """One reply per beam, best first, each with its probability."""
        output = await self._submit(_Request(self._tokens(prompt), decoding))
        count_tokens(0, sum(map(len, output.hypotheses)))
        ids = [[self.tokenizer.token_to_id(token) or 0 for token in tokens] for tokens in output.hypotheses]
        texts = self.tokenizer.decode_batch(ids)
        return [(text.strip(), float(np.exp(score))) for text, score in zip(texts, output.scores, strict=True)]

    async def rate(self, prompt: str, reply: str) -> float:
        """The log-probability of a given reply."""
        target = self._tokens(reply)[:-1]
        output = await self._submit(_Request(self._tokens(prompt), Decoding(length=0), target=target))
        count_tokens(len(target), 0)
        return float(sum(output.log_probs))

    def _tokens(self, text: str) -> list[str]:
        # A closing space or newline would become a token, which no prompt had in training.
        tokens: list[str] = self.tokenizer.encode(text.rstrip()).tokens
        return tokens

    async def _submit(self, request: _Request) -> Any:
        if len(request.tokens) > WINDOW:
            raise CallError(f"a prompt of {len(request.tokens):,} tokens exceeds the model's window of {WINDOW:,}")
        count_call(len(request.tokens))
        count_tokens(len(request.tokens), 0)
        with self._arrival:
            self._waiting.append(request)
            self._arrival.notify()
        return await asyncio.wrap_future(request.reply)

    def _serve(self) -> None:
        while True:
            batch = [request for request in self._next_batch() if request.reply.set_running_or_notify_cancel()]
            with self._running:
                started = time.perf_counter()
                try:
                    replies = self._scored(batch) if batch and batch[0].label_ids else self._run(batch)
                    self.busy_seconds += time.perf_counter() - started
                except Exception as error:  # This thread must outlive any one batch, or its callers wait forever.
                    # CTranslate2 reports its own faults as these. Anything else is a bug, and is raised as it is.
                    failed = isinstance(error, RuntimeError | MemoryError)
                    for request in batch:
                        request.reply.set_exception(
                            CallError(f"the embedded model failed: {error}") if failed else error
                        )
                else:
                    for request, reply in zip(batch, replies, strict=True):
                        request.reply.set_result(reply)

    def _next_batch(self) -> list[_Request]:
        """The oldest request, and those nearest to it in length that decode alike."""
        with self._arrival:
            self._arrival.wait_for(lambda: self._waiting)
        # Parallel branches arrive one after another; wait until they stop coming.
        for _ in range(10):
            seen = len(self._waiting)
            time.sleep(_GATHER_SECONDS)
            if len(self._waiting) == seen:
                break
        with self._arrival:
            oldest = self._waiting[0]
            alike = [request for request in self._waiting if request.decoding == oldest.decoding]
            alike.sort(key=lambda request: abs(request.size - oldest.size))
            batch, longest = [oldest], oldest.size
            for request in alike[1:]:
                longest = max(longest, request.size)
                if longest * (len(batch) + 1) * oldest.decoding.beams > _BATCH_TOKENS * self._room:
                    break
                batch.append(request)
            taken = set(map(id, batch))
            self._waiting = [request for request in self._waiting if id(request) not in taken]
        return batch

    def _scored(self, batch: list[_Request]) -> list[Any]:
        digests = [request.digest for request in batch]
        known = {digest: self.scores.get(digest) for digest in digests}
        new = {digest: request for digest, request in zip(digests, batch, strict=True) if known[digest] is None}
        known |= zip(new, self._run(list(new.values())), strict=True)
        self.scores.update(known)
        return [known[digest] for digest in digests]

    def _run(self, batch: list[_Request]) -> list[Any]:
        if not batch:
            return []
        self.batches += 1
        decoding, scoring = batch[0].decoding, bool(batch[0].label_ids)
        prompts = [request.tokens for request in batch]
        if decoding.length == 0:
            return list(
                self._translator.score_batch(prompts, [request.target for request in batch], max_input_length=0)
            )
        outputs: list[Any] = self._translator.translate_batch(
            prompts,
            max_input_length=0,  # The default cuts at 1,024 tokens without a word.
            max_decoding_length=decoding.length,
            min_decoding_length=0 if scoring else 1,
            beam_size=decoding.beams,
            num_hypotheses=decoding.beams,
            length_penalty=0,
            sampling_topk=40 if decoding.temperature else 1,
            sampling_temperature=decoding.temperature or 1,
            disable_unk=not scoring,
            return_scores=not scoring,
            return_logits_vocab=scoring,
        )
        if not scoring:
            return outputs
        return [first_logits(out)[request.label_ids] for out, request in zip(outputs, batch, strict=True)]
