"""Worked examples to put before a prompt."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ruleout.batch.questions import read_questions
from ruleout.errors import InputError
from ruleout.language.labels import answer_words
from ruleout.language.sentences import one_line
from ruleout.models.prompts import show_options
from ruleout.question import Question


@dataclass(frozen=True)
class Examples:
    worked: Sequence[Question] = ()
    shots: int = 0

    @classmethod
    def read(cls, path: Path | None, shots: int | None) -> "Examples":
        if path is None:
            if shots:
                raise InputError("--shots needs --examples.")
            return cls()
        path, worked = path.expanduser(), []
        for row in read_questions(path):
            if isinstance(row.question, InputError):
                raise InputError(f"{path}, line {row.line}: {row.question}")
            if row.question.answer is None:
                raise InputError(f"{path}, line {row.line}: an example needs its answer.")
            worked.append(row.question)
        if shots and shots > len(worked):
            raise InputError(f"--shots is {shots}, but {path} has only {len(worked)} examples.")
        return cls(worked, min(len(worked), 8) if shots is None else shots)

    def shown_for(self, question: Question) -> str:
        """The first examples of the file, passing over the question itself."""
        asked = _identity(question)
        shown: list[str] = []
        for example in self.worked:
            if len(shown) == self.shots:
                break
            if _identity(example) != asked:
                shown.append(_show(example))
        return "".join(shown)


def _identity(question: Question) -> tuple[list[str], ...]:
    # Parajumbles all ask the same thing, so their sentences tell them apart.
    sentences = sorted(map(answer_words, question.options)) if question.kind == "order" else []
    return answer_words(question.question), answer_words(question.context), *sentences


def _show(example: Question) -> str:
    key = example.answer or []
    answer = ", ".join(f"({label})" for label in key) if example.options else key[0]
    rationale = one_line(str(example.extra.get("rationale") or ""))
    options = [": ".join(filter(None, [option.text, option.description])) for option in example.full_options]
    parts = [example.context, example.question, f"{show_options(options)}{rationale}"]
    return "\n".join(part for part in parts if part) + f" So the answer is {answer or 'none'}.\n\n"
