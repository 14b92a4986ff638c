import asyncio

import pytest
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage

from benchmarks.scoreboard.replies import Store, keep_replies
from ruleout import solve
from ruleout.errors import BudgetError
from ruleout.models.embedded.engine import Decoding, Engine
from ruleout.models.embedded.store import converted_model
from ruleout.models.meter import Meter, current_meter

PROMPT = "Is the sky blue?"


@pytest.fixture(scope="module")
def engine(small_model, tmp_path_factory):
    with keep_replies(tmp_path_factory.mktemp("replies") / "unused.sqlite"):
        return Engine(converted_model(small_model.removeprefix("local:")))


async def metered(engine, allowance=9):
    current_meter.set(meter := Meter(allowance))
    replies = [
        await engine.score(PROMPT, ["yes", "no"]),
        await engine.generate(PROMPT, Decoding(length=4)),
        await engine.rate(PROMPT, "yes it is"),
    ]
    return replies, meter


async def test_a_kept_reply_is_the_real_one_and_costs_the_same(engine, tmp_path):
    real = await metered(engine)
    with keep_replies(tmp_path / "replies.sqlite"):
        first = await metered(engine)
    batches = engine.batches

    with keep_replies(tmp_path / "replies.sqlite") as store:
        assert await metered(engine) == first == real
        assert store.get(["google/flan-t5-base", "score", PROMPT, "['yes', 'no']"]) == real[0][0]
        with pytest.raises(BudgetError):
            await metered(engine, allowance=1)
    assert engine.batches == batches


async def test_twin_prompts_share_a_run_that_outlives_a_cancelled_caller(engine, tmp_path):
    with keep_replies(tmp_path / "replies.sqlite") as store:
        first, second = (asyncio.create_task(engine.score(PROMPT, ["yes", "no"])) for _ in range(2))
        await asyncio.sleep(0)
        first.cancel()

        assert sum(await second) == pytest.approx(1)
    assert (store.misses, store.hits) == (1, 1)


async def test_samples_are_drawn_afresh(engine, tmp_path):
    batches = engine.batches
    with keep_replies(tmp_path / "replies.sqlite"):
        for _ in range(2):
            await engine.generate(PROMPT, Decoding(length=2, temperature=0.7))

    assert engine.batches == batches + 2


def test_a_chat_models_replies_come_back_in_turn_with_their_usage(tmp_path):
    usage = {"input_tokens": 5, "output_tokens": 1, "total_tokens": 6}
    model = GenericFakeChatModel(messages=(AIMessage(text, usage_metadata=usage) for text in "abc"))
    with keep_replies(tmp_path / "replies.sqlite"):
        assert [model.invoke(PROMPT).text for _ in range(2)] == ["a", "b"]

    with keep_replies(tmp_path / "replies.sqlite") as store:
        replies = [model.invoke(PROMPT) for _ in range(3)]

    assert [(reply.text, reply.usage_metadata["input_tokens"]) for reply in replies] == [("a", 5), ("b", 5), ("c", 5)]
    assert (store.hits, store.misses) == (2, 1)


def test_the_first_writer_wins(tmp_path):
    one, other = Store(tmp_path / "replies.sqlite"), Store(tmp_path / "replies.sqlite")

    assert [one.add(["key"], 1), other.add(["key"], 2), other.get(["key"])] == [True, False, 1]
    one.close()
    other.close()


def test_a_second_run_sends_openai_nothing_and_counts_the_same_tokens(openai, tmp_path):
    def usage():
        with keep_replies(tmp_path / "replies.sqlite"):
            result = solve("Which is a city?", ["Oslo", "Oak"], model="openai:gpt-4o-mini", strategy="rag")
        return result.answer, result.confidence, result.usage.calls, result.usage.input_tokens

    first, sent = usage(), len(openai.exchanges)

    assert usage() == first
    assert len(openai.exchanges) == sent > 0
