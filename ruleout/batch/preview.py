"""What --dry-run shows: each question as it was read."""

from collections.abc import Iterator, Sequence

from ruleout.batch.questions import Row, UnjudgeableError
from ruleout.language.labels import labels_for
from ruleout.language.wording import counted
from ruleout.options import Option
from ruleout.question import Question

_KINDS = {"one": "", "all": " (all that apply)", "order": " (put in order)"}


def preview(rows: Sequence[Row], shared: Sequence[Option] = ()) -> Iterator[str]:
    """Options that all the questions share are listed once, and after that only as keys."""
    if shared:
        yield "Options of every question:"
        yield from map(_option, labels_for(len(shared)), shared)
    for row in rows:
        if isinstance(row.question, Question):
            yield f"{row.where}: {_indented(row.question.question)}{_KINDS[row.question.kind]}"
            yield from _details(row.question, keys_only=bool(shared))
        else:
            yield f"{row.where}: {_indented(str(row.fields.get('question') or ''))}"
            yield f"  {'Not checked' if isinstance(row.question, UnjudgeableError) else 'Error'}. {row.question}"
    questions = [row.question for row in rows if isinstance(row.question, Question)]
    counts = {
        "with a key": sum(question.answer is not None for question in questions),
        "without a key": sum(question.answer is None for question in questions),
        "not to be checked": len(rows) - len(questions) - count_errors(rows),
        "with an error": count_errors(rows),
    }
    yield f"{counted(len(rows), 'question')}: {', '.join(f'{n} {name}' for name, n in counts.items() if n)}."


def count_errors(rows: Sequence[Row]) -> int:
    return sum(not isinstance(row.question, Question | UnjudgeableError) for row in rows)


def _indented(text: str) -> str:
    """Further lines stand to the right of the options' labels, so that none is taken for an option."""
    return text.replace("\n", "\n       ")


def _option(label: str, option: Option, is_key: bool = False) -> str:
    described = f": {option.description}" if option.description else ""
    examples = f" ({counted(len(option.examples), 'example')})" if option.examples else ""
    return f"  {'*' if is_key else ' '} {label}. {_indented(option.text)}{described}{examples}"


def _details(question: Question, keys_only: bool) -> Iterator[str]:
    if question.context:
        yield f"  Context: {question.context[:100]}{'…' * (len(question.context) > 100)}"
    starred = question.answer or [] if question.kind != "order" else []
    for label, option in zip(labels_for(len(question.options)), question.full_options, strict=True):
        if label in starred or not keys_only:
            yield _option(label, option, label in starred)
    accepts_several = question.kind == "one" and len(starred) > 1
    if question.answer and (question.kind == "order" or not question.options or accepts_several):
        yield f"  Key: {('-' if question.kind == 'order' else ' or ').join(question.answer)}"
