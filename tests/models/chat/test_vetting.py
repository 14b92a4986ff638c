"""Replies that have the right shape and the wrong meaning."""

import json

import pytest
from scripted import Shelf
from services.oracle import Oracle

from ruleout import solve
from ruleout.graphs.eliminator import make_dependencies
from ruleout.language.quotes import Passage, quoted, sentence_quotes
from ruleout.models.chat.vetting import answers, bearing_on, says_the_same
from ruleout.question import plain_problem

WHERE, CITIES = "Where is the depot?", ["Lima", "Oslo"]
STAY = "How long may a visiting boat stay?"


def passage(text):
    return Passage(source="s", page=None, heading="", text=text, metadata={})


def changing(field, change):
    """The oracle, with each reply that has the field changed."""

    def model(prompt):
        reply = json.loads(Oracle()(prompt))
        return json.dumps(change(reply) if field in reply else reply)

    return model


@pytest.mark.parametrize(
    ("question", "answer", "statement", "same"),
    [
        (STAY, "All year", "A visiting boat may stay all year.", True),
        (STAY, "5 to 10 nights", "Visiting boats may stay for 5 to 10 nights.", True),
        ("Who approves leave?", "The manager", "Leave is approved by the manager.", True),
        ("Can I accept an £80 gift?", "Yes", "I can accept an £80 gift.", True),
        ("Who can't be introduced?", "Contractors", "Contractors cannot be introduced.", True),
        (STAY, "All year", "A visiting boat may not stay all year.", False),
        (STAY, "All year", "A visiting boat may stay five nights.", False),
        (STAY, "All year", "A visiting boat may stay all year if it pays.", False),
        (STAY, "All year", "It may stay all year.", False),
        (STAY, "All year", "A visiting boat must stay all year.", False),
        (STAY, "More than 5 nights", "A visiting boat may stay 5 nights.", False),
        (STAY, "5 to 10 nights", "A visiting boat may stay 10 to 5 nights.", False),
        ("What is the rule on swimming?", "Forbidden", "The rule on swimming is: allowed.", False),
        ("Is swimming forbidden?", "Yes", "Swimming isn't forbidden.", False),
        ("Is swimming forbidden?", "Yes", "Is swimming forbidden?", False),
        ("Can I accept an £80 gift?", "Yes", "I can accept a gift.", False),
        ("Who can't be introduced?", "Contractors", "Contractors can be introduced.", False),
        ("What is the tool?", "Useless", "The tool is used.", False),
        ("Which vitamin is in carrots?", "Vitamin A", "The vitamin is in carrots.", False),
        ("Who signs?", "Ann or Bo", "Ann and Bo sign.", False),
    ],
)
def test_a_restatement_may_not_flip_drop_or_add(question, answer, statement, same):
    assert says_the_same(statement, question, answer) == same


async def test_a_yes_or_no_question_without_its_question_mark_is_no_sentence_to_finish(openai):
    openai.model = lambda _: json.dumps({"statement": "Yes, you can buy a desk."})
    model = make_dependencies(**openai.keywords).reasoner

    assert await model.state_premises(plain_problem("can i buy a desk", "yes_no"), "Yes") == ["You can buy a desk."]


def test_a_premise_about_another_answer_is_not_taken_for_the_candidates(openai):
    openai.model = changing("statement", lambda _: {"statement": "The depot is in Oslo."})

    oslo, lima = solve(WHERE, context="The depot is in Oslo.", **openai.keywords).candidates

    assert [(p.text, p.verdict) for p in lima.premises] == [(f'The answer to "{WHERE}" is: Lima', "contradicted")]
    assert [premise.text for premise in oslo.premises] == ["The depot is in Oslo."]


@pytest.mark.parametrize(
    ("statement", "text", "kept"),
    [
        ("Boats may stay all year.", "Dogs need a lead. A boat pays daily. It goes by June.", [1, 2]),
        ("Boats may stay all year.", "Dogs need a lead.", []),
        ("The applicant is over 18.", "I am 19 years old.", [0]),
        ("仓库在奥斯陆。", "The depot is in Oslo.", [0]),
    ],
)
def test_a_citation_must_bear_on_its_statement(statement, text, kept):
    quotes = sentence_quotes([passage(text)])

    assert [quoted(quote) for quote in bearing_on(statement, quotes)] == [quoted(quotes[n]) for n in kept]


def test_a_verdict_that_cites_an_unrelated_sentence_supports_nothing(openai):
    openai.model = changing("cited", lambda reply: {**reply, "cited": [1]})

    result = solve(WHERE, CITIES, retriever=Shelf(texts=["Dogs need a lead."]), **openai.keywords)

    assert (result.status, result.unsure_reason) == ("unsure", "no_evidence")
    assert {premise.verdict for candidate in result.candidates for premise in candidate.premises} == {"unknown"}


