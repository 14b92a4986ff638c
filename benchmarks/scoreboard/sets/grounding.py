"""Checking a text: chatbots' answers against their passages (RAGTruth), and statements against contracts."""

import asyncio
import json
import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean, quantiles
from typing import Any

from benchmarks.scoreboard.items import Item, Marks, Set, alternate, digest, read_lines
from benchmarks.scoreboard.marks import among, holds
from ruleout import InputError, Verification, averify

Record = dict[str, Any]

_BENCHMARKS = Path(__file__).parents[2]
_VERDICTS = {"Entailment": "entailed", "Contradiction": "contradicted", "NotMentioned": "unknown"}
_SOUND_FOR_EACH_FAULTY = 2
_RESAMPLES = 2000


def ragtruth(data: Path) -> Iterator[Item]:
    rows = read_lines(data / "ragtruth" / "QA.jsonl")
    parts = alternate(row["context"]["question"] for row in rows)
    share_faulty = fmean(bool(row["hall_info"]) for row in rows)
    for row in rows:
        question = row["context"]["question"]
        passages = [text.strip() for text in re.split(r"(?m)^passage \d+:", row["context"]["passages"])[1:]]
        context = [{"page_content": text, "metadata": {"source": f"passage {n}"}} for n, text in enumerate(passages, 1)]
        spans = [[span["start"], span["end"]] for span in row["hall_info"]]
        gold = {"faulty": bool(spans), "spans": spans, "share_faulty": share_faulty, "group": question}
        given = {"text": row["output"], "question": question, "context": context}
        yield Item(f"{digest(question)[:6]}-{row['model']}", parts[question], given, gold)


def ragtruth_sample(data: Path) -> Iterator[Item]:
    """Every faulty answer and a seeded sample of the sound ones, which are six times as many."""
    items = sorted(ragtruth(data), key=lambda item: digest(f"sample {item.id}"))
    for part in ("tune", "report"):
        faulty, sound = ([i for i in items if i.part == part and i.gold["faulty"] == kind] for kind in (True, False))
        yield from faulty + sound[: _SOUND_FOR_EACH_FAULTY * len(faulty)]


def contractnli(data: Path) -> Iterator[Item]:
    published = json.loads((data / "contractnli" / "dev.json").read_text(encoding="utf-8"))
    parts = alternate(contract["id"] for contract in published["documents"])
    for contract in published["documents"]:
        for name, label in contract["annotation_sets"][0]["annotations"].items():
            given = {"text": published["labels"][name]["hypothesis"], "context": contract["text"]}
            evidence = [contract["text"][slice(*contract["spans"][place])] for place in label["spans"]]
            gold = {"verdict": _VERDICTS[label["choice"]], "evidence": evidence, "group": contract["id"]}
            yield Item(f"{contract['id']}-{name}", parts[contract["id"]], given, gold)


def near_misses(data: Path) -> Iterator[Item]:
    """Paraphrases and small falsifications of the example handbook, model-written and model-labelled."""
    for number, row in enumerate(read_lines(_BENCHMARKS / "claims" / "handbook.jsonl"), 1):
        gold = {"verdict": row["verdict"], "evidence": [], "group": number}
        yield Item(str(number), "tune", {"text": row["text"]}, gold, {"docs": _BENCHMARKS.parent / "examples/handbook"})


async def ask(items: Sequence[Item], settings: Mapping[str, Any], in_flight: int):
    if {"strategy", "effort", "max_rounds"} & settings.keys():
        raise InputError("verify has no baselines; use --run ruleout.")
    room = asyncio.Semaphore(in_flight)

    async def checked(item: Item) -> tuple[Item, Verification]:
        async with room:
            return item, await averify(**item.question, **settings)

    for done in asyncio.as_completed(map(checked, items)):
        yield await done


def mark_answer(item: Item, checked: Verification) -> Marks:
    """An answer counts as `answered` if it is passed as grounded."""
    faulty, flagged = item.gold["faulty"], not checked.grounded
    doubted = [claim for claim in checked.claims if claim.verdict != "entailed"]
    found = any(claim.start < end and start < claim.end for claim in doubted for start, end in item.gold["spans"])
    return {
        "right": flagged == faulty,
        "answered": not flagged,
        "faulty answers flagged": among(faulty, flagged),
        "faulty answers flagged at a faulty place": among(faulty, found),
        "sound answers passed": among(not faulty, not flagged),
    }


def mark_statement(item: Item, checked: Verification) -> Marks:
    """A statement counts as `answered` if it is found entailed or contradicted."""
    truth, deciding = item.gold["verdict"], item.gold["evidence"]
    quotes = [evidence.quote for claim in checked.claims for evidence in claim.evidence]
    quoted = any(holds(quote, text) or holds(text, quote) for quote in quotes for text in deciding)
    return {
        "right": checked.verdict == truth,
        "answered": checked.verdict != "unknown",
        **{f"{verdict}: right": among(truth == verdict, checked.verdict == truth) for verdict in _VERDICTS.values()},
        "a quote is deciding text": among(bool(deciding), quoted),
    }


def balanced_accuracy(records: Sequence[Record]) -> float:
    return fmean(_rates(records))


def f1(records: Sequence[Record]) -> float:
    """Of finding faulty answers, at the whole set's share of them, however the records were sampled."""
    (flagged, passed), share = _rates(records), records[0]["gold"]["share_faulty"]
    return 2 * share * flagged / (share * flagged + share + (1 - share) * (1 - passed))


def _rates(records: Sequence[Record]) -> list[float]:
    """The share right among faulty answers, and among sound ones. With none of a kind, it is chance."""
    kinds = ([r["marks"]["right"] for r in records if r["gold"]["faulty"] == kind] for kind in (True, False))
    return [fmean(marks) if marks else 0.5 for marks in kinds]


def _with_intervals(**measures: Callable[[Sequence[Record]], float]) -> Callable[[Sequence[Record]], dict[str, str]]:
    """Resamples whole questions or contracts, since the items of one are alike."""

    def summarise(records: Sequence[Record]) -> dict[str, str]:
        groups: dict[Any, list[Record]] = {}
        for record in records:
            groups.setdefault(record["gold"]["group"], []).append(record)
        draw, figures = random.Random(0), {}
        samples = [
            [record for group in draw.choices(list(groups.values()), k=len(groups)) for record in group]
            for _ in range(_RESAMPLES)
        ]
        for name, measure in measures.items():
            low, *_, high = quantiles(map(measure, samples), n=40)
            label = f"{name.replace('_', ' ')} (95% interval)"
            figures[label] = f"{100 * measure(records):.1f} ({100 * low:.0f} to {100 * high:.0f})"
        return figures

    return summarise


_OF_ANSWERS = _with_intervals(balanced_accuracy=balanced_accuracy, F1=f1)
_OF_STATEMENTS = _with_intervals(accuracy=lambda records: fmean(record["marks"]["right"] for record in records))

SETS = {
    "ragtruth": Set(ragtruth, mark_answer, ask, _OF_ANSWERS),
    "ragtruth-sample": Set(ragtruth_sample, mark_answer, ask, _OF_ANSWERS),
    "contractnli": Set(contractnli, mark_statement, ask, _OF_STATEMENTS),
    "near-misses": Set(near_misses, mark_statement, ask, _OF_STATEMENTS),
}
