"""Rewords questions that have several right and several wrong options into the forms that trip models up.

python benchmarks/reworded.py FILE OUT [PER_FORM]

FILE is a data set of kind `all`, such as MultiRC. Results are kept in OUT, and a stopped run resumes.
"""

import json
import random
import sys
from pathlib import Path

from ruleout import evaluate
from ruleout.evals import datasets
from ruleout.language.labels import label_of, labels_for

STRATEGIES = ["direct", "ruleout"]
SAMPLE = 120

# How many right and wrong options are kept, what is added to the question, and the option that comes last.
FORMS = {
    "none, right": (0, 3, "", "None of these"),
    "none, wrong": (1, 2, "", "None of these"),
    "all, right": (3, 0, "", "All of the above"),
    "all, wrong": (1, 2, "", "All of the above"),
    "both, right": (2, 1, "", "Both {} and {}"),
    "both, wrong": (1, 2, "", "Both {} and {}"),
    "NOT": (2, 1, " Which of these is NOT a right answer?", None),
    "EXCEPT": (2, 1, " All of the following are right answers EXCEPT:", None),
}


def reworded(question, form):
    """None if the question has too few right or wrong options."""
    rights, wrongs, addition, last = FORMS[form]
    keyed = dict(zip(labels_for(len(question.options)), question.options, strict=True))
    right = [keyed[label] for label in question.answer]
    wrong = [text for text in question.options if text not in right]
    if len(right) < rights or len(wrong) < wrongs:
        return None
    draw = random.Random(f"{question.id} {form}")
    right, wrong = draw.sample(right, rights), draw.sample(wrong, wrongs)
    options = draw.sample(right + wrong, rights + wrongs)
    if last:
        options.append(last.format(*sorted(label_of(options.index(text)) for text in (right + wrong)[:2])))
    key = wrong[0] if addition else right[0] if rights == 1 else options[-1]
    asked = {"question": question.question + addition, "context": question.context, "options": options}
    return {"id": f"{form}/{question.id}", **asked, "answer": label_of(options.index(key))}


def main(file, out, per_form=20):
    file, out = Path(file), Path(out)
    rows = datasets.sample(datasets.load(file, datasets.format_of(file)).rows, SAMPLE, 0)
    items = []
    for form in FORMS:
        possible = [item for row in rows if (item := reworded(row.question, form))]
        items += random.Random(form).sample(possible, len(possible))[: int(per_form)]
    out.mkdir(parents=True, exist_ok=True)
    (out / "reworded.jsonl").write_text("".join(json.dumps(item) + "\n" for item in items))
    print(evaluate(out / "reworded.jsonl", strategy=STRATEGIES, out=out / "run"))
    for strategy in STRATEGIES:
        results = [json.loads(line) for line in (out / "run" / f"{strategy}.jsonl").read_text().splitlines()]
        for form in FORMS:
            right = [r["answer"] == r["key"] for r in results if r["id"].startswith(f"{form}/")]
            print(f"{strategy:8}{form:12}{sum(right):3} of {len(right)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
