"""One model writes, and another judges."""

import json

import pytest
from scripted import CONTRADICTED, ENTAILED, Scripted

from ruleout import InputError, create_eliminator, solve
from ruleout.batch.cluster.recipe import Recipe
from ruleout.batch.estimate import expected_calls
from ruleout.graphs.eliminator import make_dependencies
from ruleout.question import Question

WHERE, CITIES = "Where is the depot?", ["Lima", "Oslo"]


@pytest.fixture
def judge():
    model = Scripted(
        {"Oslo": 99},
        lambda premise, _: ENTAILED if "Oslo" in premise else CONTRADICTED,
        replies=lambda prompt: "entailment" if "Option: Oslo" in prompt else "contradiction",
    )
    model.name = "judge"
    return model


def test_the_writer_states_the_premises_and_the_judge_decides(judge):
    writer = Scripted({"Lima": 99}, {"Lima": ENTAILED}, proposals=[CITIES])

    result = solve(WHERE, model=writer, judge=judge)

    assert (result.answer_text, result.model) == ("Oslo", "scripted, judged by judge")
    assert {name for name, _ in writer.calls} == {"propose", "state_premises"}
    assert {name for name, _ in judge.calls} >= {"compare", "judge"}
    assert not {name for name, _ in judge.calls} & {"propose", "state_premises"}


def test_in_the_papers_method_too_the_judge_gives_the_verdicts(openai, judge):
    result = solve(WHERE, CITIES, judge=judge, strategy="iep", **openai.keywords)

    assert result.answer == ["B"]
    assert ["Whether it entails" in prompt for prompt, _ in judge.called("write")] == [True] * 2
    assert ["What is the premise" in prompt for prompt in openai.prompts] == [True] * 2


def test_a_hosted_writer_with_the_embedded_judge(openai, small_model, cli):
    flags = "--model", "openai:loopback", "--base-url", f"{openai.url}/v1", "--judge", small_model, "--json"

    _, out, _ = cli("ask", WHERE, "--context", "The depot is in Oslo.", *flags)

    result = json.loads(out)
    assert (result["answer_text"], result["calibrated"]) == ("Oslo", False)
    assert result["model"] == f"openai:loopback, judged by {small_model}"
    hosted, local = (result["usage"]["by_model"][name] for name in ("openai:loopback", small_model))
    assert (hosted["calls"], hosted["input_tokens"], hosted["output_tokens"]) == (3, *openai.tokens)
    assert local["calls"] >= 3 and all(hosted[count] + local[count] == result["usage"][count] for count in hosted)
    deps = make_dependencies(**openai.keywords, judge=small_model, candidates=2)
    assert len(openai.exchanges) == expected_calls(Question(question=WHERE), deps) == 3


def test_the_base_url_is_the_judges_if_the_writer_needs_none(openai):
    result = solve(WHERE, CITIES, model=Scripted(), judge="openai:loopback", base_url=f"{openai.url}/v1")

    assert (result.answer, len(openai.exchanges)) == (["B"], 3)


def test_each_prompt_goes_to_the_model_of_its_role(openai):
    prompts = {"premises": "Verbinde: {question} {candidate}", "compare": "Wähle:\n{options}", "system": "Kurz."}

    solve("Is the depot in Oslo?", judge="openai:second", prompts=prompts, **openai.keywords)

    sent = {(e.body["model"], e.body["messages"][0]["content"], e.prompt.partition(":")[0]) for e in openai.exchanges}
    assert sent == {("loopback", "Kurz.", "Verbinde"), ("second", "Kurz.", "Wähle"), ("second", "Kurz.", "Question")}


def test_a_cluster_is_told_both_names_and_no_object(openai, judge):
    settings = {**openai.keywords, "scheduler": "tcp://127.0.0.1:9"}
    deps = make_dependencies(judge="local", **settings)

    recipe = Recipe.of(deps)

    recipe.check(recipe.make_dependencies())
    assert recipe.keywords["judge"] == "local:google/flan-t5-large"
    with pytest.raises(InputError, match="name the judge"):
        create_eliminator(judge=judge, **settings)
