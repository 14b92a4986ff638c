"""The data sets that are published as JSON or JSON Lines."""

import re
from collections.abc import Iterator
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, StrictBool, TypeAdapter, ValidationError

from ruleout.errors import InputError
from ruleout.evals.loaders.items import DataSet, Item, as_rows, choice, places_of
from ruleout.language.labels import labels_for

T = TypeVar("T")


class _Choice(BaseModel):
    label: str
    text: str


class _Stem(BaseModel):
    stem: str
    choices: list[_Choice]


class _StemItem(BaseModel):
    id: str
    question: _Stem
    key: str = Field(alias="answerKey")
    fact1: str | None = None


def stems_and_choices(text: str) -> Iterator[Item]:
    """OpenBookQA and CommonsenseQA."""
    for item in _each_line(_StemItem, text):
        choices = item.question.choices
        right = places_of(item.key, [option.label for option in choices])
        fact = {"evidence": item.fact1} if item.fact1 else {}
        yield {"id": item.id, "question": item.question.stem, **choice([c.text for c in choices], right), **fact}


class _StrategyItem(BaseModel):
    qid: str
    question: str
    answer: StrictBool


def strategyqa(text: str) -> Iterator[Item]:
    for item in _parsed(list[_StrategyItem], text):
        yield {"id": item.qid, "question": item.question, **choice(["Yes", "No"], [0 if item.answer else 1])}


class _BbhItem(BaseModel):
    input: str
    target: str


class _BbhTask(BaseModel):
    canary: str = ""
    examples: list[_BbhItem]


def bbh(text: str) -> Iterator[Item]:
    task = _parsed(_BbhTask, text)
    for number, item in enumerate(task.examples, 1):
        puzzle, _, listed = item.input.rpartition("\nOptions:\n")
        options = re.findall(r"^(\([A-Z]\)) ?(.*)", listed, re.MULTILINE)
        if not puzzle or not options:
            raise InputError(f"example {number} has no lettered options after a line 'Options:'")
        yield {
            "id": str(number),
            "question": "Which of the following is true?",
            "context": puzzle,
            **choice([option for _, option in options], places_of(item.target, [label for label, _ in options])),
            # Its authors ask that the canary go wherever the data does.
            "canary": task.canary,
        }


class _AgiEvalItem(BaseModel):
    passage: str | None
    question: str
    options: list[str]
    label: str


def agieval(text: str) -> Iterator[Item]:
    for number, item in enumerate(_each_line(_AgiEvalItem, text), 1):
        labels = labels_for(len(item.options))
        options = [option.removeprefix(f"({label})") for label, option in zip(labels, item.options, strict=True)]
        yield {
            "id": str(number),
            "question": item.question,
            "context": item.passage or "",
            **choice(options, places_of(item.label, labels)),
        }


class _MultiRcAnswer(BaseModel):
    text: str
    label: bool


class _MultiRcQuestion(BaseModel):
    idx: int
    question: str
    answers: list[_MultiRcAnswer]


class _MultiRcPassage(BaseModel):
    text: str
    questions: list[_MultiRcQuestion]


class _MultiRcItem(BaseModel):
    idx: int
    passage: _MultiRcPassage


def multirc(text: str) -> Iterator[Item]:
    for item in _each_line(_MultiRcItem, text):
        for asked in item.passage.questions:
            right = [place for place, answer in enumerate(asked.answers) if answer.label]
            yield {
                "id": f"{item.idx}-{asked.idx}",
                "question": asked.question,
                "context": item.passage.text,
                **choice([answer.text for answer in asked.answers], right, several=True),
            }


class _Span(BaseModel):
    text: str


class _SquadQuestion(BaseModel):
    id: str
    question: str
    answers: Annotated[list[_Span], Field(min_length=1)]

    def as_item(self) -> Item:
        return {"id": self.id, "question": self.question, "answer": [span.text for span in self.answers]}


class _Paragraph(BaseModel):
    context: str
    qas: list[_SquadQuestion]


class _Article(BaseModel):
    title: str = ""
    paragraphs: list[_Paragraph]


class _Squad(BaseModel):
    data: list[_Article]


def xquad(text: str) -> Iterator[Item]:
    """Each question with its own paragraph."""
    for paragraph in _paragraphs(text).values():
        yield from (asked.as_item() | {"context": paragraph.context} for asked in paragraph.qas)


def xquad_folder(text: str) -> DataSet:
    """The questions alone, and all the paragraphs as documents to search."""
    paragraphs = _paragraphs(text)
    items = (asked.as_item() | {"source": name} for name, paragraph in paragraphs.items() for asked in paragraph.qas)
    return DataSet(as_rows(items), {name: f"{paragraph.context}\n" for name, paragraph in paragraphs.items()})


def _paragraphs(text: str) -> dict[str, _Paragraph]:
    """By a file name that is safe whatever the title."""
    named = {}
    for number, article in enumerate(_parsed(_Squad, text).data, 1):
        title = re.sub(r"\W+", "_", article.title, flags=re.ASCII)[:60]
        for place, paragraph in enumerate(article.paragraphs, 1):
            named[f"{number:03}-{title}-{place}.txt"] = paragraph
    return named


def _each_line(shape: type[T], text: str) -> Iterator[T]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield _parsed(shape, line, f"line {number}: ")


def _parsed(shape: type[T], text: str, where: str = "") -> T:
    try:
        return TypeAdapter(shape).validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        path = ".".join(map(str, first["loc"]))
        raise InputError(f"{where}{path}{': ' if path else ''}{first['msg']}") from None
