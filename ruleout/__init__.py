"""Answer a question by elimination, and show why each alternative fell."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ruleout.api import asolve, create_eliminator, solve
    from ruleout.errors import InputError, RuleoutError, ServiceError
    from ruleout.evals.calibrate import calibrate
    from ruleout.evals.evaluate import evaluate
    from ruleout.result import Result
    from ruleout.retrieval.retriever import DocumentRetriever
    from ruleout.tool import create_elimination_tool

__all__ = [
    "DocumentRetriever",
    "InputError",
    "Result",
    "RuleoutError",
    "ServiceError",
    "asolve",
    "calibrate",
    "create_elimination_tool",
    "create_eliminator",
    "evaluate",
    "solve",
]

# Imported on first use: LangGraph alone takes a second, which `ruleout --help` should not wait for.
_HOMES = {
    "DocumentRetriever": "retrieval.retriever",
    "InputError": "errors",
    "Result": "result",
    "RuleoutError": "errors",
    "ServiceError": "errors",
    "asolve": "api",
    "calibrate": "evals.calibrate",
    "create_elimination_tool": "tool",
    "create_eliminator": "api",
    "evaluate": "evals.evaluate",
    "solve": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ruleout' has no attribute {name!r}")
    return getattr(import_module(f"ruleout.{_HOMES[name]}"), name)
