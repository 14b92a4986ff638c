"""A model and a retriever that do as a test says, for forcing graph paths and faults."""

import asyncio
import time

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from ruleout.language.quotes import Quote
from ruleout.models.meter import count_call, count_tokens
from ruleout.models.prompts import Prompts
from ruleout.models.reasoner import Proposal
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import Judgement

ENTAILED, UNKNOWN, CONTRADICTED = (0.95, 0.01), (0.1, 0.1), (0.01, 0.95)


class Scripted:
    """A candidate's premise is its own text. Any script may be a function, and may yield an exception to raise.

    weights:   {candidate: weight}, or f(candidates, passages) giving one; for `compare` and `affirm`
    verdicts:  {premise: (entailed, contradicted)}, or f(premise, passages) giving one pair
    proposals: one list of answers for each call of `propose`
    replies:   f(prompt) for `write`
    order:     sentences in the order that `precedes` believes in
    """

    name = "scripted"
    evidence_words = 300
    most_compared = 8

    def __init__(self, weights=None, verdicts=None, proposals=(), replies=None, order=(), delay=0.0, prompts=None):
        self.weights, self.verdicts, self.replies = weights or {}, verdicts or {}, replies
        self.proposals, self.order, self.delay = list(proposals), list(order), delay
        self.prompts, self.calibration = Prompts({}, prompts), Calibration()
        self.calls = []
        self.spans = []

    def called(self, method):
        return [arguments for name, arguments in self.calls if name == method]

    def prepare(self):
        pass

    def check_readable(self, problem):
        pass

    async def propose(self, problem, passages, count, fallen):
        await self._call("propose", problem, dict(fallen))
        texts = _raised(self.proposals.pop(0) if self.proposals else [])
        return [Proposal(text, 1 / len(texts)) for text in texts]

    async def compare(self, problem, candidates, passages):
        await self._call("compare", problem, list(candidates), passages)
        weights = [self._weights(candidates, passages).get(text, 1.0) for text in candidates]
        return [weight / sum(weights) for weight in weights]

    async def affirm(self, problem, candidate, passages):
        await self._call("affirm", problem, candidate)
        return self._weights([candidate], passages).get(candidate, 0.5)

    async def precedes(self, problem, first, second, passages):
        await self._call("precedes", first, second)
        return 0.99 if self.order.index(first) < self.order.index(second) else 0.01

    async def continuity(self, first, second):
        return 0.0

    async def state_premises(self, problem, candidate):
        await self._call("state_premises", problem, candidate)
        return [candidate]

    async def ask_sub_questions(self, premise):
        await self._call("ask_sub_questions", premise)
        return [f"What about {premise}?"]

    async def judge(self, claim, passages):
        await self._call("judge", claim, passages)
        script, premise = self.verdicts, claim.premise
        verdict = script(premise, passages) if callable(script) else script.get(premise, UNKNOWN)
        entailed, contradicted = _raised(verdict)
        quotes = [Quote(passage=passage, start=0, end=len(passage["text"])) for passage in passages[:1]]
        return Judgement(entailed=entailed, contradicted=contradicted, quotes=quotes)

    async def write(self, prompt, *, sample=False):
        await self._call("write", prompt, sample)
        return _raised(self.replies(prompt))

    def _weights(self, candidates, passages):
        return _raised(self.weights(candidates, passages) if callable(self.weights) else self.weights)

    async def _call(self, method, *arguments):
        count_call()
        count_tokens(10, 1)
        self.calls.append((method, arguments))
        started = time.monotonic()
        await asyncio.sleep(self.delay)
        self.spans.append((method, started, time.monotonic()))


def _raised(value):
    if isinstance(value, Exception):
        raise value
    return value


class Shelf(BaseRetriever):
    """Returns its texts whatever is asked, or fails."""

    texts: list[str] = ["The depot is in Oslo."]  # noqa: RUF012
    fails: bool = False

    def _get_relevant_documents(self, query, *, run_manager):
        if self.fails:
            raise ConnectionError("the store is down")
        return [Document(text, metadata={"source": "shelf.md"}) for text in self.texts]
