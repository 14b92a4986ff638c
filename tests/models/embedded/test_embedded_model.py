"""The real embedded model, at a small size."""

import asyncio
import subprocess
import sys

import ctranslate2
import pytest

from ruleout import InputError, asolve, solve
from ruleout.errors import CallError
from ruleout.language.foreign import is_foreign
from ruleout.language.premises import completed, keeps_the_question
from ruleout.language.quotes import quoted
from ruleout.models.embedded import reasoner, t5
from ruleout.models.embedded.device import load_translator
from ruleout.models.embedded.engine import WINDOW, Decoding
from ruleout.models.embedded.focus import nearest_sentences
from ruleout.models.embedded.store import converted_model
from ruleout.models.reasoner import Claim
from ruleout.question import plain_problem

LAPTOP = "What should I do if my laptop is stolen?"
STEPS = ["Buy a new one and claim the cost", "Call the security desk within an hour", "Use my own computer"]


@pytest.fixture
def loaded(small_model):
    return t5.load(small_model.removeprefix("local:"))


def test_it_answers_from_the_handbook_with_verbatim_quotes(small_model, handbook):
    result = solve(LAPTOP, STEPS, docs=handbook, model=small_model)

    assert (result.status, result.answer) == ("answered", ["B"])
    assert "call the security desk within one hour" in result.candidates[1].premises[0].evidence[0].quote
    quotes = [quote for c in result.candidates for premise in c.premises for quote in premise.evidence]
    assert all(quote.quote in (handbook / quote.source).read_text() for quote in quotes)


def test_an_open_question_is_answered_from_its_context(small_model):
    result = solve("Where is the depot?", context="The mill is in Bern. The depot is in Oslo.", model=small_model)

    assert (result.status, result.answer_text) == ("answered", "Oslo")
    assert result.candidates[0].premises[0].evidence[0].source == "context"


def test_what_the_documents_leave_out_is_not_answered(small_model, handbook):
    result = solve("How much goes into my pension?", ["3% of pay", "8% of pay"], docs=handbook, model=small_model)

    assert (result.status, result.unsure_reason) == ("unsure", "no_evidence")


@pytest.mark.parametrize("strategy", ["rag", "cot", "iep"])
def test_other_strategies_run_on_it(small_model, handbook, strategy):
    result = solve(
        "How many days of annual leave do employees get?",
        ["3", "25"],
        docs=handbook,
        model=small_model,
        strategy=strategy,
    )

    assert result.answer == ["B"]


def test_the_papers_parajumble(small_model):
    sentences = [
        "He decided to take a walk in the park because it was a sunny afternoon.",
        "John was sitting on the couch, absorbed in a TV show.",
        "In the park, he met an old friend.",
    ]
    result = solve("Put the sentences in order.", sentences, kind="order", model=small_model)

    assert result.answer == ["B", "A", "C"]


def test_a_prompt_file_replaces_a_prompt(small_model, tmp_path):
    (tmp_path / "prompts.toml").write_text('propose = "What is the capital of France?"')
    result = solve("Who am I?", model=small_model, strategy="direct", prompts=tmp_path / "prompts.toml")
    plain = solve("Who am I?", model=small_model, strategy="direct")

    assert result.answer_text != plain.answer_text


async def test_yes_and_no_have_no_position_to_favour(small_model):
    model = reasoner.EmbeddedReasoner(small_model.removeprefix("local:"))
    leanings = []
    for question in ("Is a banana a fruit?", "Is a carrot an animal?"):
        problem = plain_problem(question, "yes_no")
        yes, no = await model.compare(problem, ["Yes", "No"], [])
        assert await model.compare(problem, ["no.", "YES"], []) == pytest.approx([no, yes])
        leanings.append(yes)

    assert leanings[0] > leanings[1]


async def test_a_closing_newline_changes_no_reply(loaded):
    engine, _ = loaded

    assert await engine.score("Is snow white?\n", ["yes", "no"]) == await engine.score("Is snow white?", ["yes", "no"])


async def test_concurrent_questions_share_batches(small_model, loaded):
    engine, _ = loaded
    before = engine.batches
    questions = [f"A {animal} is" for animal in ("cat", "dog", "cow", "pig")]
    results = await asyncio.gather(*(asolve(q, ["an animal", "a car", "a city"], model=small_model) for q in questions))

    assert [result.answer for result in results] == [["A"]] * 4
    assert engine.batches - before < sum(result.usage.calls for result in results) / 2 + 1


async def test_a_batch_gives_each_request_its_own_reply(loaded):
    engine, _ = loaded
    prompts = ["Is snow white? yes or no", "Answer yes or no, and nothing else: is a mouse larger than a whale?"]
    alone = [await engine.score(prompt, ["yes", "no"]) for prompt in prompts]
    shared = await asyncio.gather(*(engine.score(prompt, ["yes", "no"]) for prompt in prompts))

    assert alone[0][0] != pytest.approx(alone[1][0], abs=0.05)
    assert [odds[0] for odds in shared] == pytest.approx([odds[0] for odds in alone], abs=0.05)


async def test_short_replies_are_not_padded_to_a_long_one_that_came_first(loaded, monkeypatch):
    engine, _ = loaded
    run, padded = engine._run, []

    def measured(batch):
        padded.append(len(batch) * max(len(request.target) for request in batch))
        return run(batch)

    monkeypatch.setattr(engine, "_run", measured)
    await asyncio.gather(*(engine.rate("Go on.", reply) for reply in ["It rained. " * 100, *["It rained."] * 20]))

    assert max(padded) < WINDOW


