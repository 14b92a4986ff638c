"""Counts the answers that chains of thought came to."""

from collections import Counter
from collections.abc import Sequence

from ruleout.language.labels import answer_words
from ruleout.question import Problem, choices_of
from ruleout.scoring.candidates import Candidates, given_candidates, is_open
from ruleout.scoring.orders import order_candidate

Vote = tuple[str, ...]
"""Labels, or for an open question the answer's text."""


Tally = tuple[Candidates, list[float], list[str]]
"""The candidates, their shares of the votes, and the labels of those chosen."""


def tally(votes: Sequence[Vote], problem: Problem) -> Tally:
    if is_open(problem):
        wordings = {tuple(answer_words(text)): text for (text,) in reversed(votes)}
        counts = Counter(tuple(answer_words(text)) for (text,) in votes).most_common()
        candidates = given_candidates([wordings[words] for words, _ in counts])
        return candidates, [count / len(votes) for _, count in counts], ["A"]
    counts = Counter(votes).most_common()
    if problem["kind"] == "order":
        orders = {"-".join(vote): order_candidate(problem, list(vote)) for vote, _ in counts}
        return orders, [count / len(votes) for _, count in counts], list(orders)[:1]
    candidates = given_candidates(choices_of(problem))
    backing = {label: sum(label in vote for vote in votes) / len(votes) for label in candidates}
    chosen = [label for label in backing if backing[label] > 0.5] if problem["kind"] == "all" else list(counts[0][0])
    return candidates, list(backing.values()), chosen
