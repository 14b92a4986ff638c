"""Keeps the models' replies by prompt in a SQLite file, so that a changed run pays only for its new prompts.

with keep_replies("replies.sqlite") as store:
    solve(...)
print(store.hits, store.misses)
"""

import asyncio
import contextvars
import hashlib
import json
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any
from unittest.mock import patch

from langchain_core.caches import BaseCache
from langchain_core.globals import get_llm_cache, set_llm_cache
from langchain_core.messages import message_to_dict, messages_from_dict
from langchain_core.outputs import ChatGeneration

from ruleout.models.embedded.engine import WINDOW, Engine
from ruleout.models.meter import count_call, count_tokens


class Store:
    """Several threads and processes may share the file. The first reply stored under a key stands."""

    def __init__(self, path: str | Path) -> None:
        self._db = sqlite3.connect(path, timeout=60, check_same_thread=False, isolation_level=None)
        self._db.execute("pragma journal_mode=wal")
        self._db.execute("pragma synchronous=normal")
        self._db.execute("create table if not exists replies (key text primary key, reply text)")
        self._lock = threading.Lock()
        self.hits = self.misses = 0

    def get(self, key: list[Any]) -> Any:
        with self._lock:
            row = self._db.execute("select reply from replies where key=?", (_hashed(key),)).fetchone()
        return json.loads(row[0]) if row else None

    def add(self, key: list[Any], reply: Any) -> bool:
        """False if the key has a reply already."""
        with self._lock:
            added = self._db.execute("insert or ignore into replies values (?,?)", (_hashed(key), json.dumps(reply)))
            return added.rowcount == 1

    def close(self) -> None:
        self._db.close()


@contextmanager
def keep_replies(path: str | Path) -> Iterator[Store]:
    """Covers chat models, and every embedded model that was first loaded inside such a block."""
    with closing(Store(path)) as store, ExitStack() as stack:
        stack.enter_context(patch.object(Engine, "__init__", _naming(Engine.__init__)))
        for method in ("score", "generate", "rate"):
            stack.enter_context(patch.object(Engine, method, _kept(method, store)))
        stack.callback(set_llm_cache, get_llm_cache())
        set_llm_cache(ChatCache(store))
        yield store


class ChatCache(BaseCache):
    """The nth time that a request is made, it gets the nth reply. So samples and retries stay distinct."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._asked: Counter[str] = Counter()
        self._lock = threading.Lock()

    def lookup(self, prompt, llm_string):
        with self._lock:
            request = _hashed([llm_string, prompt])
            stored = self._store.get([llm_string, prompt, self._asked[request]])
            self._asked[request] += 1
            self._store.hits += stored is not None
            self._store.misses += stored is None
        return stored and [
            ChatGeneration(message=messages_from_dict([message])[0], generation_info=info) for message, info in stored
        ]

    def update(self, prompt, llm_string, return_val):
        reply = [[message_to_dict(each.message), each.generation_info] for each in return_val]
        next(turn for turn in count() if self._store.add([llm_string, prompt, turn], reply))

    def clear(self, **keywords):
        raise NotImplementedError("Delete the file to forget its replies.")


def _hashed(key: list[Any]) -> str:
    return hashlib.sha256(json.dumps(key).encode()).hexdigest()


def _naming(initialise):
    """An engine knows only its folder in the cache, which is named after the model."""

    def named(engine, folder, *arguments, **keywords):
        initialise(engine, folder, *arguments, **keywords)
        engine.name_in_store = folder.name.removesuffix("-int8").replace("--", "/")

    return named


def _kept(method: str, store: Store):
    real = getattr(Engine, method)
    running: dict[Any, asyncio.Task] = {}

    async def run_and_store(engine, prompt, argument, key):
        store.add(key, await real(engine, prompt, argument))
        return store.get(key)

    async def kept(engine, prompt, argument):
        read = len(engine._tokens(prompt))
        sampled = method == "generate" and argument.temperature
        if sampled or read > WINDOW or not hasattr(engine, "name_in_store"):
            return await real(engine, prompt, argument)
        count_call(read)
        count_tokens(read, 0)
        key = [engine.name_in_store, method, prompt, repr(argument)]
        flight = (asyncio.get_running_loop(), *key)
        reply = store.get(key)
        if reply is None and flight not in running:
            store.misses += 1
            # The empty context has no meter: each caller is charged here, whether or not the model ran for it.
            work = run_and_store(engine, prompt, argument, key)
            running[flight] = asyncio.create_task(work, context=contextvars.Context())
            running[flight].add_done_callback(lambda _: running.pop(flight))
        else:
            store.hits += 1
        if reply is None:
            reply = await asyncio.shield(running[flight])
        count_tokens(*_tokens_of_reply(engine, method, argument, reply))
        return [tuple(beam) for beam in reply] if method == "generate" else reply

    return kept


def _tokens_of_reply(engine: Engine, method: str, argument: Any, reply: Any) -> tuple[int, int]:
    """Tokens read and written besides the prompt, as the engine counts them: without the end-of-text token."""
    if method == "score":
        return 0, 1
    if method == "rate":
        return len(engine._tokens(argument)) - 1, 0
    return 0, sum(len(engine._tokens(text)) - 1 for text, _ in reply)
