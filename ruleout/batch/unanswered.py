"""The result for a row that is malformed, or whose question cannot be judged."""

from ruleout.batch.questions import Row, UnjudgeableError
from ruleout.errors import InputError
from ruleout.nodes.dependencies import Dependencies
from ruleout.question import Question, is_too_deep
from ruleout.result import Result


def unanswered(row: Row, error: InputError, deps: Dependencies) -> Result:
    set_aside = isinstance(error, UnjudgeableError)
    result = Result(
        question="",
        strategy=deps.settings.strategy,
        model=deps.reasoner.name,
        status="error",
        error=f"Not checked. {error}" if set_aside else f"Line {row.line}: {error}",
        set_aside=set_aside,
        line=row.line,
    )
    if isinstance(asked := row.question, Question):
        result.id, result.question, result.options, result.kind = asked.id, asked.question, asked.options, asked.kind
        result.key, result.extra = asked.answer, asked.extra
    else:
        identifier, key = row.fields.get("id"), row.fields.get("answer")
        result.id = None if identifier is None else str(identifier)
        result.question = str(row.fields.get("question") or "")
        kind, options = row.fields.get("kind"), row.fields.get("options")
        result.kind = kind if kind in ("all", "order") else "one"
        listed = options if isinstance(options, list) else []
        result.options = [str(option.get("text", option) if isinstance(option, dict) else option) for option in listed]
        result.key = None if key is None else [str(part) for part in (key if isinstance(key, list) else [key])]
        others = {name: value for name, value in row.fields.items() if name not in Question.model_fields}
        result.extra = {name: value for name, value in others.items() if not is_too_deep(value)}
    result.audit = "not_checked" if set_aside or result.key is not None else None
    return result
