"""How well the shipped weights mark documents. A stretch is found if it shares over half its words with the label."""

from collections import Counter
from collections.abc import Sequence

from ruleout.retrieval.tagging.inputs import Stretch
from ruleout.retrieval.tagging.tagger import ROLES, mean_of, ownership, tagged
from training.examples import Example


def shares_on(examples: Sequence[Example]) -> dict[str, float]:
    right, tried = Counter(), Counter()

    def count(measure: str, is_right: bool) -> None:
        right[measure] += bool(is_right)
        tried[measure] += 1

    for example in examples:
        found = tagged(example.segments)
        roles = {mark: ROLES[mean_of(found.scores.roles, mark).argmax()] for mark in found.marks}
        marks = [mark for mark in found.marks if roles[mark] != "stem"]
        for what, got, wanted in (("names", found.names, example.names), ("conditions", marks, example.marks)):
            for stretch in wanted:
                count(f"{what} found", any(_same(stretch, other) for other in got))
            for stretch in got:
                count(f"{what} that are sound", any(_same(stretch, other) for other in wanted))
        if example.owners is None:
            continue
        chances = ownership(found._replace(marks=example.marks), example.names)
        for mark, own, owners in zip(example.marks, chances, example.owners, strict=True):
            count("owners", ((own > 0.5) == owners).all())
            for place, head in enumerate(("roles", "alternatives", "openings"), 2):
                count(head, mean_of(getattr(found.scores, head), mark).argmax() == example.labels[mark.first, place])
    return {measure: right[measure] / tried[measure] for measure in sorted(tried)}


def scores_on(examples: Sequence[Example]) -> str:
    return "\n".join(f"{measure}: {share:.1%}" for measure, share in shares_on(examples).items())


def _same(one: Stretch, other: Stretch) -> bool:
    shared = min(one.end, other.end) - max(one.first, other.first)
    return 2 * shared > max(one.end, other.end) - min(one.first, other.first)
