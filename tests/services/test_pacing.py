"""Calls to one service slow down together, and speed up again."""

import asyncio
import threading
import time
from contextlib import AsyncExitStack

import pytest

from ruleout import ServiceError, create_eliminator
from ruleout.errors import OverloadError, RateLimitError
from ruleout.services import pacing

QUESTIONS = [{"question": f"Where is depot {n}?", "options": ["Lima", "Oslo"]} for n in range(24)]


async def statuses(server, **settings):
    """Of questions that two graphs share between them, all asked at once."""
    graphs = [create_eliminator(**server.keywords, strategy="direct", **settings) for _ in range(2)]
    outputs = await asyncio.gather(*(graphs[n % 2].ainvoke(asked) for n, asked in enumerate(QUESTIONS)))
    return {output["result"].status for output in outputs}


async def test_no_question_fails_at_five_requests_a_minute(openai, monkeypatch):
    minute, allowed, lock = 0.4, [], threading.Lock()
    monkeypatch.setattr(pacing, "FIRST_PAUSE", 0.5 * minute / 60)

    def limit(exchange):
        with lock:
            if sum(started > exchange.started - minute for started in allowed) >= 5:
                return "429"
            allowed.append(exchange.started)
            return None

    openai.faults, openai.retry_after = limit, None

    assert await statuses(openai) == {"answered"}
    assert len(openai.exchanges) < 4 * len(QUESTIONS)


async def test_no_question_fails_on_a_server_with_one_slow_slot(openai):
    slot = threading.Lock()

    def one_at_a_time(_):
        with slot:  # It also finishes the requests that were given up.
            time.sleep(0.1)

    openai.faults = one_at_a_time

    assert await statuses(openai, timeout=0.9) == {"answered"}
    assert len(openai.exchanges) < 3 * len(QUESTIONS)


async def admitted(pacer, stack):
    """The turns that it gives out at once."""
    turns = []
    while True:
        try:
            async with asyncio.timeout(0.1):
                turns.append(await stack.enter_async_context(pacer.turn()))
        except TimeoutError:
            return turns


async def test_a_time_out_cuts_the_pace_and_quick_replies_restore_it():
    pacer, sizes = pacing.Pacer(8), []
    for share_of_timeout in (None, 0.1, 0.1, 0.75, 0.1, 0.1):
        async with AsyncExitStack() as stack:
            turns = await admitted(pacer, stack)
            sizes.append(len(turns))
            for turn in turns:
                if share_of_timeout:
                    pacer.answered(turn, share_of_timeout)
                else:
                    pacer.timed_out(turn, OverloadError("slow"))

    assert sizes == [8, 1, 2, 4, 4, 8]


async def test_only_setbacks_in_a_row_stop_the_run():
    pacer = pacing.Pacer(1)

    async def refused():
        async with pacer.turn() as turn:
            pacer.limited(turn, RateLimitError("too many"))

    for _ in range(8):
        await refused()
    async with pacer.turn() as turn:
        pacer.answered(turn, 0.1)
    await refused()
    for _ in range(7):
        async with pacer.turn() as turn:
            pacer.timed_out(turn, OverloadError("slow"))

    with pytest.raises(ServiceError, match="too many"):
        await refused()
