"""Tests a candidate's conditions against a person's facts. Code does what it can, and a Reasoner the rest."""

import asyncio
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ruleout.language.bounds import has_an_unclear_amount
from ruleout.language.conditions import has_alternatives, presupposed, rates_without_a_number, said_of
from ruleout.language.facts import Fact, does_not_know, read_facts, spoken_for
from ruleout.language.grammar import as_hypothesis, as_sentence
from ruleout.language.opposites import shows_another_colour
from ruleout.language.quantities import Quantity, comparable, find_quantities, within
from ruleout.language.quotes import Passage
from ruleout.language.weekdays import is_on_its_days
from ruleout.models.reasoner import Claim, Reasoner
from ruleout.question import Problem, without_history
from ruleout.retrieval.facts import nearest_facts, speaks_of, values_for, wording_clues
from ruleout.scoring.candidates import Judgement, PremiseState, SubjectState
from ruleout.scoring.clues import is_the_value_meant, weighed_by_clues, weighed_by_words
from ruleout.scoring.matching import Replies, replies_to, restates_another
from ruleout.scoring.verdicts import verdict_of
from ruleout.services.pool import gather_all

_MOST_WORDS = 45
"""Of facts that are read at once."""


async def tested(
    reasoner: Reasoner, premises: Sequence[PremiseState], problem: Problem, subject: SubjectState
) -> list[PremiseState]:
    """A condition that stands in several requirements is tested once."""
    facts = [fact for fact in read_facts(problem["facts"]) if not does_not_know(fact)]
    conditions = list({premise["text"]: premise for premise in premises}.values())
    replies = replies_to(conditions, facts)
    judgements = await gather_all(
        _Test(reasoner, without_history(problem), condition, conditions, replies, subject).run(facts)
        for condition in conditions
    )
    found = {condition["text"]: judgement for condition, judgement in zip(conditions, judgements, strict=True)}
    return [{**premise, "judgement": found[premise["text"]]} for premise in premises]


class _Test(NamedTuple):
    reasoner: Reasoner
    problem: Problem
    condition: PremiseState
    siblings: Sequence[PremiseState]
    replies: Replies
    subject: SubjectState

    async def run(self, facts: Sequence[Fact]) -> Judgement:
        """The latest revision that settles the condition has the last word."""
        judgements = []
        for _, revision in groupby(reversed(await asyncio.to_thread(self._bearing, facts)), lambda fact: fact.revision):
            judgement = await self._on(list(revision)[::-1])
            if verdict_of({**self.condition, "judgement": judgement}, self.reasoner.calibration) != "unknown":
                return judgement
            judgements.append(judgement)
        nothing = Judgement(entailed=0.0, contradicted=0.0, quotes=[])
        return max(judgements, key=lambda one: max(one["entailed"], one["contradicted"]), default=nothing)

    def _bearing(self, facts: Sequence[Fact]) -> list[Fact]:
        """What is said later answers one question or corrects one thing, so it is tested only on its own matter."""
        text = self.condition["text"]
        return [
            fact
            for fact in facts
            if fact.revision == facts[0].revision or (text, fact.text) in self.replies or speaks_of(fact, text)
        ]

    async def _on(self, facts: list[Fact]) -> Judgement:
        text = self.condition["text"]
        for fact in reversed(facts):
            if (holds := self.replies.get((text, fact.text))) is not None:
                return _certain(holds, fact)
        # A reply that settled another condition is about that one alone, and a bare "no" says little of the others.
        spent = {said for _, said in self.replies}
        facts = [f for f in facts if f.text not in spent and f.reply is not False]
        facts = [f for f in facts if not restates_another(f, self.condition, self.siblings)]
        facts = await asyncio.to_thread(nearest_facts, text, facts, _MOST_WORDS)
        if not facts:
            return Judgement(entailed=0.0, contradicted=0.0, quotes=[])
        if shows_another_colour(text, facts[0].statement):
            return _certain(False, facts[0])
        on_its_days = {is_on_its_days(text, fact.text): fact for fact in facts}
        if len(decided := [holds for holds in on_its_days if holds is not None]) == 1:
            return _certain(decided[0], on_its_days[decided[0]])
        if limits := [quantity for quantity in find_quantities(text) if quantity.is_limit]:
            return await self._compare(limits, facts)
        if not self.subject["diagnosis"] and has_an_unclear_amount(text, facts[0].text):
            return Judgement(entailed=0.0, contradicted=0.0, quotes=[])
        judgement = await self._judge_condition(text, facts)
        # Whether 1.4 bar is "normal" is more than the model can know.
        if (
            rates_without_a_number(text)
            and find_quantities(facts[0].text)
            and not rates_without_a_number(" ".join(f.text for f in facts))
        ):
            return {**judgement, "contradicted": 0.0}
        return judgement

    async def _compare(self, limits: list[Quantity], facts: list[Fact]) -> Judgement:
        """Code compares the numbers. Where it is in doubt, the model says whether a number is the one meant."""
        text, others = self.condition["text"], [sibling["text"] for sibling in self.siblings]
        outcomes = []
        for limit in limits:
            for value in await asyncio.to_thread(values_for, limit, text, others, facts):
                if not value.is_certain:
                    restated = await self._judge(text[: limit.start] + value.words + text[limit.end :], [value.fact])
                    if not is_the_value_meant(restated, value.clues, self.reasoner.calibration.conditions):
                        continue
                if (holds := within(value.quantity, limit)) is False and not has_alternatives(text):
                    return _certain(False, value.fact)
                outcomes.append((holds, value))
                break
        if len(outcomes) == len(limits) and all(holds for holds, _ in outcomes):
            return _certain(True, outcomes[0][1].fact)
        numbers = [quantity for fact in facts for quantity in find_quantities(fact.text)]
        if not any(comparable(number, limit) for number in numbers for limit in limits):
            judgement = await self._judge_condition(text, facts)
            return {**judgement, "entailed": 0.0} if any(q.dimension == "number" for q in numbers) else judgement
        # The model would only be guessing at a number that code could not place. But "no kids" needs no number.
        if taken_for_granted := presupposed(text, limits):
            return {**await self._judge_condition(taken_for_granted, facts), "entailed": 0.0}
        return Judgement(entailed=0.0, contradicted=0.0, quotes=[])

    async def _judge_condition(self, text: str, facts: list[Fact]) -> Judgement:
        stated = " ".join(fact.statement for fact in facts)
        judgement, calibration = await self._judge(text, facts), self.reasoner.calibration
        if not self.subject["name"]:
            others = [sibling["text"] for sibling in self.siblings if sibling["text"] != self.condition["text"]]
            return weighed_by_words(judgement, text, others, stated, calibration.shared_word)
        return weighed_by_clues(judgement, await asyncio.to_thread(wording_clues, text, stated), calibration.conditions)

    async def _judge(self, condition: str, facts: list[Fact]) -> Judgement:
        """`facts` come nearest first, and the nearest is the one quoted."""
        in_order = sorted(
            facts, key=lambda fact: (self.problem["facts"].index(fact.quote["passage"]), fact.quote["start"])
        )
        passages: list[Passage] = [
            {**f.quote["passage"], "heading": "", "text": as_sentence(f.statement)} for f in in_order
        ]
        claim = Claim(self.problem, condition, as_hypothesis(said_of(spoken_for(facts), condition)), whole=True)
        return {**await self.reasoner.judge(claim, passages), "quotes": [facts[0].quote]}


def _certain(holds: bool, fact: Fact) -> Judgement:
    return Judgement(entailed=float(holds), contradicted=float(not holds), quotes=[fact.quote])
