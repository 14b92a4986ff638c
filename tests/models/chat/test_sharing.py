"""What candidates share in a request, and what a judge is sent."""

import asyncio
import json
import threading

from langchain_core.documents import Document
from langchain_core.runnables import RunnableLambda
from services.oracle import Oracle

from ruleout import solve
from ruleout.models.chat import sharing

WHERE, CITIES = "Where is the depot?", ["Lima", "Oslo", "Cairo", "Quito"]
FACT = "The depot is in Oslo."


def finding(for_question, for_premise=lambda city: []):
    def search(query):
        texts = for_question if WHERE in query else for_premise(next(city for city in CITIES if city in query))
        return [Document(text) for text in texts]

    return RunnableLambda(search)


def judged(server):
    return [prompt for prompt in server.prompts if "Statement 1" in prompt]


def test_the_default_sends_well_under_what_self_consistency_does_on_a_page_of_evidence(server):
    context = " ".join(f"Lorry {n} left the yard on time." for n in range(100)) + f" {FACT}"

    default, sampled = (
        solve(WHERE, CITIES, context=context, strategy=strategy, **server.keywords)
        for strategy in ("ruleout", "self-consistency")
    )

    assert default.status == "answered"
    assert default.usage.input_tokens < 0.65 * sampled.usage.input_tokens


def test_a_judge_reads_all_that_was_compared_and_the_two_best_passages_of_each_premise(openai):
    shared = [*(f"Note {n}." for n in range(9)), FACT]
    retriever = finding(shared, lambda city: ["Note 3.", *(f"{city} has rank {n}." for n in (1, 2, 3))])

    solve(WHERE, CITIES, retriever=retriever, **openai.keywords)

    (prompt,) = judged(openai)
    assert prompt.startswith(openai.prompts[0].partition("\n</evidence>")[0])
    assert [prompt.count(text) for text in ("Note 3.", "rank 1", "rank 2", "rank 3")] == [1, 4, 4, 0]


def test_a_second_look_sends_the_context_what_was_cited_and_what_is_new(openai, monkeypatch):
    class Wary(Oracle):
        def _check(self, statement, evidence):
            if "Oslo" not in statement or FACT in evidence:
                return super()._check(statement, evidence)
            monkeypatch.setattr(sharing, "_PATIENCE", 0)  # Only the leader will be back.
            return {**super()._check(statement, evidence), "verdict": "unknown"}

    openai.model = Wary()
    retriever = finding(["Oslo is a port.", "It snows."], lambda city: ["One.", "Two.", FACT] * (city == "Oslo"))

    result = solve(WHERE, CITIES, context="I drive a lorry.", retriever=retriever, **openai.keywords)

    first, second = judged(openai)
    assert FACT not in first
    assert second.startswith(f"<evidence>\n[1] I drive a lorry.\n[2] Oslo is a port.\n[3] {FACT}\n</evidence>")
    assert (result.status, result.answer) == ("answered", ["B"])


def test_a_second_look_that_finds_nothing_new_judges_nothing(openai):
    result = solve(WHERE, CITIES, retriever=finding(["It snows."]), **openai.keywords)

    assert "backtrack" in [step.node for step in result.steps]
    assert (result.unsure_reason, len(judged(openai))) == ("no_evidence", 1)


def test_a_slow_search_holds_up_no_other_branch(openai, impatient):
    others_were_judged = threading.Event()
    openai.faults = lambda exchange: others_were_judged.set() if "Statement 1" in exchange.prompt else None
    retriever = finding([FACT], lambda city: [FACT] if city != "Lima" or others_were_judged.wait(20) else [])

    result = solve(WHERE, CITIES, retriever=retriever, **openai.keywords)

    assert "It is Lima" not in judged(openai)[0]
    assert (result.status, result.candidates[0].reason) == ("answered", "contradicted")


def test_a_failed_request_fails_only_those_who_shared_it(openai):
    openai.faults = lambda exchange: "refusal" if ": It is Lima" in exchange.prompt else None

    result = solve(WHERE, [*CITIES, "Rome", "Kyiv"], context=FACT, **openai.keywords)

    unknown = [candidate for candidate in result.candidates if candidate.premises[0].verdict == "unknown"]
    assert len(unknown) == len(result.warnings) == 3
    assert "ruled_out" not in {candidate.outcome for candidate in unknown}


def test_a_list_with_a_verdict_missing_is_asked_for_again(openai):
    def forgetful(prompt):
        reply = json.loads(Oracle()(prompt))
        return json.dumps({"checks": reply["checks"][1:]} if len(openai.exchanges) == 3 else reply)

    openai.model = forgetful

    result = solve(WHERE, CITIES, context=FACT, **openai.keywords)

    assert (result.status, result.answer, len(judged(openai))) == ("answered", ["B"], 2)


async def test_branches_that_are_cancelled_while_they_wait_send_nothing(impatient):
    sent = []

    async def request(cases):
        sent.append(cases)
        return cases

    shared = sharing.Sharing(request)
    waiting = asyncio.create_task(shared.ask({"options": [*CITIES]}, "Lima", "dropped", 4))
    await asyncio.sleep(0)
    waiting.cancel()

    assert await shared.ask({"options": [*CITIES]}, "Oslo", "kept", 4) == "kept"
    assert sent == [["kept"]]