@pytest.mark.parametrize(
    ("reason", "cited", "quotes"),
    [
        ("It says that the depot moved to Oslo.", [2], [3, 2]),
        ("It says that the depot moved to Oslo.", [2, 3], [3, 2]),
        ("So it seems.", [2, 3], [2, 3]),
        (None, [2], [2]),
        ("It says that the depot moved to Oslo.", [], []),
    ],
    ids=["miscounted", "cited second", "repeats none", "no reason", "nothing cited"],
)
def test_the_sentence_that_the_reason_repeats_is_quoted_first(openai, reason, cited, quotes):
    lines = {1: "It snows.", 2: "The depot is large.", 3: "The depot moved to Oslo."}
    openai.model = changing("cited", lambda reply: {**reply, "reason": reason, "cited": cited})

    _, oslo = solve(WHERE, CITIES, context=" ".join(lines.values()), **openai.keywords).candidates

    assert [evidence.quote for evidence in oslo.premises[0].evidence] == [lines[n] for n in quotes]


def test_a_sum_in_another_currency_is_neither_proposed_nor_entailed(openai):
    shelf = Shelf(texts=["The reward is £300."])
    oracle = Oracle("300")
    openai.model = lambda prompt: oracle(prompt).replace('"answer": "300"', '"answer": "$300"')

    proposed = solve("What is the reward?", retriever=shelf, **openai.keywords)
    given = solve("What is the reward?", ["$300", "Nothing"], retriever=shelf, **openai.keywords)

    assert proposed.answer_text == "£300"
    assert (given.status, given.candidates[0].premises[0].verdict) == ("unsure", "unknown")


def test_a_list_of_verdicts_is_not_taken_for_the_statements(openai):
    openai.model = changing("verdict", lambda reply: [reply, {**reply, "verdict": "unknown"}])

    result = solve(WHERE, CITIES, context="The depot is in Oslo.", **openai.keywords)

    assert (result.unsure_reason, [c.outcome for c in result.candidates]) == ("check_failed", ["open", "open"])


@pytest.mark.parametrize(
    ("answers", "proposed"),
    [
        (["NOT STATED", "Lima"], []),
        (["The evidence does not say where."], []),
        ([], []),
        (["Oslo", "Not stated."], ["Oslo"]),
        (["Oslo \ud83d", None, " ", "Bergen"], ["Oslo \ufffd", "Bergen"]),
    ],
)
async def test_only_sound_answers_are_proposed_and_none_that_the_evidence_does_not_state(openai, answers, proposed):
    openai.model = lambda _: json.dumps({"answers": [{"answer": text, "confidence": 50} for text in answers]})
    model = make_dependencies(**openai.keywords).reasoner

    proposals = await model.propose(plain_problem(WHERE), [passage("It snows.")], 4, {})

    assert ([proposal.text for proposal in proposals], len(openai.exchanges)) == (proposed, 1)


@pytest.mark.parametrize("opening", ["<think>", ""])
@pytest.mark.parametrize("strategy", ["ruleout", "iep", "cot"])
def test_a_models_thoughts_are_not_its_reply(openai, strategy, opening):
    thoughts = '- Lima\ncontradiction. So the answer is (A). {"answer": "A", "confidence": 99}'
    openai.model = lambda prompt: f"{opening}{thoughts}</think>\n{Oracle()(prompt)}"

    result = solve(WHERE, CITIES, strategy=strategy, **openai.keywords)

    assert (result.status, result.answer) == ("answered", ["B"])
    assert "99}" not in result.model_dump_json()


def test_thoughts_that_never_end_are_no_reply_and_half_a_character_crashes_nothing(openai):
    replies = iter(["<think>So the answer is (A).", "\ud83d So the answer is (B)."])
    openai.model = lambda _: next(replies)

    assert json.loads(solve(WHERE, CITIES, strategy="cot", **openai.keywords).model_dump_json())["answer"] == ["B"]


@pytest.mark.parametrize(
    ("question", "answer", "text", "expected"),
    [
        ("How long may a boat stay?", "5 nights", "A boat may stay 5 nights.", True),
        ("How long may a boat stay?", "3 nights", "A boat may stay 5 nights. Vans get 3 nights.", False),
        ("What does a stay of two nights cost?", "£40", "A stay costs £20 a night.", True),
        ("How much is the sail rebate?", "£4", "Tea in the clubhouse costs £4.", False),
        ("¿Cuánto cuesta el té en el club?", "4 euros", "El té cuesta 4 euros.", True),
    ],
)
def test_a_quote_that_states_an_answer_must_also_be_about_the_question(question, answer, text, expected):
    passage = Passage(source="harbour.md", page=None, heading="", text=text, metadata={})

    assert answers(question, answer, sentence_quotes([passage])) is expected
