"""The nodes that checking a text adds to a question's: split it into claims, choose each one's evidence, report."""

import asyncio
import operator
import re
import time
from collections.abc import Mapping
from typing import Annotated, Any, TypedDict, cast

from ruleout.errors import InputError
from ruleout.language.claims import FoundClaim, find_claims, is_yes_or_no
from ruleout.language.details import missing_details, wrong_quantity
from ruleout.language.forms import read_form
from ruleout.language.quotes import Passage
from ruleout.language.terms import same_words, terms
from ruleout.language.wording import counted
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.report import evidence_of as evidence_of
from ruleout.nodes.state import Branch, Update
from ruleout.question import LONGEST_CONTEXT, LONGEST_QUESTION, Problem, plain_problem
from ruleout.retrieval.context import read_context
from ruleout.retrieval.support import excerpts, likeliest_reading, sentences_of, supporting
from ruleout.scoring.candidates import Failure, Judgement, PremiseState, new_candidate, new_premise
from ruleout.scoring.claims import ClaimState, Findings, quotes_of, weigh
from ruleout.scoring.trace import Spending, usage_of
from ruleout.scoring.verdicts import statement
from ruleout.verification import Claim, Verification

LONGEST_TEXT = 500_000
_CALLS_A_CLAIM = 12
_SURROGATE = re.compile("[\ud800-\udfff]")


class TextInput(TypedDict):
    text: str
    question: str | None
    context: Any


class TextState(TextInput, Spending):
    problem: Problem
    """The question that the text answers, which may be empty, and the context."""
    places: list[tuple[str, int, int]]
    """For each claim in the text, its label and its span. Claims that say the same share a label."""
    candidates: Annotated[dict[str, ClaimState], operator.or_]
    round: int
    started: float
    verification: Verification


async def read_text(given: Mapping[str, Any], deps: Dependencies) -> Update:
    started = time.time()
    text, problem = checked_input(given, deps)
    await asyncio.to_thread(deps.prepare)
    places, claims = await asyncio.to_thread(_claims_of, text, problem, deps)
    return {
        "problem": problem,
        "places": places,
        "candidates": claims,
        "round": 1,
        "budget": deps.settings.max_calls or _CALLS_A_CLAIM * len(claims),
        "started": started,
        "step": {"summary": counted(len(places), "claim")},
    }


def checked_input(given: Mapping[str, Any], deps: Dependencies) -> tuple[str, Problem]:
    """The text, and its question and context as a problem. Raises InputError where they cannot be used."""
    if given.get("context") is None and not deps.sources.searches:
        raise InputError("There is nothing to check the text against; give --docs, --context or --web.")
    context, documents = read_context("" if given.get("context") is None else given["context"])
    text, question = given.get("text"), given.get("question") or ""
    limits = {
        "text": (text, LONGEST_TEXT),
        "question": (question, LONGEST_QUESTION),
        "context": (context, LONGEST_CONTEXT),
    }
    for name, (value, limit) in limits.items():
        if not isinstance(value, str):
            raise InputError(f"The {name} must be a string, not {type(value).__name__}.")
        if len(value) > limit:
            raise InputError(f"The {name} has {len(value):,} characters, and the limit is {limit:,}.")
        if _SURROGATE.search(value):
            raise InputError(f"The {name} has half of a Unicode character; it was cut or decoded wrongly.")
    question = question if any(map(str.isalnum, question)) else ""
    form = read_form(question, [], "one") if question else "open"
    return cast(str, text), {**plain_problem(question.strip(), form, context=context.strip()), "documents": documents}


def _claims_of(
    text: str, problem: Problem, deps: Dependencies
) -> tuple[list[tuple[str, int, int]], dict[str, ClaimState]]:
    deps.reasoner.check_readable({**problem, "question": ""})
    distinct: dict[tuple[str, ...], ClaimState] = {}
    places: list[tuple[str, int, int]] = []
    for found in find_claims(text):
        if (key := tuple(found.readings)) not in distinct:
            distinct[key] = _new_claim(f"claim {len(places) + 1}", found, problem["question"], deps)
        places.append((distinct[key]["label"], found.start, found.end))
    return places, {claim["label"]: claim for claim in distinct.values()}


