"""The cells that a spreadsheet of results adds to a question's row."""

from typing import NamedTuple

from ruleout.batch.questions.bank import OUR_PREFIX
from ruleout.language import wording
from ruleout.language.labels import labels_for
from ruleout.result import Candidate, Evidence, Result, Verdict

_MOST_QUOTES = 3


class Finding(NamedTuple):
    answer: str
    """As text, because the labels may be of a shuffle that the user never saw."""
    status: str
    audit: str
    quote: str
    source: str
    page: int | None
    confidence: float | None
    note: str


HEADERS = [OUR_PREFIX + name for name in Finding._fields]


class _Quoted(NamedTuple):
    candidate: Candidate
    verdict: Verdict
    evidence: Evidence


def finding(result: Result) -> Finding:
    quotes = _telling_quotes(result)
    first = quotes[0].evidence if quotes else None
    return Finding(
        answer=result.answer_text,
        status="not_checked" if result.set_aside else result.status,
        audit=result.audit or "",
        quote=first.quote if first else "",
        source=first.source if first else "",
        page=first.page if first else None,
        confidence=None if result.confidence is None else round(result.confidence, 2),
        note=result.error or " ".join([*_doubts(result), *_about(quotes, result)]),
    )


def _telling_quotes(result: Result) -> list[_Quoted]:
    """What a person needs in order to decide between the key and the answer, the most telling first."""
    answered = {"-".join(result.answer)} if result.kind == "order" else set(result.answer)
    key = result.key or []
    keyed = {"-".join(key)} if result.kind == "order" else set(key if result.options else ())
    likeliest = sorted(result.candidates, key=lambda candidate: -candidate.probability)

    def quoted(labels: set[str], verdict: Verdict) -> list[_Quoted]:
        found = []
        for candidate in (candidate for candidate in likeliest if candidate.label in labels):
            evidence = [e for premise in candidate.premises if premise.verdict == verdict for e in premise.evidence]
            found += [_Quoted(candidate, verdict, first) for first in evidence[:1]]
        return found

    if result.unsure_reason == "no_evidence":
        return []
    if result.status == "none_survives":
        return quoted(keyed or answered, "contradicted")[:_MOST_QUOTES]
    rivals = {c.label for c in likeliest} - answered if result.several_hold else keyed - answered
    quotes = quoted(answered - keyed, "entailed") + quoted(keyed - answered, "contradicted")
    return (quotes + quoted(answered & keyed, "entailed") + quoted(rivals, "entailed"))[:_MOST_QUOTES]


def _doubts(result: Result) -> list[str]:
    doubts = []
    if result.key and result.audit != "agrees":
        texts = dict(zip(labels_for(len(result.options)), result.options, strict=True))
        doubts.append(f"The key is “{'; '.join(texts.get(part, part) for part in result.key)}”.")
    if result.status != "answered":
        doubts.append(wording.headline(result.model_copy(update={"answer": []})))
        doubts += ["The answer is only a guess."] if result.answer_text else []
    return doubts


def _about(quotes: list[_Quoted], result: Result) -> list[str]:
    if len(quotes) == 1 and quotes[0].candidate.text == result.answer_text and quotes[0].verdict == "entailed":
        return []
    sentences = []
    for candidate, verdict, evidence in quotes:
        side = f"{'for' if verdict == 'entailed' else 'against'} “{candidate.text}”"
        if evidence.quote == quotes[0].evidence.quote:
            sentences.append(f"The quote speaks {side}.")
        else:
            sentences.append(f"Also {side}: “{evidence.quote}” ({wording.place(evidence)}).")
    return sentences
