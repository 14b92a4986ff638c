"""The runs behind docs/accuracy.md: the strategies, the default without each node, and altered inputs."""

import random
from collections import defaultdict
from contextlib import nullcontext
from unittest.mock import patch

from ruleout.batch.job import run_job
from ruleout.batch.output.results_file import read_results
from ruleout.graphs.eliminator import make_dependencies
from ruleout.language.labels import label_of, labels_for
from ruleout.models.embedded.reasoner import EmbeddedReasoner
from ruleout.nodes import check
from ruleout.question import Question
from ruleout.scoring.candidates import Judgement


async def _no_preference(self, problem, candidates, passages):
    return [1 / len(candidates)] * len(candidates)


async def _no_search(premise, branch, deps):
    return []


async def _no_verdict(self, claim, passages):
    return Judgement(entailed=0.0, contradicted=0.0, quotes=[])


_ONE_PASS = {"max_rounds": 0}
RUNS = {
    "ruleout": ({}, None),
    "fast": ({"effort": "fast"}, None),
    **{name: ({"strategy": name}, None) for name in ("rag", "cot", "direct")},
    "no-backtrack": (_ONE_PASS, None),
    "no-survey": (_ONE_PASS, patch.object(EmbeddedReasoner, "compare", _no_preference)),
    "no-infer": ({**_ONE_PASS, "model": EmbeddedReasoner(fast=True)}, None),
    "no-gather": (_ONE_PASS, patch.object(check, "search_for_premise", _no_search)),
    "no-entail": (_ONE_PASS, patch.object(EmbeddedReasoner, "judge", _no_verdict)),
}


def run(rows, docs, out, name="ruleout"):
    settings, change = RUNS[name]
    with change or nullcontext():
        run_job(rows, make_dependencies(docs=docs, **settings), out)
    return list(read_results(out))


def reordered(rows, docs, out):
    def shuffled(row):
        asked = row.question
        options = random.Random(row.line).sample(asked.options, len(asked.options))
        key = asked.options[labels_for(len(options)).index(asked.answer[0])]
        fields = {**row.fields, "options": options, "answer": label_of(options.index(key))}
        return row._replace(question=Question.parse(fields), fields=fields)

    return run(list(map(shuffled, rows)), docs, out)


def without_their_paragraphs(rows, docs, out):
    """One folder for each place: the nth lacks every document's nth paragraph, and serves the questions on those."""
    texts = {file.name: file.read_text(encoding="utf-8").strip().split("\n\n") for file in docs.iterdir()}
    by_place = defaultdict(list)
    for row in rows:
        paragraphs = enumerate(texts[row.fields["source"]])
        pieces = row.fields["evidence"].split(" ... ")
        by_place[next(n for n, text in paragraphs if n and all(piece in text for piece in pieces))].append(row)
    results = []
    for place, asked in by_place.items():
        (folder := out / f"without-{place}").mkdir(parents=True, exist_ok=True)
        for name, paragraphs in texts.items():
            kept = paragraphs[:place] + paragraphs[place + 1 :]
            (folder / name).write_text("\n\n".join(kept) + "\n", encoding="utf-8")
        results += run(asked, folder, out / f"without-{place}.jsonl")
    return results