async def test_a_cancelled_or_overlong_request_does_not_stop_the_engine(loaded):
    engine, _ = loaded
    abandoned = asyncio.create_task(engine.generate("Tell a story.", Decoding(length=8)))
    await asyncio.sleep(0)
    abandoned.cancel()
    with pytest.raises(CallError, match="window"):
        await engine.score("word " * WINDOW, ["yes", "no"])

    assert sum(await engine.score("Is snow white?", ["yes", "no"])) == pytest.approx(1)


def test_symbols_are_spelt_out_so_that_they_differ(loaded):
    engine, spelling = loaded
    texts = ["x < y", "x ≤ y", "x <= z", "x ^ y", "x ~ y", "x {y}", "naïve π", "x ∞ y", "x² y", "x2 y"]
    encoded = [tuple(engine.tokenizer.encode(spelling.readable(text)).ids) for text in texts]

    assert len(set(encoded)) == len(texts)
    assert not any(engine.tokenizer.token_to_id("<unk>") in ids for ids in encoded)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("倉庫はどこですか", "cannot read"),
        ("Где склад?", "cannot read"),
        ("Why? " * 900, "window"),
        ("¿En qué ciudad está el almacén?", "English"),
        ("Onde fica o armazém da empresa?", "English"),
        ("Wo befindet sich das Lager?", "English"),
    ],
)
def test_a_question_that_it_would_misread_is_refused(small_model, question, cause):
    with pytest.raises(InputError, match=f"{cause}.*model="):
        solve(question, ["Oslo", "Lima"], model=small_model)


@pytest.mark.parametrize(
    "question",
    [
        "Is Rio de Janeiro in Brazil?",
        "Leonardo da Vinci painted",
        "Spanish for dog?",
        "2 + 2 = ?",
        "Fungi",
        "do i get dispute pay",
        "qualify for travel pass",
    ],
)
def test_foreign_names_and_short_questions_are_not_taken_for_another_language(question):
    assert not is_foreign(question)


@pytest.mark.skipif(ctranslate2.get_cuda_device_count() > 0, reason="needs a machine without a GPU")
def test_a_gpu_that_does_not_work_leaves_the_model_on_the_cpu(small_model, monkeypatch, capsys):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)

    assert load_translator(converted_model(small_model.removeprefix("local:"))).device == "cpu"
    assert "The GPU cannot be used" in capsys.readouterr().err


def test_a_gpu_that_works_passes_its_trial(small_model, monkeypatch, capsys):
    folder = converted_model(small_model.removeprefix("local:"))
    stand_in = load_translator(folder)
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(ctranslate2, "get_supported_compute_types", lambda device: {"int8_float32"})
    monkeypatch.setattr(ctranslate2, "Translator", lambda path, device, compute_type: {"cuda": stand_in}[device])

    assert load_translator(folder) is stand_in
    assert "GPU" not in capsys.readouterr().err


def test_a_premise_is_judged_on_the_sentence_that_shares_its_rare_words():
    text = "Staff often talk about their pay. Wages were discussed at length. Ann sends a tenth of it to her aunt."
    passages = [{"source": "a.txt", "page": None, "heading": "", "text": text, "metadata": {}}]
    nearest, in_order = nearest_sentences(Claim({}, "her aunt", "Ann gives some of her pay to her aunt."), passages)

    assert quoted(nearest[0]).startswith("Ann sends")
    assert " ".join(map(quoted, in_order)) == text


@pytest.mark.parametrize("effort", ["fast", "thorough"])
def test_a_choice_is_made_without_writing(small_model, handbook, effort):
    result = solve(LAPTOP, STEPS, docs=handbook, model=small_model, effort=effort)

    assert (result.status, result.answer) == ("answered", ["B"])
    assert result.usage.output_tokens == result.usage.calls


def test_once_cached_it_needs_no_network_and_no_torch(small_model, handbook, loaded):
    solve(LAPTOP, STEPS, docs=handbook, model=small_model, strategy="rag")
    program = f"""
import socket, sys
socket.socket.connect = socket.getaddrinfo = None
import ruleout
print(ruleout.solve({LAPTOP!r}, {STEPS!r}, docs={str(handbook)!r}, model={small_model!r}, strategy="rag").answer)
print([name for name in ("torch", "huggingface_hub") if name in sys.modules])
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)

    assert run.stdout.split() == ["['B']", "[]"], run.stderr


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("The depot is in ...", "The depot is in Oslo"),
        ("___ has a depot.", "Oslo has a depot."),
        ("What is true of the depot?", None),
        ("Where is the depot", None),
        ("Name the city.", "Oslo is the city."),
    ],
)
def test_code_states_the_premise_where_it_can(question, statement):
    assert completed(question, "Oslo") == statement


@pytest.mark.parametrize(
    "question",
    [
        "It snows. Which of the following is true?",
        "If all that is so, which one of the following can be properly inferred from the text?",
    ],
)
def test_among_statements_each_option_is_its_own_premise(question, small_model):
    result = solve(question, ["Oslo is cold.", "Lima is cold."], model=small_model)

    assert [candidate.premises[0].text for candidate in result.candidates] == ["Oslo is cold.", "Lima is cold."]


def test_a_restatement_that_drops_the_question_is_not_used():
    assert keeps_the_question("Employees get paid leave.", "Do employees get paid leave?")
    assert not keeps_the_question("Yes, they do.", "Do employees get paid leave?")


def test_a_repeated_prompt_is_scored_once_for_each_set_of_labels(loaded):
    engine, prompt = loaded[0], "Is a lighthouse taller than a teacup? Answer yes or no."
    first = asyncio.run(engine.score(prompt, ["yes", "no"]))
    batches = engine.batches

    assert asyncio.run(engine.score(prompt, ["yes", "no"])) == first
    assert engine.batches == batches
    assert asyncio.run(engine.score(prompt, ["no", "yes"])) == pytest.approx(first[::-1], abs=0.02)
    assert engine.batches == batches + 1
