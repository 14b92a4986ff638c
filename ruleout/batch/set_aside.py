"""Results for the questions that cannot be judged. They have no answer, yet nothing failed."""

from ruleout.question import Question
from ruleout.question_files import Row
from ruleout.result import SET_ASIDE, Result


def set_aside(row: Row, strategy: str, model: str) -> Result:
    options, key, identifier = (row.fields.get(name) for name in ("options", "answer", "id"))
    return Result(
        id=None if identifier is None else str(identifier),
        question=str(row.fields.get("question") or ""),
        options=[str(option) for option in options] if isinstance(options, list) else [],
        strategy=strategy,
        model=model,
        status="error",
        error=f"{SET_ASIDE}{row.question}",
        key=None if key is None else [str(part) for part in (key if isinstance(key, list) else [key])],
        audit="not_checked",
        extra={name: value for name, value in row.fields.items() if name not in Question.model_fields},
        line=row.line,
    )
