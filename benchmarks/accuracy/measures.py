"""What docs/accuracy.md reports of a run, as percentages with 95% Wilson intervals."""

import random
import re
from itertools import pairwise

import numpy as np

from ruleout.evals import statistics
from ruleout.scoring.audit import audit


def rate(outcomes):
    if (found := statistics.rate(outcomes)) is None:
        return "none"
    low, high = found.interval
    return f"{100 * found.share:.1f} ({100 * low:.0f}–{100 * high:.0f})"


def against(results, others):
    change = statistics.paired([result.correct for result in others], [result.correct for result in results])
    return f"gains {change.gained}, loses {change.lost}, p = {change.p_value:.2g}"


def measures(results):
    right = [c for r in results for c in r.candidates if c.label in r.key]
    wrong = [c for r in results for c in r.candidates if c.label not in r.key]
    cut = np.quantile([c.probability for c in right], 0.05, method="lower")
    return {
        "Accuracy": rate([r.correct for r in results]),
        "The right option stands": rate([c.outcome != "ruled_out" for c in right]),
        "Wrong options ruled out": rate([c.outcome == "ruled_out" for c in wrong]),
        "The same, at the threshold where 95% stand": rate([bool(c.probability < cut) for c in wrong]),
        "`answered`": rate([r.status == "answered" for r in results]),
        "Right among those": rate([r.correct for r in results if r.status == "answered"]),
        "A right option `contradicted`": rate([any(p.verdict == "contradicted" for p in c.premises) for c in right]),
        "Quotes overlap the annotated evidence": rate([_overlaps(r) for r in results if r.correct]),
        "Backtracking mends, breaks": _backtracking(results),
        "Tokens read": sum(r.usage.input_tokens for r in results) // len(results),
    }


def audits(results):
    """A key never reaches the model, so the same results serve for any keys."""

    def disputed(result, key):
        return audit(result.model_copy(update={"key": [key]}), needs_quotes=True) == "disagrees"

    chance = random.Random(0)
    spoilt = set(chance.sample(range(len(results)), round(len(results) / 10)))
    others = [[c.label for c in r.candidates if c.label not in r.key] for r in results]
    return {
        "A tenth of the keys made wrong": rate(
            [disputed(results[n], chance.choice(others[n])) for n in sorted(spoilt)]
        ),
        "The sound ones": rate([disputed(r, r.key[0]) for n, r in enumerate(results) if n not in spoilt]),
        "Every possible wrong key": rate(
            [disputed(r, k) for r, keys in zip(results, others, strict=True) for k in keys]
        ),
    }


def _overlaps(result):
    """The chosen option has a quote with five words in a row, or all, of a piece of the evidence."""
    (chosen,) = (candidate for candidate in result.candidates if candidate.label in result.answer)
    quotes = [" ".join(_words(e.quote)) for premise in chosen.premises for e in premise.evidence]
    pieces = map(_words, result.extra["evidence"].split(" ... "))
    runs = [" ".join(words[at : at + 5]) for words in pieces for at in range(max(1, len(words) - 4))]
    return any(run in quote for run in runs for quote in quotes)


def _words(text):
    return re.findall(r"\w+", text.lower())


def _backtracking(results):
    changes = []
    for result in results:
        odds = [step.probabilities for step in result.steps if step.node == "prune"]
        changes += pairwise([max(shares, key=shares.get)] == result.key for shares in odds[:1] + odds[-1:])
    return f"{changes.count((False, True))}, {changes.count((True, False))}"
