"""What the loopback servers say in place of a model: it reads each prompt, and believes a few facts."""

import json
import re


class Oracle:
    """`right` holds the texts that it takes for right answers, in their order. It cites sentences that have them."""

    def __init__(self, *right, confidence=95):
        self.right, self.confidence = right or ("Oslo",), confidence

    def __call__(self, prompt):
        evidence = "".join(re.findall(r"<evidence>(.*?)</evidence>", prompt, re.S))
        task, _, form = prompt.rpartition("</evidence>")[2].partition("Reply with JSON only: ")
        return json.dumps(self._fill(task, form, evidence)) if form else self._write(task)

    def _believes(self, text):
        return any(right in text for right in self.right)

    def _fill(self, task, form, evidence):
        if '"statement"' in form:
            return {"statement": self._restate(_after("Question: ", task), _after("Answer: ", task))}
        if '"right"' in form:
            right = "yes" if self._believes(_after("Answer: ", task)) else "no"
            return {"reason": "So it seems.", "right": right, "confidence": self.confidence}
        if '"questions"' in form:
            return {"questions": ["Which city is meant?"]}
        if '"answers"' in form:
            return {"answers": [{"answer": self.right[0], "confidence": 70}, {"answer": "Lima", "confidence": 30}]}
        if '"verdict"' in form:
            return self._check(_after("Statement: ", task), evidence)
        return {"answer": self._choose(task), "confidence": self.confidence}

    def _restate(self, question, answer):
        """ "Where is the depot?" and "Oslo" make "The depot is in Oslo." """
        if asked := re.fullmatch(r"Where is (.*)\?", question):
            return f"{asked[1].capitalize()} is in {answer}."
        return f"{question.rstrip('?')}: {answer}."

    def _check(self, statement, evidence):
        verdict = "true" if self._believes(statement) else "false"
        check = {"reason": "So it seems.", "verdict": verdict, "confidence": self.confidence}
        cited = [int(n) for n, text in re.findall(r"\[(\d+)\] ([^[]*)", evidence) if self._believes(text)]
        return {"cited": cited[:3], **check} if evidence else check

    def _choose(self, task):
        if "comes earlier" in task:
            return "A" if self.right.index(_after("\nA: ", task)) < self.right.index(_after("\nB: ", task)) else "B"
        return next(iter(self._labels(task)), "A")

    def _labels(self, task):
        options = re.findall(r"^\((\w+)\) (.*)", task, re.M)
        return [label for right in self.right for label, text in options if right in text]

    def _write(self, task):
        if "propose" in task:
            return f"1. {self.right[0]}\n2. Lima\n3. Cairo\n4. Quito"
        if "What is the premise" in task:
            return f"It is {_after('Option: ', task)}."
        if link := re.search(r"Premise: (.*)\nOption: After that: (.*)", task):
            return "entailment" if self.right.index(link[1]) < self.right.index(link[2]) else "contradiction"
        if "Whether it entails" in task:
            return "entailment" if self._believes(_after("Premise: ", task)) else "contradiction"
        return f"So the answer is {', '.join(f'({label})' for label in self._labels(task)) or self.right[0]}."


def _after(marker, text):
    return text.rpartition(marker)[2].partition("\n")[0]