def _new_claim(label: str, found: FoundClaim, question: str, deps: Dependencies) -> ClaimState:
    """A bare reply is left without a premise, so that `infer` makes one of it and its question."""
    stated = found.readings[0]
    claim = cast(ClaimState, {**new_candidate(label, stated), "readings": found.readings})
    needs_question = found.is_reply and bool(question)
    claim["premises"] = [] if needs_question else [new_premise(stated)]
    try:
        if is_yes_or_no(stated) and not needs_question:
            raise InputError("It says nothing without the question that it answers.")
        deps.reasoner.check_readable(plain_problem(f"{question} {stated}" if needs_question else stated))
    except InputError as error:
        claim["failure"] = Failure(reason="check_failed", message=f"Could not check {label}. {error}")
    return claim


async def select(branch: Branch, deps: Dependencies) -> Update:
    """Narrows the passages to the sentences that bear on the claim, and settles it where code can."""
    claim = cast(ClaimState, branch["candidate"]).copy()
    summary = "skipped"
    if claim["failure"] is None and claim["premises"][0]["passages"]:
        premise, claim["findings"] = await asyncio.to_thread(_compared, claim, branch["problem"]["question"], deps)
        claim["premises"] = [premise]
        summary = claim["findings"]["settled"] or counted(len(premise["passages"]), "passage")
    return {"candidate": claim, "candidates": {claim["label"]: claim}, "step": {"summary": summary}}


def _compared(claim: ClaimState, question: str, deps: Dependencies) -> tuple[PremiseState, Findings]:
    premise = claim["premises"][0].copy()
    sentences = sentences_of(premise["passages"])
    if claim["readings"][1:]:
        premise["text"] = likeliest_reading(claim["readings"], sentences)
    stated, texts = premise["text"], [sentence.in_full for sentence in sentences]
    given = [question, *texts, *map(_name_of, premise["passages"])]
    new_words = len(terms(stated).difference(*map(terms, given)))
    findings = Findings(
        quotes=[],
        known_words=len(terms(stated)) - new_words,
        new_words=new_words,
        missing=missing_details(stated, given),
        settled=None,
    )
    # A list's item or a pronoun's sentence is not true on its own, so a copy of one proves nothing.
    if copied := next((s for s in sentences if not s.lead and same_words(s.text, stated)), None):
        findings["settled"] = "The source has these very words."
        premise["judgement"] = Judgement(entailed=1, contradicted=0, quotes=[copied.quote])
    elif wrong := wrong_quantity(stated, texts):
        findings["settled"] = f"It says “{wrong[1]}” where the source says “{wrong[2]}”."
        premise["judgement"] = Judgement(entailed=0, contradicted=1, quotes=[sentences[wrong[0]].quote])
    if findings["settled"]:
        premise["passages"] = []
    elif most_words := deps.calibration.claims.evidence_words:
        chosen = supporting(stated, sentences, most_words)
        findings["quotes"] = [sentence.quote for sentence in chosen]
        premise["passages"], premise["whole"] = excerpts(chosen, sentences), True
    return premise, findings


def _name_of(passage: Passage) -> str:
    """A text may name its source, as in "the Leave Policy allows"."""
    return f"{passage['source']} {passage['metadata'].get('title') or ''}"


async def report_claims(state: TextState, deps: Dependencies) -> Update:
    text, claims = state["text"], state["candidates"]
    verification = Verification(
        text=text,
        question=state["problem"]["question"] or None,
        model=deps.reasoner.name,
        claims=[_reported(claims[label], text, start, end, deps) for label, start, end in state["places"]],
        warnings=deps.sources.warnings,
        usage=usage_of(state, state["started"]),
    )
    return {"verification": verification, "step": {"summary": verification.verdict}}


def _reported(claim: ClaimState, text: str, start: int, end: int, deps: Dependencies) -> Claim:
    verdict, probability = weigh(claim, deps.calibration.claims)
    return Claim(
        text=text[start:end],
        start=start,
        end=end,
        statement=statement(claim["premises"][0]) if claim["premises"] else claim["text"],
        verdict=verdict,
        probability=probability,
        evidence=[evidence_of(quote) for quote in quotes_of(claim)],
        note=_note(claim, verdict == "entailed"),
        error=claim["failure"]["message"] if claim["failure"] else None,
    )


def _note(claim: ClaimState, entailed: bool) -> str | None:
    if "findings" not in claim:
        return None if claim["failure"] else "Nothing was found to check it against."
    missing = [] if entailed else claim["findings"]["missing"]
    named = ", ".join(f"“{detail}”" for detail in missing)
    return claim["findings"]["settled"] or (f"The passages found do not mention {named}." if missing else None)
